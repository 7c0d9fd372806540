//! Reads lines that are two short numbers or words and one separator. They can be judged by
//! arithmetic on a window's bits alone, several lines at once, with no visit to each.

use crate::label::finder::{Padded, SHORT_BYTES, ShortTexts};
use crate::pathfinder::BATCH_PAIRS;
use crate::simd::Isa;
use crate::simd::digits::{ByteSet, Digits};

/// The most digits in a number.
const DIGITS: usize = 8;
/// 64 bytes to classify, and room to load a word that starts at their end.
const WINDOW: usize = 64 + SHORT_BYTES;
/// The most lines that end within a window, each as short as `1 2`.
pub(crate) const MOST_LINES: usize = 16;
/// Words taken from a window with no branch on how many it has: six lines of four-digit numbers.
const USUAL_WORDS: usize = 12;
/// From `SHORT_BYTES - n` on, it has `n` bytes of ones.
const ONES_THEN_ZEROS: [Padded; 3] = [[u8::MAX; _], [0; _], [0; _]];

pub(super) struct Clean {
    isa: Isa,
    separators: ByteSet,
    /// The bytes from each word's start.
    words: [Padded; 2 * BATCH_PAIRS],
    numbers: [u32; 2 * BATCH_PAIRS],
}

impl Clean {
    /// With no `separator` settled, any of the usual ones will do.
    pub(super) fn new(isa: Isa, separator: Option<u8>) -> Self {
        let separators = ByteSet::new(separator.map_or(*b" \t,;", |byte| [byte; 4]));
        Self { isa, separators, words: [[0; _]; _], numbers: [0; _] }
    }

    /// Takes clean lines from the front of `bytes`, up to `limit` or a batch, and gives their numbers.
    pub(super) fn numbers(&mut self, bytes: &mut &[u8], limit: usize) -> &mut [u32] {
        let Self { isa, separators, words, numbers } = self;
        let words = words.as_flattened_mut().as_chunks_mut::<DIGITS>().0;
        let count = isa.with_digits(
            #[inline(always)]
            |digits| {
                let room = &mut words[..2 * limit.min(BATCH_PAIRS)];
                let count = take_words(digits, *separators, bytes, room);
                let groups = words.as_chunks().0.iter().take(count.div_ceil(8));
                for (numbers, words) in numbers.as_chunks_mut().0.iter_mut().zip(groups) {
                    *numbers = digits.values(words);
                }
                count
            },
        );
        &mut numbers[..count]
    }

    /// The same for lines of words. It gives the index of each, as `texts` finds it.
    pub(super) fn words(
        &mut self,
        texts: &ShortTexts,
        bytes: &mut &[u8],
        limit: usize,
    ) -> &mut [u32] {
        let Self { isa, separators, words, numbers } = self;
        let count = isa.with_digits(
            #[inline(always)]
            |find| take_words(find, *separators, bytes, &mut words[..2 * limit.min(BATCH_PAIRS)]),
        );
        texts.find_all(&words[..count], numbers);
        &mut numbers[..count]
    }
}

/// Moves the words of clean lines from `bytes` to `words`, and says how many there were. Words of
/// `DIGITS` bytes are numbers.
#[inline(always)]
fn take_words<const BYTES: usize>(
    find: Digits,
    separators: ByteSet,
    bytes: &mut &[u8],
    words: &mut [[u8; BYTES]],
) -> usize {
    let (mut rest, mut count) = (*bytes, 0);
    while let Some(room) = words[count..].first_chunk_mut::<{ 2 * MOST_LINES }>()
        && let Some(window) = rest.first_chunk::<WINDOW>()
        && let Some(front) = window.first_chunk()
    {
        let Marks { mut lines, words, ends, faults } = Marks::of::<BYTES>(find, &separators, front);
        if faults != 0 {
            // As a branch, this keeps the next window from waiting for the search for faults.
            seldom();
            lines &= faults ^ (faults - 1);
        }
        let taken = (lines | 1).ilog2() as usize;
        if taken == 0 {
            break;
        }
        let mut left = [words, ends].map(|marks| marks & !(u64::MAX << taken));
        count += left[0].count_ones() as usize;
        let (usual, more) = room.split_at_mut(USUAL_WORDS);
        for word in usual {
            take_word(window, &mut left, word);
        }
        for word in more {
            if left[0] == 0 {
                break;
            }
            take_word(window, &mut left, word);
        }
        rest = &rest[taken..];
    }
    *bytes = rest;
    count
}

#[cold]
fn seldom() {}

