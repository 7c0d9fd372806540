//! Times the library's `distance_matrix` on an edge list, and prints the seconds.
//!
//! As for its rival, building the graph is not timed, and getting the matrix's memory is.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use hoptable::graph::GraphBuilder;
use hoptable::search::{Distance, DistanceMatrix};

fn fill<T: Distance + Default>(
    matrix: &DistanceMatrix,
    pairs: usize,
) -> Result<(), hoptable::Error> {
    matrix.fill(black_box(&mut vec![T::default(); pairs]))
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name an edge list")?;
    let mut builder = GraphBuilder::new();
    for line in std::fs::read_to_string(path)?.lines() {
        let (source, target) = line.split_once(' ').ok_or("a line is not an edge")?;
        builder.add_edge(source, target)?;
    }
    let graph = builder.build()?;
    let (start, pairs) = (Instant::now(), graph.states().len().pow(2));
    let matrix = DistanceMatrix::new(&graph);
    let narrow = (matrix.farthest_at_least()? <= i8::MOST).then(|| fill::<i8>(&matrix, pairs));
    match narrow {
        None | Some(Err(hoptable::Error::DoesNotFit(_))) => {
            fill::<i16>(&matrix, pairs)?;
        }
        Some(outcome) => outcome?,
    }
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
