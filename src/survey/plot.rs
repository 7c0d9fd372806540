//! Draws the distance matrix as a heat map.

use std::io::BufWriter;
use std::path::Path;

use rayon::prelude::*;

use super::canvas::{self, Canvas, Colour, INK, LETTER_WIDTH, LINE_HEIGHT, width_of};
use crate::Progress;
use crate::error::{Error, Result};
use crate::generate::staged::Staged;
use crate::message::counted;
use crate::table::TableRef;

/// The most pixels along a side of the matrix.
const SIDE: usize = 800;
const MARGIN: usize = 16;
const TICK: usize = 5;
const LEGEND_WIDTH: usize = 20;
const LONGEST_LABEL: usize = 20;
/// About as many steps as the eye tells apart. More only make the file larger.
const SHADES: f64 = 96.0;
/// Viridis has no grey, so this cannot be taken for a distance.
const NO_PATH: Colour = [205, 205, 205];

pub fn save(table: &TableRef, path: &Path, replace: bool, progress: &Progress) -> Result<()> {
    let staged = Staged::create(path, replace)?;
    let matrix = Matrix::of(table, progress)?;
    draw(table, &matrix)
        .write_png(BufWriter::new(staged.file()))
        .map_err(Error::io("write", path))?;
    staged.commit()
}

/// The distances, with neighbouring states pooled into bins until they fit.
struct Matrix {
    states: usize,
    bins: usize,
    /// By source's bin and target's: the mean distance of the pairs that have a path.
    means: Vec<Vec<Option<f64>>>,
}

impl Matrix {
    fn of(table: &TableRef, progress: &Progress) -> Result<Self> {
        table.expect_bulk();
        let (cells, done) = (table.cells(), progress.start(table.states().len().min(SIDE) as u64));
        let (states, bins) = (cells.striping.states, cells.striping.states.min(SIDE));
        let bin_of: Vec<usize> = (0..states).map(|state| state * bins / states).collect();
        let row = |bin: usize| {
            let mut sums = vec![(0u64, 0u64); bins];
            for source in (bin * states).div_ceil(bins)..((bin + 1) * states).div_ceil(bins) {
                cells
                    .scan_row(source, |target, cell| {
                        if let Some(distance) = cells.distance(cell, source == target)? {
                            let (moves, pairs) = &mut sums[bin_of[target]];
                            (*moves, *pairs) = (*moves + u64::from(distance), *pairs + 1);
                        }
                        Ok(())
                    })
                    .map_err(table.blame())?;
            }
            done.add(1)?;
            Ok(sums
                .into_iter()
                .map(|(moves, pairs)| (pairs > 0).then(|| moves as f64 / pairs as f64))
                .collect())
        };
        Ok(Self { states, bins, means: (0..bins).into_par_iter().map(row).collect::<Result<_>>()? })
    }

    /// Whole numbers around all the means, at least one apart.
    fn range(&self) -> (usize, usize) {
        let means = || self.means.iter().flatten().flatten().copied();
        let least = means().reduce(f64::min).unwrap_or(0.0).floor() as usize;
        (least, (means().fold(0.0, f64::max).ceil() as usize).max(least + 1))
    }
}

fn colour(distance: f64, (least, most): (usize, usize)) -> Colour {
    let place = (distance - least as f64) / (most - least) as f64;
    colorous::VIRIDIS.eval_continuous((place * SHADES).round() / SHADES).as_array()
}

/// The least of 1, 2, 5, 10, 20 and so on that cuts `span` into at most `parts`.
fn round_step(span: usize, parts: usize) -> usize {
    let steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
    steps.into_iter().find(|step| span <= step * parts).unwrap_or(span)
}

