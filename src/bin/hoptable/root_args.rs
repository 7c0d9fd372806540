//! The arguments that make a table a partial one: its sources or its targets.

use std::path::{Path, PathBuf};

use crate::shared::{Failure, Result};
use hoptable::list::{Labelled, states_in_lines, states_in_list};
use hoptable::text::Input;
use hoptable::{Generator, Graph, State};

#[derive(clap::Args)]
#[command(next_help_heading = "A partial table")]
#[group(multiple = false)]
pub(super) struct RootArgs {
    /// Hold only the paths from these states
    #[arg(long, value_name = "A,B,...", allow_hyphen_values = true)]
    sources: Option<String>,
    /// Hold only the paths to these states
    #[arg(long, value_name = "A,B,...", allow_hyphen_values = true)]
    targets: Option<String>,
    /// As --sources, from a file with a state a line
    #[arg(long, value_name = "FILE")]
    sources_from: Option<PathBuf>,
    /// As --targets, from a file with a state a line
    #[arg(long, value_name = "FILE")]
    targets_from: Option<PathBuf>,
}

impl RootArgs {
    pub(super) fn are_given(&self) -> bool {
        self.sources.is_some() || self.targets.is_some() || self.path().is_some()
    }

    /// The file of roots, if one is given.
    pub(super) fn path(&self) -> Option<&Path> {
        self.sources_from.as_deref().or(self.targets_from.as_deref())
    }

    /// `generator`, told of the roots if there are any.
    pub(super) fn apply(&self, generator: Generator, graph: &Graph) -> Result<Generator> {
        let read = |path| states_in_lines(graph, Input::open(path)?);
        Ok(match self {
            Self { sources: Some(list), .. } => {
                generator.sources(listed(graph, "--sources", list)?)
            }
            Self { targets: Some(list), .. } => {
                generator.targets(listed(graph, "--targets", list)?)
            }
            Self { sources_from: Some(path), .. } => generator.sources(read(path)?),
            Self { targets_from: Some(path), .. } => generator.targets(read(path)?),
            _ => generator,
        })
    }
}

/// The states in the `list` given to `flag`, of which there is at least one.
pub(super) fn listed(known: &impl Labelled, flag: &str, list: &str) -> Result<Vec<State>> {
    let states = states_in_list(known, list)?;
    if states.is_empty() {
        let problem = format!("{flag} names no state; list some with commas between");
        return Err(Failure::Usage(problem));
    }
    Ok(states)
}
