//! Turns errors and panics into codes, and keeps each thread's last message.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use hoptable::Error;

/// Success.
pub const HOPTABLE_OK: c_int = 0;
/// A pointer is null, a state is out of range, or the table has no such second cost.
pub const HOPTABLE_BAD_ARGUMENT: c_int = 1;
/// The file cannot be opened, or memory was refused.
pub const HOPTABLE_IO: c_int = 2;
/// The bytes are not a sound table, or its file has been overwritten since it was opened.
pub const HOPTABLE_DAMAGED: c_int = 3;
/// The table has a later format than this library reads.
pub const HOPTABLE_NEWER_FORMAT: c_int = 4;
/// No state has the label.
pub const HOPTABLE_UNKNOWN_LABEL: c_int = 5;
/// A partial table does not hold the pair.
pub const HOPTABLE_NOT_HELD: c_int = 6;
/// The buffer is too short. The size that it needs has been stored.
pub const HOPTABLE_SHORT_BUFFER: c_int = 7;
/// The table's moves have no names.
pub const HOPTABLE_NO_MOVE_NAMES: c_int = 8;
/// The library has a bug.
pub const HOPTABLE_INTERNAL: c_int = 9;

pub(crate) struct Failure {
    code: c_int,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub(crate) fn new(code: c_int, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Io { .. } | Error::Missing { .. } => HOPTABLE_IO,
            Error::Damaged { .. } => HOPTABLE_DAMAGED,
            Error::NewerFormat { .. } => HOPTABLE_NEWER_FORMAT,
            Error::UnknownState { .. } => HOPTABLE_UNKNOWN_LABEL,
            Error::NotHeld { .. } => HOPTABLE_NOT_HELD,
            Error::NoMoveNames => HOPTABLE_NO_MOVE_NAMES,
            Error::ForeignState | Error::BadInput(_) => HOPTABLE_BAD_ARGUMENT,
            _ => HOPTABLE_INTERNAL,
        };
        Self::new(code, error.to_string())
    }
}

thread_local! {
    static LAST_MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of a function that C calls, and gives its code.
pub(crate) fn status(body: impl FnOnce() -> Result<()>) -> c_int {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return HOPTABLE_OK,
        Ok(Err(failure)) => failure,
        Err(_) => Failure::new(HOPTABLE_INTERNAL, "hoptable has a bug; please report it"),
    };
    // A thread that is exiting may have dropped its message already.
    _ = LAST_MESSAGE
        .try_with(|last| last.replace(CString::new(failure.message).unwrap_or_default()));
    failure.code
}

/// Why this thread's last failed call failed, or an empty string if none has.
///
/// The library owns the text, which lasts until the next call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn hoptable_last_error() -> *const c_char {
    LAST_MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
