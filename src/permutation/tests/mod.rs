//! Tests of permutation puzzles: notations, limits, the built-in ones, and damage.

mod oracle;
mod random;

use std::ops::ControlFlow;

use super::format::Model;
use super::search::SearchMethod;
use super::transitions::Transitions;
use super::{Definition, Metric, PermutationPuzzle};
use crate::{Error, Progress, Puzzle, Table};

const WHEEL: &str = "A := (1,5,4,3,2);\nB := (1,3,2);\n";
const GEARS: &[u8] = include_bytes!("../../../tests/fixtures/format-5/gears.hop");

fn puzzle(text: &str) -> PermutationPuzzle {
    Definition::parse(text).unwrap().puzzle().unwrap()
}

fn table(puzzle: &PermutationPuzzle) -> Table {
    Table::from_bytes(puzzle.build(&Progress::default()).unwrap()).unwrap()
}

fn position(table: &Table, text: &str) -> String {
    table.label(table.state(text).unwrap()).unwrap()
}

fn solution(table: &Table, text: &str) -> Result<Option<String>, Error> {
    Ok(table.moves(table.state(text)?, table.state("solved")?)?.map(|moves| moves.join(" ")))
}

#[track_caller]
fn assert_says<T>(outcome: Result<T, Error>, words: &str) {
    let message = outcome.err().expect("it is refused").to_string();
    assert!(message.contains(words), "{message}");
}

fn pancakes(count: u32) -> Definition {
    let flip = |top| (0..top).rev().chain(top..count).collect::<Vec<_>>();
    Definition::from_permutations((2..=count).map(|top| (format!("flip {top}"), flip(top))))
        .unwrap()
}

/// A ring of beads that turns, and whose first two can be swapped.
fn ring(beads: &[u32]) -> Definition {
    let listed =
        |numbers: &[u32], gap| numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(gap);
    let places: Vec<_> = (1..=beads.len() as u32).collect();
    let ring = Definition::parse(&format!("A := ({}); B := (1,2);", listed(&places, ","))).unwrap();
    ring.with_mask(&format!("Solved\nBEADS\n{}\nEnd", listed(beads, " "))).unwrap()
}

#[test]
fn every_notation_gives_the_same_puzzle() {
    let wheel = table(&puzzle(WHEEL));
    for text in [
        "\u{feff}# GAP\r\nA:=( 1, 5, 4,\r\n 3, 2 );; B := (1,3,2)();;\r\nG := Group([A, B]);\r\n",
        "A = (1 5 4 3 2)\rB: (1 3 2)",
        "Name a wheel\nSet P 5 1\nMove A # turn\nP\n2\t3 4 5 1\nEnd\nMove B\nP\n2 3 1 4 5\n0 0 0 0 0\nEnd",
        "Set P 5 1\nSolved\nEnd\nMoveAlias C A\nMoveTransformation A\nP\n1 2 3 4 0\nEnd\n\
         MoveSequence B A, Uv\nMove Uv\nP\n1 2 5 3 4\nEnd\n",
        r#"{"orbits": {"P": {"numPieces": 5, "orientations": 1}},
            "startPieces": {"P": {"permutation": [1, 2, 3, 4, 5], "orientation": [0, 0, 0, 0, 0]}},
            "moves": {"A": {"P": {"permutation": [1, 2, 3, 4, 0]}}, "B": {"P": {"permutation": [1, 2, 0, 3, 4]}}}}"#,
    ] {
        let read = puzzle(text);
        assert_eq!(read.move_names(), ["A", "A2", "A2'", "A'", "B", "B'"], "{text}");
        assert_eq!(position(&table(&read), "A B"), position(&wheel, "A B"), "{text}");
    }
    assert_eq!(position(&wheel, "A"), "2,3,4,5,1");
    assert_eq!(position(&table(&puzzle("x := (0,1,2); y := (0,1);")), "x"), "2,0,1");
}

