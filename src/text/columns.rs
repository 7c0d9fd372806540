//! Columns that the user chose, by name or by number.

use std::str::FromStr;

use super::fields::{self, Field, Separator};
use super::header::plain_name;
use crate::error::{Error, Result, TextError};
use crate::label::plain_number;

/// The columns of a source, a target and perhaps a move's name. Each is a name from the header, or
/// a number from 1.
///
/// ```
/// let columns: hoptable::text::ColumnChoice = "origin,5".parse()?;
/// assert!(!columns.has_move());
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ColumnChoice(Vec<Column>);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Column {
    /// Counted from 0.
    Place(usize),
    Name(String),
}

impl ColumnChoice {
    /// The columns that have these names in the header, even if the names are digits.
    pub fn named(source: &str, target: &str, name: Option<&str>) -> Self {
        Self(
            [source, target]
                .into_iter()
                .chain(name)
                .map(|name| Column::Name(name.into()))
                .collect(),
        )
    }

    /// Whether there is a third column, for the move's name.
    pub fn has_move(&self) -> bool {
        self.0.len() > 2
    }

    /// Whether any column is chosen by name.
    pub(crate) fn needs_header(&self) -> bool {
        self.0.iter().any(|column| matches!(column, Column::Name(_)))
    }

    /// The places of the columns, counted from 0, under `header`, which is empty if there is none.
    /// A name that is not there as spelled is sought without its case and punctuation.
    pub(crate) fn resolve(&self, header: &[Field]) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        for column in &self.0 {
            let place = match column {
                Column::Place(place) => *place,
                Column::Name(name) => place_of(name, header)?,
            };
            if places.contains(&place) {
                return Err(TextError::SameColumn { number: place + 1 }.into());
            }
            places.push(place);
        }
        Ok(places)
    }
}

fn place_of(name: &str, header: &[Field]) -> Result<usize> {
    let all = |fits: &dyn Fn(&Field) -> bool| -> Vec<_> {
        (0..header.len()).filter(|&place| fits(&header[place])).collect()
    };
    let (mut found, plain) =
        (all(&|field| *field.bytes == *name.as_bytes()), plain_name(name.as_bytes()));
    if found.is_empty() && !plain.is_empty() {
        found = all(&|field| plain_name(&field.bytes) == plain);
    }
    let names = || header.iter().map(|field| String::from_utf8_lossy(&field.bytes).into());
    match found[..] {
        [place] => Ok(place),
        [] => Err(TextError::NoSuchColumn { name: name.into(), header: names().collect() }.into()),
        _ => Err(TextError::RepeatedColumn { name: name.into() }.into()),
    }
}

/// Two or three columns with commas between them. One in double quotes is always a name.
impl FromStr for ColumnChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let column = |field: &Field| {
            let text = str::from_utf8(&field.bytes).ok().filter(|text| !text.is_empty())?;
            match plain_number(text).filter(|_| !field.quoted) {
                Some(number) => {
                    Some(Column::Place(u16::try_from(number).ok()?.checked_sub(1)?.into()))
                }
                None => Some(Column::Name(text.into())),
            }
        };
        let mut parts = Vec::new();
        let split = fields::split(text.as_bytes(), Separator::Byte(b','), &mut parts);
        let columns: Option<Vec<_>> = parts.iter().map(column).collect();
        let columns = columns.filter(|columns| split.is_ok() && matches!(columns.len(), 2 | 3));
        columns.map(Self).ok_or_else(|| TextError::BadColumnChoice { text: text.into() }.into())
    }
}
