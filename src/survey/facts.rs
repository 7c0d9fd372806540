//! What `info` says of a table or a graph, for a person or as data.

use std::fmt;

use serde::Serialize;

use super::statistics::Statistics;
use crate::error::Result;
use crate::format::Coverage;
use crate::graph::Graph;
use crate::label::{Label, LabelKind, State};
use crate::message::{counted, escape, grouped, size};
use crate::pathfinder::Pathfinder;
use crate::pathfinder::rows::MAX_READ_PAIRS;
use crate::permutation::PermutationPuzzle;
use crate::{Progress, Weight};

/// The longest bar, in characters, so that a line fits 80 columns.
const BAR_WIDTH: u128 = 48;
/// Past this many distances, a bar stands for several.
const MOST_BARS: usize = 40;
/// The roots and the zones that the text names. The data has them all.
const NAMED_STATES: usize = 10;

/// The sizes of a table or a graph, and what its distances come to.
///
/// It displays as `hoptable info` prints it, and serialises as `hoptable info --json` does.
///
/// ```
/// use hoptable::{Progress, Table, survey::Facts};
///
/// let facts = Facts::of(&Table::open("data/primes-4.hop")?, &Progress::default())?;
/// assert_eq!((facts.states, facts.layout), (1061, Some("cells")));
/// assert_eq!(facts.statistics.unwrap().histogram[8], 8);
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Facts {
    /// The name of the table or the graph.
    pub puzzle: String,
    /// The table's file. It is for the caller to set.
    pub path: Option<String>,
    /// The size of the table, if there is one.
    pub file_bytes: Option<u64>,
    /// The version of its format.
    pub format_version: Option<u32>,
    /// How it is stored: as `cells`, `hubs` or `distances`.
    pub layout: Option<&'static str>,
    /// The bytes in a cell, if it has cells.
    pub cell_bytes: Option<usize>,
    labels: &'static str,
    /// The number of states.
    pub states: u64,
    /// The number of moves, all states together.
    pub moves: u64,
    /// The decimals that the weights are held to, if moves have weights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimals: Option<u32>,
    /// The names of the second costs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub second_costs: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    zones: Vec<OwnedLabel>,
    coverage: &'static str,
    roots: Option<Vec<OwnedLabel>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    farthest_pair: Option<Vec<OwnedLabel>>,
    /// `None` if the distances were not read.
    #[serde(flatten)]
    pub statistics: Option<Statistics>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
enum OwnedLabel {
    Number(u64),
    Text(String),
}

impl From<Label<'_>> for OwnedLabel {
    fn from(label: Label) -> Self {
        match label {
            Label::Number(number) => Self::Number(number),
            Label::Text(text) => Self::Text(text.into()),
        }
    }
}

impl fmt::Display for OwnedLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl Facts {
    /// Reads every pair of `table`. Where hub lists stand for more than 2^36, it gives the
    /// [`outline`](Self::outline).
    pub fn of(table: &(impl AsRef<dyn Pathfinder> + ?Sized), progress: &Progress) -> Result<Self> {
        let (table, outline) = (table.as_ref(), Self::outline(table)?);
        let description = table.description();
        if !description.can_read(description.pairs()) {
            return Ok(outline);
        }
        description.expect_bulk();
        let (statistics, farthest) = description.guarded(|| Statistics::of(table, progress))?;
        let farthest_pair = Some(labels_of(table, [farthest.0, farthest.1])?);
        Ok(Self { statistics: Some(statistics), farthest_pair, ..outline })
    }

