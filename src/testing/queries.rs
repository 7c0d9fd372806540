//! What must hold for any bytes given as queries.

use std::sync::{Arc, LazyLock};

use super::{bytes_of, graph, input, run};
use crate::label::LabelList;
use crate::pathfinder::BATCH_PAIRS;
use crate::query::read::Scanner;
use crate::query::read::batch::QueryBatch;
use crate::query::read::careful::LineParser;
use crate::query::read::dialect::Dialect;
use crate::query::{Answerer, Field, Format};
use crate::simd::Isa;
use crate::text::fields::Separator;
use crate::text::header::Columns;
use crate::text::record::take_record;
use crate::{Puzzle, Table};

/// Enough for three threads to take a chunk each.
const FLOOD_BYTES: usize = 14_000;

/// A table for each kind of finder.
static TABLES: LazyLock<[Arc<[u8]>; 4]> = LazyLock::new(|| {
    let built_in = |name: &str| name.parse::<Puzzle>().unwrap().graph();
    let sparse = LabelList::numbers(vec![1, 7, 13, 99_999_999, u64::MAX]);
    let texts = LabelList::folded(["#a", "1", "=b", "a b", "a,\"", "to", "é"]);
    let moves = [(0, 1, 0), (1, 2, 1), (2, 0, 0), (2, 4, 1)];
    let graphs = [
        built_in("dslr-2"),
        built_in("primes-2"),
        graph(sparse, &[], &moves.map(|(a, b, _)| (a, b, 0))),
        graph(texts, &["+", "up"], &moves),
    ];
    graphs.each_ref().map(bytes_of)
});

/// Panics unless the queries in `data` get the same answers and messages however they are cut, by
/// either path and on any threads. Its first three bytes choose the table, the options and the cuts.
pub fn exercise_queries(data: &[u8]) {
    let [options, piece, more, text @ ..] = data else { return };
    let (options, bytes) = (usize::from(*options), &TABLES[usize::from(options % 4)]);
    let table = Table::from_bytes(bytes.clone()).unwrap();
    let field = Some(Field::ALL[usize::from(*more) % Field::ALL.len()])
        .filter(|&field| field != Field::Moves || table.has_move_names());
    let (format, mode) = (Format::ALL[options / 32 % 3], piece % 8);
    // Kept cells are copied whatever is in them.
    let is_harmless =
        |text: &str| !text.contains(|c: char| c.is_control() && !"\t\n\r".contains(c));
    let keeps =
        mode & 4 != 0 && format != Format::Text && str::from_utf8(text).is_ok_and(is_harmless);
    let answer = |text: &[u8], piece, threads| {
        let answerer = Answerer::new(&table).show(field).format(format).threads(threads);
        let columns = (mode % 4 == 3).then(|| "3,2".parse().unwrap());
        let answerer = answerer.strict(mode % 4 == 2).columns(columns).keep_columns(keeps);
        run(answerer, options & 16 != 0, input(text, piece))
    };
    let whole = answer(text, usize::MAX, 1);
    assert_eq!(whole, answer(text, 1 + usize::from(piece / 8).pow(2) / 4, 1));
    // Threads start, and answers are prepared beforehand, only for long input in large pieces.
    if options & 12 == 0 && !text.is_empty() {
        let flood = text.repeat(FLOOD_BYTES.div_ceil(text.len()));
        assert_eq!(answer(&flood, 1000, 1), answer(&flood, 4500, 3));
    }
    let spelled = if keeps { "" } else { &whole.answers };
    for shown in [spelled, &whole.messages, &whole.error.unwrap_or_default()] {
        assert!(!shown.contains(|letter: char| letter.is_control() && letter != '\n'), "{shown:?}");
    }
    let shapes = [(0, 1, 2), (1, 0, 2), (2, 1, 3), (0, 1, 4), (1, 2, Dialect::ANY_COUNT)];
    for (source, target, count) in shapes {
        for byte in [None, Some(b','), Some(b';'), Some(b'\t')] {
            let dialect = Dialect {
                separator: byte.map(Separator::Byte),
                columns: Columns { source, target, count },
                has_header: mode & 1 != 0,
                strict: mode == 2,
                keeps_rows: keeps,
                ..Dialect::BARE
            };
            both_paths_agree(LineParser::new(&*table, dialect), text);
        }
    }
}

fn both_paths_agree(parser: LineParser, text: &[u8]) {
    let (mut rest, mut careful, mut lines) = (text, Vec::new(), 0);
    while !rest.is_empty() {
        let (record, its_lines) = take_record(&mut rest, parser.dialect.multiline().as_ref());
        careful.extend(parser.parse(record, &mut Vec::new()).map_err(|_| lines + 1).transpose());
        lines += its_lines;
    }
    for isa in Isa::available() {
        let (mut scanner, mut batch) =
            (Scanner::on(isa, parser.for_bulk().unwrap(), text), QueryBatch::default());
        let (mut scanned, mut above) = (Vec::new(), 0);
        while scanner.fill(&mut batch, BATCH_PAIRS) {
            let mut found: Vec<_> = batch.pairs.iter().copied().map(Ok).collect();
            for (earlier, bad) in batch.bad_lines().enumerate() {
                found.insert(bad.after + earlier, Err(above + bad.number));
            }
            scanned.extend(found);
            above += batch.lines;
        }
        assert_eq!((&scanned, above), (&careful, lines), "{isa:?}");
    }
}
