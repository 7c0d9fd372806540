//! Writes a table: first its header and index, then tiles of cells in any order.

use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::cell::Packing;
use super::header::{HEADER_BYTES, Header};
use super::layout::Layout;
use crate::error::Result;
use crate::graph::{Graph, LabelList};
use crate::search::Tile;

/// The header of the table of `graph`, but for the index's checksum.
pub(crate) fn header(graph: &Graph, packing: Packing) -> Header {
    let bytes = |texts: &[String]| texts.iter().map(String::len).sum::<usize>() as u32;
    Header {
        states: graph.moves.states() as u32,
        moves: graph.moves.len() as u32,
        names: graph.names.len() as u32,
        label_kind: graph.labels.kind(),
        label_text_bytes: bytes(graph.labels.texts()),
        name_text_bytes: bytes(&graph.names),
        cell_bytes: packing.bytes as u32,
        slot_bits: packing.slot_bits,
        default_answer: graph.default_answer,
        index_checksum: 0,
        puzzle: graph.puzzle.clone(),
    }
}

/// The header, the index and the padding.
pub(crate) fn front(graph: &Graph, mut header: Header, layout: &Layout) -> Result<Vec<u8>> {
    let mut file = vec![0; layout.index().end];
    match &graph.labels {
        LabelList::Numbers(numbers) => {
            fill(&mut file[layout.labels.clone()], numbers.iter().map(|label| label.to_le_bytes()));
        }
        labels => put_texts(&mut file, &layout.labels, &layout.label_text, labels.texts()),
    }
    put_texts(&mut file, &layout.name_bounds, &layout.name_text, &graph.names);
    let (moves, incoming) = (&graph.moves, graph.moves.all_incoming());
    put_words(&mut file, &layout.first_incoming, moves.first_incoming().iter().copied());
    put_words(&mut file, &layout.origins, incoming.iter().map(|arrival| arrival.origin));
    put_words(&mut file, &layout.ranks, incoming.iter().map(|arrival| arrival.rank));
    put_words(&mut file, &layout.move_names, incoming.iter().map(|arrival| arrival.name));
    header.index_checksum = crc32fast::hash(&file[layout.index()]);
    file[..HEADER_BYTES].copy_from_slice(&header.encode()?);
    Ok(file)
}

fn fill<const N: usize>(part: &mut [u8], values: impl Iterator<Item = [u8; N]>) {
    for (place, value) in part.as_chunks_mut().0.iter_mut().zip(values) {
        *place = value;
    }
}

fn put_words(file: &mut [u8], part: &Range<usize>, words: impl Iterator<Item = u32>) {
    fill(&mut file[part.clone()], words.map(u32::to_le_bytes));
}

fn put_texts(file: &mut [u8], bounds: &Range<usize>, text: &Range<usize>, texts: &[String]) {
    let ends = texts.iter().scan(0, |end, text| {
        *end += text.len() as u32;
        Some(*end)
    });
    put_words(file, bounds, [0].into_iter().chain(ends));
    file[text.clone()].copy_from_slice(texts.concat().as_bytes());
}

/// Puts tiles from any thread in their places in a file.
pub(crate) struct Writer<'a, W> {
    file: Mutex<W>,
    layout: &'a Layout,
}

impl<'a, W: Write + Seek> Writer<'a, W> {
    pub(crate) fn start(mut file: W, front: &[u8], layout: &'a Layout) -> io::Result<Self> {
        file.rewind()?;
        file.write_all(front)?;
        Ok(Self { file: Mutex::new(file), layout })
    }

    pub(crate) fn put(&self, tile: &Tile) -> io::Result<()> {
        let grid = &self.layout.grid;
        let blocks = tile.cells.chunks(grid.block_bytes(tile.stripe));
        let checksums: Vec<u8> = blocks.flat_map(|b| crc32fast::hash(b).to_le_bytes()).collect();
        let checksums_at =
            self.layout.checksums.start + 4 * grid.block_number(tile.stripe, tile.first_source);
        let cells_at = grid.start as u64 + grid.block_offset(tile.stripe, tile.first_source);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(checksums_at as u64))?;
        file.write_all(&checksums)?;
        file.seek(SeekFrom::Start(cells_at))?;
        file.write_all(tile.cells)
    }
}
