//! Reads the weights of one file, in which a decimal mark may be a point or a comma.

use super::report::Notes;
use crate::Weight;
use crate::error::{Error, Problem, Result};
use crate::text::number;

#[derive(Default)]
pub(super) struct WeightParser {
    comma: Mark,
    point: Mark,
    /// What parts the cells. Between a spreadsheet's semicolons, a point often marks thousands.
    pub separator: u8,
    has_whole: bool,
}

/// How a file uses commas in its weights, or points.
#[derive(Default)]
struct Mark {
    /// Whether some weight, such as `2,25`, shows that decimals follow it.
    starts_decimals: bool,
    has_last_zero: bool,
    /// The first weight in which it could mark thousands too, such as `1,500`, with its line.
    unclear: Option<(String, u64)>,
}

impl WeightParser {
    /// Takes any comma or point for the start of decimals. `check` says whether that was right.
    #[inline]
    pub(super) fn parse(&mut self, text: &[u8], line: u64) -> Result<Weight> {
        if let Some(whole) = number::plain(text) {
            self.has_whole = true;
            return Ok(whole.into());
        }
        let text = String::from_utf8_lossy(text);
        if let Some((whole, decimals)) = text.split_once(',') {
            self.comma.note(whole, decimals, &text, line);
            // A refusal quotes the text as it was written.
            return format!("{whole}.{decimals}").parse().or_else(|_| text.parse());
        } else if let Some((whole, decimals)) = text.split_once('.') {
            self.point.note(whole, decimals, &text, line);
        } else if text.is_empty() {
            return Err(Error::bad("this edge has no weight; give every edge one"));
        }
        text.parse()
    }

    /// Asks about a mark that the file does not show to start decimals. To keep three `decimals` is
    /// to say that points do.
    pub(super) fn check(&self, decimals: Option<u32>, notes: &mut Notes) {
        let (comma, point) = (&self.comma, &self.point);
        let unclear = |(text, line): &(String, u64)| Problem {
            line: Some(*line),
            ..number::unclear(text.as_bytes())
        };
        // A program that writes `350` would write `1.2`, so between tabs `1.200` is a spreadsheet's.
        let may_mark_thousands = comma.starts_decimals
            || self.separator == b';'
            || self.separator == b'\t' && self.has_whole && point.has_last_zero;
        if !comma.starts_decimals || point.starts_decimals {
            notes.questions.extend(comma.unclear.as_ref().map(unclear));
        }
        if let Some(first) = &point.unclear
            && may_mark_thousands
            && !point.starts_decimals
            && decimals != Some(3)
        {
            // Other decimals may have been advised, and advice must not go round in a circle.
            notes.ask(match decimals {
                None => unclear(first).set("decimals", 3, "if the point starts its decimals"),
                Some(_) => unclear(first),
            });
        }
    }
}

impl Mark {
    fn note(&mut self, whole: &str, decimals: &str, text: &str, line: u64) {
        let could_mark_thousands = (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && decimals.len() == 3
            && decimals.bytes().all(|byte| byte.is_ascii_digit());
        self.has_last_zero |= decimals.ends_with('0');
        if !could_mark_thousands {
            self.starts_decimals = true;
        } else if self.unclear.is_none() {
            self.unclear = Some((text.into(), line));
        }
    }
}
