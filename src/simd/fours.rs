//! A loop for stores whose addresses depend on loads.

/// Calls `store` with what `load` gives for each of `items`, in order, but loads four ahead.
///
/// With speculative store bypass off, as in many virtual machines, no load passes a store whose
/// address is still unknown. Item by item such a loop is one long chain of waits.
#[inline(always)]
pub(crate) fn in_fours<'a, T, L>(items: &'a [T], mut load: impl FnMut(&'a T) -> L, mut store: impl FnMut(L)) {
    let (fours, rest) = items.as_chunks();
    for [a, b, c, d] in fours {
        let (a, b, c, d) = (load(a), load(b), load(c), load(d));
        store(a);
        store(b);
        store(c);
        store(d);
    }
    for item in rest {
        store(load(item));
    }
}
