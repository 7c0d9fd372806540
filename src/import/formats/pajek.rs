//! Pajek: `*Vertices N` with their labels, and then any sections of `*Arcs`, which go one way,
//! `*Edges`, which go both, their `list` forms, and `*Matrix`.

use super::attributes::Item;
use super::gml::expand;
use super::network::{Network, Rules, on_line, second_graph};
use super::scanner::cut_short;
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::head::{bad_line, check_range, is_any, lines_of, tokens, whole};
use crate::memory;
use crate::text::lines::Lines;
use crate::text::number;

/// The lines of titles that may stand above the vertices, beside any comments.
const TITLE_LINES: usize = 10;

pub(super) fn is_declared(head: &[u8]) -> bool {
    lines_of(head).filter(|line| !is_comment(line)).take(TITLE_LINES + 1).any(|line| {
        let mut words = tokens(line);
        words.next().is_some_and(|word| is_any(word, "*vertices"))
            && words.next().and_then(whole).is_some()
    })
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'%' | b'#', ..])
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Top,
    Vertices,
    Pairs {
        two_way: bool,
    },
    Lists {
        two_way: bool,
    },
    /// With the number of cells that have been read.
    Matrix(u64),
    /// A partition, a vector or the like, which counts the vertices again.
    Other,
}

struct Pajek<'a, 'o> {
    network: Network<'a, 'o>,
    section: Section,
    vertices: u64,
    /// By vertex: whether it has had a line of its own.
    has_entry: Vec<bool>,
    /// In a two-mode network, how many vertices are of the first mode. Otherwise 0.
    first_mode: u64,
    line: u64,
}

pub(super) fn read(lines: &mut Lines, out: &mut Collector) -> Result<()> {
    let rules = Rules { prefers_labels: true, weight_is_optional: true, ..Rules::default() };
    let network = Network::new(rules, out)?;
    let mut reader = Pajek {
        network,
        section: Section::Top,
        has_entry: Vec::new(),
        vertices: 0,
        first_mode: 0,
        line: 0,
    };
    lines.each(|line, number| {
        reader.line = number;
        if is_comment(line) { Ok(()) } else { reader.read(line) }
    })?;
    reader.end_section().map_err(|error| on_line(error, reader.line))?;
    reader.network.finish(Some(false))
}

impl Pajek<'_, '_> {
    fn read(&mut self, line: &[u8]) -> Result<()> {
        let mut words = words(line);
        // A time is in brackets at the end of the line, and may have blanks.
        let opens = words.iter().rposition(|word| matches!(word, [b'[', b'0'..=b'9', ..]));
        if let Some(start) =
            opens.filter(|&start| start > 1 && line.trim_ascii_end().ends_with(b"]"))
        {
            self.network.timed_line.get_or_insert(self.line);
            words.truncate(start);
        }
        if line.trim_ascii_start().starts_with(b"*") {
            return self.start_section(line, &words);
        }
        match (self.section, &words[..]) {
            (Section::Top | Section::Other, _) => Ok(()),
            (Section::Vertices, [index, rest @ ..]) => self.vertex(self.index(index)?, rest),
            // `2: 5 7` is an edge of relation 2.
            (
                Section::Pairs { two_way },
                [[.., b':'], from, to, rest @ ..] | [from, to, rest @ ..],
            ) => self.edge([self.index(from)?, self.index(to)?], rest, two_way),
            (Section::Lists { two_way }, [from, targets @ ..]) => {
                let from = self.index(from)?;
                targets.iter().try_for_each(|to| self.edge([from, self.index(to)?], &[], two_way))
            }
            (Section::Matrix(read), cells) => {
                self.section = Section::Matrix(read + cells.len() as u64);
                (read..).zip(cells).try_for_each(|(place, cell)| self.cell(place, cell))
            }
            _ => bad_line(line, "a vertex or an edge below its section's name"),
        }
    }

