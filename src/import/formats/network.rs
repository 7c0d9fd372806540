//! Holds the nodes and edges of a format that gives them attributes, until the file ends. Only then
//! is it known what names the states, which attributes there are, and which way the edges go.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::attributes::{Attributes, Item};
use crate::error::{Error, Problem, Result};
use crate::graph::builder::{check_moves, check_states};
use crate::import::collector::Collector;
use crate::import::direction;
use crate::import::head::{is_any, whole};
use crate::import::report::{at, has_times};
use crate::label::compose;
use crate::memory;
use crate::message::quoted;
use crate::text::Column;
use crate::text::columns::plain_name;

/// What a file's own weight is called. Newman's networks and d3's have `value`.
const WEIGHT_NAMES: &str = "weight weights cost length distance value";
/// The attributes that every node may have, at these places.
const NODE_NAMES: [&str; 3] = ["id", "label", "name"];
const ID: usize = 0;
const LABEL: usize = 1;
const NAME: usize = 2;
/// The edges whose values show what an attribute holds.
const FIRST_EDGES: usize = 100;

/// What differs among the formats.
#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    /// Whether `label`, or else `name`, names the states, if every node has one and all differ.
    pub prefers_labels: bool,
    /// Whether edges may give their ends by a node's `name` or by its place, as in d3.
    pub has_loose_ends: bool,
    /// Whether an end that is not among the nodes is an error.
    pub nodes_are_required: bool,
    /// Whether an edge with no `weight` weighs 1. That is then its third column.
    pub weight_is_optional: bool,
}

pub(super) fn second_graph() -> Error {
    Error::bad("a second graph starts here, and a table is of one; put each in a file of its own")
}

pub(super) struct Network<'a, 'o> {
    pub out: &'a mut Collector<'o>,
    rules: Rules,
    pub of_nodes: Attributes,
    pub of_edges: Attributes,
    pub nodes: Vec<Item>,
    edges: Vec<Item>,
    /// What stands in for the attributes that an edge leaves out.
    pub defaults: Item,
    /// The first line with a time, and the attributes of edges whose values change with time.
    pub timed_line: Option<u64>,
    pub timed_names: HashSet<String>,
}

impl<'a, 'o> Network<'a, 'o> {
    pub(super) fn new(rules: Rules, out: &'a mut Collector<'o>) -> Result<Self> {
        let options = out.options;
        let chosen = options.columns.iter().flat_map(|choice| &choice.0).chain(options.wanted());
        let chosen = chosen.filter_map(|column| match column {
            Column::Name(name) => Some(name.clone()),
            _ => None,
        });
        let first = &["source", "target", "weight"][..2 + usize::from(rules.weight_is_optional)];
        let usual = WEIGHT_NAMES.split(' ').chain(["type"]).map(String::from);
        let mut of_edges = Attributes::new(first, usual.chain(chosen))?;
        // The cost of the way there is then found by its name.
        of_edges.keeps_all = options.reverse_weight.is_some() && options.weight.is_none();
        Ok(Self {
            of_nodes: Attributes::new(&NODE_NAMES, options.node_label.clone().into_iter())?,
            of_edges,
            nodes: Vec::new(),
            edges: Vec::new(),
            defaults: Item::default(),
            timed_line: None,
            timed_names: HashSet::new(),
            rules,
            out,
        })
    }

    pub(super) fn add_node(&mut self, node: Item) -> Result<()> {
        check_states(self.nodes.len() + 1)?;
        node.get(ID).ok_or_else(|| Error::bad("this node has no `id`"))?;
        memory::push(&mut self.nodes, node)
    }

    pub(super) fn add_edge(&mut self, edge: Item) -> Result<()> {
        check_moves(self.edges.len() + 1)?;
        memory::push(&mut self.edges, edge)
    }

    /// Gives everything to the collector. `two_way` is what the graph declares of its edges.
    pub(super) fn finish(mut self, two_way: Option<bool>) -> Result<()> {
        let (options, mut nodes) = (self.out.options, std::mem::take(&mut self.nodes));
        if let Some(line) = self.timed_line.filter(|_| !options.ignore_times) {
            self.out.notes.ask(has_times(line));
        }
        if !self.edges.is_empty() {
            self.choose_roles()?;
        }
        if two_way.is_none() && !options.gives_direction() {
            self.find_direction();
        }
        let (ends, are_named) = self.find_ends(&mut nodes)?;
        let states = self.add_states(&nodes, are_named)?;
        for (edge, ends) in self.edges.iter().zip(ends) {
            let cell = |place| edge.get(place).or(self.defaults.get(place)).unwrap_or_default();
            let two_way = self.out.is_two_way(edge.two_way.or(two_way) == Some(true));
            let added =
                self.out.add(ends.map(|end| states[end as usize]), two_way, edge.line, cell);
            added.map_err(|error| on_line(error, edge.line))?;
        }
        // Where a weight is optional, its name is there whether or not any edge has one.
        let has_no_weight =
            self.rules.weight_is_optional && self.edges.iter().all(|edge| edge.get(2).is_none());
        let is_present = |&place: &usize| place != 2 || !has_no_weight;
        let present = (0..self.out.roles.names.len()).filter(is_present);
        let has_numbers = |place: usize| self.of_edges.is_numeric[place];
        self.out.roles.describe("attribute", present, has_numbers, &mut self.out.notes);
        Ok(())
    }

