//! The two binaries' entry points, and a file for each command. Not part of the library's interface.

mod exit;
mod generate;
mod hopq;
mod options;
mod progress;
mod request;
mod solve;

use std::process::ExitCode;

use clap::Parser;

/// Solve a shortest-path puzzle for every pair of states once, then answer by look-up
#[derive(Parser)]
#[command(name = "hoptable", version, propagate_version = true)]
enum Command {
    Solve(solve::Args),
    Generate(generate::Args),
}

/// Runs `hopq`.
pub fn hopq() -> ExitCode {
    exit::status(hopq::run())
}

/// Runs `hoptable`.
pub fn hoptable() -> ExitCode {
    exit::status(match Command::parse() {
        Command::Solve(args) => solve::run(args),
        Command::Generate(args) => generate::run(&args),
    })
}
