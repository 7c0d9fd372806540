//! The fast path. It only ever accepts.

mod clean;

pub(super) use clean::{Fast, MOST_LINES};
