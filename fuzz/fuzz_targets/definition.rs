//! Any bytes as a permutation puzzle's definition and mask.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hoptable::testing::exercise_definition(data));
