//! Holds what was settled about the header against the graph that the rows gave.

use super::layout::RowLayout;
use crate::error::Problem;
use crate::import::collector::Collector;
use crate::import::report::at;
use crate::label::Label;
use crate::limits::MAX_TITLE_LINES;
use crate::message::quoted;
use crate::text::fields::Separator;
use crate::text::header::{LATE_HEADER, names_both_ends};
use crate::text::number;
use crate::text::top::graphs::header_or_edge;

/// In a smaller graph, an edge that stands apart is nothing odd.
const FEWEST_EDGES: usize = 8;

pub(super) fn review(layout: &RowLayout, out: &mut Collector) {
    let question = match layout.header {
        _ if out.options.header.is_some() || layout.is_declared => None,
        Some(_) => header_is_label(layout, out),
        None => late_header(out).or_else(|| first_row_is_header(layout, out)),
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

/// A maze may well start with the edge `start end`, which shows when those turn up as labels.
fn header_is_label(layout: &RowLayout, out: &Collector) -> Option<Problem> {
    let header = layout.header.filter(|_| layout.header_is_guess)?;
    let names = [layout.columns.source, layout.columns.target].map(|end| header.cell(end));
    let name = names.into_iter().find(|name| out.builder.has(&String::from_utf8_lossy(name)))?;
    let doubt = format!("this reads as a header, but {} is also a label", quoted(name));
    Some(header_or_edge(header.line, &doubt))
}

/// Whether the states `first` and the next have one edge, and that between them.
fn stand_apart(first: usize, out: &Collector) -> bool {
    let pair = [first as u32, first as u32 + 1];
    let edges = out.edges.iter().map(|edge| edge.ends);
    edges.filter(|ends| ends.iter().any(|end| pair.contains(end))).eq([pair])
}

fn late_header(out: &Collector) -> Option<Problem> {
    let are_names = |&first: &usize| match [first, first + 1].map(|state| out.builder.label(state))
    {
        [Label::Text(one), Label::Text(other)] if one.len().max(other.len()) < 20 => {
            out.first_lines[first] > MAX_TITLE_LINES as u64
                && out.first_lines[first] == out.first_lines[first + 1]
                && names_both_ends(format!("{one}\t{other}").as_bytes())
        }
        _ => false,
    };
    let first = (0..out.builder.state_count().saturating_sub(1)).find(are_names)?;
    let problem = at(out.first_lines[first], LATE_HEADER).pass("no-header", "if it is an edge");
    stand_apart(first, out).then_some(problem)
}

/// The first row may count the others, as in a contest, or have names that mean nothing to us.
fn first_row_is_header(layout: &RowLayout, out: &Collector) -> Option<Problem> {
    let (first, below) =
        (layout.rows.first()?, out.listed.checked_sub(1).filter(|&rest| rest > 0)?);
    let is_within = |states: u64| {
        let mut ends = out.edges.iter().skip(1).flat_map(|edge| edge.ends);
        ends.all(
            |end| matches!(out.builder.label(end as usize), Label::Number(own) if own <= states),
        )
    };
    // Unless many states have few edges, two words that meet no other are likely to be names.
    let is_well_joined =
        out.edges.len() >= FEWEST_EDGES && out.edges.len() + 2 >= out.builder.state_count();
    let doubt = match [0, 1, 2].map(|column| number::plain(first.cell(column))) {
        [Some(states), Some(second), third]
            if (second == below || second == states && third == Some(below))
                && is_within(states) =>
        {
            "this could be an edge, or the counts of the states and the edges"
        }
        [Some(0), Some(1), _] if layout.separator != Separator::Blanks && stand_apart(0, out) => {
            "this could be an edge, or the names that pandas gives to columns"
        }
        _ if layout.first_ends_are_words() && is_well_joined && stand_apart(0, out) => {
            "this could be a header, since no other edge meets it"
        }
        _ => return None,
    };
    Some(header_or_edge(first.line, doubt))
}

impl RowLayout<'_> {
    fn first_ends_are_words(&self) -> bool {
        let ends = [self.columns.source, self.columns.target];
        ends.iter().all(|&end| !number::may_be_measure(self.rows[0].cell(end)))
    }
}
