//! Sieves the primes below 10^7 into `OUT_DIR/primes.bin`: a bit for each odd number, lowest first.

use std::{env, fs, io, path::PathBuf};

const LIMIT: usize = 10_000_000;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_GENERATE").is_none() {
        return Ok(());
    }
    let mut bits = vec![u8::MAX; LIMIT / 16];
    let bit = |odd: usize| 1 << (odd / 2 % 8);
    bits[0] &= !bit(1);
    for number in (3..=LIMIT.isqrt()).step_by(2) {
        if bits[number / 16] & bit(number) != 0 {
            for multiple in (number * number..LIMIT).step_by(2 * number) {
                bits[multiple / 16] &= !bit(multiple);
            }
        }
    }
    let folder = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(PathBuf::from(folder).join("primes.bin"), bits)
}
