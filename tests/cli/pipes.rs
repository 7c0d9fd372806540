//! Manners at either end of a pipe.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use crate::support::Scratch;

/// Starts `line` with pipes at both ends. The time limit turns a hang into a failure.
fn start(scratch: &Scratch, line: &str) -> Child {
    let mut command = scratch.command(&format!("exec timeout 60 {line}"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_line_is_answered_before_the_next_is_sent() {
    let scratch = Scratch::with_tables();
    let mut child = start(&scratch, "hopq dslr --keep-going --threads 3");
    let (mut questions, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    // The long run in the middle starts the threads.
    let talk = [
        ("1 16\n", 1, "DDDD\n"),
        ("1 0\r", 1, "S\n"),
        ("\n1 x\n", 1, "Invalid\n"),
        ("1 2\n", 9000, "D\n"),
        ("1 10\n", 1, "L\n"),
    ];
    for (question, times, answer) in talk {
        questions.write_all(question.repeat(times).as_bytes()).unwrap();
        let mut heard = String::new();
        for _ in 0..times {
            answers.read_line(&mut heard).unwrap();
        }
        assert!(heard == answer.repeat(times), "{question:?}");
    }
    drop(questions);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_bad_line_ends_the_run_while_the_input_stays_open() {
    let scratch = Scratch::with_tables();
    let mut child = start(&scratch, "hopq dslr --threads 3");
    let mut questions = child.stdin.take().unwrap();
    questions.write_all(("1 2\n".repeat(9000) + "1 x\n").as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
    let mut message = String::new();
    child.stderr.take().unwrap().read_to_string(&mut message).unwrap();
    assert!(message.contains("line 9001"), "{message}");
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    let scratch = Scratch::with_tables();
    for writer in [
        "hopq dslr < <(yes 1 2)",
        "hoptable cases dslr -n 999999999",
        "hoptable export dslr --format csv -o -",
    ] {
        let outcome = scratch.run(&format!("set -o pipefail; {writer} | head -1"));
        assert_eq!(
            (outcome.status, outcome.out.lines().count(), &*outcome.err),
            (Some(0), 1, ""),
            "{writer}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_is_status_1() {
    let scratch = Scratch::with_tables();
    for writer in [
        "hopq dslr 1 2",
        "yes 1 2 | hopq dslr",
        "hoptable cases dslr -n 1",
        "hoptable info primes",
        "hopq --help",
    ] {
        scratch.ends(&format!("{writer} > /dev/full"), 1, "cannot write");
    }
}
