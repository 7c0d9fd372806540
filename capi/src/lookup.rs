//! Answers for pairs of states.

use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;

use hoptable::{Error, State, Weight};

use crate::failure::{Result, status};
use crate::pointers::{fill, fill_text, input, inputs, output, outputs, text};
use crate::table::{HOPTABLE_NO_STATE, Table};

/// Pairs that are asked for together. Each batch costs a system call, and more leave the L1 cache.
const PAIRS_AT_ONCE: usize = 2048;

/// Gives each of `count` pairs its distance: the fewest moves, or in a weighted table the least sum
/// of weights. It is INFINITY where there is no path.
///
/// One call for many pairs is several times faster than one for each. It runs on the calling thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_distances(
    table: *const Table,
    sources: *const u32,
    targets: *const u32,
    count: usize,
    distances: *mut f64,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, ends, distances) = unsafe {
            (
                input(table, "table")?,
                (inputs(sources, count, "sources")?, inputs(targets, count, "targets")?),
                outputs(distances, count, "distances")?,
            )
        };
        in_batches(table, ends, distances, |pairs, found| table.reader.distances_into(pairs, found))
    })
}

/// Gives each of `count` pairs the sum of a second cost over its path, or INFINITY where there is no
/// path. `column` is a name that `hoptable generate` was given after --along.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_along(
    table: *const Table,
    column: *const c_char,
    sources: *const u32,
    targets: *const u32,
    count: usize,
    sums: *mut f64,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, column, ends, sums) = unsafe {
            (
                input(table, "table")?,
                text(column, "column")?.to_string_lossy(),
                (inputs(sources, count, "sources")?, inputs(targets, count, "targets")?),
                outputs(sums, count, "sums")?,
            )
        };
        in_batches(table, ends, sums, |pairs, found| {
            for (float, sum) in found.iter_mut().zip(table.reader.along(pairs, &column)?) {
                *float = sum.map_or(f64::INFINITY, Weight::to_f64);
            }
            Ok(())
        })
    })
}

/// Fills `results` with what `answer` gives for each pair of a source and a target.
fn in_batches(
    table: &Table,
    (sources, targets): (&[u32], &[u32]),
    results: &mut [MaybeUninit<f64>],
    answer: impl Fn(&[(State, State)], &mut [f64]) -> std::result::Result<(), Error>,
) -> Result<()> {
    let (mut pairs, mut found) = (Vec::new(), Vec::new());
    let ends = sources.chunks(PAIRS_AT_ONCE).zip(targets.chunks(PAIRS_AT_ONCE));
    for ((sources, targets), results) in ends.zip(results.chunks_mut(PAIRS_AT_ONCE)) {
        let states = |(&source, &target)| (State::from_index(source), State::from_index(target));
        pairs.clear();
        pairs.extend(sources.iter().zip(targets).map(states));
        found.resize(pairs.len(), 0.0);
        if let Err(error) = answer(&pairs, &mut found) {
            // The library does not say which state is out of range.
            sources.iter().chain(targets).try_for_each(|&number| table.state(number).map(drop))?;
            return Err(error.into());
        }
        results.write_copy_of_slice(&found);
    }
    Ok(())
}

/// Writes the states from `source` to `target`, both included, and their number to `*length`.
///
/// The length is 0 where there is no path. Of the shortest paths, it is the first in move order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_path(
    table: *const Table,
    source: u32,
    target: u32,
    states: *mut u32,
    capacity: usize,
    length: *mut usize,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, states, length) = unsafe {
            (
                input(table, "table")?,
                outputs(states, capacity, "states")?,
                output(length, "length")?,
            )
        };
        let path = table.reader.path(table.state(source)?, table.state(target)?)?;
        fill(states, length, path.unwrap_or_default().into_iter().map(Some).map(number_of))
    })
}

/// Writes the names of that path's moves to `moves`, with `separator` between them, and their bytes
/// with the NUL to `*size`.
///
/// The size is 0, and nothing is written, where there is no path. No name has a tab or a line end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_moves(
    table: *const Table,
    source: u32,
    target: u32,
    separator: *const c_char,
    moves: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, separator, buffer, size) = unsafe {
            (
                input(table, "table")?,
                text(separator, "separator")?,
                outputs(moves.cast(), capacity, "moves")?,
                output(size, "size")?,
            )
        };
        let Some(names) = table.reader.moves(table.state(source)?, table.state(target)?)? else {
            return fill(buffer, size, [].into_iter());
        };
        let names = Vec::from_iter(names.into_iter().map(str::as_bytes));
        fill_text(buffer, size, &names.join(separator.to_bytes()))
    })
}

/// Gives the state after `source` on that path, or HOPTABLE_NO_STATE if there is no path or it has
/// no move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_next(
    table: *const Table,
    source: u32,
    target: u32,
    state: *mut u32,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, state) = unsafe { (input(table, "table")?, output(state, "state")?) };
        state.write(number_of(table.reader.next(table.state(source)?, table.state(target)?)?));
        Ok(())
    })
}

/// As hoptable_next, for the state before `target`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hoptable_predecessor(
    table: *const Table,
    source: u32,
    target: u32,
    state: *mut u32,
) -> c_int {
    status(|| {
        // SAFETY: the header's contract.
        let (table, state) = unsafe { (input(table, "table")?, output(state, "state")?) };
        let before = table.reader.predecessor(table.state(source)?, table.state(target)?)?;
        state.write(number_of(before));
        Ok(())
    })
}

fn number_of(state: Option<State>) -> u32 {
    state.map_or(HOPTABLE_NO_STATE, |state| state.index() as u32)
}
