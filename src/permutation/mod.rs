//! Permutation puzzles.
