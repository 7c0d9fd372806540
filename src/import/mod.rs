//! Reads users' graph files and word lists into graphs.
//!
//! A file is read rightly or it is refused. One refusal lists every open question, each with the
//! options that settle it, and the [`Report`] says what was settled.
//!
//! ```
//! use hoptable::import::EdgeList;
//! use hoptable::text::Input;
//!
//! let csv = "id,from,to\n1,hall,attic\n2,attic,roof\n";
//! let read = EdgeList::new().undirected(true).read(Input::new("house.csv", csv.as_bytes()))?;
//! assert_eq!((read.graph.name(), read.graph.move_count()), ("house", 4));
//! assert!(read.report.to_string().contains("left column `id`"));
//! # Ok::<(), hoptable::Error>(())
//! ```

mod collector;
mod direction;
mod formats;
mod head;
mod labels;
mod options;
mod report;
mod roles;
mod rows;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod weights;
mod words;

use crate::error::Result;
use crate::text::Input;
use collector::Collector;
pub use options::{EdgeList, InputFormat, LabelType};
pub use report::{Imported, Report};
pub use words::WordList;

impl EdgeList {
    /// Reads `input` to its end. The graph is named after it.
    pub fn read(&self, input: Input) -> Result<Imported> {
        let (options, file) = (self.reconciled()?, input.name().to_owned());
        let mut out = Collector::new(&options);
        let outcome = formats::read(input, &mut out);
        let (notes, graph) = out.finish(outcome);
        notes.conclude(&file, graph)
    }
}
