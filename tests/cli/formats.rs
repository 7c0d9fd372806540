//! Released tables: generation repeats them, and they open for good.

use std::fs;
use std::path::Path;

use hoptable::Table;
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
