//! Holds what was settled from the top of a file against the graph that the rows gave.

use super::layout::RowLayout;
use crate::error::{Problem, Result};
use crate::import::collector::Collector;
use crate::import::direction;
use crate::import::report::{at, miscount};
use crate::label::Label;
use crate::message::quoted;
use crate::text::fields::Separator;
use crate::text::header::{only_count, words_of};
use crate::text::number;
use crate::text::top::graphs::header_or_edge;
use crate::text::top::{Row, Top};

/// In a smaller graph, an edge that stands apart is nothing odd.
const FEWEST_EDGES: usize = 8;

pub(super) fn review(layout: &RowLayout, out: &mut Collector) {
    let question = match layout.header {
        Some(header) if out.options.header.is_some() => wrong_count(header, layout, out),
        _ if out.options.header.is_some() || layout.is_declared => None,
        Some(_) => header_is_label(layout, out),
        None => first_row_is_header(layout, out),
    };
    // The top of the file may have raised the same question.
    let is_asked = |question: &Problem| {
        out.notes.questions.iter().any(|asked| {
            asked.line == question.line
                && asked.remedies.iter().any(|remedy| remedy.options[0].0 == "no-header")
        })
    };
    if let Some(question) = question.filter(|question| !is_asked(question)) {
        out.notes.questions.insert(0, question);
    }
}

/// Asks for the direction if a comment speaks of an undirected graph, and some way back is lacking.
pub(super) fn comments(top: &Top, out: &mut Collector) -> Result<()> {
    let speaks =
        |(text, _): &&(Vec<u8>, u64)| words_of(text).iter().any(|word| word == "undirected");
    if let Some((_, line)) = top.comments.iter().find(speaks)
        && out.direction_is_open
        && !out.options.gives_direction()
        && !direction::all_have_ways_back(out.edges.iter().map(|edge| edge.ends))?
    {
        out.direction_is_open = false;
        out.notes.ask(direction::question(at(*line, "this comment may give the direction")));
    }
    Ok(())
}

/// A maze may well start with the edge `start end`, which shows when those turn up as labels.
fn header_is_label(layout: &RowLayout, out: &Collector) -> Option<Problem> {
    let header = layout.header.filter(|_| layout.header_is_guess)?;
    let names = [layout.columns.source, layout.columns.target].map(|end| header.cell(end));
    let name = names.into_iter().find(|name| out.builder.has(&String::from_utf8_lossy(name)))?;
    let doubt = format!("this reads as a header, but {} is also a label", quoted(name));
    Some(header_or_edge(header.line, &doubt))
}

/// Whether no other edge meets the first.
fn stands_apart(out: &Collector) -> bool {
    let edges = out.edges.iter().map(|edge| edge.ends);
    edges.filter(|ends| ends.iter().any(|&end| end < 2)).eq([[0, 1]])
}

/// Whether the edges below the first `skipped` fit a count of `states`, by their labels or by how
/// many those are.
fn fit(states: u64, skipped: usize, out: &Collector) -> bool {
    let mut ends = out.edges.iter().skip(skipped).flat_map(|edge| edge.ends);
    ends.all(|end| matches!(out.builder.label(end as usize), Label::Number(own) if own <= states))
        || skipped > 0
            && (out.builder.state_count() as u64).checked_sub(2) == Some(states)
            && stands_apart(out)
}

/// A contest may have queries below its edges, or a count of cases above its own counts.
fn wrong_count(header: &Row, layout: &RowLayout, out: &Collector) -> Option<Problem> {
    let counts = |row: &Row| -> Option<Vec<_>> {
        row.fields.iter().map(|cell| number::plain(&cell.bytes)).collect()
    };
    match counts(header).filter(|_| !only_count(&header.fields))?[..] {
        [lone] if !fit(lone, 0, out) => {
            let first = layout.rows.first()?;
            let [states, edges, ..] = counts(first)?[..] else { return None };
            let doubt = "this counts the states and the edges too; remove the count above it";
            (edges == out.listed.checked_sub(1)? && fit(states, 1, out))
                .then(|| at(first.line, doubt))
        }
        [states, edges, ref more @ ..] if fit(states, 0, out) => {
            let is_right = |&count: &u64| [count, count.saturating_mul(2)].contains(&out.listed);
            let is_turned = is_right(&states) && fit(edges, 0, out);
            let counts = miscount("edge", edges, out.listed);
            let advice = "keep just the edges below it, or remove this line";
            (!is_turned && !more.iter().chain([&edges]).any(is_right))
                .then(|| at(header.line, format!("{counts}; {advice}")))
        }
        _ => None,
    }
}

/// The first row may count the others, as in a contest, or have names that mean nothing to us.
fn first_row_is_header(layout: &RowLayout, out: &Collector) -> Option<Problem> {
    let (first, below) =
        (layout.rows.first()?, out.listed.checked_sub(1).filter(|&rest| rest > 0)?);
    // Where the count is not met, a query may follow the edges, or some may be lost.
    let may_count = |states: u64, edges: u64| {
        edges == below
            || below > 2
                && (edges > states.saturating_add(1)
                    || edges == below - 1 && edges + 1 >= states.max(4))
    };
    // Unless many states have few edges, two words that meet no other are likely to be names.
    let is_well_joined =
        out.edges.len() >= FEWEST_EDGES && out.edges.len() + 2 >= out.builder.state_count();
    let ends = [layout.columns.source, layout.columns.target];
    let are_words = ends.iter().all(|&end| !number::may_be_measure(first.cell(end)));
    let doubt = match [0, 1, 2].map(|column| number::plain(first.cell(column))) {
        [Some(states), Some(second), third]
            if (may_count(states, second) || second == states && third == Some(below))
                && fit(states, 1, out) =>
        {
            "this could be an edge, or the counts of the states and the edges"
        }
        [Some(0), Some(1), _] if layout.separator != Separator::Blanks && stands_apart(out) => {
            "this could be an edge, or the names that pandas gives to columns"
        }
        _ if are_words && is_well_joined && stands_apart(out) => {
            "this could be a header, since no other edge meets it"
        }
        _ => return None,
    };
    Some(header_or_edge(first.line, doubt))
}
