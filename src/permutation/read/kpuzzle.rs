//! The JSON of KPuzzle, as cubing.js and twsearch write it now and as they used to.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::error::{Error, Result};
use crate::message::escape;
use crate::permutation::definition::{Action, Definition, HomePiece, in_move, on_line};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct KPuzzle {
    name: Option<String>,
    orbits: Entries<KOrbit>,
    #[serde(default, alias = "startStateData", alias = "startPieces")]
    default_pattern: Entries<KPattern>,
    moves: Entries<Entries<KTransformation>>,
    #[serde(alias = "experimentalDerivedMoves")]
    derived_moves: Option<Entries<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct KOrbit {
    orbit_name: Option<String>,
    num_pieces: usize,
    #[serde(alias = "orientations")]
    num_orientations: usize,
}

/// A key that is not known here may be a rule, so it is refused.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct KPattern {
    #[serde(alias = "permutation")]
    pieces: Vec<u16>,
    orientation: Option<Vec<u16>>,
    orientation_mod: Option<Vec<u16>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct KTransformation {
    permutation: Option<Vec<u16>>,
    #[serde(alias = "orientation")]
    orientation_delta: Option<Vec<u16>>,
}

/// A pattern that stands in a larger object.
#[derive(Deserialize)]
struct PatternHolder {
    #[serde(alias = "defaultPattern", alias = "patternData", alias = "startStateData")]
    pattern: Option<Entries<KPattern>>,
}

pub(super) fn definition(text: &str) -> Result<Definition> {
    let puzzle: KPuzzle = from_json(text)?;
    let mut definition = Definition { name: puzzle.name, ..Definition::default() };
    for (key, orbit) in puzzle.orbits.0 {
        let name = orbit.orbit_name.unwrap_or(key);
        definition.add_set(&name, orbit.num_pieces, orbit.num_orientations, 0)?;
    }
    set_solved(puzzle.default_pattern, &mut definition)?;
    for (name, parts) in puzzle.moves.0 {
        let part = |(set, part): (String, KTransformation)| {
            let set = definition.set_named(&set)?;
            definition.set_move(set, part.permutation, part.orientation_delta, 0)
        };
        let parts = parts.0.into_iter().map(part).collect::<Result<_>>().map_err(in_move(&name))?;
        definition.add_move(&name, None, Action::Listed(parts))?;
    }
    for (name, text) in puzzle.derived_moves.unwrap_or_default().0 {
        definition.add_move(&name, None, Action::Derived(text))?;
    }
    Ok(definition)
}

pub(super) fn mask(text: &str, definition: &mut Definition) -> Result<()> {
    let pattern = from_json::<PatternHolder>(text)?.pattern;
    set_solved(pattern.map_or_else(|| from_json(text), Ok)?, definition)
}

fn set_solved(pattern: Entries<KPattern>, definition: &mut Definition) -> Result<()> {
    for (name, KPattern { pieces, orientation, orientation_mod }) in pattern.0 {
        let set = definition.set_named(&name)?;
        let [twists, moduli] =
            [orientation, orientation_mod].map(|it| it.unwrap_or(vec![0; pieces.len()]));
        [&pieces, &twists, &moduli]
            .iter()
            .try_for_each(|it| definition.require_places(set, it.len()))?;
        let piece = |place: usize| HomePiece {
            number: pieces[place],
            twist: twists[place],
            modulus: if moduli[place] == 0 { definition.sets[set].twists } else { moduli[place] },
        };
        definition.set_solved(set, (0..pieces.len()).map(piece).collect())?;
    }
    Ok(())
}

fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
        let cause: String = cause.chars().take(200).collect();
        on_line(error.line() as u64)(Error::bad(format!("this is no KPuzzle: {}", escape(&cause))))
    })
}

/// An object's entries in the file's order, which is the move order. A list's have no keys.
struct Entries<T>(Vec<(String, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor(PhantomData))
    }
}

struct EntryVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntryVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.map(|item| Ok((String::new(), item?))).collect::<Result<_, _>>().map(Entries)
    }
}
