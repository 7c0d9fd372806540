//! A tablebase for the 2x2x2 cube: the best move in each of its 3,674,160 positions.
//!
//! Usage: `cube TABLE [MOVE]...`. It writes the table unless it is there, prints how many positions
//! are at each distance from solved, and solves the scramble that the moves make.

use std::{env, error::Error, fmt, path::Path};

use hoptable::graph::Explorer;
use hoptable::{Generator, Table};

/// One corner is held still. The other places are URF, UFL, ULB, UBR, DFR, DLF and DRB.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cube {
    /// By place: the corner that is there, and its twist in thirds of a turn.
    corners: [u8; 7],
    twists: [u8; 7],
}

const SOLVED: Cube = Cube { corners: [0, 1, 2, 3, 4, 5, 6], twists: [0; 7] };

/// For each face, the names of its turns, and what a quarter turn makes of the solved cube.
const FACES: [([&str; 3], Cube); 3] = [
    (["U", "U2", "U'"], Cube { corners: [3, 0, 1, 2, 4, 5, 6], twists: [0; 7] }),
    (["R", "R2", "R'"], Cube { corners: [4, 1, 2, 0, 6, 5, 3], twists: [2, 0, 0, 1, 1, 0, 2] }),
    (["F", "F2", "F'"], Cube { corners: [1, 5, 2, 3, 0, 4, 6], twists: [1, 2, 0, 0, 2, 1, 0] }),
];

impl Cube {
    fn turned(self, turn: Self) -> Self {
        let from = turn.corners.map(usize::from);
        let twist = |place: usize| (self.twists[from[place]] + turn.twists[place]) % 3;
        Self { corners: from.map(|place| self.corners[place]), twists: std::array::from_fn(twist) }
    }

    fn moves(self) -> impl Iterator<Item = (&'static str, Self)> {
        FACES.into_iter().flat_map(move |(names, turn)| {
            names.into_iter().scan(self, move |cube, name| {
                *cube = cube.turned(turn);
                Some((name, *cube))
            })
        })
    }

    /// The corners from 1, and then the twists. A number takes less room than a text.
    fn label(self) -> u64 {
        let digits = self.corners.map(|corner| corner + 1).into_iter().chain(self.twists);
        digits.fold(0, |label, digit| 10 * label + u64::from(digit))
    }
}

impl fmt::Display for Cube {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.label().fmt(f)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let path = arguments.next().ok_or("usage: cube TABLE [MOVE]...")?;
    let mut scrambled = SOLVED;
    for name in arguments {
        let turned = scrambled.moves().find(|turn| turn.0 == name);
        scrambled = turned.ok_or("the moves are U, R and F, each alone or with 2 or '")?.1;
    }

    if !Path::new(&path).exists() {
        let graph = Explorer::new().explore([SOLVED], |cube, moves| {
            cube.moves().try_for_each(|(name, next)| moves.add_named(name, next))
        })?;
        let graph = graph.with_name("cube")?;
        Generator::new().targets([graph.state(SOLVED.label())?]).save(&graph, &path)?;
    }

    let table = Table::open(&path)?;
    let (solved, mut distances) = (table.state(SOLVED.label())?, vec![0; table.states().len()]);
    table.column(solved, &mut distances)?;
    distances.sort_unstable();
    let counts: Vec<_> = distances.chunk_by(u32::eq).map(|run| run.len().to_string()).collect();
    println!("{}", counts.join(" "));

    let moves = table.moves(table.state(scrambled.label())?, solved)?;
    println!("{}", moves.ok_or("no moves solve it")?.join(" "));
    Ok(())
}
