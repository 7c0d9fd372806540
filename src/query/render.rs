//! Looks pairs up and writes their answers.

use super::row::{IMPOSSIBLE, Row, Style};
use super::rowwise::Rowwise;
use super::{Format, Show};
use crate::error::Damage;
use crate::table::batch::{BATCH_PAIRS, Pair, Walker};
use crate::table::cells::NO_PATH;
use crate::table::index::Texts;
use crate::table::{Table, walk};

/// What stands between the moves of an answer.
pub(crate) fn move_gap(names: Texts) -> &'static str {
    if names.iter().all(|name| name.chars().nth(1).is_none()) { "" } else { " " }
}

pub(crate) struct Renderer {
    style: Style,
    move_gap: &'static str,
    /// The names of the moves, if each is one byte.
    letters: Option<Vec<u8>>,
    walker: Walker,
    /// The fewest pairs to take row by row, for as long as that works.
    rowwise_from: Option<usize>,
    rowwise: Option<Rowwise>,
}

impl Renderer {
    pub(crate) fn new(table: &Table, style: Style) -> Self {
        let names = table.index().names;
        let letter = |name: &str| name.bytes().next().filter(|_| name.len() == 1);
        let letters: Option<Vec<u8>> = names.iter().map(letter).collect();
        let in_letters =
            letters.as_ref().filter(|_| (style.show, style.format) == (Show::Moves, Format::Text));
        let rowwise_from = in_letters.and_then(|letters| Rowwise::least_pairs(table, letters));
        Self {
            style,
            move_gap: move_gap(names),
            letters,
            walker: Walker::default(),
            rowwise_from,
            rowwise: None,
        }
    }

    /// The size from which a batch of pairs is answered faster than the same pairs in small ones.
    pub(crate) fn large_batch(&self) -> Option<usize> {
        self.rowwise_from
    }

    /// Appends the answers to the first pairs, at least one, and says how many those were. The next
    /// call must bring the rest. After an error, what it has appended is of no use.
    pub(crate) fn render(
        &mut self,
        table: &Table,
        pairs: &[Pair],
        out: &mut Vec<u8>,
    ) -> Result<usize, Damage> {
        if let Some(done) = self.render_rowwise(table, pairs, out) {
            return Ok(done);
        }
        let pairs = &pairs[..pairs.len().min(BATCH_PAIRS)];
        let (index, style, gap) = (table.index(), self.style, self.move_gap);
        match (style.show, style.format, &self.letters) {
            (Show::Distance, Format::Text, _) => distance_lines(table, pairs, out)?,
            (Show::Moves, Format::Text, Some(letters)) => {
                return letter_lines(table, &mut self.walker, letters, pairs, out);
            }
            (Show::Distance, ..) => table.each_distance(pairs, |pair, distance| {
                Row::start(out, style, &index, pair, distance).finish();
            })?,
            (Show::Predecessor, ..) => {
                let cells = table.cells();
                for (&pair, &cell) in pairs.iter().zip(cells.gather(pairs, &mut [0; BATCH_PAIRS])?)
                {
                    let hop = walk::last_hop(&cells, &index, pair.0, pair.1, cell)?;
                    let mut row = Row::start(out, style, &index, pair, hop.map(|hop| hop.distance));
                    row.predecessor(&index, hop.map(|hop| hop.predecessor));
                    row.finish();
                }
            }
            (Show::Moves | Show::Path, ..) => {
                return self.walker.routes(table, pairs, |pair, route| {
                    let mut row =
                        Row::start(out, style, &index, pair, route.map(|route| route.distance()));
                    row.route(&index, route, gap);
                    row.finish();
                });
            }
        }
        Ok(pairs.len())
    }

    fn render_rowwise(
        &mut self,
        table: &Table,
        pairs: &[Pair],
        out: &mut Vec<u8>,
    ) -> Option<usize> {
        if !self.rowwise.as_ref().is_some_and(Rowwise::has_answers) {
            let least = self.rowwise_from.take_if(|least| pairs.len() >= *least)?;
            if self.rowwise.is_none() {
                self.rowwise = Rowwise::new(table, self.letters.as_ref()?);
            }
            self.rowwise.as_mut()?.solve(table, pairs)?;
            self.rowwise_from = Some(least);
        }
        Some(self.rowwise.as_mut()?.write(pairs, out))
    }
}

/// Distances as text. A short one is copied from a list, with no branch on its length.
fn distance_lines(table: &Table, pairs: &[Pair], out: &mut Vec<u8>) -> Result<(), Damage> {
    const LINES: [[u8; 4]; 100] = {
        let (mut lines, mut distance) = ([[0; 4]; 100], 0);
        while distance < 100 {
            let (tens, ones) = (b'0' + distance / 10, b'0' + distance % 10);
            lines[distance as usize] =
                if distance < 10 { [ones, b'\n', 0, 2] } else { [tens, ones, b'\n', 3] };
            distance += 1;
        }
        lines
    };
    let (mut distances, mut lines, mut end) = ([0; BATCH_PAIRS], [0; 4 * BATCH_PAIRS], 0);
    for &distance in table.cells().distances(pairs, &mut distances)? {
        if let Some(line) = LINES.get(distance as usize) {
            lines[end..end + 4].copy_from_slice(line);
            end += usize::from(line[3]);
        } else {
            out.extend_from_slice(&lines[..std::mem::take(&mut end)]);
            long_line(out, distance);
        }
    }
    out.extend_from_slice(&lines[..end]);
    Ok(())
}

#[inline(never)]
fn long_line(out: &mut Vec<u8>, distance: u32) {
    let mut digits = itoa::Buffer::new();
    let text = if distance == NO_PATH { IMPOSSIBLE } else { digits.format(distance) };
    out.extend_from_slice(text.as_bytes());
    out.push(b'\n');
}

/// Moves of one byte each, as text. The distance gives a line's length, so each step of a walk
/// writes its letter straight into place.
fn letter_lines(
    table: &Table,
    walker: &mut Walker,
    letters: &[u8],
    pairs: &[Pair],
    out: &mut Vec<u8>,
) -> Result<usize, Damage> {
    let (start, mut length, mut impossible) = (out.len(), 0, Vec::new());
    let done = walker.start(table, pairs, |distance| {
        let place = length;
        if distance.is_none() {
            impossible.push(place);
        }
        length += 1 + distance.map_or(IMPOSSIBLE.len(), |distance| distance as usize);
        place
    })?;
    out.resize(start + length, b'\n');
    let (lines, index) = (&mut out[start..], table.index());
    for place in impossible {
        lines[place..][..IMPOSSIBLE.len()].copy_from_slice(IMPOSSIBLE.as_bytes());
    }
    walker.walks().finish(&table.cells(), &index, |place, number| {
        lines[place] = letters[index.move_names.at(number) as usize];
    })?;
    Ok(done)
}
