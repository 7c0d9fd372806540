//! Draws the distance matrix as a heat map.

use std::fmt;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use super::image::{self, Colour, INK, Image, LETTER_WIDTH, LINE_HEIGHT, width_of};
use crate::error::{Error, Result, write_failed};
use crate::format::{Coverage, Direction};
use crate::label::State;
use crate::message::{counted, escape};
use crate::output::OutputFile;
use crate::parallel::{lock, share_out};
use crate::pathfinder::rows::Block;
use crate::pathfinder::{Columns, Pathfinder};
use crate::route::NO_COST;
use crate::weight::Weight;
use crate::{Progress, memory};

/// The most bins along a side.
const SIDE: usize = 800;
/// The states along a side that stand for all, where there are too many pairs to read.
const SAMPLED_STATES: usize = 8 * SIDE;
const MARGIN: usize = 16;
const TICK: usize = 5;
const LEGEND_WIDTH: usize = 20;
const LONGEST_LABEL: usize = 20;
/// About as many steps as the eye tells apart. More only make the file larger.
const SHADES: f64 = 96.0;
/// Viridis has no grey, so this cannot be taken for a distance.
const NO_PATH: Colour = [205, 205, 205];

/// A heat map of a table's distances, with a row for each source and a column for each target.
///
/// ```
/// use hoptable::{Progress, Table, survey::Plot};
///
/// let table = Table::open("data/primes-4.hop")?;
/// let mut png = Vec::new();
/// Plot::of(&table, &Progress::default())?.write(&mut png)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), hoptable::Error>(())
/// ```
pub struct Plot(Image);

impl Plot {
    /// Reads every pair of `table`, and draws them. Of hub lists that stand for more than 2^36
    /// pairs, it reads an even sample.
    pub fn of(table: &(impl AsRef<dyn Pathfinder> + ?Sized), progress: &Progress) -> Result<Self> {
        let (table, description) = (table.as_ref(), table.as_ref().description());
        let (states, is_sampled) =
            (description.states as usize, !description.can_read(description.pairs()));
        let sampled = |at| State((at as u64 * states as u64 / SAMPLED_STATES as u64) as u32);
        let sample = Vec::from_iter((0..SAMPLED_STATES).map(sampled));
        let all =
            if is_sampled { Columns::Listed(&sample) } else { Columns::Range(0..states as u32) };
        let roots = match table.coverage() {
            Coverage::Whole => all.clone(),
            _ => Columns::Listed(&description.roots),
        };
        description.expect_bulk();
        let pool = || MeanDistances::of(table, (Axis(roots), Axis(all)), progress);
        description.guarded(|| draw(table, &pool()?)).map(Self)
    }

    /// Writes it as PNG to `out`, which needs no buffer of its own.
    pub fn write(&self, out: impl Write) -> Result<()> {
        self.0.write_png(BufWriter::new(out)).map_err(write_failed)
    }

    /// Writes it as PNG to `path`, as an [`OutputFile`] does.
    pub fn save(&self, path: impl AsRef<Path>, replace: bool) -> Result<()> {
        let mut file = OutputFile::for_data(path.as_ref(), replace)?;
        self.0.write_png(BufWriter::new(&mut file)).map_err(Error::io("write", path.as_ref()))?;
        file.commit()
    }
}

impl fmt::Debug for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plot").finish_non_exhaustive()
    }
}

/// The sources or the targets. Neighbours are pooled into bins until they fit the picture.
struct Axis<'a>(Columns<'a>);

impl Axis<'_> {
    fn bins(&self) -> usize {
        self.0.len().min(SIDE)
    }

    fn bin_of(&self, place: usize) -> usize {
        (place as u64 * self.bins() as u64 / self.0.len() as u64) as usize
    }

    /// The places in `bin`.
    fn places(&self, bin: usize) -> Range<usize> {
        let start = |bin| (bin as u64 * self.0.len() as u64).div_ceil(self.bins() as u64) as usize;
        start(bin)..start(bin + 1)
    }

    /// Its pixels, all bins being alike.
    fn length(&self) -> usize {
        SIDE / self.bins() * self.bins()
    }
}

struct MeanDistances<'a> {
    sources: Axis<'a>,
    targets: Axis<'a>,
    /// By bin of sources and then of targets: the mean distance of the pairs that have a path, in
    /// units of the weights' last decimal.
    means: Vec<Option<f64>>,
}

