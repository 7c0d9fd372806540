//! The shape of one answer as a line of text, a CSV row or a JSON object.

use super::{Format, Show, spell};
use crate::error::Error;
use crate::format::index::Index;
use crate::label::Pair;
use crate::{Route, State};

pub(crate) const IMPOSSIBLE: &str = "Impossible";
pub(crate) const NO_PREDECESSOR: &str = "-";

/// How answers look.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub show: Show,
    pub format: Format,
    /// Whether bad lines get answers, for which CSV needs an `error` column.
    pub keep_going: bool,
}

impl Style {
    /// What precedes the first answer.
    pub(crate) fn heading(self) -> String {
        if self.format != Format::Csv {
            return String::new();
        }
        let shown = (self.show != Show::Distance).then(|| self.show.name());
        let columns = ["source", "target", "distance"].into_iter().chain(shown);
        columns.chain(self.keep_going.then_some("error")).collect::<Vec<_>>().join(",") + "\n"
    }

    /// The answer to a bad line.
    pub(crate) fn invalid(self, out: &mut Vec<u8>, error: &Error) {
        if self.format == Format::Text {
            return out.extend_from_slice(b"Invalid\n");
        }
        let mut row = Row { out, style: self, fields: 0 };
        for name in ["source", "target", "distance"] {
            row.null(name);
        }
        if self.show != Show::Distance {
            row.null(self.show.name());
        }
        spell::text(row.field("error"), self.format, |out| out.extend(error.to_string().bytes()));
        row.end();
    }
}

/// An answer that is being written.
pub(super) struct Row<'a> {
    out: &'a mut Vec<u8>,
    style: Style,
    fields: usize,
}

impl<'a> Row<'a> {
    /// Writes the fields that CSV and JSON always have. Text has the shown field alone.
    #[inline]
    pub(super) fn start(
        out: &'a mut Vec<u8>,
        style: Style,
        index: &Index,
        pair: Pair,
        distance: Option<u32>,
    ) -> Self {
        let mut row = Self { out, style, fields: 0 };
        if style.format != Format::Text {
            spell::label(row.field("source"), style.format, index.labels, pair.0);
            spell::label(row.field("target"), style.format, index.labels, pair.1);
            match distance {
                Some(distance) => spell::number(row.field("distance"), distance.into()),
                None => row.null("distance"),
            }
        }
        row
    }

    /// `found` is `None` for no path, and `Some(None)` where the source is the target.
    pub(super) fn predecessor(&mut self, index: &Index, found: Option<Option<State>>) {
        let (name, format) = (Show::Predecessor.name(), self.style.format);
        match found {
            Some(Some(state)) => spell::label(self.field(name), format, index.labels, state),
            Some(None) if format == Format::Text => self.out.extend(NO_PREDECESSOR.bytes()),
            _ => self.null(name),
        }
    }

    /// Writes the moves or the path.
    pub(super) fn route(&mut self, index: &Index, route: Option<Route>, move_gap: &str) {
        let Style { show, format, .. } = self.style;
        let Some(route) = route else { return self.null(show.name()) };
        let out = self.field(show.name());
        let states = |out: &mut Vec<u8>, gap, format| {
            join(out, gap, route.states(), |out, state| {
                spell::label(out, format, index.labels, state)
            });
        };
        if show == Show::Moves {
            let name = |out: &mut Vec<u8>, name| out.extend_from_slice(index.names.bytes(name));
            spell::text(out, format, |out| {
                join(out, move_gap, route.names.iter().map(|&name| name as usize), name)
            });
        } else if format == Format::Jsonl {
            out.push(b'[');
            states(out, ",", format);
            out.push(b']');
        } else {
            spell::text(out, format, |out| states(out, " ", Format::Text));
        }
    }

    /// Ends the answer to a good line.
    #[inline]
    pub(super) fn finish(mut self) {
        if self.style.keep_going && self.style.format == Format::Csv {
            self.null("error");
        }
        self.end();
    }

    #[inline]
    fn end(self) {
        if self.style.format == Format::Jsonl {
            self.out.push(b'}');
        }
        self.out.push(b'\n');
    }

    /// Starts a field, and gives the place for its value.
    #[inline]
    fn field(&mut self, name: &str) -> &mut Vec<u8> {
        if self.fields > 0 {
            self.out.push(b',');
        }
        if self.style.format == Format::Jsonl {
            for part in [if self.fields == 0 { "{\"" } else { "\"" }, name, "\":"] {
                self.out.extend_from_slice(part.as_bytes());
            }
        }
        self.fields += 1;
        self.out
    }

    fn null(&mut self, name: &str) {
        let value = match self.style.format {
            Format::Text => IMPOSSIBLE,
            Format::Csv => "",
            Format::Jsonl => "null",
        };
        self.field(name).extend_from_slice(value.as_bytes());
    }
}

#[inline]
fn join<T>(
    out: &mut Vec<u8>,
    gap: &str,
    items: impl Iterator<Item = T>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    for (place, item) in items.enumerate() {
        if place > 0 {
            out.extend(gap.bytes());
        }
        write(out, item);
    }
}
