//! What must hold for any bytes given as queries.

use std::sync::{Arc, LazyLock};

use super::{bytes_of, graph, input, run};
use crate::label::LabelList;
use crate::label::finder::Finder;
use crate::query::careful::{Dialect, Grammar};
use crate::query::row::Style;
use crate::query::scan::Scanner;
use crate::query::{Format, Show};
use crate::simd::Isa;
use crate::table::cells::BATCH_PAIRS;
use crate::text::chunks::take_line;
use crate::text::header::Columns;
use crate::{Puzzle, Table};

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

/// Panics unless the queries in `data` get the same answers and messages however they are cut, and
/// by either path. Its first two bytes choose the table, the options and the cuts.
pub fn exercise_queries(data: &[u8]) {
    let [options, piece, text @ ..] = data else { return };
    let (options, bytes) = (usize::from(*options), &TABLES[usize::from(options % 4)]);
    let table = Table::from_bytes(bytes.clone()).unwrap();
    let show = Show::choose(Some(Show::ALL[options / 4 % 4]), &table).unwrap_or(Show::Path);
    let style =
        Style { show, format: Format::ALL[options / 32 % 3], keep_going: options & 16 != 0 };
    let whole = run(bytes, style, 1, input(text, usize::MAX));
    assert_eq!(whole, run(bytes, style, 1, input(text, 1 + usize::from(*piece))));
    for shown in [&whole.answers, &whole.messages, &whole.error.unwrap_or_default()] {
        assert!(!shown.contains(|letter: char| letter.is_control() && letter != '\n'), "{shown:?}");
    }
    let reversed = Dialect { columns: Columns { source: 1, target: 0, count: 2 }, ..Dialect::BARE };
    let in_semicolons =
        Dialect { separator: Some(crate::text::fields::Separator::Byte(b';')), ..Dialect::BARE };
    let finder = Finder::new(table.unchecked_index().labels);
    for dialect in [Dialect::BARE, reversed, in_semicolons] {
        both_paths_agree(Grammar::new(&table, &finder, dialect), text);
    }
}

fn both_paths_agree(grammar: Grammar, text: &[u8]) {
    let (mut rest, mut careful, mut lines) = (text, Vec::new(), 0);
    while !rest.is_empty() {
        lines += 1;
        careful.extend(
            grammar.parse(take_line(&mut rest), &mut Vec::new()).map_err(|_| lines).transpose(),
        );
    }
    for isa in Isa::available() {
        let (mut scanner, mut scanned, mut pairs) =
            (Scanner::on(isa, grammar, text), Vec::new(), Vec::new());
        while scanner.has_more() {
            let outcome = scanner.next(&mut pairs, BATCH_PAIRS);
            scanned.extend(
                pairs.iter().copied().map(Ok).chain(outcome.err().map(|_| Err(scanner.lines))),
            );
        }
        assert_eq!((&scanned, scanner.lines), (&careful, lines), "{isa:?}");
    }
}
