//! GraphML: `key` elements name the attributes, and `node` and `edge` elements hold them as `data`.
//! The graphs inside nodes, such as yEd's groups, are part of the whole.

use hashbrown::HashMap;

use super::attributes::{Item, too_many_attributes};
use super::network::{Network, Rules, second_graph};
use super::scanner::Scanner;
use super::xml::{Element, Xml};
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::head::bad_line;
use crate::limits::MAX_ATTRIBUTES;

enum Key {
    /// An attribute of this name.
    Named(String),
    /// yEd's drawing of a node or an edge, which holds its label.
    Drawing,
}

struct GraphMl<'a, 'o> {
    network: Network<'a, 'o>,
    keys: HashMap<String, Key>,
}

pub(super) fn read(scanner: Scanner, out: &mut Collector) -> Result<()> {
    let mut reader =
        GraphMl { network: Network::new(Rules::default(), out)?, keys: HashMap::new() };
    let mut has_graph = false;
    Xml::read_root(scanner, "graphml", |xml| {
        while let Some(element) = xml.child()? {
            match element.name() {
                "key" => reader.key(&element, xml)?,
                "graph" if has_graph => return Err(second_graph()),
                "graph" => {
                    has_graph = true;
                    reader.graph(&element, xml)?;
                }
                _ => xml.skip()?,
            }
        }
        Ok(())
    })?;
    reader.network.finish(None)
}

impl GraphMl<'_, '_> {
    fn key(&mut self, element: &Element, xml: &mut Xml) -> Result<()> {
        let id = element.get("id")?.unwrap_or_default().into_owned();
        let name = element.get("attr.name")?.map_or(id.clone(), String::from);
        let is_for_edges = matches!(element.get("for")?.as_deref(), None | Some("edge" | "all"));
        while let Some(child) = xml.child()? {
            let text = xml.text()?;
            if child.name() == "default" && is_for_edges {
                self.network.of_edges.set(&mut self.network.defaults, &name, text)?;
            }
        }
        if self.keys.len() >= MAX_ATTRIBUTES {
            return Err(too_many_attributes());
        }
        let is_drawing = element.get("yfiles.type")?.is_some();
        self.keys.insert(id, if is_drawing { Key::Drawing } else { Key::Named(name) });
        Ok(())
    }

    fn graph(&mut self, element: &Element, xml: &mut Xml) -> Result<()> {
        let two_way = match element.get("edgedefault")?.as_deref() {
            None => None,
            Some("directed") => Some(false),
            Some("undirected") => Some(true),
            Some(other) => return bad_line(other.as_bytes(), "`directed` or `undirected`"),
        };
        while let Some(child) = xml.child()? {
            match child.name() {
                "node" => self.node(&child, xml)?,
                "edge" => self.edge(&child, two_way, xml)?,
                "hyperedge" => return bad_line(b"hyperedge", "an edge with two ends"),
                _ => xml.skip()?,
            }
        }
        Ok(())
    }

    fn node(&mut self, element: &Element, xml: &mut Xml) -> Result<()> {
        let mut node = Item::on(element.line);
        if let Some(id) = element.get("id")? {
            self.network.of_nodes.set(&mut node, "id", id.as_bytes())?;
        }
        while let Some((name, value)) = self.next_data(xml)? {
            self.network.of_nodes.set(&mut node, name, value.as_bytes())?;
        }
        self.network.add_node(node)
    }

    fn edge(&mut self, element: &Element, two_way: Option<bool>, xml: &mut Xml) -> Result<()> {
        let mut edge = Item::on(element.line);
        edge.two_way = match element.get("directed")?.as_deref() {
            None => two_way,
            Some("true" | "1") => Some(false),
            Some("false" | "0") => Some(true),
            Some(other) => return bad_line(other.as_bytes(), "`true` or `false`"),
        };
        for name in ["source", "target"] {
            let id = element.get(name)?.unwrap_or_default();
            self.network.of_edges.set(&mut edge, name, id.as_bytes())?;
        }
        while let Some((name, value)) = self.next_data(xml)? {
            self.network.of_edges.set(&mut edge, name, value.as_bytes())?;
        }
        self.network.add_edge(edge)
    }

    /// The next attribute of the node or edge in hand, and its value. Reads any graph on the way.
    fn next_data(&mut self, xml: &mut Xml) -> Result<Option<(String, String)>> {
        while let Some(child) = xml.child()? {
            match child.name() {
                "data" => {
                    let id = child.get("key")?.unwrap_or_default();
                    return Ok(Some(match self.keys.get(&*id) {
                        Some(Key::Named(name)) => (name.clone(), xml.text()?),
                        Some(Key::Drawing) => ("label".into(), drawn_label(xml)?),
                        None => (id.into(), xml.text()?),
                    }));
                }
                "graph" => self.graph(&child, xml)?,
                _ => xml.skip()?,
            }
        }
        Ok(None)
    }
}

/// The first label in the drawing in hand, or an empty text.
fn drawn_label(xml: &mut Xml) -> Result<String> {
    let mut label = String::new();
    while let Some(child) = xml.child()? {
        let is_label = matches!(child.name(), "NodeLabel" | "EdgeLabel");
        let text = if is_label { xml.text()? } else { drawn_label(xml)? };
        if label.trim().is_empty() {
            label = text;
        }
    }
    Ok(label)
}
