//! Reads one edge: its ends, its name and its weight.

use super::{LabelType, Options};
use crate::error::{Error, Result};
use crate::message::{counted, quoted};
use crate::text::fields::{self, Field, Separator};
use crate::text::header::{Columns, plain_name};
use crate::text::{lines, number};

const NAME_COLUMN: &str = "move";
const WEIGHT_COLUMNS: [&str; 6] = ["weight", "weights", "cost", "length", "distance", "w"];

pub(super) struct Edge {
    pub ends: [String; 2],
    pub name: Option<String>,
}

/// How the rows of a file are laid out.
pub(super) struct Shape {
    separator: Separator,
    /// `None` with no header.
    columns: Option<Columns>,
    name: Option<usize>,
    weights: Vec<usize>,
}

pub(super) fn is_known_column(field: &Field) -> bool {
    let name = plain_name(&field.bytes);
    name == NAME_COLUMN || WEIGHT_COLUMNS.contains(&&*name)
}

impl Shape {
    pub(super) fn bare(separator: Separator) -> Self {
        Self { separator, columns: None, name: None, weights: vec![2] }
    }

    pub(super) fn with_header(separator: Separator, columns: Columns, header: &[Field]) -> Self {
        let others = || {
            (0..header.len()).filter(|&column| column != columns.source && column != columns.target)
        };
        Self {
            separator,
            columns: Some(columns),
            name: others().find(|&column| plain_name(&header[column].bytes) == NAME_COLUMN),
            weights: others()
                .filter(|&column| WEIGHT_COLUMNS.contains(&&*plain_name(&header[column].bytes)))
                .collect(),
        }
    }

    pub(super) fn parse(&self, line: &[u8], options: Options) -> Result<Edge> {
        // In a spreadsheet's rows, `#` and braces are text like any other.
        let in_cells = self.columns.is_some() && matches!(self.separator, Separator::Byte(_));
        let (line, dictionary) =
            if in_cells { (line, None) } else { split_dictionary(uncommented(line)) };
        let fields = self.split(line)?;
        if self.columns.is_none() && fields.len() > 3 && !options.ignore_weights {
            let (line, count) = (quoted(line), counted(fields.len() as u64, "field"));
            return Err(Error::Invalid(format!(
                "{line} has {count}; name the columns in a header, or pass --ignore-weights to use the first two"
            )));
        }
        let [source, target] = self
            .columns
            .unwrap_or(Columns { count: usize::MAX, ..Columns::PAIR })
            .pick(line, &fields)?;
        if !options.ignore_weights {
            let columns = self.weights.iter().filter_map(|&column| fields.get(column));
            let cells = columns.map(|field| {
                if field.bytes.starts_with(b"{") { weight_in(&field.bytes) } else { &field.bytes }
            });
            cells.chain(dictionary.map(weight_in)).try_for_each(check_weight)?;
        }
        let name =
            |column| match fields.get(column).filter(|field: &&Field| !field.bytes.is_empty()) {
                Some(field) => lines::utf8(&field.bytes).map(String::from),
                None => Err(Error::Invalid(format!(
                    "{} has no move name; name every move, or remove the column",
                    quoted(line)
                ))),
            };
        Ok(Edge {
            ends: [label(source, options)?, label(target, options)?],
            name: self.name.map(name).transpose()?,
        })
    }

    fn split<'a>(&self, line: &'a [u8]) -> Result<Vec<Field<'a>>> {
        let (mut found, own) = (Vec::new(), Separator::choose(Some(self.separator), line));
        let in_blanks = self.separator == Separator::Blanks;
        fields::split(
            line,
            if in_blanks && own == Separator::Tabs { self.separator } else { own },
            &mut found,
        )?;
        if in_blanks && found.iter().any(|field| !field.quoted && field.bytes.contains(&b' ')) {
            let problem =
                "mixes separators; use one kind, and quote any label that has another in it";
            return Err(Error::Invalid(format!("{} {problem}", quoted(line))));
        }
        Ok(found)
    }
}

fn label(field: &Field, options: Options) -> Result<String> {
    let text = lines::utf8(&field.bytes)?;
    let refuse = |problem| Err(Error::Invalid(format!("{} {problem}", quoted(text))));
    if lines::is_spreadsheet_error(&field.bytes) {
        return refuse("is a spreadsheet's error, not a label; mend that cell");
    }
    if options.labels != Some(LabelType::Number) {
        return Ok(text.into());
    }
    match number::parse(field)? {
        Some(number) => Ok(number.to_string()),
        None => {
            refuse("is not a whole number from 0 to 2^64 - 1; correct it, or pass --labels text")
        }
    }
}

fn check_weight(weight: &[u8]) -> Result<()> {
    // `1,0` has a decimal comma, but `1,000` may be a thousand.
    let text = String::from_utf8_lossy(weight)
        .replace(',', if weight.ends_with(b",000") { "" } else { "." });
    let problem = match text.parse::<f64>() {
        _ if text.is_empty() => return Ok(()),
        Ok(1.0) => return Ok(()),
        Ok(_) => {
            "is a weight other than 1, and a table counts moves, so its paths would not be the lightest"
        }
        Err(_) => "stands where a weight would; to name moves, give that column the header `move`",
    };
    Err(Error::Invalid(format!(
        "{} {problem}; --ignore-weights counts every edge as one move",
        quoted(weight)
    )))
}

/// `line` without a comment at its end. Unlike one in a label, its `#` stands alone.
pub(super) fn uncommented(line: &[u8]) -> &[u8] {
    let is_comment = |before: &&[u8]| {
        let alone = line.get(before.len() + 2).is_none_or(u8::is_ascii_whitespace);
        alone
            || Separator::detect(before) == Separator::Blanks
                && fields::trim(before).contains(&b' ')
    };
    fields::before_comment(line).filter(is_comment).unwrap_or(line)
}

/// Takes networkx's dictionary of attributes off the end of `line`.
pub(super) fn split_dictionary(line: &[u8]) -> (&[u8], Option<&[u8]>) {
    let whole = fields::trim(line);
    let opens =
        |part: &[u8]| matches!(part, [b' ' | b'\t' | b',' | b';', b'{', b'}' | b'\'' | b'"']);
    match whole.windows(3).position(opens).filter(|_| whole.ends_with(b"}")) {
        Some(at) => (&whole[..at], Some(&whole[at + 1..])),
        None => (line, None),
    }
}

/// The value of `weight` in a dictionary, or nothing.
fn weight_in(dictionary: &[u8]) -> &[u8] {
    let is_key = |part: &[u8]| part == b"'weight':" || part == b"\"weight\":";
    let Some(at) = dictionary.windows(9).position(is_key) else { return b"" };
    let value = dictionary[at + 9..].split(|byte| b",})".contains(byte)).next().unwrap_or_default();
    // NumPy's numbers print as `np.float64(1.0)`.
    fields::trim(value.rsplit(|&byte| byte == b'(').next().unwrap_or_default())
}
