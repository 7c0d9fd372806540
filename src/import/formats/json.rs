//! Node-link JSON: an object with `nodes`, and `edges` or `links`. That is networkx's and d3's.
//! graphology and Gephi nest attributes in `attributes`, rustworkx and Cytoscape in `data`, and
//! Cytoscape has its lists in `elements`, or writes one bare list.
//!
//! It is read by hand because serde_json refuses the `NaN` and `Infinity` that Python writes, and
//! rounds a number to a float where a weight must be exact.

use std::io::BufRead;

use super::attributes::{Item, too_many_attributes};
use super::foreign;
use super::network::{Network, Rules, second_graph};
use super::scanner::Scanner;
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::head::{bad_line, lines_of};
use crate::limits::{MAX_ATTRIBUTES, MAX_LABEL_BYTES, MAX_TOKEN_BYTES};
use crate::text::number;

/// JSON has no comments, but people put them above it, after `#` or `//`.
const COMMENT_MARKS: &[u8] = b"#/";

/// Whether an object opens, or a list of Cytoscape's. Labels may be objects too, with a tab between two.
pub(super) fn is_declared(head: &[u8]) -> bool {
    let lines = || lines_of(head).skip_while(|line| COMMENT_MARKS.contains(&line[0]));
    let marks = lines().flatten().copied().filter(|byte| !byte.is_ascii_whitespace());
    let start: Vec<_> = marks.take(16).collect();
    let is_pair = |line: &[u8]| memchr::memmem::find(line, b"}\t").is_some();
    let openings = [r#"{""#, r#"[{"data":{"#, r#"[{"group":"nodes"#, r#"[{"group":"edges"#];
    openings.iter().any(|opening| start.starts_with(opening.as_bytes()))
        && !lines().next().is_some_and(is_pair)
}

/// The keys of a node or an edge, each with its value.
type Members = Vec<(Vec<u8>, Vec<u8>)>;

struct Json<'a, 'o> {
    network: Network<'a, 'o>,
    two_way: Option<bool>,
    has_edges: bool,
}

pub(super) fn read(mut scanner: Scanner, out: &mut Collector) -> Result<()> {
    let rules = Rules { nodes_are_required: true, has_loose_ends: true, ..Rules::default() };
    let mut json = Json { network: Network::new(rules, out)?, two_way: None, has_edges: false };
    let outcome = match scanner.next_uncommented(COMMENT_MARKS)? {
        Some(b'[') => items(&mut scanner, |scanner| json.item(scanner, None)),
        _ => json.graph(&mut scanner),
    };
    outcome.map_err(|error| scanner.locate(error))?;
    if !json.has_edges {
        return Err(foreign::other_json());
    } else if scanner.next_token()?.is_some() {
        return Err(scanner.locate(second_graph()));
    }
    json.network.finish(json.two_way)
}

impl Json<'_, '_> {
    fn graph(&mut self, scanner: &mut Scanner) -> Result<()> {
        members(scanner, |scanner, key| match (key, scanner.next_token()?) {
            (b"nodes", Some(b'[')) => items(scanner, |scanner| self.item(scanner, Some(false))),
            (b"edges" | b"links", Some(b'[')) => {
                self.has_edges = true;
                items(scanner, |scanner| self.item(scanner, Some(true)))
            }
            (b"elements", Some(b'[')) => items(scanner, |scanner| self.item(scanner, None)),
            (b"elements", Some(b'{')) => self.graph(scanner),
            (b"options", Some(b'{')) => members(scanner, |scanner, key| {
                // In a mixed graph, each edge that goes both ways says so.
                match (key, &*value(scanner)?) {
                    (b"type", b"directed" | b"mixed") => self.two_way = Some(false),
                    (b"type", b"undirected") => self.two_way = Some(true),
                    _ => {}
                }
                Ok(())
            }),
            (b"directed", _) => {
                self.two_way = Some(!truth(&value(scanner)?)?);
                Ok(())
            }
            _ => value(scanner).map(drop),
        })
    }

    /// Reads a node or an edge. Where its list does not say which it `is_edge`, a `source` does.
    fn item(&mut self, scanner: &mut Scanner, is_edge: Option<bool>) -> Result<()> {
        let (mut item, mut own, mut nested) = (Item::on(scanner.line), Vec::new(), Vec::new());
        if is_edge == Some(false) && scanner.next_token()? != Some(b'{') {
            keep(&mut own, b"id", scanner)?;
        } else {
            members(scanner, |scanner, key| match (key, scanner.next_token()?) {
                (b"attributes" | b"data", Some(b'{')) => {
                    members(scanner, |scanner, key| keep(&mut nested, key, scanner))
                }
                _ => keep(&mut own, key, scanner),
            })?;
        }
        let has = |members: &Members, name: &[u8]| members.iter().any(|(key, _)| key == name);
        let network = &mut self.network;
        if is_edge.unwrap_or_else(|| has(&own, b"source") || has(&nested, b"source")) {
            self.has_edges = true;
            for (key, value) in &own {
                match (&**key, &**value) {
                    (b"directed", b"true" | b"false") => item.two_way = Some(!truth(value)?),
                    (b"undirected", b"true" | b"false") => item.two_way = Some(truth(value)?),
                    _ => network.of_edges.set(&mut item, key, value)?,
                }
            }
            nested
                .iter()
                .try_for_each(|(key, value)| network.of_edges.set(&mut item, key, value))?;
            return network.add_edge(item);
        }
        // graphology's `key` is an id. A node with neither is known by its place, from 0.
        let key = own.iter().find(|(key, _)| key == b"key" && !has(&own, b"id"));
        let key = key.map(|(_, value)| (b"id".to_vec(), value.clone()));
        for (key, value) in key.iter().chain(&own).chain(&nested) {
            network.of_nodes.set(&mut item, key, value)?;
        }
        network.of_nodes.set(&mut item, "id", network.nodes.len().to_string())?;
        network.add_node(item)
    }
}

fn truth(flag: &[u8]) -> Result<bool> {
    match flag {
        b"true" | b"false" => Ok(flag == b"true"),
        _ => bad_line(flag, "`true` or `false`, as `directed` must be"),
    }
}

/// Adds the value that comes next to `members`. An id may be a list, which is how networkx writes
/// a tuple, and the id `1.0` is `1`.
fn keep(members: &mut Members, key: &[u8], scanner: &mut Scanner) -> Result<()> {
    let is_id = matches!(key, b"id" | b"key" | b"source" | b"target");
    let value = match scanner.next_token()? {
        Some(b'[') if is_id => tuple(scanner)?,
        Some(b'-' | b'0'..=b'9') if is_id => {
            let spelled = value(scanner)?;
            // Up to here a float holds every whole number.
            let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 9e15;
            number::decimal(&spelled)
                .filter(is_whole)
                .map_or(spelled, |id| (id as i64).to_string().into())
        }
        _ => value(scanner)?,
    };
    let held = || members.iter().map(|(key, value)| key.len() + value.len()).sum::<usize>();
    if members.len() >= MAX_ATTRIBUTES || members.len() % 16 == 15 && held() > 4 * MAX_TOKEN_BYTES {
        return Err(too_many_attributes());
    }
    members.push((key.into(), value));
    Ok(())
}

/// A list as Python prints a tuple, and so as networkx's other formats have it.
fn tuple(scanner: &mut Scanner) -> Result<Vec<u8>> {
    let (mut parts, mut length) = (Vec::new(), 0);
    items(scanner, |scanner| {
        let part = match scanner.next_token()? {
            Some(b'[') => tuple(scanner)?,
            Some(b'"') => [b"'", &*string(scanner)?, b"'"].concat(),
            _ => value(scanner)?,
        };
        // Past the limit it will be refused as a label, so there is no need to hold more.
        if length <= MAX_LABEL_BYTES {
            length += part.len() + 1;
            parts.push(part);
        }
        Ok(())
    })?;
    let end: &[u8] = if parts.len() == 1 { b",)" } else { b")" };
    Ok([b"(", &*parts.join(&b", "[..]), end].concat())
}

/// A string's text, or a number or a truth value as spelled. Any other value gives an empty text.
fn value(scanner: &mut Scanner) -> Result<Vec<u8>> {
    match scanner.next_token()? {
        Some(b'"') => return string(scanner),
        Some(b'{') => members(scanner, |scanner, _| value(scanner).map(drop))?,
        Some(b'[') => items(scanner, |scanner| value(scanner).map(drop))?,
        _ => {
            let word = scanner
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))?;
            match &*word {
                b"null" => {}
                b"true" | b"false" => return Ok(word),
                b"" => return scanner.unexpected("a JSON value"),
                _ if number::decimal(&word).is_some() => return Ok(word),
                _ => return bad_line(&word, "a JSON value"),
            }
        }
    }
    Ok(Vec::new())
}

