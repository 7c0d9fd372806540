//! Answers leave in bounded memory, and wait for no further input.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::*;
use crate::query::Answerer;
use crate::query::stream::HELD_OUTPUT;
use crate::text::Input;

/// Takes writes until it has had `left` bytes, and notes the largest.
struct Gauge {
    left: usize,
    largest: usize,
}

impl Write for Gauge {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.largest = self.largest.max(bytes.len());
        self.left = self.left.checked_sub(bytes.len()).ok_or(std::io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_list_with_no_end_in_sight_streams() {
    let mut gauge = Gauge { left: 10 << 20, largest: 0 };
    let outcome =
        Answerer::new(&*BRAID).show([Field::Moves]).all(u64::MAX).pair("0", "200", &mut gauge);
    assert_eq!(outcome.unwrap_err().io_kind(), Some(std::io::ErrorKind::BrokenPipe));
    assert!(gauge.largest < 2 << 20);
}

#[test]
fn long_answers_are_held_by_their_bytes() {
    let labels = LabelList::texts((0..200).map(|state| format!("{state:01000}")));
    let moves = (1..200).map(|to| (to - 1, to, 0)).collect();
    let puzzle = Puzzle { labels, names: NAMES[0], moves, coverage: Coverage::Whole };
    let (queries, mut gauge) =
        (puzzle.query((0, 199)).repeat(400), Gauge { left: 400 * 200_200, largest: 0 });
    Answerer::new(&puzzle.table())
        .show([Field::Path])
        .threads(16)
        .stream(input(&queries, 1 << 20), &mut gauge)
        .unwrap();
    assert_eq!(gauge.left, 0);
    assert!(gauge.largest <= HELD_OUTPUT / 2 + 200_200, "{}", gauge.largest);
}

#[test]
fn a_callers_pipe_that_stays_open_keeps_nothing_waiting() {
    let table = Table::open("data/primes-4.hop").unwrap();
    let ((reader, mut writer), (sender, receiver)) = (io::pipe().unwrap(), mpsc::channel());
    writer.write_all(("1033 8179\n".repeat(1000) + "1033 x\n").as_bytes()).unwrap();
    thread::spawn(move || {
        let mut answers = Vec::new();
        let outcome =
            Answerer::new(&table).threads(4).stream(Input::new("in", reader), &mut answers);
        sender.send((outcome.is_err(), answers))
    });
    let ended = receiver.recv_timeout(Duration::from_secs(60));
    assert_eq!(ended, Ok((true, b"6\n".repeat(1000))));
}
