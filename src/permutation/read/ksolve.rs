//! The text of ksolve and twsearch.
//!
//! Their older blocks, `Solved` and `Move`, number from 1, and `Move` gives each twist at the place
//! that its piece leaves. `StartState` and `MoveTransformation` number from 0, and give it at the
//! place where the piece arrives.

use crate::error::{Error, Result};
use crate::message::quoted;
use crate::permutation::definition::{Action, Definition, HomePiece, SetMove, lines, on_line};
use crate::permutation::position::then;

/// Rules that change which moves may be made, or which positions count.
const UNAPPLIED_RULES: [&str; 8] = [
    "Block",
    "ForbiddenGroups",
    "ForbiddenPairs",
    "Ignore",
    "Illegal",
    "MoveLimits",
    "Multiplicators",
    "ParallelMoves",
];

/// A line's number and text.
type Line<'a> = (u64, &'a str);

/// The lines that a block has for one set.
struct SetLines<'a> {
    set: usize,
    pieces: Line<'a>,
    twists: Option<Line<'a>>,
}

pub(super) fn definition(text: &str) -> Result<Definition> {
    let (mut definition, mut lines, mut is_solved) = (Definition::default(), lines(text), false);
    while let Some((number, line)) = lines.next() {
        let words: Vec<_> = line.split_whitespace().collect();
        let mut statement = || match words[..] {
            ["Name", ..] => {
                definition.name = (words.len() > 1).then(|| words[1..].join(" "));
                Ok(())
            }
            ["Set", name, places, twists] => {
                definition.add_set(name, whole(places)?.into(), whole(twists)?.into(), 1)
            }
            [kind @ ("Solved" | "StartState")] if !std::mem::replace(&mut is_solved, true) => {
                if kind == "StartState" {
                    let pieces = definition.sets.iter_mut().flat_map(|set| &mut set.solved);
                    pieces.for_each(|piece| piece.number -= 1);
                }
                read_solved(&mut lines, &mut definition)
            }
            [kind @ ("Move" | "MoveTransformation"), name] => {
                let parts = block(&mut lines, &definition)?.into_iter();
                let parts = parts.map(|part| set_move(&part, kind == "Move", &definition));
                definition.add_move(
                    name,
                    Some(number),
                    Action::Listed(parts.collect::<Result<_>>()?),
                )
            }
            ["MoveAlias" | "MoveSequence", name, _, ..] => {
                let text = words[2..].join(" ");
                // twsearch has no brackets, and lets commas stand between moves.
                let text = if text.contains('[') { text } else { text.replace(',', " ") };
                definition.add_move(name, Some(number), Action::Derived(text))
            }
            _ => Err(unexpected(line, words[0])),
        };
        statement().map_err(on_line(number))?;
    }
    Ok(definition)
}

/// Reads the first block of a position. It may stand in a whole definition.
pub(super) fn mask(text: &str, definition: &mut Definition) -> Result<()> {
    let mut lines = lines(text);
    while let Some((number, line)) = lines.next() {
        match line.split_whitespace().next() {
            Some("Name" | "Set") => {}
            Some("Solved" | "StartState" | "Scramble" | "ScrambleState") => {
                return read_solved(&mut lines, definition).map_err(on_line(number));
            }
            _ => break,
        }
    }
    Err(Error::bad("a mask is a block from `Solved` to `End`, or a KPuzzle pattern"))
}

fn unexpected(line: &str, first: &str) -> Error {
    let form = match first {
        _ if UNAPPLIED_RULES.contains(&first) => {
            return Error::bad(format!(
                "the rule `{first}` is not applied, so the answers could break it; take it out to \
                 solve the puzzle without it"
            ));
        }
        "Set" => "`Set NAME PIECES ORIENTATIONS`",
        "Solved" | "StartState" => "one solved state, whose first line has no more words",
        "Move" | "MoveTransformation" => "a move's name, of one word",
        "MoveAlias" | "MoveSequence" => "a name, and then moves",
        _ => "`Set`, `Solved` or `Move`, cycles such as `A := (1,2,3);`, or KPuzzle's JSON",
    };
    Error::bad(format!("expected {form}, and found {}", quoted(line)))
}

