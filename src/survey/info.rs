//! Describes a table to a person, or as JSON.

use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::summary::Summary;
use crate::label::Label;
use crate::label::LabelKind;
use crate::message::shown;
use crate::message::{counted, grouped, size};
use crate::table::TableRef;

/// The longest bar, in characters, so that a line fits 80 columns.
const BAR_WIDTH: u64 = 48;
/// Past this many distances, a bar stands for several.
const MOST_BARS: usize = 40;

fn farthest<'a>(table: &'a TableRef<'a>, summary: &Summary) -> [Label<'a>; 2] {
    <[_; 2]>::from(summary.farthest).map(|state| table.unchecked_index().labels.at(state.index()))
}

pub fn text(table: &TableRef, path: &Path, summary: &Summary) -> String {
    let (header, bytes) = (table.header(), table.layout().file_bytes());
    let [source, target] = farthest(table, summary);
    let facts = [
        ("puzzle", table.puzzle().into()),
        ("file", shown(path)),
        ("size", format!("{}, {} a pair", size(bytes), counted(header.cell_width.into(), "byte"))),
        ("format version", table.format_version().to_string()),
        ("states", grouped(header.states.into())),
        ("moves", grouped(header.moves.into())),
        ("diameter", summary.diameter().to_string()),
        ("mean distance", summary.mean().map_or("none".into(), |mean| format!("{mean:.3}"))),
        ("a farthest pair", format!("{source} to {target}")),
        ("unreachable", counted(summary.unreachable, "pair")),
    ];
    let mut text = String::new();
    for (name, value) in facts {
        let _ = writeln!(text, "{name:<17}{value}");
    }
    text + "\n" + &bars(&summary.histogram)
}

fn bars(histogram: &[u64]) -> String {
    let span = histogram.len().div_ceil(MOST_BARS);
    let row = |(place, counts): (usize, &[u64])| {
        let (first, last) = (place * span, place * span + counts.len() - 1);
        (
            if first == last { first.to_string() } else { format!("{first}-{last}") },
            counts.iter().sum(),
        )
    };
    let rows: Vec<(String, u64)> = histogram.chunks(span).enumerate().map(row).collect();
    let most = rows.iter().map(|row| row.1).max().unwrap_or(1);
    let left = rows.iter().map(|row| row.0.len()).fold("distance".len(), usize::max);
    let middle = grouped(most).len().max("pairs".len());
    let mut text = format!("{:>left$}  {:>middle$}\n", "distance", "pairs");
    for (distances, count) in rows {
        let eighths = (count * 8 * BAR_WIDTH).div_ceil(most) as usize;
        let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let _ = writeln!(
            text,
            "{distances:>left$}  {:>middle$}  {}{tip}",
            grouped(count),
            "█".repeat(eighths / 8)
        );
    }
    text
}

pub fn json(table: &TableRef, path: &Path, summary: &Summary) -> String {
    let header = table.header();
    let farthest = farthest(table, summary).map(|label| match label {
        Label::Number(number) => Value::from(number),
        Label::Text(text) => Value::from(text),
    });
    let facts = json!({
        "puzzle": table.puzzle(),
        "path": path.to_string_lossy(),
        "file_bytes": table.layout().file_bytes(),
        "cell_bytes": header.cell_width,
        "format_version": table.format_version(),
        "labels": if header.label_kind == LabelKind::Number { "number" } else { "text" },
        "states": header.states,
        "moves": header.moves,
        "diameter": summary.diameter(),
        "mean_distance": summary.mean(),
        "farthest_pair": farthest,
        "unreachable": summary.unreachable,
        "histogram": summary.histogram,
    });
    format!("{facts}\n")
}
