//! Settles from a matrix's first rows whether it has labels, and whether it is a matrix at all.

use std::borrow::Cow;

use hashbrown::HashSet;

use crate::error::Result;
use crate::import::head::{Head, tokens, whole};
use crate::text::fields::{self, Cell, Separator};
use crate::text::header::names_both_ends;
use crate::text::number;

/// The lines in which to look for the separator, since a title may lack it.
const SEPARATOR_LINES: usize = 5;

type Cells = Vec<Vec<u8>>;

/// Where a matrix has its labels.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub has_header: bool,
    pub has_row_labels: bool,
    /// Whether the header has a cell above the rows' labels. R writes none.
    pub has_corner: bool,
}

pub(super) enum Likeness {
    /// The labels above are those beside the rows.
    Sure,
    /// It is a square of numbers such as a graph gives, but could be rows of edges.
    Likely,
    Unlike,
}

pub(super) fn is_skipped(line: &[u8]) -> bool {
    matches!(
        fields::trim(line),
        [] | [b'#' | b'%'] | [b'#' | b'%', b' ', ..] | [b'`', b'`', b'`', ..]
    ) || Separator::declared(line).is_some()
}

/// Tables in print have a dash where there is no number.
pub(super) fn is_blank(cell: &[u8]) -> bool {
    matches!(cell, b"" | b"-")
}

fn is_value(cell: &[u8]) -> bool {
    is_blank(cell) || number::decimal(cell).is_some()
}

/// In the margins, `NA` is a label.
fn is_cell(cell: &[u8]) -> bool {
    is_value(cell) || number::is_missing(cell)
}

fn is_zero(cell: &[u8]) -> bool {
    is_blank(cell) || number::decimal(cell) == Some(0.0)
}

/// Whether `line` gives the size of a matrix whose rows have `width` cells, perhaps with a label.
fn is_count(line: &[u8], width: usize) -> bool {
    let words = line.split(|byte| b",;".contains(byte)).flat_map(tokens);
    let sizes: Option<Vec<_>> = words.take(3).map(whole).collect();
    match sizes.as_deref() {
        Some(&[size @ (2..)]) => size == width as u64 || size.saturating_add(1) == width as u64,
        Some(&[rows @ (3..), columns]) => rows == columns && rows == width as u64,
        _ => false,
    }
}

/// The cells of `line`, empty ones too.
pub(super) fn cells(
    line: &[u8],
    separator: Separator,
) -> impl Iterator<Item = Result<Cow<'_, [u8]>>> {
    let trimmed = |Cell { raw, quoted }| Cell { raw: fields::trim(raw), quoted }.whole();
    fields::cells(line, separator).map(move |cell| cell.map(trimmed))
}

/// The first rows of a file.
pub(super) struct MatrixTop {
    pub separator: Separator,
    /// The lines above the first row that are titles, a count, or bare separators.
    pub titles: usize,
    rows: Vec<Cells>,
    /// Whether they are all its rows.
    is_whole: bool,
}

impl MatrixTop {
    pub(super) fn of(head: &Head) -> Self {
        let lines = || head.lines().filter(|line| !is_skipped(line));
        let own = lines().take(SEPARATOR_LINES).map(Separator::detect);
        let marked = own.filter(|&own| own != Separator::Blanks).last();
        let declared = head.lines().next().and_then(Separator::declared);
        let separator = declared.or(marked).unwrap_or(Separator::Blanks).for_columns();
        let split = |line| cells(line, separator).flatten().map(Vec::from).collect::<Cells>();
        let is_empty = |row: &[Vec<u8>]| row.iter().all(Vec::is_empty);
        let is_title =
            |row: &Cells| row.first().is_none_or(|first| !is_value(first) && is_empty(&row[1..]));

        // Bare separators below a title are spacing. With no title they are a row of blanks.
        let has_title = lines().next().is_some_and(|line| is_title(&split(line)));
        let is_above = |row: &Cells| has_title && (is_title(row) || is_empty(row));
        let mut titles = lines().map(split).take_while(is_above).count();
        let mut below = lines().skip(titles);
        if let (Some(first), Some(second)) = (below.next(), below.next()) {
            titles += usize::from(is_count(first, split(second).len()));
        }
        // Twice as many rows as columns is enough to show that a file is not square.
        let width = lines().nth(titles).map_or(0, |line| split(line).len());
        let mut rows: Vec<Cells> = lines().skip(titles).take(2 * width + 2).map(split).collect();
        while rows.len() > 1 && rows.pop_if(|row| is_empty(row)).is_some() {}
        Self { separator, titles, rows, is_whole: head.is_whole }
    }

    /// The first row, less any empty cells at its end, and the first cell of each row below it.
    fn top_and_side(&self) -> (&[Vec<u8>], Vec<&Vec<u8>>) {
        let Some((top, below)) = self.rows.split_first() else { return (&[], Vec::new()) };
        let width = top.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        (&top[..width], below.iter().filter_map(|row| row.first()).collect())
    }

