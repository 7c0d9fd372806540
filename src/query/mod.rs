//! Text in, answers out: what `hopq` does.

pub(crate) mod answer;
mod answerer;
pub(crate) mod atlas;
mod failover;
mod pipeline;
pub(crate) mod read;
mod style;

pub use answerer::Answerer;
pub use style::{Field, Format};
pub(crate) use {answer::spell_one, read::each_batch, style::Style};

#[cfg(all(test, feature = "cli"))]
mod tests;
