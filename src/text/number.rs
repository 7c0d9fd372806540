//! Reads whole numbers as spreadsheets and people write them, and refuses to guess.

use super::fields::Field;
use crate::error::{Problem, Result};
use crate::message::quoted;

/// What may stand between groups of three digits and cannot be a decimal mark.
const SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2009}'];

/// The number that `field` spells, `None` if it spells no whole number that fits 64 bits, or an
/// error if it could be either of two.
#[inline]
pub(crate) fn parse(field: &Field) -> Result<Option<u64>> {
    if (1..20).contains(&field.bytes.len()) && field.bytes.iter().all(u8::is_ascii_digit) {
        return Ok(Some(
            field.bytes.iter().fold(0, |sum, digit| 10 * sum + u64::from(digit - b'0')),
        ));
    }
    parse_formatted(field)
}

/// The number that `bytes` starts with, in up to 19 digits with no leading zero, and the rest.
#[inline]
pub(crate) fn plain_prefix(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let (mut number, mut rest) = (0u64, bytes);
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        (number, rest) = (number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')), after);
    }
    match bytes.len() - rest.len() {
        1 => Some((number, rest)),
        2..20 if bytes[0] != b'0' => Some((number, rest)),
        _ => None,
    }
}

/// The number that `bytes` are, in plain digits.
#[inline]
pub(crate) fn plain(bytes: &[u8]) -> Option<u64> {
    plain_prefix(bytes).and_then(|(number, rest)| rest.is_empty().then_some(number))
}

pub(crate) fn is_whole(field: &Field) -> bool {
    matches!(parse(field), Ok(Some(_)))
}

/// Whether `text` is what R, pandas, databases or spreadsheets write for a missing value.
#[cfg(feature = "import")]
pub(crate) fn is_missing(text: &[u8]) -> bool {
    let spellings = ["NA", "NaN", "nan", "<NA>", "N/A", "NULL", "null", "None", "\\N"];
    spellings.iter().any(|missing| missing.as_bytes() == text)
}

/// Roughly the number that `text` spells, with a decimal point or a decimal comma.
#[cfg(feature = "import")]
pub(crate) fn decimal(text: &[u8]) -> Option<f64> {
    let text = str::from_utf8(text).ok()?;
    text.parse().or_else(|_| text.replacen(',', ".", 1).parse()).ok()
}

/// Whether `text` is a time of day or a date, such as `08:10` or `2020-01-31`.
pub(crate) fn is_time(text: &[u8]) -> bool {
    let marks = |marks: &[u8]| text.iter().filter(|byte| marks.contains(byte)).count();
    is_digits_and_marks(text) && (marks(b":") > 0 || marks(b"-/") == 2)
}

fn is_digits_and_marks(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_digit)
        && text.iter().all(|byte| byte.is_ascii_digit() || b"-+/:., TZAPM".contains(byte))
}

/// Whether a field could be a number, a time or a missing one, and so is not a name.
#[cfg(feature = "import")]
pub(crate) fn may_be_measure(text: &[u8]) -> bool {
    text.is_empty() || is_digits_and_marks(text) || is_missing(text) || decimal(text).is_some()
}

/// Whether `text` is a word's count or share. `nan` and `infinity` are words.
#[cfg(feature = "import")]
pub(crate) fn is_count(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit) && may_be_measure(text.strip_suffix(b"%").unwrap_or(text))
}

/// The number that R would write as `text`, such as `1e+05`. R takes that form only where it is
/// both exact and shorter, which tells it from a number that was rounded for show.
fn as_r_writes(text: &str) -> Option<u64> {
    let (mantissa, exponent) = text.split_once("e+").filter(|parts| parts.1.len() == 2)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = digits(exponent)? as usize;
    let zeros = exponent.checked_sub(fraction.len())?;
    let is_shortest = whole.len() == 1
        && whole != "0"
        && !mantissa.ends_with(['0', '.'])
        && text.len() <= exponent;
    digits(&format!("{whole}{fraction}{}", "0".repeat(zeros))).filter(|_| is_shortest)
}

