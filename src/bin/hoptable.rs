//! The workshop: generates, checks, exports and describes tables.

fn main() -> std::process::ExitCode {
    hoptable::cli::hoptable()
}
