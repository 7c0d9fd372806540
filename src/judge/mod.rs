//! For problem setters: making cases, validating inputs and checking contestants' answers.

mod cases;
mod check;
mod validate;

pub use cases::Cases;
pub use check::{Checker, Rejection, Verdict};
pub use validate::Validator;
