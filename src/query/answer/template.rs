//! Bulk answers as runs of ready-made pieces, each written by one copy of a fixed length.
//!
//! Answers are first listed as numbers of pieces, and the list is then copied out with no branch on
//! where one ends. It serves where every word is short and its format takes it as it is.

use super::sheet::Sheet;
use crate::error::Result;
use crate::label::{Label, Labels, Pair};
use crate::query::Field;
use crate::route::{NO_PATH, Routes};
use crate::simd::in_fours;
use crate::text::spell::Syntax;

/// A text, padded, and in the last byte how far it moves the end of the output, as a signed number.
type Piece = [u8; PIECE];
const PIECE: usize = 16;
/// Past this many labels or names, their pieces would take more memory than they are worth.
const MOST_WORDS: usize = 1 << 18;
/// Distances from this up have no piece.
const FAR: u32 = 1024;
/// Words listed at once. Most paths are shorter, and so take no branch on their length.
const RUN: usize = 16;
/// Pieces listed before they are copied out. With their bytes they fit the L1 cache.
const LISTED: usize = 2048;

/// A part of an answer's shape. A text, which may be empty, follows each of the others.
#[derive(Clone)]
pub(super) enum Part {
    Text(Vec<u8>),
    Source,
    Target,
    Field(Field),
}

/// What varies between answers. The single values come first, and are picked out of an array, since
/// a jump by a table is slow where the CPU may not predict it.
#[derive(Clone, Copy, PartialEq)]
enum Blank {
    None,
    Source,
    Target,
    Distance,
    Predecessor,
    Next,
    Moves,
    Path,
}

/// A blank, and the piece that its value 0 stands for.
type Op = (Blank, u32);

/// Labels or names, and what stands between two of them.
pub(super) struct Words<'a> {
    pub words: Labels<'a>,
    pub gap: &'a [u8],
}

pub(super) struct Template {
    /// The distances, then the words, each with its gap, and then the fixed texts.
    pieces: Vec<Piece>,
    /// For a pair with no path, for one at distance 0, and for any other.
    shapes: [Vec<Op>; 3],
    shows_neighbours: bool,
}

/// How far a batch has been written.
#[derive(Default, Clone, Copy)]
pub(super) struct Cursor {
    pub pair: usize,
    /// The place in `Routes` of that pair's path.
    pub place: usize,
}

fn piece(text: &[u8], gap: &[u8]) -> Option<Piece> {
    let (mut piece, len) = ([0; PIECE], text.len() + gap.len());
    piece.iter_mut().zip(text.iter().chain(gap)).for_each(|(to, from)| *to = *from);
    piece[PIECE - 1] = len as u8;
    (len < PIECE).then_some(piece)
}

impl Template {
    /// The room that `write` needs.
    pub(super) const ROOM: usize = PIECE * (LISTED + 1);

