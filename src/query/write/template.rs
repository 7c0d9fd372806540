//! Bulk answers as runs of ready-made pieces, each written by one copy of a fixed length.
//!
//! Answers are first listed as numbers of pieces, and the list is then copied out with no branch on
//! where one ends. It serves where every word is short and its format takes it as it is.

use super::shape::{AnswerShape, Part, case_of};
use crate::error::Result;
use crate::label::{Label, Labels, Pair, Texts};
use crate::query::Field;
use crate::query::answers::{Answers, Cursor};
use crate::query::output::TextBuffer;
use crate::route::NO_PATH;
use crate::simd::in_fours;
use crate::text::decimal::{DECIMAL_ROOM, decimal_into};
use crate::text::spell::Syntax;
use crate::weight::Scale;

/// A text, padded, and in the last byte how far it moves the end of the output, as a signed number.
pub(super) type Piece = [u8; PIECE];
pub(super) const PIECE: usize = 16;
/// Past this many labels or names, their pieces would take more memory than they are worth.
const MOST_WORDS: usize = 1 << 18;
/// Numbers of steps from this up have no piece.
const FAR: u32 = 1024;
/// Words listed at once. Most paths are shorter, and so take no branch on their length.
const WORDS_AT_ONCE: usize = 16;
/// Pieces listed before they are copied out. With their bytes they fit the L1 cache.
const LISTED: usize = 2048;

/// The room that their bytes may need.
const ROOM: usize = PIECE * (LISTED + 1);

/// What varies between answers. The single values come first, and are picked out of an array, since
/// a jump by a table is slow where the CPU may not predict it.
#[derive(Clone, Copy, PartialEq)]
enum Blank {
    None,
    Source,
    Target,
    Steps,
    Predecessor,
    Next,
    Moves,
    Path,
    Weight,
}

pub(super) struct Template {
    /// The numbers of steps and the words, each with its gap, then the bytes of a decimal, and
    /// then the fixed texts.
    pieces: Vec<Piece>,
    /// As in the shape: each blank, with the piece that its value 0 stands for.
    cases: [Vec<(Blank, u32)>; 3],
    shows_neighbours: bool,
    scale: Scale,
}

pub(super) fn piece(text: &[u8], gap: &[u8]) -> Option<Piece> {
    let (mut piece, len) = ([0; PIECE], text.len() + gap.len());
    piece.iter_mut().zip(text.iter().chain(gap)).for_each(|(to, from)| *to = *from);
    piece[PIECE - 1] = len as u8;
    (len < PIECE).then_some(piece)
}

