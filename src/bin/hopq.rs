//! The small binary that only answers queries.

fn main() -> std::process::ExitCode {
    hoptable::cli::hopq()
}
