//! A tablebase for the 2x2x2 cube: the best move in each of its 3,674,160 positions.
//!
//! Usage: `cube TABLE [MOVE]...`. It writes the table unless it is there, prints how many positions
//! are at each distance from solved, and solves the scramble that the moves make.

use std::{env, error::Error, path::Path};

use hoptable::permutation::Definition;
use hoptable::{Progress, Table};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let path = arguments.next().ok_or("usage: cube TABLE [MOVE]...")?;
    let scramble = arguments.collect::<Vec<_>>().join(" ");

    let definition = Definition::parse(include_str!("../data/puzzles/2x2x2.tws"))?;
    let cube = definition.with_moves(["U", "R", "F"]).with_any_orientation(true).puzzle()?;
    if !Path::new(&path).exists() {
        cube.save(&path, false, &Progress::default())?;
    }
    let counts: Vec<_> = cube.histogram(&Progress::default())?.iter().map(u64::to_string).collect();
    println!("{}", counts.join(" "));

    let table = Table::open(&path)?;
    let moves = table.moves(table.state(scramble.as_str())?, table.state("solved")?)?;
    println!("{}", moves.ok_or("no moves solve it")?.join(" "));
    Ok(())
}
