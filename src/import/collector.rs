//! Where every format's reader puts its states and edges. They are held until the file ends, since
//! only then is it known what the labels are and which edges need a way back.

use super::direction;
use super::labels;
use super::options::{EdgeList, LabelType};
use super::report::{Notes, at, miscount};
use super::roles::Roles;
use super::weights::WeightParser;
use crate::error::{Error, Problem, Result};
use crate::graph::builder::{check_moves, check_states};
use crate::graph::{Graph, GraphBuilder};
use crate::label::{Label, State};
use crate::message::{counted, quoted};
use crate::text::fields::Field;
use crate::text::{Column, lines, number};
use crate::{Weight, memory};

/// An edge between two of the collector's states.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub ends: [u32; 2],
    pub two_way: bool,
}

pub(super) struct Collector<'a> {
    pub options: &'a EdgeList,
    pub notes: Notes,
    pub roles: Roles,
    pub weights: WeightParser,
    /// It has only the states until the file ends.
    pub builder: GraphBuilder,
    /// By state: the line of its first use.
    first_lines: Vec<u64>,
    pub edges: Vec<Edge>,
    /// By edge, where moves have names: the number of its name in `move_names`.
    named: Vec<u32>,
    move_names: GraphBuilder,
    /// By edge: its weight if weights are taken, and then its second costs.
    numbers: Vec<Weight>,
    /// The edges as the file lists them, and how many of those go both ways.
    pub listed: u64,
    two_way: u64,
    /// The line that counts the states and the edges, and those counts.
    pub declared: Option<(u64, [u64; 2])>,
    /// Whether nothing says which way the edges go, and whether nothing marks what is a label.
    pub direction_is_open: bool,
    pub labels_are_open: bool,
    /// The states whose labels are numbers below this are zones.
    pub first_through: u64,
    checks_own_weights: bool,
    has_asked_encoding: bool,
}

impl<'a> Collector<'a> {
    pub(super) fn new(options: &'a EdgeList) -> Self {
        Self {
            options,
            notes: Notes::default(),
            roles: Roles::default(),
            weights: WeightParser::default(),
            builder: options.builder(),
            first_lines: Vec::new(),
            edges: Vec::new(),
            named: Vec::new(),
            move_names: GraphBuilder::new(),
            numbers: Vec::new(),
            listed: 0,
            two_way: 0,
            declared: None,
            direction_is_open: false,
            labels_are_open: false,
            first_through: 0,
            checks_own_weights: !options.weighted && !options.ignore_weights,
            has_asked_encoding: false,
        }
    }

    /// Sets the roles for a format whose columns have no names. Its `own` weight is at that place,
    /// and only that and any later column can be chosen.
    pub(super) fn use_places(&mut self, own: Option<usize>) -> Result<()> {
        let mut options = self.options.clone();
        let is_own = |column: &Column| *column == Column::Name("weight".into()) && own.is_some();
        options.weight.take_if(|column| is_own(column));
        options.along.iter_mut().filter(|column| is_own(column)).for_each(|column| {
            *column = Column::Place(own.unwrap_or(0));
        });
        let is_later =
            |column| matches!(column, &Column::Place(place) if own.is_some_and(|own| place >= own));
        if !options.wanted().into_iter().all(is_later) {
            let problem = Problem::new("this format has no such column to choose");
            return Err(problem.pass("weighted", "alone for its own weights").into());
        }
        self.roles.own.extend(own);
        self.roles.choose(&options, &mut self.notes)
    }

    /// The number of the state `label`, which is met on `line`.
    #[inline]
    pub(super) fn state(&mut self, label: Label, line: u64) -> Result<u32> {
        let state = self.builder.add_state(label)?;
        if state == self.first_lines.len() {
            memory::push(&mut self.first_lines, line)?;
        }
        Ok(state as u32)
    }

