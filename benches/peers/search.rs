//! What a contestant would write instead of a table: a search for each query.
//!
//! Usage: `peer-search dslr|dslr-5|primes|primes-6 bidirectional|textbook distance|moves|path < QUERIES`
//!
//! Each size is compiled on its own. `ROOM` is above every state, and a power of two, so that
//! masking an index spares its bounds check.

use std::io::{self, Read, Write};

/// The narrowest type that holds a state.
trait State: Copy + Eq + Default + Into<u32> {
    fn new(index: usize) -> Self;
    fn index(self) -> usize {
        self.into() as usize
    }
}

impl State for u16 {
    fn new(index: usize) -> Self {
        index as Self
    }
}

impl State for u32 {
    fn new(index: usize) -> Self {
        index as Self
    }
}

fn by_state<T: Copy + Default, const ROOM: usize>() -> Box<[T; ROOM]> {
    vec![T::default(); ROOM].try_into().ok().expect("the length is ROOM")
}

trait Rules<S> {
    fn forward(&self, state: S) -> &[S];
    fn backward(&self, state: S) -> &[S];
    fn state(&self, label: usize) -> S;
    fn label(&self, state: S) -> usize;
}

struct Dslr<S, const ROOM: usize> {
    forward: Box<[[S; 4]; ROOM]>,
    /// Odd values have no halves, and list themselves instead: loops of one length run faster.
    backward: Box<[[S; 5]; ROOM]>,
}

impl<S: State, const ROOM: usize> Dslr<S, ROOM> {
    fn new<const VALUES: usize>() -> Self {
        let (mut rules, top) = (Self { forward: by_state(), backward: by_state() }, VALUES / 10);
        for n in 0..VALUES {
            let (left, right) = (n % top * 10 + n / top, n % 10 * top + n / 10);
            let halves = if n % 2 == 0 { [n / 2, (n + VALUES) / 2] } else { [n, n] };
            rules.forward[n] = [n * 2 % VALUES, (n + VALUES - 1) % VALUES, left, right].map(S::new);
            rules.backward[n] = [halves[0], halves[1], (n + 1) % VALUES, left, right].map(S::new);
        }
        rules
    }
}

impl<S: State, const ROOM: usize> Rules<S> for Dslr<S, ROOM> {
    fn forward(&self, state: S) -> &[S] {
        &self.forward[state.index() % ROOM]
    }

    fn backward(&self, state: S) -> &[S] {
        &self.backward[state.index() % ROOM]
    }

    fn state(&self, label: usize) -> S {
        S::new(label)
    }

    fn label(&self, state: S) -> usize {
        state.index()
    }
}

/// The primes are numbered from 0, and their neighbours listed end to end, to fit the cache.
struct Primes<S, const ROOM: usize> {
    labels: Vec<usize>,
    states: Vec<S>,
    spans: Box<[[u32; 2]; ROOM]>,
    neighbours: Vec<S>,
}

impl<S: State, const ROOM: usize> Primes<S, ROOM> {
    fn new<const DIGITS: u32>() -> Self {
        let end = 10usize.pow(DIGITS);
        let mut prime = vec![true; end];
        for n in 2..=end.isqrt() {
            if prime[n] {
                (n * n..end).step_by(n).for_each(|multiple| prime[multiple] = false);
            }
        }
        prime[..end / 10].fill(false);
        let labels: Vec<usize> = (0..end).filter(|&n| prime[n]).collect();
        let mut states = vec![S::default(); end];
        labels.iter().enumerate().for_each(|(state, &n)| states[n] = S::new(state));
        let (mut spans, mut neighbours, mut found) = (by_state(), Vec::new(), [0; 64]);
        for (span, &n) in spans.iter_mut().zip(&labels) {
            let mut count = 0;
            for place in (0..DIGITS).rev().map(|power| 10usize.pow(power)) {
                for next in (0..10).map(|digit| n - n / place % 10 * place + digit * place) {
                    found[count % 64] = next;
                    count += usize::from(prime[next] & (next != n));
                }
            }
            *span = [neighbours.len() as u32, (neighbours.len() + count) as u32];
            neighbours.extend(found[..count].iter().map(|&next| states[next]));
        }
        Self { labels, states, spans, neighbours }
    }
}

impl<S: State, const ROOM: usize> Rules<S> for Primes<S, ROOM> {
    fn forward(&self, state: S) -> &[S] {
        let [start, end] = self.spans[state.index() % ROOM];
        &self.neighbours[start as usize..end as usize]
    }

    fn backward(&self, state: S) -> &[S] {
        self.forward(state)
    }

    fn state(&self, label: usize) -> S {
        self.states[label]
    }

    fn label(&self, state: S) -> usize {
        self.labels[state.index()]
    }
}

/// One end's search. Each queue entry is a state and the place of its parent's entry.
struct Side<S, const ROOM: usize> {
    queue: Box<[(S, S); ROOM]>,
    head: usize,
    tail: usize,
}

impl<S: State, const ROOM: usize> Side<S, ROOM> {
    fn start(&mut self, state: S) {
        (self.queue[0], self.head, self.tail) = ((state, S::new(0)), 0, 1);
    }

