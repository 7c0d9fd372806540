//! Writes a table: its index, then its cells or entries in any order, and last its checksums and header.

use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Mutex;

use crc32fast::Hasher;

use crate::error::Result;
use crate::format::header::{HEADER_BYTES, Header, Partial, RoadFields};
use crate::format::index::guide_to;
use crate::format::layout::{BLOCK_BYTES, HUGE_PAGE, Layout};
use crate::format::packed::{Packed, pack};
use crate::format::{Coverage, Direction};
use crate::label::{Labels, TextList};
use crate::output::Staged;
use crate::parallel::lock;
use crate::{Graph, memory};

/// Where a table is written: a file that is not yet in its place, or memory.
pub(crate) trait TableOutput: Send {
    /// Fails, before anything is written, if there is no room for a table of `bytes`.
    fn make_room(&mut self, bytes: u64) -> Result<()>;

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<()>;
}

impl TableOutput for Staged {
    fn make_room(&mut self, bytes: u64) -> Result<()> {
        self.require_room(bytes)
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        write_at(self.file(), offset, bytes).map_err(|error| self.failed(error))
    }
}

impl TableOutput for Cursor<Vec<u8>> {
    fn make_room(&mut self, bytes: u64) -> Result<()> {
        let more = usize::try_from(bytes).unwrap_or(usize::MAX) - self.get_ref().len();
        self.get_mut().try_reserve_exact(more).map_err(|_| memory::refused(bytes))
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        write_at(self, offset, bytes).map_err(|_| memory::refused(offset))
    }
}

fn write_at(mut file: impl Write + Seek, offset: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes))
}

/// What a table's header and index say.
pub(super) struct Contents<'a> {
    /// But for its checksums.
    pub header: Header,
    graph: &'a Graph,
    /// Empty in a whole table.
    roots: &'a [u32],
    cost_names: TextList,
    guide: [Vec<u8>; 2],
}

impl<'a> Contents<'a> {
    /// `body` has the fields that describe the cells or the hub lists.
    pub(super) fn new(
        graph: &'a Graph,
        coverage: Coverage,
        roots: &'a [u32],
        body: Header,
    ) -> Self {
        let (labels, names, moves) = (graph.labels.view(), graph.names.view(), &graph.moves);
        let cost_names: TextList = graph.second_costs().collect();
        let mut header = Header {
            states: moves.states() as u32,
            moves: moves.len() as u32,
            names: names.len() as u32,
            label_kind: labels.kind(),
            label_text_bytes: parts_of(labels)[1].len() as u32,
            name_text_bytes: names.joined.len() as u32,
            default_answer: graph.default_answer,
            puzzle: graph.puzzle.clone(),
            weights: graph.weights.as_ref().map(|weights| weights.scale),
            partial: Partial { coverage, roots: roots.len() as u32, rank_width: 0 },
            roads: RoadFields {
                zones: moves.zones.len() as u32,
                second_costs: moves.second_costs.len() as u32,
                cost_text_bytes: cost_names.view().joined.len() as u32,
                ..body.roads
            },
            ..body
        };
        if header.version() > 1 && header.direction() == Direction::Forward {
            header.partial.rank_width =
                Packed::width_for(moves.lists(Direction::Forward).longest() as u32);
        }
        let guide = if header.version() > 3 { guide_to(labels) } else { Default::default() };
        header.roads.guide_text_bytes = guide[1].len() as u32;
        Self { header, graph, roots, cost_names, guide }
    }

    fn write_index(&self, out: &mut IndexWriter, list_bounds: &[u32]) -> Result<()> {
        let (graph, layout) = (self.graph, out.layout);
        // A row's slots name the moves that lead back towards its root.
        let (moves, direction, widths) =
            (&graph.moves, self.header.direction().reversed(), layout.widths);
        let (lists, slots, names) =
            (moves.lists(direction), moves.slots(direction), graph.names.view());
        let ([labels, label_text], columns) = (parts_of(graph.labels.view()), &moves.second_costs);
        out.numbers(&layout.roots, 4, |row| self.roots[row])?;
        out.bytes(&layout.labels, labels)?;
        out.numbers(&layout.first, 4, |state| lists.first[state])?;
        out.numbers(&layout.ends, widths.end, |number| lists.entries[number])?;
        out.numbers(&layout.ranks, widths.rank, |number| slots.at(number))?;
        out.numbers(&layout.move_names, widths.name, |number| moves.name_of(direction, number))?;
        if let Some(weights) = &graph.weights {
            let edges = &weights.lists(direction).entries;
            out.units(&layout.weights, |number| weights.scale.units(edges[number].cost))?;
        }
        out.bytes(&layout.name_bounds, names.bounds.as_flattened())?;
        out.bytes(&layout.label_text, label_text)?;
        out.bytes(&layout.name_text, names.joined)?;
        out.numbers(&layout.zones, 4, |place| moves.zones[place])?;
        out.numbers(&layout.cost_decimals, 4, |column| columns[column].decimals)?;
        out.bytes(&layout.cost_bounds, self.cost_names.view().bounds.as_flattened())?;
        out.bytes(&layout.cost_text, self.cost_names.view().joined)?;
        out.units(&layout.second_costs, |place| {
            columns[place % columns.len()].units[moves.departure(direction, place / columns.len())]
        })?;
        out.bytes(&layout.guide, &self.guide[0])?;
        out.bytes(&layout.guide_text, &self.guide[1])?;
        out.numbers(&layout.list_bounds, 4, |list| list_bounds[list])?;
        out.part(&layout.padding, 1, |_, _| {})?;
        out.send(out.waiting.len())
    }
}

