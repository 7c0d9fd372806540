//! Random small puzzles, and a plain search of them that knows only places and twists.

use std::collections::{HashMap, VecDeque};

use proptest::prelude::*;

use crate::permutation::Metric;

/// By place, over all sets: a piece's number and twist, or in a move its source place and gain.
pub(super) type Places = Vec<(usize, usize)>;

#[derive(Debug, Clone)]
pub(super) struct Toy {
    /// The places and the twists of each set.
    sets: Vec<(usize, usize)>,
    pub solved: Places,
    /// By place: the twists of its solved piece that can be told apart.
    moduli: Vec<usize>,
    pub moves: Vec<(String, Places)>,
}

/// With `rotates`, the last move is the rotation `x`.
pub(super) fn toys(rotates: bool) -> impl Strategy<Value = Toy> {
    let sets = prop::collection::vec((1..=6usize, 1..=4usize), 1..=2);
    (sets, 1..=3usize, 0..4usize).prop_perturb(move |(sets, moves, likeness), mut random| {
        let mut below = |bound: usize| random.next_u32() as usize % bound;
        let mut toy = Toy { sets: sets.clone(), solved: vec![], moduli: vec![], moves: vec![] };
        for &(places, twists) in &sets {
            let divisors: Vec<_> = (1..=twists).filter(|it| twists % it == 0).collect();
            let mut modulus =
                || if likeness % 2 == 0 { twists } else { divisors[below(divisors.len())] };
            let moduli: Vec<_> = (0..places).map(|_| modulus()).collect();
            for place in 0..places {
                let number = if likeness < 2 { place } else { below(places) };
                toy.solved.push((number, below(moduli[number])));
                toy.moduli.push(moduli[number]);
            }
        }
        for name in ["A", "B", "C"][..moves].iter().chain(rotates.then_some(&"x")) {
            let mut all = Places::new();
            for &(places, twists) in &sets {
                let start = all.len();
                all.extend((start..start + places).map(|place| (place, 0)));
                for _ in 0..below(places + 1) {
                    all.swap(start + below(places), start + below(places));
                }
                for _ in 0..below(3) {
                    all[start + below(places)].1 = below(twists);
                }
            }
            toy.moves.push((name.to_string(), all));
        }
        toy
    })
}

impl Toy {
    /// Each set's twists, and its places among all.
    fn ranges(&self) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> {
        self.sets.iter().scan(0, |end, &(places, twists)| {
            *end += places;
            Some((twists, *end - places..*end))
        })
    }

    /// Whether no two pieces are alike, and every twist matters.
    pub(super) fn is_distinct(&self) -> bool {
        self.ranges().all(|(twists, range)| {
            range
                .clone()
                .all(|at| self.solved[at].0 == at - range.start && self.moduli[at] == twists)
        })
    }

    pub(super) fn after(&self, position: &Places, step: &Places) -> Places {
        let mut moved = Places::new();
        for (_, range) in self.ranges() {
            for &(from, gain) in &step[range.clone()] {
                let (number, twist) = position[from];
                let home = range.clone().find(|&home| self.solved[home].0 == number).unwrap();
                moved.push((number, (twist + gain) % self.moduli[home]));
            }
        }
        moved
    }

    /// One move after another. The twists of a set in which none matters are left out.
    fn joined(&self, first: &Places, second: &Places) -> Places {
        let mut joined = Places::new();
        for (twists, range) in self.ranges() {
            let twists =
                if self.moduli[range.clone()].iter().all(|&it| it == 1) { 1 } else { twists };
            let both =
                |&(from, gain): &(usize, usize)| (first[from].0, (first[from].1 + gain) % twists);
            joined.extend(second[range].iter().map(both));
        }
        joined
    }

    /// All the powers of `step` that change something.
    pub(super) fn powers(&self, step: &Places) -> Vec<Places> {
        let still: Places = (0..step.len()).map(|place| (place, 0)).collect();
        let next = |last: &Places| Some(self.joined(last, step)).filter(|next| *next != still);
        std::iter::successors(next(&still), next).collect()
    }

    /// The moves of solutions, in order.
    pub(super) fn steps(&self, metric: Metric) -> Vec<(String, Places)> {
        let mut steps = Vec::<(String, Places)>::new();
        for (name, step) in self.moves.iter().filter(|(name, _)| name != "x") {
            let powers = self.powers(step);
            let order = powers.len() + 1;
            for (power, step) in (1..).zip(powers) {
                let name = match (metric, power) {
                    (_, 1) => name.clone(),
                    (Metric::Turns | Metric::Quarter, _) if power + 1 == order => {
                        format!("{name}'")
                    }
                    (Metric::Turns, _) if 2 * power <= order => format!("{name}{power}"),
                    (Metric::Turns, _) => format!("{name}{}'", order - power),
                    _ => continue,
                };
                if steps.iter().all(|earlier| earlier.1 != step) {
                    steps.push((name, step));
                }
            }
        }
        steps
    }

