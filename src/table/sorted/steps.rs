//! The moves of a table, copied into the form that a walk reads fastest.

use crate::format::index::Lists;

/// Past this many places, most would stay empty and the rest would not fit the cache.
const MOST_IN_GRID: u64 = 1 << 20;

/// Each move as one word, its name above its other end, to be found by state and slot.
pub(super) struct Steps {
    end_bits: u32,
    slot_bits: u32,
    words: Words,
}

enum Words {
    Grid(Grid),
    /// As the table has them, which takes one more read.
    Listed(Vec<u32>),
}

/// By slot and then by state, so that slots which few states have take no room in the cache. Its
/// other places are all ones, so a walk that comes to one never leaves.
enum Grid {
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

impl Steps {
    /// Names are left out if `name_bits` is 0.
    pub(super) fn new(lists: Lists, slot_bits: u32, end_bits: u32, name_bits: u32) -> Self {
        let name = |number| if name_bits == 0 { 0 } else { lists.names.at(number) };
        let word = |number| name(number) << end_bits | lists.ends.at(number);
        if 1 << (end_bits + slot_bits) > MOST_IN_GRID {
            let words = Words::Listed((0..lists.ends.len()).map(word).collect());
            return Self { end_bits, slot_bits, words };
        }
        let mut grid = vec![u32::MAX; 1 << (end_bits + slot_bits)];
        for state in 0..lists.first.len() - 1 {
            let places = grid[state..].iter_mut().step_by(1 << end_bits);
            places.zip(lists.of(state)).for_each(|(place, number)| *place = word(number));
        }
        let grid = if end_bits + name_bits <= u16::BITS {
            Grid::Narrow(grid.iter().map(|&word| word as u16).collect())
        } else {
            Grid::Wide(grid)
        };
        Self { end_bits, slot_bits, words: Words::Grid(grid) }
    }

    /// Replaces the cell of each of `states` with the word of its move. Each cell must be `level`
    /// but for its slot.
    #[inline(always)]
    pub(super) fn find(
        &self,
        lists: &Lists,
        states: &[u32],
        cells: &mut [u32],
        level: u32,
    ) -> Option<()> {
        let (each, end_bits) = (cells.iter_mut().zip(states), self.end_bits);
        let grid = match &self.words {
            Words::Grid(grid) => grid,
            Words::Listed(words) => return find_listed(words, lists, each, level),
        };
        let all_slots = each.fold(0, |all_slots, (cell, state)| {
            let slot = *cell ^ level;
            *cell = slot << end_bits | state;
            all_slots | slot
        });
        (all_slots >> self.slot_bits == 0).then_some(())?;
        match grid {
            Grid::Narrow(grid) => fetch(grid, cells, |&word| word.into()),
            Grid::Wide(grid) => fetch(grid, cells, |&word| word),
        }
    }
}

#[inline(never)]
fn find_listed<'c>(
    words: &[u32],
    lists: &Lists,
    each: impl Iterator<Item = (&'c mut u32, &'c u32)>,
    level: u32,
) -> Option<()> {
    for (cell, &state) in each {
        lists.first.get(state as usize + 1)?;
        *cell = words[lists.of(state as usize).nth((*cell ^ level) as usize)?];
    }
    Some(())
}

/// Replaces each of `places` with the value of that one of `items`.
///
/// With nothing else in the loop, many of these reads wait for the cache at once.
#[inline(never)]
pub(super) fn fetch<T>(items: &[T], places: &mut [u32], value: impl Fn(&T) -> u32) -> Option<()> {
    let at = |place: u32| items.get(place as usize).map(&value);
    let (fours, rest) = places.as_chunks_mut();
    for four in fours {
        let [a, b, c, d] = *four;
        *four = [at(a)?, at(b)?, at(c)?, at(d)?];
    }
    rest.iter_mut().try_for_each(|place| at(*place).map(|found| *place = found))
}