    pub(super) fn new(
        shapes: [Vec<Part>; 3],
        labels: Words,
        names: Words,
        syntax: Syntax,
    ) -> Option<Self> {
        // A lone value carries the first byte of what usually follows it, which saves a piece.
        let usual = &shapes[2];
        let follower = |is_it: fn(&Part) -> bool| match usual
            .iter()
            .position(is_it)
            .and_then(|at| usual.get(at + 1))
        {
            Some(Part::Text(text)) => &text[..text.len().min(1)],
            _ => &[],
        };
        let is_label = |part: &Part| {
            !matches!(part, Part::Text(_) | Part::Field(Field::Moves | Field::Distance))
        };
        let has_path = usual.iter().any(|part| matches!(part, Part::Field(Field::Path)));
        let labels =
            Words { gap: if has_path { labels.gap } else { follower(is_label) }, ..labels };
        let distance_gap = follower(|part| matches!(part, Part::Field(Field::Distance)));
        let mut digits = itoa::Buffer::new();
        let mut pieces = (0..FAR)
            .map(|distance| piece(digits.format(distance).as_bytes(), distance_gap))
            .collect::<Option<Vec<_>>>()?;
        let mut add = |Words { words, gap }: &Words, is_used: fn(&Part) -> bool| {
            let first = pieces.len() as u32;
            let count = if usual.iter().any(is_used) { words.len() } else { 0 };
            for word in 0..Some(count).filter(|&count| count <= MOST_WORDS)? {
                let text = match words.at(word) {
                    Label::Number(number) => digits.format(number),
                    Label::Text(text) => Some(text).filter(|text| !syntax.changes(text))?,
                };
                pieces.push(piece(text.as_bytes(), gap)?);
            }
            Some(first)
        };
        let first_label = add(&labels, is_label)?;
        let first_name = add(&names, |part| matches!(part, Part::Field(Field::Moves)))?;
        let shows_neighbours =
            usual.iter().any(|part| matches!(part, Part::Field(Field::Predecessor | Field::Next)));
        let mut template = Self { pieces, shapes: Default::default(), shows_neighbours };
        for (case, parts) in shapes.iter().enumerate() {
            // What the last word has written after itself.
            let mut gap = &[][..];
            for part in parts {
                let op;
                (op, gap) = match part {
                    Part::Text(text) => {
                        template.add_text(case, std::mem::take(&mut gap), text)?;
                        continue;
                    }
                    Part::Source => ((Blank::Source, first_label), labels.gap),
                    Part::Target => ((Blank::Target, first_label), labels.gap),
                    Part::Field(Field::Distance) => ((Blank::Distance, 0), distance_gap),
                    Part::Field(Field::Moves) => ((Blank::Moves, first_name), names.gap),
                    Part::Field(Field::Path) => ((Blank::Path, first_label), labels.gap),
                    Part::Field(Field::Predecessor) => {
                        ((Blank::Predecessor, first_label), labels.gap)
                    }
                    Part::Field(Field::Next) => ((Blank::Next, first_label), labels.gap),
                    Part::Field(Field::Count) => return None,
                };
                template.shapes[case].push(op);
            }
        }
        Some(template)
    }

    /// Adds the `text` that follows a word, whose `gap` starts it or is taken back.
    fn add_text(&mut self, case: usize, gap: &[u8], text: &[u8]) -> Option<()> {
        let rest = text.strip_prefix(gap);
        if rest.is_none() {
            self.add_piece(case, [(gap.len() as u8).wrapping_neg(); PIECE])?;
        }
        let mut parts = rest.unwrap_or(text).chunks(PIECE - 1);
        parts.try_for_each(|text| self.add_piece(case, piece(text, b"")?))
    }

    fn add_piece(&mut self, case: usize, piece: Piece) -> Option<()> {
        self.shapes[case].push((Blank::None, self.pieces.len() as u32));
        self.pieces.push(piece);
        // An answer of this shape then fits the list, with its paths or not at all.
        (self.shapes[case].len() < LISTED / 8).then_some(())
    }

    /// Writes answers from `cursor` on, until one is too long or `room` may be full, and gives their
    /// bytes. With `hops`, `routes` has distances alone.
    #[inline(never)]
    pub(super) fn write(
        &self,
        pairs: &[Pair],
        routes: &Routes,
        hops: Option<&[u32]>,
        cursor: &mut Cursor,
        room: &mut [u8],
    ) -> usize {
        let (mut list, mut listed) = ([0; LISTED], 0);
        let found = pairs.iter().zip(&routes.distances).skip(cursor.pair);
        let Cursor { pair: mut number, mut place } = *cursor;
        for (&pair, &distance) in found {
            let hop = || hops.map(|hops| hops.get(number).map_or(0, |&hop| hop));
            let Some(end) = self.list(pair, distance, (routes, place), hop, &mut list, listed)
            else {
                break;
            };
            (listed, number, place) = (end, number + 1, place + Routes::places(distance));
        }
        *cursor = Cursor { pair: number, place };
        copy(&self.pieces, &list[..listed], room)
    }

