//! Reads lines that are two short numbers and one separator. They can be judged by arithmetic on
//! a window's bits alone, several lines at once, with no visit to each.

use crate::simd::Isa;
use crate::simd::digits::{ByteSet, Digits};
use crate::table::cells::BATCH_PAIRS;

/// 64 bytes to classify, and room to load a number that starts at their end.
const WINDOW: usize = 64 + 8;
/// The most lines that end within a window, each as short as `1 2`.
pub(crate) const MOST_LINES: usize = 16;
/// Numbers taken from a window with no branch on how many it has: six lines of four-digit ones.
const USUAL_NUMBERS: usize = 12;

pub(super) struct Clean {
    isa: Isa,
    separators: ByteSet,
    /// The first eight bytes from each number's start.
    words: [[u8; 8]; 2 * BATCH_PAIRS],
    numbers: [u32; 2 * BATCH_PAIRS],
}

impl Clean {
    /// With no `separator` settled, any of the usual ones will do.
    pub(super) fn new(isa: Isa, separator: Option<u8>) -> Self {
        let separators = ByteSet::new(separator.map_or(*b" \t,;", |byte| [byte; 4]));
        Self { isa, separators, words: [[0; 8]; _], numbers: [0; _] }
    }

    /// Takes clean lines from the front of `bytes`, up to `limit` or a batch, and gives their numbers.
    pub(super) fn lines(&mut self, bytes: &mut &[u8], limit: usize) -> &mut [u32] {
        let Self { isa, separators, words, numbers } = self;
        let count = isa.with_digits(
            #[inline(always)]
            |digits| {
                let count = take_words(
                    digits,
                    *separators,
                    bytes,
                    &mut words[..2 * limit.min(BATCH_PAIRS)],
                );
                let groups = words.as_chunks().0.iter().take(count.div_ceil(8));
                for (numbers, words) in numbers.as_chunks_mut().0.iter_mut().zip(groups) {
                    *numbers = digits.values(words);
                }
                count
            },
        );
        &mut numbers[..count]
    }
}

/// Moves the numbers of clean lines from `bytes` to `words`, and says how many there were.
#[inline(always)]
fn take_words(
    digits: Digits,
    separators: ByteSet,
    bytes: &mut &[u8],
    words: &mut [[u8; 8]],
) -> usize {
    let (mut rest, mut count) = (*bytes, 0);
    while let Some(room) = words[count..].first_chunk_mut::<{ 2 * MOST_LINES }>()
        && let Some(window) = rest.first_chunk::<WINDOW>()
        && let Some(front) = window.first_chunk()
    {
        let Marks { mut lines, numbers, faults } = Marks::of(digits, &separators, front);
        if faults != 0 {
            // As a branch, this keeps the next window from waiting for the search for faults.
            seldom();
            lines &= faults ^ (faults - 1);
        }
        let taken = (lines | 1).ilog2() as usize;
        if taken == 0 {
            break;
        }
        let mut numbers = numbers & !(u64::MAX << taken);
        count += numbers.count_ones() as usize;
        let (usual, more) = room.split_at_mut(USUAL_NUMBERS);
        for word in usual {
            take_word(window, &mut numbers, word);
        }
        for word in more {
            if numbers == 0 {
                break;
            }
            take_word(window, &mut numbers, word);
        }
        rest = &rest[taken..];
    }
    *bytes = rest;
    count
}

#[cold]
fn seldom() {}

/// With no number left, it copies bytes that nobody reads.
#[inline(always)]
fn take_word(window: &[u8; WINDOW], numbers: &mut u64, word: &mut [u8; 8]) {
    word.copy_from_slice(&window[numbers.trailing_zeros() as usize..][..8]);
    *numbers &= numbers.wrapping_sub(1);
}

/// Places in a window that starts with a line, a bit for each byte. Up to the first fault, they
/// are exact.
struct Marks {
    /// Where lines start.
    lines: u64,
    /// Where numbers start.
    numbers: u64,
    /// Where a line stops being clean.
    faults: u64,
}

impl Marks {
    #[inline(always)]
    fn of(find: Digits, separators: &ByteSet, window: &[u8; 64]) -> Self {
        let (digits, separators) = (find.digits(window), find.among(window, separators));
        let (returns, feeds) = (find.equal(window, b'\r'), find.equal(window, b'\n'));
        // Adding a number's first bit to the digits carries to the byte after its last.
        let after = |starts: u64| digits.wrapping_add(starts) & !digits;
        let line_ends = returns | feeds;
        let lines = (line_ends << 1 | 1) & !(returns << 1 & feeds);
        let middles = after(lines);
        let seconds = middles << 1;
        let numbers = lines | seconds;
        let starts_eight = [1, 2, 4].iter().fold(digits, |run, width| run & run >> width);
        let faults = numbers & !digits
            | middles & !separators
            | after(seconds) & !line_ends
            | starts_eight & digits >> 8;
        Self { lines, numbers, faults }
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// Each is one step from clean.
    const UNCLEAN: &str =
        "(1|1 | 1 2|1  2|1 2 |1 2 3|1:2|1 2x|123456789 1|1 123456789|1\\x002|é 1| 2)\n";

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn it_takes_exactly_the_lines_above_the_first_unclean_one(
            lines in prop::collection::vec(
                ("[0-9]|[0-9]{1,8}", "[ ,;\t]", "[0-9]|[0-9]{1,8}", "\n|\r\n|\r"),
                0..40,
            ),
            unclean in UNCLEAN,
        ) {
            let below = unclean + &"1 2\n".repeat(WINDOW);
            let clean: String = lines.iter().map(|(a, gap, b, end)| format!("{a}{gap}{b}{end}")).collect();
            let expected: Vec<u32> = lines.iter().flat_map(|(a, _, b, _)| [a, b]).map(|n| n.parse().unwrap()).collect();
            let text = clean + &below;
            for isa in Isa::available() {
                let (mut fast, mut rest) = (Clean::new(isa, None), text.as_bytes());
                prop_assert_eq!(&*fast.lines(&mut rest, usize::MAX), &expected[..]);
                prop_assert_eq!(rest, below.as_bytes());
            }
        }
    }

    #[test]
    fn the_shortest_lines_stay_within_every_limit() {
        let text = "1 2\n".repeat(2 * BATCH_PAIRS);
        for limit in MOST_LINES..BATCH_PAIRS + 2 {
            let mut rest = text.as_bytes();
            let numbers = Clean::new(Isa::best(), None).lines(&mut rest, limit).to_vec();
            let lines = (text.len() - rest.len()) / 4;
            assert!((1..=limit).contains(&lines));
            assert_eq!(numbers, [1, 2].repeat(lines));
        }
    }
}
