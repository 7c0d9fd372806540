//! What an answer says, and how it looks.

use std::str::FromStr;

use crate::error::{Error, Problem, Result};
use crate::format::header::DefaultAnswer;
use crate::message::quoted;
use crate::pathfinder::Pathfinder;
use crate::text::spell::Syntax;

/// One thing that an answer says. It parses from its [`name`](Self::name).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Field {
    /// The fewest moves, or where they have weights, the least sum of those.
    Distance,
    /// The names of the moves along the path.
    Moves,
    /// The states from the source to the target.
    Path,
    /// The state before the target on the path.
    Predecessor,
    /// The state after the source on the path.
    Next,
    /// The number of shortest move sequences.
    Count,
    /// The number of moves in the path.
    Steps,
    /// The sum of each second cost over the path.
    Along,
}

impl Field {
    /// Every field.
    pub const ALL: &[Self] = &[
        Self::Distance,
        Self::Moves,
        Self::Path,
        Self::Predecessor,
        Self::Next,
        Self::Count,
        Self::Steps,
        Self::Along,
    ];

    /// What it is called, in CSV and JSON too.
    pub fn name(self) -> &'static str {
        match self {
            Self::Distance => "distance",
            Self::Moves => "moves",
            Self::Path => "path",
            Self::Predecessor => "predecessor",
            Self::Next => "next",
            Self::Count => "count",
            Self::Steps => "steps",
            Self::Along => "along",
        }
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::Moves | Self::Path)
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|field| field.name() == name);
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|field| field.name()).collect();
            Error::bad(format!("{} is not one of {}", quoted(name), names.join(", ")))
        })
    }
}

/// How an answer is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A line for each field, as judges want it.
    #[default]
    Text,
    /// A header, and then a row for each pair.
    Csv,
    /// A JSON object for each pair, on a line of its own.
    Jsonl,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Text, Self::Csv, Self::Jsonl];

    /// What it is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
        }
    }

    pub(crate) fn syntax(self) -> Syntax {
        match self {
            Self::Text => Syntax::Plain,
            Self::Csv => Syntax::Csv,
            Self::Jsonl => Syntax::Json,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Style {
    /// Empty for the puzzle's default, until it is settled.
    pub fields: Vec<Field>,
    pub format: Format,
    /// The most shortest answers to list, if more than the first is wanted.
    pub all: Option<u64>,
    pub no_path: String,
    /// Whether bad lines get answers, for which CSV needs an `error` column.
    pub keep_going: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            fields: Vec::new(),
            format: Format::Text,
            all: None,
            no_path: "Impossible".into(),
            keep_going: false,
        }
    }
}

impl Style {
    /// What text has for the state before or after the only one on a path.
    pub(crate) const NO_STATE: &str = "-";

    /// The style with its fields chosen, provided that `puzzle` can show them.
    pub(crate) fn settled(&self, puzzle: &dyn Pathfinder) -> Result<Self> {
        let mut style = self.clone();
        if style.fields.is_empty() {
            style.fields.push(match puzzle.description().default_answer {
                DefaultAnswer::Moves => Field::Moves,
                DefaultAnswer::Distance if style.all.is_some() => Field::Path,
                DefaultAnswer::Distance => Field::Distance,
            });
        }
        if style.fields.contains(&Field::Moves) {
            puzzle.require_names()?;
        }
        if style.fields.contains(&Field::Along) && puzzle.second_costs().len() == 0 {
            return Err(puzzle.no_second_cost(None));
        }
        if style.all.is_some() && !style.fields.iter().any(|field| field.is_list()) {
            return Err(Problem::new(
                "only moves and paths can be listed in full, and neither is shown",
            )
            .set("show", "path", "to list the states")
            .set("show", "moves", "to list the moves")
            .into());
        }
        if style.no_path.contains(char::is_control) {
            return Err(Error::bad(format!(
                "{} has a control character, so it cannot stand for no path",
                quoted(&style.no_path)
            )));
        }
        Ok(style)
    }

    /// The fields that an answer has. CSV and JSON have the distance first, and nothing twice.
    pub(crate) fn written_fields(&self) -> Vec<Field> {
        if self.format == Format::Text {
            return self.fields.clone();
        }
        let mut written = vec![Field::Distance];
        for field in self.fields.iter().copied().chain(self.all.map(|_| Field::Count)) {
            if !written.contains(&field) {
                written.push(field);
            }
        }
        written
    }

    /// Whether an answer needs all the shortest paths of its pair.
    pub(crate) fn counts(&self) -> bool {
        self.all.is_some() || self.fields.contains(&Field::Count)
    }

    /// Whether `field` has every shortest answer, and not just the first.
    pub(crate) fn lists(&self, field: Field) -> bool {
        self.all.is_some() && field.is_list()
    }
}
