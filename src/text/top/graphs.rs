//! Decides which of the first rows of a graph or a word list is the header. No states are known
//! yet, so only the rows around it can tell, and where they cannot, the user is asked.

use super::header::is_among;
use super::{Row, Top};
use crate::error::Problem;
use crate::text::columns::as_option;
use crate::text::fields::{self, Field, Separator};
use crate::text::header::{Ends, Sign, names_no_end};
use crate::text::number;

/// What columns of directions hold. Another word on top of one kind is its name.
const DIRECTIONS: [&str; 2] = ["0 1 true false yes no y n t f b ft tf both", "directed undirected"];

/// The header above edges.
pub(crate) struct EdgesHeader<'a> {
    pub row: &'a Row,
    /// Whether it could be an edge after all, as `start end` could.
    pub is_guess: bool,
    /// What must be settled before it can be trusted.
    pub question: Option<Problem>,
}

/// The question whether `line` is a header or an edge.
pub(crate) fn header_or_edge(line: u64, doubt: &str) -> Problem {
    Problem { line: Some(line), ..Problem::new(doubt) }
        .pass("header", "to skip it")
        .pass("no-header", "if it is an edge")
}

impl Top<'_> {
    /// The header above edges.
    pub(crate) fn edges_header(&self) -> Option<EdgesHeader<'_>> {
        let (rows, told) = (&self.rows[..], self.given.header);
        let is_told = told.is_some() || self.awaits_names();
        let sure = |row| Some(EdgesHeader { row, is_guess: false, question: None });
        let guess = |row, question: Option<Problem>| {
            Some(EdgesHeader { row, is_guess: !is_told, question })
        };
        if told == Some(false) {
            return None;
        }
        if let Some(place) = self.named_row() {
            let (row, (_, ends)) = (&rows[place], rows[place].sign?);
            match rows[..place].iter().find(|above| above.fills(row)) {
                _ if self.awaits_names() => return sure(row),
                None if row.heads_others(&rows[place + 1..], ends) => return sure(row),
                None => return guess(row, None),
                Some(edge) if told.is_none() && !self.are_labels(row, ends) => {
                    return guess(row, Some(header_below_edge(row, edge, ends)));
                }
                Some(edge) if self.given.columns.is_none() && !self.are_labels(row, ends) => {
                    let mut question = header_below_edge(row, edge, ends);
                    question.remedies.pop();
                    return guess(row, Some(question.set("columns", "1,2", "if it is an edge")));
                }
                Some(_) => {}
            }
        }
        if let Some(row) = self.commented_header.as_ref().or(self.widest_row()) {
            return sure(row);
        }
        let separator = rows.last()?.separator;
        let is_title = |row: &&Row| matches!(&fields::of(&row.text, separator)[..], [only] if !number::is_whole(only));
        let titles = rows.iter().take_while(is_title).count().min(rows.len() - 1);
        let (row, below) = (&rows[titles], &rows[titles + 1..]);
        let is_count = |width| {
            row.fields.iter().all(number::is_whole)
                && row.fields.len() == width
                && !below.is_empty()
                && below.iter().all(|other| other.fields.len() == width + 1)
        };
        match row.sign {
            _ if self.has_wanted_name(row) => guess(row, None),
            Some(_) if row.cell(0).is_empty() && below.iter().all(|r| !r.cell(0).is_empty()) => {
                sure(row)
            }
            Some((_, ends)) if row.heads_others(below, ends) => guess(row, None),
            Some((sign, ends)) if self.heads_ends(row, below, sign, ends) => {
                let doubt = "this could be a header, or an edge between labels like those below";
                let is_open = !is_told && row.is_like_labels(below, ends);
                guess(row, is_open.then(|| header_or_edge(row.line, doubt)))
            }
            _ if is_told => sure(&rows[0]),
            _ if titles > 0 && rows[0].is_title_of(&rows[1..]) => {
                let doubt = "this lacks the separator of the rows below, like a title";
                guess(&rows[0], Some(header_or_edge(rows[0].line, doubt)))
            }
            _ if is_count(1) || is_count(2) => {
                let doubt = "this is shorter than the rows below, like a line that counts them";
                guess(row, Some(header_or_edge(row.line, doubt)))
            }
            _ => None,
        }
    }

    /// The row that names a column of words below any titles, or else the first if it stands above
    /// counts, and the column that it names. A lone `word` is a word.
    pub(crate) fn words_header(&self) -> Option<(&Row, Option<usize>)> {
        let word_column = |row: &Row| {
            row.fields.iter().position(|name| is_among("word words term token lemma", name))
        };
        let is_header = |row: &&Row| {
            let mut above = self.rows.iter().take_while(|above| above.line < row.line);
            row.fields.len() > 1
                && row.separator != Separator::Blanks
                && word_column(row).is_some()
                && above.all(|above| above.separator == Separator::Blanks && above.fields.len() > 1)
        };
        let first = self.rows.iter().find(is_header).or(self.rows.first())?;
        let named = word_column(first);
        let has_counts = |row: &Row| row.fields.iter().any(|cell| number::is_count(&cell.bytes));
        let is_below = |row: &Row| {
            row.fields.len() == first.fields.len() && (named.is_some() || has_counts(row))
        };
        let is_likely = first.fields.len() > 1
            && !has_counts(first)
            && self.below(Some(first)).first().is_some_and(is_below);
        self.given.header.unwrap_or(is_likely).then_some((first, named))
    }

    /// Whether `row`, which has no well-known names, is a header by those of its `ends`.
    fn heads_ends(&self, row: &Row, below: &[Row], sign: Sign, ends: Ends) -> bool {
        let has_numbers = |&end: &usize| {
            let is_number = |cell: &&Field| {
                number::is_whole(cell)
                    || number::is_missing(&cell.bytes)
                    || number::decimal(&cell.bytes).is_some()
            };
            let cells = below.iter().filter_map(|row| row.fields.get(end));
            2 * cells.filter(is_number).count() > below.len()
        };
        let are_numbers = match sign {
            Sign::Counted => row.separator == Separator::Blanks || ends.iter().all(has_numbers),
            _ => ends.iter().all(has_numbers),
        };
        !below.is_empty() && sign.stands_over(are_numbers) && !self.are_labels(row, ends)
    }

    /// Whether either of the `ends` of `row` is an end of another row.
    fn are_labels(&self, row: &Row, ends: Ends) -> bool {
        let names = ends.map(|column| row.cell(column));
        let mut others = self.rows.iter().filter(|other| other.line != row.line);
        others.any(|other| ends.iter().any(|&column| names.contains(&other.cell(column))))
    }
}