impl<'a> MeanDistances<'a> {
    fn of(
        table: &dyn Pathfinder,
        (roots, others): (Axis<'a>, Axis<'a>),
        progress: &Progress,
    ) -> Result<Self> {
        let (direction, scale) = (table.description().direction(), table.scale());
        let meter = progress.start(roots.0.len() as u64 * others.0.len() as u64);
        // The sum of each bin's distances, and its pairs.
        let sums = Mutex::new(memory::filled(roots.bins() * others.bins(), (0u128, 0u64))?);
        let (down, across) = match direction {
            Direction::Forward => (others.bins(), 1),
            Direction::Backward => (1, roots.bins()),
        };
        let bin_places = Vec::from_iter((0..others.bins()).map(|bin| others.places(bin)));
        let pool = |costs: &mut Vec<u64>, block: Block| {
            let Block { rows, columns } = block.clone();
            memory::resize(costs, block.pairs(), 0)?;
            let states = Vec::from_iter(rows.clone().map(|row| roots.0.at(row)));
            table.find_rows(direction, &states, &others.0.part(columns.clone()), costs)?;
            let bins = others.bin_of(columns.start)..=others.bin_of(columns.end - 1);
            for (row, costs) in rows.zip(costs.chunks(columns.len())) {
                let in_bin = |Range { start, end }: &Range<usize>| {
                    let part =
                        start.saturating_sub(columns.start)..costs.len().min(end - columns.start);
                    let reached = costs[part].iter().filter(|&&cost| cost != NO_COST);
                    reached.fold((0, 0), |(sum, pairs), &cost| {
                        (sum + u128::from(scale.units(cost)), pairs + 1)
                    })
                };
                let found = Vec::from_iter(bin_places[bins.clone()].iter().map(in_bin));
                let (mut sums, first) = (lock(&sums), roots.bin_of(row) * down);
                for (bin, (sum, pairs)) in bins.clone().zip(found) {
                    let total = &mut sums[first + bin * across];
                    *total = (total.0 + sum, total.1 + pairs);
                }
            }
            meter.add(block.pairs() as u64)
        };
        let blocks = Block::all(roots.0.len(), others.0.len());
        share_out(rayon::current_num_threads(), blocks, || Ok(Vec::new()), pool)?;
        let mean = |&(sum, pairs): &(u128, u64)| (pairs > 0).then(|| sum as f64 / pairs as f64);
        let means = memory::collect(lock(&sums).iter().map(mean))?;
        let (sources, targets) = direction.orient((roots, others));
        Ok(Self { sources, targets, means })
    }

    /// Whole numbers around all the means, at least one apart.
    fn range(&self) -> (u64, u64) {
        let means = || self.means.iter().flatten().copied();
        let least = means().reduce(f64::min).unwrap_or(0.0).floor() as u64;
        (least, (means().fold(0.0, f64::max).ceil() as u64).max(least + 1))
    }
}

fn colour(distance: f64, (least, most): (u64, u64)) -> Colour {
    let place = (distance - least as f64) / (most - least) as f64;
    colorous::VIRIDIS.eval_continuous((place * SHADES).round() / SHADES).as_array()
}

/// The least of 1, 2, 5, 10, 20 and so on that cuts `span` into at most `parts`.
fn round_step(span: u64, parts: u64) -> u64 {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    steps.find(|&step| span.div_ceil(parts) <= step).unwrap_or(span)
}

/// How far along `axis` to mark states, and how. A label that the font cannot draw gives way to its
/// index.
fn ticks(table: &dyn Pathfinder, axis: &Axis) -> Result<Vec<(usize, String)>> {
    let tick = |place: usize| {
        let state = axis.0.at(place);
        let label = table.label(state)?;
        let text = match label.char_indices().nth(LONGEST_LABEL) {
            _ if !image::can_draw(&label) => format!("#{}", state.index()),
            Some((cut, _)) => format!("{}...", &label[..cut]),
            None => label,
        };
        let at = (2 * place + 1) as u64 * axis.length() as u64 / (2 * axis.0.len() as u64);
        Ok((at as usize, text))
    };
    let step = if axis.0.len() <= 40 { 1 } else { round_step(axis.0.len() as u64, 12) as usize };
    (0..axis.0.len()).step_by(step).map(tick).collect()
}

