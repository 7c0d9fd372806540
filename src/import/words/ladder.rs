//! Word ladders: from word to word of a list, a letter changed at each move.

use hashbrown::HashMap;

use crate::error::{Error, Problem, Result};
use crate::graph::Graph;
use crate::graph::builder::{check_moves, check_states};
use crate::graph::moves::Move;
use crate::import::report::at;
use crate::label::{self, LabelList, TextList};
use crate::limits::MAX_WORD_LETTERS;
use crate::memory;
use crate::message::{counted, quoted};

/// From the plainest to the least plain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spelling {
    LowerCase,
    Capital,
    Apostrophe,
}

pub(super) struct Ladder {
    /// Each word as folded, with the plainest way that it was spelled, and the line of that.
    words: HashMap<String, (Spelling, u64)>,
    length: Option<usize>,
    /// How many words of any length were offered, and how many of those had a capital.
    offered: u64,
    with_capitals: u64,
    /// The fewest and the most letters of any word offered.
    lengths: Option<(usize, usize)>,
}

impl Ladder {
    pub(super) fn new(length: Option<usize>) -> Self {
        let words = HashMap::new();
        Self { words, length, offered: 0, with_capitals: 0, lengths: None }
    }

    /// Takes `word`, folded, if it has the length that is wanted.
    pub(super) fn add(&mut self, word: &str, line: u64) -> Result<()> {
        let has_capital = word.contains(char::is_uppercase);
        self.offered += 1;
        self.with_capitals += u64::from(has_capital);
        let spelling = match (word.contains(['\'', '’']), has_capital) {
            (true, _) => Spelling::Apostrophe,
            (false, true) => Spelling::Capital,
            (false, false) => Spelling::LowerCase,
        };
        let word = label::fold(word);
        if word.contains(char::is_whitespace) {
            return Err(several_words(word.as_bytes()));
        }
        if word.is_empty() || word.contains(char::is_control) {
            return Err(not_a_word(word.as_bytes()));
        }
        let letters = word.chars().count();
        let (least, most) = self.lengths.unwrap_or((letters, letters));
        self.lengths = Some((least.min(letters), most.max(letters)));
        if self.length.is_some_and(|length| length != letters) {
            return Ok(());
        }
        if letters > MAX_WORD_LETTERS {
            let flaw = format!("has more letters than the limit of {MAX_WORD_LETTERS}");
            return Err(Error::bad(format!("{} {flaw}; remove it", quoted(word))));
        }
        self.words.try_reserve(1).map_err(|_| memory::refused(70 * self.words.len() as u64))?;
        let kept = self.words.entry(word).or_insert((spelling, line));
        *kept = (spelling, line).min(*kept);
        check_states(self.words.len())
    }

    /// Leaves out possessives and names, and says which there were.
    pub(super) fn keep_plain_words(&mut self) -> Option<Problem> {
        // In a list that is mostly capitals, a capital marks no name.
        let has_capitals = 2 * self.with_capitals > self.offered;
        let allowed = if has_capitals { Spelling::Capital } else { Spelling::LowerCase };
        let before = self.words.len();
        let left_out = self.words.extract_if(|_, (spelling, _)| *spelling > allowed);
        let (line, word) = left_out.map(|(word, (_, line))| (line, word)).min()?;
        let count = counted((before - self.words.len()) as u64, "word");
        let note =
            format!("left out {count} with an apostrophe or a capital, such as {}", quoted(word));
        Some(at(line, note).pass("all-words", "to keep them"))
    }

    pub(super) fn finish(self) -> Result<Graph> {
        if self.words.is_empty() {
            return Err(Error::bad(match self.length.zip(self.lengths) {
                Some((length, (least, most))) => format!(
                    "the list has no word of {}; its words have from {least} to {most}",
                    counted(length as u64, "letter")
                ),
                None => "the list has no words; give one on each line".into(),
            }));
        }
        let (mut words, mut texts) = (Vec::new(), TextList::default());
        memory::reserve(&mut words, self.words.len())?;
        words.extend(self.words.into_keys());
        words.sort_unstable();
        words.iter().try_for_each(|word| texts.try_push(word))?;
        let list = moves(&words)?;
        Graph::new("words", LabelList::Folded(texts), Vec::new(), list)
    }
}

pub(super) fn several_words(text: &[u8]) -> Error {
    Error::bad(format!("{} is more than one word; put one on each line", quoted(text)))
}

pub(super) fn not_a_word(text: &[u8]) -> Error {
    Error::bad(format!("{} is not a word; remove it", quoted(text)))
}

/// The moves among `words`, which are ascending: leftmost letter first, new letter by code point.
fn moves(words: &[String]) -> Result<Vec<Move>> {
    // For each word that has a letter at the place in hand: the text on either side of that letter.
    let (mut list, mut gaps) = (Vec::new(), Vec::new());
    memory::reserve(&mut gaps, words.len())?;
    for place in 0.. {
        gaps.clear();
        gaps.extend(words.iter().zip(0u32..).filter_map(|(word, state)| {
            let (at, letter) = word.char_indices().nth(place)?;
            Some(((&word[..at], &word[at + letter.len_utf8()..]), state))
        }));
        if gaps.is_empty() {
            break;
        }
        gaps.sort_unstable();
        for group in gaps.chunk_by(|one, other| one.0 == other.0) {
            let more = group.len().saturating_mul(group.len() - 1);
            check_moves(list.len().saturating_add(more))?;
            memory::reserve(&mut list, more)?;
            for &(_, from) in group {
                let others = group.iter().filter(|other| other.1 != from);
                list.extend(others.map(|&(_, to)| Move { from, to, name: 0 }));
            }
        }
    }
    Ok(list)
}
