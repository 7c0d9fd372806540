//! Tests of permutation puzzles.

mod oracle;
mod random;
