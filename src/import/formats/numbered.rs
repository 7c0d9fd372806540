//! The formats that declare themselves at the top, and then have an edge between two numbers on
//! each line: DIMACS, PACE, KONECT and Matrix Market.

use crate::error::{Error, Problem, Result};
use crate::import::collector::Collector;
use crate::import::head::{bad_line, check_range, is_any, lines_of, numbers, tokens, whole};
use crate::import::report::has_times;
use crate::label::Label;
use crate::text::lines::Lines;
use crate::text::number;

/// Colouring instances call their problem `col` or `edges` as well.
const DIMACS_EDGES: &str = "edge edges col";
/// Shortest paths, and then the problems that are recognised only to be refused.
const DIMACS_OTHERS: &str = "sp max min asn mat cnf hs";
/// Treewidth, vertex cover, treedepth, cluster editing, twin-width, crossings and dominating set.
const PACE_PROBLEMS: &str = "tw td vc tdp cep tww ocr ds";
/// What may follow the structure on KONECT's first line.
const KONECT_WEIGHTS: &str = "unweighted positive posweighted signed multisigned weighted \
    multiweighted multiposweighted dynamic";

/// Adds the edge between `ends`, whose columns are the words of `text`.
fn add(ends: [u32; 2], two_way: bool, text: &[u8], line: u64, out: &mut Collector) -> Result<()> {
    out.add(ends, out.is_two_way(two_way), line, |place| {
        tokens(text).nth(place).unwrap_or_default()
    })
}

/// The name on the problem line, if comments alone lead up to one.
fn problem(head: &[u8]) -> Option<&[u8]> {
    let mut parts = tokens(lines_of(head).find(|line| !is_comment(line))?);
    let (kind, name) = (parts.next()?, parts.next()?);
    (kind == b"p" && numbers::<2>(&mut parts).is_some()).then_some(name)
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'c' | b'#' | b'%', ..])
}

pub(super) fn is_dimacs(head: &[u8]) -> bool {
    problem(head).is_some_and(|name| is_any(name, DIMACS_EDGES) || is_any(name, DIMACS_OTHERS))
}

/// `p sp N M` with arcs `a from to weight`, or `p edge N M` with edges `e one other`.
pub(super) fn read_dimacs(lines: &mut Lines, out: &mut Collector) -> Result<()> {
    out.use_places(Some(3))?;
    let mut direction = None;
    lines.each(|text, line| {
        if is_comment(text) {
            return Ok(());
        }
        let mut parts = tokens(text);
        let kind = parts.next().unwrap_or_default();
        let Some(two_way) = direction else {
            let name = parts.next().unwrap_or_default();
            let two_way = is_any(name, DIMACS_EDGES);
            let Some(counts) = numbers(&mut parts).filter(|_| two_way || is_any(name, "sp")) else {
                return bad_line(text, "a DIMACS problem that is read, `p sp` or `p edge`");
            };
            direction = Some(two_way);
            return out.declare(counts, line);
        };
        match (kind, two_way, numbers(&mut parts), parts.nth(1)) {
            (b"a", false, Some(ends), None) | (b"e", true, Some(ends), None) => {
                add(out.numbered(ends, line)?, two_way, text, line, out)
            }
            // A state's weight, or its place in a drawing.
            (b"n" | b"v" | b"d" | b"x", ..) => Ok(()),
            (_, true, ..) => bad_line(text, "an edge, `e one other`"),
            _ => bad_line(text, "an arc, `a from to weight`"),
        }
    })
}

pub(super) fn is_pace(head: &[u8]) -> bool {
    problem(head).is_some_and(|name| is_any(name, PACE_PROBLEMS))
}

