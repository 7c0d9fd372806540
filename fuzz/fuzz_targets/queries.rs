//! Any bytes as queries.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| hoptable::testing::exercise_queries(data));
