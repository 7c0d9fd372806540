//! Times the distances of the same random pairs as batch.c, from Rust.

use std::time::{Duration, Instant};

const PAIRS: usize = 10_000_000;
const RUNS: usize = 7;

fn main() -> Result<(), hoptable::Error> {
    let table = hoptable::Table::open(std::env::args_os().nth(1).unwrap_or_default())?;
    let (states, mut seed) = (Vec::from_iter(table.states()), 1u64);
    let mut draw = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        states[(seed >> 33) as usize % states.len()]
    };
    let pairs = Vec::from_iter((0..PAIRS).map(|_| (draw(), draw())));
    let (mut distances, mut best) = (vec![0.0; PAIRS], Duration::MAX);
    for _ in 0..RUNS {
        let start = Instant::now();
        table.distances_into(&pairs, &mut distances)?;
        best = best.min(start.elapsed());
    }
    let sum: f64 = distances.iter().filter(|distance| distance.is_finite()).sum();
    println!("Rust: {:.2} ns a pair, sum {sum:.0}", best.as_secs_f64() * 1e9 / PAIRS as f64);
    Ok(())
}