    /// Each position's distance to the nearest of `targets`, unless there are more than `most`.
    pub(super) fn distances(
        &self,
        steps: &[(String, Places)],
        targets: &[Places],
        most: usize,
    ) -> Option<HashMap<Places, u32>> {
        let back: Vec<_> = steps.iter().map(|step| self.powers(&step.1).pop().unwrap()).collect();
        let mut distances: HashMap<_, _> =
            targets.iter().map(|target| (target.clone(), 0)).collect();
        let mut waiting: VecDeque<_> = targets.iter().cloned().collect();
        while let Some(position) = waiting.pop_front() {
            let distance = distances[&position] + 1;
            for before in back.iter().map(|step| self.after(&position, step)) {
                if !distances.contains_key(&before) {
                    distances.insert(before.clone(), distance);
                    waiting.push_back(before);
                }
            }
            if distances.len() > most {
                return None;
            }
        }
        Some(distances)
    }

    /// The text of `position`, where pieces are numbered from `first`.
    pub(super) fn spelled(&self, position: &Places, first: usize) -> String {
        let piece = |&(number, twist): &(usize, usize)| match twist {
            0 => (number + first).to_string(),
            _ => format!("{}+{twist}", number + first),
        };
        let set = |set: &[_]| set.iter().map(piece).collect::<Vec<_>>().join(",");
        self.ranges().map(|(_, range)| set(&position[range])).collect::<Vec<_>>().join("/")
    }

    /// `position` with two pieces of its first set swapped, and the first of them twisted.
    pub(super) fn tampered(&self, position: &Places, seed: usize) -> Places {
        let mut step: Places = (0..position.len()).map(|place| (place, 0)).collect();
        step.swap(0, seed % self.sets[0].0);
        step[0].1 = seed / 7 % self.sets[0].1;
        self.after(position, &step)
    }

    /// Its definition in one of three notations, and the number of its first piece.
    pub(super) fn definition(&self, notation: usize) -> (String, usize) {
        let is_whole = |(twists, range): (usize, std::ops::Range<usize>)| {
            self.moduli[range].iter().all(|&modulus| modulus == 1 || modulus == twists)
        };
        match notation % 3 {
            first @ (0 | 1) if self.ranges().all(is_whole) => (self.ksolve(first), first),
            _ => (self.kpuzzle(), 0),
        }
    }

    fn ksolve(&self, first: usize) -> String {
        let line = |words: Vec<String>| words.join(" ") + "\n";
        let mut text = String::new();
        for (set, (places, twists)) in self.sets.iter().enumerate() {
            text += &format!("Set S{set} {places} {twists}\n");
        }
        text += ["StartState\n", "Solved\n"][first];
        for (set, (_, range)) in self.ranges().enumerate() {
            let twist = |at: usize| match self.moduli[at] {
                1 => "?".into(),
                _ => self.solved[at].1.to_string(),
            };
            text += &format!("S{set}\n");
            text +=
                &line(range.clone().map(|at| (self.solved[at].0 + first).to_string()).collect());
            text += &line(range.map(twist).collect());
        }
        for (name, step) in &self.moves {
            text += &format!("End\n{} {name}\n", ["MoveTransformation", "Move"][first]);
            for (set, (_, range)) in self.ranges().enumerate() {
                let from = |at: usize| (step[at].0 - range.start + first).to_string();
                let leaving = |at: usize| step.iter().find(|it| it.0 == at).unwrap().1;
                let gain =
                    |at: usize| if first == 1 { leaving(at) } else { step[at].1 }.to_string();
                text += &format!("S{set}\n{}", line(range.clone().map(from).collect()));
                text += &line(range.map(gain).collect());
            }
        }
        text + "End\n"
    }

    fn kpuzzle(&self) -> String {
        let by_set = |entry: &dyn Fn(std::ops::Range<usize>) -> String| {
            let entries =
                self.ranges().enumerate().map(|(at, it)| format!("\"S{at}\": {{{}}}", entry(it.1)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        };
        let orbit = |(set, (places, twists)): (usize, &(usize, usize))| {
            format!(
                r#"{{"orbitName": "S{set}", "numPieces": {places}, "numOrientations": {twists}}}"#
            )
        };
        let pattern = by_set(&|range| {
            let (pieces, twists): (Vec<_>, Vec<_>) =
                self.solved[range.clone()].iter().copied().unzip();
            let moduli = &self.moduli[range];
            format!(
                r#""pieces": {pieces:?}, "orientation": {twists:?}, "orientationMod": {moduli:?}"#
            )
        });
        let named = |(name, step): &(String, Places)| {
            let lists = by_set(&|range| {
                let (from, gains): (Vec<_>, Vec<_>) =
                    step[range.clone()].iter().map(|it| (it.0 - range.start, it.1)).unzip();
                format!(r#""permutation": {from:?}, "orientationDelta": {gains:?}"#)
            });
            format!("\"{name}\": {lists}")
        };
        let orbits = self.sets.iter().enumerate().map(orbit).collect::<Vec<_>>().join(", ");
        let moves = self.moves.iter().map(named).collect::<Vec<_>>().join(", ");
        format!(r#"{{"orbits": [{orbits}], "defaultPattern": {pattern}, "moves": {{{moves}}}}}"#)
    }
}
