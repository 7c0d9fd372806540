//! The fast_paths crate, which answers from a contraction hierarchy on one thread.
//!
//! `peer-roads LINKS QUERIES` reads rows of `from to weight` below a header, and rows of `from to`.
//! It prints the seconds to prepare, the seconds for each query with its path, and each distance or
//! -1. Reading and writing are not timed.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

fn rows(path: &str) -> Result<Vec<Vec<usize>>, Box<dyn Error>> {
    let numbers = |line: &str| line.split(' ').map(|field| field.parse().ok()).collect();
    Ok(fs::read_to_string(path)?.lines().filter_map(numbers).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, links, queries] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: peer-roads LINKS QUERIES".into());
    };
    let (mut input, queries) = (fast_paths::InputGraph::new(), rows(queries)?);
    for link in rows(links)?.into_iter().filter(|link| link[0] != link[1]) {
        // It would drop a link of weight 0.
        input.add_edge(link[0], link[1], link[2].max(1));
    }
    input.freeze();

    let start = Instant::now();
    let graph = fast_paths::prepare(&input);
    println!("{}", start.elapsed().as_secs_f64());

    let (mut calculator, start) = (fast_paths::create_calculator(&graph), Instant::now());
    let distance = |pair: &Vec<usize>| {
        calculator.calc_path(&graph, pair[0], pair[1]).map_or(-1, |path| path.get_weight() as i64)
    };
    let distances = Vec::from_iter(queries.iter().map(distance));
    println!("{}", start.elapsed().as_secs_f64() / queries.len() as f64);
    distances.iter().for_each(|distance| println!("{distance}"));
    Ok(())
}
