//! The argument that settles each refusal of a user's file, and each doubt about one. Each text
//! follows the library's message.

use hoptable::Error;
use hoptable::error::{ImportError, TextError};
use hoptable::import::Doubt;

const IF_AN_EDGE: &str = "; if it is an edge, pass header=False";

pub(crate) fn for_error(error: &Error) -> &'static str {
    match error {
        Error::Text(TextError::NotText { .. }) => {
            "; or name its encoding, as in encoding='windows-1252'"
        }
        Error::Text(TextError::MissingEnd { .. }) => {
            "; header=True skips a count above the rows, and adjacency=True allows a lone label"
        }
        Error::Text(TextError::UnclearHeader) => "; or choose them with columns=",
        Error::Text(TextError::LateHeader) => IF_AN_EDGE,
        Error::Import(error) => for_import(error),
        _ => "",
    }
}

fn for_import(error: &ImportError) -> &'static str {
    match error {
        ImportError::OwnLayout { .. } => "; leave out columns= and adjacency=",
        ImportError::Weight { .. } => "; ignore_weights=True counts every edge as one move",
        ImportError::UnnamedColumns { .. } | ImportError::LikeAdjacency => {
            "; choose the source, the target and any move name, as in columns=[1, 2], or pass \
             adjacency=True if each line is a source and its targets"
        }
        ImportError::UnclearColumns { .. } => "; choose two with columns=",
        ImportError::HeaderBelowEdge { .. } | ImportError::RepeatedHeader => IF_AN_EDGE,
        ImportError::HeaderIsLabel { .. } => "; pass header=True or header=False",
        ImportError::MissingValue { .. } | ImportError::NotANumber { .. } => {
            "; if it is a label, pass labels='text'"
        }
        ImportError::SameNumber { .. } => {
            "; labels='number' makes them one state, and labels='text' keeps them apart"
        }
        _ => "",
    }
}

pub(crate) fn for_doubt(doubt: &Doubt) -> &'static str {
    match doubt {
        Doubt::ContestLine | Doubt::MayBeHeader | Doubt::MayBeEdge => {
            "; header=True skips it, and header=False keeps it"
        }
        Doubt::HeaderIsLabel(_) => IF_AN_EDGE,
        Doubt::MayBeAdjacency => "; adjacency=True or columns=[1, 2] settles it",
        Doubt::NotPlainDigits(_) => "; labels='number' or labels='text' settles it",
        Doubt::Twins(..) => "; if not, pass labels='text'",
        _ => "",
    }
}
