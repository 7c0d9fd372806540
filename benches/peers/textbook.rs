//! What the search by rows and its tables are measured against.
//!
//! `peer-textbook pancakes N` prints the histogram of N pancakes, by the textbook's search: two bits
//! a state on one thread, which unranks each state of a layer, flips it and ranks the results.
//!
//! `peer-textbook cube TABLE SCRAMBLES PAIRS` writes the 2x2x2 cube's table as an ordinary graph's,
//! a million scrambles, and the same queries as that table takes them.

use std::fmt::{self, Write};
use std::{env, error::Error, fs};

use hoptable::Generator;
use hoptable::graph::Explorer;

const MOST_PANCAKES: usize = 12;
/// States whose neighbours are fetched together.
const BATCH: usize = 16;
/// A state's two bits. The last layer and the next take turns at 1 and 2.
const UNSEEN: u64 = 0;
const DONE: u64 = 3;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

type Stack = [u8; MOST_PANCAKES];

/// Lexicographic ranks.
struct Ranks<const N: usize> {
    /// The bits in each set of pancakes.
    counts: [u8; 1 << MOST_PANCAKES],
}

impl<const N: usize> Ranks<N> {
    fn unrank(mut rank: u32) -> Stack {
        let mut stack = [0; MOST_PANCAKES];
        for place in (0..N).rev() {
            stack[place] = (rank % (N - place) as u32) as u8;
            rank /= (N - place) as u32;
        }
        let mut unused = 0xba98_7654_3210_u64;
        for pancake in &mut stack[..N] {
            let (shift, below) = (4 * *pancake, (1 << (4 * *pancake)) - 1);
            *pancake = (unused >> shift & 15) as u8;
            unused = unused & below | unused >> 4 & !below;
        }
        stack
    }

    /// The rank of `stack` with its last `flipped` pancakes turned over. The top of the stack has
    /// the lowest digits, so short flips stay within a cache line.
    #[inline(always)]
    fn after(&self, stack: &Stack, flipped: usize) -> u32 {
        let (mut rank, mut seen) = (0, 0usize);
        for place in 0..N - 1 {
            let pancake =
                stack[if place < N - flipped { place } else { 2 * N - flipped - 1 - place }];
            let smaller = self.counts[seen & ((1 << pancake) - 1) & ((1 << MOST_PANCAKES) - 1)];
            rank = rank * (N - place) as u32 + u32::from(pancake - smaller);
            seen |= 1 << pancake;
        }
        rank
    }
}

fn prefetch(_word: &u64) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch neither faults nor reads.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_word).cast());
    }
}

/// The low bit of each state in `word` that has `value`.
fn having(word: u64, value: u64) -> u64 {
    let differences = word ^ (value * LOW_BITS);
    !(differences | differences >> 1) & LOW_BITS
}

fn pancakes<const N: usize>() -> Vec<u64> {
    let ranks = Ranks::<N> { counts: std::array::from_fn(|set| set.count_ones() as u8) };
    let states: u32 = (1..=N as u32).product();
    let mut words = vec![UNSEEN; states as usize / 32];
    let (mut histogram, mut unseen, mut last) = (vec![1], u64::from(states) - 1, 1);
    words[0] = last;
    let (mut batch, mut neighbours) = (Vec::new(), Vec::new());
    while unseen > 0 {
        let (next, looks_back) = (3 - last, unseen < 2 * histogram[histogram.len() - 1]);
        let value = |words: &[u64], state: u32| words[state as usize / 32] >> (state % 32 * 2) & 3;
        for at in 0..words.len() {
            let mut members = having(words[at], if looks_back { UNSEEN } else { last });
            while members != 0 {
                let state = 32 * at as u32 + members.trailing_zeros() / 2;
                batch.push((state, Ranks::<N>::unrank(state)));
                members &= members - 1;
            }
            if batch.len() < BATCH && at + 1 < words.len() {
                continue;
            }
            // Looking back, a state leaves the batch at its first neighbour in the last layer.
            for flipped in (2..=N).rev() {
                neighbours.clear();
                neighbours.extend(batch.iter().map(|(_, stack)| ranks.after(stack, flipped)));
                neighbours.iter().for_each(|&state| prefetch(&words[state as usize / 32]));
                if looks_back {
                    let mut kept = 0;
                    for (place, &neighbour) in neighbours.iter().enumerate() {
                        let (state, is_found) = (batch[place].0, value(&words, neighbour) == last);
                        words[state as usize / 32] |=
                            (u64::from(is_found) * next) << (state % 32 * 2);
                        batch[kept] = batch[place];
                        kept += usize::from(!is_found);
                    }
                    batch.truncate(kept);
                } else {
                    for &state in &neighbours {
                        let is_new = value(&words, state) == UNSEEN;
                        words[state as usize / 32] |=
                            (u64::from(is_new) * next) << (state % 32 * 2);
                    }
                }
            }
            batch.clear();
        }
        let mut count = 0;
        for word in &mut words {
            *word |= having(*word, last) * DONE;
            count += u64::from(having(*word, next).count_ones());
        }
        histogram.push(count);
        (unseen, last) = (unseen - count, next);
    }
    histogram
}

