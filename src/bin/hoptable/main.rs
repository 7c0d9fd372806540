//! The workshop: generates, checks, exports and describes tables. Each command has a file.

mod cases;
mod check;
mod export;
mod generate;
mod graph_args;
mod info;
mod judges;
mod options;
mod plot;
mod progress;
mod puzzle_args;
mod root_args;
#[path = "../shared/mod.rs"]
mod shared;
mod solve;
mod validate;
mod verify;

use std::ffi::OsString;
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
    Validate(validate::Args),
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
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let name = command_name(&arguments);
    let is_check = name == Some("check");
    // To a judge, status 2 would blame the contestant.
    let misused = if is_check || name == Some("validate") { judges::FAILURE } else { 2 };
    exit::survive_limits(if is_check { judges::FAILURE } else { 1 });
    let is_judge = arguments.get(1).is_some_and(|first| first == "check" || first == "validate");
    if is_judge && let Some(command) = Command::command().find_subcommand(&arguments[1]) {
        arguments = judges::own_arguments(command, arguments);
    }
    exit::status(match Command::try_parse_from(arguments) {
        Ok(Command::Solve(args)) => solve::run(args),
        Ok(Command::Generate(args)) => generate::run(&args),
        Ok(Command::Info(args)) => info::run(&args),
        Ok(Command::Verify(args)) => verify::run(&args),
        Ok(Command::Export(args)) => export::run(&args),
        Ok(Command::Plot(args)) => plot::run(&args),
        Ok(Command::Check(args)) => return check::run(&args),
        Ok(Command::Validate(args)) => return validate::run(&args),
        Ok(Command::Cases(args)) => cases::run(&args),
        Ok(Command::Completions { shell, hopq }) => exit::print(completions(shell, hopq)),
        Err(error) if error.use_stderr() => return misuse(&error, misused),
        Err(help) => help.print().map_err(Failure::io("write the output")),
    })
}

/// The first argument that names a command, which is the one meant even if it is out of place.
fn command_name(arguments: &[OsString]) -> Option<&str> {
    let mut words = arguments.iter().skip(1).filter_map(|argument| argument.to_str());
    words.find(|word| <Command as clap::Subcommand>::has_subcommand(word))
}

fn misuse(error: &clap::Error, status: u8) -> ExitCode {
    // clap repeats the user's arguments as they are.
    error.render().to_string().lines().for_each(|line| exit::say(escape(line)));
    ExitCode::from(status)
}

fn completions(shell: clap_complete::Shell, hopq: bool) -> Vec<u8> {
    let (name, mut command) = if hopq {
        ("hopq", <solve::HopqArgs as clap::Args>::augment_args(clap::Command::new("hopq")))
    } else {
        ("hoptable", Command::command())
    };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    script
}
