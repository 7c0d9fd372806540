//! Edge lists: a move on each line, as spreadsheets, SNAP and networkx write them.

mod labels;
mod row;
mod top;

use std::path::Path;

use super::LabelType;
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::graph::GraphBuilder;
use crate::label::plain_number;
use crate::limits::MAX_TITLE_LINES;
use crate::message::quoted;
use crate::message::shown;
use crate::text::fields::Separator;
use crate::text::{Input, lines};
use labels::Census;
use row::Shape;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub undirected: bool,
    pub ignore_weights: bool,
    pub labels: Option<LabelType>,
}

/// Is told of what may be a mistake in a file, yet can be read.
pub type Warn<'a> = dyn FnMut(Error) + 'a;

/// A line and its number.
type Line = (Vec<u8>, u64);

pub fn read(input: Input, options: Options, warn: &mut Warn) -> Result<Graph> {
    let file = input.name.clone();
    let mut reader = Reader {
        file: &file,
        options,
        shape: None,
        header: None,
        builder: GraphBuilder::new()
            .whole_table(true)
            .text_labels(options.labels == Some(LabelType::Text)),
        census: Census::default(),
        edges: 0,
        first_pair: None,
        largest_later: Some(0),
    };
    // Whether the first lines are titles, a header or edges shows only from those that follow.
    let (mut top, mut declared) = (Vec::<Line>::new(), None);
    lines::Lines::new(input, 1 << 16).each(|line, number| {
        if lines::is_skipped(line) {
            reader.census.note_comment(line, number);
        } else if reader.shape.is_some() {
            reader.row(line, number)?;
        } else if let Some(separator) = Separator::declared(line).filter(|_| top.is_empty()) {
            declared = Some(separator);
        } else {
            top.push((line.into(), number));
            if top.len() == MAX_TITLE_LINES {
                reader.start(&top, declared, warn)?;
            }
        }
        Ok(())
    })?;
    if reader.shape.is_none() {
        reader.start(&top, declared, warn)?;
    }
    reader.finish(warn)
}

struct Reader<'a> {
    file: &'a Path,
    options: Options,
    shape: Option<Shape>,
    header: Option<top::Header>,
    builder: GraphBuilder,
    census: Census,
    edges: u64,
    /// The first edge and its line, if it is two numbers.
    first_pair: Option<([u64; 2], u64)>,
    /// The largest label of the other edges, while all are numbers.
    largest_later: Option<u64>,
}

impl Reader<'_> {
    fn start(&mut self, top: &[Line], declared: Option<Separator>, warn: &mut Warn) -> Result<()> {
        let (shape, header) = top::settle(self.file, top, declared, self.options.labels, warn)?;
        let header_line = header.as_ref().map_or(0, |header| header.line);
        (self.shape, self.header) = (Some(shape), header);
        let mut rows = top.iter().filter(|(_, number)| *number > header_line);
        rows.try_for_each(|(line, number)| {
            self.row(line, *number).map_err(|error| error.on_line(self.file, *number))
        })
    }

    fn row(&mut self, line: &[u8], number: u64) -> Result<()> {
        let Some(shape) = &self.shape else { return Ok(()) };
        let edge = shape.parse(line, self.options)?;
        if self.header.as_ref().is_some_and(|header| header.names == edge.ends) {
            return Err(Error::Invalid("the header is repeated here; remove this line".into()));
        }
        let [from, to] =
            [self.builder.add_state(&*edge.ends[0])?, self.builder.add_state(&*edge.ends[1])?];
        self.census.note_states(from.max(to) as u32, number);
        self.builder.link(from, to, edge.name.as_deref())?;
        if self.options.undirected {
            self.builder.link(to, from, edge.name.as_deref())?;
        }
        let numbers = plain_number(&edge.ends[0]).zip(plain_number(&edge.ends[1]));
        if self.edges == 0 {
            self.first_pair = numbers.map(|pair| (pair.into(), number));
        } else {
            self.largest_later =
                self.largest_later.zip(numbers).map(|(largest, (a, b))| largest.max(a).max(b));
        }
        self.edges += 1;
        Ok(())
    }

    fn finish(self, warn: &mut Warn) -> Result<Graph> {
        if self.edges == 0 {
            let file = shown(self.file);
            return Err(Error::Invalid(format!(
                "{file} has no edges; give `source target` on each line"
            )));
        }
        if let Some(([states, edges], line)) = self.first_pair.filter(|_| self.header.is_none())
            && edges == self.edges - 1
            && edges > 0
            && self.largest_later.is_some_and(|largest| largest <= states)
        {
            let pair = quoted(format!("{states} {edges}"));
            let doubt = format!(
                "{pair} is read as an edge, but looks like a contest's `N M` line; if it is, remove it"
            );
            warn(Error::at_line(self.file, line, doubt));
        }
        let labels: Vec<_> =
            (0..self.builder.state_count()).map(|n| self.builder.label(n).to_string()).collect();
        let graph = self.builder.build()?;
        if let Some(header) = &self.header {
            header.check_against(self.file, &labels, warn)?;
        }
        self.census.label(self.file, labels, graph, self.options.labels, warn)
    }
}
