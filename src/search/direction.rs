//! Follows listed moves either way. Forward, roots are sources; backward, they are targets.

use crate::format::Coverage;
use crate::graph::moves::Moves;
pub(crate) use crate::graph::rules::Direction;

impl Direction {
    /// The way from the root of a row to its cells.
    pub(crate) fn of(coverage: Coverage) -> Self {
        if coverage == Coverage::Targets { Self::Backward } else { Self::Forward }
    }

    #[inline(always)]
    pub(crate) fn reversed(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }

    /// The number of moves that lead this way from `state`.
    #[inline(always)]
    pub(crate) fn degree(self, moves: &Moves, state: usize) -> usize {
        match self {
            Self::Forward => moves.outgoing(state).len(),
            Self::Backward => moves.incoming(state).len(),
        }
    }

    /// Visits the far end of each of those moves.
    #[inline(always)]
    pub(crate) fn each(self, moves: &Moves, state: usize, mut visit: impl FnMut(usize)) {
        match self {
            Self::Forward => {
                for departure in moves.outgoing(state) {
                    visit(departure.to as usize);
                }
            }
            Self::Backward => {
                for arrival in moves.incoming(state) {
                    visit(arrival.origin as usize);
                }
            }
        }
    }
}
