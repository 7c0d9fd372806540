//! What can be wrong with users' text.

/// Why text cannot be read as lines, fields or queries.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {}
