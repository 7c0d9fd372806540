//! What each column of an edge is for, beside its two ends. An attribute is a column too.

use super::direction::{self, Convention, Ways};
use super::head::is_any;
use super::options::EdgeList;
use super::report::{Notes, at};
use crate::error::{Problem, Result};
use crate::graph::Graph;
use crate::message::{counted, quoted};
use crate::text::Column;
use crate::text::columns::{as_option, chosen_twice, listed, plain_name};
use crate::text::header::words_of;

/// A column with one of these in its name is likelier to be a cost than its neighbours are.
const COST_WORDS: &str = "dist length cost duration minute second time km mile weight";

/// Each role is a place among `names`.
#[derive(Default)]
pub(super) struct Roles {
    /// A name is empty where a column has none.
    pub names: Vec<String>,
    pub ends: Vec<usize>,
    pub move_name: Option<usize>,
    /// The weight, if weights are taken.
    pub weight: Option<usize>,
    /// The file's own weights. Unless weights are taken or ignored, these must all be 1.
    pub own: Vec<usize>,
    pub direction: Option<(usize, Convention)>,
    /// The costs that open or close the way there, if it can be closed, and the way back.
    pub costs: Option<(Option<usize>, usize)>,
    pub along: Vec<usize>,
}

impl Roles {
    /// Gives the roles that the options ask for. The names, the file's own weights and any known
    /// ends are set by now.
    pub(super) fn choose(&mut self, options: &EdgeList, notes: &mut Notes) -> Result<()> {
        let named = if self.names.iter().all(String::is_empty) { &[] } else { &self.names[..] };
        let place = |column: &Column| match column.resolve(named)? {
            place if self.ends.contains(&place) => Err(chosen_twice(place)),
            place => Ok(place),
        };
        let chosen = |column: Option<&Column>| column.map(place).transpose();
        let third = options.columns.as_ref().and_then(|choice| choice.0.get(2));
        let (move_name, weight) = (chosen(third)?, chosen(options.weight.as_ref())?);
        let direction = chosen(options.direction.as_ref())?;
        let back = chosen(options.reverse_weight.as_ref())?;
        self.along = options.along.iter().map(place).collect::<Result<_>>()?;
        self.move_name = move_name.or(self.move_name);
        self.direction = direction.map(|place| (place, Convention::of(self.name(place))));
        let others: Vec<_> =
            self.ends.iter().copied().chain(move_name).chain(back).chain(direction).collect();
        self.own.retain(|place| !others.contains(place));
        if self.own.iter().any(|place| !self.along.contains(place)) {
            self.own.retain(|place| !self.along.contains(place));
        }
        // pgRouting's `cost` is the weight, though a length may stand beside it.
        let paired = self.own.iter().copied().take(16).find(|&own| self.reverse_of(own).is_some());
        self.own = paired.map_or(std::mem::take(&mut self.own), |own| vec![own]);
        self.weight = weight.or(self.own.first().copied().filter(|_| options.weighted));
        if options.weighted && weight.is_none() && self.own.len() != 1 {
            let problem = match self.own.len() {
                0 => Problem::new("the file has no weights of its own").set(
                    "weight",
                    "COLUMN",
                    "to choose some, if it has any",
                ),
                _ => self.offer_own(Problem::new("several columns could be the weight")),
            };
            notes.ask(problem);
        }
        let forward = |back| self.weight.or(self.forward_of(back)).or(self.own.first().copied());
        self.costs = back.map(|back| (forward(back), back));
        Ok(())
    }

    /// Finds the columns that give the direction by a known name, and asks about any other that
    /// speaks of it. It says whether it did either. `cells` gives the first ones of a column.
    pub(super) fn find_direction(
        &mut self,
        cells: impl Fn(usize) -> Vec<Vec<u8>>,
        options: &EdgeList,
        line: u64,
        notes: &mut Notes,
    ) -> bool {
        let used = self.used();
        let is_free = |place: &usize| !used.contains(place);
        let has_types =
            |&place: &usize| cells(place).iter().any(|cell| is_any(cell, "directed undirected"));
        let has = |plain| self.names.iter().any(|name| plain_name(name.as_bytes()) == plain);
        let has_nodes = has("anode") && has("bnode");
        let known = [
            (self.place_of("directed"), Convention::Directed),
            (self.place_of("isbidirectional"), Convention::TwoWay),
            (self.place_of("oneway"), Convention::OneWay),
            (self.place_of("direction").filter(|_| has_nodes), Convention::OneWay),
            (self.place_of("type").filter(has_types), Convention::Directed),
        ];
        let known = known.into_iter().find_map(|(place, own)| Some((place.filter(is_free)?, own)));
        let weight = self.weight.or(self.own.first().copied());
        let mut costs = weight.into_iter().chain(self.place_of("cost"));
        self.costs = costs.find_map(|cost| Some((Some(cost), self.reverse_of(cost)?)));
        if let Some((_, back)) = self.costs {
            notes
                .questions
                .extend(known.and_then(|known| self.conflict(known, back, &cells, line)));
            return true;
        }
        self.direction = known;
        let is_own_back = |&back: &usize| {
            self.weight
                .is_some_and(|own| direction::is_way_back_of(self.name(back), self.name(own)))
        };
        let free = || (0..self.names.len()).filter(is_free);
        let other = || self.suspects().find(is_free).or_else(|| free().find(has_types));
        let suspect = free().find(is_own_back).or_else(|| known.is_none().then(other)?);
        notes
            .questions
            .extend(suspect.map(|place| self.doubt(place, &cells(place), options, line)));
        known.is_some() || suspect.is_some()
    }

