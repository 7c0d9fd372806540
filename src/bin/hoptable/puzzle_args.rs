//! The arguments that name a user's permutation puzzle: `--puzzle`, and what to search of it.

use std::path::{Path, PathBuf};

use super::options::one_of;
use crate::shared::exit::say;
use crate::shared::{Failure, Result};
use hoptable::message::escape;
use hoptable::permutation::{Definition, Metric, PermutationPuzzle};
use hoptable::text::Input;

#[derive(clap::Args)]
#[command(next_help_heading = "Your own permutation puzzle")]
pub(super) struct PuzzleArgs {
    /// Make a puzzle from this definition: twsearch's or ksolve's text, KPuzzle's JSON, or cycles
    #[arg(long, value_name = "FILE", conflicts_with = "list")]
    puzzle: Option<PathBuf>,
    /// The moves that solutions may use, in this order [default: all but rotations]
    #[arg(long, value_name = "A,B,...", requires = "puzzle", allow_hyphen_values = true)]
    moves: Option<String>,
    /// What one move is: any power of one, it or its inverse, or it alone [default: turns]
    #[arg(long, requires = "puzzle", value_parser = one_of(Metric::ALL, Metric::name))]
    metric: Option<Metric>,
    /// A solved state in place of the definition's, to make pieces alike or ignore their twists
    #[arg(long, value_name = "FILE", requires = "puzzle")]
    mask: Option<PathBuf>,
    /// Count a position as solved however the puzzle is held
    #[arg(long, requires = "puzzle")]
    any_orientation: bool,
}

impl PuzzleArgs {
    /// The definition's file, if one is given.
    pub(super) fn path(&self) -> Option<&Path> {
        self.puzzle.as_deref()
    }

    /// The files that it reads.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.path().into_iter().chain(self.mask.as_deref())
    }

    /// The puzzle, if one is given, under `name` or else its file's. Says how it was read.
    pub(super) fn load(&self, name: Option<&str>) -> Result<Option<PermutationPuzzle>> {
        self.load_noting(name, &mut |line| say(line))
    }

    /// As `load`, but gives `note` the line that it would say.
    pub(super) fn load_noting(
        &self,
        name: Option<&str>,
        note: &mut dyn FnMut(String),
    ) -> Result<Option<PermutationPuzzle>> {
        let Some(path) = self.path() else { return Ok(None) };
        if self.inputs().filter(|&input| input == "-").count() > 1 {
            return Err(Failure::Usage("standard input cannot give a puzzle and its mask".into()));
        }
        let mut definition = Definition::read(Input::open(path)?)?
            .with_metric(self.metric.unwrap_or_default())
            .with_any_orientation(self.any_orientation);
        if let Some(mask) = &self.mask {
            definition = definition.with_mask_from(Input::open(mask)?)?;
        }
        if let Some(moves) = &self.moves {
            definition = definition.with_move_list(moves);
        }
        if let Some(name) = name {
            definition = definition.with_name(name);
        }
        let puzzle = definition.puzzle()?;
        note(format!("{}: {}", escape(puzzle.name()), puzzle.summary()));
        Ok(Some(puzzle))
    }
}
