//! Plain word lists: a word on each line, perhaps with a header and with counts beside it.

use super::ladder::{Ladder, not_a_word, several_words};
use crate::error::Result;
use crate::import::report::Notes;
use crate::text::fields::{self, Field, Separator};
use crate::text::lines::{self, Lines};
use crate::text::number::is_count;
use crate::text::top::{Given, Top};

/// Lists are often cut from source code, with its comments and its quotes.
const COMMENT_MARKS: [&str; 4] = ["//", "/*", "* ", "*/"];
const QUOTES: [[&str; 2]; 4] = [["'", "'"], ["`", "`"], ["“", "”"], ["‘", "’"]];

pub(super) fn read(
    lines: &mut Lines,
    header: Option<bool>,
    ladder: &mut Ladder,
    notes: &mut Notes,
) -> Result<()> {
    let given =
        Given { header, comment_marks: &COMMENT_MARKS, has_lone_labels: true, ..Given::default() };
    let top = Top::read(lines, given)?;
    let (header, named) = top.words_header().unzip();
    let below = top.below(header).iter();
    let rows: Vec<_> = below.map(|row| fields::of(&row.text, row.separator)).collect();
    let width = match header {
        Some(header) => header.fields.len().max(1),
        // One `catch 22` among plain words is no column of counts.
        None if 2 * rows.iter().filter(|row| row.len() > 1).count() > rows.len() => {
            rows[0].len().max(2)
        }
        None => 1,
    };
    let cells_of = |column| rows.iter().filter_map(move |row| row.get::<usize>(column));
    let has_words = |&column: &usize| cells_of(column).any(|cell| !is_count(&cell.bytes));
    let column = named.flatten().or_else(|| (0..width).find(has_words)).unwrap_or(0);
    // One word in apostrophes, such as `'n'`, is spelled so.
    let quotes = QUOTES.into_iter().find(|&quotes| {
        2 * cells_of(column).filter(|cell| inside(&cell.text(), quotes).is_some()).count()
            > rows.len()
    });
    notes.format = "a word list".into();
    notes.say_header(header.map(|header| header.line));
    if width > 1 {
        let name = |column: usize| match header.map_or(&[][..], |header| header.cell(column)) {
            [] => (column + 1).to_string().into_bytes(),
            name => name.into(),
        };
        let left: Vec<_> = (0..width).filter(|&other| other != column).map(name).collect();
        notes.say_columns("used column", &[name(column)]);
        notes.say_columns("left column", &left);
    }
    top.rewind(lines, header, None);
    lines.each(|line, number| {
        if lines::is_skipped(line) || lines::has_mark(line, &COMMENT_MARKS) {
            return Ok(());
        }
        let (text, mut cells) = (without_comment(lines::utf8(line)?), Vec::new());
        let separator = Separator::choose(top.declared, text);
        let has_columns = header.is_some() && separator == Separator::Tabs;
        fields::split(
            text,
            if has_columns { separator.for_columns() } else { separator },
            &mut cells,
        )?;
        let is_second_word =
            |(place, cell): (usize, &Field)| place != column && !is_count(&cell.bytes);
        if cells.len() > width || header.is_none() && cells.iter().enumerate().any(is_second_word) {
            return Err(several_words(line));
        }
        match cells.get(column).filter(|word| !lines::is_spreadsheet_error(&word.bytes)) {
            Some(word) => {
                let word = lines::utf8(&word.bytes)?;
                let word = quotes.and_then(|quotes| inside(word, quotes)).unwrap_or(word);
                ladder.add(word, number)
            }
            None if cells.is_empty() => Ok(()),
            None => Err(not_a_word(line)),
        }
    })
}

fn without_comment(line: &str) -> &[u8] {
    let slashes = line.as_bytes().windows(3).position(|three| three == b" //");
    let line = &line.as_bytes()[..slashes.unwrap_or(line.len())];
    fields::before_comment(line).unwrap_or(line)
}

fn inside<'a>(word: &'a str, [open, close]: [&str; 2]) -> Option<&'a str> {
    word.strip_prefix(open)?.strip_suffix(close)
}