#[test]
fn a_bad_definition_is_refused_by_its_line() {
    for (text, words) in [
        ("Set P 3 1\nSolved\nEnd\nMove A\nP\n1 1 2\nEnd\n", "line 6: the list needs each number"),
        ("Set P 3 1\r\nMove A\r\nP\r\n0 1 2\r\nEnd", "line 4: the list needs each number from 1"),
        ("Set P 3 2\nMove A\nP\n2 3 1\n0 2 0\nEnd", "line 5: the twist 2"),
        ("Set P 3 1\nMove A\nP\n2 1\nEnd", "line 4: the list has 2 numbers"),
        ("Set P 3 1\nMove A\nQ\n2 3 1\nEnd", "line 3: there is no set `Q`"),
        ("Set P 3 1\nMove A\nP\n2 3 1\n", "line 2: the block has no `End`"),
        ("Set P 3 1\nMove A\nP\n2 3 1\nEnd\nIllegal P 1 2", "line 6: the rule `Illegal`"),
        ("Set P 3 1\nBlock\nP\n1 2\nEnd", "the rule `Block`"),
        ("Set P 2 2\nSolved\nP\n1 1\n0 ?\nEnd", "ignored at one place"),
        (
            "Set P 2 1\nMoveAlias A B\nMoveAlias B A",
            "line 2: in the move `A`, it is defined by way of",
        ),
        ("Set P 1024 2", "limit of 2,048"),
        ("A := (1,2)(2,3);", "the cycles have 2 twice"),
        ("A := (1,2);\nA := (2,3);", "line 2: the move `A` is defined twice"),
        ("A := (1,2);\nB := A^2;", "line 2: in the move `B`, expected cycles"),
        ("A := (1,99999999999999999);", "limit of 2,048"),
        ("A := ();", "changes anything"),
        ("{\"orbits\": [],\n\"moves\": 3}", "line 2: this is no KPuzzle"),
        ("", "no moves"),
    ] {
        assert_says(Definition::parse(text).and_then(|it| it.puzzle()), words);
    }
    let wheel = || Definition::parse(WHEEL).unwrap();
    assert_says(wheel().with_any_orientation(true).puzzle(), "needs rotations");
    assert_says(wheel().with_move_list("A B").puzzle(), "`moves=A,B`");
    assert_says(wheel().with_mask("A := (1,2);"), "a mask is");
}

#[test]
fn a_move_of_high_order_needs_another_metric() {
    let cycle = |places: std::ops::Range<u32>| {
        format!("{:?}", Vec::from_iter(places)).replace('[', "(").replace(']', ")")
    };
    let long = Definition::parse(&format!("A := {}{};", cycle(1..32), cycle(32..69))).unwrap();
    assert_says(long.puzzle(), "`metric=quarter`");
    let table = table(&long.with_metric(Metric::Given).puzzle().unwrap());
    assert_eq!(
        table.distance(table.state("A").unwrap(), table.state("").unwrap()).unwrap(),
        Some(31 * 37 - 1)
    );
}

#[test]
fn scrambles_are_read_as_people_write_them() {
    let wheel = table(&puzzle(WHEEL));
    for (text, plain) in [
        ("(A B)2 [A, B] [A: B]", "A B A B A B A' B' A B A'"),
        (" AB’A2′\t// so far\nB ", "A B' A' A' B"),
        ("[A B: [B, A]2']", "A B A B A' B' A B A' B' B' A'"),
        ("((A)999)999", "A"),
        ("2, 3, 4, 5, 1+0", "A"),
        ("Solved", "A0"),
    ] {
        assert_eq!(position(&wheel, text), position(&wheel, plain), "{text}");
    }
    for (text, words) in [
        ("A Q", "`Q` is no move"),
        ("(A B", "lacks a `)`"),
        ("[A B]", "`]` is no move"),
        ("A''", "`'` is no move"),
        ("(((A)999)999)999", "limit of 1,000,000"),
        ("A99999999999999999999999", "limit of 1,000,000"),
        (&"(".repeat(5000), "limit of 32"),
        (&"A ".repeat(40_000), "limit of 65,536"),
        ("1,1,2,3,4", "piece 1 too often"),
        ("1,2,3,4", "4 pieces for a set of 5"),
        ("1,2,3,4,6", "no such piece"),
        ("1+1,2,3,4,5", "no such twist"),
        ("1,2,3/4,5", "2 sets"),
    ] {
        assert_says(wheel.state(text), words);
    }
    assert_eq!(solution(&wheel, "2,1,3,4,5").unwrap(), None);
}