/// Takes the first of the starts and the ends that are `left`. With none, it copies bytes that
/// nobody reads.
#[inline(always)]
fn take_word<const BYTES: usize>(
    window: &[u8; WINDOW],
    left: &mut [u64; 2],
    word: &mut [u8; BYTES],
) {
    let [start, end] = left.map(|marks| marks.trailing_zeros() as usize);
    word.copy_from_slice(&window[start..][..BYTES]);
    // A number's own digits show where it ends.
    if BYTES > DIGITS {
        let mask = &ONES_THEN_ZEROS.as_flattened()[(SHORT_BYTES + start).wrapping_sub(end) % 32..];
        word.iter_mut().zip(&mask[..BYTES]).for_each(|(byte, mask)| *byte &= mask);
    }
    *left = left.map(|marks| marks & marks.wrapping_sub(1));
}

/// Places in a window that starts with a line, a bit for each byte. Up to the first fault, they
/// are exact.
struct Marks {
    /// Where lines start.
    lines: u64,
    /// Where words start, and the byte after each.
    words: u64,
    ends: u64,
    /// Where a line stops being clean.
    faults: u64,
}

impl Marks {
    #[inline(always)]
    fn of<const BYTES: usize>(find: Digits, separators: &ByteSet, window: &[u8; 64]) -> Self {
        let separators = find.among(window, separators);
        let letters = if BYTES == DIGITS {
            find.digits(window)
        } else {
            // Below `$` are blanks, quotes and `#`. A code fence starts with a backquote or a tilde.
            let marks = find.below(window, b'$') & !find.below(window, 0);
            !(marks | find.among(window, &ByteSet::new(*b",;`~")) | separators)
        };
        let (returns, feeds) = (find.equal(window, b'\r'), find.equal(window, b'\n'));
        // Adding a word's first bit to the letters carries to the byte after its last.
        let after = |starts: u64| letters.wrapping_add(starts) & !letters;
        let line_ends = returns | feeds;
        let lines = (line_ends << 1 | 1) & !(returns << 1 & feeds);
        let middles = after(lines);
        let seconds = middles << 1;
        let (words, lasts) = (lines | seconds, after(seconds));
        let starts_longest =
            (0..BYTES.ilog2()).fold(letters, |run, power| run & run >> (1 << power));
        let faults = words & !letters
            | middles & !separators
            | lasts & !line_ends
            | starts_longest & letters >> BYTES;
        Self { lines, words, ends: middles | lasts, faults }
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::label::finder::Finder;
    use crate::label::{LabelList, Labels};
    use crate::testing::seeded;

    /// Each is one step from clean.
    const UNCLEAN: &str =
        "(1|1 | 1 2|1  2|1 2 |1 2 3|1:2|1 2x|123456789 1|1 123456789|1\\x002|é 1| 2)\n";

    const WORD: &str = "[ab]|a{1,16}|[a-zA-Z0-9_./'-]{1,16}|[aé語]{1,5}";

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
                prop_assert_eq!(&*fast.numbers(&mut rest, usize::MAX), &expected[..]);
                prop_assert_eq!(rest, below.as_bytes());
            }
        }

        #[test]
        fn words_are_found_whole_and_nothing_else_is(
            lines in prop::collection::vec((WORD, "[ ,;\t]", WORD, "\n|\r\n|\r"), 0..40),
            unclean in "(a|a |#a a|a  a|a a a|\"a\" a|a\\x00 a|a{17} a|a a{17}|``` a)\n",
        ) {
            let below = unclean + &"a a\n".repeat(WINDOW);
            let clean: String = lines.iter().map(|(a, gap, b, end)| format!("{a}{gap}{b}{end}")).collect();
            let seconds = lines.iter().map(|line| line.2.clone());
            let list = LabelList::texts(seconds.chain(["a".into(), "b".into(), "a".repeat(17)]).collect::<BTreeSet<_>>());
            let Labels::Texts(texts) = list.view() else { unreachable!() };
            let index = |word: &String| texts.iter().position(|text| text == word).map_or(u32::MAX, |at| at as u32);
            let expected: Vec<u32> = lines.iter().flat_map(|(a, _, b, _)| [a, b]).map(index).collect();
            let (text, finder) = (clean + &below, Finder::new(list.view()));
            for isa in Isa::available() {
                let (mut fast, mut rest) = (Clean::new(isa, None), text.as_bytes());
                prop_assert_eq!(&*fast.words(finder.short_texts().unwrap(), &mut rest, usize::MAX), &expected[..]);
                prop_assert_eq!(rest, below.as_bytes());
            }
        }
    }

    #[test]
    fn the_shortest_lines_stay_within_every_limit() {
        let text = "1 2\n".repeat(2 * BATCH_PAIRS);
        for limit in MOST_LINES..BATCH_PAIRS + 2 {
            let mut rest = text.as_bytes();
            let numbers = Clean::new(Isa::best(), None).numbers(&mut rest, limit).to_vec();
            let lines = (text.len() - rest.len()) / 4;
            assert!((1..=limit).contains(&lines));
            assert_eq!(numbers, [1, 2].repeat(lines));
        }
    }
}
