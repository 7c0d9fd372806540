//! What a contestant would write instead of a table: a search for each query.
//!
//! Usage: `peer-search dslr|primes bidirectional|textbook distance|moves|path < QUERIES`

use std::io::{self, Read, Write};

/// Above every state, and a power of two, so that masking an index spares its bounds check.
const ROOM: usize = 1 << 14;
type ByState<T> = Box<[T; ROOM]>;

fn by_state<T: Copy>(value: T) -> ByState<T> {
    vec![value; ROOM].try_into().ok().expect("the length is ROOM")
}

fn at(state: u16) -> usize {
    usize::from(state) % ROOM
}

trait Rules {
    fn forward(&self, state: u16) -> &[u16];
    fn backward(&self, state: u16) -> &[u16];
}

struct Dslr {
    forward: ByState<[u16; 4]>,
    /// Odd values have no halves, and list themselves instead: loops of one length run faster.
    backward: ByState<[u16; 5]>,
}

impl Dslr {
    fn new() -> Self {
        let mut rules = Self { forward: by_state([0; 4]), backward: by_state([0; 5]) };
        for n in 0..10_000 {
            let (left, right) = (n % 1000 * 10 + n / 1000, n % 10 * 1000 + n / 10);
            let halves = if n % 2 == 0 { [n / 2, n / 2 + 5000] } else { [n, n] };
            rules.forward[at(n)] = [n * 2 % 10_000, (n + 9999) % 10_000, left, right];
            rules.backward[at(n)] = [halves[0], halves[1], (n + 1) % 10_000, left, right];
        }
        rules
    }
}

impl Rules for Dslr {
    fn forward(&self, state: u16) -> &[u16] {
        &self.forward[at(state)]
    }

    fn backward(&self, state: u16) -> &[u16] {
        &self.backward[at(state)]
    }
}

struct Primes(Vec<Vec<u16>>);

impl Primes {
    fn new() -> Self {
        let is_prime = |n: u16| n >= 1000 && (2..100).all(|divisor| !n.is_multiple_of(divisor));
        let prime: Vec<bool> = (0..10_000).map(is_prime).collect();
        let neighbours = |n: u16| {
            let changes = [1000, 100, 10, 1].into_iter().filter(|_| prime[at(n)]);
            let changed = changes.flat_map(|place| {
                (0..10).map(move |digit| n - n / place % 10 * place + digit * place)
            });
            changed.filter(|&next| next != n && prime[at(next)]).collect()
        };
        Self((0..10_000).map(neighbours).collect())
    }
}

impl Rules for Primes {
    fn forward(&self, state: u16) -> &[u16] {
        &self.0[at(state)]
    }

    fn backward(&self, state: u16) -> &[u16] {
        self.forward(state)
    }
}

/// One end's search. Each queue entry is a state and the place of its parent's entry.
struct Side {
    queue: ByState<(u16, u16)>,
    head: usize,
    tail: usize,
}

impl Side {
    fn start(&mut self, state: u16) {
        (self.queue[0], self.head, self.tail) = ((state, 0), 0, 1);
    }

    /// Expands one level without a branch on what is new. Stops at a state of the other side, and
    /// gives it with the place of the entry that led to it.
    #[inline(always)]
    fn expand<'a>(
        &mut self,
        marks: &mut [u8; ROOM],
        own: u8,
        next: impl Fn(u16) -> &'a [u16],
    ) -> Option<(u16, usize)> {
        let (level, mut tail) = (self.head..self.tail, self.tail);
        for place in level {
            for &state in next(self.queue[place % ROOM].0) {
                let mark = marks[at(state)];
                if mark == own ^ 1 {
                    return Some((state, place));
                }
                marks[at(state)] = own;
                self.queue[tail % ROOM] = (state, place as u16);
                tail += usize::from(mark != own);
            }
        }
        (self.head, self.tail) = (self.tail, tail);
        None
    }

    fn place_of(&self, state: u16) -> usize {
        self.queue[..self.tail].iter().rposition(|entry| entry.0 == state).expect("it is marked")
    }

    /// Appends the states from the entry at `place` back to this side's start.
    fn trace(&self, mut place: usize, path: &mut Vec<u16>) {
        path.push(self.queue[place].0);
        while place > 0 {
            place = self.queue[place].1.into();
            path.push(self.queue[place].0);
        }
    }
}

struct Search {
    sides: [Side; 2],
    /// Stamped anew for each query, so that they are cleared only once in 127.
    marks: ByState<u8>,
    stamp: u8,
}

impl Search {
    /// Fills `path` with a shortest path between different states. Without `both_ends`, only the
    /// source's side grows, which is the textbook search.
    fn run(&mut self, rules: &impl Rules, both_ends: bool, pair: [u16; 2], path: &mut Vec<u16>) {
        self.stamp = self.stamp.checked_add(2).unwrap_or_else(|| {
            self.marks.fill(0);
            2
        });
        let [ahead, behind] = &mut self.sides;
        ahead.start(pair[0]);
        behind.start(pair[1]);
        (self.marks[at(pair[0])], self.marks[at(pair[1])]) = (self.stamp, self.stamp + 1);
        let places = loop {
            if !both_ends || ahead.tail - ahead.head <= behind.tail - behind.head {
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

fn answer(rules: &impl Rules, both_ends: bool, show: &str) -> io::Result<()> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let words = input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let mut numbers =
        words.map(|word| word.iter().fold(0, |n, digit| 10 * n + u32::from(digit - b'0'))).skip(1);
    let side = || Side { queue: by_state((0, 0)), head: 0, tail: 0 };
    let mut search = Search { sides: [side(), side()], marks: by_state(0), stamp: 0 };
    let (mut out, mut path) =
        (io::BufWriter::with_capacity(1 << 16, io::stdout().lock()), Vec::new());
    while let (Some(source), Some(target)) = (numbers.next(), numbers.next()) {
        path.clear();
        if source == target {
            path.push(source as u16);
        } else {
            search.run(rules, both_ends, [source as u16, target as u16], &mut path);
        }
        match show {
            "distance" => write!(out, "{}", path.len() - 1)?,
            "moves" => {
                for step in path.windows(2) {
                    let rank = rules.forward(step[0]).iter().position(|&next| next == step[1]);
                    out.write_all(&[b"DSLR"[rank.expect("the path follows the rules")]])?;
                }
            }
            _ => {
                write!(out, "{}", path[0])?;
                path[1..].iter().try_for_each(|state| write!(out, " {state}"))?;
            }
        }
        out.write_all(b"\n")?;
    }
    out.flush()
}

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [puzzle, method, show] if puzzle == "dslr" => {
            answer(&Dslr::new(), method != "textbook", show)
        }
        [_, method, show] => answer(&Primes::new(), method != "textbook", show),
        _ => Err(io::Error::other("give a puzzle, a method and what to show")),
    }
}
