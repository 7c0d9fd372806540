//! The options that say how `solve` answers, which are those of `hopq`.

use std::ffi::OsString;

use hoptable::query::{Field, Format};

use super::options::one_of;
use crate::shared::request::{Request, parse_fields, parse_limit};

/// The alias keeps clap from taking the list for a repeated option.
pub(super) type Fields = Vec<Field>;

#[derive(clap::Args)]
pub(super) struct AnswerArgs {
    /// distance, moves, path, predecessor, next, count, steps or along; several with commas between
    /// [default: moves for DSLR and permutation puzzles, else distance]
    #[arg(long, value_name = "FIELDS", value_parser = parse_fields)]
    show: Option<Fields>,
    /// List every shortest moves or path, in move order
    #[arg(long)]
    all: bool,
    /// The most that --all lists for one pair [default: 1000]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    limit: Option<u64>,
    /// What to print in place of `Impossible`
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    no_path: Option<String>,
    /// How to write answers
    #[arg(long, default_value = "text", value_parser = one_of(Format::ALL, Format::name))]
    format: Format,
    /// With csv or jsonl: each input row, then its answer
    #[arg(long)]
    keep_columns: bool,
    /// Every line is a query, with no count, header, title or comment
    #[arg(long)]
    strict: bool,
    /// Answer `Invalid` to a bad line, and go on
    #[arg(long)]
    keep_going: bool,
}

impl AnswerArgs {
    /// `queries` is nothing, a file, or a source and a target.
    pub(super) fn request(self, queries: Vec<OsString>, threads: Option<usize>) -> Request {
        let Self { show, all, limit, no_path, format, keep_columns, strict, keep_going } = self;
        Request {
            queries,
            show: show.unwrap_or_default(),
            format,
            all,
            limit,
            no_path,
            keep_columns,
            strict,
            keep_going,
            threads,
            ..Request::default()
        }
    }
}
