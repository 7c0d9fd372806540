//! The input validator, which allows each case one spelling and nothing else.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use crate::error::{Error, Result};
use crate::label::{Pair, State, plain_number};
use crate::limits::{MAX_CASES, MAX_LINE_BYTES};
use crate::message::{counted, grouped, quoted};
use crate::pathfinder::Pathfinder;
use crate::text::Input;
use crate::text::spell::Syntax;

/// Checks that an input is exactly as [`Cases`](super::Cases) writes one.
///
/// That is a count from 1 up, and then that many pairs that the table holds. Each is two labels as
/// the table spells them, with one space between, and every line ends with a line feed alone. A
/// permutation puzzle's case is one state, or two with a tab between.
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
    /// Allows up to 10^9 cases, of any pairs.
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

    /// The number of cases. An invalid input gives an error that
    /// [is bad input](Error::is_bad_input), for its first fault.
    pub fn validate(
        &self,
        table: &(impl AsRef<dyn Pathfinder> + ?Sized),
        input: Input,
    ) -> Result<u64> {
        table.as_ref().description().guarded(|| self.read(table.as_ref(), input))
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
                (_, false) if number - 1 > count => Err(Error::bad(format!(
                    "the input goes on after its {}",
                    counted(count, "case")
                ))),
                (_, true) => Err(Error::bad(format!(
                    "the count is {}, but the input ends after {}",
                    grouped(count),
                    counted(number - 2, "case")
                ))),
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
        let fault =
            || format!("{} is not a count of cases from 1 to {}", quoted(&*text), grouped(limit));
        count.ok_or_else(|| Error::bad(fault()))
    }

    /// `spelled` is working memory.
    fn case(&self, known: &dyn Pathfinder, line: &[u8], spelled: &mut Vec<u8>) -> Result<()> {
        let pair = match known.goal() {
            Some(goal) => positions(known, &content(line)?, goal)?,
            None => labelled_pair(known, line, spelled)?,
        };
        if self.no_equal && pair.0 == pair.1 {
            return Err(Error::bad("the source and the target are the same state"));
        }
        known.admit(pair)
    }
}

fn content(line: &[u8]) -> Result<Cow<'_, str>> {
    let content = line.strip_suffix(b"\n").filter(|content| !content.ends_with(b"\r"));
    let bad_end = || Error::bad(format!("{} does not end with a bare line feed", quoted(line)));
    content.map(String::from_utf8_lossy).ok_or_else(bad_end)
}

fn find(known: &dyn Pathfinder, label: &str) -> Result<State> {
    known.find(label.into())?.ok_or_else(|| known.unknown(label.into()))
}

/// A position has many spellings, so only its blanks are held to one form.
fn positions(known: &dyn Pathfinder, text: &str, goal: State) -> Result<Pair> {
    let position = |field: &str| {
        if field.split(' ').any(|word| word.is_empty() || word.contains(char::is_whitespace)) {
            return Err(Error::bad(format!(
                "{} is not a state with one space between its moves",
                quoted(field)
            )));
        }
        find(known, field)
    };
    match text.split_once('\t') {
        Some((source, target)) => Ok((position(source)?, position(target)?)),
        None => Ok((position(text)?, goal)),
    }
}

fn labelled_pair(known: &dyn Pathfinder, line: &[u8], spelled: &mut Vec<u8>) -> Result<Pair> {
    let text = content(line)?;
    let mut is_quoted = false;
    let mut spaces = text.bytes().enumerate().filter_map(|(at, byte)| {
        is_quoted ^= byte == b'"';
        (byte == b' ' && !is_quoted).then_some(at)
    });
    let is_inside = |&at: &usize| at > 0 && at + 1 < text.len();
    let (Ok(_), Some(space), None) =
        (str::from_utf8(line), spaces.next().filter(is_inside), spaces.next())
    else {
        return Err(Error::bad(format!(
            "{} is not two states with one space between them",
            quoted(&*text)
        )));
    };
    Ok((state(known, &text[..space], spelled)?, state(known, &text[space + 1..], spelled)?))
}

/// The state that `field` is the exact spelling of.
fn state(known: &dyn Pathfinder, field: &str, spelled: &mut Vec<u8>) -> Result<State> {
    let inside = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let label = inside.map_or(Cow::from(field), |inside| inside.replace("\"\"", "\"").into());
    let state = find(known, &label)?;
    spelled.clear();
    Syntax::Query.label(spelled, known.spell(state, &mut String::new())?);
    if spelled == field.as_bytes() {
        return Ok(state);
    }
    Err(Error::bad(format!("{} must be written {}", quoted(field), quoted(spelled))))
}
