//! The flag that settles each refusal of a user's graph, and each doubt about one.

use hoptable::Error;
use hoptable::error::TextError;
use hoptable::import::Doubt;

pub(super) fn for_error(error: &Error, has_encoding: bool) -> Option<String> {
    let advice = match error {
        Error::Text(TextError::NotText { .. }) if has_encoding => "or pass another --encoding",
        Error::Text(TextError::NotText { .. }) => {
            "or name its encoding, as in --encoding windows-1252"
        }
        _ => return None,
    };
    Some(advice.into())
}

pub(super) fn for_doubt(doubt: &Doubt) -> Option<&'static str> {
    Some(match doubt {
        Doubt::ContestLine | Doubt::MayBeHeader => "--header skips it, and --no-header keeps it",
        Doubt::HeaderIsLabel(_) => "if it is an edge, pass --no-header",
        Doubt::NotPlainDigits(_) => "--labels number or --labels text settles it",
        Doubt::Twins(..) => "if not, pass --labels text",
        _ => return None,
    })
}
