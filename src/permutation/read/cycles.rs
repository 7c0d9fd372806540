//! Named cycles, as GAP writes them: `A := (1,2,3)(4,5);` takes the piece at 1 to 2.

use crate::error::{Error, Result};
use crate::message::quoted;
use crate::permutation::definition::{Action, Definition, in_move, lines, on_line};
use crate::permutation::position::identity;

/// A name, and all that follows its sign.
struct Assignment<'a> {
    line: u64,
    name: &'a str,
    value: String,
}

/// Whether the first line of `text` gives a name a value.
pub(super) fn may_be(text: &str) -> bool {
    lines(text).next().is_some_and(|(_, line)| !line.starts_with("Name ") && split(line).is_some())
}

/// The two sides of `:=`, `=` or `:`.
fn split(statement: &str) -> Option<(&str, &str)> {
    let (name, value) = statement.split_once([':', '='])?;
    Some((name.trim(), value.trim_start_matches('=').trim()))
}

pub(super) fn definition(text: &str) -> Result<Definition> {
    let (mut definition, mut moves) = (Definition::default(), Vec::new());
    for Assignment { line, name, value } in assignments(text)? {
        let generators = value.strip_prefix("Group").map(|list| list.trim());
        match generators.and_then(|list| list.strip_prefix('(')?.strip_suffix(')')) {
            Some(list) if !list.contains('(') && definition.chosen_moves.is_none() => {
                definition = definition.with_move_list(list.trim_matches(['[', ']', ' ']));
            }
            _ => moves.push((
                line,
                name,
                cycles(&value).map_err(in_move(name)).map_err(on_line(line))?,
            )),
        }
    }
    let places = || moves.iter().flat_map(|(_, _, cycles)| cycles).flatten().copied();
    let (first, last) = (places().min().unwrap_or(1).min(1), places().max().unwrap_or(1));
    definition.add_set("", (last - first).saturating_add(1), 1, first as u16)?;
    for (line, name, cycles) in moves {
        let mut from = identity(last - first + 1);
        let mut is_seen = vec![false; from.len()];
        for cycle in cycles {
            for (&place, &next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                from[next - first] = (place - first) as u16;
                if std::mem::replace(&mut is_seen[place - first], true) {
                    let twice = Error::bad(format!("the cycles have {place} twice"));
                    return Err(on_line(line)(in_move(name)(twice)));
                }
            }
        }
        let action = Action::Listed(vec![definition.set_move(0, Some(from), None, 0)?]);
        definition.add_move(name, Some(line), action).map_err(on_line(line))?;
    }
    Ok(definition)
}

/// A value ends at `;` or at the next name, and may run over several lines.
fn assignments(text: &str) -> Result<Vec<Assignment<'_>>> {
    let (mut all, mut is_open) = (Vec::<Assignment>::new(), false);
    for (line, content) in lines(text) {
        for piece in content.split_inclusive(';') {
            let statement = piece.trim_end_matches(';').trim();
            match (split(statement), all.last_mut()) {
                (Some((name, value)), _) => {
                    all.push(Assignment { line, name, value: value.into() })
                }
                (None, _) if statement.is_empty() => {}
                (None, Some(last)) if is_open => last.value.extend([" ", statement]),
                (None, _) => {
                    let message =
                        format!("expected a name and `:=`, and found {}", quoted(statement));
                    return Err(on_line(line)(Error::bad(message)));
                }
            }
            is_open = !piece.ends_with(';');
        }
    }
    Ok(all)
}

fn cycles(value: &str) -> Result<Vec<Vec<usize>>> {
    let cycle = |text: &str| {
        let inside = text.trim().strip_prefix('(')?.strip_suffix(')')?;
        let places = inside.split([',', ' ', '\t']).filter(|word| !word.is_empty());
        places.map(|place| place.parse().ok()).collect()
    };
    let all = value.trim().split_inclusive(')').map(cycle).collect::<Option<Vec<_>>>();
    all.filter(|all| !all.is_empty()).ok_or_else(|| {
        Error::bad(format!("expected cycles such as `(1,2,3)(4,5)`, and found {}", quoted(value)))
    })
}
