//! The input validator, which allows each case one spelling and nothing else.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use crate::error::{Error, JudgeError, Result};
use crate::label::{State, plain_number};
use crate::limits::{MAX_CASES, MAX_LINE_BYTES};
use crate::pathfinder::Pathfinder;
use crate::search::Solver;
use crate::table::TableRef;
use crate::text::Input;
use crate::text::fields::{Cell, outside_quotes, quoted_len};
use crate::text::spell::Syntax;

/// Checks that an input is exactly as [`Cases`](super::Cases) writes one.
///
/// That is a count from 1 up, and then that many pairs that the table holds. Each is two labels as
/// the table spells them, with one space between, and every line ends with a line feed alone.
///
/// ```
/// use hoptable::{judge::Validator, text::Input};
///
/// let table = hoptable::Table::open("data/primes-4.hop")?;
/// let validator = Validator::new().max_cases(100).no_equal(true);
/// assert_eq!(validator.validate(&table, Input::new("good", &b"1\n1033 8179\n"[..]))?, 1);
///
/// let error = validator.validate(&table, Input::new("bad", &b"1\n01033 8179\n"[..])).unwrap_err();
/// assert!(error.is_bad_input());
/// assert_eq!(error.to_string(), "bad, line 2: `01033` must be written `1033`");
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Validator {
    max_cases: Option<u64>,
    no_equal: bool,
}

impl Validator {
    /// Allows up to [`MAX_CASES`] cases, of any pairs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows at most this many cases.
    pub fn max_cases(self, max_cases: u64) -> Self {
        Self { max_cases: Some(max_cases), ..self }
    }

    /// Whether to refuse a case whose source is its target.
    pub fn no_equal(self, no_equal: bool) -> Self {
        Self { no_equal, ..self }
    }

    /// The number of cases. An invalid input gives [`Error::Input`], for its first fault.
    pub fn validate(&self, table: &TableRef, input: Input) -> Result<u64> {
        self.read(&**table, input)
    }

    /// As [`validate`](Self::validate) with no table. Any pair of the solver's states is a case.
    pub fn validate_for_search(&self, solver: &Solver, input: Input) -> Result<u64> {
        self.read(solver, input)
    }

    fn read(&self, known: &dyn Pathfinder, input: Input) -> Result<u64> {
        let name = input.name.clone();
        let (mut reader, mut line) = (BufReader::new(input.into_raw()), Vec::new());
        let (mut count, mut spelled) = (0, Vec::new());
        for number in 1.. {
            line.clear();
            let mut limited = reader.by_ref().take(MAX_LINE_BYTES as u64);
            limited.read_until(b'\n', &mut line).map_err(Error::io("read", &name))?;
            let outcome = match (number, line.is_empty()) {
                (1, _) => self.count(&line).map(|found| count = found),
                (_, true) if number - 1 > count => break,
                (_, false) if number - 1 > count => Err(JudgeError::ExtraLine { count }.into()),
                (_, true) => Err(JudgeError::MissingCases { count, found: number - 2 }.into()),
                (_, false) => self.case(known, &line, &mut spelled),
            };
            outcome.map_err(|error| error.on_line(&name, number))?;
        }
        Ok(count)
    }

    fn count(&self, line: &[u8]) -> Result<u64> {
        let text = if line.is_empty() { "".into() } else { content(line)? };
        let limit = self.max_cases.unwrap_or(MAX_CASES);
        let count = plain_number(&text).filter(|count| (1..=limit).contains(count));
        count.ok_or_else(|| JudgeError::BadCount { found: text.into(), limit }.into())
    }

    /// `spelled` is working memory.
    fn case(&self, known: &dyn Pathfinder, line: &[u8], spelled: &mut Vec<u8>) -> Result<()> {
        let text = content(line)?;
        let mut spaces = outside_quotes(text.as_bytes()).filter(|&at| text.as_bytes()[at] == b' ');
        let is_inside = |&at: &usize| at > 0 && at + 1 < text.len();
        let (Ok(_), Some(space), None) =
            (str::from_utf8(line), spaces.next().filter(is_inside), spaces.next())
        else {
            return Err(JudgeError::NotAPair { found: text.to_string() }.into());
        };
        let pair =
            (state(known, &text[..space], spelled)?, state(known, &text[space + 1..], spelled)?);
        if self.no_equal && pair.0 == pair.1 {
            return Err(JudgeError::EqualStates.into());
        }
        known.admit(pair)
    }
}

fn content(line: &[u8]) -> Result<Cow<'_, str>, JudgeError> {
    let content = line.strip_suffix(b"\n").filter(|content| !content.ends_with(b"\r"));
    let bad_end = || JudgeError::BadLineEnd { found: String::from_utf8_lossy(line).into() };
    content.map(String::from_utf8_lossy).ok_or_else(bad_end)
}

/// The state that `field` is the exact spelling of.
fn state(known: &dyn Pathfinder, field: &str, spelled: &mut Vec<u8>) -> Result<State> {
    let bytes = field.as_bytes();
    let quoted = quoted_len(bytes) == Some(bytes.len());
    let raw = if quoted { &bytes[1..bytes.len() - 1] } else { bytes };
    let label = Cell { raw, quoted }.whole();
    let label = String::from_utf8_lossy(&label);
    let state = known.find((&*label).into())?.ok_or_else(|| known.unknown(label.into()))?;
    spelled.clear();
    Syntax::Query.label(spelled, known.label_of(state)?);
    if spelled == field.as_bytes() {
        return Ok(state);
    }
    let expected = String::from_utf8_lossy(spelled).into();
    Err(JudgeError::Misspelled { found: field.into(), expected }.into())
}