    /// The question about a row that is marked as one way, and yet has a cost in `back`.
    fn conflict(
        &self,
        (marks, convention): (usize, Convention),
        back: usize,
        cells: impl Fn(usize) -> Vec<Vec<u8>>,
        line: u64,
    ) -> Option<Problem> {
        cells(marks).iter().zip(cells(back)).find(|(mark, cost)| {
            !mark.is_empty()
                && convention.ways(mark) == Some(Ways::Forward)
                && direction::is_open(cost).unwrap_or(false)
        })?;
        let [one, other] = [marks, back].map(|place| quoted(self.name(place)));
        let [marks, back] = [marks, back].map(|place| Some(as_option(&self.names, place)));
        let both = vec![("direction", marks), ("reverse-weight", back.clone())];
        Some(
            at(line, format!("some edges go one way by {one}, but have a {other}"))
                .pass_all(both, "if either closes a way")
                .pass_all(vec![("reverse-weight", back)], "if only the costs do"),
        )
    }

    /// The question about a `suspect` column. It advises only what its first `cells` allow.
    fn doubt(&self, suspect: usize, cells: &[Vec<u8>], options: &EdgeList, line: u64) -> Problem {
        let (name, option) = (self.name(suspect), |place| Some(as_option(&self.names, place)));
        let mut question = at(line, format!("the column {} may give the direction", quoted(name)));
        let forward = self.forward_of(suspect);
        if forward.is_none() && !direction::speaks_of_way_back(name) {
            if cells.iter().all(|cell| Convention::of(name).ways(cell).is_some()) {
                question = question.pass_all(vec![("direction", option(suspect))], "if it does");
            }
        } else if cells.iter().all(|cell| direction::is_open(cell).is_ok())
            && !cells.iter().all(|cell| matches!(&cell[..], b"" | b"0" | b"1"))
            // The way there would be in one unit, and the way back in another.
            && self.weight.zip(forward).is_none_or(|(weight, forward)| weight == forward)
        {
            let mut flags = vec![("reverse-weight", option(suspect))];
            if self.weight.is_none() && !options.ignore_weights {
                let weight = forward.or(self.own.first().copied());
                flags.push(("weight", weight.map_or(Some("COLUMN".into()), option)));
            }
            flags.extend(self.direction.map(|(place, _)| ("direction", option(place))));
            question = question.pass_all(flags, "if it is the cost of the way back");
        }
        direction::overruled(question)
    }

    /// The columns whose names speak of direction.
    pub(super) fn suspects(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(|&place| direction::speaks_of_direction(&self.names[place]))
    }

