//! Decides whether an edge list's labels are numbers or text.

use std::collections::HashMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::{LabelType, Warn};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::label::plain_number;
use crate::message::quoted;
use crate::text::fields::{self, Field};
use crate::text::number;

/// Comments to remember, in case they turn out to start with a label.
const KEPT_COMMENTS: usize = 1000;

/// Where labels were met.
#[derive(Default)]
pub(super) struct Census {
    /// By state number: the line of its first use.
    first_lines: Vec<u64>,
    /// The first line of each comment that starts like `#tag`, by that word.
    tags: HashMap<Vec<u8>, u64>,
}

impl Census {
    /// Notes that the states up to number `last` have been met by `line`.
    pub(super) fn note_states(&mut self, last: u32, line: u64) {
        self.first_lines.resize(self.first_lines.len().max(last as usize + 1), line);
    }

    pub(super) fn note_comment(&mut self, text: &[u8], line: u64) {
        let word =
            fields::trim(text).split(|byte| b" \t,;".contains(byte)).next().unwrap_or_default();
        if word.len() > 1 && self.tags.len() < KEPT_COMMENTS {
            self.tags.entry(word.into()).or_insert(line);
        }
    }

    /// Gives `graph` its `labels`, which are by state number.
    pub(super) fn label(
        &self,
        file: &Path,
        labels: Vec<String>,
        graph: Graph,
        asked: Option<LabelType>,
        warn: &mut Warn,
    ) -> Result<Graph> {
        let numbers: Option<Vec<u64>> = labels.iter().map(|label| plain_number(label)).collect();
        if let Some(_) = numbers.filter(|_| asked != Some(LabelType::Text)) {
            return graph.with_name("edges");
        }
        if asked.is_none() {
            self.check_text(file, &labels, warn)?;
            self.warn_of_twins(file, &labels, warn);
        }
        if let Some((label, &line)) =
            labels.iter().find_map(|label| Some((label, self.tags.get(label.as_bytes())?)))
        {
            let doubt = format!(
                "this is read as a comment, but {} is also a label; if it is an edge, quote that",
                quoted(label)
            );
            warn(Error::at_line(file, line, doubt));
        }
        graph.with_name("edges")
    }

    /// Looks for two labels that differ only as a slip of the hand would make them.
    fn warn_of_twins(&self, file: &Path, labels: &[String], warn: &mut Warn) {
        let mut spellings = HashMap::new();
        for (label, &line) in labels.iter().zip(&self.first_lines) {
            let plain: String = label.trim_end_matches('.').nfkc().collect();
            if let Some(other) = spellings.insert(plain.to_lowercase(), label) {
                let (label, other) = (quoted(label), quoted(other));
                let advice = "spell them alike if they are one, or pass --labels text";
                return warn(Error::at_line(
                    file,
                    line,
                    format!("{label} and {other} are two states; {advice}"),
                ));
            }
        }
    }

    /// Looks for signs that `labels` were meant as numbers.
    fn check_text(&self, file: &Path, labels: &[String], warn: &mut Warn) -> Result<()> {
        let mut spellings = HashMap::new();
        for (label, &line) in labels.iter().zip(&self.first_lines) {
            let Ok(Some(number)) =
                number::parse(&Field { bytes: label.as_bytes().into(), quoted: true })
            else {
                continue;
            };
            if let Some(other) = spellings.insert(number, label) {
                let (label, other) = (quoted(label), quoted(other));
                let advice = "pass --labels number to make them one state, or --labels text to keep them apart";
                return Err(Error::at_line(
                    file,
                    line,
                    format!("{label} and {other} are the same number; {advice}"),
                ));
            }
        }
        let odd = labels
            .iter()
            .zip(&self.first_lines)
            .find(|(label, _)| !label.bytes().all(|byte| byte.is_ascii_digit()));
        if let Some((label, &line)) = odd.filter(|_| 2 * spellings.len() >= labels.len()) {
            let doubt = format!(
                "{} is not in plain digits, so all labels are text, kept as spelled; --labels number or --labels text settles it",
                quoted(label)
            );
            warn(Error::at_line(file, line, doubt));
        }
        Ok(())
    }
}