    /// What is known of `table` without reading its distances.
    pub fn outline(table: &(impl AsRef<dyn Pathfinder> + ?Sized)) -> Result<Self> {
        let (table, description) = (table.as_ref(), table.as_ref().description());
        let (storage, states) = (description.storage.as_ref(), u64::from(description.states));
        let is_partial = description.coverage != Coverage::Whole;
        Ok(Self {
            puzzle: description.name.clone(),
            file_bytes: storage.map(|storage| storage.file.bytes().len() as u64),
            format_version: storage.map(|storage| storage.version),
            layout: storage.map(|storage| storage.layout),
            cell_bytes: storage.and_then(|storage| storage.cell_bytes),
            labels: if description.has_number_labels { "number" } else { "text" },
            states,
            moves: description.moves,
            decimals: table.decimals(),
            second_costs: table.second_costs().map(String::from).collect(),
            zones: labels_of(table, description.zones.iter().copied())?,
            coverage: match description.coverage {
                Coverage::Whole => "whole",
                Coverage::Sources => "sources",
                Coverage::Targets => "targets",
            },
            roots: is_partial.then(|| labels_of(table, table.roots())).transpose()?,
            ..Self::default()
        })
    }

    /// Searches every pair of `graph`. The distances are those of its whole table, but the memory
    /// that it takes follows the states and not the pairs.
    pub fn of_graph(graph: &Graph, progress: &Progress) -> Result<Self> {
        let (statistics, (source, target)) = Statistics::of_graph(graph, progress)?;
        let labels = graph.labels.view();
        let label = |state: State| labels.at(state.index()).into();
        Ok(Self {
            puzzle: graph.name().into(),
            labels: if labels.kind() == LabelKind::Number { "number" } else { "text" },
            states: labels.len() as u64,
            moves: graph.move_count() as u64,
            decimals: graph.decimals(),
            second_costs: graph.second_costs().map(String::from).collect(),
            zones: graph.zones().map(label).collect(),
            coverage: "whole",
            farthest_pair: Some(vec![label(source), label(target)]),
            statistics: Some(statistics),
            ..Self::default()
        })
    }

    /// Searches every position of `puzzle`. It takes about 3 bits for each, and keeps no table.
    pub fn of_puzzle(puzzle: &PermutationPuzzle, progress: &Progress) -> Result<Self> {
        let (histogram, [farthest, solved]) = puzzle.survey(progress)?;
        let (states, solved) = (puzzle.state_count(), OwnedLabel::Text(solved));
        Ok(Self {
            puzzle: puzzle.name().into(),
            labels: "text",
            states,
            moves: states * puzzle.move_names().len() as u64,
            coverage: "targets",
            roots: Some(vec![solved.clone()]),
            farthest_pair: Some(vec![OwnedLabel::Text(farthest), solved]),
            statistics: Some(Statistics::of_steps(histogram, states)),
            ..Self::default()
        })
    }

    /// The name and the value of each line above the histogram, if it applies.
    fn lines(&self) -> impl Iterator<Item = (&str, Option<String>)> {
        let statistics = self.statistics.as_ref();
        let each =
            self.cell_bytes.map(|bytes| format!(", {} a pair", counted(bytes as u64, "byte")));
        let weights = |decimals: u32| match decimals {
            0 => "whole numbers".into(),
            _ => counted(decimals.into(), "decimal"),
        };
        // A mean of small weights needs all their decimals.
        let places = self.decimals.unwrap_or(0).max(3) as usize;
        let mean = |all: &Statistics| {
            all.mean_distance.map_or("none".into(), |mean| format!("{mean:.places$}"))
        };
        let unread =
            || format!("not counted, since there are over {} pairs", grouped(MAX_READ_PAIRS));
        [
            ("puzzle", Some(self.puzzle.clone())),
            ("file", self.path.clone()),
            ("size", self.file_bytes.map(|bytes| size(bytes) + &each.unwrap_or_default())),
            ("format version", self.format_version.map(|version| version.to_string())),
            ("layout", self.layout.map(String::from)),
            ("states", Some(grouped(self.states))),
            ("moves", Some(grouped(self.moves))),
            ("weights", self.decimals.map(weights)),
            ("second costs", Some(self.second_costs.join(", ")).filter(|names| !names.is_empty())),
            ("zones", some_of(&self.zones)),
            (self.coverage, self.roots.as_deref().and_then(some_of)),
            (
                if self.roots.is_none() { "diameter" } else { "largest distance" },
                statistics.map(|all| all.diameter.to_string()),
            ),
            ("mean distance", statistics.map(mean)),
            (
                "a farthest pair",
                self.farthest_pair.as_ref().map(|ends| format!("{} to {}", ends[0], ends[1])),
            ),
            ("unreachable", statistics.map(|all| counted(all.unreachable, "pair"))),
            (
                "distances",
                (statistics.is_none() && self.states.saturating_pow(2) > MAX_READ_PAIRS)
                    .then(unread),
            ),
        ]
        .into_iter()
    }
}

