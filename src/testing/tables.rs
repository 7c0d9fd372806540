//! What must hold for any bytes given as a table.

#[cfg(test)]
mod damage;
#[cfg(test)]
mod forgery;
#[cfg(test)]
mod roads;

use std::io;
use std::ops::ControlFlow;

use crate::error::Result;
use crate::export::{self, Export};
use crate::format::header::{HEADER_BYTES, Header};
use crate::format::layout::{BLOCK_BYTES, Layout};
use crate::judge::{Cases, Checker};
use crate::label::Pair;
use crate::pathfinder::Columns;
use crate::query::{Answerer, Field, Format};
use crate::route::NO_COST;
use crate::survey::{Facts, prove};
use crate::text::Input;
use crate::{Progress, State, Table};

/// Larger tables would only slow the search for faults.
const LARGEST: u64 = 16 << 10;
/// The roots that are asked about, and the states that each is paired with.
const ASKED: (usize, usize) = (6, 24);
/// The routes of one pair that are looked at.
const MOST_ROUTES: u64 = 50;
/// From this many bytes of queries on, their paths are walked row by row.
const BULK_BYTES: usize = 4096;

/// Gives `file` the length and checksums that its header calls for, as far as that can be read.
fn repair(file: &mut Vec<u8>) -> Option<()> {
    let (covered, checksum) = file.get_mut(..HEADER_BYTES)?.split_at_mut(HEADER_BYTES - 4);
    checksum.copy_from_slice(&crc32fast::hash(covered).to_le_bytes());
    let mut header = Header::decode(file).ok()?;
    let layout = Some(Layout::new(&header)).filter(|layout| layout.file_bytes() <= LARGEST)?;
    let (striping, padding) = (layout.striping, layout.padding.start);
    // A short file is taken to leave out its padding and checksums, on which mutations are wasted.
    if (padding..striping.start).contains(&file.len()) {
        file.splice(padding..padding, vec![0; striping.start - padding]);
    }
    file.resize(layout.file_bytes() as usize, 0);
    let of_index = file[layout.index_parts()].chunks(BLOCK_BYTES).filter(|_| header.version() > 1);
    let of_cells = (0..striping.blocks()).map(|number| {
        let (stripe, row) = (number / striping.rows, number % striping.rows);
        let start = striping.start + striping.block_offset(stripe, row) as usize;
        &file[start..start + striping.block_bytes(stripe)]
    });
    let of_entries = file[layout.entries.clone()].chunks(BLOCK_BYTES);
    let checksums: Vec<u8> = of_index
        .chain(of_cells)
        .chain(of_entries)
        .flat_map(|block| crc32fast::hash(block).to_le_bytes())
        .collect();
    file[layout.padding.end..striping.start].copy_from_slice(&checksums);
    header.checksums_checksum = crc32fast::hash(&checksums);
    header.index_checksum = crc32fast::hash(&file[layout.index()]);
    file[..HEADER_BYTES].copy_from_slice(&header.encode().ok()?);
    Some(())
}

/// Opens `data` as it is and with its checksums repaired, and asks all that can be asked. Panics
/// if an answer is not one that the table's own moves allow, or if a table that passes the deep
/// check gives an error. Says whether the table opened.
pub fn exercise_table(data: &[u8]) -> bool {
    drop(Table::from_bytes(data.to_vec()).and_then(|table| table.verify()));
    let mut file = data.to_vec();
    repair(&mut file);
    let open = || Table::from_bytes(file.to_vec());
    let (Ok(lazy), Ok(checked)) = (open(), open()) else { return false };
    // `lazy` is asked while it still checks its index a block at a time.
    let (sound, proven) = (checked.verify().is_ok(), prove(&checked, &Progress::default()).is_ok());
    let allow = |outcome: Result<()>| assert!(outcome.is_ok() || !proven, "{outcome:?}");
    for root in lazy.roots().take(ASKED.0) {
        for other in lazy.states().step_by(lazy.states().len().div_ceil(ASKED.1)) {
            let pair = lazy.pair(root, other);
            let found = lazy.label(other).and_then(|label| lazy.state(&*label));
            assert!(!sound || found.unwrap() == other);
            allow(follow_path(&lazy, sound.then_some(&checked), pair));
            allow(list_routes(&lazy, proven, pair));
        }
    }
    let mut queries = Vec::new();
    allow(Cases::new(8).write(&checked, &mut queries).map(drop));
    for &field in Field::ALL {
        let is_lacking = (field == Field::Moves && !lazy.has_move_names())
            || (field == Field::Along && lazy.second_costs().len() == 0);
        if !is_lacking {
            allow(answer(&open().unwrap(), field, &queries));
            if matches!(field, Field::Moves | Field::Path) {
                allow(answer_by_row(&open().unwrap(), proven, field, &queries));
            }
        }
    }
    allow(read_row(&lazy, sound));
    allow(Facts::of(&lazy, &Progress::default()).map(drop));
    allow(Cases::new(1).hardest().draw(&lazy).map(drop));
    allow(Export::new(&lazy, export::Format::Csv).write(io::sink()));
    true
}

