//! What the rest of the crate asks of any `Pathfinder`. As with the trait's own methods, the states
//! that are passed must be its own.

use super::{BROKEN_PATH, Pathfinder, Share, Successor, UNCOUNTED};
use crate::error::{Error, Result};
use crate::format::Coverage;
use crate::label::finder::Finder;
use crate::label::{Label, Labels, Pair, State, Texts};
use crate::memory;
use crate::message::{counted, quoted};
use crate::route::{Count, ShortestPaths};
use crate::weight::Scale;

/// This many random pairs touch most huge pages of a table.
const BULK_PAIRS: usize = 256;
/// Roots that a message names.
const NAMED_ROOTS: usize = 5;

impl dyn Pathfinder {
    /// Runs `answer` once `pairs` are known to be of its own states, and its file to be unchanged.
    #[inline]
    pub(super) fn asked<T>(&self, pairs: &[Pair], answer: impl FnOnce() -> Result<T>) -> Result<T> {
        let description = self.description();
        if pairs.len() >= BULK_PAIRS {
            description.expect_bulk();
        }
        description.own(pairs)?;
        description.guarded(answer)
    }

    #[inline]
    pub(crate) fn names(&self) -> Texts<'_> {
        self.description().names()
    }

    #[inline]
    pub(crate) fn weights(&self) -> Option<Scale> {
        self.description().weights
    }

    #[inline]
    pub(crate) fn scale(&self) -> Scale {
        self.description().scale()
    }

    /// Checks every checksum, and reports the first damage. Not being part of the trait, it brings
    /// rayon only into programs that call it.
    pub(crate) fn check_all_checksums(&self) -> Result<()> {
        let check = |number| self.check_checksums(Share(number));
        #[cfg(feature = "generate")]
        if crate::parallel::for_each(0..Share::COUNT, check).is_ok() {
            return Ok(());
        }
        (0..Share::COUNT).try_for_each(check)
    }

    /// The state of `label`, by the finder if that is built.
    #[inline]
    pub(super) fn known(&self, label: Label) -> Result<State> {
        let bulk = self.description().finder.get().map(|_| self.finder()).transpose()?.flatten();
        let found =
            bulk.map_or_else(|| self.find(label), |(finder, all)| Ok(finder.find(all, label)));
        found?.ok_or_else(|| self.unknown(label.to_string()))
    }

    /// The stored labels, and what finds them in bulk. The first call builds that.
    pub(crate) fn finder(&self) -> Result<Option<(&Finder, Labels<'_>)>> {
        let finder = |labels| self.description().finder.get_or_init(|| Finder::new(labels));
        Ok(self.stored_labels()?.map(|labels| (finder(labels), labels)))
    }

    /// The cost of the shortest path of `pair`, or `NO_COST`.
    #[inline]
    pub(crate) fn cost(&self, pair: Pair) -> Result<u64> {
        let mut cost = [0];
        self.costs(&[pair], &mut cost).map(|()| cost[0])
    }

    pub(crate) fn shortest_paths(&self, pair: Pair) -> Result<ShortestPaths> {
        let mut paths = ShortestPaths::default();
        self.find_all_paths(pair, &mut paths).map(|()| paths)
    }

    /// Replaces `counts` with those of `pairs`.
    pub(crate) fn count_into(&self, pairs: &[Pair], counts: &mut Vec<Count>) -> Result<()> {
        let mut small = memory::filled(pairs.len(), UNCOUNTED)?;
        self.find_counts(pairs, &mut small)?;
        counts.clear();
        pairs.iter().zip(small).try_for_each(|(&pair, count)| match count {
            UNCOUNTED => memory::push(counts, self.shortest_paths(pair)?.count()),
            count => memory::push(counts, count.into()),
        })
    }

    /// Replaces `sums` with those of each second cost over the path through `states`, in units.
    /// `moves` is working memory.
    pub(crate) fn sum_along(
        &self,
        states: &[u32],
        sums: &mut [u64],
        moves: &mut Vec<Successor>,
    ) -> Result<()> {
        let broken = || self.description().damaged()(BROKEN_PATH);
        sums.fill(0);
        for ends in states.windows(2) {
            let step = self.move_between((State(ends[0]), State(ends[1])), moves)?;
            let number = step.ok_or_else(broken)?.number;
            for (column, sum) in sums.iter_mut().enumerate() {
                *sum = sum.checked_add(self.second_cost(column, number)?).ok_or_else(broken)?;
            }
        }
        Ok(())
    }

    /// Fails unless it holds `pair`.
    #[inline]
    pub(crate) fn admit(&self, pair: Pair) -> Result<()> {
        if self.count_held(&[pair]) == 1 { Ok(()) } else { Err(self.not_held(pair)) }
    }

    #[cold]
    pub(crate) fn not_held(&self, (source, target): Pair) -> Error {
        let describe = || {
            let named = self.roots().take(NAMED_ROOTS).map(|root| self.label(root).map(quoted));
            let mut roots = named.collect::<Result<Vec<_>>>()?.join(", ");
            if let more @ 1.. = self.roots().len().saturating_sub(NAMED_ROOTS) {
                roots = format!("{roots} and {}", counted(more as u64, "other root"));
            }
            let way = if self.coverage() == Coverage::Sources { "from" } else { "to" };
            let held = format!("the paths {way} {roots}");
            Ok(Error::NotHeld { from: self.label(source)?, to: self.label(target)?, held })
        };
        describe().unwrap_or_else(|damage| damage)
    }

    /// The error for a second cost that it lacks, or with no `column` for having none.
    pub(crate) fn no_second_cost(&self, column: Option<&str>) -> Error {
        let known: Vec<_> = self.second_costs().map(quoted).collect();
        match column.filter(|_| !known.is_empty()) {
            Some(column) => Error::bad(format!(
                "{} is not among the second costs: {}",
                quoted(column),
                known.join(", ")
            )),
            None => crate::Problem::new("no second cost is kept for these moves")
                .set("along", "COLUMN", "when the graph is read")
                .into(),
        }
    }

    pub(crate) fn require_names(&self) -> Result<()> {
        if self.has_move_names() { Ok(()) } else { Err(Error::NoMoveNames) }
    }

    #[inline]
    pub(super) fn require_unweighted(&self) -> Result<()> {
        let message = "the moves have weights; ask for the weighted distance, or for the steps";
        self.weights().map_or(Ok(()), |_| Err(Error::DoesNotFit(message.into())))
    }
}
