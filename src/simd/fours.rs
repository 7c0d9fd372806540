//! A loop for stores whose addresses depend on loads.

/// Calls `store` with what `load` gives for each number below `count`, in order, but loads four ahead.
///
/// With speculative store bypass off, as in many virtual machines, no load passes a store whose
/// address is still unknown. Item by item such a loop is one long chain of waits.
#[inline(always)]
pub(crate) fn in_fours<T>(
    count: usize,
    mut load: impl FnMut(usize) -> T,
    mut store: impl FnMut(T),
) {
    let mut done = 0;
    while done + 4 <= count {
        let (a, b, c, d) = (load(done), load(done + 1), load(done + 2), load(done + 3));
        store(a);
        store(b);
        store(c);
        store(d);
        done += 4;
    }
    for last in done..count {
        store(load(last));
    }
}