/// `moves` is the same table, if its index is sound.
fn follow_path(table: &Table, moves: Option<&Table>, (source, target): Pair) -> Result<()> {
    let (before, next) = (table.predecessor(source, target), table.next(source, target));
    let Some(path) = table.path(source, target)? else { return Ok(()) };
    assert_eq!((path[0], path[path.len() - 1]), (source, target));
    assert_eq!(table.steps(source, target).unwrap(), Some(path.len() as u32 - 1));
    assert_eq!(before.unwrap(), path.iter().rev().nth(1).copied());
    assert_eq!(next.unwrap(), path.get(1).copied());
    let Some(sound) = moves else { return Ok(()) };
    let least_cost = |step: &[State]| {
        let mut moves = Vec::new();
        sound.successors(step[0], &mut moves).unwrap();
        let joining = moves.iter().filter(|taken| taken.to == step[1]);
        joining.map(|taken| taken.cost).min().expect("a move joins each step's states")
    };
    assert!(path.windows(2).map(least_cost).sum::<u64>() <= table.cost((source, target)).unwrap());
    Ok(())
}

fn list_routes(table: &Table, proven: bool, (source, target): Pair) -> Result<()> {
    let (count, cost) = (table.count(source, target), table.cost((source, target))?);
    let (mut first, mut found) = (None, 0);
    table.all_routes((source, target), false, |route| {
        assert!(cost != NO_COST && (table.is_weighted() || cost == u64::from(route.steps())));
        first.get_or_insert_with(|| route.states().collect::<Vec<_>>());
        found += 1;
        if found < MOST_ROUTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    assert_eq!(count?.to_u64().unwrap_or(u64::MAX).min(MOST_ROUTES), found);
    assert!(!proven || first == table.path(source, target)?);
    Ok(())
}

/// Takes the first root's row. Hub lists that are out of order, and so not `sound`, may read either way.
fn read_row(table: &Table, sound: bool) -> Result<()> {
    let (root, mut costs) = (table.roots().next().unwrap(), vec![0; table.states().len()]);
    let all = Columns::Range(0..costs.len() as u32);
    table.find_rows(table.description().direction(), &[root], &all, &mut costs)?;
    for (other, cost) in table.states().zip(costs) {
        let (source, target) = table.pair(root, other);
        let distance = (cost != NO_COST).then(|| table.scale().weight(cost));
        assert!(!sound || table.weighted_distance(source, target).unwrap() == distance);
        table.moves_from(other)?.into_iter().try_for_each(|step| table.label(step.to).map(drop))?;
    }
    Ok(())
}

fn answer(table: &Table, field: Field, queries: &[u8]) -> Result<()> {
    let queries = || Input::new("queries", queries);
    for &format in Format::ALL {
        Answerer::new(table).show([field]).format(format).stream(queries(), io::sink())?;
    }
    let output = Input::new("output", &b"0 1\nDS\n"[..]);
    Checker::new().show([field]).check(table, queries(), output).map(drop)
}

/// Repeats `queries`, less their count, until they are many enough to be walked row by row.
fn answer_by_row(table: &Table, proven: bool, field: Field, queries: &[u8]) -> Result<()> {
    let Some(count_end) = queries.iter().position(|&byte| byte == b'\n') else { return Ok(()) };
    let few = &queries[count_end + 1..];
    let times = BULK_BYTES / few.len().max(1) + 1;
    let ask = |queries: &[u8]| {
        let mut answers = Vec::new();
        let input = Input::new("queries", queries);
        Answerer::new(table).show([field]).stream(input, &mut answers).map(|_| answers)
    };
    let many = ask(&few.repeat(times))?;
    assert!(!proven || many == ask(few)?.repeat(times));
    Ok(())
}
