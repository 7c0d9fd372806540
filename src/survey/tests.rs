//! Surveys and rows of every kind of table, against an oracle.

use std::cmp::Reverse;

use proptest::prelude::*;

use super::{Facts, prove};
use crate::export::{Export, Format};
use crate::format::header::{HEADER_BYTES, Header};
use crate::format::layout::Layout;
use crate::testing::oracle::{decimal, mixed_samples, samples};
use crate::testing::seeded;
use crate::{Coverage, Damage, Error, Progress, State, Table};

/// `table`, whose rows are one block each, with one cell changed and every checksum made to match.
fn forged(table: &Table, (row, column): (usize, usize), change: impl Fn(u64) -> u64) -> Table {
    let (mut file, width) = (table.as_bytes().to_vec(), table.cell_width());
    let mut header = Header::decode(&file).unwrap();
    let (layout, row_bytes) = (Layout::new(&header), table.states().len() * width);
    let block = &mut file[layout.striping.start + row * row_bytes..][..row_bytes];
    let (place, mut cell) = (&mut block[column * width..][..width], [0; 8]);
    cell[..width].copy_from_slice(place);
    place.copy_from_slice(&change(u64::from_le_bytes(cell)).to_le_bytes()[..width]);
    let checksum = crc32fast::hash(block).to_le_bytes();
    file[layout.checksums.start + 4 * row..][..4].copy_from_slice(&checksum);
    let all = crc32fast::hash(&file[layout.all_checksums()]);
    header.checksums_checksum = all;
    file[..HEADER_BYTES].copy_from_slice(&header.encode().unwrap());
    Table::from_bytes(file).unwrap()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn statistics_are_in_the_weights_own_units(sample in mixed_samples()) {
        let (answers, progress) = (sample.answers(), Progress::default());
        for (table, sources, targets) in sample.tables() {
            prove(&table, &progress).unwrap();
            let facts = Facts::of(&table, &progress).unwrap();
            let (json, found) = (serde_json::json!(facts), facts.statistics.unwrap());
            if table.coverage() == Coverage::Whole {
                let searched = Facts::of_graph(&sample.graph(), &progress).unwrap();
                prop_assert_eq!(&json["farthest_pair"], &serde_json::json!(searched)["farthest_pair"]);
                prop_assert_eq!(Some(&found), searched.statistics.as_ref());
            }
            let pairs = sources.iter().flat_map(|&a| targets.iter().map(move |&b| (a, b)));
            let distance = |(a, b): (State, State)| {
                Some((answers[a.index()][b.index()].as_ref()?.hundredths, Reverse((a, b))))
            };
            let reached: Vec<_> = pairs.clone().filter_map(distance).collect();
            let &(largest, Reverse(farthest)) = reached.iter().max().unwrap();
            prop_assert_eq!(found.diameter.to_string(), decimal(largest));
            prop_assert_eq!(&json["farthest_pair"], &serde_json::json!([farthest.0.0, farthest.1.0]));
            prop_assert_eq!(found.unreachable as usize, pairs.count() - reached.len());

            let paths = reached.len() - table.roots().len();
            let total = reached.iter().map(|pair| pair.0).sum::<u64>() as f64 / 100.0;
            prop_assert_eq!(found.mean_distance.is_some(), paths > 0);
            prop_assert!((found.mean_distance.unwrap_or(0.0) * paths as f64 - total).abs() <= total * 1e-12);

            let unit = 10u64.pow(2 - table.decimals().unwrap_or(0));
            let width = (0..).map(|power| unit * 10u64.pow(power)).find(|w| largest < 1000 * w).unwrap();
            let mut bins = vec![0; (largest / width) as usize + 1];
            reached.iter().for_each(|pair| bins[(pair.0 / width) as usize] += 1);
            prop_assert_eq!(found.bin_width.map(|it| it.to_string()), table.decimals().map(|_| decimal(width)));
            prop_assert_eq!(found.histogram, bins);
        }
    }

    /// A low bit names another move, which often ties. A higher one adds a free move or a weight.
    #[test]
    fn the_deep_check_names_the_false_cell_of_a_table(
        sample in mixed_samples(),
        changes in prop::collection::vec((any::<u8>(), any::<u8>(), prop_oneof![0..3u32, 0..64u32]), 12),
    ) {
        for (table, ..) in sample.tables().into_iter().take(3) {
            for &(row, column, bit) in &changes {
                let place = (row as usize % table.roots().len(), column as usize % sample.states);
                let bit = bit % (8 * table.cell_width() as u32);
                let false_table = forged(&table, place, |cell| cell ^ 1 << bit);
                false_table.verify().unwrap();
                let error = prove(&false_table, &Progress::default()).unwrap_err();
                let Error::Damaged { damage: Damage::FalseCell { row, column, .. }, .. } = error else {
                    panic!("{error}");
                };
                prop_assert_eq!((row as usize, column as usize), place);

                // The others need not notice, but may give no other error.
                let counted = Facts::of(&false_table, &Progress::default()).map(drop);
                let export = Export::new(&false_table, Format::Csv);
                let one_source = export.clone().sources([State(0)]).write(std::io::sink());
                for outcome in [counted, export.write(std::io::sink()), one_source] {
                    prop_assert!(matches!(outcome, Ok(()) | Err(Error::Damaged { .. })), "{:?}", outcome);
                }
            }
        }
    }

    #[test]
    fn weighted_rows_and_columns_come_as_floats(sample in samples()) {
        let answers = sample.answers();
        let float = |source: usize, target: usize| match &answers[source][target] {
            Some(answer) => decimal(answer.hundredths).parse().unwrap(),
            None => f64::INFINITY,
        };
        let (mut line, all) = (vec![0.0; sample.states], || 0..sample.states);
        for (table, sources, targets) in sample.tables() {
            for &source in sources.iter().filter(|_| targets.len() == sample.states) {
                let pairs: Vec<_> = table.states().map(|target| (source, target)).collect();
                table.distances_into(&pairs, &mut line).unwrap();
                prop_assert_eq!(&line, &all().map(|to| float(source.index(), to)).collect::<Vec<_>>());
            }
            for &target in targets.iter().filter(|_| sources.len() == sample.states) {
                let pairs: Vec<_> = table.states().map(|source| (source, target)).collect();
                table.distances_into(&pairs, &mut line).unwrap();
                prop_assert_eq!(&line, &all().map(|from| float(from, target.index())).collect::<Vec<_>>());
            }
            let mut steps = vec![0; sample.states];
            prop_assert!(matches!(table.row(State(0), &mut steps), Err(Error::DoesNotFit(_))));
            prop_assert!(matches!(table.column(State(0), &mut steps), Err(Error::DoesNotFit(_))));
        }
    }
}