/// `p PROBLEM N M`, and then an undirected edge on each line.
pub(super) fn read_pace(lines: &mut Lines, out: &mut Collector) -> Result<()> {
    out.use_places(None)?;
    // The crossings problem may list its states, one on a line, above the edges.
    let mut has_ordering = false;
    lines.each(|text, line| {
        if is_comment(text) {
            return Ok(());
        }
        let mut parts = tokens(text);
        let Some((_, [states, _])) = out.declared else {
            let (kind, name) = (parts.next(), parts.next());
            let sizes: Option<Vec<u64>> = parts.map(whole).collect();
            return match (kind, name, sizes.as_deref()) {
                // Its graph is bipartite, with a count for each side.
                (Some(b"p"), Some(b"ocr"), Some(&[fixed, free, edges, ref cutwidth @ ..])) => {
                    has_ordering = !cutwidth.is_empty();
                    out.declare([fixed.saturating_add(free), edges], line)
                }
                (Some(b"p"), _, Some(&[states, edges])) => out.declare([states, edges], line),
                _ => bad_line(text, "a problem line, such as `p tw 5 4`"),
            };
        };
        match (numbers(&mut parts), parts.next()) {
            (Some(ends), None) => {
                check_range(&ends, states)?;
                add(out.numbered(ends, line)?, true, text, line, out)
            }
            _ if has_ordering && whole(text.trim_ascii()).is_some() => Ok(()),
            _ => bad_line(text, "an edge, as two whole numbers"),
        }
    })
}

pub(super) fn is_konect(head: &[u8]) -> bool {
    konect_declaration(head).is_some()
}

/// The structure, and the kind of weights.
fn konect_declaration(head: &[u8]) -> Option<[&[u8]; 2]> {
    let mut words = tokens(lines_of(head).next()?.strip_prefix(b"%")?);
    let structure = words.next().filter(|word| is_any(word, "sym asym bip"))?;
    let weights = words.next().unwrap_or(b"unweighted");
    (is_any(weights, KONECT_WEIGHTS) || words.next().is_none()).then_some([structure, weights])
}

/// `% sym`, `% asym` or `% bip`, perhaps `% edges left right`, and then `from to [weight [time]]`.
pub(super) fn read_konect(head: &[u8], lines: &mut Lines, out: &mut Collector) -> Result<()> {
    out.use_places(Some(2))?;
    let [structure, weights] = konect_declaration(head).unwrap_or_default();
    let (two_way, is_bipartite) = (is_any(structure, "sym bip"), is_any(structure, "bip"));
    out.direction_is_open = structure.is_empty();
    if is_bipartite {
        out.notes.format = "a bipartite KONECT network, with labels such as `L1` and `R1`".into();
    }
    // Both sides of a bipartite network count from 1.
    let state = |side: usize, id: u64, line: u64, out: &mut Collector| match is_bipartite {
        true => out.state(Label::Text(&format!("{}{id}", ["L", "R"][side])), line),
        false => out.state(id.into(), line),
    };
    let (mut comments, mut may_ask) = (0, !out.options.ignore_times);
    lines.each(|text, line| {
        if let Some(comment) = text.trim_ascii_start().strip_prefix(b"%") {
            comments += 1;
            let counts = numbers(&mut tokens(comment)).filter(|_| comments == 2 && out.listed == 0);
            let Some([edges, left, right]) = counts else { return Ok(()) };
            let sides = if is_bipartite { [left, right] } else { [left.max(right), 0] };
            out.declared = Some((line, [sides[0].saturating_add(sides[1]), edges]));
            out.expect_states(sides[0].saturating_add(sides[1]))?;
            let mut ids = (0..2).flat_map(|side| (1..=sides[side]).map(move |id| (side, id)));
            return ids.try_for_each(|(side, id)| state(side, id, line, out).map(drop));
        }
        let mut parts = tokens(text);
        match (numbers(&mut parts), parts.next()) {
            (None, _) if text.trim_ascii().is_empty() => Ok(()),
            (None, _) => bad_line(text, "`from to`, as two whole numbers"),
            (Some(_), Some([b'-', ..])) if is_any(weights, "dynamic") => {
                if std::mem::take(&mut may_ask) {
                    out.notes.ask(has_times(line));
                }
                out.declared
                    .iter_mut()
                    .for_each(|(_, [_, edges])| *edges = edges.saturating_sub(1));
                Ok(())
            }
            (Some([from, to]), _) => {
                let ends = [state(0, from, line, out)?, state(1, to, line, out)?];
                add(ends, two_way, text, line, out)
            }
        }
    })
}

