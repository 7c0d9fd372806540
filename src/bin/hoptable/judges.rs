//! The conventions of testlib and Kattis that `check` and `validate` follow.

use std::ffi::OsString;
use std::fmt::Write;

use crate::shared::Failure;
use hoptable::Error;
use hoptable::judge::Verdict;

/// testlib's status for a failure of the judge. Kattis and CMS take it so too.
pub(super) const FAILURE: u8 = 3;
pub(super) const KATTIS_YES: u8 = 42;
pub(super) const KATTIS_NO: u8 = 43;

/// What a judge tells a testlib program about the test. Every test is judged alike.
#[derive(clap::Args)]
pub(super) struct TestlibArgs {
    /// Allowed for testlib's sake, and ignored
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, display_order = 99)]
    testset: Option<OsString>,
    /// Allowed for testlib's sake, and ignored
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, display_order = 99)]
    group: Option<OsString>,
}

/// Gives testlib's one long flag the second hyphen that clap needs.
pub(super) fn respell(argument: OsString) -> OsString {
    if argument == "-appes" || argument == "-APPES" { "--appes".into() } else { argument }
}

/// What is said when the judge itself fails.
pub(super) fn failed(failure: Failure) -> String {
    let advice = |error: &Error| match error {
        Error::NoMoveNames => Some("pass --show path".into()),
        _ => None,
    };
    format!("FAIL {}", failure.advised(advice))
}

/// testlib's exit status.
pub(super) fn status(verdict: &Verdict) -> u8 {
    match verdict {
        Verdict::Accepted { .. } => 0,
        Verdict::PresentationError(_) => 2,
        _ => 1,
    }
}

/// The report that `-appes` asks for, from testlib's `status` and what was said with it.
pub(super) fn xml_report(status: u8, message: &str) -> String {
    let (outcome, heading) = match status {
        0 => ("accepted", "ok "),
        1 => ("wrong-answer", "wrong answer "),
        2 => ("presentation-error", "wrong output format "),
        _ => ("fail", "FAIL "),
    };
    let mut text = String::new();
    // All but ASCII goes by number, so that testlib's declared encoding is true.
    for letter in message.strip_prefix(heading).unwrap_or(message).chars() {
        match letter {
            '&' => text.push_str("&amp;"),
            '<' => text.push_str("&lt;"),
            '>' => text.push_str("&gt;"),
            '"' => text.push_str("&quot;"),
            ' '..='~' => text.push(letter),
            // XML cannot hold these at all.
            ..' ' | '\u{fffe}' | '\u{ffff}' => text.push('.'),
            _ => drop(write!(text, "&#{};", u32::from(letter))),
        }
    }
    let declaration = r#"<?xml version="1.0" encoding="windows-1251"?>"#;
    format!("{declaration}<result outcome = \"{outcome}\">{text}</result>\n")
}
