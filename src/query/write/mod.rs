//! Spells answers. `shape` gives their shape, and this file fills it in for any answer. In bulk,
//! `template` and `lines` write the usual ones faster.

mod columns;
mod lines;
mod shape;
mod template;

use std::ops::ControlFlow;

use super::answers::{Answers, Cursor, PackedBatch};
use super::output::{Output, TextBuffer};
use super::read::batch::QueryBatch;
use super::{Field, Format, Style};
use crate::error::{Error, Result};
use crate::label::{Label, Labels, Pair, State};
use crate::pathfinder::Pathfinder;
use crate::route::ShortestPaths;
use crate::text::spell::{self, Syntax};
use crate::weight::Scale;
pub(super) use columns::KeptColumns;
use lines::{MoveLines, PathLines, ValueLines};
use shape::{AnswerShape, Part, Punctuation, case_of};
use template::Template;

pub(super) struct AnswerWriter<'a> {
    source: &'a dyn Pathfinder,
    style: &'a Style,
    shape: AnswerShape,
    /// If moves have weights.
    scale: Option<Scale>,
    kept: Option<KeptColumns>,
    /// These are there only for bulk input, and the last two only if they suit the style.
    labels: Option<Labels<'a>>,
    template: Option<Template>,
    lines: Option<LineWriter<'a>>,
}

