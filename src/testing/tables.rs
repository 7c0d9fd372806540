//! What must hold for any bytes given as a table.

use super::input;
use crate::format::header::{HEADER_BYTES, Header};
use crate::format::layout::Layout;
use crate::judge::{Cases, Checker};
use crate::label::Pair;
use crate::query::{Answerer, Field, Format};
use crate::survey::proof::prove;
use crate::survey::summary::Summary;
use crate::{State, Table};

/// Larger tables would only slow the search for faults.
const LARGEST: u64 = 16 << 10;

/// Gives `file` the length and checksums that its header calls for, as far as that can be read.
fn repair(file: &mut Vec<u8>) -> Option<()> {
    let (covered, checksum) = file.get_mut(..HEADER_BYTES)?.split_at_mut(HEADER_BYTES - 4);
    checksum.copy_from_slice(&crc32fast::hash(covered).to_le_bytes());
    let mut header = Header::decode(file).ok()?;
    let layout = Some(Layout::new(&header)).filter(|layout| layout.file_bytes() <= LARGEST)?;
    let grid = layout.striping;
    // A short file is taken to leave out its padding and checksums, on which mutations are wasted.
    if (layout.padding.start..grid.start).contains(&file.len()) {
        file.splice(
            layout.padding.start..layout.padding.start,
            vec![0; grid.start - layout.padding.start],
        );
    }
    file.resize(layout.file_bytes() as usize, 0);
    for source in 0..grid.states {
        let block =
            &file[grid.start + grid.block_offset(0, source) as usize..][..grid.block_bytes(0)];
        let checksum = crc32fast::hash(block).to_le_bytes();
        file[layout.checksums.start + 4 * source..][..4].copy_from_slice(&checksum);
    }
    header.index_checksum = crc32fast::hash(&file[layout.index()]);
    file[..HEADER_BYTES].copy_from_slice(&header.encode().ok()?);
    Some(())
}

/// Opens `data` as it is and with its checksums repaired, and asks all that can be asked. Panics
/// if an answer is not one that the table's own moves allow. Says whether the table opened.
pub fn exercise_table(data: &[u8]) -> bool {
    drop(Table::from_bytes(data.to_vec()).and_then(|table| table.verify()));
    let mut file = data.to_vec();
    repair(&mut file);
    let Ok(table) = Table::from_bytes(file) else { return false };
    let proven = prove(&table, &Default::default()).is_ok();
    assert!(Summary::of(&table).is_ok() || !proven);
    let pairs: Vec<Pair> = table
        .states()
        .take(12)
        .flat_map(|source| table.states().map(move |target| (source, target)))
        .collect();
    for &(source, target) in &pairs {
        assert_eq!(table.state(table.label(target).unwrap()).unwrap(), target);
        let (before, path) = (table.predecessor(source, target), table.path(source, target));
        assert!(path.is_ok() || !proven);
        if let Ok(Some(path)) = path {
            assert_eq!((path[0], path[path.len() - 1]), (source, target));
            assert_eq!(table.distance(source, target).unwrap(), Some(path.len() as u32 - 1));
            assert_eq!(before.unwrap(), path.iter().rev().nth(1).copied());
            assert!(path.windows(2).all(|step| has_move(&table, step[0], step[1])));
        }
    }
    let mut queries = Vec::new();
    assert!(Cases::new(8).write(&table, &mut queries).is_ok() || !proven);
    assert!(Cases::new(1).hardest().draw(&table).is_ok() || !proven);
    for &show in Field::ALL.iter().filter(|&&show| show != Field::Moves || table.has_move_names()) {
        for &format in Format::ALL {
            let answered = Answerer::new(&table)
                .show([show])
                .format(format)
                .stream(input(&queries, 99), Vec::new());
            assert!(answered.is_ok() || !proven);
        }
        let verdict =
            Checker::new().show([show]).check(&table, input(&queries, 99), input(b"0 1\nDS\n", 99));
        assert!(verdict.is_ok() || !proven, "{verdict:?}");
    }
    true
}

fn has_move(table: &Table, from: State, to: State) -> bool {
    let index = table.unchecked_index();
    index.lists.of(to.index()).any(|number| index.lists.ends.at(number) == from.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::label::LabelList;
    use crate::testing::{bytes_of, graph};
    use crate::{Damage, Error, Puzzle};

    fn samples() -> [Vec<u8>; 2] {
        let labels = LabelList::texts(["a", "b c", "d", "é"]);
        let texts =
            graph(labels, &["go", "x"], &[(0, 1, 0), (0, 2, 1), (1, 2, 0), (2, 0, 1), (3, 3, 0)]);
        [texts, "dslr-1".parse::<Puzzle>().unwrap().graph()].map(|graph| bytes_of(&graph).to_vec())
    }

    fn flips(file: &[u8], places: impl Iterator<Item = usize>) -> impl Iterator<Item = Vec<u8>> {
        places.flat_map(move |place| {
            (0..8).map(move |bit| {
                let mut flipped = file.to_vec();
                flipped[place] ^= 1 << bit;
                flipped
            })
        })
    }

    #[test]
    fn every_flipped_bit_and_every_other_length_is_noticed() {
        for file in samples() {
            let cut = (0..file.len()).map(|length| file[..length].to_vec());
            for damaged in
                flips(&file, 0..file.len()).chain(cut).chain([[&file[..], &[0]].concat()])
            {
                let error =
                    Table::from_bytes(damaged).and_then(|table| table.verify()).unwrap_err();
                assert!(matches!(error, Error::Damaged { .. } | Error::NewerFormat { .. }));
            }
        }
    }

    #[test]
    fn no_flipped_bit_under_valid_checksums_gives_an_impossible_answer() {
        for file in samples() {
            let layout = Table::from_bytes(file.clone()).unwrap().layout().clone();
            let places = (0..80)
                .chain(HEADER_BYTES..layout.padding.start + 1)
                .chain(layout.striping.start..file.len());
            let opened: Vec<bool> =
                flips(&file, places).map(|file| exercise_table(&file)).collect();
            assert!(opened.contains(&true) && opened.contains(&false));
        }
    }

    #[test]
    fn the_proof_finds_every_false_cell() {
        for file in samples() {
            let start = Table::from_bytes(file.clone()).unwrap().layout().striping.start;
            for mut false_file in flips(&file, start..file.len()) {
                repair(&mut false_file).unwrap();
                let table = Table::from_bytes(false_file).unwrap();
                table.verify().unwrap();
                let error = prove(&table, &Default::default()).unwrap_err();
                assert!(matches!(error, Error::Damaged { damage: Damage::FalseCell { .. }, .. }));
            }
        }
    }

    #[test]
    fn a_header_that_claims_a_huge_table_is_refused_for_its_length() {
        let [_, mut file] = samples();
        file[12..16].copy_from_slice(&262_144u32.to_le_bytes());
        repair(&mut file);
        let error = Table::from_bytes(file).unwrap_err();
        assert!(matches!(error, Error::Damaged { damage: Damage::Truncated { .. }, .. }));
    }
}
