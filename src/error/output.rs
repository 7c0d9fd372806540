//! What can be wrong with an output.

/// Why an output may not be written there, or not in that form.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutputError {}