    /// Where the file declares no direction, an attribute may give it, as a column does.
    fn find_direction(&mut self) {
        let mut unstated = self.edges.iter().filter(|edge| edge.two_way.is_none());
        let Some(&Item { line, .. }) = unstated.next() else { return };
        let cells = |place| {
            let first = self.edges.iter().take(FIRST_EDGES);
            first.map(|edge| edge.get(place).unwrap_or_default().to_vec()).collect()
        };
        let Collector { roles, options, notes, .. } = self.out;
        let are_all_unstated = unstated.count() + 1 == self.edges.len();
        if !(are_all_unstated && roles.find_direction(cells, options, line, notes)) {
            let doubt = "the file does not say whether its edges go one way or both";
            notes.ask(direction::question(at(line, doubt)));
        }
    }

    fn choose_roles(&mut self) -> Result<()> {
        let (options, attributes) = (self.out.options, &self.of_edges);
        let numbered = 2 + usize::from(self.rules.weight_is_optional);
        let find = |column| attributes.find(column, "edge", numbered);
        let usual = [Column::Place(0), Column::Place(1)];
        let chosen = options.columns.as_ref().map_or(&usual[..], |choice| &choice.0);
        chosen.iter().chain(options.wanted()).try_for_each(|column| find(column).map(drop))?;
        let roles = &mut self.out.roles;
        roles.ends = chosen[..2].iter().map(find).collect::<Result<_>>()?;
        roles.names = attributes.names.clone();
        let is_own =
            |&place: &usize| is_any(plain_name(roles.names[place].as_bytes()), WEIGHT_NAMES);
        let mut own: Vec<_> = (0..roles.names.len()).filter(is_own).collect();
        if self.rules.weight_is_optional {
            // A `weight` that no edge has gives way to any other.
            let is_absent =
                self.edges.iter().chain([&self.defaults]).all(|edge| edge.get(2).is_none());
            own.drain(..usize::from(is_absent && own.len() > 1));
            self.of_edges.set(&mut self.defaults, "weight", "1")?;
        }
        roles.own = own;
        roles.choose(options, &mut self.out.notes)?;
        match roles.used().into_iter().find(|&place| self.timed_names.contains(roles.name(place))) {
            Some(place) => Err(Error::bad(format!(
                "the attribute {} changes with time; save the network as it is at one moment",
                quoted(roles.name(place))
            ))),
            None => Ok(()),
        }
    }

    /// By edge: the places of its ends among `nodes`, to which any that are missing are added. It
    /// also says whether the edges gave the nodes' names.
    fn find_ends(&mut self, nodes: &mut Vec<Item>) -> Result<(Vec<[u32; 2]>, bool)> {
        let roles = &self.out.roles;
        let mut ends = Vec::new();
        for edge in &self.edges {
            for &place in &roles.ends {
                let lacking =
                    || {
                        at(edge.line, format!("this edge has no {}", quoted(roles.name(place))))
                            .set("columns", "S,T", "if other attributes are its ends")
                    };
                memory::push(&mut ends, (edge.get(place).ok_or_else(lacking)?, edge.line))?;
            }
        }
        let by_id = index(nodes, ID, "id")?;
        let mut places = memory::collect(ends.iter().map(|(end, _)| by_id.get(end).copied()))?;
        let mut are_named = false;
        if self.rules.has_loose_ends && !ends.is_empty() && places.iter().all(Option::is_none) {
            let by_name = index(nodes, NAME, "name").unwrap_or_default();
            let by_place = |end| whole(end).filter(|&place| place < nodes.len() as u64);
            are_named = ends.iter().all(|(end, _)| by_name.contains_key(end));
            for (place, (end, _)) in places.iter_mut().zip(&ends) {
                *place = if are_named {
                    Some(by_name[end])
                } else {
                    by_place(end).map(|place| place as u32)
                };
            }
        }
        drop(by_id);
        let (has_list, mut added) = (!nodes.is_empty(), HashMap::new());
        for (place, &(end, line)) in
            places.iter_mut().zip(&ends).filter(|(place, _)| place.is_none())
        {
            if has_list && added.is_empty() {
                let doubt = format!("the end {} is not the id of any node", quoted(end));
                if self.rules.nodes_are_required {
                    return Err(at(line, doubt + "; add that node").into());
                }
                self.out.notes.warnings.push(at(line, doubt + ", so it is added to them"));
            }
            added.try_reserve(1).map_err(|_| memory::refused(50 * added.len() as u64))?;
            if *place.insert(*added.entry(end).or_insert(nodes.len() as u32)) == nodes.len() as u32
            {
                let mut node = Item::on(line);
                self.of_nodes.set(&mut node, "id", end)?;
                memory::push(nodes, node)?;
            }
        }
        let pairs = places.as_chunks().0.iter().map(|pair| pair.map(Option::unwrap_or_default));
        Ok((memory::collect(pairs)?, are_named))
    }

