//! DSLR: a decimal register that can be doubled, decremented and rotated either way.

use crate::format::header::DefaultAnswer;
use crate::graph::Graph;
use crate::graph::moves::Move;
use crate::label::LabelList;

pub(super) fn graph(puzzle: &str, digits: u32) -> Graph {
    // A graph lists names in ascending order, which is not the order of the moves.
    let names = ["D", "L", "R", "S"].map(String::from).to_vec();
    let [double, left, right, subtract] = [0, 1, 2, 3];
    let values = 10u32.pow(digits);
    let top = values / 10;
    let moves = |from: u32| {
        [
            (double, from * 2 % values),
            (subtract, (from + values - 1) % values),
            (left, from % top * 10 + from / top),
            (right, from % 10 * top + from / 10),
        ]
        .map(|(name, to)| Move { from, to, name })
    };
    let list: Vec<Move> = (0..values).flat_map(moves).collect();
    let labels = LabelList::numbers(0..values.into());
    Graph { default_answer: DefaultAnswer::Moves, ..Graph::new(puzzle, labels, names, &list) }
}
