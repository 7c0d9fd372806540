//! Any bytes as an edge list or a word list.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hoptable::testing::exercise_import(data));
