//! Any bytes as a scramble or a position.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hoptable::testing::exercise_scramble(data));