    fn start_section(&mut self, line: &[u8], words: &[&[u8]]) -> Result<()> {
        self.end_section()?;
        let size = |place: usize| words.get(place).and_then(|word| whole(word));
        self.section = match (&*words[0].to_ascii_lowercase(), self.section) {
            (b"*vertices", Section::Top) => {
                let Some(count) = size(1) else { return bad_line(line, "`*Vertices` and a count") };
                (self.vertices, self.first_mode) = (count, size(2).unwrap_or(0));
                if self.first_mode >= count {
                    self.first_mode = 0;
                }
                self.network.out.expect_states(count)?;
                self.has_entry = memory::filled(count as usize, false)?;
                Section::Vertices
            }
            (_, Section::Top) => Section::Top,
            (b"*vertices", Section::Other) => Section::Other,
            (b"*network" | b"*vertices", _) => return Err(second_graph()),
            (b"*arcs", _) => Section::Pairs { two_way: false },
            (b"*edges", _) => Section::Pairs { two_way: true },
            (b"*arcslist", _) => Section::Lists { two_way: false },
            (b"*edgeslist", _) => Section::Lists { two_way: true },
            (b"*matrix", _) => Section::Matrix(0),
            (b"*partition" | b"*vector" | b"*permutation" | b"*cluster" | b"*hierarchy", _) => {
                Section::Other
            }
            _ => return bad_line(line, "a section that is read, such as `*Arcs` or `*Edges`"),
        };
        Ok(())
    }

    fn end_section(&mut self) -> Result<()> {
        let [rows, columns] = self.matrix_size();
        match self.section {
            Section::Matrix(read) if read < rows * columns => Err(cut_short()),
            Section::Vertices => (1..=self.vertices).try_for_each(|index| {
                if self.has_entry[index as usize - 1] { Ok(()) } else { self.vertex(index, &[]) }
            }),
            _ => Ok(()),
        }
    }

    fn index(&self, word: &[u8]) -> Result<u64> {
        let Some(index) = whole(word) else { return bad_line(word, "a vertex's number") };
        check_range(&[index], self.vertices).map(|()| index)
    }

    /// `rest` is a label, up to three coordinates, a shape, and then names with their values.
    fn vertex(&mut self, index: u64, rest: &[&[u8]]) -> Result<()> {
        let mut node = Item::on(self.line);
        self.network.of_nodes.set(&mut node, "id", index.to_string())?;
        self.has_entry[index as usize - 1] = true;
        if let [label, rest @ ..] = rest {
            self.network.of_nodes.set(&mut node, "label", expand(label))?;
            let coordinates = rest.iter().take_while(|word| number::decimal(word).is_some());
            for pair in rest[coordinates.count()..].rchunks_exact(2) {
                self.network.of_nodes.set(&mut node, pair[0], expand(pair[1]))?;
            }
        }
        self.network.add_node(node)
    }

    /// `rest` is perhaps a weight, and then names with their values.
    fn edge(&mut self, ends: [u64; 2], mut rest: &[&[u8]], two_way: bool) -> Result<()> {
        let mut edge = Item::on(self.line);
        edge.two_way = Some(two_way);
        self.network.of_edges.set(&mut edge, "source", ends[0].to_string())?;
        self.network.of_edges.set(&mut edge, "target", ends[1].to_string())?;
        if let [weight, after @ ..] = rest
            && (number::decimal(weight).is_some() || rest.len() % 2 == 1)
        {
            self.network.of_edges.set(&mut edge, "weight", weight)?;
            rest = after;
        }
        for pair in rest.chunks_exact(2) {
            self.network.of_edges.set(&mut edge, pair[0], expand(pair[1]))?;
        }
        self.network.add_edge(edge)
    }

    /// A two-mode matrix has a row for each vertex of one mode, and a column for each of the other.
    fn matrix_size(&self) -> [u64; 2] {
        let rows = if self.first_mode > 0 { self.first_mode } else { self.vertices };
        [rows, self.vertices - self.first_mode]
    }

    fn cell(&mut self, place: u64, cell: &[u8]) -> Result<()> {
        let [rows, columns] = self.matrix_size();
        match number::decimal(cell).filter(|_| place < rows * columns) {
            None => bad_line(cell, "a number within the matrix"),
            Some(0.0) => Ok(()),
            Some(_) => {
                let ends = [1 + place / columns, 1 + self.first_mode + place % columns];
                self.edge(ends, &[cell], self.first_mode > 0)
            }
        }
    }
}

/// The words of `line`. One in double quotes may have blanks, and ends at a quote before a blank.
fn words(line: &[u8]) -> Vec<&[u8]> {
    let (mut words, mut rest) = (Vec::new(), line.trim_ascii());
    while !rest.is_empty() {
        let is_end = |at: usize| rest.get(at).is_none_or(u8::is_ascii_whitespace);
        let (word, end) = if rest[0] == b'"' {
            let close = (1..rest.len()).find(|&at| rest[at] == b'"' && is_end(at + 1));
            close.map_or((&rest[1..], rest.len()), |close| (&rest[1..close], close + 1))
        } else {
            let end = (1..rest.len()).find(|&at| is_end(at)).unwrap_or(rest.len());
            (&rest[..end], end)
        };
        words.push(word);
        rest = rest[end..].trim_ascii_start();
    }
    words
}
