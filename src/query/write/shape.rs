//! The shape of one answer as lines of text, a CSV row or a JSON object.

use super::KeptColumns;
use crate::pathfinder::Pathfinder;
use crate::query::{Field, Format, Style};
use crate::route::NO_PATH;
use crate::text::spell::Syntax;

/// A part of an answer. A text, which may be empty, comes first and follows each of the others.
#[derive(Clone)]
pub(super) enum Part {
    Text(Vec<u8>),
    Source,
    Target,
    Field(Field),
    /// The sum of the second cost that has this number.
    Sum(usize),
}

/// What goes round and between the words of one value.
#[derive(Clone, Copy, Default)]
pub(super) struct Punctuation {
    pub open: &'static str,
    pub gap: &'static str,
    pub close: &'static str,
}

impl Punctuation {
    pub(super) const fn new(open: &'static str, gap: &'static str, close: &'static str) -> Self {
        Self { open, gap, close }
    }
}

/// Where the input's columns are kept, they come before all of this, in place of the two ends.
#[derive(Default)]
pub(super) struct AnswerShape {
    /// What precedes the first answer.
    pub heading: Vec<u8>,
    /// For a pair with no path, for one whose ends are the same, and for any other.
    pub cases: [Vec<Part>; 3],
    /// An answer with no values, which goes on with `ending` or with `error_key`.
    pub nulls: Vec<u8>,
    pub ending: &'static str,
    pub error_key: Vec<u8>,
    state: Punctuation,
    pub path: Punctuation,
    pub moves: Punctuation,
}

/// Which of the cases an answer of so many `steps` is.
#[inline(always)]
pub(super) fn case_of(steps: u32) -> usize {
    usize::from(steps != NO_PATH) + usize::from((1..NO_PATH).contains(&steps))
}

/// What introduces the value called `name`.
pub(super) fn key(format: Format, name: &str, is_first: bool) -> Vec<u8> {
    let mut key = Vec::from(match (format, is_first) {
        (Format::Jsonl, true) => "{",
        (_, true) => "",
        (Format::Text, false) => "\n",
        (_, false) => ",",
    });
    if format == Format::Jsonl {
        Syntax::Json.text(&mut key, name);
        key.push(b':');
    }
    key
}

impl AnswerShape {
    pub(super) fn new(source: &dyn Pathfinder, style: &Style, kept: Option<&KeptColumns>) -> Self {
        let (format, is_json) = (style.format, style.format == Format::Jsonl);
        let quote = if is_json { "\"" } else { "" };
        let label_quote = if source.has_number_labels() { "" } else { quote };
        let mut shape = Self {
            ending: match format {
                Format::Jsonl => "}\n",
                Format::Csv if style.keep_going => ",\n",
                _ => "\n",
            },
            state: Punctuation::new(label_quote, "", label_quote),
            path: match (is_json, source.has_number_labels()) {
                (false, _) => Punctuation::new("", " ", ""),
                (true, true) => Punctuation::new("[", ",", "]"),
                (true, false) => Punctuation::new("[\"", "\",\"", "\"]"),
            },
            moves: Punctuation::new(quote, source.description().move_gap(), quote),
            ..Self::default()
        };
        let mut values = written_values(source, style, kept.is_none());
        let mut error_name = String::from("error");
        if let Some(kept) = kept {
            let names = values.iter_mut().map(|(name, _)| name).chain([&mut error_name]);
            names.zip(&kept.added).for_each(|(name, free)| name.clone_from(free));
        }
        if format == Format::Csv {
            shape.heading = kept.map(|kept| kept.heading.clone()).unwrap_or_default();
            let names = values.iter().map(|(name, _)| name);
            for name in names.chain(style.keep_going.then_some(&error_name)) {
                Syntax::Csv.text(&mut shape.heading, name);
                shape.heading.push(b',');
            }
            shape.heading.pop();
            shape.heading.push(b'\n');
        }
        shape.error_key = key(format, &error_name, false);

        let null = [Style::NO_STATE, "", "null"][format as usize];
        let mut cases = [(); 3].map(|()| vec![Part::Text(Vec::new())]);
        for (place, (name, value)) in values.into_iter().enumerate() {
            let key = match value {
                // In plain text, the sums share a line.
                Part::Sum(1..) if format == Format::Text => b" ".into(),
                _ => key(format, &name, place == 0 && kept.is_none()),
            };
            shape.nulls.extend(key.iter().copied().chain(null.bytes()));
            for (case, steps) in cases.iter_mut().zip([NO_PATH, 0, 1]) {
                add_text(case, &key);
                let (is_written, around) = match (&value, steps) {
                    (Part::Source | Part::Target, _) => (true, shape.state),
                    (&Part::Field(field), _)
                        if field == Field::Count || style.lists(field) && steps <= 1 =>
                    {
                        (true, Punctuation::default())
                    }
                    (_, NO_PATH) | (Part::Field(Field::Predecessor | Field::Next), 0) => {
                        (false, Punctuation::new(null, "", ""))
                    }
                    (Part::Field(Field::Moves), 0) => (false, shape.moves),
                    (&Part::Field(field), _) => (true, shape.punctuation(field)),
                    _ => (true, Punctuation::default()),
                };
                add_text(case, around.open.as_bytes());
                case.extend(is_written.then(|| value.clone()));
                add_text(case, around.close.as_bytes());
            }
        }
        if format == Format::Text && style.fields != [Field::Count] {
            cases[0] = vec![Part::Text(style.no_path.clone().into())];
        }
        cases.iter_mut().for_each(|case| add_text(case, shape.ending.as_bytes()));
        Self { cases, ..shape }
    }

    pub(super) fn punctuation(&self, field: Field) -> Punctuation {
        match field {
            Field::Moves => self.moves,
            Field::Path => self.path,
            Field::Predecessor | Field::Next => self.state,
            _ => Punctuation::default(),
        }
    }
}

/// The values of an answer, each with its name. CSV and JSON start with the two ends, if wanted.
pub(super) fn written_values(
    source: &dyn Pathfinder,
    style: &Style,
    with_ends: bool,
) -> Vec<(String, Part)> {
    let mut values = Vec::new();
    if with_ends && style.format != Format::Text {
        values.extend([("source".into(), Part::Source), ("target".into(), Part::Target)]);
    }
    for field in style.written_fields() {
        if field != Field::Along {
            values.push((field.name().into(), Part::Field(field)));
            continue;
        }
        for (column, name) in source.second_costs().enumerate() {
            // A column of lengths is often called `distance`, as a field is.
            let is_taken =
                ["source", "target", "error"].contains(&name) || name.parse::<Field>().is_ok();
            values.push((format!("{name}{}", if is_taken { "_2" } else { "" }), Part::Sum(column)));
        }
    }
    values
}

fn add_text(case: &mut Vec<Part>, text: &[u8]) {
    match case.last_mut() {
        Some(Part::Text(before)) => before.extend(text),
        _ => case.push(Part::Text(text.into())),
    }
}
