//! Lists of states that users write: with commas between, or one a line.

use crate::error::{Error, Result};
use crate::label::{Label, State};
use crate::limits::MAX_LINE_BYTES;
use crate::memory;
use crate::table::Table;
use crate::text::fields::{self, Field, Separator};
use crate::text::top::{Given, States, Top};
use crate::text::{Input, lines, value};

/// What has states with labels: a table or a graph. No other type can be one.
pub trait Labelled: sealed::Finds {}

mod sealed {
    use super::{Label, Result, State};

    pub trait Finds {
        fn has_numbers(&self) -> bool;
        fn state_of(&self, label: Label) -> Result<State>;
    }
}

impl Labelled for Table {}

impl sealed::Finds for Table {
    fn has_numbers(&self) -> bool {
        self.has_number_labels()
    }

    fn state_of(&self, label: Label) -> Result<State> {
        self.state(label)
    }
}

#[cfg(feature = "generate")]
impl Labelled for crate::Graph {}

#[cfg(feature = "generate")]
impl sealed::Finds for crate::Graph {
    fn has_numbers(&self) -> bool {
        self.labels.view().kind() == crate::label::LabelKind::Number
    }

    fn state_of(&self, label: Label) -> Result<State> {
        self.state(label)
    }
}

/// The states that `list` names, in its order. It is a row of CSV, so a label with a comma takes
/// quotes. Numbers are read as in a query.
///
/// ```
/// let table = hoptable::Table::open("data/primes-4.hop")?;
/// let states = hoptable::list::states_in_list(&table, "8179, 1033")?;
/// assert_eq!(states, [table.state(8179)?, table.state(1033)?]);
/// # Ok::<(), hoptable::Error>(())
/// ```
pub fn states_in_list(known: &impl Labelled, list: &str) -> Result<Vec<State>> {
    let mut labels = Vec::new();
    fields::split(list.as_bytes(), Separator::Byte(b','), &mut labels)?;
    labels.iter().map(|label| state_of(known, label)).collect()
}

/// The states that `input` names, one a line. A line is a label as it stands, or else a lone cell
/// of CSV. Blank lines are skipped, and so are those that start with `#` and are no label, and a
/// header such as `target`.
///
/// ```
/// use hoptable::{list::states_in_lines, text::Input};
///
/// let table = hoptable::Table::open("data/primes-4.hop")?;
/// let states = states_in_lines(&table, Input::new("goals", "# Goals\n8179\n".as_bytes()))?;
/// assert_eq!(states, [table.state(8179)?]);
/// # Ok::<(), hoptable::Error>(())
/// ```
pub fn states_in_lines(known: &impl Labelled, input: Input) -> Result<Vec<State>> {
    let (mut lines, known) = (lines::Lines::new(input, MAX_LINE_BYTES), KnownLabels(known));
    let given = Given { states: Some(&known), has_lone_labels: true, ..Given::default() };
    let top = Top::read(&mut lines, given)?;
    top.rewind(&mut lines, top.roots_header(), None);
    let mut states = Vec::new();
    lines.each(|line, _| match known.state_on(line) {
        Err(error) if error.is_bad_input() && lines::is_skipped(line) => Ok(()),
        state => memory::push(&mut states, state?),
    })?;
    Ok(states)
}

struct KnownLabels<'a, T>(&'a T);

impl<T: Labelled> KnownLabels<'_, T> {
    fn state_on(&self, line: &[u8]) -> Result<State> {
        let whole = state_of(self.0, &Field { bytes: fields::trim(line).into(), quoted: false });
        match (&whole, &fields::of(line, Separator::Byte(b','))[..]) {
            (Err(error), [cell]) if error.is_bad_input() => state_of(self.0, cell),
            _ => whole,
        }
    }
}

impl<T: Labelled> States for KnownLabels<'_, T> {
    fn are_numbers(&self) -> bool {
        self.0.has_numbers()
    }

    fn has(&self, field: &Field) -> bool {
        state_of(self.0, field).is_ok()
    }

    fn reads(&self, line: &[u8]) -> bool {
        self.state_on(line).is_ok()
    }
}

fn state_of(known: &impl Labelled, field: &Field) -> Result<State> {
    let look_up = |label: Label| match known.state_of(label) {
        Err(Error::UnknownState { .. }) => Ok(None),
        found => found.map(Some),
    };
    match value::find(field, known.has_numbers(), look_up)? {
        Some(state) => Ok(state),
        // Asked again for its error, which names the label as it was written.
        None => known.state_of(Label::Text(lines::utf8(&field.bytes)?)),
    }
}

#[cfg(all(test, feature = "generate"))]
mod tests {
    use super::*;
    use crate::graph::GraphBuilder;

    #[test]
    fn a_line_is_a_label_before_it_is_a_cell_or_a_comment() {
        let mut builder = GraphBuilder::new();
        builder.add_edge("#tag", "Paris, TX").unwrap();
        let graph = builder.build().unwrap();
        let read = |text: &str| states_in_lines(&graph, Input::new("in", text.as_bytes()));
        let found = read("# two\n\nParis, TX\r\n #tag\n\"Paris, TX\",\n").unwrap();
        assert_eq!(found, [1, 0, 1].map(State));
        assert_eq!(read("Our goals\ntarget\n#tag\n").unwrap(), [State(0)]);
        assert!(read("target\nRome\n#tag\n").unwrap_err().to_string().contains("line 2"));
        for bad in ["Paris", "#N/A", "\"Paris, TX\",#tag"] {
            let message = read(&format!("#tag\n{bad}\n")).unwrap_err().to_string();
            assert!(message.starts_with("in, line 2: "), "{message}");
        }
    }
}
