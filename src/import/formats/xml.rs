//! Walks XML element by element, in bounded memory. Entities that a file defines are not expanded.
//!
//! Whoever is given an element reads to its end, with `child`, `text` or `skip`.

use std::borrow::Cow;

use memchr::memmem;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::network::second_graph;
use super::scanner::{Scanner, cut_short, long_token};
use crate::error::{Error, Result};
use crate::limits::MAX_TOKEN_BYTES;
use crate::message;
use crate::text::{Encoding, lines};

/// Whether `head` is markup, and has an element of this `name`, with any prefix.
pub(super) fn opens(head: &[u8], name: &str) -> bool {
    let is_tag = |at: usize| {
        let prefix = head[..at].strip_suffix(b":").map_or(0, |before| {
            let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
            1 + before.iter().rev().take_while(is_in_name).count()
        });
        head[..at - prefix].ends_with(b"<")
            && head.get(at + name.len()).is_some_and(|end| b"> \t\r\n".contains(end))
    };
    head.trim_ascii_start().starts_with(b"<") && memmem::find_iter(head, name).any(is_tag)
}

/// The encoding in the XML declaration that `head` starts with.
pub(super) fn declared_encoding(head: &[u8]) -> Option<Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(head.trim_ascii_start()).read_event()
    else {
        return None;
    };
    declaration.encoding()?.ok()?.parse().ok()
}

pub(super) struct Xml<'a> {
    reader: Reader<Scanner<'a>>,
    buffer: Vec<u8>,
}

pub(super) struct Element {
    tag: BytesStart<'static>,
    pub line: u64,
}

impl<'a> Xml<'a> {
    /// Gives `read` the inside of the root, which must be called `root`. An error gets its line.
    pub(super) fn read_root(
        scanner: Scanner<'a>,
        root: &str,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut xml = Self { reader: Reader::from_reader(scanner), buffer: Vec::new() };
        xml.reader.config_mut().expand_empty_elements = true;
        let whole = |xml: &mut Self| {
            if xml.child()?.is_none_or(|element| element.name() != root) {
                return Err(Error::bad(format!("the outermost element is not `{root}`")));
            }
            read(xml)?;
            xml.child()?.map_or(Ok(()), |_| Err(second_graph()))
        };
        whole(&mut xml).map_err(|error| xml.reader.get_ref().locate(error))
    }

    /// The next element inside the one in hand, or `None` at its end.
    pub(super) fn child(&mut self) -> Result<Option<Element>> {
        self.next_child(None)
    }

    /// The text of the element in hand, less that of any inside it.
    pub(super) fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        while self.next_child(Some(&mut text))?.is_some() {
            self.skip()?;
        }
        Ok(text)
    }

    /// Passes over the rest of the element in hand.
    pub(super) fn skip(&mut self) -> Result<()> {
        while self.child()?.is_some() {
            self.skip()?;
        }
        Ok(())
    }

    /// As `child`, and adds what it passes to `text`.
    fn next_child(&mut self, mut text: Option<&mut String>) -> Result<Option<Element>> {
        loop {
            self.buffer.clear();
            self.reader.get_mut().start_token();
            let event = self.reader.read_event_into(&mut self.buffer);
            let scanner = self.reader.get_mut();
            let event = match event {
                Ok(event) => event,
                Err(quick_xml::Error::Encoding(_)) => {
                    let sound =
                        str::from_utf8(&self.buffer).map_or_else(|at| at.valid_up_to(), str::len);
                    return Err(lines::not_text(&self.buffer[sound.saturating_sub(20)..]).into());
                }
                Err(error) => return Err(scanner.failure.take().unwrap_or_else(|| broken(error))),
            };
            match (event, &mut text) {
                (Event::Start(tag), _) => {
                    scanner.enter()?;
                    return Ok(Some(Element { tag: tag.into_owned(), line: scanner.line }));
                }
                (Event::Eof, _) if scanner.is_inside() => return Err(cut_short()),
                (Event::End(_) | Event::Eof, _) => {
                    scanner.leave();
                    return Ok(None);
                }
                (_, Some(text)) if text.len() > MAX_TOKEN_BYTES => {
                    return Err(long_token());
                }
                (Event::Text(part), Some(text)) => text.push_str(&part),
                (Event::CData(part), Some(text)) => text.push_str(&part),
                (Event::GeneralRef(name), Some(text)) => {
                    text.push_str(&escape::unescape(&format!("&{};", &*name)).map_err(broken)?);
                }
                _ => {}
            }
        }
    }
}

impl Element {
    /// Its name, without a namespace's prefix.
    pub(super) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// The value of its attribute `name`.
    pub(super) fn get(&self, name: &str) -> Result<Option<Cow<'_, str>>> {
        let is_it = |found: &Result<(&str, _)>| !found.as_ref().is_ok_and(|(own, _)| *own != name);
        self.attributes().find(is_it).map(|found| Ok(found?.1)).transpose()
    }

    /// Each attribute's name and value.
    pub(super) fn attributes(&self) -> impl Iterator<Item = Result<(&str, Cow<'_, str>)>> {
        let mut attributes = self.tag.attributes();
        attributes.with_checks(false);
        attributes.map(|attribute| {
            let attribute = attribute.map_err(broken)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(broken)?;
            Ok((attribute.key.into_inner(), value))
        })
    }
}

fn broken(error: impl std::error::Error) -> Error {
    let problem = error.source().map_or_else(|| error.to_string(), ToString::to_string);
    // The parser's message may quote any amount of a user's text.
    let problem = message::escape(&problem.chars().take(200).collect::<String>());
    Error::bad(format!("the XML cannot be read: {problem}"))
}
