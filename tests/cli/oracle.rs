//! Every pair of both four-digit puzzles, against a textbook search that shares no code with ours.

mod fixtures;
mod weights;

use std::collections::VecDeque;

use hoptable::Table;

use crate::support::{Scratch, TABLES};

fn dslr_moves(value: usize) -> Vec<usize> {
    let digits = format!("{value:04}");
    let rotated = |by: usize| format!("{}{}", &digits[by..], &digits[..by]).parse().unwrap();
    vec![value * 2 % 10_000, if value == 0 { 9999 } else { value - 1 }, rotated(1), rotated(3)]
}

fn is_prime(value: usize) -> bool {
    value >= 1000 && (2..100).all(|divisor| !value.is_multiple_of(divisor))
}

fn prime_moves(value: usize) -> Vec<usize> {
    let digits = format!("{value:04}");
    let changes = (0..4).flat_map(|place| (0..10).map(move |digit| (place, digit)));
    let changed = changes.map(|(at, digit)| {
        format!("{}{digit}{}", &digits[..at], &digits[at + 1..]).parse().unwrap()
    });
    changed.filter(|&next| next != value && is_prime(next)).collect()
}

/// By value: its distance from `source`, its predecessor, and the rank of the move between.
fn search(moves: &[Vec<usize>], source: usize) -> Vec<Option<(u32, usize, usize)>> {
    let mut found = vec![None; moves.len()];
    found[source] = Some((0, source, 0));
    let mut queue = VecDeque::from([(source, 0)]);
    while let Some((value, distance)) = queue.pop_front() {
        for (rank, &next) in moves[value].iter().enumerate() {
            if found[next].is_none() {
                found[next] = Some((distance + 1, value, rank));
                queue.push_back((next, distance + 1));
            }
        }
    }
    found
}

fn compare(file: &str, values: Vec<usize>, moves: fn(usize) -> Vec<usize>) {
    let table = Table::open(TABLES.join(file)).unwrap();
    let moves: Vec<_> = (0..10_000).map(moves).collect();
    let labels = table.states().map(|state| table.label(state).unwrap());
    assert!(labels.eq(values.iter().map(|&value| value.to_string())));
    for (source, &from) in table.states().zip(&values) {
        let found = search(&moves, from);
        let pairs: Vec<_> = table.states().map(|target| (source, target)).collect();
        for ((target, &to), distance) in
            table.states().zip(&values).zip(table.distances(&pairs).unwrap())
        {
            let (expected, before, _) = found[to].unwrap();
            let predecessor =
                table.predecessor(source, target).unwrap().map(|state| values[state.index()]);
            assert_eq!(
                (distance, predecessor),
                (Some(expected), (to != from).then_some(before)),
                "{from} to {to}"
            );
        }
    }
}

#[test]
fn every_dslr_pair_has_the_textbook_distance_and_predecessor() {
    compare("dslr-4.hop", (0..10_000).collect(), dslr_moves);
}

#[test]
fn every_prime_pair_has_the_textbook_distance_and_predecessor() {
    compare("primes-4.hop", (0..10_000).filter(|&value| is_prime(value)).collect(), prime_moves);
}

/// Enough queries for `hopq` to take them row by row. Where L and R lead to the same value, only
/// the move's name tells them apart.
#[test]
fn bulk_dslr_moves_are_the_textbook_ones() {
    let moves: Vec<_> = (0..10_000).map(dslr_moves).collect();
    let rows: Vec<_> =
        (0..10_000).step_by(101).map(|source| (source, search(&moves, source))).collect();
    let (mut queries, mut expected) = (String::new(), String::new());
    for target in 0..10_000 {
        for (source, found) in &rows {
            let (mut value, mut letters) = (target, Vec::new());
            while let Some((1.., before, rank)) = found[value] {
                letters.push(['D', 'S', 'L', 'R'][rank]);
                value = before;
            }
            queries += &format!("{source} {target}\n");
            expected.extend(letters.into_iter().rev().chain(['\n']));
        }
    }
    let scratch = Scratch::with_tables();
    scratch.write("in", queries);
    for line in ["hopq dslr in", "hopq dslr --threads 1 < in", "cat in | hopq dslr --threads 40"] {
        assert!(scratch.ok(line) == expected, "{line}");
    }
}