    /// Lists one answer's pieces at `end`, and gives the new end.
    #[inline(always)]
    fn list(
        &self,
        pair: Pair,
        distance: u32,
        (routes, place): (&Routes, usize),
        hop: impl Fn() -> Option<u32>,
        list: &mut [u32; LISTED],
        mut end: usize,
    ) -> Option<usize> {
        let (moves, case) = (
            distance as usize,
            usize::from(distance != NO_PATH) + usize::from((1..NO_PATH).contains(&distance)),
        );
        if (FAR..NO_PATH).contains(&distance) {
            return None;
        }
        let state = |at: usize| hop().or_else(|| routes.states.get(at).copied()).unwrap_or(0);
        let mut values = [0, pair.0.0, pair.1.0, distance, 0, 0, 0, 0];
        if self.shows_neighbours {
            values[Blank::Predecessor as usize] = state(place.wrapping_add(moves).wrapping_sub(1));
            values[Blank::Next as usize] = state(place + 1);
        }
        for &(blank, first) in &self.shapes[case] {
            if (blank as usize) < Blank::Moves as usize {
                *list.get_mut(end)? = first + values[blank as usize];
                end += 1;
            } else {
                let (words, count) = if blank == Blank::Path {
                    (&routes.states, moves + 1)
                } else {
                    (&routes.names, moves)
                };
                end += list_words(&words[place..], count, first, &mut list[end..])?;
            }
        }
        Some(end)
    }
}

/// Lists the pieces of `count` of `words`, and perhaps of more.
#[inline(always)]
fn list_words(words: &[u32], count: usize, first: u32, list: &mut [u32]) -> Option<usize> {
    match words.first_chunk::<RUN>().filter(|_| count <= RUN) {
        Some(run) => *list.first_chunk_mut()? = run.map(|word| first.wrapping_add(word)),
        None => {
            list.get_mut(..count)?.iter_mut().zip(words).for_each(|(to, word)| *to = first + word)
        }
    }
    Some(count)
}

#[inline(never)]
fn copy(pieces: &[Piece], list: &[u32], room: &mut [u8]) -> usize {
    let (room, mut end) = (&mut room[..Template::ROOM], 0usize);
    in_fours(
        list.len(),
        #[inline(always)]
        |at| {
            let piece = &pieces[list[at] as usize];
            (piece, piece[PIECE - 1] as i8)
        },
        #[inline(always)]
        |(piece, advance)| {
            // The remainder changes nothing, and spares two tests.
            room[end % (PIECE * LISTED)..][..PIECE].copy_from_slice(piece);
            end = end.wrapping_add_signed(advance.into());
        },
    );
    end
}

/// Distances alone as text, where a line takes so little time that listing its pieces would show.
pub(super) struct DistanceLines(Box<[Piece; 256]>);

impl DistanceLines {
    pub(super) fn new(no_path: &str) -> Option<Self> {
        let (mut lines, mut digits) =
            (Box::new([piece(no_path.as_bytes(), b"\n")?; 256]), itoa::Buffer::new());
        for (distance, line) in (0u32..).zip(&mut lines[1..]) {
            *line = piece(digits.format(distance).as_bytes(), b"\n")?;
        }
        Some(Self(lines))
    }

    /// Writes a line for each of `distances`, if it has them all, and says whether it did.
    #[inline(never)]
    pub(super) fn write(&self, distances: &[u32], sheet: &mut Sheet) -> Result<bool> {
        // No path is all ones, which this takes round to the first line.
        let place = |distance: u32| distance.wrapping_add(1);
        if distances.iter().fold(0, |bits, &distance| bits | place(distance)) >= 256 {
            return Ok(false);
        }
        let (lines, room, mut end) = (&*self.0, sheet.room(PIECE * distances.len())?, 0);
        let line = |at: usize| &lines[place(distances[at]) as usize % 256];
        in_fours(
            distances.len(),
            |at| (line(at), line(at)[PIECE - 1]),
            |(line, length)| {
                room[end..end + PIECE].copy_from_slice(line);
                end += usize::from(length);
            },
        );
        sheet.advance(end);
        Ok(true)
    }
}
