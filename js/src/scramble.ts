// Reads a scramble, such as `R U2 F'`, `(R U)3` or `[F: [R, U]]`, as one permutation.

import { quoted } from "./error.js";
import { Unknown } from "./pathfinder.js";

const MOST_NESTING = 32;
const MOST_MOVES = 1_000_000;
/** The moves that a message lists. */
const MOST_NAMED = 12;

/** A position's colours, or the point from which a move takes each point's colour. */
export type Points = Uint16Array;

/** `position` after `move`. If both are moves, it is the one and then the other. */
export function apply(position: Points, move: Points): Points {
  return move.map((point) => position[point] ?? 0);
}

export function inverse(move: Points): Points {
  const undone = new Uint16Array(move.length);
  move.forEach((from, point) => (undone[from] = point));
  return undone;
}

/** What a part of a scramble does, and how many moves it has once its repeats are written out. */
type Part = [effect: Points, moves: number];

function limited(moves: number): number {
  if (moves <= MOST_MOVES) return moves;
  throw new Unknown("it has over 1,000,000 moves");
}

/** What `text` does to `points` points. It throws `Unknown` if that is no scramble of `moves`. */
export function readScramble(text: string, moves: Map<string, Points>, points: number): Points {
  const names = [...moves.keys()].sort((one, other) => other.length - one.length);
  const mayTouch = names.every((name) => /^.$/u.test(name));
  const identity = Uint16Array.from({ length: points }, (_, point) => point);
  let at = 0;

  /** Takes what the sticky `pattern` matches here. */
  function take(pattern: RegExp): string {
    pattern.lastIndex = at;
    const taken = pattern.exec(text)?.[0] ?? "";
    at += taken.length;
    return taken;
  }

  const join = (one: Part, other: Part): Part => [apply(one[0], other[0]), limited(one[1] + other[1])];
  const undo = ([effect, count]: Part): Part => [inverse(effect), count];

  /** The items up to the text's end, or up to one of `closers`, which is left to be read. */
  function sequence(depth: number, closers: string): Part {
    if (depth > MOST_NESTING) throw new Unknown(`its brackets are over ${MOST_NESTING} deep`);
    let whole: Part = [identity, 0];
    for (;;) {
      while (take(/\s+|\/\/.*/y));
      const next = text[at];
      if (next === undefined && closers) throw new Unknown(`it lacks a ${quoted(closers[0])}`);
      if (next === undefined || closers.includes(next)) return whole;
      whole = join(whole, item(depth));
    }
  }

  function item(depth: number): Part {
    const start = at;
    const name = names.find((known) => text.startsWith(known, at));
    at += name?.length ?? 0;
    let part: Part | undefined;
    if (name !== undefined) {
      part = [moves.get(name) ?? identity, 1];
    } else if (take(/\(/y)) {
      part = sequence(depth + 1, ")");
      at++;
    } else if (take(/\[/y)) {
      const first = sequence(depth + 1, ",:");
      const isCommutator = text[at++] === ",";
      const second = sequence(depth + 1, "]");
      at++;
      part = join(join(first, second), undo(first));
      if (isCommutator) part = join(part, undo(second));
    }
    const repeats = Number(take(/\d+/y) || 1);
    const isUndone = take(/['’′]/y) !== "";
    if (!part || (name !== undefined && !isUndone && !mayTouch && take(/[\p{L}\p{N}]/uy))) {
      at = start;
      const known = [...moves.keys()].slice(0, MOST_NAMED).join(" ") + (moves.size > MOST_NAMED ? " …" : "");
      throw new Unknown(`${quoted(take(/.[^\s()[\],:]*/suy))} is not one of its moves, which are ${known}`);
    }
    const power: Part = [identity, limited(part[1] * limited(repeats))];
    for (let left = repeats, square = part[0]; left > 0; left >>= 1, square = apply(square, square)) {
      if (left & 1) power[0] = apply(power[0], square);
    }
    return isUndone ? undo(power) : power;
  }

  return sequence(0, "")[0];
}
