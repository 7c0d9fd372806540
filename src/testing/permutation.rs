//! Any bytes as a puzzle's definition, as a scramble, and as a puzzle's table.

use std::sync::LazyLock;

use crate::permutation::{Definition, Metric};
use crate::{Progress, Table};

/// The states of a puzzle that is searched, and the positions that are solved in one table.
const MOST_STATES: u64 = 5000;
const MOST_QUERIES: usize = 40;
const WHEELS: &str = "Set A 4 3\nSet B 3 1\nSolved\nB\n1 1 2\nEnd\nMove R\nA\n2 3 1 4\n1 2 0 0\nEnd\n\
    Move R2x\nA\n2 1 3 4\nB\n3 1 2\nEnd\nMove 1H\nA\n1 2 4 3\nEnd\nMoveSequence y R 1H'\n";

/// The first byte picks the options. A mask follows a zero byte.
pub fn exercise_definition(data: &[u8]) {
    let Some((&options, text)) = data.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    let puzzle = match text.split_once('\0') {
        Some((text, mask)) => Definition::parse(text).and_then(|it| it.with_mask(mask)),
        None => Definition::parse(&text),
    };
    let metric = Metric::ALL[usize::from(options) % Metric::ALL.len()];
    let puzzle =
        puzzle.and_then(|it| it.with_metric(metric).with_any_orientation(options > 200).puzzle());
    let Some(puzzle) = puzzle.ok().filter(|puzzle| puzzle.state_count() <= MOST_STATES) else {
        return;
    };
    let Ok(bytes) = puzzle.build(&Progress::default()) else { return };
    let table = Table::from_bytes(bytes).unwrap();
    let solved = table.state("solved").unwrap();
    for state in table.states().take(MOST_QUERIES) {
        let found = table.state(&table.label(state).unwrap()[..]).unwrap();
        let moves = table.moves(state, solved).unwrap().unwrap();
        assert_eq!(found, if moves.is_empty() { solved } else { state });
        if options <= 200 {
            assert_eq!(table.state(&format!("({})'", moves.join(" "))[..]).unwrap(), state);
        }
    }
}

/// Text that names a state is undone by its solution.
pub fn exercise_scramble(data: &[u8]) {
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        let puzzle = Definition::parse(WHEELS).unwrap().puzzle().unwrap();
        Table::from_bytes(puzzle.build(&Progress::default()).unwrap()).unwrap()
    });
    let Ok(state) = TABLE.state(&*String::from_utf8_lossy(data)) else { return };
    if let Some(moves) = TABLE.moves(state, TABLE.state("solved").unwrap()).unwrap() {
        assert_eq!(TABLE.state(&format!("({})'", moves.join(" "))[..]).unwrap(), state);
    }
}

/// The checksums are repaired first, so that forged contents are read. Nothing may panic or loop.
pub fn exercise_puzzle_table(data: &[u8]) {
    let mut file = data.to_vec();
    if let Some((header, rest)) = file.split_first_chunk_mut::<256>() {
        let (checksums, body) = rest.split_at_mut((4 * rest.len().div_ceil(4100)).min(rest.len()));
        for (checksum, block) in checksums.chunks_exact_mut(4).zip(body.chunks(4096)) {
            checksum.copy_from_slice(&crc32fast::hash(block).to_le_bytes());
        }
        header[236..240].copy_from_slice(&crc32fast::hash(checksums).to_le_bytes());
        let checksum = crc32fast::hash(&header[..252]);
        header[252..].copy_from_slice(&checksum.to_le_bytes());
    }
    let Ok(table) = Table::from_bytes(file) else { return };
    let states = table.states().step_by(table.states().len().div_ceil(MOST_QUERIES));
    let states: Vec<_> = states.chain(table.goal()).collect();
    for pair in states.windows(2) {
        let _ = table.path(pair[0], pair[1]);
        let _ = table.path(pair[0], states[states.len() - 1]);
        let _ = table.label(pair[0]).map(|label| table.state(&label[..]));
        let steps = table.moves_from(pair[0]).unwrap_or_default();
        steps.iter().filter_map(|step| step.name).for_each(|name| _ = table.state(name));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const FIXTURE: &[u8] = include_bytes!("../../tests/fixtures/format-5/gears.hop");
    const DEFINITIONS: [&str; 4] = [
        WHEELS,
        "# GAP\nA := (1,5,4)\n(3,2);; x = (1 3 2);\nG := Group(A, x);",
        r#"{"orbits":[{"orbitName":"G","numPieces":3,"numOrientations":4}],"moves":{"A":{"G":
            {"permutation":[1,2,0],"orientationDelta":[2,0,1]}}},"derivedMoves":{"y":"[A: A2]"}}"#,
        "A := (1,2,3,4); x := (1,3);\0Solved\nP\n1 1 2 ?\nEnd\n",
    ];

    /// `bytes` with some of them replaced by those of `letters`.
    fn edited(bytes: &[u8], edits: &[(usize, usize)], letters: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        let length = bytes.len();
        edits.iter().for_each(|&(at, letter)| bytes[at % length] = letters[letter % letters.len()]);
        bytes
    }

    fn edits() -> impl Strategy<Value = Vec<(usize, usize)>> {
        prop::collection::vec(any::<(usize, usize)>(), 0..3)
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn any_definition_is_refused_or_solved(which in 0..4usize, options: u8, edits in edits()) {
            let text = edited(DEFINITIONS[which].as_bytes(), &edits, b"0123459?-, \n()[]'#xA\xff");
            exercise_definition(&[&[options][..], &text].concat());
        }

        #[test]
        fn any_scramble_is_refused_or_solved(text in "(R|R2x|1H|y|[ 2'()\\[\\],:+/1’]){0,9}") {
            exercise_scramble(text.as_bytes());
        }

        #[test]
        fn no_forged_table_causes_a_panic(edits in edits()) {
            exercise_puzzle_table(&edited(FIXTURE, &edits, &[0, 1, 2, 3, 5, 9, 40, 255]));
        }
    }
}
