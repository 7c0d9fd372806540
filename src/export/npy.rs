//! A folder of NumPy arrays, in the conventions of `scipy.sparse.csgraph`.
//!
//! An `.npy` file is a one-line header and raw numbers. The matrices are written in large raw
//! pieces, two files at once, which a crate that takes an element at a time does not allow.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::iter::repeat;
use std::path::Path;

use super::details::{Detail, MISSING};
use super::dtype::Dtype;
use super::grid::{Grid, Piece};
use super::options::Export;
use crate::error::{Error, Result};
use crate::format::Direction;
use crate::format::cell::{Packing, for_any_width};
use crate::label::Label;
use crate::output::{NewFolders, Staged};
use crate::pathfinder::{Columns, Pathfinder};
use crate::route::NO_COST;
use crate::simd::Isa;

const NO_PREDECESSOR: i64 = -9999;
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// How our headers end. Every reader skips the spaces and no other writer has them, so they tell
/// an earlier export's arrays from the user's own.
const OUR_ENDING: &str = "),    }";

pub(super) fn not_a_folder() -> Error {
    Error::bad("the output is not a folder, and npy writes one; give a folder's name")
}

pub(super) fn save(export: &Export, grid: &Grid, folder: &Path) -> Result<()> {
    if folder == "-" || folder.exists() && !folder.is_dir() {
        return Err(not_a_folder());
    }
    let (sources, targets) = grid.direction.orient((&grid.lines, &grid.along));
    let [sources, targets] =
        [sources, targets].map(|side| matches!(side, Columns::Listed(_)).then_some(side));

    // What an earlier export left must not be read beside this one's files.
    let optional = [
        ("predecessor.npy", export.predecessors),
        ("sources.npy", sources.is_some()),
        ("targets.npy", targets.is_some()),
    ];
    let unwanted = optional.iter().filter(|(_, wanted)| !wanted).map(|(name, _)| folder.join(name));
    let stale = Vec::from_iter(unwanted.filter(|path| is_ours(path)));
    stale.iter().try_for_each(|path| export.check_destination(path))?;

    let _made = NewFolders::create(folder)?;
    let stage = |name: &str| {
        let path = folder.join(name);
        export.check_destination(&path).and_then(|()| Staged::create(&path, export.replace))
    };
    let mut files = vec![stage("distance.npy")?];
    files.extend(export.predecessors.then(|| stage("predecessor.npy")).transpose()?);
    let (matrices, all) = (files.len(), Columns::Range(0..grid.table.description().states));
    for (name, states) in
        [("states.npy", Some(&all)), ("sources.npy", sources), ("targets.npy", targets)]
    {
        if let Some(states) = states {
            let staged = stage(name)?;
            grid.table.description().guarded(|| write_labels(&staged, grid.table, states))?;
            files.push(staged);
        }
    }
    write_matrices(export, grid, &files[..matrices])?;
    Staged::commit_all(files, &stale)
}