/// Some collections write the banner with one `%`.
pub(super) fn is_matrix_market(head: &[u8]) -> bool {
    let first = lines_of(head).next().and_then(|line| tokens(line).next());
    first.is_some_and(|token| is_any(token, "%%MatrixMarket %MatrixMarket"))
}

#[derive(Clone, Copy)]
struct Banner {
    /// The numbers that follow an entry's row and column.
    values: usize,
    /// Whether an entry stands for its mirror image too.
    mirrored: bool,
    /// Whether that image has the opposite sign.
    negated: bool,
}

/// The entry in row i and column j is a move from i to j. Repeated entries add up.
pub(super) fn read_matrix_market(lines: &mut Lines, out: &mut Collector) -> Result<()> {
    let mut banner = None;
    lines.each(|text, line| match (tokens(text).next(), banner, out.declared) {
        (None, ..) | (Some([b'%', ..]), Some(_), _) => Ok(()),
        (_, None, _) => {
            out.use_places((banner.insert(Banner::read(text)?).values > 0).then_some(2))
        }
        (_, _, None) => {
            let mut parts = tokens(text);
            match (numbers(&mut parts), parts.next()) {
                (Some([rows, columns, _]), None) if rows != columns => {
                    Err(not_square(rows, columns))
                }
                (Some([rows, _, entries]), None) => out.declare([rows, entries], line),
                _ => bad_line(text, "a size line, `rows columns entries`"),
            }
        }
        (_, _, Some((_, [_, entries]))) if out.listed == entries => {
            bad_line(text, "among the entries that the file declares; mend its size line")
        }
        (_, Some(banner), Some((_, [states, _]))) => banner.entry(text, line, states, out),
    })?;
    out.sum_repeats(banner.is_some_and(|banner| banner.mirrored))
}

pub(super) fn not_square(rows: u64, columns: u64) -> Error {
    Error::bad(format!("the matrix has {rows} rows and {columns} columns, but a graph's is square"))
}

impl Banner {
    fn read(text: &[u8]) -> Result<Self> {
        let lower = String::from_utf8_lossy(text).to_ascii_lowercase();
        let words: Vec<_> = lower.split_ascii_whitespace().skip(1).collect();
        let expected = "a banner such as `%%MatrixMarket matrix coordinate pattern general`";
        let (values, symmetry) = match words[..] {
            ["matrix", "coordinate", "pattern", symmetry] => (0, symmetry),
            ["matrix", "coordinate", "complex", symmetry] => (2, symmetry),
            ["matrix", "coordinate", field, symmetry]
                if is_any(field, "real double integer unsigned-integer") =>
            {
                (1, symmetry)
            }
            ["matrix", "array", ..] => {
                let flaw = "this is a dense Matrix Market array, which is not read";
                return Err(Error::bad(format!("{flaw}; save it as a sparse matrix")));
            }
            _ => return bad_line(text, expected),
        };
        if !is_any(symmetry, "general symmetric hermitian skew-symmetric") {
            return bad_line(text, expected);
        }
        Ok(Self { values, mirrored: symmetry != "general", negated: symmetry == "skew-symmetric" })
    }

    fn entry(self, text: &[u8], line: u64, states: u64, out: &mut Collector) -> Result<()> {
        let expected = ["`row column`", "`row column value`", "`row column real imaginary`"];
        let mut parts = tokens(text);
        let ends = numbers(&mut parts).filter(|_| parts.clone().count() == self.values);
        let Some(ends) = ends.filter(|_| parts.clone().all(|part| number::decimal(part).is_some()))
        else {
            return bad_line(text, expected[self.values]);
        };
        check_range(&ends, states)?;
        let is_complex = parts.nth(1).is_some_and(|part| number::decimal(part) != Some(0.0));
        if (is_complex || self.negated) && !out.options.ignore_weights {
            let problem = Problem::new("a complex or a negative number is no weight");
            return Err(problem.pass("ignore-weights", "to count each entry as one move").into());
        }
        add(out.numbered(ends, line)?, self.mirrored, text, line, out)
    }
}
