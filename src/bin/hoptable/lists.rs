//! The lists of states that flags take.

use hoptable::State;
use hoptable::list::{Labelled, states_in_list};

use crate::shared::{Failure, Result};

/// The states in the `list` given to `flag`, of which there is at least one.
pub(super) fn listed(known: &impl Labelled, flag: &str, list: &str) -> Result<Vec<State>> {
    let states = states_in_list(known, list)?;
    if states.is_empty() {
        let problem = format!("{flag} names no state; list some with commas between");
        return Err(Failure::Usage(problem));
    }
    Ok(states)
}