impl Template {
    pub(super) fn new(
        shape: &AnswerShape,
        labels: Option<Labels>,
        names: Texts,
        syntax: Syntax,
        scale: Option<Scale>,
    ) -> Option<Self> {
        // A lone value carries the first byte of what usually follows it, which saves a piece.
        let usual = &shape.cases[2];
        let follower = |is_it: fn(&Part) -> bool| match usual
            .iter()
            .position(is_it)
            .and_then(|at| usual.get(at + 1))
        {
            Some(Part::Text(text)) => &text[..text.len().min(1)],
            _ => &[],
        };
        let is_label = |part: &Part| {
            !matches!(
                part,
                Part::Text(_) | Part::Field(Field::Moves | Field::Distance | Field::Steps)
            )
        };
        let has_path = usual.iter().any(|part| matches!(part, Part::Field(Field::Path)));
        let label_gap = if has_path { shape.path.gap.as_bytes() } else { follower(is_label) };
        let name_gap = shape.moves.gap.as_bytes();
        let steps_gap =
            follower(|part| matches!(part, Part::Field(Field::Distance | Field::Steps)));
        let mut digits = itoa::Buffer::new();
        let mut pieces = (0..FAR)
            .map(|steps| piece(digits.format(steps).as_bytes(), steps_gap))
            .collect::<Option<Vec<_>>>()?;
        let mut add = |words: Option<Labels>, gap: &[u8], is_used: fn(&Part) -> bool| {
            let first = pieces.len() as u32;
            let count = if usual.iter().any(is_used) { words?.len() } else { 0 };
            for word in 0..Some(count).filter(|&count| count <= MOST_WORDS)? {
                let text = match words?.at(word) {
                    Label::Number(number) => digits.format(number),
                    Label::Text(text) => {
                        Some(text).filter(|text| !syntax.changes(text.as_bytes()))?
                    }
                };
                pieces.push(piece(text.as_bytes(), gap)?);
            }
            Some(first)
        };
        let first_label = add(labels, label_gap, is_label)?;
        let first_name = add(Some(Labels::Texts(names)), name_gap, |part| {
            matches!(part, Part::Field(Field::Moves))
        })?;
        // A weighted distance is listed byte by byte.
        let first_byte = pieces.len() as u32 - u32::from(b'.');
        pieces.extend((b'.'..=b'9').filter_map(|byte| piece(&[byte], b"")));
        let shows_neighbours =
            usual.iter().any(|part| matches!(part, Part::Field(Field::Predecessor | Field::Next)));
        let mut template = Self {
            pieces,
            cases: Default::default(),
            shows_neighbours,
            scale: scale.unwrap_or_default(),
        };
        for (case, parts) in shape.cases.iter().enumerate() {
            // What the last word has written after itself.
            let mut gap = &[][..];
            for part in parts {
                let op;
                (op, gap) = match part {
                    Part::Text(text) => {
                        template.add_text(case, std::mem::take(&mut gap), text)?;
                        continue;
                    }
                    Part::Source => ((Blank::Source, first_label), label_gap),
                    Part::Target => ((Blank::Target, first_label), label_gap),
                    Part::Field(Field::Distance) if scale.is_some() => {
                        ((Blank::Weight, first_byte), &[][..])
                    }
                    Part::Field(Field::Distance | Field::Steps) => ((Blank::Steps, 0), steps_gap),
                    Part::Field(Field::Moves) => ((Blank::Moves, first_name), name_gap),
                    Part::Field(Field::Path) => ((Blank::Path, first_label), label_gap),
                    Part::Field(Field::Predecessor) => {
                        ((Blank::Predecessor, first_label), label_gap)
                    }
                    Part::Field(Field::Next) => ((Blank::Next, first_label), label_gap),
                    Part::Field(Field::Count | Field::Along) | Part::Sum(_) => return None,
                };
                template.cases[case].push(op);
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
        self.cases[case].push((Blank::None, self.pieces.len() as u32));
        self.pieces.push(piece);
        // An answer of this shape then fits the list, with its paths or not at all.
        (self.cases[case].len() < LISTED / 8).then_some(())
    }

    /// Writes answers from `at` on, until one is too long or the list is full, and gives the place
    /// of the next.
    #[inline(never)]
    pub(super) fn write(
        &self,
        pairs: &[Pair],
        answers: &Answers,
        mut at: Cursor,
        buffer: &mut TextBuffer,
    ) -> Result<Cursor> {
        let (mut list, mut listed) = ([0; LISTED], 0);
        for (&pair, &steps) in pairs.iter().zip(&answers.routes.steps).skip(at.pair) {
            let Some(end) = self.list(pair, steps, answers, at, &mut list, listed) else { break };
            (listed, at) = (end, at.after(steps));
        }
        let written = copy(&self.pieces, &list[..listed], buffer.room(ROOM)?);
        buffer.advance(written);
        Ok(at)
    }

    /// Lists one answer's pieces at `end`, and gives the new end.
    #[inline(always)]
    fn list(
        &self,
        pair: Pair,
        steps: u32,
        answers: &Answers,
        at: Cursor,
        list: &mut [u32; LISTED],
        mut end: usize,
    ) -> Option<usize> {
        if (FAR..NO_PATH).contains(&steps) {
            return None;
        }
        let mut values = [0, pair.0.0, pair.1.0, steps, 0, 0, 0, 0];
        if self.shows_neighbours && (1..NO_PATH).contains(&steps) {
            [values[Blank::Predecessor as usize], values[Blank::Next as usize]] =
                answers.predecessor_and_next(at, steps);
        }
        for &(blank, first) in &self.cases[case_of(steps)] {
            if (blank as usize) < Blank::Moves as usize {
                *list.get_mut(end)? = first + values[blank as usize];
                end += 1;
            } else if blank == Blank::Weight {
                end += self.list_weight(answers.costs[at.pair], first, &mut list[end..])?;
            } else {
                let (words, count) = match blank {
                    Blank::Path => (&answers.routes.states, steps as usize + 1),
                    _ => (&answers.routes.names, steps as usize),
                };
                end += list_words(&words[at.path..], count, first, &mut list[end..])?;
            }
        }
        Some(end)
    }

    #[inline(never)]
    fn list_weight(&self, cost: u64, first: u32, list: &mut [u32]) -> Option<usize> {
        let mut text = [0; DECIMAL_ROOM];
        let length = decimal_into(&mut text, self.scale.units(cost), self.scale.decimals);
        list_words(&text.map(u32::from), length, first, list)
    }
}

/// Lists the pieces of `count` of `words`, and perhaps of more.
#[inline(always)]
fn list_words(words: &[u32], count: usize, first: u32, list: &mut [u32]) -> Option<usize> {
    match words.first_chunk::<WORDS_AT_ONCE>().filter(|_| count <= WORDS_AT_ONCE) {
        Some(run) => *list.first_chunk_mut()? = run.map(|word| first.wrapping_add(word)),
        None => {
            list.get_mut(..count)?.iter_mut().zip(words).for_each(|(to, word)| *to = first + word)
        }
    }
    Some(count)
}

#[inline(never)]
fn copy(pieces: &[Piece], list: &[u32], room: &mut [u8]) -> usize {
    let (room, mut end) = (&mut room[..ROOM], 0usize);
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
