//! Columns that the user chose, by name or by number.

use std::str::FromStr;

use super::fields::{self, Field, Separator};
use crate::error::{Error, Result};
use crate::label::plain_number;
use crate::message::quoted;

/// The columns of a source, a target and perhaps a move's name. Each is a name from the header, or
/// a number from 1. Where the target goes without saying, one column is enough.
///
/// ```
/// let columns: hoptable::text::ColumnChoice = "origin,5".parse()?;
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ColumnChoice(pub(crate) Vec<Column>);

/// One column. It parses from a name, or from a number from 1.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The column at this place, counted from 0.
    Place(usize),
    /// The column of this name.
    Name(String),
}

impl ColumnChoice {
    /// Whether any column is chosen by name.
    pub(crate) fn needs_header(&self) -> bool {
        self.0.iter().any(|column| matches!(column, Column::Name(_)))
    }

    /// Refuses a lone column, where a target is needed.
    pub(crate) fn check_pair(&self) -> Result<()> {
        match self.0.len() {
            1 => Err(Error::bad("one column is chosen; choose two, as in `from,to` or `3,5`")),
            _ => Ok(()),
        }
    }

    /// The places of the source and the target under `header`, which is empty if there is none. A
    /// lone column is both.
    pub(crate) fn ends(&self, header: &[Field]) -> Result<[usize; 2]> {
        let mut places = Vec::new();
        for column in &self.0 {
            let place = column.resolve(header)?;
            if places.contains(&place) {
                return Err(chosen_twice(place));
            }
            places.push(place);
        }
        Ok([places[0], *places.get(1).unwrap_or(&places[0])])
    }
}

impl Column {
    /// Its place under `header`. A name that is not there as spelled is sought without its case and
    /// punctuation.
    pub(crate) fn resolve(&self, header: &[impl AsRef<[u8]>]) -> Result<usize> {
        let name = match self {
            Self::Place(place) => return Ok(*place),
            Self::Name(name) => name.as_bytes(),
        };
        let all = |fits: &dyn Fn(&[u8]) -> bool| -> Vec<_> {
            (0..header.len()).filter(|&place| fits(header[place].as_ref())).collect()
        };
        let (mut found, plain) = (all(&|other| other == name), plain_name(name));
        if found.is_empty() && !plain.is_empty() {
            found = all(&|other| plain_name(other) == plain);
        }
        let name = quoted(name);
        match found[..] {
            [place] => Ok(place),
            [] => Err(Error::bad(format!("no column is named {name}; {}", known(header)))),
            _ => Err(Error::bad(format!("several columns are named {name}; choose by number"))),
        }
    }

    /// A field in quotes is always a name.
    fn from_field(field: &Field) -> Option<Self> {
        let text = str::from_utf8(&field.bytes).ok().filter(|text| !text.is_empty())?;
        match plain_number(text).filter(|_| !field.quoted) {
            Some(number) => Some(Self::Place(u16::try_from(number).ok()?.checked_sub(1)?.into())),
            None => Some(Self::Name(text.into())),
        }
    }
}

/// A name, or a number from 1. In double quotes it is always a name.
impl FromStr for Column {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // No name has this separator, so a comma needs no quotes.
        let parts = fields::of(text.as_bytes(), Separator::Byte(0));
        let column = if let [only] = &parts[..] { Self::from_field(only) } else { None };
        let advice = "give its name, or its number from 1";
        column.ok_or_else(|| Error::bad(format!("{} is not a column; {advice}", quoted(text))))
    }
}

/// Up to three columns with commas between them. One in double quotes is always a name.
impl FromStr for ColumnChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = fields::of(text.as_bytes(), Separator::Byte(b','));
        let columns: Option<Vec<_>> = parts.iter().map(Column::from_field).collect();
        columns.filter(|columns| matches!(columns.len(), 1..=3)).map(Self).ok_or_else(|| {
            Error::bad(format!(
                "{} is not a choice of columns; give a source and a target, by name or by number \
                 from 1, as in `from,to` or `3,5`",
                quoted(text)
            ))
        })
    }
}

/// A column's name in lower case, without spaces and punctuation.
pub(crate) fn plain_name(name: &[u8]) -> String {
    let letters = name.iter().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
    letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect()
}

/// What chooses the column at `place` in an option: its name if that is enough, or else its number.
pub(crate) fn as_option(header: &[impl AsRef<[u8]>], place: usize) -> String {
    let name = header.get(place).and_then(|name| str::from_utf8(name.as_ref()).ok());
    let chooses_it = |name: &&str| {
        name.parse::<Column>().and_then(|column| column.resolve(header)).ok() == Some(place)
            && !name.contains(|letter: char| letter == ',' || letter.is_control())
            && !name.starts_with('-')
    };
    name.filter(chooses_it).map_or_else(|| (place + 1).to_string(), String::from)
}

/// The first of `names` in backticks, with commas between them.
pub(crate) fn listed(names: &[impl AsRef<[u8]>]) -> String {
    let shown: Vec<_> = names.iter().take(24).map(quoted).collect();
    match names.len() - shown.len() {
        _ if shown.is_empty() => "none".into(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// What a user can choose from under `header`.
pub(super) fn known(header: &[impl AsRef<[u8]>]) -> String {
    match header {
        [] => "there is no header, so choose by number".into(),
        _ => format!("the header has {}", listed(header)),
    }
}

pub(crate) fn chosen_twice(place: usize) -> Error {
    Error::bad(format!("column {} is chosen twice; choose different columns", place + 1))
}
