//! Sieves the primes below 10^6 into `OUT_DIR/primes.bin`, as ascending little-endian `u32`s.

use std::{env, fs, io, path::PathBuf};

const LIMIT: usize = 1_000_000;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_GENERATE").is_none() {
        return Ok(());
    }
    let mut composite = vec![false; LIMIT];
    let mut primes = Vec::new();
    for number in 2..LIMIT {
        if !composite[number] {
            primes.extend((number as u32).to_le_bytes());
            for multiple in (number.saturating_mul(number)..LIMIT).step_by(number) {
                composite[multiple] = true;
            }
        }
    }
    let folder = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(PathBuf::from(folder).join("primes.bin"), primes)
}
