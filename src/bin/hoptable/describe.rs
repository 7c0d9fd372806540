//! What `info` prints, for a person or as JSON.

use std::fmt::Write;
use std::path::Path;

use hoptable::message::{counted, escape, grouped, shown, size};
use hoptable::survey::{Statistics, WeightedStatistics};
use hoptable::{Coverage, Error, Label, Table, Weight};
use serde_json::{Value, json};

use super::options::Subject;

/// The longest bar, in characters, so that a line fits 80 columns.
const BAR_WIDTH: u128 = 48;
/// Past this many distances, a bar stands for several.
const MOST_BARS: usize = 40;
/// The roots that the text names. JSON has them all.
const NAMED_ROOTS: usize = 10;

pub(super) struct Description<'a> {
    puzzle: &'a str,
    states: usize,
    moves: usize,
    /// Those of the weights, if it has weights.
    decimals: Option<u32>,
    farthest: [String; 2],
    has_numbers: bool,
    statistics: &'a Statistics,
    /// `None` for a graph that was searched.
    stored: Option<(&'a Table, &'a Path)>,
    /// Empty unless the table is partial.
    roots: Vec<String>,
}

impl<'a> Description<'a> {
    pub(super) fn of(subject: &'a Subject, statistics: &'a Statistics) -> Result<Self, Error> {
        let label = |state| match subject {
            Subject::Table(table, _) => table.label(state),
            Subject::Graph(graph) => graph.label(state).map(|label| label.to_string()),
        };
        let (puzzle, states, moves, stored) = match subject {
            Subject::Table(table, path) => (
                table.puzzle(),
                table.states().len(),
                table.move_count(),
                Some((&**table, &**path)),
            ),
            Subject::Graph(graph) => (graph.name(), graph.states().len(), graph.move_count(), None),
        };
        let decimals = match subject {
            Subject::Table(table, _) => table.decimals(),
            Subject::Graph(graph) => graph.decimals(),
        };
        let partial = stored.iter().filter(|(table, _)| table.coverage() != Coverage::Whole);
        let roots =
            partial.flat_map(|(table, _)| table.roots()).map(label).collect::<Result<_, _>>()?;
        let has_numbers = match subject {
            Subject::Table(table, _) => table.has_number_labels(),
            Subject::Graph(graph) => {
                matches!(graph.label(statistics.farthest.0)?, Label::Number(_))
            }
        };
        let farthest = [label(statistics.farthest.0)?, label(statistics.farthest.1)?];
        Ok(Self {
            puzzle,
            states,
            moves,
            decimals,
            farthest,
            has_numbers,
            statistics,
            stored,
            roots,
        })
    }

    fn coverage(&self) -> &'static str {
        match self.stored.map(|(table, _)| table.coverage()) {
            Some(Coverage::Sources) => "sources",
            Some(Coverage::Targets) => "targets",
            _ => "whole",
        }
    }

    pub(super) fn text(&self) -> String {
        let mut facts = vec![("puzzle", self.puzzle.into())];
        if let Some((table, path)) = self.stored {
            let (bytes, cell) = (table.as_bytes().len() as u64, table.cell_width() as u64);
            facts.extend([
                ("file", shown(path)),
                ("size", format!("{}, {} a pair", size(bytes), counted(cell, "byte"))),
                ("format version", table.format_version().to_string()),
            ]);
        }
        facts.push(("states", grouped(self.states as u64)));
        facts.push(("moves", grouped(self.moves as u64)));
        match self.decimals {
            Some(0) => facts.push(("weights", "whole numbers".into())),
            Some(decimals) => facts.push(("weights", counted(decimals.into(), "decimal"))),
            None => {}
        }
        // A mean of small weights needs all their decimals.
        let places = self.decimals.unwrap_or(0).max(3) as usize;
        if !self.roots.is_empty() {
            let named = self.roots.iter().take(NAMED_ROOTS).cloned();
            let more = self.roots.len().saturating_sub(NAMED_ROOTS) as u64;
            let rest = (more > 0).then(|| format!("and {} more", grouped(more)));
            facts.push((self.coverage(), named.chain(rest).collect::<Vec<_>>().join(", ")));
        }
        let (statistics, [source, target]) = (self.statistics, &self.farthest);
        let largest = if self.roots.is_empty() { "diameter" } else { "largest distance" };
        facts.extend([
            (largest, statistics.weighted_diameter().to_string()),
            (
                "mean distance",
                statistics.mean().map_or("none".into(), |mean| format!("{mean:.places$}")),
            ),
            ("a farthest pair", format!("{source} to {target}")),
            ("unreachable", counted(statistics.unreachable, "pair")),
        ]);
        let mut text = String::new();
        for (name, value) in facts {
            let _ = writeln!(text, "{name:<17}{}", escape(&value));
        }
        let rows = match &statistics.weighted {
            Some(weighted) => binned(weighted, self.decimals == Some(0)),
            None => by_distance(&statistics.histogram),
        };
        text + "\n" + &bars(rows)
    }

    pub(super) fn json(&self) -> String {
        let value = |label: &String| match label.parse::<u64>() {
            Ok(number) if self.has_numbers => Value::from(number),
            _ => Value::from(&label[..]),
        };
        let (table, statistics) = (self.stored.map(|(table, _)| table), self.statistics);
        let roots: Vec<Value> = self.roots.iter().map(value).collect();
        let mut facts = json!({
            "puzzle": self.puzzle,
            "path": self.stored.map(|(_, path)| path.to_string_lossy()),
            "file_bytes": table.map(|table| table.as_bytes().len()),
            "cell_bytes": table.map(Table::cell_width),
            "format_version": table.map(Table::format_version),
            "labels": if self.has_numbers { "number" } else { "text" },
            "states": self.states,
            "moves": self.moves,
            "coverage": self.coverage(),
            "roots": (!roots.is_empty()).then_some(roots),
            "diameter": statistics.diameter(),
            "mean_distance": statistics.mean(),
            "farthest_pair": self.farthest.each_ref().map(value),
            "unreachable": statistics.unreachable,
            "histogram": statistics.histogram,
        });
        if let Some(weighted) = &statistics.weighted {
            facts["diameter"] = number(weighted.diameter);
            facts["histogram"] = json!(weighted.bins);
            facts["bin_width"] = number(weighted.bin_width);
            facts["decimals"] = json!(self.decimals);
        }
        harmless(&facts.to_string()) + "\n"
    }
}