#[test]
fn a_whole_name_comes_before_a_suffix() {
    let clashing = puzzle("F1 := (1,2,3,4); F12 := (1,2); 1H := (3,4);");
    assert_eq!(clashing.move_names(), ["F1", "(F1)2", "F1'", "F12", "1H"]);
    let clashing = table(&clashing);
    assert_eq!(position(&clashing, "F12 1H"), "2,1,4,3");
    assert_says(clashing.state("F1F1"), "`F1F1` is no move");
    let stack = table(&pancakes(4).puzzle().unwrap());
    assert_eq!(solution(&stack, "flip 2 flip 4").unwrap().unwrap(), "flip 4 flip 2");
    let halves =
        Definition::parse("A := (1,2,3,4); B := (1,2,5);").unwrap().with_move_list("A2,[A, B],");
    assert_eq!(halves.with_metric(Metric::Given).puzzle().unwrap().move_names(), ["A2", "[A, B]"]);
}

#[test]
fn states_are_counted_with_no_search() {
    assert_says(pancakes(20).puzzle(), "has 2,432,902,008,176,640,000 states");
    let thirteen = pancakes(13).puzzle().unwrap();
    assert!(!thirteen.estimate().within_limits);
    assert_says(thirteen.build(&Progress::default()), "has 6,227,020,800 states");
    let beads = |colours: u32, each: u32| Vec::from_iter((0..colours * each).map(|at| at / each));
    assert_eq!(ring(&beads(2, 16)).puzzle().unwrap().state_count(), 601_080_390);
    assert_says(ring(&beads(6, 4)).puzzle(), "has 3,246,670,537,110,000 states");
}

#[test]
fn the_search_by_rows_takes_distinct_pieces_among_others() {
    let some_alike = ring(&[1, 2, 3, 4, 5, 6, 7, 7, 7, 7]).puzzle().unwrap();
    for puzzle in [pancakes(11).puzzle().unwrap(), some_alike] {
        let SearchMethod::Rows(shape, _) = puzzle.method else { panic!("it has no rows") };
        assert!(shape.rows > 1 && shape.blocks > 1 && shape.bits == 24, "{shape:?}");
        let Model { index, pieces, solution_moves, .. } = &*puzzle.model;
        assert!(
            Transitions::new(index, &pieces.solved, &solution_moves.permutations, shape).is_some()
        );
    }
    let histogram = pancakes(8).puzzle().unwrap().histogram(&Progress::default()).unwrap();
    assert_eq!(histogram, [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455]);
}

