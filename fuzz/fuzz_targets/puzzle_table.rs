//! Any bytes as a puzzle's table, with its checksums repaired, and then real queries on it.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hoptable::testing::exercise_puzzle_table(data));
