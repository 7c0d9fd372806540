//! What the unit tests and the fuzz targets share. Not part of the library's interface.

mod import;
#[cfg(test)]
pub(crate) mod oracle;
mod permutation;
mod queries;
mod tables;

use std::io::{self, Read};
use std::sync::Arc;

use crate::graph::Graph;
use crate::graph::moves::Move;
use crate::label::LabelList;
use crate::query::Answerer;
use crate::text::Input;
use crate::{Error, Generator};
pub use import::exercise_import;
pub use permutation::{exercise_definition, exercise_puzzle_table, exercise_scramble};
pub use queries::exercise_queries;
pub use tables::exercise_table;

/// Property tests try the same cases on every run.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1033);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// A graph with exactly these moves, each a source, a target and a place in `names`.
pub(crate) fn graph(labels: LabelList, names: &[&str], moves: &[(u32, u32, u32)]) -> Graph {
    let list: Vec<Move> = moves.iter().map(|&(from, to, name)| Move { from, to, name }).collect();
    Graph::new("test", labels, names.iter().map(|&name| name.into()).collect(), list).unwrap()
}

pub(crate) fn bytes_of(graph: &Graph) -> Arc<[u8]> {
    Generator::new().build(graph).unwrap().into()
}

/// Input that arrives `piece` bytes at a time.
pub(crate) fn input(bytes: &[u8], piece: usize) -> Input<'static> {
    struct Pieces(io::Cursor<Vec<u8>>, usize);
    impl Read for Pieces {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let most = buffer.len().min(self.1);
            self.0.read(&mut buffer[..most])
        }
    }
    Input::with_pauses("in", Pieces(io::Cursor::new(bytes.into()), piece))
}

/// All that a run of queries shows.
#[derive(Debug, PartialEq)]
pub(crate) struct Transcript {
    pub answers: String,
    pub messages: String,
    pub error: Option<String>,
}

pub(crate) fn run(answerer: Answerer, keep_going: bool, input: Input) -> Transcript {
    let (mut answers, mut messages) = (Vec::new(), String::new());
    let report =
        |errors: &[Error]| messages.extend(errors.iter().map(|error| format!("{error}\n")));
    let error = if keep_going { answerer.keep_going(report) } else { answerer }
        .stream(input, &mut answers)
        .err()
        .map(|error| error.to_string());
    Transcript { answers: String::from_utf8(answers).unwrap(), messages, error }
}
