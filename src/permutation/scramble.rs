//! Reads a scramble, such as `R U2 F'` or `[F: (R U)3]`, as one permutation.

use super::position::{Points, identity, inverse, then, then_into};
use crate::error::{Error, Result};
use crate::limits::MAX_LINE_BYTES;
use crate::message::{grouped, quoted};

/// Moves in a scramble, once its repeats and brackets are written out.
pub(crate) const MAX_SCRAMBLE_MOVES: u64 = 1_000_000;
/// Levels of brackets in a scramble, and of moves that are defined by other moves.
pub(crate) const MAX_SCRAMBLE_NESTING: usize = 32;
/// The marks of an inverse. Word processors and phones make the last two of the first.
pub(crate) const PRIMES: [char; 3] = ['\'', '\u{2019}', '\u{2032}'];
/// Moves that a message lists.
const NAMED_MOVES: usize = 12;

/// The moves that a scramble may use.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub points: usize,
    pub names: &'a [String],
    /// That of the move at a place in `names`.
    pub permutation: &'a dyn Fn(usize) -> Result<&'a [u16]>,
}

impl Vocabulary<'_> {
    pub(crate) fn parse(self, text: &str) -> Result<Points> {
        let mut parser = ScrambleParser { vocabulary: self, text, rest: text, depth: 0 };
        if text.len() > MAX_LINE_BYTES {
            let limit = grouped(MAX_LINE_BYTES as u64);
            return Err(parser.bad(format!("is longer than the limit of {limit} bytes")));
        }
        Ok(parser.sequence(&[])?.0.permutation)
    }
}

/// What some moves do together, and how many they are.
struct Product {
    permutation: Points,
    moves: u64,
}

struct ScrambleParser<'a, 't> {
    vocabulary: Vocabulary<'a>,
    text: &'t str,
    rest: &'t str,
    depth: usize,
}

impl ScrambleParser<'_, '_> {
    /// Reads up to one of `ends`, which it gives too, or with none to the end of the text.
    fn sequence(&mut self, ends: &[char]) -> Result<(Product, Option<char>)> {
        let mut product = Product { permutation: identity(self.vocabulary.points), moves: 0 };
        let mut spare = product.permutation.clone();
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with("//") {
                self.rest = self.rest.split_once('\n').map_or("", |(_, after)| after);
                continue;
            }
            let item = match (self.rest.chars().next(), ends.first()) {
                (None, None) => return Ok((product, None)),
                (None, Some(end)) => return Err(self.bad(format!("lacks a `{end}`"))),
                (Some(end), _) if ends.contains(&end) => {
                    self.rest = &self.rest[1..];
                    return Ok((product, Some(end)));
                }
                (Some(opening @ ('(' | '[')), _) => self.brackets(opening)?,
                _ => self.one_move()?,
            };
            then_into(&product.permutation, &item.permutation, &mut spare);
            std::mem::swap(&mut product.permutation, &mut spare);
            product.moves = self.within_limit(product.moves + item.moves)?;
        }
    }

    fn brackets(&mut self, opening: char) -> Result<Product> {
        self.rest = &self.rest[1..];
        self.depth += 1;
        if self.depth > MAX_SCRAMBLE_NESTING {
            let flaw = format!("has brackets deeper than the limit of {MAX_SCRAMBLE_NESTING}");
            return Err(self.bad(flaw));
        }
        let (mut product, end) =
            self.sequence(if opening == '(' { &[')'] } else { &[',', ':'] })?;
        if opening == '[' {
            let (first, second) = (product.permutation, self.sequence(&[']'])?.0);
            product.permutation = then(&then(&first, &second.permutation), &inverse(&first));
            product.moves = 2 * product.moves + second.moves;
            if end == Some(',') {
                product.permutation = then(&product.permutation, &inverse(&second.permutation));
                product.moves += second.moves;
            }
        }
        self.depth -= 1;
        self.repeated(product)
    }

    fn one_move(&mut self) -> Result<Product> {
        let (start, names) = (self.rest, self.vocabulary.names);
        let matches = names.iter().enumerate().filter(|(_, name)| start.starts_with(&name[..]));
        let longest = matches.max_by_key(|(_, name)| name.len());
        let (number, name) = longest.ok_or_else(|| self.unknown(start))?;
        self.rest = &start[name.len()..];
        let permutation = (self.vocabulary.permutation)(number)?.to_vec();
        let product = self.repeated(Product { permutation, moves: 1 })?;
        // Where names are longer than a letter, `UR` may be a move that this puzzle lacks.
        let runs_on = self.rest.starts_with(char::is_alphanumeric)
            && !start[..start.len() - self.rest.len()].ends_with(PRIMES)
            && names.iter().any(|name| name.chars().nth(1).is_some());
        if runs_on { Err(self.unknown(start)) } else { Ok(product) }
    }

    /// `product` with the count and the prime that follow it, if any do.
    fn repeated(&mut self, mut product: Product) -> Result<Product> {
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let (count, rest) = self.rest.split_at(digits);
        if digits > 0 {
            let count = self.within_limit(count.parse().unwrap_or(u64::MAX))?;
            product.moves = self.within_limit(product.moves * count)?;
            product.permutation = power(&product.permutation, count);
        }
        self.rest = rest.strip_prefix(PRIMES).unwrap_or(rest);
        if self.rest.len() < rest.len() {
            product.permutation = inverse(&product.permutation);
        }
        Ok(product)
    }

    fn within_limit(&self, moves: u64) -> Result<u64> {
        if moves <= MAX_SCRAMBLE_MOVES {
            return Ok(moves);
        }
        Err(self.bad(format!("has more moves than the limit of {}", grouped(MAX_SCRAMBLE_MOVES))))
    }

    #[cold]
    fn unknown(&self, start: &str) -> Error {
        let names = self.vocabulary.names;
        let word = start.split_whitespace().next().unwrap_or(start);
        let known: Vec<_> = names.iter().take(NAMED_MOVES).map(quoted).collect();
        let more = if names.len() > NAMED_MOVES { " and others" } else { "" };
        Error::bad(format!("{} is no move; the moves are {}{more}", quoted(word), known.join(", ")))
    }

    #[cold]
    fn bad(&self, flaw: String) -> Error {
        Error::bad(format!("the scramble {} {flaw}", quoted(self.text)))
    }
}

fn power(permutation: &[u16], exponent: u64) -> Points {
    match exponent {
        0 => identity(permutation.len()),
        1 => permutation.to_vec(),
        _ => {
            let half = power(permutation, exponent / 2);
            let even = then(&half, &half);
            if exponent.is_multiple_of(2) { even } else { then(&even, permutation) }
        }
    }
}
