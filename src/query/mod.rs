//! Text in, answers out: what `hopq` does.
//!
//! A query goes one way, and each stage is a function of the last one's output. Take `1 16`:
//!
//! 1. `chunks` hands it to a thread, in a chunk of whole records.
//! 2. `read/` makes it a pair of states, in a `QueryBatch`.
//! 3. `lookup` asks a `Pathfinder`, which is a table or a search, for the batch's `Answers`.
//! 4. `write/` spells them as text, CSV or JSON.
//! 5. `output` sends `DDDD` on, once all earlier chunks have had their turn.
//!
//! `stream` runs those stages on threads, and `plan` joins the third to the fourth. With millions of
//! paths to find, `rounds` first gathers many batches and `packed` walks them row by row. The third
//! stage then only unpacks them.

mod answerer;
mod chunks;
mod lookup;
mod output;
mod packed;
mod plan;
pub(crate) mod read;
mod rounds;
mod stream;
mod style;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod write;

pub use answerer::Answerer;
pub use style::{Field, Format};
pub(crate) use {plan::spell_one, read::each_batch, style::Style};