/// Writes the distances, and the predecessors if there is a second file.
fn write_matrices(export: &Export, grid: &Grid, files: &[Staged]) -> Result<()> {
    let (table, scale) = (grid.table, grid.table.scale());
    let usual = if table.weights().is_some() { Dtype::Float64 } else { Dtype::Int32 };
    let dtype = export.dtype.unwrap_or(usual).settled(grid)?;
    let is_narrow = export.dtype.is_some_and(|asked| asked.width() < 4);
    let index_width = Dtype::holding(table.states().len() as u64 - 1).width();
    let index_width = index_width.max(if is_narrow { 2 } else { 4 });
    let widths = [dtype.width(), if export.predecessors { index_width } else { 0 }];
    files[0].require_room((widths[0] + widths[1]) as u64 * grid.pairs())?;

    let put = |staged: &Staged, bytes: &[u8]| {
        staged.file().write_all(bytes).map_err(|error| staged.failed(error))
    };
    let (rows, columns) = grid.direction.orient((grid.lines.len(), grid.along.len()));
    let (shape, by_columns) = (format!("{rows}, {columns}"), grid.direction == Direction::Backward);
    let kinds = [if dtype == Dtype::Float64 { 'f' } else { 'i' }, 'i'];
    for ((staged, kind), width) in files.iter().zip(kinds).zip(widths) {
        put(staged, &header(&format!("<{kind}{width}"), by_columns, &shape))?;
    }
    let encode = |piece: &Piece, [distances, predecessors]: &mut [Vec<u8>; 2]| {
        if dtype == Dtype::Float64 {
            narrow(distances, widths[0], piece.costs, |cost| scale.to_f64(cost).to_bits());
        } else {
            // All ones is -1 at any width.
            let units = move |cost| if cost == NO_COST { u64::MAX } else { scale.units(cost) };
            narrow(distances, widths[0], piece.costs, units);
        }
        let index = |state| if state == MISSING { NO_PREDECESSOR.cast_unsigned() } else { state };
        narrow(predecessors, widths[1], piece.details, index);
        Ok(())
    };
    let details = export.predecessors.then_some(Detail::PREDECESSOR);
    grid.stream(details.as_slice(), 1, encode, |buffers| {
        files.iter().zip(buffers).try_for_each(|(staged, bytes)| put(staged, bytes))
    })
}

/// Makes `bytes` the low `width` bytes of the `number` of each of `values`.
#[inline(always)]
fn narrow(bytes: &mut Vec<u8>, width: usize, values: &[u64], number: impl Fn(u64) -> u64) {
    bytes.resize(width * values.len(), 0);
    let packing = Packing { bytes: width, slot_bits: 0 };
    for_any_width!(packing, WIDTH => Isa::best().run_wide(
        #[inline(always)]
        || {
            for (place, &value) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(values) {
                place.copy_from_slice(&number(value).to_le_bytes()[..WIDTH]);
            }
        },
    ));
}

/// Writes the labels of `states`: 64-bit numbers, or fixed-width Unicode.
fn write_labels(staged: &Staged, table: &dyn Pathfinder, states: &Columns) -> Result<()> {
    let (mut out, mut buffer, mut width) = (BufWriter::new(staged.file()), String::new(), 0);
    let mut put = |bytes: &[u8]| out.write_all(bytes).map_err(|error| staged.failed(error));
    for place in 0..states.len() {
        let Label::Text(text) = table.spell(states.at(place), &mut buffer)? else { break };
        // Asking at once spares a pass over billions of labels that cannot fit.
        if text.chars().count() > width {
            width = text.chars().count();
            staged.require_room(4 * width as u64 * states.len() as u64)?;
        }
    }
    let element = if table.has_number_labels() { "<u8".into() } else { format!("<U{width}") };
    put(&header(&element, false, &format!("{},", states.len())))?;
    for place in 0..states.len() {
        match table.spell(states.at(place), &mut buffer)? {
            Label::Number(number) => put(&number.to_le_bytes())?,
            Label::Text(text) => (text.chars().chain(repeat('\0')).take(width))
                .try_for_each(|letter| put(&u32::from(letter).to_le_bytes()))?,
        }
    }
    out.flush().map_err(|error| staged.failed(error))
}

/// A version 1.0 header, padded so that the data starts at a multiple of 64 bytes.
fn header(element: &str, by_columns: bool, shape: &str) -> Vec<u8> {
    let order = if by_columns { "True" } else { "False" };
    let fields =
        format!("{{'descr': '{element}', 'fortran_order': {order}, 'shape': ({shape}{OUR_ENDING}");
    let length = (MAGIC.len() + 2 + fields.len() + 1).next_multiple_of(64) - MAGIC.len() - 2;
    let padded = format!("{fields:<width$}\n", width = length - 1);
    [MAGIC, &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}

/// Whether an export wrote `array`.
fn is_ours(array: &Path) -> bool {
    let mut start = [0; 128];
    array.is_file()
        && File::open(array).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start.starts_with(MAGIC)
        && String::from_utf8_lossy(&start).contains(OUR_ENDING)
}
