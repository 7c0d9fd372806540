//! Kept columns in bulk, where cells are copied from the ends that the fast path found.

use super::*;
use crate::query::Answerer;
use crate::query::read::batch::QueryBatch;
use crate::query::read::careful::LineParser;
use crate::query::read::dialect::Reading;
use crate::query::read::{Scanner, preamble};
use crate::testing::{run, seeded};

const CELL: &str = "[a-z0-9]{0,5}|[a-z ,;|=@'\\\\é]{0,4}|x{62,65},?|-[1-9]|a\"b";

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_cell_comes_back_before_its_own_answer(
        notes in prop::collection::vec((CELL, CELL, any::<bool>()), 1..12),
        separator in prop::sample::select(&[",", ";", "\t", "|"]),
        end in "\n|\r\n",
        is_json: bool,
    ) {
        let (mut rows, mut right) = (String::new(), String::new());
        for (target, (before, after, quotes)) in notes.iter().enumerate() {
            let cells = ["0", before, &target.to_string(), after];
            let written = cells.map(|cell| if *quotes || cell.contains([',', ';', '|', '"']) { quoted(cell) } else { cell.into() });
            rows += &(written.join(separator) + &end);
            right += &if is_json {
                let [from, before, to, after] = cells.map(Value::from);
                format!("{{\"from\":{from},\"a\":{before},\"to\":{to},\"b\":{after},\"distance\":{target}}}\n")
            } else {
                let cells = cells.map(|cell| if cell.parse::<i8>().is_ok() { cell.into() } else { csv_cell(cell) });
                format!("{},{target}\n", cells.join(","))
            };
        }
        let copies = 9000 / rows.len();
        let text = ["from", "a", "to", "b\n"].join(separator) + &rows.repeat(copies);
        let table = &*BRAID;
        let answerer = Answerer::new(table).keep_columns(true).format(if is_json { Format::Jsonl } else { Format::Csv });
        let out = run(answerer, false, input(text.as_bytes(), usize::MAX));
        prop_assert_eq!(out.error, None);
        let answers = out.answers.trim_start_matches("from,a,to,b,distance\n");
        prop_assert_eq!(&answers[..right.len()], &right);
        prop_assert!(answers == right.repeat(copies));
    }
}

#[test]
fn the_fast_path_leaves_the_ends_of_the_cells_that_it_found() {
    let (table, reading) = (&*BRAID, Reading { keeps_rows: true, ..Reading::default() });
    let dialect = preamble::read(input(b"id,from,to\n", 99), &**table, &reading).unwrap().dialect;
    let (parser, mut batch) = (LineParser::new(&**table, dialect), QueryBatch::default());
    Scanner::new(parser.for_bulk().unwrap(), b"a,\"1\",2\r\nb,3,4.0\n").fill(&mut batch, 99);
    assert_eq!(batch.rows.cells(0), (0, &[1, 5, 7][..]));
    assert_eq!((batch.rows.get(1), batch.rows.cells(1).1.len()), (&b"b,3,4.0"[..], 1));
}