    /// Whether the way there is open, and the way back, for an edge with each `cell`. `two_way` is
    /// what holds where no column says.
    #[inline]
    pub(super) fn ways<'c>(
        &self,
        two_way: bool,
        cell: impl Fn(usize) -> &'c [u8],
    ) -> Result<[bool; 2]> {
        let ways = match self.direction {
            Some((place, convention)) => convention.read(cell(place), &self.shown(place))?,
            None if two_way || self.costs.is_some() => Ways::Both,
            None => Ways::Forward,
        };
        let (mut there, mut back) = (ways != Ways::Backward, ways != Ways::Forward);
        if let Some((forward, backward)) = self.costs {
            back &= direction::is_open(cell(backward))?;
            // Where both costs are blank, the weight is missing.
            if let Some(cost) = forward.map(&cell) {
                there &= direction::is_open(cost)? || cost.is_empty() && cell(backward).is_empty();
            }
        }
        Ok([there, back])
    }

    /// The question that a weight raises when weights are neither taken nor ignored.
    pub(super) fn unasked(&self, weight: &[u8], line: u64) -> Problem {
        let doubt = "is a weight other than 1, which could be a cost or a strength";
        let question = at(line, format!("{} {doubt}", quoted(weight)));
        let question = match self.own.iter().filter(|&&place| !self.name(place).is_empty()).count()
        {
            0 | 1 => question.pass("weighted", "to find the cheapest paths"),
            _ => self.offer_own(question),
        };
        question.pass("ignore-weights", "to count each edge as one move")
    }

    fn offer_own(&self, problem: Problem) -> Problem {
        let own: Vec<_> = self.own.iter().map(|&place| self.name(place)).collect();
        problem.set("weight", "COLUMN", format!("to choose among {}", listed(&own)))
    }

    /// The column that holds the weight of the way back, if that is not the one of the way there.
    pub(super) fn back_weight(&self) -> Option<usize> {
        let weight = self.weight.or(self.own.first().copied());
        self.costs.filter(|&(forward, _)| forward == weight).map(|(_, back)| back)
    }

    /// Every column that has a role.
    pub(super) fn used(&self) -> Vec<usize> {
        let costs = self.costs.into_iter().flat_map(|(forward, back)| [forward, Some(back)]);
        let others = [self.move_name, self.direction.map(|(place, _)| place), self.weight];
        let mut used = self.ends.clone();
        for place in others.into_iter().chain(costs).flatten().chain(self.along.iter().copied()) {
            used.extend((!used.contains(&place)).then_some(place));
        }
        used
    }

    /// Says which columns were used and left, and which of those that `has_numbers` is likeliest
    /// to be a cost. `noun` is what the format calls a column.
    pub(super) fn describe(
        &self,
        noun: &str,
        present: impl Iterator<Item = usize>,
        has_numbers: impl Fn(usize) -> bool,
        notes: &mut Notes,
    ) {
        let used = self.used();
        let left: Vec<_> = present.filter(|place| !used.contains(place)).collect();
        for (what, places) in [("used", &used), ("left", &left)] {
            let names: Vec<_> = places.iter().map(|&place| self.shown(place)).collect();
            notes.say_columns(&format!("{what} {noun}"), &names);
        }
        let mut numeric = left.into_iter().filter(|&place| {
            !self.own.contains(&place) && !is_id(self.name(place)) && has_numbers(place)
        });
        let likeliest = numeric.clone().find(|&place| is_cost(self.name(place))).or(numeric.next());
        notes.unused_weight = likeliest.map(|place| as_option(&self.names, place));
    }

    /// Says what the weights of `graph` are, and how they were rounded.
    pub(super) fn describe_weights(&self, graph: &Graph, options: &EdgeList, notes: &mut Notes) {
        notes.unused_weight.take_if(|_| options.weighted || options.ignore_weights);
        let decimals = graph.decimals().unwrap_or(0);
        let rounding = match (graph.rounded_weights(), counted(decimals.into(), "decimal")) {
            (0, _) if decimals == 0 => String::new(),
            (0, decimals) => format!(", with {decimals}"),
            (moves, decimals) => format!(", with {} rounded to {decimals}", counted(moves, "move")),
        };
        let weights = match (self.weight, &notes.unused_weight) {
            (Some(place), _) if self.ends.is_empty() && self.name(place).is_empty() => {
                format!("weighted{rounding}")
            }
            (Some(place), _) => {
                format!("weighted by {}{rounding}", quoted(self.shown(place)))
            }
            (None, Some(column)) => format!("unweighted, but {} has numbers", quoted(column)),
            (None, None) => "unweighted".into(),
        };
        notes.say(weights);
    }

    pub(super) fn name(&self, place: usize) -> &str {
        self.names.get(place).map_or("", String::as_str)
    }

    /// A column's name, or else its number from 1.
    pub(super) fn shown(&self, place: usize) -> String {
        match self.name(place) {
            "" => (place + 1).to_string(),
            name => name.into(),
        }
    }

    /// The first column, other than an end, whose name is `plain` but for case and punctuation.
    pub(super) fn place_of(&self, plain: &str) -> Option<usize> {
        let mut free = (0..self.names.len()).filter(|place| !self.ends.contains(place));
        free.find(|&place| plain_name(self.names[place].as_bytes()) == plain)
    }

    /// The cost of the way there, by the name of that of the way `back`.
    fn forward_of(&self, back: usize) -> Option<usize> {
        self.names.iter().position(|name| direction::is_way_back_of(self.name(back), name))
    }

    fn reverse_of(&self, place: usize) -> Option<usize> {
        let name = plain_name(self.name(place).as_bytes());
        self.place_of(&format!("reverse{name}")).filter(|_| !name.is_empty())
    }
}

pub(super) fn is_cost(name: &str) -> bool {
    let name = plain_name(name.as_bytes());
    COST_WORDS.split(' ').any(|word| name.contains(word))
}

pub(super) fn is_id(name: &str) -> bool {
    words_of(name.as_bytes()).last().is_some_and(|word| is_any(word, "id osmid gid key index"))
}
