//! Decides which of an edge list's first lines are titles, a header and edges.
//!
//! Any word can be a label, so a line is a header only when the lines around it agree.

use std::path::Path;

use super::row::{self, Shape};
use super::{LabelType, Line, Warn};
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::text::fields::{self, Field, Separator};
use crate::text::header::{self, Columns};
use crate::text::number;

pub(super) struct Header {
    pub line: u64,
    /// The names of the source and target columns, as spelled.
    pub names: [String; 2],
}

impl Header {
    /// A maze may well start with the edge `start end`, which shows when those turn up as labels.
    pub(super) fn check_against(
        &self,
        file: &Path,
        labels: &[String],
        warn: &mut Warn,
    ) -> Result<()> {
        let Some(name) = self.names.iter().find(|name| labels.contains(name)) else {
            return Ok(());
        };
        let doubt = format!("this line reads as a header, but {} is also a label", quoted(name));
        if matches!(&*self.names[0].to_lowercase(), "source" | "from") {
            warn(Error::at_line(
                file,
                self.line,
                format!("{doubt}; if it is an edge, put a header above it"),
            ));
            return Ok(());
        }
        let advice = "if it is an edge, put the header `source target` above it, and if not, use those names";
        Err(Error::at_line(file, self.line, format!("{doubt}; {advice}")))
    }
}

struct Row<'a> {
    line: u64,
    separator: Separator,
    fields: Vec<Field<'a>>,
}

impl<'a> Row<'a> {
    fn new((line, number): &'a Line, declared: Option<Separator>) -> Self {
        let line = row::split_dictionary(row::uncommented(line)).0;
        let (separator, mut fields) = (Separator::choose(declared, line), Vec::new());
        if fields::split(line, separator.for_columns(), &mut fields).is_err() {
            fields.clear();
        }
        Self { line: *number, separator, fields }
    }

    fn starts_with_numbers(&self) -> bool {
        let mut ends = self.fields.iter().filter(|field| !field.bytes.is_empty()).take(2);
        self.fields.len() >= 2 && ends.all(|field| matches!(number::parse(field), Ok(Some(_))))
    }

    fn as_header(&self, columns: Columns) -> (Shape, Option<Header>) {
        let name = |column: usize| String::from_utf8_lossy(&self.fields[column].bytes).into_owned();
        let header = Header { line: self.line, names: [columns.source, columns.target].map(name) };
        (Shape::with_header(self.separator.for_columns(), columns, &self.fields), Some(header))
    }
}

pub(super) fn settle(
    file: &Path,
    top: &[Line],
    declared: Option<Separator>,
    labels: Option<LabelType>,
    warn: &mut Warn,
) -> Result<(Shape, Option<Header>)> {
    let rows: Vec<Row> = top.iter().map(|line| Row::new(line, declared)).collect();
    let is_label_elsewhere = |place: usize, column: usize| {
        let others = rows.iter().enumerate().filter(|&(other, _)| other != place);
        others
            .flat_map(|(_, row)| row.fields.iter().take(2))
            .any(|field| field.bytes == rows[place].fields[column].bytes)
    };
    for (place, row) in rows.iter().enumerate() {
        let is_header = |row: &Row| matches!(Columns::named(&row.fields), Ok(Some(_)));
        if header::may_be_sentence(row.separator, row.fields.len())
            && rows[place + 1..].iter().any(is_header)
        {
            continue;
        }
        let named = Columns::named(&row.fields).map_err(|error| error.on_line(file, row.line))?;
        let Some(columns) = named else { continue };
        let numbers_follow = rows.get(place + 1).is_some_and(Row::starts_with_numbers);
        let like_an_edge = |above: &&Row| {
            let same_shape =
                above.separator == row.separator && above.fields.len() == row.fields.len();
            above.starts_with_numbers() || same_shape && !numbers_follow && columns.count == 2
        };
        let Some(above) = rows[..place].iter().find(like_an_edge) else {
            return Ok(row.as_header(columns));
        };
        if !is_label_elsewhere(place, columns.source) && !is_label_elsewhere(place, columns.target)
        {
            let doubt = format!(
                "this looks like a header, but line {} looks like an edge; start each title with `#`, \
                 or put the header `source target` at the top",
                above.line
            );
            return Err(Error::at_line(file, row.line, doubt));
        }
        break;
    }
    if let [first, others @ ..] = &rows[..]
        && let Some(pair) = first.fields.get(..2).filter(|pair| header::are_other_names(pair))
    {
        let over_numbers = labels != Some(LabelType::Text)
            && !others.is_empty()
            && others.iter().all(Row::starts_with_numbers);
        let numbered = header::are_numbered_names(pair)
            && others.len() > 1
            && !is_label_elsewhere(0, 0)
            && !is_label_elsewhere(0, 1);
        let sure = first.fields[2..].iter().any(row::is_known_column);
        if sure || over_numbers || numbered {
            if !sure {
                let doubt = "this line is read as a header; if it is an edge, put the header `source target` above it";
                warn(Error::at_line(file, first.line, doubt));
            }
            return Ok(first.as_header(Columns { count: first.fields.len(), ..Columns::PAIR }));
        }
    }
    Ok((Shape::bare(rows.first().map_or(Separator::Blanks, |row| row.separator)), None))
}