/// The states to mark on the axes. A label that the font cannot draw gives way to its index.
fn ticks(table: &TableRef, states: usize) -> Vec<(usize, String)> {
    let tick = |state| {
        let label = table.unchecked_index().labels.at(state).to_string();
        let text = match label.char_indices().nth(LONGEST_LABEL) {
            _ if !canvas::can_draw(&label) => format!("#{state}"),
            Some((cut, _)) => format!("{}...", &label[..cut]),
            None => label,
        };
        (state, text)
    };
    (0..states).step_by(if states <= 40 { 1 } else { round_step(states, 12) }).map(tick).collect()
}

fn draw(table: &TableRef, matrix: &Matrix) -> Canvas {
    let (scale, range) = (SIDE / matrix.bins, matrix.range());
    let (side, ticks) = (scale * matrix.bins, ticks(table, matrix.states));
    let labels = ticks.iter().map(|(_, text)| width_of(text)).max().unwrap_or(0) + 2 * TICK;
    let (left, top) = (MARGIN + LINE_HEIGHT + TICK + labels, 2 * MARGIN + LINE_HEIGHT);
    let legend = left + side + 2 * MARGIN;
    let mut canvas =
        Canvas::new(legend + LEGEND_WIDTH + 12 * LETTER_WIDTH + MARGIN, top + side + left);

    let pooled = matrix.bins < matrix.states;
    let states = counted(matrix.states as u64, "state");
    canvas.text((left, MARGIN), &format!("{}: fewest moves between {states}", table.puzzle()));
    for (y, row) in matrix.means.iter().enumerate() {
        for (x, mean) in row.iter().enumerate() {
            let colour = mean.map_or(NO_PATH, |mean| colour(mean, range));
            canvas.fill((left + x * scale, top + y * scale), (scale, scale), colour);
        }
    }
    for (state, text) in &ticks {
        let at = (2 * state + 1) * side / (2 * matrix.states);
        canvas.fill((left - TICK, top + at), (TICK, 1), INK);
        canvas.text((left - 2 * TICK - width_of(text), top + at - LINE_HEIGHT / 2), text);
        canvas.fill((left + at, top + side), (1, TICK), INK);
        canvas.text_upwards(
            (left + at - LINE_HEIGHT / 2, top + side + 2 * TICK + width_of(text)),
            text,
        );
    }
    canvas.text_upwards((MARGIN, top + (side + width_of("source")) / 2), "source");
    canvas.text((left + (side - width_of("target")) / 2, top + side + labels + TICK), "target");

    let height = side - 3 * LINE_HEIGHT;
    draw_scale(
        &mut canvas,
        (legend, top),
        height,
        range,
        if pooled { "mean distance of a pixel's pairs" } else { "distance" },
    );
    if matrix.means.iter().flatten().any(Option::is_none) {
        let y = top + side - LINE_HEIGHT;
        canvas.fill((legend, y), (LEGEND_WIDTH, LINE_HEIGHT), NO_PATH);
        canvas.text((legend + LEGEND_WIDTH + 2 * TICK, y), "no path");
    }
    canvas
}

fn draw_scale(
    canvas: &mut Canvas,
    (left, top): (usize, usize),
    height: usize,
    range: (usize, usize),
    title: &str,
) {
    let (least, span) = (range.0, range.1 - range.0);
    for y in 0..=height {
        let distance = least as f64 + (span * (height - y)) as f64 / height as f64;
        canvas.fill((left, top + y), (LEGEND_WIDTH, 1), colour(distance, range));
    }
    let (step, right) = (round_step(span, 15), left + LEGEND_WIDTH);
    for distance in (least.next_multiple_of(step)..=range.1).step_by(step) {
        let y = top + height - (distance - least) * height / span;
        canvas.fill((right, y), (TICK, 1), INK);
        canvas.text((right + 2 * TICK, y - LINE_HEIGHT / 2), &distance.to_string());
    }
    let beside = right + 4 * TICK + width_of(&range.1.to_string());
    canvas.text_upwards((beside, top + (height + width_of(title)) / 2), title);
}
