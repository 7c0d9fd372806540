//! GEXF: `attributes` name what `node` and `edge` elements hold as `attvalue`. Edges go both ways
//! and weigh 1 unless they say otherwise. The nodes inside a node are part of the whole.

use hashbrown::HashMap;

use super::attributes::{Item, too_many_attributes};
use super::network::{Network, Rules, second_graph};
use super::scanner::Scanner;
use super::xml::{Element, Xml};
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::head::{bad_line, whole};
use crate::limits::MAX_ATTRIBUTES;

/// The attributes that give an element a time.
const TIMES: [&str; 7] =
    ["start", "end", "startopen", "endopen", "timestamp", "timestamps", "intervals"];

/// The titles of attributes, by their ids.
type Titles = HashMap<String, String>;

struct Gexf<'a, 'o> {
    network: Network<'a, 'o>,
    node_titles: Titles,
    edge_titles: Titles,
}

pub(super) fn read(scanner: Scanner, out: &mut Collector) -> Result<()> {
    let network = Network::new(Rules { weight_is_optional: true, ..Rules::default() }, out)?;
    let mut reader = Gexf { network, node_titles: Titles::new(), edge_titles: Titles::new() };
    let mut two_way = None;
    Xml::read_root(scanner, "gexf", |xml| {
        while let Some(element) = xml.child()? {
            match element.name() {
                "graph" if two_way.is_some() => return Err(second_graph()),
                "graph" => {
                    let kind = element.get("defaultedgetype")?;
                    two_way = Some(is_two_way(kind.as_deref().unwrap_or("undirected"))?);
                    if element.get("mode")?.as_deref() == Some("dynamic") {
                        reader.network.timed_line = Some(element.line);
                    }
                    while let Some(part) = xml.child()? {
                        reader.part(&part, xml)?;
                    }
                }
                _ => xml.skip()?,
            }
        }
        Ok(())
    })?;
    reader.network.finish(two_way)
}

fn is_two_way(kind: &str) -> Result<bool> {
    match kind {
        "directed" => Ok(false),
        "undirected" | "mutual" => Ok(true),
        other => bad_line(other.as_bytes(), "`directed`, `undirected` or `mutual`"),
    }
}

impl Gexf<'_, '_> {
    /// Reads an element inside a graph or a node.
    fn part(&mut self, element: &Element, xml: &mut Xml) -> Result<()> {
        let is_for_edges = element.get("class")?.as_deref() == Some("edge");
        let mut found = 0;
        while let Some(child) = xml.child()? {
            found += 1;
            if element.name() == "spells" {
                self.network.timed_line.get_or_insert(child.line);
            }
            match (element.name(), child.name()) {
                ("attributes", "attribute") => self.attribute(&child, is_for_edges, xml)?,
                ("nodes", "node") => self.node(&child, xml)?,
                ("edges", "edge") => self.edge(&child, xml)?,
                _ => xml.skip()?,
            }
        }
        let count = element.get("count")?.and_then(|count| whole(count.as_bytes()));
        let notes = &mut self.network.out.notes;
        // Each node may have a list of its own, and one word about their counts is enough.
        if let Some(count) = count.filter(|_| {
            element.name() == "edges" && notes.questions.len() + notes.warnings.len() < 2
        }) {
            notes.compare_edges(element.line, count, found);
        }
        Ok(())
    }

    fn note_time(&mut self, attribute: &str, line: u64) {
        if TIMES.contains(&attribute) {
            self.network.timed_line.get_or_insert(line);
        }
    }

    fn attribute(&mut self, element: &Element, is_for_edges: bool, xml: &mut Xml) -> Result<()> {
        let id = element.get("id")?.unwrap_or_default().into_owned();
        let title = element.get("title")?.map_or(id.clone(), String::from);
        while let Some(child) = xml.child()? {
            let text = xml.text()?;
            if child.name() == "default" && is_for_edges {
                self.network.of_edges.set(&mut self.network.defaults, &title, text)?;
            }
        }
        let titles = if is_for_edges { &mut self.edge_titles } else { &mut self.node_titles };
        titles.insert(id, title);
        if titles.len() > MAX_ATTRIBUTES { Err(too_many_attributes()) } else { Ok(()) }
    }

    fn node(&mut self, element: &Element, xml: &mut Xml) -> Result<()> {
        let mut node = Item::on(element.line);
        for attribute in element.attributes() {
            match attribute? {
                (name @ ("id" | "label"), value) => {
                    self.network.of_nodes.set(&mut node, name, &*value)?
                }
                (name, _) => self.note_time(name, element.line),
            }
        }
        while let Some(child) = xml.child()? {
            if child.name() != "attvalues" {
                self.part(&child, xml)?;
                continue;
            }
            while let Some((name, value, _)) = next_value(&self.node_titles, xml)? {
                self.network.of_nodes.set(&mut node, name, value.as_bytes())?;
            }
        }
        self.network.add_node(node)
    }

    fn edge(&mut self, element: &Element, xml: &mut Xml) -> Result<()> {
        let mut edge = Item::on(element.line);
        for attribute in element.attributes() {
            match attribute? {
                ("type", value) => edge.two_way = Some(is_two_way(&value)?),
                (name @ ("source" | "target" | "weight" | "label" | "kind"), value) => {
                    self.network.of_edges.set(&mut edge, name, &*value)?;
                }
                (name, _) => self.note_time(name, element.line),
            }
        }
        while let Some(child) = xml.child()? {
            if child.name() != "attvalues" {
                if ["spells", "slices"].contains(&child.name()) {
                    self.network.timed_line.get_or_insert(child.line);
                }
                xml.skip()?;
                continue;
            }
            while let Some((name, value, is_timed)) = next_value(&self.edge_titles, xml)? {
                if is_timed && self.network.timed_names.len() < MAX_ATTRIBUTES {
                    self.network.timed_names.insert(name.clone());
                }
                self.network.of_edges.set(&mut edge, name, value.as_bytes())?;
            }
        }
        self.network.add_edge(edge)
    }
}

fn has_time(element: &Element) -> Result<bool> {
    element.attributes().try_fold(false, |any, attribute| Ok(any || TIMES.contains(&attribute?.0)))
}

/// The title and the value of the next `attvalue`, and whether it holds only for a time.
fn next_value(titles: &Titles, xml: &mut Xml) -> Result<Option<(String, String, bool)>> {
    let Some(element) = xml.child()? else { return Ok(None) };
    xml.skip()?;
    // GEXF 1.0 has `id` where later versions have `for`.
    let id = element.get("for")?.or(element.get("id")?).unwrap_or_default();
    // Gephi gives a weight that changes with time this id, and the title `Weight`.
    let title = titles.get(&*id).filter(|_| id != "weight").map_or(&*id, String::as_str);
    Ok(Some((title.into(), element.get("value")?.unwrap_or_default().into(), has_time(&element)?)))
}
