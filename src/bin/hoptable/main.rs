//! The workshop: generates, checks, exports and describes tables. Each command has a file.

mod answer_args;
mod cases;
mod check;
mod describe;
mod export;
mod generate;
mod graph_advice;
mod graph_args;
mod info;
mod lists;
mod options;
mod plot;
mod progress;
#[path = "../shared/mod.rs"]
mod shared;
mod signals;
mod solve;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use hoptable::message::escape;
use shared::{Failure, exit};

/// Solve a shortest-path puzzle for every pair of states once, then answer by look-up
#[derive(Parser)]
#[command(name = "hoptable", version, after_help = "Example:\n  hoptable solve dslr 1 16")]
enum Command {
    Solve(solve::Args),
    Generate(generate::Args),
    Info(info::Args),
    Verify(verify::Args),
    Export(export::Args),
    Plot(plot::Args),
    Check(check::Args),
    Cases(cases::Args),
    /// Print a shell's completion script for hoptable or hopq
    #[command(after_help = "Example:\n  source <(hoptable completions bash)")]
    Completions {
        shell: clap_complete::Shell,
        /// Complete hopq, not hoptable
        #[arg(long)]
        hopq: bool,
    },
}

fn main() -> ExitCode {
    exit::status(match Command::try_parse() {
        Ok(Command::Solve(args)) => solve::run(args),
        Ok(Command::Generate(args)) => generate::run(&args),
        Ok(Command::Info(args)) => info::run(&args),
        Ok(Command::Verify(args)) => verify::run(&args),
        Ok(Command::Export(args)) => export::run(&args),
        Ok(Command::Plot(args)) => plot::run(&args),
        Ok(Command::Check(args)) => return check::run(&args),
        Ok(Command::Cases(args)) => cases::run(&args),
        Ok(Command::Completions { shell, hopq }) => exit::print(completions(shell, hopq)),
        Err(error) if error.use_stderr() => return misuse(&error),
        Err(help) => help.print().map_err(Failure::io("write the output")),
    })
}

fn misuse(error: &clap::Error) -> ExitCode {
    // clap repeats the user's arguments as they are.
    error.render().to_string().lines().for_each(|line| exit::say(escape(line)));
    // To a judge, status 2 would blame the contestant.
    let is_check = std::env::args_os().skip(1).any(|argument| argument == "check");
    let is_other = std::env::args_os().nth(1).is_some_and(|first| {
        first != "check" && Command::command().find_subcommand(first).is_some()
    });
    ExitCode::from(if is_check && !is_other { check::FAILURE } else { 2 })
}

fn completions(shell: clap_complete::Shell, hopq: bool) -> Vec<u8> {
    let (name, mut command) = if hopq {
        // `hopq` takes the arguments of `solve`.
        ("hopq", <solve::Args as clap::Args>::augment_args(clap::Command::new("hopq")))
    } else {
        ("hoptable", Command::command())
    };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    script
}
