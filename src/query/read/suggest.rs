//! Finds the labels that an unknown text may have been meant for, at a bounded cost.

use crate::error::{Error, Result};
use crate::label::{Labels, Texts, fold};
use crate::message::quoted;
use crate::pathfinder::Pathfinder;

/// The labels on each side of a text's place that the first errors are compared with.
const WIDEST_REACH: usize = 1 << 17;
/// The reach halves after this many errors, so all the wide searches of a run cost a fixed sum.
const ERRORS_PER_HALVING: u64 = 4;
const LEAST_REACH: usize = 4;
/// Edit distance takes quadratic time, so it is given no more of two texts than this.
const LONGEST_DIFFERENCE: usize = 32;
const MOST_SUGGESTED: usize = 3;

/// `error`, with the nearest states if it is an unknown text. The run has had `earlier` errors.
pub(super) fn add(puzzle: &dyn Pathfinder, mut error: Error, earlier: u64) -> Error {
    if let Error::UnknownState { label, known } = &mut error
        && let Ok(Some(Labels::Texts(labels))) = puzzle.stored_labels()
        && let reach =
            WIDEST_REACH >> (earlier / ERRORS_PER_HALVING).min(WIDEST_REACH.ilog2().into())
        && let nearest = nearest(labels, label, reach.max(LEAST_REACH))
        && !nearest.is_empty()
    {
        let nearest: Vec<_> = nearest.iter().map(quoted).collect();
        *known = format!("{known}; did you mean {}?", nearest.join(" or "));
    }
    error
}

/// Whether any of the labels, which are text, starts with `start`.
pub(super) fn starts_a_label(puzzle: &dyn Pathfinder, start: &str) -> Result<bool> {
    let Some(Labels::Texts(labels)) = puzzle.stored_labels()? else { return Ok(false) };
    Ok([start, &fold(start)].into_iter().any(|start| {
        let place = place(labels, start);
        place < labels.len() && labels.text(place).starts_with(start)
    }))
}

fn nearest<'a>(labels: Texts<'a>, typed: &str, reach: usize) -> Vec<&'a str> {
    let (folded, mut nearest) = (fold(typed), Vec::new());
    let mut fewest = (folded.chars().count() / 3).clamp(1, 3);
    // A wrong case of the first letter puts a text far from its label.
    let (first, rest) = typed.split_at(typed.chars().next().map_or(0, char::len_utf8));
    let (lower, upper) = (place(labels, &folded), place(labels, &(first.to_uppercase() + rest)));
    let mut done = 0;
    for place in [lower.min(upper), lower.max(upper)] {
        let states = done.max(place.saturating_sub(reach))..labels.len().min(place + reach);
        done = states.end;
        for state in states {
            let label = labels.text(state);
            if label.len().abs_diff(folded.len()) > 4 * fewest {
                continue;
            }
            let Some(edits) = edits(&folded, &fold(label), fewest) else { continue };
            if std::mem::replace(&mut fewest, edits) > edits {
                nearest.clear();
            }
            nearest.extend((nearest.len() < MOST_SUGGESTED).then_some(label));
        }
    }
    nearest
}

/// The letters to add, drop, change or swap to make one text the other, if they are at most `most`.
fn edits(one: &str, other: &str, most: usize) -> Option<usize> {
    // Each edit brings or takes at most one kind of letter, which rules out nearly every label.
    let kinds = |text: &str| text.chars().fold(0u64, |set, letter| set | 1 << (letter as u32 % 64));
    let (ours, theirs) = (kinds(one), kinds(other));
    if (ours & !theirs).count_ones().max((theirs & !ours).count_ones()) as usize > most {
        return None;
    }
    let same = |(a, b): &(char, char)| a == b;
    let bytes = |(letter, _): (char, char)| letter.len_utf8();
    let start: usize = one.chars().zip(other.chars()).take_while(same).map(bytes).sum();
    let rests = [&one[start..], &other[start..]];
    let backwards = rests[0].chars().rev().zip(rests[1].chars().rev());
    let end: usize = backwards.take_while(same).map(bytes).sum();
    let [one, other] = rests.map(|rest| &rest[..rest.len() - end]);
    let lengths = [one, other].map(|rest| rest.chars().count());
    (lengths[0].abs_diff(lengths[1]) <= most && lengths[0] <= LONGEST_DIFFERENCE)
        .then(|| strsim::osa_distance(one, other))
        .filter(|&edits| edits <= most)
}

/// The number of labels below `sought`.
fn place(labels: Texts, sought: &str) -> usize {
    let (mut low, mut high) = (0, labels.len());
    while low < high {
        let middle = low.midpoint(high);
        if labels.text(middle) < sought { low = middle + 1 } else { high = middle }
    }
    low
}
