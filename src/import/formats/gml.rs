//! GML: keys and values, where a value is a number, a quoted text or a list in brackets. A `graph`
//! lists `node` and `edge` values, and is undirected unless it has `directed 1`.

use std::io::BufRead;

use super::attributes::Item;
use super::network::{Network, Rules, second_graph};
use super::scanner::Scanner;
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::head::{bad_line, is_any};

/// The names of U+00C0 to U+00FF, in order.
const LATIN_1: &str = "Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml \
    Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute \
    Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute \
    ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash \
    ugrave uacute ucirc uuml yacute thorn yuml";
/// Bytes from the ampersand to the semicolon in the longest reference.
const LONGEST: usize = 10;

/// Whether `graph [` comes first, after any comments and the writer's name.
pub(super) fn is_declared(mut head: &[u8]) -> bool {
    loop {
        let (key, rest) = split_key(head);
        head = match rest {
            [b'#', ..] if key.is_empty() => after(rest, b"\r\n"),
            // In rows, `[x]` is a label.
            [b'[', inside @ ..] if key == b"graph" => {
                let (first, rest) = split_key(inside);
                return if first.is_empty() {
                    matches!(rest, [] | [b']' | b'#', ..])
                } else {
                    !rest.starts_with(b"]")
                };
            }
            _ if !is_any(key, "creator version comment") => return false,
            [b'"', text @ ..] => after(text, b"\""),
            word => after(word, b" \t\r\n"),
        };
    }
}

/// The letters that `text` starts with, and what follows them, both without white space before.
fn split_key(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    let (key, rest) =
        text.split_at(text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    (key, rest.trim_ascii_start())
}

/// What follows the first of `ends` in `text`.
fn after<'a>(text: &'a [u8], ends: &[u8]) -> &'a [u8] {
    text.splitn(2, |byte| ends.contains(byte)).nth(1).unwrap_or_default()
}

enum Value {
    Plain(Vec<u8>),
    /// A list has opened. Its pairs come next.
    List,
}

pub(super) fn read(mut scanner: Scanner, out: &mut Collector) -> Result<()> {
    let rules = Rules { prefers_labels: true, nodes_are_required: true, ..Rules::default() };
    let mut network = Network::new(rules, out)?;
    let two_way = file(&mut scanner, &mut network).map_err(|error| scanner.locate(error))?;
    network.finish(two_way)
}

/// Says whether edges go both ways, if there is a graph.
fn file(scanner: &mut Scanner, network: &mut Network) -> Result<Option<bool>> {
    let mut two_way = None;
    while let Some((key, value)) = next_pair(scanner)? {
        match (&*key, value) {
            (b"graph", Value::List) if two_way.is_some() => return Err(second_graph()),
            (b"graph", Value::List) => two_way = Some(graph(scanner, network)?),
            (_, Value::List) => skip_list(scanner)?,
            _ => {}
        }
    }
    Ok(two_way)
}

/// Says whether edges go both ways.
fn graph(scanner: &mut Scanner, network: &mut Network) -> Result<bool> {
    let mut two_way = true;
    while let Some((key, value)) = next_pair(scanner)? {
        match (&*key, value) {
            (b"directed", Value::Plain(flag)) => two_way = !is_set(&flag)?,
            (b"node", Value::List) => {
                let mut node = Item::on(scanner.line);
                while let Some((name, value)) = next_attribute(scanner)? {
                    network.of_nodes.set(&mut node, &name, &value)?;
                }
                network.add_node(node)?;
            }
            (b"edge", Value::List) => {
                let mut edge = Item::on(scanner.line);
                while let Some((name, value)) = next_attribute(scanner)? {
                    match &*name {
                        // Gephi writes a mixed graph so.
                        b"directed" => edge.two_way = Some(!is_set(&value)?),
                        _ => network.of_edges.set(&mut edge, &name, &value)?,
                    }
                }
                network.add_edge(edge)?;
            }
            (_, Value::List) => skip_list(scanner)?,
            _ => {}
        }
    }
    Ok(two_way)
}

fn is_set(flag: &[u8]) -> Result<bool> {
    match flag {
        b"0" => Ok(false),
        b"1" => Ok(true),
        _ => bad_line(flag, "0 or 1, as `directed` must be"),
    }
}

/// The next pair whose value is no list.
fn next_attribute(scanner: &mut Scanner) -> Result<Option<(Vec<u8>, Vec<u8>)>> {
    while let Some((key, value)) = next_pair(scanner)? {
        match value {
            Value::Plain(value) => return Ok(Some((key, value))),
            Value::List => skip_list(scanner)?,
        }
    }
    Ok(None)
}

fn skip_list(scanner: &mut Scanner) -> Result<()> {
    while next_attribute(scanner)?.is_some() {}
    Ok(())
}

/// The next key and value, or `None` at the end of the list or file in hand.
fn next_pair(scanner: &mut Scanner) -> Result<Option<(Vec<u8>, Value)>> {
    let is_in_word = |byte: u8| !byte.is_ascii_whitespace() && !b"[]\"".contains(&byte);
    let key = match scanner.next_uncommented(b"#")? {
        None if !scanner.is_inside() => return Ok(None),
        Some(b']') if scanner.is_inside() => {
            scanner.consume(1);
            scanner.leave();
            return Ok(None);
        }
        Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => scanner.take_while(is_in_word)?,
        _ => return scanner.unexpected("a GML key"),
    };
    let value = match scanner.next_uncommented(b"#")? {
        Some(b'[') => {
            scanner.consume(1);
            scanner.enter()?;
            Value::List
        }
        Some(b'"') => {
            scanner.consume(1);
            let text = scanner.take_while(|byte| byte != b'"')?;
            scanner.expect(b'"', "a closing quote")?;
            Value::Plain(expand(&text))
        }
        None | Some(b']') => return scanner.unexpected("a GML value"),
        Some(_) => Value::Plain(scanner.take_while(is_in_word)?),
    };
    Ok(Some((key, value)))
}

/// `text` with each reference, such as `&#233;` or `&eacute;`, made its character. A bare
/// ampersand, as in `AT&T`, stays.
pub(super) fn expand(mut text: &[u8]) -> Vec<u8> {
    let mut expanded = Vec::new();
    while let Some(start) = memchr::memchr(b'&', text) {
        expanded.extend_from_slice(&text[..start]);
        text = &text[start..];
        let end = text.iter().take(LONGEST).position(|&byte| byte == b';');
        let (letter, end) =
            end.and_then(|end| Some((letter(&text[..=end])?, end))).unwrap_or(('&', 0));
        expanded.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
        text = &text[end + 1..];
    }
    expanded.extend_from_slice(text);
    expanded
}

fn letter(reference: &[u8]) -> Option<char> {
    let reference = str::from_utf8(reference).ok()?;
    if let Ok(text) = quick_xml::escape::unescape(reference) {
        return text.chars().next();
    }
    let name = reference.trim_matches(['&', ';']);
    LATIN_1.split(' ').zip('\u{c0}'..).find(|&(known, _)| known == name).map(|(_, letter)| letter)
}
