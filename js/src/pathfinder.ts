// The four questions that every kind of table answers: find, spell, successors and cost. A path
// follows from them, so it is written here once.
//
// A method that is not `async` reads only the cache, and must be called through `run`.

import { mapTogether } from "./cache.js";
import { check } from "./error.js";
import type { TableFile } from "./file.js";
import type { CompletionOptions, Info, Label } from "./types.js";

/** A scan takes this many states or moves at a time, which bounds the blocks that it holds. */
const SCAN_LENGTH = 1 << 16;
export const BROKEN_PATH = "a path does not lead to its end";

/** Paths are ordered by their units of weight, and then by their free moves. */
export interface Cost {
  units: number;
  freeMoves: number;
}

/** A move, by its number in the table, with the state that it reaches and its weight in units. */
export interface Step<State> {
  move: number;
  to: State;
  units: number;
}

/** The steps of a path that a caller needs. A walk may give more. */
export type Needed = "all" | "first" | "last two";

export abstract class Pathfinder<State = unknown> {
  abstract readonly info: Info;

  constructor(readonly file: TableFile) {}

  /** The state that `label` names, or why it names none. */
  abstract find(label: Label): State | Unknown;
  abstract spell(state: State): Label;
  /** The moves that leave `state`, in move order. */
  abstract successors(state: State, signal?: AbortSignal): Promise<Step<State>[]>;
  abstract cost(source: State, target: State): Cost | null;

  abstract nameOf(move: number): string | null;
  /** The sum of each second cost over `moves`. */
  abstract along(moves: number[]): number[];
  abstract stateAt(index: number): State;
  abstract rootAt(index: number): State;
  abstract startingWith(prefix: string, limit: number, options: CompletionOptions): State[];
  abstract ignoringCase(label: string): State[];
  abstract randomPair(signal?: AbortSignal): Promise<[Label, Label] | null>;

  /** Calls `lookUp` until it has every block that it needs. */
  run<T>(lookUp: () => T, signal?: AbortSignal): Promise<T> {
    return this.file.cache.run(lookUp, signal);
  }

  /** What `read` gives for each number from `start` up to `end`, a batch at a time. */
  async *scan<T>(start: number, end: number, read: (at: number) => T, signal?: AbortSignal) {
    for (let from = start; from < end; from += SCAN_LENGTH) {
      const numbers = range(from, Math.min(end, from + SCAN_LENGTH));
      yield await this.run(() => mapTogether(numbers, read), signal);
    }
  }

  /** The first shortest path in move order: from each state, the first move that lies on a shortest path. */
  async walk(
    source: State,
    target: State,
    needed: Needed,
    signal?: AbortSignal,
  ): Promise<Step<State>[] | null> {
    const whole = await this.run(() => this.cost(source, target), signal);
    if (!whole) return null;
    const steps: Step<State>[] = [];
    let [left, state, before] = [whole, source, source];
    while (left.units + left.freeMoves > 0) {
      const moves = await this.successors(state, signal);
      const step = await this.run(() => this.choose(moves, left, before, target), signal);
      check(step !== undefined && steps.length < this.info.states, BROKEN_PATH);
      steps.push(step);
      if (needed === "first") return steps;
      [left, state, before] = [after(step, left), step.to, state];
    }
    const last = await this.run(() => this.cost(state, target), signal);
    check(last?.units === 0 && last.freeMoves === 0, BROKEN_PATH);
    return steps;
  }

  /** The first of `moves` after which the cost to `target` has fallen from `left` by its own. */
  protected choose(moves: Step<State>[], left: Cost, before: State, target: State): Step<State> | undefined {
    const candidates = moves.filter((step) => step.to !== before && step.units <= left.units);
    // One of them is right, so the last needs no test.
    const isShortest = mapTogether(candidates.slice(0, -1), (step) => {
      const [found, expected] = [this.cost(step.to, target), after(step, left)];
      return found?.units === expected.units && found.freeMoves === expected.freeMoves;
    });
    return candidates.at(isShortest.indexOf(true));
  }
}

/** What `find` gives for a label that names no state. */
export class Unknown {
  constructor(readonly reason = "") {}
}

function after({ units }: Step<unknown>, left: Cost): Cost {
  return { units: left.units - units, freeMoves: left.freeMoves - (units === 0 ? 1 : 0) };
}

export function range(start: number, end: number): number[] {
  const numbers = [];
  for (let number = start; number < end; number++) numbers.push(number);
  return numbers;
}

export function randomBelow(count: number): number {
  return Math.floor(Math.random() * count);
}
