//! Says which format a file has, from its start, its name and the options, and reads it so. Each
//! format's reader gives its states and edges to the collector.

mod attributes;
pub(super) mod foreign;
mod gexf;
mod gml;
mod graphml;
mod json;
mod matrix;
mod matrix_shape;
mod metis;
mod network;
mod numbered;
mod pajek;
mod scanner;
mod tntp;
mod xml;

use super::collector::Collector;
use super::head::Head;
use super::options::InputFormat;
use super::rows::{self, adjacency};
use crate::error::{Error, Problem, Result};
use crate::limits::{MAX_ADJACENCY_LINE_BYTES, MAX_LINE_BYTES};
use crate::text::Input;
use crate::text::lines::Lines;
use matrix_shape::{Likeness, MatrixTop};
use scanner::Scanner;

pub(super) fn read(mut input: Input, out: &mut Collector) -> Result<()> {
    let head = Head::of(&mut input)?;
    let format = format_of(&head, out)?;
    if let Some(encoding) = xml::declared_encoding(&head.bytes) {
        input.declare_encoding(encoding);
    }
    let lines = |input| Lines::new(input, MAX_LINE_BYTES);
    let long_lines = |input| Lines::new(input, MAX_ADJACENCY_LINE_BYTES);
    out.notes.format = format.names().1.into();
    match format {
        InputFormat::Rows => rows::read(&mut lines(input), out),
        InputFormat::Adjacency => adjacency::read(&mut long_lines(input), out),
        InputFormat::Matrix => matrix::read(&head, &mut long_lines(input), out),
        InputFormat::Metis => metis::read(&mut long_lines(input), out),
        InputFormat::MatrixMarket => numbered::read_matrix_market(&mut lines(input), out),
        InputFormat::Konect => numbered::read_konect(&head.bytes, &mut lines(input), out),
        InputFormat::Dimacs => numbered::read_dimacs(&mut lines(input), out),
        InputFormat::Pace => numbered::read_pace(&mut lines(input), out),
        InputFormat::Tntp => tntp::read(&mut lines(input), out),
        InputFormat::Pajek => pajek::read(&mut long_lines(input), out),
        InputFormat::Gml => gml::read(Scanner::new(input), out),
        InputFormat::GraphMl => graphml::read(Scanner::new(input), out),
        InputFormat::Gexf => gexf::read(Scanner::new(input), out),
        InputFormat::Json => json::read(Scanner::new(input), out),
    }
}

/// The format that a file's first lines name.
pub(super) fn declared(head: &[u8]) -> Option<InputFormat> {
    let signs = [
        (numbered::is_matrix_market as fn(&[u8]) -> bool, InputFormat::MatrixMarket),
        (numbered::is_konect, InputFormat::Konect),
        (numbered::is_dimacs, InputFormat::Dimacs),
        (numbered::is_pace, InputFormat::Pace),
        (tntp::is_declared, InputFormat::Tntp),
        (gml::is_declared, InputFormat::Gml),
        (|head| xml::opens(head, "graphml"), InputFormat::GraphMl),
        (|head| xml::opens(head, "gexf"), InputFormat::Gexf),
        (json::is_declared, InputFormat::Json),
        (pajek::is_declared, InputFormat::Pajek),
    ];
    signs.into_iter().find(|(is_declared, _)| is_declared(head)).map(|(_, format)| format)
}

/// The format to read the file as. Refuses one that is not read, or that the options do not fit.
fn format_of(head: &Head, out: &mut Collector) -> Result<InputFormat> {
    use InputFormat::{Adjacency, Gexf, Gml, GraphMl, Json, Pajek, Rows, Tntp};
    let options = out.options;
    foreign::refuse_binary(&head.bytes)?;
    let format = match (declared(&head.bytes), options.input_format) {
        (Some(declared), _) => declared,
        // A long preamble may have kept the declaration out of the head.
        (None, Some(chosen @ (GraphMl | Gexf))) => chosen,
        (None, chosen) => {
            foreign::refuse_textual(&head.bytes)?;
            chosen.map_or_else(|| undeclared(head, out), Ok)?
        }
    };
    let has_nodes = matches!(format, Pajek | Gml | GraphMl | Gexf | Json);
    let left_out = if options.input_format.is_some_and(|chosen| chosen != format) {
        "another format"
    } else if options.adjacency && format != Adjacency {
        "an adjacency list"
    } else if options.columns.is_some() && !has_nodes && !matches!(format, Rows | Tntp) {
        "columns"
    } else if options.node_label.as_ref().is_some_and(|name| name != "id") && !has_nodes {
        "an attribute of its nodes"
    } else {
        return Ok(format);
    };
    let format = format.names().1;
    Err(Error::bad(format!(
        "this is {format}, with a layout of its own; do not ask for {left_out}"
    )))
}

/// The format that a file's shape shows. Where it could be rows as well, the user is asked, and
/// the file is read on for any other question.
fn undeclared(head: &Head, out: &mut Collector) -> Result<InputFormat> {
    let options = out.options;
    let usual = if options.adjacency { InputFormat::Adjacency } else { InputFormat::Rows };
    if options.columns.is_some() && !options.adjacency {
        return Ok(usual);
    }
    foreign::refuse_by_shape(head)?;
    // A contest's `N M` above its edges can be sound METIS too, but is then skipped as a header.
    let (format, shape) = if (options.header.is_none() || options.adjacency) && metis::fits(head) {
        if ["graph", "metis"].contains(&&*head.extension) && !options.adjacency {
            return Ok(InputFormat::Metis);
        }
        (InputFormat::Metis, "where line i lists the neighbours of i")
    } else {
        match MatrixTop::of(head).likeness(options.header) {
            Likeness::Sure => return Ok(InputFormat::Matrix),
            // Only rows have columns to choose.
            Likeness::Likely if options.wanted().is_empty() => {
                (InputFormat::Matrix, "with a row and a column for each state")
            }
            _ => return Ok(usual),
        }
    };
    let question = Problem::new(format!("this looks like {}, {shape}", format.names().1))
        .set("input-format", format.name(), "if it is one")
        .set("input-format", usual.name(), "if not");
    if options.adjacency {
        return Err(question.into());
    }
    out.notes.ask(question);
    Ok(format)
}