fn number(weight: Weight) -> Value {
    weight.to_u64().map_or_else(|| weight.to_f64().into(), Value::from)
}

/// The same JSON, with an escape for each letter that a terminal would act on or hide.
fn harmless(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for letter in json.chars() {
        if hoptable::message::misleads(letter) {
            for unit in letter.encode_utf16(&mut [0; 2]) {
                let _ = write!(text, "\\u{unit:04x}");
            }
        } else {
            text.push(letter);
        }
    }
    text
}

/// The distances that each bar stands for, and its pairs.
fn by_distance(histogram: &[u64]) -> Vec<(String, u64)> {
    let span = histogram.len().div_ceil(MOST_BARS);
    let row = |(place, counts): (usize, &[u64])| {
        let (first, last) = (place * span, place * span + counts.len() - 1);
        let distances = if first == last { first.to_string() } else { format!("{first}-{last}") };
        (distances, counts.iter().sum())
    };
    histogram.chunks(span).enumerate().map(row).collect()
}

/// The same for weights, in ranges of a round width that leave out their upper ends.
fn binned(weighted: &WeightedStatistics, are_whole: bool) -> Vec<(String, u64)> {
    let WeightedStatistics { bins, bin_width, .. } = weighted;
    if are_whole && *bin_width == Weight::from(1) {
        return by_distance(bins);
    }
    let span =
        [1, 2, 5, 10, 20].into_iter().find(|span| bins.len() <= span * MOST_BARS).unwrap_or(50);
    let (width, places) = (span as f64 * bin_width.to_f64(), bin_width.decimals() as usize);
    let places = places.saturating_sub(usize::from(span >= 10));
    let row = |(bar, counts): (usize, &[u64])| {
        let [from, to] = [bar, bar + 1].map(|edge| edge as f64 * width);
        (format!("{from:.places$} to <{to:.places$}"), counts.iter().sum())
    };
    bins.chunks(span).enumerate().map(row).collect()
}

fn bars(rows: Vec<(String, u64)>) -> String {
    let most = rows.iter().map(|row| row.1).max().unwrap_or(1);
    let left = rows.iter().map(|row| row.0.len()).fold("distance".len(), usize::max);
    let middle = grouped(most).len().max("pairs".len());
    let mut text = format!("{:>left$}  {:>middle$}\n", "distance", "pairs");
    for (distances, count) in rows {
        let eighths = (u128::from(count) * 8 * BAR_WIDTH).div_ceil(most.into()) as usize;
        let (bar, tip) =
            ("█".repeat(eighths / 8), ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]);
        let _ = writeln!(text, "{distances:>left$}  {:>middle$}  {bar}{tip}", grouped(count));
    }
    text
}