    /// Expands one level without a branch on what is new. Stops at a state of the other side, and
    /// gives it with the place of the entry that led to it.
    #[inline(always)]
    fn expand<'a>(
        &mut self,
        marks: &mut [u8; ROOM],
        own: u8,
        next: impl Fn(S) -> &'a [S],
    ) -> Option<(S, usize)>
    where
        S: 'a,
    {
        let (level, mut tail) = (self.head..self.tail, self.tail);
        for place in level {
            for &state in next(self.queue[place % ROOM].0) {
                let mark = marks[state.index() % ROOM];
                if mark == own ^ 1 {
                    return Some((state, place));
                }
                marks[state.index() % ROOM] = own;
                self.queue[tail % ROOM] = (state, S::new(place));
                tail += usize::from(mark != own);
            }
        }
        (self.head, self.tail) = (self.tail, tail);
        None
    }

    fn place_of(&self, state: S) -> usize {
        self.queue[..self.tail].iter().rposition(|entry| entry.0 == state).expect("it is marked")
    }

    /// Appends the states from the entry at `place` back to this side's start.
    fn trace(&self, mut place: usize, path: &mut Vec<S>) {
        path.push(self.queue[place].0);
        while place > 0 {
            place = self.queue[place].1.index();
            path.push(self.queue[place].0);
        }
    }
}

struct Search<S, const ROOM: usize> {
    sides: [Side<S, ROOM>; 2],
    /// Stamped anew for each query, so that they are cleared only once in 127.
    marks: Box<[u8; ROOM]>,
    stamp: u8,
}

impl<S: State, const ROOM: usize> Search<S, ROOM> {
    /// Fills `path` with a shortest path between different states, if there is one. Without
    /// `both_ends`, only the source's side grows, which is the textbook search.
    fn run(&mut self, rules: &impl Rules<S>, both_ends: bool, pair: [S; 2], path: &mut Vec<S>) {
        self.stamp = self.stamp.checked_add(2).unwrap_or_else(|| {
            self.marks.fill(0);
            2
        });
        let [ahead, behind] = &mut self.sides;
        ahead.start(pair[0]);
        behind.start(pair[1]);
        (self.marks[pair[0].index()], self.marks[pair[1].index()]) = (self.stamp, self.stamp + 1);
        let places = loop {
            if ahead.head == ahead.tail || behind.head == behind.tail {
                return;
            } else if !both_ends || ahead.tail - ahead.head <= behind.tail - behind.head {
                if let Some((met, place)) =
                    ahead.expand(&mut self.marks, self.stamp, |s| rules.forward(s))
                {
                    break (place, behind.place_of(met));
                }
            } else if let Some((met, place)) =
                behind.expand(&mut self.marks, self.stamp + 1, |s| rules.backward(s))
            {
                break (ahead.place_of(met), place);
            }
        };
        ahead.trace(places.0, path);
        path.reverse();
        behind.trace(places.1, path);
    }
}

fn answer<S: State, const ROOM: usize>(
    rules: &impl Rules<S>,
    both_ends: bool,
    show: &str,
) -> io::Result<()> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let words = input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let number = |word: &[u8]| word.iter().fold(0, |n, digit| 10 * n + usize::from(digit - b'0'));
    let mut states = words.skip(1).map(|word| rules.state(number(word)));
    let side = || Side { queue: by_state(), head: 0, tail: 0 };
    let mut search = Search::<S, ROOM> { sides: [side(), side()], marks: by_state(), stamp: 0 };
    let (mut out, mut path) =
        (io::BufWriter::with_capacity(1 << 16, io::stdout().lock()), Vec::new());
    while let (Some(source), Some(target)) = (states.next(), states.next()) {
        path.clear();
        if source == target {
            path.push(source);
        } else {
            search.run(rules, both_ends, [source, target], &mut path);
        }
        match show {
            _ if path.is_empty() => out.write_all(b"Impossible")?,
            "distance" => write!(out, "{}", path.len() - 1)?,
            "moves" => {
                for step in path.windows(2) {
                    let rank = rules.forward(step[0]).iter().position(|&next| next == step[1]);
                    out.write_all(&[b"DSLR"[rank.expect("the path follows the rules")]])?;
                }
            }
            _ => {
                write!(out, "{}", rules.label(path[0]))?;
                path[1..].iter().try_for_each(|&state| write!(out, " {}", rules.label(state)))?;
            }
        }
        out.write_all(b"\n")?;
    }
    out.flush()
}

fn main() -> io::Result<()> {
    const SMALL: usize = 1 << 14;
    const LARGE: usize = 1 << 17;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [puzzle, method, show] = &arguments[..] else {
        return Err(io::Error::other("give a puzzle, a method and what to show"));
    };
    let both = method != "textbook";
    match &**puzzle {
        "dslr" => answer::<u16, SMALL>(&Dslr::<_, SMALL>::new::<10_000>(), both, show),
        "dslr-5" => answer::<u32, LARGE>(&Dslr::<_, LARGE>::new::<100_000>(), both, show),
        "primes" => answer::<u16, SMALL>(&Primes::<_, SMALL>::new::<4>(), both, show),
        "primes-6" => answer::<u32, LARGE>(&Primes::<_, LARGE>::new::<6>(), both, show),
        _ => Err(io::Error::other("the puzzles are dslr, dslr-5, primes and primes-6")),
    }
}