/// The numbers or the bounds of `labels`, and their text.
fn parts_of(labels: Labels<'_>) -> [&[u8]; 2] {
    match labels {
        Labels::Numbers(numbers) => [numbers.as_flattened(), &[]],
        Labels::Texts(texts) => [texts.bounds.as_flattened(), texts.joined],
    }
}

/// Puts blocks from any thread in their places in a file.
pub(super) struct Writer<'a> {
    /// With the checksum of each block so far.
    file: Mutex<(&'a mut dyn TableOutput, Vec<u8>)>,
    pub layout: Layout,
    header: Header,
}

impl<'a> Writer<'a> {
    /// Writes the index. `list_bounds` are those of the hub lists, if there are any.
    pub(super) fn start(
        file: &'a mut dyn TableOutput,
        contents: Contents,
        list_bounds: &[u32],
    ) -> Result<Self> {
        let layout = Layout::new(&contents.header);
        file.make_room(layout.file_bytes())?;
        let mut checksums = memory::filled(layout.all_checksums().len(), 0)?;
        let mut out = IndexWriter {
            file,
            layout: &layout,
            block_checksums: checksums[..layout.index_checksums.len()].as_chunks_mut().0,
            checksum: Hasher::new(),
            waiting: Vec::new(),
            written: HEADER_BYTES,
        };
        contents.write_index(&mut out, list_bounds)?;
        let header = Header { index_checksum: out.checksum.finalize(), ..contents.header };
        Ok(Self { file: Mutex::new((file, checksums)), layout, header })
    }

    /// Writes `blocks` of `block_bytes` each. The first has this `number` among those of the cells
    /// or entries, and this `offset` from their start.
    pub(super) fn put(
        &self,
        (number, offset): (usize, u64),
        blocks: &[u8],
        block_bytes: usize,
    ) -> Result<()> {
        let checksum = |block| crc32fast::hash(block).to_le_bytes();
        let sums: Vec<u8> = blocks.chunks(block_bytes).flat_map(checksum).collect();
        let (file, checksums) = &mut *lock(&self.file);
        checksums[self.layout.index_checksums.len() + 4 * number..][..sums.len()]
            .copy_from_slice(&sums);
        file.write_at(self.layout.checksums.end as u64 + offset, blocks)
    }

    /// Writes the checksums and the header, once every block is put. Gives the table's size.
    pub(super) fn finish(mut self) -> Result<u64> {
        let (file, checksums) = &mut *lock(&self.file);
        self.header.checksums_checksum = crc32fast::hash(checksums);
        file.write_at(self.layout.all_checksums().start as u64, checksums)?;
        file.write_at(0, &self.header.encode()?).map(|()| self.layout.file_bytes())
    }
}

/// Writes an index a piece at a time, since it may be half as large as the graph.
struct IndexWriter<'a> {
    file: &'a mut dyn TableOutput,
    layout: &'a Layout,
    /// Empty in version 1.
    block_checksums: &'a mut [[u8; 4]],
    checksum: Hasher,
    /// The bytes that follow the `written` ones.
    waiting: Vec<u8>,
    written: usize,
}

impl IndexWriter<'_> {
    fn bytes(&mut self, part: &Range<usize>, bytes: &[u8]) -> Result<()> {
        self.part(part, 1, |first, piece| piece.copy_from_slice(&bytes[first..][..piece.len()]))
    }

    fn numbers(
        &mut self,
        part: &Range<usize>,
        width: usize,
        number: impl Fn(usize) -> u32,
    ) -> Result<()> {
        self.part(part, width, |first, piece| pack(piece, width, (first..).map(&number)))
    }

    fn units(&mut self, part: &Range<usize>, units: impl Fn(usize) -> u64) -> Result<()> {
        self.part(part, 8, |first, piece| {
            let places = piece.as_chunks_mut().0.iter_mut().zip(first..);
            places.for_each(|(bytes, place)| *bytes = units(place).to_le_bytes());
        })
    }

    /// Writes the next part. `fill` gets each piece of it as zeros, with the place of its first item.
    fn part(
        &mut self,
        part: &Range<usize>,
        width: usize,
        fill: impl Fn(usize, &mut [u8]),
    ) -> Result<()> {
        debug_assert_eq!(part.start, self.written + self.waiting.len());
        let mut done = 0;
        while done < part.len() {
            let (start, bytes) = (self.waiting.len(), (part.len() - done).min(width * BLOCK_BYTES));
            memory::resize(&mut self.waiting, start + bytes, 0)?;
            fill(done / width, &mut self.waiting[start..]);
            done += bytes;
            if self.waiting.len() >= HUGE_PAGE {
                self.send(HUGE_PAGE)?;
            }
        }
        Ok(())
    }

    /// Writes the first `count` waiting bytes, which are whole blocks unless they are the last.
    fn send(&mut self, count: usize) -> Result<()> {
        let bytes = &self.waiting[..count];
        self.checksum.update(bytes);
        let unpadded =
            &bytes[..count.min(self.layout.index_parts().end.saturating_sub(self.written))];
        let places =
            self.block_checksums.iter_mut().skip((self.written - HEADER_BYTES) / BLOCK_BYTES);
        for (place, block) in places.zip(unpadded.chunks(BLOCK_BYTES)) {
            *place = crc32fast::hash(block).to_le_bytes();
        }
        self.file.write_at(self.written as u64, bytes)?;
        self.waiting.drain(..count);
        self.written += count;
        Ok(())
    }
}
