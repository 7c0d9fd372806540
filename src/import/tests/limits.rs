//! Any bytes give a graph or a message, and a file past a limit is refused without being read on.

use std::io::{self, Read};

use proptest::prelude::*;

use super::plain;
use crate::limits::MAX_TOKEN_BYTES;
use crate::testing::{exercise_import, seeded};
use crate::text::Input;

/// The refusal of a file that starts with `start` and never ends.
fn refusal(start: &str, filler: u8) -> String {
    let endless = start.as_bytes().chain(io::repeat(filler));
    plain().read(Input::new("in", endless)).unwrap_err().to_string()
}

#[test]
fn nesting_has_a_limit() {
    let starts = [
        "{\"a\": ".repeat(200),
        format!("{{\"nodes\": [{}", "[".repeat(200)),
        format!("graph [ {}", "a [ ".repeat(200)),
        format!("<graphml>{}", "<graph><node id='a'>".repeat(200)),
        format!("<gexf><graph>{}", "<nodes><node>".repeat(200)),
    ];
    for start in starts {
        assert!(refusal(&start, b' ').contains("the limit of 128 levels"), "{start}");
    }
}

#[test]
fn a_value_has_a_limit() {
    let expected = format!("the limit of {} MiB", MAX_TOKEN_BYTES >> 20);
    for start in ["{\"a\": \"", "<graphml><graph><node id='"] {
        assert!(refusal(start, b'x').contains(&expected), "{start}");
    }
}

#[test]
fn counts_and_attributes_have_limits() {
    for start in
        ["*Vertices 99999999999\n", "<NUMBER OF NODES> 99999999999\n", "p tw 99999999999 1\n"]
    {
        assert!(refusal(start, b'\n').contains("16,777,216"), "{start}");
    }
    let attributes: String = (0..5000).map(|number| format!("a{number} 1 ")).collect();
    assert!(refusal(&format!("graph [ edge [ {attributes}"), b' ').contains("4096 names"));
}

const PIECES: &str = "(0|1|2|2|3|1 2|0\\.5|1,500|1e30|inf|a|b|\\*Edges|\\*Vertices|&amp;|&#0;|<node id='b'/>|\
                      \"source\":|id |[<>{}\\[\\]%~#'\",;\t\u{1b}   \n\n\n\r]){0,6}";

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_in_any_format_gives_a_sound_graph_or_a_clean_message(
        flags in 0..4u8, piece in 0..9u8, weights in any::<u8>(), setting in any::<u8>(), text in PIECES,
    ) {
        // The last choice of columns is to have none, and the last encoding is UTF-8.
        exercise_import(&[&[flags | 0xe0, 0xf0, piece, weights, setting], text.as_bytes()].concat());
    }
}
