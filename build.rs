//! Sieves the primes below 10^7 into `OUT_DIR/primes.bin`: a bit for each odd number, lowest first.
//! Counts those of each length into `OUT_DIR/prime_counts.rs`, and trims the link of `hopq`.

use std::{env, fs, io, path::Path};

const LIMIT: usize = 10_000_000;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    if env::var_os("CARGO_FEATURE_GENERATE").is_some() {
        sieve(Path::new(&folder))?;
    }
    if env::var_os("CARGO_FEATURE_CLI").is_some() {
        drop_unwinding_tables(Path::new(&folder))?;
    }
    Ok(())
}

fn sieve(folder: &Path) -> io::Result<()> {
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
    // The one even prime has one digit.
    let mut counts = [1, 0, 0, 0, 0, 0, 0];
    for number in (3..LIMIT).step_by(2).filter(|&odd| bits[odd / 16] & bit(odd) != 0) {
        counts[number.ilog10() as usize] += 1;
    }
    fs::write(folder.join("primes.bin"), bits)?;
    fs::write(folder.join("prime_counts.rs"), format!("{counts:?}"))
}

/// A release build of `hopq` aborts on a panic and has no symbols, so nothing reads its unwinding
/// tables, which are a fifteenth of it. Only the default linkers are known to take the script.
fn drop_unwinding_tables(folder: &Path) -> io::Result<()> {
    const SCRIPT: &str = "SECTIONS { /DISCARD/ : { *(.eh_frame .gcc_except_table .gcc_except_table.*) } } INSERT AFTER .text;";
    let setting = |name| env::var(name).unwrap_or_default();
    let has_own_linker =
        !setting("RUSTC_LINKER").is_empty() || setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if setting("PROFILE") != "release"
        || setting("TARGET") != "x86_64-unknown-linux-gnu"
        || has_own_linker
    {
        return Ok(());
    }
    let script = folder.join("hopq.ld");
    println!("cargo::rustc-link-arg-bin=hopq=-T{}", script.display());
    println!("cargo::rustc-link-arg-bin=hopq=-Wl,--no-eh-frame-hdr");
    fs::write(script, SCRIPT)
}