/// It is safe for a terminal.
impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.lines() {
            value.map_or(Ok(()), |value| writeln!(f, "{name:<17}{}", escape(&value)))?;
        }
        let Some(Statistics { histogram, bin_width, .. }) = &self.statistics else { return Ok(()) };
        let bars = match *bin_width {
            Some(width) if width != Weight::from(1) || self.decimals != Some(0) => {
                by_range(histogram, width)
            }
            _ => by_distance(histogram),
        };
        let most = bars.iter().map(|bar| bar.1).max().unwrap_or(1);
        let left = bars.iter().map(|bar| bar.0.len()).fold("distance".len(), usize::max);
        let middle = grouped(most).len().max("pairs".len());
        writeln!(f, "\n{:>left$}  {:>middle$}", "distance", "pairs")?;
        bars.into_iter().try_for_each(|(distances, count)| {
            let eighths = (u128::from(count) * 8 * BAR_WIDTH).div_ceil(most.into()) as usize;
            let (bar, tip) =
                ("█".repeat(eighths / 8), ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]);
            writeln!(f, "{distances:>left$}  {:>middle$}  {bar}{tip}", grouped(count))
        })
    }
}

fn labels_of(
    table: &dyn Pathfinder,
    states: impl IntoIterator<Item = State>,
) -> Result<Vec<OwnedLabel>> {
    let mut labels = Vec::new();
    table.labels(states, |label| labels.push(label.into())).map(|()| labels)
}

/// The first few of `labels`, if there are any.
fn some_of(labels: &[OwnedLabel]) -> Option<String> {
    let more = labels.len().saturating_sub(NAMED_STATES) as u64;
    let named = labels.iter().take(NAMED_STATES).map(OwnedLabel::to_string);
    let all =
        Vec::from_iter(named.chain((more > 0).then(|| format!("and {} more", grouped(more)))));
    (!all.is_empty()).then(|| all.join(", "))
}

/// The distances that each bar stands for, and its pairs.
fn by_distance(histogram: &[u64]) -> Vec<(String, u64)> {
    let span = histogram.len().div_ceil(MOST_BARS).max(1);
    let bar = |(place, counts): (usize, &[u64])| {
        let (first, last) = (place * span, place * span + counts.len() - 1);
        let distances = if first == last { first.to_string() } else { format!("{first}-{last}") };
        (distances, counts.iter().sum())
    };
    histogram.chunks(span).enumerate().map(bar).collect()
}

/// The same for weights, in ranges of a round width that leave out their upper ends.
fn by_range(bins: &[u64], bin_width: Weight) -> Vec<(String, u64)> {
    let span =
        [1, 2, 5, 10, 20].into_iter().find(|span| bins.len() <= span * MOST_BARS).unwrap_or(50);
    let (width, places) = (span as f64 * bin_width.to_f64(), bin_width.decimals() as usize);
    let places = places.saturating_sub(usize::from(span >= 10));
    let bar = |(place, counts): (usize, &[u64])| {
        let [from, to] = [place, place + 1].map(|edge| edge as f64 * width);
        (format!("{from:.places$} to <{to:.places$}"), counts.iter().sum())
    };
    bins.chunks(span).enumerate().map(bar).collect()
}