fn string(scanner: &mut Scanner) -> Result<Vec<u8>> {
    scanner.expect(b'"', "a JSON string")?;
    let mut is_escaped = false;
    let raw = scanner.take_while(|byte| {
        let belongs = is_escaped || byte != b'"';
        is_escaped = !is_escaped && byte == b'\\';
        belongs
    })?;
    scanner.expect(b'"', "a closing quote")?;
    if !raw.contains(&b'\\') {
        return Ok(raw);
    }
    match serde_json::from_slice::<String>(&[b"\"", &*raw, b"\""].concat()) {
        Ok(text) => Ok(text.into()),
        Err(_) => bad_line(&raw, "a JSON string"),
    }
}

/// Gives `read` each key of an object, for it to read the value.
fn members(
    scanner: &mut Scanner,
    mut read: impl FnMut(&mut Scanner, &[u8]) -> Result<()>,
) -> Result<()> {
    sequence(scanner, *b"{}", "a JSON object", &mut |scanner| {
        let key = string(scanner)?;
        scanner.next_token()?;
        scanner.expect(b':', "a colon and a value")?;
        read(scanner, &key)
    })
}

/// Calls `read` at each item of a list.
fn items(scanner: &mut Scanner, mut read: impl FnMut(&mut Scanner) -> Result<()>) -> Result<()> {
    sequence(scanner, *b"[]", "a JSON list", &mut read)
}

fn sequence(
    scanner: &mut Scanner,
    [open, close]: [u8; 2],
    expected: &'static str,
    read: &mut dyn FnMut(&mut Scanner) -> Result<()>,
) -> Result<()> {
    scanner.next_token()?;
    scanner.expect(open, expected)?;
    scanner.enter()?;
    while scanner.next_token()? != Some(close) {
        read(scanner)?;
        if scanner.next_token()? != Some(close) {
            scanner.expect(b',', "a comma or a closing bracket")?;
        }
    }
    scanner.consume(1);
    scanner.leave();
    Ok(())
}