/// The writer of answers that are one value on a line of text.
enum LineWriter<'a> {
    Distances(ValueLines),
    Neighbours(ValueLines),
    Weights(Scale),
    Moves(MoveLines<'a>),
    Paths(PathLines<'a>),
}

impl<'a> AnswerWriter<'a> {
    /// `style` is settled.
    pub(super) fn new(
        source: &'a dyn Pathfinder,
        style: &'a Style,
        kept: Option<KeptColumns>,
    ) -> Self {
        Self {
            source,
            style,
            shape: AnswerShape::new(source, style, kept.as_ref()),
            scale: source.weights(),
            kept,
            labels: None,
            template: None,
            lines: None,
        }
    }

    /// Spells all the `labels` beforehand, where that makes many answers faster.
    pub(super) fn prepare_for_bulk(&mut self, labels: Option<Labels<'a>>) {
        let (style, names) = (self.style, self.source.names());
        self.labels = labels;
        if !style.counts() {
            self.template =
                Template::new(&self.shape, labels, names, style.format.syntax(), self.scale);
        }
        let (Format::Text, &[field], None) = (style.format, &style.fields[..], style.all) else {
            return;
        };
        let no_path = &style.no_path[..];
        self.lines = match (field, labels) {
            (Field::Distance, _) if self.scale.is_some() => self.scale.map(LineWriter::Weights),
            (Field::Distance | Field::Steps, _) => {
                ValueLines::of_distances(no_path).map(LineWriter::Distances)
            }
            (Field::Next | Field::Predecessor, Some(labels)) => {
                ValueLines::of_states(labels, no_path).map(LineWriter::Neighbours)
            }
            (Field::Moves, _) if self.shape.moves.gap.is_empty() => {
                MoveLines::new(names, no_path).map(LineWriter::Moves)
            }
            (Field::Path, Some(labels)) => PathLines::new(labels, no_path).map(LineWriter::Paths),
            _ => None,
        };
    }

    /// Whether it reads packed paths as they are, so that they need no unpacking.
    pub(super) fn spells_packed_paths(&self) -> bool {
        matches!(self.lines, Some(LineWriter::Moves(_) | LineWriter::Paths(_)))
    }

    /// What precedes the first answer.
    pub(super) fn heading(&self) -> &[u8] {
        &self.shape.heading
    }

    /// Writes `answers`, which are those of the pairs of `batch` from number `first` on.
    pub(super) fn write(
        &self,
        batch: &QueryBatch,
        first: usize,
        answers: &Answers,
        packed: Option<PackedBatch>,
        output: &mut Output,
    ) -> Result<()> {
        let (pairs, steps) = (&batch.pairs[first..], &answers.routes.steps);
        let to = &mut *output.buffer;
        let is_written = match (&self.lines, packed.filter(|_| !answers.has_paths)) {
            (Some(LineWriter::Distances(lines)), _) => lines.write_distances(steps, to)?,
            (Some(LineWriter::Neighbours(lines)), _) => {
                lines.write_states(steps, &answers.neighbours, to).map(|()| true)?
            }
            (Some(LineWriter::Weights(scale)), _) => {
                lines::write_weights(&answers.costs, *scale, &self.style.no_path, to)
                    .map(|()| true)?
            }
            (Some(LineWriter::Moves(lines)), Some(packed)) => {
                lines.write(steps, packed, to).map(|()| true)?
            }
            (Some(LineWriter::Paths(lines)), Some(packed)) => {
                lines.write(pairs, steps, packed, to).map(|()| true)?
            }
            _ => false,
        };
        if is_written {
            return output.send_if_full();
        }
        let mut at = Cursor::default();
        while at.pair < answers.len() {
            let (before, start) = (at.pair, output.buffer.len());
            if let Some(template) = &self.template {
                at = template.write(pairs, answers, at, output.buffer)?;
            }
            if at.pair == before {
                if let Some(kept) = &self.kept {
                    kept.write(&batch.rows, first + before..first + before + 1, &[], output)?;
                }
                let written = self.write_one(pairs[at.pair], answers, at, output);
                written.inspect_err(|_| output.buffer.truncate(start))?;
                at = at.after(steps[at.pair]);
            } else if let Some(kept) = &self.kept {
                // The template's answers are a line each, and their rows go in front of them.
                let lines = output.buffer.bytes()[start..].to_vec();
                output.buffer.truncate(start);
                kept.write(&batch.rows, first + before..first + at.pair, &lines, output)?;
            }
            output.send_if_full()?;
        }
        Ok(())
    }

    /// Writes the answer to a bad `row`, or with no `error` to a blank one that is kept.
    pub(super) fn unanswered(
        &self,
        row: &[u8],
        error: Option<&Error>,
        buffer: &mut TextBuffer,
    ) -> Result<()> {
        if self.style.format == Format::Text {
            return buffer.put(b"Invalid\n");
        }
        if let Some(kept) = &self.kept {
            kept.split_and_write(row, buffer)?;
        }
        let (mut text, mut ending) = (self.shape.nulls.clone(), self.shape.ending);
        if let Some(error) = error {
            text.extend(&self.shape.error_key);
            self.style.format.syntax().text(&mut text, &error.to_string());
            // In CSV, the error has filled the last cell.
            ending = ending.trim_start_matches(',');
        }
        text.extend(ending.bytes());
        buffer.put(&text)
    }

    fn write_one(&self, pair: Pair, answers: &Answers, at: Cursor, out: &mut Output) -> Result<()> {
        let (routes, steps) = (&answers.routes, answers.routes.steps[at.pair]);
        for part in &self.shape.cases[case_of(steps)] {
            match *part {
                Part::Text(ref text) => out.buffer.put(text),
                Part::Source => self.value(Field::Path, &[pair.0.0], out.buffer),
                Part::Target => self.value(Field::Path, &[pair.1.0], out.buffer),
                Part::Field(field @ (Field::Distance | Field::Steps)) => match self.scale {
                    Some(scale) if field == Field::Distance => {
                        out.buffer.weight(scale, answers.costs[at.pair])
                    }
                    _ => out.buffer.number(steps.into()),
                },
                Part::Sum(column) => {
                    let all = &self.source.description().second_costs;
                    let scale = Scale { decimals: all[column].decimals, free_bits: 0 };
                    out.buffer.weight(scale, answers.sums[at.pair * all.len() + column])
                }
                Part::Field(Field::Along) => Ok(()),
                Part::Field(Field::Count) => match answers.counts[at.pair].to_u64() {
                    Some(count) => out.buffer.number(count),
                    None => out.buffer.put(answers.counts[at.pair].to_string().as_bytes()),
                },
                Part::Field(field) if self.style.lists(field) => {
                    self.list(field, &answers.shortest_paths, out)
                }
                Part::Field(field @ Field::Moves) => {
                    self.value(field, &routes.names[at.path..][..steps as usize], out.buffer)
                }
                Part::Field(field @ Field::Path) => {
                    self.value(field, &routes.states[at.path..][..=steps as usize], out.buffer)
                }
                Part::Field(field @ (Field::Predecessor | Field::Next)) => {
                    let [predecessor, next] = answers.predecessor_and_next(at, steps);
                    let state = if field == Field::Next { next } else { predecessor };
                    self.value(field, &[state], out.buffer)
                }
            }?;
        }
        Ok(())
    }

    /// Writes move names or labels as one value, which in CSV is a cell.
    fn value(&self, field: Field, words: &[u32], buffer: &mut TextBuffer) -> Result<()> {
        let start = buffer.len();
        self.join(field, words, buffer)?;
        if self.style.format == Format::Csv && Syntax::Csv.changes(&buffer.bytes()[start..]) {
            buffer.respell(start, spell::csv_cell)?;
        }
        Ok(())
    }

    /// Writes move names or labels with gaps between them, and in JSON with their escapes.
    fn join(&self, field: Field, words: &[u32], buffer: &mut TextBuffer) -> Result<()> {
        let gap = self.shape.punctuation(field).gap.as_bytes();
        let ready = match field {
            Field::Moves => Some(Labels::Texts(self.source.names())),
            _ => self.labels,
        };
        let mut spelled = String::new();
        for (place, &word) in words.iter().enumerate() {
            buffer.put(if place > 0 { gap } else { b"" })?;
            let start = buffer.len();
            match ready {
                Some(Labels::Texts(texts)) => buffer.put(texts.bytes(word as usize)),
                Some(Labels::Numbers(all)) => buffer.number(u64::from_le_bytes(all[word as usize])),
                None => match self.source.spell(State(word), &mut spelled)? {
                    Label::Number(number) => buffer.number(number),
                    Label::Text(text) => buffer.put(text.as_bytes()),
                },
            }?;
            if self.style.format == Format::Jsonl && Syntax::Json.changes(&buffer.bytes()[start..])
            {
                buffer.respell(start, spell::json_inside)?;
            }
        }
        Ok(())
    }

    /// Writes every shortest answer, up to the limit: an array in JSON, and otherwise parted by tabs.
    fn list(&self, field: Field, paths: &ShortestPaths, output: &mut Output) -> Result<()> {
        let list = match self.style.format {
            Format::Text => Punctuation::new("", "\t", ""),
            Format::Csv => Punctuation::new("\"", "\t", "\""),
            Format::Jsonl => Punctuation::new("[", ",", "]"),
        };
        let (item, mut listed) = (self.shape.punctuation(field), 0);
        let mut write = |words: &[u32], before: &str| {
            output.buffer.put(before.as_bytes())?;
            output.buffer.put(item.open.as_bytes())?;
            let start = output.buffer.len();
            self.join(field, words, output.buffer)?;
            if self.style.format == Format::Csv {
                output.buffer.respell(start, spell::csv_inside)?;
            }
            output.buffer.put(item.close.as_bytes())?;
            output.send_if_full()
        };
        let merged = (field == Field::Path).then(|| paths.without_parallel_moves());
        let stopped = merged.as_ref().unwrap_or(paths).each(|states, names| {
            let before = if listed == 0 { list.open } else { list.gap };
            listed += 1;
            match write(if field == Field::Path { states } else { names }, before) {
                Ok(()) if Some(listed) < self.style.all => ControlFlow::Continue(()),
                outcome => ControlFlow::Break(outcome),
            }
        });
        stopped.break_value().unwrap_or(Ok(()))?;
        output.buffer.put(list.close.as_bytes())
    }
}