/// One corner is held still. The other places are URF, UFL, ULB, UBR, DFR, DLF and DRB.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cube {
    corners: [u8; 7],
    twists: [u8; 7],
}

const SOLVED: Cube = Cube { corners: [0, 1, 2, 3, 4, 5, 6], twists: [0; 7] };
const FACES: [([&str; 3], Cube); 3] = [
    (["U", "U2", "U'"], Cube { corners: [3, 0, 1, 2, 4, 5, 6], twists: [0; 7] }),
    (["R", "R2", "R'"], Cube { corners: [4, 1, 2, 0, 6, 5, 3], twists: [2, 0, 0, 1, 1, 0, 2] }),
    (["F", "F2", "F'"], Cube { corners: [1, 5, 2, 3, 0, 4, 6], twists: [1, 2, 0, 0, 2, 1, 0] }),
];

impl Cube {
    fn moves(self) -> impl Iterator<Item = (&'static str, Self)> {
        FACES.into_iter().flat_map(move |(names, turn)| {
            let from = turn.corners.map(usize::from);
            names.into_iter().scan(self, move |cube, name| {
                let twists =
                    std::array::from_fn(|at| (cube.twists[from[at]] + turn.twists[at]) % 3);
                *cube = Self { corners: from.map(|place| cube.corners[place]), twists };
                Some((name, *cube))
            })
        })
    }

    fn label(self) -> u64 {
        let digits = self.corners.map(|corner| corner + 1).into_iter().chain(self.twists);
        digits.fold(0, |label, digit| 10 * label + u64::from(digit))
    }
}

impl fmt::Display for Cube {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.label().fmt(f)
    }
}

fn cube(table: &str, scramble_file: &str, pair_file: &str) -> Result<(), Box<dyn Error>> {
    let graph = Explorer::new().explore([SOLVED], |cube, moves| {
        cube.moves().try_for_each(|(name, next)| moves.add_named(name, next))
    })?;
    Generator::new().targets([graph.state(SOLVED.label())?]).save(&graph, table)?;
    let (mut scrambles, mut pairs, mut random) = (String::new(), String::new(), 1033_u64);
    for _ in 0..1_000_000 {
        // As in a competition: 11 moves, each of another face than the last.
        let (mut cube, mut face) = (SOLVED, 0);
        for end in [' '; 10].into_iter().chain(['\n']) {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            face = (face + 1 + (random >> 63) as usize) % 3;
            let name;
            (name, cube) =
                cube.moves().nth(3 * face + (random >> 33) as usize % 3).ok_or("no move")?;
            write!(scrambles, "{name}{end}")?;
        }
        writeln!(pairs, "{cube} {SOLVED}")?;
    }
    Ok(fs::write(scramble_file, scrambles).and(fs::write(pair_file, pairs))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let histogram = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["pancakes", "10"] => pancakes::<10>(),
        ["pancakes", "11"] => pancakes::<11>(),
        ["pancakes", "12"] => pancakes::<12>(),
        ["cube", table, scrambles, pairs] => return cube(table, scrambles, pairs),
        _ => {
            return Err(
                "usage: peer-textbook pancakes 10|11|12, or cube TABLE SCRAMBLES PAIRS".into()
            );
        }
    };
    println!("{histogram:?}");
    Ok(())
}