#[test]
fn a_cancelled_search_leaves_no_file() {
    let (folder, cancel) = (tempfile::tempdir().unwrap(), |done, _| {
        if done > 20 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let saved = puzzle(WHEEL).save(folder.path().join("t.hop"), false, &Progress::new(cancel));
    assert!(matches!(saved, Err(Error::Cancelled)));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

/// The table of a built-in puzzle, which must have this histogram.
fn built_in(name: &str, histogram: &[u64]) -> Table {
    let named: Puzzle = name.parse().unwrap();
    let puzzle = named.permutations().unwrap().unwrap();
    assert_eq!((puzzle.name(), puzzle.state_count()), (name, named.state_count() as u64));
    assert_eq!(puzzle.histogram(&Progress::default()).unwrap(), histogram);
    table(&puzzle)
}

#[test]
fn the_cube_is_solved_however_it_is_held() {
    let cube = built_in(
        "2x2x2",
        &[1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644],
    );
    assert_eq!(position(&cube, "R"), "5+2,2,3,1+1,8+1,6,7,4+2");
    assert_eq!(position(&cube, "F"), "2+1,6+2,3,4,1+2,5+1,7,8");
    for (scramble, moves) in
        [("R U2 F'", "F U2 R'"), ("R L' U D' F B'", ""), ("x y2 z", ""), ("D", "U'"), ("x U", "U'")]
    {
        assert_eq!(solution(&cube, scramble).unwrap().unwrap(), moves, "{scramble}");
    }
    assert_eq!(solution(&cube, "1+1,2,3,4,5,6,7,8").unwrap(), None);
}

#[test]
fn the_other_built_in_puzzles_turn_as_the_regulations_say() {
    let cross = built_in("cross", &[1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102]);
    assert_eq!(position(&cross, "D"), "4,1,2,3,5,5,5,5,5,5,5,5");
    assert_eq!(position(&cross, "F"), "5,2,3,4,5,5,5,5,5,1+1,5,5");
    let pyraminx =
        built_in("pyraminx", &[1, 8, 48, 288, 1728, 9896, 51808, 220111, 480467, 166276, 2457, 32]);
    assert_eq!(position(&pyraminx, "U u l' r b"), "2,3,1,4,5,6/1+1,2,3,4");
    // Seen from the back, B takes the edge UB to LB, and that one to RB.
    assert_eq!(position(&pyraminx, "B"), "1,2,6,4,3,5/1,2,3,4+1");
    let skewb = built_in(
        "skewb",
        &[1, 8, 48, 288, 1728, 10248, 59304, 315198, 1225483, 1455856, 81028, 90],
    );
    // Clockwise, the faces around each corner are U L B, D R B, D L F and D B L.
    for (name, centres) in
        [("U", "/6,2,3,4,1,5"), ("R", "/1,4,3,6,5,2"), ("L", "/1,2,5,3,4,6"), ("B", "/1,2,3,5,6,4")]
    {
        let position = position(&skewb, name);
        assert!(position.starts_with("1,") && position.ends_with(centres), "{name}: {position}");
    }
    assert_eq!(
        (1..).find(|n| position(&skewb, &format!("(R U){n}")) == position(&skewb, "x y")),
        Some(45)
    );
}

#[test]
fn the_fixture_gives_the_answers_of_its_source() {
    let fresh = table(&puzzle(include_str!("../../../tests/fixtures/format-5/gears.tws")));
    let kept = Table::from_bytes(GEARS).unwrap();
    assert_eq!((kept.states().len(), position(&kept, "y")), (324, "3,2+2,3,1+1/1,2,1".into()));
    for label in kept.states().map(|state| kept.label(state).unwrap()) {
        assert_eq!(solution(&kept, &label).unwrap(), solution(&fresh, &label).unwrap());
    }
}

#[test]
fn damage_gives_an_error_and_never_a_wrong_answer() {
    let sound = table(&pancakes(8).puzzle().unwrap());
    let (bytes, scramble) = (sound.as_bytes(), "flip 3 flip 8 flip 5 flip 7");
    let mut met_late = 0;
    for at in (0..300).chain((300..bytes.len()).step_by(97)).chain([bytes.len() - 1]) {
        let mut damaged = bytes.to_vec();
        damaged[at] ^= 0x10;
        let Ok(table) = Table::from_bytes(damaged) else { continue };
        match solution(&table, scramble) {
            Ok(moves) => assert_eq!(moves.unwrap(), "flip 7 flip 5 flip 8 flip 3"),
            Err(error) => met_late += usize::from(matches!(error, Error::Damaged { .. })),
        }
        assert!(matches!(table.verify(), Err(Error::Damaged { .. })), "{at}");
    }
    assert!(met_late > 0);
    for length in [12, 255, 256, 5000, bytes.len() - 1] {
        assert_says(Table::from_bytes(bytes[..length].to_vec()), "truncated");
    }
    assert_says(Table::from_bytes([bytes, &[0]].concat()), "extra bytes");
}
