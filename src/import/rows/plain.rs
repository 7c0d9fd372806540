//! The fast path: rows that are two plain labels and one separator. It only ever accepts.

use crate::error::Result;
use crate::import::collector::Collector;
use crate::label::Label;
use crate::limits::MAX_LABEL_BYTES;
use crate::text::number;

/// Adds the plain rows that `rest` starts with, the first of which is on `line`, and says how many
/// there were. A row that starts as the `header` does is left for the careful path.
pub(super) fn take(
    rest: &mut &[u8],
    line: u64,
    separator: u8,
    header: Option<&[u8]>,
    two_way: bool,
    out: &mut Collector,
) -> Result<u64> {
    // Files are often sorted by source, which then needs no look-up.
    let (mut taken, mut last_source, mut from) = (0, &[][..], 0);
    loop {
        let row = match rest.strip_prefix(last_source).filter(|_| !last_source.is_empty()) {
            Some(after) => after,
            None => {
                let Some((source, [gap, after @ ..])) = label(rest, separator) else { break };
                if *gap != separator || header.is_some_and(|name| rest.starts_with(name)) {
                    break;
                }
                // The careful path would add this state first as well.
                if !ends_row(label(after, separator)) {
                    break;
                }
                (from, last_source) =
                    (out.state(source, line + taken)?, &rest[..rest.len() - after.len()]);
                after
            }
        };
        let Some((target, [b'\r', b'\n', after @ ..] | [b'\n' | b'\r', after @ ..])) =
            label(row, separator)
        else {
            break;
        };
        let to = out.state(target, line + taken)?;
        out.add_bare([from, to], two_way)?;
        (*rest, taken) = (after, taken + 1);
    }
    Ok(taken)
}

fn ends_row(label: Option<(Label, &[u8])>) -> bool {
    matches!(label, Some((_, [b'\n' | b'\r', ..])))
}

/// The label that `bytes` starts with, and the rest. Nothing in it could be padding, a quote, a
/// comment, a tuple, a dictionary or another separator.
#[inline(always)]
fn label(bytes: &[u8], separator: u8) -> Option<(Label<'_>, &[u8])> {
    if let Some((number, rest @ [next, ..])) = number::plain_prefix(bytes)
        && (*next == separator || *next < b' ')
    {
        return Some((number.into(), rest));
    }
    let (text, rest) = bytes.split_at(plain_length(bytes, separator));
    let is_plain = !matches!(text, [] | [b'#' | b'\'' | b'(' | b'{' | b'`' | b'~', ..]);
    let text = str::from_utf8(text).ok().filter(|_| is_plain && text.len() <= MAX_LABEL_BYTES)?;
    Some((Label::Text(text), rest))
}

/// How many of `bytes` come before a blank, `!`, a quote, a separator, or a byte outside ASCII.
#[inline(always)]
fn plain_length(bytes: &[u8], separator: u8) -> usize {
    const ONES: u64 = u64::MAX / 255;
    // Each test sets the top bit of the first byte that meets it, and of none before that.
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit));
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let (words, tail) = bytes.as_chunks();
    let mut padded = [0; 8];
    for place in 0..=words.len() {
        let word = u64::from_le_bytes(*words.get(place).unwrap_or_else(|| {
            padded[..tail.len()].copy_from_slice(tail);
            &padded
        }));
        let marks =
            equal(word, b',') | equal(word, b';') | equal(word, separator) | equal(word, 0x7f);
        let stops = (word | below(word, b'#') | marks) & (ONES << 7);
        if stops != 0 {
            return 8 * place + stops.trailing_zeros() as usize / 8;
        }
    }
    bytes.len()
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::import::EdgeList;
    use crate::import::rows::line;
    use crate::testing::seeded;
    use crate::text::fields::{self, Separator};
    use crate::text::lines;

    /// The ends of the rows that are taken.
    fn taken(mut text: &[u8], separator: u8) -> Vec<String> {
        let options = EdgeList::new();
        let mut out = Collector::new(&options);
        take(&mut text, 1, separator, None, false, &mut out).unwrap();
        let ends = out.edges.iter().flat_map(|edge| edge.ends);
        ends.map(|end| out.builder.label(end as usize).to_string()).collect()
    }

    #[test]
    fn usual_rows_are_taken() {
        assert_eq!(taken(b"12 7\n12 8\r\n120 9\r", b' '), ["12", "7", "12", "8", "120", "9"]);
        assert_eq!(
            taken(b"%C3%89cole\t007\n1a\tb\n# c\n", b'\t'),
            ["%C3%89cole", "007", "1a", "b"]
        );
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn a_row_that_is_taken_is_what_the_tokenizer_makes_of_it(
            halves in ["[a01]{0,9}[\t -~é]?[a01]{0,2}"; 2],
            byte in prop::sample::select(b" \t,;|:".as_slice()),
        ) {
            let row = halves.join(&char::from(byte).to_string());
            let ends = taken(format!("{row}\n").as_bytes(), byte);
            if !ends.is_empty() {
                let separator = if byte == b' ' { Separator::Blanks } else { Separator::Byte(byte) };
                let (cells, _) = line::cut(row.as_bytes(), separator, 2, false);
                let split: Vec<_> = fields::of(&cells, separator).iter().map(|field| field.text()).collect();
                prop_assert!(!lines::is_skipped(row.as_bytes()));
                prop_assert_eq!(split, ends);
            }
        }
    }
}
