//! Builds a graph from a start state and a successor function.

use std::collections::{HashMap, VecDeque};
use std::{fmt::Display, hash::Hash};

use super::Graph;
use super::builder::{GraphBuilder, Limits};
use crate::error::{Error, Result};
use crate::message::quoted;

impl Graph {
    /// The graph of all that can be reached from `start`.
    ///
    /// `successors` gives a state's moves, each a name and the state that it leads to. Their order
    /// breaks ties between shortest paths. A state's label is what it displays: numbers if all are
    /// plain digits with no leading zero, and otherwise text.
    ///
    /// It fails past 262,144 states, if two states display alike, or if a label or name is empty,
    /// over 1,024 bytes, padded with spaces or has a control character.
    ///
    /// ```
    /// use hoptable::{Generator, Graph, Table};
    ///
    /// let clock = Graph::explore(0, |&hour| [("+1", (hour + 1) % 12), ("+5", (hour + 5) % 12)])?;
    /// let table = Table::from_bytes(Generator::new().to_bytes(&clock)?)?;
    /// let moves = table.moves(table.state(0)?, table.state(11)?)?;
    /// assert_eq!(moves, Some(vec!["+1", "+5", "+5"]));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn explore<S, N, I>(start: S, mut successors: impl FnMut(&S) -> I) -> Result<Self>
    where
        S: Clone + Eq + Hash + Display,
        N: AsRef<str>,
        I: IntoIterator<Item = (N, S)>,
    {
        let mut builder = GraphBuilder::new().whole_table(true);
        let first = builder.add_state(&*start.to_string()).map_err(Error::into_invalid)?;
        let mut numbers = HashMap::from([(start.clone(), first)]);
        let mut queue = VecDeque::from([(start, first)]);
        while let Some((state, from)) = queue.pop_front() {
            for (name, next) in successors(&state) {
                let to = match numbers.get(&next) {
                    Some(&known) => known,
                    None => {
                        let to = new_state(&mut builder, &next.to_string(), numbers.len())?;
                        numbers.insert(next.clone(), to);
                        queue.push_back((next, to));
                        to
                    }
                };
                builder.link(from, to, Some(name.as_ref())).map_err(Error::into_invalid)?;
            }
        }
        builder.build()
    }
}

fn new_state(builder: &mut GraphBuilder, label: &str, known: usize) -> Result<usize> {
    Limits::new(true).check_states(known + 1)?;
    let number = builder.add_state(label).map_err(Error::into_invalid)?;
    if number != known {
        let label = quoted(label);
        return Err(Error::Invalid(format!(
            "two states display as {label}; make their labels differ"
        )));
    }
    Ok(number)
}