    /// `None` if the first row and column are numbers that may or may not be labels.
    pub(super) fn margins(&self, has_header: Option<bool>) -> Option<Margins> {
        let (top, side) = self.top_and_side();
        let Some((corner, names)) = top.split_first() else {
            return Some(Margins { has_header: false, has_row_labels: false, has_corner: false });
        };
        let is_repeated = |names: &[Vec<u8>]| {
            !side.is_empty()
                && side.len() <= names.len()
                && side.iter().zip(names).all(|(a, b)| *a == b)
        };
        let text_beside = side.iter().any(|cell| !is_value(cell));
        let is_narrower = self.rows.get(1).is_some_and(|second| second.len() > self.rows[0].len());
        let lacks_corner = side.first() == Some(&corner) && (text_beside || is_narrower);
        let has_header = match has_header {
            Some(told) => told,
            None if !names.iter().all(|name| is_value(name)) => true,
            None if !is_value(corner) => !text_beside,
            None if corner.is_empty() && is_repeated(names) => self.are_numbers_labels(names)?,
            None => is_narrower && is_repeated(top),
        };
        let has_row_labels = text_beside
            || has_header && (corner.is_empty() || lacks_corner || is_repeated(names))
            || !has_header && !is_value(corner);
        Some(Margins { has_header, has_row_labels, has_corner: has_row_labels && !lacks_corner })
    }

    /// A symmetric matrix with a blank diagonal also starts with a blank, and repeats its first row
    /// in its first column.
    fn are_numbers_labels(&self, names: &[Vec<u8>]) -> Option<bool> {
        let ids: Option<Vec<u64>> = names.iter().map(|name| whole(name)).collect();
        let Some(ids) = ids.filter(|ids| ids.iter().collect::<HashSet<_>>().len() == ids.len())
        else {
            return Some(false);
        };
        let counts_up =
            ids.len() > 2 && ids.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        let has_diagonal = self.rows[1].get(1).is_some_and(|cell| !cell.is_empty());
        (counts_up || has_diagonal).then_some(true)
    }

    pub(super) fn likeness(&self, has_header: Option<bool>) -> Likeness {
        let Some(margins) = self.margins(has_header) else { return Likeness::Likely };
        let (top, side) = self.top_and_side();
        let names = top.get(usize::from(margins.has_corner)..).unwrap_or_default();
        let rows = self.rows.iter().skip(margins.has_header.into());
        let values: Vec<_> =
            rows.map(|row| row.get(margins.has_row_labels.into()..).unwrap_or_default()).collect();
        let Some(width) = values.first().map(|row| row.len()) else { return Likeness::Unlike };
        let all = || values.iter().copied().flatten();
        let at = |row: usize, column: usize| values[row].get(column).map_or(&[][..], |cell| cell);
        let has_no_loops = (0..values.len()).all(|place| is_zero(at(place, place)));
        let is_square =
            |size| if self.is_whole { values.len() == size } else { values.len() <= size };

        if margins.has_header && margins.has_row_labels {
            let known: HashSet<_> = names.iter().collect();
            let are_alike =
                2 * side.iter().filter(|label| known.contains(**label)).count() > side.len();
            let numbers = all().filter(|cell| number::decimal(cell).is_some()).count();
            let has_numbers = numbers > all().filter(|cell| !is_cell(cell)).count();
            let is_distinct = match names.iter().filter(|name| is_value(name)).count() {
                // With a row too few or too many, it is still a matrix, and is refused as one.
                0 if names.len() > 2 => values.len() <= 2 * names.len(),
                0 => names.len() == 2 && is_square(2),
                // The first of some edges has numbers, and pandas numbers an edge list's margins.
                _ => {
                    is_square(names.len()) && (names.len() > 3 || names.len() == 3 && has_no_loops)
                }
            };
            // An adjacency list's lines start with the targets of its first, but are ragged.
            let is_even = self.separator != Separator::Blanks
                || values.iter().all(|row| row.len() == names.len());
            if are_alike && has_numbers && is_distinct && is_even {
                return Likeness::Sure;
            }
        }
        let is_symmetric = || {
            (0..values.len()).all(|row| (0..row).all(|column| at(row, column) == at(column, row)))
        };
        let is_binary = || all().all(|cell| is_zero(cell) || number::decimal(cell) == Some(1.0));
        let is_likely = width > 2
            && !names_both_ends(&top.join(&b','))
            && is_square(width)
            && values.iter().all(|row| row.len() == width)
            && all().all(|cell| is_cell(cell))
            && (has_no_loops || width > 3 && values.len() > 3 && (is_symmetric() || is_binary()));
        if is_likely { Likeness::Likely } else { Likeness::Unlike }
    }
}