    /// As `state`, for the label that `field` spells.
    #[inline]
    pub(super) fn field(&mut self, field: &Field, line: u64) -> Result<u32> {
        if let Some(number) = number::plain(&field.bytes) {
            return self.state(number.into(), line);
        }
        let text = self.text(&field.bytes, line)?;
        if lines::is_spreadsheet_error(&field.bytes) {
            let flaw = "is a spreadsheet's error, not a label; mend that cell";
            return Err(Error::bad(format!("{} {flaw}", quoted(&*text))));
        } else if self.options.labels != Some(LabelType::Number) {
            return self.state(Label::Text(&text), line);
        }
        let number = number::parse(field)?.ok_or_else(|| {
            Problem::new(format!("{} is not a whole number from 0 to 2^64 - 1", quoted(&*text)))
                .set("labels", "text", "if it is a label")
        })?;
        self.state(number.into(), line)
    }

    /// As `field`, for a label that had no quotes to lose.
    pub(super) fn spelled(&mut self, label: &[u8], line: u64) -> Result<u32> {
        self.field(&Field { bytes: label.into(), quoted: true }, line)
    }

    /// `bytes` as text. If they are in another encoding, it asks which, and goes on as best it can.
    fn text<'t>(&mut self, bytes: &'t [u8], line: u64) -> Result<std::borrow::Cow<'t, str>> {
        match lines::utf8(bytes) {
            Err(_) if !bytes.contains(&0) => {
                if !std::mem::replace(&mut self.has_asked_encoding, true) {
                    self.notes.ask(Problem { line: Some(line), ..lines::not_text(bytes) });
                }
                Ok(String::from_utf8_lossy(bytes))
            }
            text => text.map(Into::into),
        }
    }

    /// The states of two numbers.
    #[inline]
    pub(super) fn numbered(&mut self, [from, to]: [u64; 2], line: u64) -> Result<[u32; 2]> {
        Ok([self.state(from.into(), line)?, self.state(to.into(), line)?])
    }

    /// Refuses a declared number of states that is past the limit, before any is made.
    pub(super) fn expect_states(&self, count: u64) -> Result<()> {
        check_states(count.try_into().unwrap_or(usize::MAX))
    }

    /// Notes the counts that `line` declares, and adds the states, which count from 1.
    pub(super) fn declare(&mut self, counts @ [states, _]: [u64; 2], line: u64) -> Result<()> {
        self.declared = Some((line, counts));
        self.expect_states(states)?;
        (1..=states).try_for_each(|number| self.state(number.into(), line).map(drop))
    }

    /// Whether an edge goes both ways, where the file has `declared` that it does or does not.
    pub(super) fn is_two_way(&self, declared: bool) -> bool {
        self.options.undirected || declared && !self.options.gives_direction()
    }

    /// Adds an edge that needs none of its other columns.
    #[inline]
    pub(super) fn add_bare(&mut self, ends: [u32; 2], two_way: bool) -> Result<()> {
        self.listed += 1;
        self.two_way += u64::from(two_way);
        self.hold(Edge { ends, two_way })
    }

    #[inline]
    fn hold(&mut self, edge: Edge) -> Result<()> {
        check_moves(self.edges.len() + 1)?;
        memory::push(&mut self.edges, edge)
    }

    /// Adds an edge of `line`, whose `cell` at each place is empty if it has none. `two_way` is as
    /// `is_two_way` gave it.
    pub(super) fn add<'c>(
        &mut self,
        [from, to]: [u32; 2],
        two_way: bool,
        line: u64,
        cell: impl Fn(usize) -> &'c [u8],
    ) -> Result<()> {
        self.check_own_weights(line, &cell);
        let [there, back] = self.roles.ways(two_way, &cell)?;
        self.listed += 1;
        self.two_way += u64::from(there && back);
        let two_way = there && back && self.roles.costs.is_none();
        if there {
            self.hold_with(Edge { ends: [from, to], two_way }, self.roles.weight, line, &cell)?;
        }
        if back && !two_way {
            let weight = self.roles.weight.map(|own| self.roles.back_weight().unwrap_or(own));
            self.hold_with(Edge { ends: [to, from], two_way }, weight, line, &cell)?;
        }
        Ok(())
    }

    /// Asks about the first weight other than 1, if weights are neither taken nor ignored.
    pub(super) fn check_own_weights<'c>(&mut self, line: u64, cell: impl Fn(usize) -> &'c [u8]) {
        if !self.checks_own_weights {
            return;
        }
        let (roles, may_close) = (&self.roles, self.roles.costs.is_some());
        let is_weight = |text: &&[u8]| match number::decimal(text) {
            _ if may_close && number::is_missing(text) => false,
            Some(1.0) => *text == b"1,000",
            Some(number) => number >= 0.0 || !may_close,
            None => !text.is_empty(),
        };
        let places = roles.own.iter().copied().chain(roles.back_weight());
        if let Some(weight) = places.map(cell).filter(|text| *text != b"1").find(is_weight) {
            self.notes.ask(roles.unasked(weight, line));
            self.checks_own_weights = false;
        }
    }

    fn hold_with<'c>(
        &mut self,
        edge: Edge,
        weight: Option<usize>,
        line: u64,
        cell: impl Fn(usize) -> &'c [u8],
    ) -> Result<()> {
        let needed = |roles: &Roles, place: usize| match cell(place) {
            [] => Err(Error::bad(format!("this edge has no {}", quoted(roles.shown(place))))),
            text => Ok(text),
        };
        let weight = weight.map(|place| self.weights.parse(cell(place), line)).transpose()?;
        memory::reserve(&mut self.numbers, 1 + self.roles.along.len())?;
        self.numbers.extend(weight);
        for &place in &self.roles.along {
            self.numbers.push(match weight {
                Some(Weight::INFINITY) => Weight::ZERO,
                _ => self.weights.parse(needed(&self.roles, place)?, line)?,
            });
        }
        if let Some(place) = self.roles.move_name {
            let name = self.text(needed(&self.roles, place)?, line)?;
            memory::push(&mut self.named, self.move_names.add_state(&*name)? as u32)?;
        }
        self.hold(edge)
    }

    fn numbers_per_edge(&self) -> usize {
        usize::from(self.roles.weight.is_some()) + self.roles.along.len()
    }

    /// Gives each edge the sums of the numbers of all that have its ends, in either order if the
    /// file is `symmetric`. The builder then drops the repeats.
    pub(super) fn sum_repeats(&mut self, symmetric: bool) -> Result<()> {
        let width @ 1.. = self.numbers_per_edge() else { return Ok(()) };
        let key = |&place: &usize| match self.edges[place].ends {
            [from, to] if symmetric && from > to => [to, from],
            ends => ends,
        };
        let mut order = memory::collect(0..self.edges.len())?;
        order.sort_unstable_by_key(key);
        for repeats in order.chunk_by(|one, other| key(one) == key(other)) {
            for column in 0..width {
                let mut places = repeats.iter().map(|edge| edge * width + column);
                let add = |sum: Weight, place| sum.checked_add(self.numbers[place]);
                let sum = places.clone().try_fold(Weight::ZERO, add);
                let sum =
                    sum.ok_or_else(|| Error::bad("the sum of an entry's repeats overflows"))?;
                places.by_ref().for_each(|place| self.numbers[place] = sum);
            }
        }
        Ok(())
    }

    /// The graph, unless the `outcome` of reading is an error or a question is open.
    pub(super) fn finish(mut self, outcome: Result<()>) -> (Notes, Result<Graph>) {
        let graph = outcome.and_then(|()| self.review()).and_then(|()| self.build());
        (self.notes, graph)
    }

    /// Asks what only the whole file can raise.
    fn review(&mut self) -> Result<()> {
        let states = self.builder.state_count();
        if states == 0 && self.notes.questions.is_empty() {
            return Err(Error::bad("the file has no edges; give `source target` on each line"));
        }
        if let Some((line, [declared_states, edges])) = self.declared {
            self.notes.compare_edges(line, edges, self.listed);
            if states as u64 > declared_states {
                let counts = miscount("state", declared_states, states as u64);
                self.notes.warnings.push(at(line, format!("{counts}, and all are kept")));
            }
        }
        if self.options.labels.is_none() {
            self.settle_labels()?;
        }
        self.weights.check(self.options.decimals, &mut self.notes);
        if self.direction_is_open
            && !self.options.gives_direction()
            && self.roles.move_name.is_none()
            && direction::may_be_listed_once(self.edges.iter().map(|edge| edge.ends))?
        {
            let doubt = "almost no edge has a way back, so a two-way network may be listed once";
            self.notes.ask(direction::question(Problem::new(doubt)));
        }
        if self.notes.questions.is_empty() { Ok(()) } else { Err(Error::BadInput(Vec::new())) }
    }

    /// Makes the labels numbers if all are.
    fn settle_labels(&mut self) -> Result<()> {
        let (lines, notes) = (&self.first_lines, &mut self.notes);
        let Some(numbers) = labels::as_numbers(&self.builder)? else {
            return labels::review(&self.builder, lines, self.labels_are_open, notes);
        };
        self.builder = self.options.builder();
        let mut states = Vec::new();
        for number in numbers {
            memory::push(&mut states, self.builder.add_state(number)? as u32)?;
        }
        self.edges
            .iter_mut()
            .for_each(|edge| edge.ends = edge.ends.map(|end| states[end as usize]));
        Ok(())
    }

    fn build(&mut self) -> Result<Graph> {
        let (mut builder, edges) =
            (std::mem::take(&mut self.builder), std::mem::take(&mut self.edges));
        let (roles, width) = (&self.roles, self.numbers_per_edge());
        builder.along(roles.along.iter().map(|&place| match roles.name(place) {
            "" => format!("column_{}", place + 1),
            name => name.into(),
        }))?;
        let names = (0..self.move_names.state_count()).map(|name| self.move_names.label(name));
        let names = memory::collect(names.map(|name| name.to_string()))?;
        // A file whose column marks two-way rows may list their ways back as well.
        let two_way = edges.iter().filter(|edge| edge.two_way).map(|edge| edge.ends);
        let adds_back = roles.direction.is_none() || !direction::all_have_ways_back(two_way)?;
        for (place, &Edge { ends, two_way }) in edges.iter().enumerate() {
            let name = self.named.get(place).map(|&name| &*names[name as usize]);
            let numbers = &self.numbers[place * width..][..width];
            let (weight, along) = numbers.split_at(roles.weight.is_some().into());
            let ([from, to], weight) = (ends.map(|end| end as usize), weight.first().copied());
            builder.link(from, to, name, weight, along)?;
            if two_way && adds_back {
                builder.link(to, from, name, weight, along)?;
            }
        }
        drop((edges, std::mem::take(&mut self.numbers)));
        let mut graph = builder.build()?;
        if self.first_through > 1 {
            let is_zone = |&state: &State| {
                let number =
                    graph.label(state).ok().and_then(|label| label.to_string().parse().ok());
                number.is_some_and(|number: u64| number < self.first_through)
            };
            let zones: Vec<_> = graph.states().filter(is_zone).collect();
            self.notes.say(format!(
                "{} that no path passes through",
                counted(zones.len() as u64, "zone")
            ));
            graph = graph.with_zones(zones)?;
        }
        self.describe(&graph);
        Ok(graph)
    }

    fn describe(&mut self, graph: &Graph) {
        self.notes.say(match self.two_way {
            0 => "directed",
            all if all == self.listed => "undirected",
            _ => "partly directed",
        });
        self.roles.describe_weights(graph, self.options, &mut self.notes);
    }
}
