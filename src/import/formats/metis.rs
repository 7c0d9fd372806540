//! METIS: `N M [FORMAT [WEIGHTS]]`, and then the neighbours of state i on line i, which may be
//! blank. Each edge is listed from both of its ends.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashSet};

use crate::error::{Error, Result};
use crate::import::collector::Collector;
use crate::import::head::{Head, bad_line, check_range, tokens, whole};
use crate::text::lines::Lines;

#[derive(Clone, Copy)]
struct Counts {
    states: u64,
    edges: u64,
    /// The numbers that start each line: the state's size and its own weights.
    own_numbers: usize,
    /// Whether a weight follows each neighbour.
    has_weights: bool,
}

/// A state's number, and the weight of the edge to it, which is empty if there is none.
type Neighbour<'a> = (u64, &'a [u8]);

fn is_comment(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"%")
}

impl Counts {
    fn read(line: &[u8]) -> Option<Self> {
        let numbers: Vec<u64> = tokens(line).take(5).map(whole).collect::<Option<_>>()?;
        let (states, edges, format, state_weights) = match numbers[..] {
            [states, edges] => (states, edges, 0, 1),
            [states, edges, format] => (states, edges, format, 1),
            [states, edges, format, count] => (states, edges, format, count.max(1)),
            _ => return None,
        };
        // Its three digits say whether there are sizes, states' weights and edges' weights.
        let digits @ [sizes, of_states, of_edges] = [format / 100, format / 10 % 10, format % 10];
        if digits.iter().any(|&digit| digit > 1) {
            return None;
        }
        let own_numbers = sizes.checked_add(of_states * state_weights)?.try_into().ok()?;
        Some(Self { states, edges, own_numbers, has_weights: of_edges == 1 })
    }

    fn neighbours(self, line: &[u8]) -> Result<Vec<Neighbour<'_>>> {
        let (mut parts, mut list) = (tokens(line).skip(self.own_numbers), Vec::new());
        while let Some(token) = parts.next() {
            let weight = if self.has_weights { parts.next() } else { Some(&[][..]) };
            let (Some(state), Some(weight)) = (whole(token), weight) else {
                return bad_line(line, "a list of neighbours as the first line describes it");
            };
            check_range(&[state], self.states)?;
            list.push((state, weight));
        }
        Ok(list)
    }
}

/// Whether the counts match and each edge is listed both ways, as far as `head` shows.
pub(super) fn fits(head: &Head) -> bool {
    let lines = head.lines().filter(|line| !is_comment(line));
    let mut lines = lines.skip_while(|line| line.trim_ascii().is_empty());
    let Some(header) = lines.next().and_then(Counts::read) else { return false };
    let (mut listed, mut last, mut lengths) = (HashSet::new(), 0, HashSet::new());
    for (state, line) in (1..).zip(lines) {
        let Ok(neighbours) = header.neighbours(line) else { return false };
        let has_loop = neighbours.iter().any(|&(other, _)| other == state);
        if has_loop || state > header.states && !neighbours.is_empty() {
            return false;
        }
        listed.extend(neighbours.iter().map(|&(other, _)| (state, other)));
        lengths.insert(neighbours.len());
        last = state;
    }
    let last = if head.is_whole { header.states } else { last };
    let within: Vec<_> = listed.iter().filter(|&&(_, other)| other <= last).collect();
    let is_symmetric = within.iter().all(|&&(one, other)| listed.contains(&(other, one)));
    let (found, declared) = (listed.len() as u64, header.edges.saturating_mul(2));
    if head.is_whole {
        is_symmetric && found == declared && found > 0
    } else {
        // The top of an edge list may have no small number to contradict it, but its rows are even.
        is_symmetric && found <= declared && (!within.is_empty() || lengths.len() > 2)
    }
}

pub(super) fn read(lines: &mut Lines, out: &mut Collector) -> Result<()> {
    let (mut top, mut state) = (None, 0);
    // Each edge's hash is added at its lower end and taken away at its higher, which leaves 0.
    let (hasher, mut balance) = (DefaultHashBuilder::default(), 0u64);
    lines.each(|line, number| {
        if is_comment(line) || top.is_none() && line.trim_ascii().is_empty() {
            return Ok(());
        }
        let Some(header) = top else {
            let Some(header) = Counts::read(line) else {
                return bad_line(line, "the counts that METIS starts with, `states edges`");
            };
            top = Some(header);
            out.use_places(header.has_weights.then_some(0))?;
            return out.declare([header.states, header.edges], number);
        };
        state += 1;
        for (other, weight) in header.neighbours(line)? {
            check_range(&[state], header.states)?;
            if other < state {
                balance = balance.wrapping_sub(hasher.hash_one((other, state, weight)));
                continue;
            }
            if other > state {
                balance = balance.wrapping_add(hasher.hash_one((state, other, weight)));
            }
            let ends = out.numbered([state, other], number)?;
            out.add(ends, true, number, |_| weight)?;
        }
        Ok(())
    })?;
    if balance != 0 {
        let flaw = "the file does not list each edge from both ends with one weight";
        return Err(Error::bad(format!("{flaw}, as METIS requires; it may be cut short")));
    }
    Ok(())
}