/// Reads up to `End`.
fn block<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
    definition: &Definition,
) -> Result<Vec<SetLines<'a>>> {
    let is_list = |line: &str| {
        line.split_whitespace().next().is_some_and(|word| {
            word.starts_with('?')
                || word.trim_start_matches('-').bytes().all(|it| it.is_ascii_digit())
        })
    };
    let (mut parts, mut named) = (Vec::<SetLines>::new(), None);
    for (number, line) in lines {
        let bad = |message: &str| Err(on_line(number)(Error::bad(message)));
        match (is_list(line), named.take(), parts.last_mut()) {
            (true, Some(set), _) => {
                parts.push(SetLines { set, pieces: (number, line), twists: None })
            }
            (true, None, Some(SetLines { twists: twists @ None, .. })) => {
                *twists = Some((number, line))
            }
            (true, None, _) => return bad("expected the name of a set, or `End`"),
            (false, Some(_), _) => return bad("expected the pieces of the set"),
            (false, None, _) if line == "End" => return Ok(parts),
            (false, None, _) if line.contains(char::is_whitespace) => return bad("expected `End`"),
            (false, None, _) => {
                let set = definition.set_named(line).map_err(on_line(number))?;
                if parts.iter().any(|part| part.set == set) {
                    return bad("the block has this set twice");
                }
                named = Some(set);
            }
        }
    }
    Err(Error::bad("the block has no `End`"))
}

fn read_solved<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
    definition: &mut Definition,
) -> Result<()> {
    for SetLines { set, pieces, twists } in block(lines, definition)? {
        let list = |line| {
            numbers(line, set, definition, |word| (word != "?").then(|| whole(word)).transpose())
        };
        let (numbers, all_twists) = (list(pieces)?, definition.sets[set].twists);
        let twisted = twists.map_or_else(|| Ok(vec![Some(0); numbers.len()]), list)?;
        // Unknown pieces are alike, and are called by the next free number.
        let unknown = numbers.iter().flatten().max().map_or(1, |last| last + 1);
        let piece = |(number, twist): (Option<u16>, Option<u16>)| HomePiece {
            number: number.unwrap_or(unknown),
            twist: twist.unwrap_or(0),
            modulus: twist.map_or(1, |_| all_twists),
        };
        let solved = numbers.iter().copied().zip(twisted).map(piece).collect();
        definition.set_solved(set, solved).map_err(on_line(twists.unwrap_or(pieces).0))?;
    }
    Ok(())
}

fn set_move(part: &SetLines, is_older: bool, definition: &Definition) -> Result<SetMove> {
    let list = |line| numbers(line, part.set, definition, whole);
    let moved = definition.set_move(part.set, Some(list(part.pieces)?), None, is_older.into());
    let moved = moved.map_err(on_line(part.pieces.0))?;
    let Some(twists) = part.twists else { return Ok(moved) };
    let gains = if is_older { then(&list(twists)?, &moved.from) } else { list(twists)? };
    definition.set_move(part.set, Some(moved.from), Some(gains), 0).map_err(on_line(twists.0))
}

fn numbers<T>(
    (number, line): Line,
    set: usize,
    definition: &Definition,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Vec<T>> {
    let fits = definition.require_places(set, line.split_whitespace().count());
    fits.and_then(|()| line.split_whitespace().map(parse).collect()).map_err(on_line(number))
}

fn whole(word: &str) -> Result<u16> {
    let number = word.parse().ok().filter(|&number| number < u16::MAX);
    number.ok_or_else(|| Error::bad(format!("{} is no number from 0 to 65,534", quoted(word))))
}
