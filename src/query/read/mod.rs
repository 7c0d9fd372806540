//! Turns the text of queries into pairs.

pub(crate) mod batch;
pub(crate) mod careful;
pub(crate) mod dialect;
mod fast;
pub(crate) mod preamble;
pub(crate) mod scan;
mod suggest;

use std::path::Path;

use crate::error::Result;
use crate::label::Pair;
use crate::pathfinder::Pathfinder;
use crate::text::Input;
use batch::QueryBatch;
use careful::LineParser;
use dialect::Reading;
use scan::Scanner;

/// Calls `visit` with the pairs of `input`, some at a time, and gives their number. It stops at a
/// bad line, after the pairs above it.
pub(crate) fn each_batch(
    puzzle: &dyn Pathfinder,
    input: Input,
    mut visit: impl FnMut(&[Pair]) -> Result<()>,
) -> Result<u64> {
    let mut body = preamble::read(input, puzzle, &Reading::default())?;
    let parser = LineParser::new(puzzle, body.dialect).for_bulk()?;
    let (mut batch, mut queries, mut lines) = (QueryBatch::default(), 0, body.lines_above);
    let most_pairs = puzzle.description().batch_pairs;
    loop {
        let mut scanner = Scanner::new(parser, body.first.bytes());
        while scanner.fill(&mut batch, most_pairs) {
            if let Some(bad) = batch.bad_lines().next() {
                visit(&batch.pairs[..bad.after])?;
                return Err(bad.error(&parser, Path::new(&body.name), lines, 0));
            }
            visit(&batch.pairs)?;
            (queries, lines) = (queries + batch.pairs.len() as u64, lines + batch.lines);
        }
        body.chunker.wait(&mut body.first, &body.name)?;
        if body.first.bytes().is_empty() {
            return body.count.check(&body.name, queries).map(|()| queries);
        }
    }
}
