//! Text in, answers out.

pub(crate) mod careful;
mod fast;
pub mod pipeline;
pub(crate) mod preamble;
pub(crate) mod render;
pub mod row;
pub(crate) mod scan;
pub mod source;
pub(crate) mod spell {
    use super::Format;
    use crate::label::{Labels, State};
    use crate::text::spell::Syntax;
    pub(crate) use crate::text::spell::number;
    fn syntax(format: Format) -> Syntax {
        match format {
            Format::Text => Syntax::Plain,
            Format::Csv => Syntax::Csv,
            Format::Jsonl => Syntax::Json,
        }
    }
    pub(crate) fn label(out: &mut Vec<u8>, format: Format, labels: Labels, state: State) {
        syntax(format).label(out, labels.at(state.index()))
    }
    pub(crate) fn text(out: &mut Vec<u8>, format: Format, write: impl FnOnce(&mut Vec<u8>)) {
        let mut plain = Vec::new();
        write(&mut plain);
        syntax(format).text(out, &String::from_utf8_lossy(&plain))
    }
    pub(crate) fn field(out: &mut Vec<u8>, labels: Labels, state: State) {
        Syntax::Query.label(out, labels.at(state.index()))
    }
}
pub mod turns;

use crate::error::Result;
use crate::format::header::DefaultAnswer;
use careful::state_of_argument;
use render::Renderer;
use row::Style;
use source::Source;
use turns::Output;

/// What an answer says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Show {
    Distance,
    Moves,
    Path,
    Predecessor,
}

impl Show {
    pub const ALL: [Self; 4] = [Self::Distance, Self::Moves, Self::Path, Self::Predecessor];

    pub fn name(self) -> &'static str {
        match self {
            Self::Distance => "distance",
            Self::Moves => "moves",
            Self::Path => "path",
            Self::Predecessor => "predecessor",
        }
    }

    /// `asked`, or else the table's default, provided that the table can show it.
    pub fn choose(asked: Option<Self>, table: &crate::TableRef) -> Result<Self> {
        match (asked, table.header().default_answer) {
            (Some(Self::Moves), _) | (None, DefaultAnswer::Moves) => {
                table.require_names().map(|()| Self::Moves)
            }
            (asked, _) => Ok(asked.unwrap_or(Self::Distance)),
        }
    }
}

/// How an answer is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Csv,
    Jsonl,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Text, Self::Csv, Self::Jsonl];

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
        }
    }
}

/// Answers one pair that is given as two arguments.
pub fn answer_pair(
    source: &Source,
    style: Style,
    labels: [&[u8]; 2],
    mut output: Output,
) -> Result<()> {
    let table = source.table();
    let mut answer = style.heading().into_bytes();
    let pair = state_of_argument(table, labels[0])
        .and_then(|first| Ok((first, state_of_argument(table, labels[1])?)));
    match &pair {
        Ok(pair) => drop(source.answer(&mut Renderer::new(table, style), &[*pair], &mut answer)?),
        Err(error) if style.keep_going => style.invalid(&mut answer, error),
        Err(_) => answer.clear(),
    }
    output.write(&mut answer, &mut Vec::new())?;
    pair.map(drop)
}

#[cfg(test)]
mod tests;