    /// Adds a state for each of `nodes`, and gives their numbers.
    fn add_states(&mut self, nodes: &[Item], are_named: bool) -> Result<Vec<u32>> {
        let is_there = |&place: &usize| nodes.iter().any(|node| node.get(place).is_some());
        let fits = |&place: &usize| unfit(nodes, place, "").is_none();
        let mut present = [LABEL, NAME].into_iter().filter(is_there);
        let own =
            if are_named { Some(NAME) } else { present.clone().find(fits).or(present.next()) };
        let place = match (&self.out.options.node_label, own) {
            (Some(name), _) => {
                let place = self.of_nodes.find(&Column::Name(name.clone()), "node", 0)?;
                unfit(nodes, place, name).map_or(Ok(place), Err)?
            }
            (None, Some(own)) => {
                self.unasked_label(nodes, own, are_named || self.rules.prefers_labels)
            }
            (None, None) => ID,
        };
        self.out.notes.say(format!("states named by {}", quoted(&self.of_nodes.names[place])));
        let mut states = Vec::new();
        for node in nodes {
            let state =
                self.out.spelled(&on_one_line(node.get(place).unwrap_or_default()), node.line);
            memory::push(&mut states, state.map_err(|error| on_line(error, node.line))?)?;
        }
        Ok(states)
    }

    /// The place of what names the states: the nodes' `own` labels if those are `wanted` and fit.
    fn unasked_label(&mut self, nodes: &[Item], own: usize, wanted: bool) -> usize {
        let (name, notes) = (NODE_NAMES[own], &mut self.out.notes);
        let flaw = unfit(nodes, own, name);
        if wanted && flaw.is_none() {
            return own;
        }
        // A query by such a label would get the answer for another node.
        let ids: HashSet<_> = nodes.iter().map(|node| node.get(ID)).collect();
        let is_misleading =
            |node: &&Item| node.get(own) != node.get(ID) && ids.contains(&node.get(own));
        let doubt = nodes.iter().find(is_misleading).map(|node| {
            at(
                node.line,
                format!("this node's `{name}` is another's id, and either could name states"),
            )
        });
        match (doubt, flaw) {
            (Some(_), Some(flaw)) => {
                notes.ask(flaw.set("node-label", "id", "to name states by their ids"))
            }
            (Some(doubt), None) => notes.ask(doubt.set("node-label", name, "to use those").set(
                "node-label",
                "id",
                "to use the ids",
            )),
            (None, Some(mut flaw)) if wanted => {
                flaw.message += ", so ids name the states";
                notes.warnings.push(flaw.set("node-label", "ATTRIBUTE", "to choose another"));
            }
            (None, _) => {}
        }
        ID
    }
}

/// The places of `nodes` by their values of an attribute, which must differ.
fn index<'n>(nodes: &'n [Item], place: usize, name: &str) -> Result<HashMap<&'n [u8], u32>> {
    let mut places = HashMap::new();
    places.try_reserve(nodes.len()).map_err(|_| memory::refused(50 * nodes.len() as u64))?;
    for (number, node) in (0..).zip(nodes) {
        if let Some(value) = node.get(place).filter(|value| places.insert(*value, number).is_some())
        {
            return Err(repeated(value, name, node.line).into());
        }
    }
    Ok(places)
}

/// Why the attribute `name` at `place` cannot name the states, if it cannot.
fn unfit(nodes: &[Item], place: usize, name: &str) -> Option<Problem> {
    let mut seen = HashSet::new();
    nodes.iter().find_map(|node| {
        let Some(value) = node.get(place) else {
            return Some(at(node.line, format!("this node has no {}", quoted(name))));
        };
        let label = compose(&String::from_utf8_lossy(&on_one_line(value))).into_owned();
        (!seen.insert(label)).then(|| repeated(value, name, node.line))
    })
}

pub(super) fn repeated(value: &[u8], name: &str, line: u64) -> Problem {
    at(line, format!("{} is the {} of more than one node", quoted(value), quoted(name)))
}

/// A drawn label may have several lines, which become one.
fn on_one_line(label: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr3(b'\r', b'\n', b'\t', label).is_none() {
        return label.into();
    }
    let lines = label.split(|byte| b"\r\n\t".contains(byte)).map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(&b' ').into()
}

/// Says at which line bad input is.
pub(super) fn on_line(mut error: Error, line: u64) -> Error {
    if let Error::BadInput(problems) = &mut error {
        problems.iter_mut().for_each(|problem| problem.line = problem.line.or(Some(line)));
    }
    error
}
