//! Damaged tables: named for what they are, never believed, and rebuilt where that is safe.

use crate::support::{ROOT, Scratch};

const TABLE: &str = "tables/dslr-3.hop";

fn with_table() -> (Scratch, Vec<u8>) {
    let scratch = Scratch::empty();
    scratch.ok("hoptable generate dslr-3");
    let sound = scratch.read(TABLE);
    (scratch, sound)
}

fn flipped(sound: &[u8], at: usize) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    bytes[at] ^= 4;
    bytes
}

#[test]
fn each_kind_of_damage_is_named_and_then_rebuilt() {
    let (scratch, sound) = with_table();
    let kinds = [
        (Vec::new(), "truncated"),
        (sound[..100].to_vec(), "truncated"),
        (sound[..sound.len() - 1].to_vec(), "truncated"),
        ([&sound[..], b"\n"].concat(), "extra bytes"),
        (flipped(&sound, 20), "checksum of its header"),
        (flipped(&sound, 300), "checksum of its index"),
        (flipped(&sound, sound.len() - 1), "checksum of its block of cells"),
        (b"<!DOCTYPE html>".to_vec(), "not a hoptable table"),
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n".to_vec(),
            "Git LFS pointer",
        ),
    ];
    for (bytes, cause) in kinds {
        scratch.write(TABLE, &bytes);
        for command in [
            "hopq dslr-3 999 0",
            "hoptable verify dslr-3",
            "hoptable info dslr-3",
            "hoptable plot dslr-3 -o p.png",
            "hoptable export dslr-3 --format npy -o x",
        ] {
            assert_eq!(scratch.ends(command, 1, cause), "");
        }
        // A table that is named by its path is the user's own.
        scratch.ends(&format!("hoptable solve {TABLE} 999 0"), 1, cause);
        assert_eq!(scratch.list(""), ["tables"]);
        for command in ["hoptable solve dslr-3 999 0", "hoptable generate dslr-3"] {
            scratch.write(TABLE, &bytes);
            scratch.ends(command, 0, "rebuilding");
            assert!(scratch.read(TABLE) == sound);
        }
    }
}

#[test]
fn damage_met_on_the_way_stops_hopq_and_costs_solve_no_answer() {
    let (scratch, sound) = with_table();
    let queries: String =
        (0..400_000).map(|line| format!("{} {}\n", line % 999, line % 1000)).collect();
    scratch.write("in", format!("{queries}999 5\n{queries}"));
    for options in ["--threads 1", "--threads 4", "--show path --format csv"] {
        let answers = scratch.ok(&format!("hopq dslr-3 in {options}"));
        scratch.write(TABLE, flipped(&sound, sound.len() - 1));
        let before = scratch.ends(&format!("hopq dslr-3 in {options}"), 1, "checksum");
        assert!(answers.starts_with(&before));
        assert_eq!(before.lines().count(), 400_000 + usize::from(options.contains("csv")));
        assert!(
            scratch.ends(&format!("cat in | hoptable solve dslr-3 {options}"), 0, "rebuilding")
                == answers
        );
    }
}

#[test]
fn a_newer_format_or_another_puzzle_is_replaced_only_by_force() {
    let (scratch, sound) = with_table();
    scratch.ok("hoptable generate dslr-2");
    let newer = [&sound[..8], &[9, 0, 0, 0], b"anything"].concat();
    for (bytes, cause) in [
        (newer, "format version 9, newer"),
        (scratch.read("tables/dslr-2.hop"), "the table of `dslr-2`"),
    ] {
        scratch.write(TABLE, &bytes);
        for command in ["hopq dslr-3 1 2", "hoptable solve dslr-3 1 2", "hoptable generate dslr-3"]
        {
            scratch.ends(command, 1, cause);
            assert!(scratch.read(TABLE) == bytes);
        }
        scratch.ok("hoptable generate dslr-3 --force");
        assert!(scratch.read(TABLE) == sound);
    }
}

#[test]
fn only_a_deep_verify_notices_false_contents() {
    let (scratch, sound) = with_table();
    assert!(scratch.ok("hoptable verify dslr-3 --deep").contains("predecessor is right"));
    let (mut bytes, end) = (sound.clone(), sound.len());
    bytes[end - 2] += 8;
    let checksum = crc32fast::hash(&bytes[end - 1000..]).to_le_bytes();
    bytes[end - 1_000_004..][..4].copy_from_slice(&checksum);
    scratch.write(TABLE, bytes);
    scratch.ok("hoptable verify dslr-3");
    scratch.ends("hoptable verify dslr-3 --deep", 1, "the distance in row 999, column 998");
    scratch.ends("hopq dslr-3 999 998", 1, "malformed");
}

#[test]
fn every_command_names_damage_to_a_partial_table() {
    let scratch = Scratch::empty();
    for roots in ["--sources", "--targets"] {
        scratch.ok(&format!("hoptable generate dslr {roots} 9999 -o t --force"));
        let sound = scratch.read("t");
        for (bytes, cause) in [
            (sound[..sound.len() - 1].to_vec(), "truncated"),
            (flipped(&sound, 244), "checksum of its header"),
            (flipped(&sound, 256), "checksum of its index"),
            (flipped(&sound, 260 + 8 * 9999), "checksum of its index"),
            (flipped(&sound, sound.len() - 1), "checksum of its block of cells"),
        ] {
            scratch.write("t", &bytes);
            for command in [
                "hopq t 9999 9999",
                "hoptable solve t 9999 9999",
                "hoptable verify t",
                "hoptable info t",
                "hoptable plot t -o p.png",
                "hoptable export t --format npy -o x",
            ] {
                assert_eq!(scratch.ends(command, 1, cause), "");
            }
            assert_eq!(scratch.list(""), ["t"]);
        }
    }
}

#[test]
fn what_is_not_a_file_is_refused_without_waiting() {
    let scratch = Scratch::empty();
    for table in ["pipe", ".", "/dev/zero"] {
        scratch.ends(&format!("mkfifo pipe; timeout 60 hopq {table} 1 2"), 1, "regular file");
    }
}

#[test]
fn every_command_names_damage_to_a_table_of_format_3_or_4() {
    let scratch = Scratch::empty();
    for (name, pair) in [
        ("format-3/town", "depot 'old town'"),
        ("format-3/town-sources", "island depot"),
        ("format-3/road-targets", "599 600"),
        ("format-4/town", "depot île"),
        ("format-4/town-hubs", "depot gate"),
    ] {
        let sound = std::fs::read(format!("{ROOT}/tests/fixtures/{name}.hop")).unwrap();
        for (bytes, cause) in [
            (sound[..sound.len() - 1].to_vec(), "truncated"),
            ([&sound[..], b"\n"].concat(), "extra bytes"),
            (flipped(&sound, 228), "checksum of its header"),
            (flipped(&sound, 256), "checksum of its index"),
            (flipped(&sound, sound.len() - 1), "checksum of its block of"),
        ] {
            scratch.write("t", &bytes);
            for command in [
                &format!("hopq t {pair}"),
                &format!("hoptable solve t {pair}"),
                "hoptable verify t",
                "hoptable info t",
                "hoptable plot t -o p.png",
                "hoptable export t --format npy -o x",
            ] {
                assert_eq!(scratch.ends(command, 1, cause), "");
            }
            assert_eq!(scratch.list(""), ["t"]);
        }
    }
}
