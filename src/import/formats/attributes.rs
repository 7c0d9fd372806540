//! The attributes of a file's nodes or edges: their names, and the values that may be needed.

use hashbrown::HashMap;

use crate::error::{Error, Result};
use crate::import::direction::speaks_of_direction;
use crate::limits::{MAX_ATTRIBUTES, MAX_LABEL_BYTES};
use crate::memory;
use crate::message::quoted;
use crate::text::columns::{listed, plain_name};
use crate::text::fields::trim;
use crate::text::{Column, number};

/// A node or an edge, with those of its attributes that may be needed.
#[derive(Default)]
pub(super) struct Item {
    pub line: u64,
    /// For an edge. `None` leaves it to the graph.
    pub two_way: Option<bool>,
    /// Each value follows its attribute's place, in two bytes, and its length, in four.
    values: Vec<u8>,
}

impl Item {
    pub(super) fn on(line: u64) -> Self {
        Self { line, ..Self::default() }
    }

    pub(super) fn get(&self, place: usize) -> Option<&[u8]> {
        let mut rest = &self.values[..];
        while let [a, b, c, d, e, f, after @ ..] = rest {
            let value;
            (value, rest) = after.split_at(u32::from_le_bytes([*c, *d, *e, *f]) as usize);
            if usize::from(u16::from_le_bytes([*a, *b])) == place {
                return Some(value);
            }
        }
        None
    }
}

/// The attributes that a file's nodes have, or its edges, in the order in which they were met.
#[derive(Default)]
pub(super) struct Attributes {
    pub names: Vec<String>,
    places: HashMap<Vec<u8>, usize>,
    /// By place: whether its values are kept, and whether all of them have been numbers.
    is_kept: Vec<bool>,
    pub is_numeric: Vec<bool>,
    /// The plain names of those to keep, beside any that speak of direction.
    wanted: Vec<String>,
    pub keeps_all: bool,
}

impl Attributes {
    pub(super) fn new(first: &[&str], others: impl Iterator<Item = String>) -> Result<Self> {
        let wanted = first.iter().map(|&name| name.into()).chain(others);
        let wanted = wanted.map(|name: String| plain_name(name.as_bytes())).collect();
        let mut attributes = Self { wanted, ..Self::default() };
        first.iter().try_for_each(|name| attributes.place(name.as_bytes()).map(drop))?;
        Ok(attributes)
    }

    fn place(&mut self, name: &[u8]) -> Result<usize> {
        if let Some(&place) = self.places.get(name) {
            return Ok(place);
        } else if self.names.len() >= MAX_ATTRIBUTES || name.len() > MAX_LABEL_BYTES {
            return Err(too_many_attributes());
        }
        self.places.insert(name.into(), self.names.len());
        let (is_wanted, name) =
            (self.wanted.contains(&plain_name(name)), String::from_utf8_lossy(name));
        self.is_kept.push(self.keeps_all || is_wanted || speaks_of_direction(&name));
        self.names.push(name.into());
        self.is_numeric.push(true);
        Ok(self.names.len() - 1)
    }

    /// Gives `item` an attribute. Its first value stands, and an empty one is none.
    pub(super) fn set(
        &mut self,
        item: &mut Item,
        name: impl AsRef<[u8]>,
        value: impl AsRef<[u8]>,
    ) -> Result<()> {
        let value @ [_, ..] = trim(value.as_ref()) else { return Ok(()) };
        let place = self.place(name.as_ref())?;
        if self.is_numeric[place] && number::plain(value).is_none() {
            self.is_numeric[place] = number::decimal(value).is_some();
        }
        if self.is_kept[place] && item.get(place).is_none() {
            // Room for an edge of short values saves growing it for each.
            let room = if item.values.is_empty() { 40 } else { 0 };
            memory::reserve(&mut item.values, room.max(6 + value.len()))?;
            item.values.extend((place as u16).to_le_bytes());
            item.values.extend((value.len() as u32).to_le_bytes());
            item.values.extend(value);
        }
        Ok(())
    }

    /// The place of `column`. Only the first `numbered` have an order, and so a number.
    pub(super) fn find(&self, column: &Column, of: &str, numbered: usize) -> Result<usize> {
        let name = match column {
            Column::Place(place) if *place < numbered => return Ok(*place),
            Column::Place(place) => &(place + 1).to_string(),
            Column::Name(name) => name,
        };
        Column::Name(name.clone()).resolve(&self.names).map_err(|_| {
            let (name, known) = (quoted(name), listed(&self.names));
            Error::bad(format!("no {of} has the attribute {name}; they have {known}"))
        })
    }
}

pub(super) fn too_many_attributes() -> Error {
    Error::bad(format!(
        "attributes are past the limit of {MAX_ATTRIBUTES} names, of {MAX_LABEL_BYTES} bytes each"
    ))
}