fn header_below_edge(header: &Row, edge: &Row, ends: Ends) -> Problem {
    let doubt = format!("this looks like a header, but line {} fills its columns", edge.line);
    let names = ends.map(|end| as_option(&header.fields, end)).join(",");
    Problem { line: Some(header.line), ..Problem::new(doubt) }
        .set("columns", names, "if the lines above are titles")
        .pass("no-header", "if it is an edge")
}

impl Row {
    /// Whether it is words with blanks between them, and the rows `below` have another separator.
    pub(crate) fn is_title_of(&self, below: &[Self]) -> bool {
        self.separator == Separator::Blanks
            && self.sign.is_none_or(|(sign, _)| sign == Sign::Words)
            && !self.fields.iter().all(number::is_whole)
            && !below.is_empty()
            && below.iter().all(|row| matches!(row.separator, Separator::Byte(_)))
    }

    /// Whether it could be a row of edges under `header`, and so is no title.
    fn fills(&self, header: &Self) -> bool {
        let mut filled = self.fields.iter().filter(|field| !field.bytes.is_empty());
        self.separator == header.separator && self.fields.len() == header.fields.len()
            || [filled.next(), filled.next()].iter().all(|end| end.is_some_and(number::is_whole))
    }

    /// Whether a column beside the `ends` has a name that no edge would have there.
    fn heads_others(&self, below: &[Self], ends: Ends) -> bool {
        (0..self.fields.len()).filter(|column| !ends.contains(column)).any(|column| {
            let name = &self.fields[column];
            let cells = || below.iter().filter_map(|row| row.fields.get(column));
            let filled = || cells().filter(|cell| !cell.bytes.is_empty());
            let heads_directions = |kind: &&str| {
                name.bytes.len() > 2
                    && !is_among(kind, name)
                    && filled().all(|cell| is_among(kind, cell))
            };
            names_no_end(&name.bytes)
                || !number::may_be_measure(&name.bytes)
                    && filled().next().is_some()
                    && (filled().all(|cell| number::decimal(&cell.bytes).is_some())
                        || DIRECTIONS.iter().any(heads_directions))
        })
    }

    /// Whether a label below is spelled like its names, as `stop7` is under `stop1,stop2`.
    fn is_like_labels(&self, below: &[Self], ends: Ends) -> bool {
        let [one, other] = ends.map(|column| self.cell(column));
        let is_same = |(a, b): &(&u8, &u8)| a == b;
        let start = &one[..one.iter().zip(other).take_while(is_same).count()];
        let end = one.iter().rev().zip(other.iter().rev()).take_while(is_same).count();
        let is_alike = |label: &[u8]| {
            let is_letter = matches!(label, [letter] if letter.is_ascii_alphabetic());
            !start.is_empty() && label.starts_with(start)
                || end > 1 && label.ends_with(&one[one.len() - end..])
                || is_letter && self.has_sign(Sign::Paired) && one.len() == 1
        };
        below.iter().any(|row| ends.iter().any(|&column| is_alike(row.cell(column))))
    }
}
