//! Reads what may stand above the queries: a count, a `sep=` line, titles and a header.

use std::path::{Path, PathBuf};

use super::careful::{Dialect, Grammar};
use crate::error::{Error, Result};
use crate::limits::{MAX_LINE_BYTES, MAX_TITLE_LINES};
use crate::message::{counted, grouped};
use crate::query::atlas::Atlas;
use crate::text::chunks::{Chunk, Chunker, take_line};
use crate::text::fields::{self, Field, Separator};
use crate::text::header::{self, Columns};
use crate::text::lines::{self, Lines};
use crate::text::{Input, number};

/// The queries of an input. From here on, a line's meaning does not depend on its place.
pub(crate) struct Body<'a> {
    pub name: PathBuf,
    pub dialect: Dialect,
    pub count: Count,
    pub lines_above: u64,
    /// The lines that are already read. `chunker` has the rest.
    pub first: Chunk,
    pub chunker: Chunker<'a>,
}

/// The judges' count and its line, if the input has one.
#[derive(Clone, Copy)]
pub(crate) struct Count(Option<(u64, u64)>);

impl Count {
    pub(crate) fn check(self, file: &Path, queries: u64) -> Result<()> {
        let Some((count, line)) = self.0.filter(|&(count, _)| count != queries) else {
            return Ok(());
        };
        let (count, queries) = (grouped(count), counted(queries, "pair"));
        let problem = format!(
            "the count is {count}, but the input has {queries}; correct the count or remove it"
        );
        Err(Error::at_line(file, line, problem))
    }
}

enum Kind {
    Skipped,
    Declaration(Separator),
    /// A header, and whether another below may show it to be a title.
    Header(Dialect, bool),
    Number(u64),
    /// A title if a header follows, and otherwise a bad line.
    Title,
    /// A query, good or bad.
    Data,
}

pub(crate) fn read<'a>(input: Input<'a>, atlas: &dyn Atlas) -> Result<Body<'a>> {
    let mut lines = Lines::new(input, MAX_LINE_BYTES);
    let mut grammar = Grammar::new(atlas, Dialect::BARE);
    let mut count = None;
    // The lines from the first possible title on. They are the start of the body unless a header
    // turns up.
    let (mut held, mut held_lines, mut titles) = (Chunk::default(), 0, 0);
    let name = lines.name.clone();
    while let number = lines.number + 1
        && held_lines < MAX_TITLE_LINES
        && let Some(line) = lines.next()?
    {
        let kind = classify(&grammar, line).map_err(|error| error.on_line(&name, number))?;
        match kind {
            Kind::Header(dialect, may_be_title) => {
                grammar.dialect = dialect;
                count = count.filter(|_| titles == 0);
                (held, held_lines, titles) = (Chunk::default(), 0, 0);
                if may_be_title { continue } else { break }
            }
            Kind::Skipped if titles == 0 => continue,
            Kind::Declaration(separator) if titles == 0 => {
                grammar.dialect.separator = Some(separator);
                continue;
            }
            Kind::Number(value) if titles == 0 && count.is_none() => {
                count = Some((value, number));
                continue;
            }
            Kind::Data
                if titles == 1 && count.is_none() && is_other_header(&grammar, held.bytes()) =>
            {
                (held, held_lines, titles) = (Chunk::default(), 0, 0);
            }
            Kind::Skipped => {}
            _ => titles += 1,
        }
        held.extend(line);
        held.extend(b"\n");
        held_lines += 1;
        if matches!(kind, Kind::Data) {
            break;
        }
    }
    let lines_above = lines.number - held_lines as u64;
    let chunker = lines.into_rest(&mut held);
    Ok(Body {
        name,
        dialect: grammar.dialect,
        count: Count(count),
        lines_above,
        first: held,
        chunker,
    })
}

fn classify(grammar: &Grammar, line: &[u8]) -> Result<Kind> {
    let mut fields = Vec::new();
    let line = match (grammar.any_pair(line, &mut fields), lines::content(line)) {
        (Ok(None), _) => return Ok(Kind::Skipped),
        (Err(error), _) if !error.is_bad_input() => return Err(error),
        (Err(_), Ok(line)) => line,
        _ => return Ok(Kind::Data),
    };
    if let Some(separator) = Separator::declared(line) {
        return Ok(Kind::Declaration(separator));
    }
    let line = fields::before_comment(line).unwrap_or(line);
    let separator = Separator::choose(grammar.dialect.separator, line);
    if fields::split(line, separator.for_columns(), &mut fields).is_ok() {
        let may_be_title = header::may_be_sentence(separator, fields.len());
        match Columns::named(&fields) {
            Ok(Some(columns)) => {
                let dialect = Dialect { separator: Some(separator.for_columns()), columns };
                return Ok(Kind::Header(dialect, may_be_title));
            }
            Err(error) if !may_be_title => return Err(error),
            _ => {}
        }
    }
    if fields::split(line, separator, &mut fields).is_err() {
        return Ok(Kind::Title);
    }
    Ok(match (&fields[..], grammar.atlas.has_numbers()) {
        ([only], _) => number::parse(only).ok().flatten().map_or(Kind::Title, Kind::Number),
        (all, true) if all.iter().all(|field| number::resembles(&field.bytes)) => Kind::Data,
        (pair @ [_, _], false) if pair.iter().any(|field| grammar.state(field).is_ok()) => {
            Kind::Data
        }
        _ => Kind::Title,
    })
}

/// Whether the first of `lines` is a header with names of its own, such as `a,b`. Among text
/// labels, only names like `word1,word2` can be told from a mistyped query.
fn is_other_header(grammar: &Grammar, mut lines: &[u8]) -> bool {
    let (line, mut fields) = (take_line(&mut lines), Vec::<Field>::new());
    let separator = Separator::choose(grammar.dialect.separator, line);
    grammar.dialect.columns == Columns::PAIR
        && fields::split(line, separator, &mut fields).is_ok()
        && match grammar.atlas.has_numbers() {
            true => header::are_other_names(&fields),
            false => header::are_numbered_names(&fields),
        }
}
