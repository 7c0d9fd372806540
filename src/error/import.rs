//! What can be wrong with edge lists and word lists.

/// Why a file cannot be read as a graph.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {}