fn title(table: &dyn Pathfinder, matrix: &MeanDistances) -> String {
    let [sources, targets] =
        [&matrix.sources, &matrix.targets].map(|axis| counted(axis.0.len() as u64, "state"));
    let pairs = match table.coverage() {
        Coverage::Whole => format!("between {}", counted(table.states().len() as u64, "state")),
        _ => format!("from {sources} to {targets}"),
    };
    let measure = if table.weights().is_some() { "least total weight" } else { "fewest moves" };
    format!("{}: {measure} {pairs}", escape(table.puzzle()))
}

fn draw(table: &dyn Pathfinder, matrix: &MeanDistances) -> Result<Image> {
    let (sources, targets, range) = (&matrix.sources, &matrix.targets, matrix.range());
    let (width, height) = (targets.length(), sources.length());
    let (down, across) = (ticks(table, sources)?, ticks(table, targets)?);
    let widest = down.iter().chain(&across).map(|(_, text)| width_of(text)).max();
    let labels = widest.unwrap_or(0) + 2 * TICK;
    let (left, top) = (MARGIN + LINE_HEIGHT + TICK + labels, 2 * MARGIN + LINE_HEIGHT);
    let (legend, bottom) = (left + width + 2 * MARGIN, top + height);
    let decimals = table.scale().decimals;
    let beside = widest_distance(range, decimals).max(8 * LETTER_WIDTH) + 4 * LETTER_WIDTH;
    let mut image = Image::new(legend + LEGEND_WIDTH + beside + MARGIN, bottom + left);

    image.text((left, MARGIN), &title(table, matrix));
    let size = (width / targets.bins(), height / sources.bins());
    for (y, x) in (0..sources.bins()).flat_map(|y| (0..targets.bins()).map(move |x| (y, x))) {
        let colour =
            matrix.means[y * targets.bins() + x].map_or(NO_PATH, |mean| colour(mean, range));
        image.fill((left + x * size.0, top + y * size.1), size, colour);
    }
    for (at, text) in &down {
        image.fill((left - TICK, top + at), (TICK, 1), INK);
        image.text((left - 2 * TICK - width_of(text), top + at - LINE_HEIGHT / 2), text);
    }
    for (at, text) in &across {
        image.fill((left + at, bottom), (1, TICK), INK);
        let corner = (left + at - LINE_HEIGHT / 2, bottom + 2 * TICK + width_of(text));
        image.text_upwards(corner, text);
    }
    image.text_upwards((MARGIN, top + (height + width_of("source")) / 2), "source");
    image.text((left + (width - width_of("target")) / 2, bottom + labels + TICK), "target");

    let pooled = [sources, targets].iter().any(|axis| axis.bins() < axis.0.len());
    let meaning = if pooled { "mean distance of a pixel's pairs" } else { "distance" };
    draw_scale(&mut image, (legend, top), height - 3 * LINE_HEIGHT, range, decimals, meaning);
    if matrix.means.contains(&None) {
        let y = bottom - LINE_HEIGHT;
        image.fill((legend, y), (LEGEND_WIDTH, LINE_HEIGHT), NO_PATH);
        image.text((legend + LEGEND_WIDTH + 2 * TICK, y), "no path");
    }
    Ok(image)
}

/// The pixels that a distance in `range` may take, with all its decimals.
fn widest_distance((_, most): (u64, u64), decimals: u32) -> usize {
    let digits = most.to_string().len().max(decimals as usize + 1);
    (digits + usize::from(decimals > 0)) * LETTER_WIDTH
}

/// `range` is in units of the last of `decimals`.
fn draw_scale(
    image: &mut Image,
    (left, top): (usize, usize),
    height: usize,
    range: (u64, u64),
    decimals: u32,
    title: &str,
) {
    let (least, span) = (range.0, range.1 - range.0);
    for y in 0..=height {
        let distance = least as f64 + span as f64 * (height - y) as f64 / height as f64;
        image.fill((left, top + y), (LEGEND_WIDTH, 1), colour(distance, range));
    }
    let (step, right) = (round_step(span, 15), left + LEGEND_WIDTH);
    for units in (least.div_ceil(step)..=range.1 / step).map(|mark| mark * step) {
        let up = u128::from(units - least) * height as u128 / u128::from(span);
        let (y, text) =
            (top + height - up as usize, Weight::from_units(units, decimals).to_string());
        image.fill((right, y), (TICK, 1), INK);
        image.text((right + 2 * TICK, y - LINE_HEIGHT / 2), &text);
    }
    let beside = right + 4 * TICK + widest_distance(range, decimals);
    image.text_upwards((beside, top + (height + width_of(title)) / 2), title);
}
