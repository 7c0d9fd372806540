//! The textbook answer to one seven-digit Prime Path query: sieve, then try digits as the search goes.
//!
//! Usage: `peer-ladder SOURCE TARGET`

use std::collections::VecDeque;

const END: usize = 10_000_000;

fn distance(source: usize, target: usize) -> Option<u32> {
    // A prime of seven digits that has not been reached.
    let mut open = vec![true; END];
    for n in 2..=END.isqrt() {
        if open[n] {
            (n * n..END).step_by(n).for_each(|multiple| open[multiple] = false);
        }
    }
    open[..END / 10].fill(false);
    open[source] = false;
    let mut queue = VecDeque::from([(source, 0)]);
    while let Some((n, distance)) = queue.pop_front() {
        for place in [1_000_000, 100_000, 10_000, 1000, 100, 10, 1] {
            for next in (0..10).map(|digit| n - n / place % 10 * place + digit * place) {
                if next == target {
                    return Some(distance + u32::from(next != n));
                }
                if open[next] {
                    open[next] = false;
                    queue.push_back((next, distance + 1));
                }
            }
        }
    }
    None
}

fn main() {
    let mut primes = std::env::args().skip(1).map(|prime| prime.parse().expect("it is a number"));
    match distance(primes.next().expect("a source"), primes.next().expect("a target")) {
        Some(distance) => println!("{distance}"),
        None => println!("Impossible"),
    }
}
