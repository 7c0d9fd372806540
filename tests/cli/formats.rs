//! Released tables: generation repeats them, and they open for good.

mod graphs;

use std::fs;
use std::path::Path;

use hoptable::Table;
use hoptable::survey::Facts;
use sha2::{Digest, Sha256};

use crate::support::{ROOT, Scratch, TABLES};

#[test]
fn generation_reproduces_the_shipped_table_and_sums() {
    let line = |name| {
        let digest = Sha256::digest(fs::read(TABLES.join(name)).unwrap());
        format!("{}  {name}\n", digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
    };
    let data = Path::new(ROOT).join("data");
    assert_eq!(
        line("dslr-4.hop") + &line("primes-4.hop"),
        fs::read_to_string(data.join("SHA256SUMS")).unwrap()
    );
    assert!(
        fs::read(data.join("primes-4.hop")).unwrap()
            == fs::read(TABLES.join("primes-4.hop")).unwrap()
    );
}

/// The fixtures are never regenerated.
#[test]
fn tables_of_format_1_open_whole() {
    let cases = [
        ("dslr-2.hop", 100, "1 16", "DDDD"),
        ("words.hop", 6, "CAFÉ cold --show path", "café cafe cale cald cold"),
        ("words.hop", 6, "cold дом", "Impossible"),
        ("two-byte.hop", 40, "'room 39' 'room 2' --show moves", "go home on on"),
        ("four-byte.hop", 130, "5000000000 5000000129", "129"),
    ];
    let scratch = Scratch::empty();
    for (name, states, query, answer) in cases {
        let path = format!("{ROOT}/tests/fixtures/format-1/{name}");
        assert_eq!(Table::open(&path).unwrap().states().len(), states);
        scratch.ok(&format!("hoptable verify '{path}' --deep"));
        assert_eq!(scratch.ok(&format!("hopq '{path}' {query}")).trim_end(), answer);
    }
}

#[test]
fn tables_of_format_2_open_whole() {
    let cases = [
        ("dslr-3-sources.hop", 1000, "1 16", "DDDD"),
        ("dslr-3-targets.hop", 1000, "1 16", "DDDD"),
        ("words-targets.hop", 6, "CAFÉ cold --show path", "café cafe cale cald cold"),
        ("words-targets.hop", 6, "cold дом", "Impossible"),
        ("rooms-sources.hop", 300, "'room 299' 'room 2' --show moves", "go home on on"),
        ("chain-targets.hop", 2100, "5000000000 5000002099", "2099"),
    ];
    let scratch = Scratch::empty();
    for (name, states, query, answer) in cases {
        let path = format!("{ROOT}/tests/fixtures/format-2/{name}");
        let table = Table::open(&path).unwrap();
        assert_eq!(
            (Facts::outline(&table).unwrap().format_version, table.states().len()),
            (Some(2), states)
        );
        scratch.ok(&format!("hoptable verify '{path}' --deep"));
        assert_eq!(scratch.ok(&format!("hopq '{path}' {query}")).trim_end(), answer);
    }
}

#[test]
fn generation_repeats_a_partial_table_whatever_the_order_of_its_roots() {
    let scratch = Scratch::empty();
    for (kind, roots) in [("sources", "999,1,999"), ("targets", "16,0")] {
        scratch.ok(&format!("hoptable generate dslr-3 --{kind} {roots} -o {kind}"));
        scratch.ok(&format!("cmp {kind} '{ROOT}/tests/fixtures/format-2/dslr-3-{kind}.hop'"));
    }
}

/// Case comes with the compiler, so a newer one may be ahead of the page, which allows for that.
#[test]
fn the_format_names_the_unicode_of_this_build() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/format.md")).unwrap();
    let version = |text: &str| {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit()).map(str::parse::<u8>);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?, 0))
    };
    let named: Vec<_> = page.split("Unicode ").filter_map(version).collect();
    assert!(named[0] <= char::UNICODE_VERSION);
    assert_eq!(named[1], unicode_normalization::UNICODE_VERSION);
}
