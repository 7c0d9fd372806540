//! A folder of NumPy arrays, in the conventions of `scipy.sparse.csgraph`.
//!
//! An `.npy` file is a one-line header and raw numbers. The matrices are written in large raw
//! pieces, two files at once, which a crate that takes an element at a time does not allow.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::Export;
use crate::error::{Error, Result};
use crate::generate::staged::{Staged, check_destination, check_distinct};
use crate::label::Labels;
use crate::label::State;
use crate::message::shown;

const NO_PATH: i32 = -1;
const NO_PREDECESSOR: i32 = -9999;

pub(super) fn write(export: &Export, folder: &Path) -> Result<()> {
    if folder == "-" || folder.exists() && !folder.is_dir() {
        return Err(Error::Invalid(format!(
            "{} is not a folder, and npy writes one; give -o a folder's name",
            shown(folder)
        )));
    }
    let is_new = !folder.exists();
    fs::create_dir_all(folder).map_err(Error::io("create the folder", folder))?;
    write_files(export, folder).inspect_err(|_| {
        if is_new {
            let _ = fs::remove_dir(folder);
        }
    })
}

fn write_files(export: &Export, folder: &Path) -> Result<()> {
    let failed = |error| Error::io("write in", folder)(error);
    let stage = |name: &str| export.stage(&folder.join(name));
    let put = |staged: &Staged, bytes: &[u8]| staged.file().write_all(bytes).map_err(failed);
    let (table, sources_path) = (export.table, folder.join("sources.npy"));
    check_distinct(export.table_path, &sources_path)?;
    check_destination(&sources_path, export.replace)?;

    let states: Vec<State> = table.states().collect();
    let mut files = vec![stage("distance.npy")?, stage("predecessor.npy")?, stage("states.npy")?];
    let rows = export.rows().len();
    files[0].require_room(8 * rows as u64 * states.len() as u64)?;
    put(&files[2], &label_array(table.unchecked_index().labels, &states))?;
    if let Some(sources) = &export.sources {
        files.push(stage("sources.npy")?);
        put(&files[3], &label_array(table.unchecked_index().labels, sources))?;
    }
    let (distances, predecessors) = (&files[0], &files[1]);
    for matrix in [distances, predecessors] {
        put(matrix, &header("<i4", &format!("{rows}, {}", states.len())))?;
    }
    let encode = |sources: &[State], piece: &mut [Vec<[u8; 4]>; 2]| {
        piece.iter_mut().for_each(|matrix| matrix.resize(sources.len() * states.len(), [0; 4]));
        let [distances, predecessors] =
            piece.each_mut().map(|matrix| matrix.chunks_mut(states.len()));
        sources.iter().zip(distances.zip(predecessors)).try_for_each(
            |(&source, (distances, predecessors))| {
                export.scan(source, |target, hop| {
                    distances[target] =
                        hop.map_or(NO_PATH, |hop| hop.distance as i32).to_le_bytes();
                    let predecessor = hop.and_then(|hop| hop.nearer);
                    predecessors[target] =
                        predecessor.map_or(NO_PREDECESSOR, |state| state.0 as i32).to_le_bytes();
                })
            },
        )
    };
    export.stream(1, encode, |piece| {
        put(distances, piece[0].as_flattened()).and(put(predecessors, piece[1].as_flattened()))
    })?;

    // None is renamed until all are safely written, so that old and new files seldom mix.
    files.iter().try_for_each(|staged| staged.file().sync_all()).map_err(failed)?;
    if export.sources.is_none() && sources_path.exists() {
        fs::remove_file(&sources_path).map_err(failed)?;
    }
    files.into_iter().try_for_each(Staged::commit)
}

/// A whole file of the labels of `states`: 64-bit numbers, or fixed-width Unicode.
fn label_array(labels: Labels, states: &[State]) -> Vec<u8> {
    let shape = format!("{},", states.len());
    match labels {
        Labels::Numbers(numbers) => {
            let data = states.iter().flat_map(|state| numbers[state.index()]);
            header("<u8", &shape).into_iter().chain(data).collect()
        }
        Labels::Texts(texts) => {
            let letters = |state: &State| texts.text(state.index()).chars().map(u32::from);
            let width = states.iter().map(|state| letters(state).count()).max().unwrap_or(1);
            let padded = states
                .iter()
                .flat_map(|state| letters(state).chain(std::iter::repeat(0)).take(width));
            header(&format!("<U{width}"), &shape)
                .into_iter()
                .chain(padded.flat_map(u32::to_le_bytes))
                .collect()
        }
    }
}

/// A version 1.0 header, padded so that the data starts at a multiple of 64 bytes.
fn header(element: &str, shape: &str) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let fields = format!("{{'descr': '{element}', 'fortran_order': False, 'shape': ({shape}), }}");
    let length = (MAGIC.len() + 2 + fields.len() + 1).next_multiple_of(64) - MAGIC.len() - 2;
    let padded = format!("{fields:<width$}\n", width = length - 1);
    [MAGIC, &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}