fn parse_formatted(field: &Field) -> Result<Option<u64>> {
    let Ok(text) = str::from_utf8(&field.bytes) else { return Ok(None) };
    let mut quotes = [('\'', '\''), ('“', '”'), ('‘', '’')].into_iter();
    let inside = quotes.find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    let text: String = inside.unwrap_or(text).chars().map(narrow_digit).collect();
    let text = text.strip_prefix('+').unwrap_or(&text);
    if let Some(number) = as_r_writes(text) {
        return Ok(Some(number));
    }
    if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        return scientific(mantissa, exponent)
            .map_or(Ok(None), |exact| exact.ok_or_else(|| unclear(&field.bytes).into()).map(Some));
    }
    let commas = ungroup(text, &[',']);
    if commas.is_some() && field.quoted {
        return Ok(commas);
    }
    // `1.000` is one in England and a thousand in Germany.
    if commas.is_some() || ungroup(text, &['.']).is_some() {
        return Err(unclear(&field.bytes).into());
    }
    let (whole, fraction) = match text.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if !fraction.is_empty() => (whole, fraction),
        _ => (text, ""),
    };
    let grouped =
        || ungroup(whole, &SPACES).or(ungroup(whole, &[',']).filter(|_| text.contains('.')));
    Ok(digits(whole).or_else(grouped).filter(|_| fraction.bytes().all(|digit| digit == b'0')))
}

/// The refusal of a number that could be either of two, as `1.000` could.
pub(crate) fn unclear(text: &[u8]) -> Problem {
    let advice = "write it in plain digits";
    Problem::new(format!("{} could stand for more than one number; {advice}", quoted(text)))
}

fn narrow_digit(letter: char) -> char {
    match letter {
        '０'..='９' => char::from(b'0' + (u32::from(letter) - u32::from('０')) as u8),
        _ => letter,
    }
}

fn digits(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The value of digits in groups of three with one of `marks` between them.
fn ungroup(text: &str, marks: &[char]) -> Option<u64> {
    let (first, rest) = text.split_once(marks)?;
    let in_threes = first.len() <= 3 && rest.split(marks).all(|group| group.len() == 3);
    let starts_well = first.starts_with(|digit| matches!(digit, '1'..='9'));
    digits(&text.replace(marks, "")).filter(|_| in_threes && starts_well)
}

/// `None` for no whole number, and `Some(None)` if the mantissa does not show every digit:
/// `1.03E+03` is how a narrow column shows 1033.
fn scientific(mantissa: &str, exponent: &str) -> Option<Option<u64>> {
    let exponent = usize::try_from(digits(exponent.strip_prefix('+')?)?).ok()?;
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    if whole.len() != 1 || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    let Some((shifted, rest)) = fraction.split_at_checked(exponent) else { return Some(None) };
    digits(&format!("{whole}{shifted}"))
        .filter(|_| rest.bytes().all(|digit| digit == b'0'))
        .map(Some)
}

/// Whether `bytes` is a number or a mistyped one, rather than a word or a date.
pub(crate) fn resembles(bytes: &[u8]) -> bool {
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    2 * digits >= bytes.len() && !bytes.iter().skip(1).any(|byte| b"-/:".contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, quoted: bool) -> Result<Option<u64>> {
        parse(&Field { bytes: text.as_bytes().into(), quoted })
    }

    #[test]
    fn every_sure_spelling_gives_the_number() {
        let spellings = [
            "1033",
            "01033",
            "+1033",
            "1033.0",
            "1033,00",
            "1033.000",
            "1,033.0",
            "1\u{a0}033",
            "１０３３",
            "'1033'",
            "1.033E+03",
            "1.033000000000000000e+03",
            "000000000000000000001033",
        ];
        for text in spellings {
            assert_eq!(read(text, false).unwrap(), Some(1033), "{text}");
        }
        assert_eq!(read("1e+05", false).unwrap(), Some(100_000));
        assert_eq!(read("1.2e+07", false).unwrap(), Some(12_000_000));
        assert_eq!(read("1,033", true).unwrap(), Some(1033));
        assert_eq!(read("18446744073709551615", false).unwrap(), Some(u64::MAX));
    }

    #[test]
    fn doubtful_spellings_are_errors() {
        for text in [
            "1.033",
            "1.000",
            "1,033",
            "1,000",
            "12.000",
            "1.03E+03",
            "1E+05",
            "1.23457e+06",
            "1.0e+07",
        ] {
            assert!(read(text, false).is_err(), "{text}");
        }
        assert!(read("1.000", true).is_err());
    }

    #[test]
    fn other_text_is_no_number() {
        let texts = [
            "",
            "-1",
            "1O33",
            "1.5",
            "1033.5",
            ".0",
            "1.",
            "++1",
            "1e3",
            "1.5e+00",
            "1 2",
            "1,2,0",
            "18446744073709551616",
        ];
        for text in texts {
            assert_eq!(read(text, false).unwrap(), None, "{text}");
        }
    }
}
