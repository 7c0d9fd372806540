//! Which entries of a spelling list are words.

use std::fs;

use crate::import::{Imported, WordList};
use crate::testing::input;
use crate::text::Input;

fn words_of(read: &Imported) -> String {
    let labels = read.graph.states().map(|state| read.graph.label(state).unwrap().to_string());
    labels.collect::<Vec<_>>().join(" ")
}

#[test]
fn names_and_possessives_are_left_out_unless_all_words_are_wanted() {
    let cases = [
        ("cold\nCody\ncod's\ncod’s\nCord\ncord\n", "cold cord", 3),
        ("COLD\nCORD\nCOD'S\n", "cold cord", 1),
        ("Cold\nCord\nwarm\n", "cold cord warm", 0),
    ];
    for (text, plain, left_out) in cases {
        let read = |list: WordList| list.read(Input::new("in", text.as_bytes())).unwrap();
        let (filtered, all) = (read(WordList::new()), read(WordList::new().all_words(true)));
        assert_eq!(words_of(&filtered), plain);
        assert_eq!(all.graph.states().len() - filtered.graph.states().len(), left_out);
        assert_eq!(filtered.report.warnings.len(), left_out.min(1));
    }
}

#[test]
fn a_dictionary_with_affixes_is_refused_unless_its_stems_are_wanted() {
    let read = |list: WordList| list.read(Input::new("in", &b"2\ncold\ncord/S\n"[..]));
    let refusal = read(WordList::new()).unwrap_err().to_string();
    assert!(refusal.contains("line 3") && refusal.contains("unmunch"), "{refusal}");
    assert_eq!(words_of(&read(WordList::new().stems(true)).unwrap()), "cold cord");
    let uncounted = |list: WordList| list.read(Input::new("in", &b"cold/S\ncord\n"[..]));
    assert!(uncounted(WordList::new()).is_err());
    assert_eq!(words_of(&uncounted(WordList::new().stems(true)).unwrap()), "cold cord");
}

#[test]
fn an_affix_file_says_which_entries_are_no_words() {
    let cases: [(&[u8], &[u8]); 6] = [
        (b"FORBIDDENWORD !\nNEEDAFFIX X\n", b"4\ncold/S\ncord/S!\ncord\ncard/X po:noun\n"),
        (b"FLAG long\nFORBIDDENWORD bC\nNEEDAFFIX xx\n", b"3\ncold/AbCd\ncord/AabC\ncard/xx\n"),
        (b"FLAG num\nFORBIDDENWORD 1\nONLYINCOMPOUND 2\n", b"3\ncold/11,12\ncord/7,1\ncard/2\n"),
        ("FLAG UTF-8\nNEEDAFFIX é\n".as_bytes(), "2\ncold/è\ncord/aé\n".as_bytes()),
        (b"AF 2\nAF S # 1\nAF S1 # 2\nFORBIDDENWORD 1\n", b"2\ncold/1\ncord/2\n"),
        (b"SET ISO8859-1\nNEEDAFFIX \xe9\n", b"2\ncold/\xe8\ncord/\xe9\n"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (affixes, dictionary) in cases {
        fs::write(folder.path().join("en.aff"), affixes).unwrap();
        let read = |name| {
            WordList::new().stems(true).read(Input::new(folder.path().join(name), dictionary))
        };
        assert_eq!(words_of(&read("en.dic").unwrap()), "cold", "{}", affixes.escape_ascii());
        assert!(words_of(&read("other.dic").unwrap()).contains("cord"));
    }
}

#[test]
fn a_title_may_stand_above_a_header() {
    let list = "Common words,\n\nword,count\ncold,9\ncord,7\n";
    let read = WordList::new().read(Input::new("in", list.as_bytes())).unwrap();
    assert_eq!(words_of(&read), "cold cord");
}

#[test]
fn a_greek_word_is_found_with_either_sigma() {
    let graph = WordList::new().from_words(["οδός", "ΟΔΌΣ", "οδόσ"]).unwrap();
    assert_eq!(graph.states().len(), 1);
    for spelling in ["οδός", "οδόσ", "ΟΔΌΣ"] {
        assert!(graph.state(spelling).is_ok(), "{spelling}");
    }
}

#[test]
fn word_lists_may_have_counts_flags_and_a_header() {
    let words = |list: WordList, text: &str| {
        let graph = list.read(input(text.as_bytes(), 7))?.graph;
        let labels = graph.states().map(|state| graph.label(state).unwrap().to_string());
        Ok::<_, crate::Error>(labels.collect::<Vec<_>>().join(" "))
    };
    let cases = [
        ("4\n\tA licence\ncold/SM\ncord po:noun\nAC\\/DC/M\tst:x\na lot\n", "ac/dc cold cord"),
        ("2\ncold\ncord\n", "cold cord"),
        ("1033\n1733\n", "1033 1733"),
        ("word,count\ncold,120\ncord,7\n", "cold cord"),
        ("rank,Word,class\n1,cold,adjective\n", "cold"),
        ("cold\t120\nnan\t7\n", "cold nan"),
        ("    120 cold\n      7 cord\n", "cold cord"),
        ("word\nward\n", "ward word"),
        ("// four\n'cold', // first\n* more\n*\n'cord'\n", "cold cord"),
        ("'n'\ncold\ncord\n", "'n' cold cord"),
        ("sep=;\ncold;\n\"cord\" # quoted\n", "cold cord"),
    ];
    for (text, expected) in cases {
        assert_eq!(
            words(WordList::new().stems(true).all_words(true), text).unwrap(),
            expected,
            "{text:?}"
        );
    }
    assert_eq!(words(WordList::new().header(true), "word\nward\n").unwrap(), "ward");
    assert_eq!(words(WordList::new().header(false), "1984\ndune\n").unwrap(), "1984 dune");
    for text in ["two words\ncold\n", "cold\ncatch 22\n", "cold,1\ncord,card\n", "[\"cold\"]"] {
        assert!(words(WordList::new(), text).is_err(), "{text:?}");
    }
}
