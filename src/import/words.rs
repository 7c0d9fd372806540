//! Word ladders: from word to word of a list, a letter changed at each move.

use std::collections::{HashMap, HashSet};

use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::graph::builder::{COUNTED_STATES, check_moves, check_states};
use crate::graph::moves::Move;
use crate::label;
use crate::label::LabelList;
use crate::limits::MAX_WORD_LETTERS;
use crate::message::shown;
use crate::message::{counted, quoted};
use crate::text::fields::{self, Separator};
use crate::text::{Input, lines};

/// The ladder of the words in `input`, or of those that have `length` letters.
pub fn read(input: Input, length: Option<usize>) -> Result<Graph> {
    let name = shown(&input.name);
    let (mut words, mut lengths) = (HashSet::new(), None::<(usize, usize)>);
    lines::each_line(input, |line, _| {
        let Some(word) = word_on(line)? else { return Ok(()) };
        let letters = word.chars().count();
        let (least, most) = lengths.unwrap_or((letters, letters));
        lengths = Some((least.min(letters), most.max(letters)));
        if length.is_some_and(|length| length != letters) {
            return Ok(());
        }
        if letters > MAX_WORD_LETTERS {
            let limit = format!("has more letters than the limit of {MAX_WORD_LETTERS}; remove it");
            return Err(Error::Invalid(format!("{} {limit}", quoted(word))));
        }
        words.insert(word);
        if words.len() < COUNTED_STATES { Ok(()) } else { check_states(words.len()) }
    })?;
    check_states(words.len())?;
    if words.is_empty() {
        return Err(Error::Invalid(match length.zip(lengths) {
            Some((length, (least, most))) => format!(
                "{name} has no word of {}; its words have from {least} to {most}",
                counted(length as u64, "letter")
            ),
            None => format!("{name} has no words; give a list with one word on each line"),
        }));
    }
    let mut words: Vec<String> = words.into_iter().collect();
    words.sort_unstable();
    let list = moves(&words)?;
    Ok(Graph::new("words", LabelList::folded(words), Vec::new(), &list))
}

/// The word on `line`, folded.
fn word_on(line: &[u8]) -> Result<Option<String>> {
    if lines::is_skipped(line) || Separator::declared(line).is_some() {
        return Ok(None);
    }
    let line = fields::before_comment(line).unwrap_or(line);
    lines::utf8(line)?;
    let mut found = Vec::new();
    fields::split(line, Separator::detect(line), &mut found)?;
    let [first, others @ ..] = &found[..] else { return Ok(None) };
    let word = label::fold(lines::utf8(&first.bytes)?);
    let problem = if !others.is_empty() || word.contains(char::is_whitespace) {
        "is more than one word; put one on each line, and nothing else"
    } else if word.contains(char::is_control) || lines::is_spreadsheet_error(&first.bytes) {
        "is not a word; remove it"
    } else {
        return Ok(Some(word));
    };
    Err(Error::Invalid(format!("{} {problem}", quoted(line))))
}

/// The moves among `words`, which are ascending: leftmost letter first, new letter by code point.
fn moves(words: &[String]) -> Result<Vec<Move>> {
    let mut list = Vec::new();
    let mut unfinished: Vec<_> =
        (0..).zip(words).map(|(state, word)| (state, word, word.char_indices())).collect();
    while !unfinished.is_empty() {
        // Words that agree but for this letter. Each group is in the order of that letter.
        let mut groups: HashMap<(&str, &str), Vec<u32>> = HashMap::new();
        unfinished.retain_mut(|(state, word, letters)| {
            let Some((at, letter)) = letters.next() else { return false };
            groups.entry((&word[..at], &word[at + letter.len_utf8()..])).or_default().push(*state);
            true
        });
        for group in groups.values() {
            check_moves(list.len().saturating_add(group.len().saturating_mul(group.len() - 1)))?;
            for &from in group {
                list.extend(group.iter().filter(|&&to| to != from).map(|&to| Move {
                    from,
                    to,
                    name: 0,
                }));
            }
        }
    }
    list.sort_by_key(|step| step.from);
    Ok(list)
}
