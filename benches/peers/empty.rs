//! An empty Rust program: the floor for the start-up time of `hopq`.

fn main() {}
