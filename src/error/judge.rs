//! What can be wrong with a problem setter's requests.

/// Why cases cannot be made or judged as asked.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JudgeError {}
