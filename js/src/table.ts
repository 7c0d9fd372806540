// The questions that a table answers, by label.

import { mapTogether } from "./cache.js";
import { check, HoptableError, quoted } from "./error.js";
import { type Needed, type Pathfinder, type Step, Unknown } from "./pathfinder.js";
import type { CompletionOptions, Info, Label, Move, Options, Route } from "./types.js";

/**
 * An open table. A call on a pair gives `null` where there is no path, and throws a `HoptableError`
 * for an unknown label, a pair that a partial table lacks, or damage.
 */
export class Table {
  readonly info: Readonly<Info>;
  readonly #finder: Pathfinder;
  /** Units and this power of ten are both exact, so their quotient is the nearest double to the decimal. */
  readonly #unitsInOne: number;

  constructor(finder: Pathfinder) {
    this.info = Object.freeze(finder.info);
    this.#finder = finder;
    this.#unitsInOne = Number(`1e${finder.info.decimals}`);
  }

  /** The bytes of the table that have been read so far. */
  get bytesFetched(): number {
    return this.#finder.file.bytesFetched;
  }

  /** The fewest moves from `source` to `target`, or in a weighted table the least sum of weights. */
  distance(source: Label, target: Label, options?: Options): Promise<number | null> {
    return this.#run(options, () => {
      const [from, to] = this.#states(source, target);
      return this.#distance(from, to);
    });
  }

  /** The number of moves in the path. */
  steps(source: Label, target: Label, options?: Options): Promise<number | null> {
    if (!this.info.weighted) return this.distance(source, target, options);
    return this.#follow(source, target, options, "all", (steps) => steps.length);
  }

  /** The states from `source` to `target`, both included: the first shortest path in move order. */
  path(source: Label, target: Label, options?: Options): Promise<Label[] | null> {
    return this.#follow(source, target, options, "all", (steps, from) => this.#path(from, steps));
  }

  /** The names of the moves along the path. */
  moves(source: Label, target: Label, options?: Options): Promise<string[] | null> {
    if (!this.info.hasMoveNames) {
      const message = `the moves of ${this.info.puzzle} have no names; ask for the path`;
      return Promise.reject(new HoptableError("no-move-names", message));
    }
    const names = (steps: Step<unknown>[]) =>
      mapTogether(steps, ({ move }) => this.#finder.nameOf(move) ?? "");
    return this.#follow(source, target, options, "all", names);
  }

  /** The sum of each of `info.along` over the path, by its name. */
  along(source: Label, target: Label, options?: Options): Promise<Record<string, number> | null> {
    return this.#follow(source, target, options, "all", (steps) => this.#along(steps));
  }

  /** The distance, the path, each move with its name and weight, and any second costs. */
  route(source: Label, target: Label, options?: Options): Promise<Route | null> {
    return this.#follow(source, target, options, "all", (steps, from) => {
      let units = 0;
      const moves = mapTogether(steps, (step) => {
        units += step.units;
        return { ...this.#move(step), distance: units / this.#unitsInOne };
      });
      const path = [this.#finder.spell(from), ...moves.map((move) => move.to)];
      const route = { distance: units / this.#unitsInOne, path, moves };
      return this.info.along.length > 0 ? { ...route, along: this.#along(steps) } : route;
    });
  }

  /** The state after `source` on the path. It is also `null` if `source` is `target`. */
  next(source: Label, target: Label, options?: Options): Promise<Label | null> {
    return this.#follow(source, target, options, "first", ([step]) =>
      step ? this.#finder.spell(step.to) : null,
    );
  }

  /** The state before `target` on the path. It is also `null` if `source` is `target`. */
  predecessor(source: Label, target: Label, options?: Options): Promise<Label | null> {
    return this.#follow(source, target, options, "last two", (steps, from) =>
      steps.length > 0 ? this.#finder.spell(steps.at(-2)?.to ?? from) : null,
    );
  }

  /** Whether `label` names a state. */
  has(label: Label, options?: Options): Promise<boolean> {
    return this.#run(options, () => !(this.#finder.find(label) instanceof Unknown));
  }

  /** The first `limit` labels that start with `prefix`, ascending. */
  startingWith(prefix: Label, limit = 10, options: CompletionOptions = {}): Promise<Label[]> {
    return this.#run(options, () => this.#labels(this.#finder.startingWith(String(prefix), limit, options)));
  }

  /** The labels that are `text` but for their case. */
  ignoringCase(text: string, options?: Options): Promise<Label[]> {
    return this.#run(options, () => this.#labels(this.#finder.ignoringCase(text)));
  }

  /** A source and another state that it has a path to, or `null` if there are none. Pairs are not equally likely. */
  randomPair(options?: Options): Promise<[Label, Label] | null> {
    return this.#finder.randomPair(options?.signal);
  }

  /** The label at `index` in ascending order, from 0 up to `info.states`. */
  labelAt(index: number, options?: Options): Promise<Label> {
    return this.#run(options, () => this.#finder.spell(this.#finder.stateAt(below(this.info.states, index))));
  }

  /** The label of the root at `index` in ascending order, from 0 up to `info.rows`. */
  rootAt(index: number, options?: Options): Promise<Label> {
    return this.#run(options, () => this.#finder.spell(this.#finder.rootAt(below(this.info.rows, index))));
  }

  /** The moves that leave `label`, in move order. Unless `info.rowsAre` is `"targets"`, it scans all the moves. */
  async successors(label: Label, options?: Options): Promise<Move[]> {
    const state = await this.#run(options, () => this.#state(label));
    const steps = await this.#finder.successors(state, options?.signal);
    return this.#run(options, () => mapTogether(steps, (step) => this.#move(step)));
  }

  /**
   * The distance of each state that has a path: from `root` if `info.rowsAre` is `"sources"`, and
   * otherwise to it.
   */
  async row(root: Label, options?: Options): Promise<Map<Label, number>> {
    const finder = this.#finder;
    const end = await this.#run(options, () => this.#state(root));
    const read = (index: number) => {
      const state = finder.stateAt(index);
      const distance =
        this.info.rowsAre === "sources" ? this.#distance(end, state) : this.#distance(state, end);
      return [finder.spell(state), distance] as const;
    };
    const distances = new Map<Label, number>();
    for await (const batch of finder.scan(0, this.info.states, read, options?.signal)) {
      for (const [label, distance] of batch) if (distance !== null) distances.set(label, distance);
    }
    return distances;
  }

  /** Closes the file, if the table has one open. */
  async close(): Promise<void> {
    await this.#finder.file.source.close?.();
  }

  #run<T>(options: Options | undefined, lookUp: () => T): Promise<T> {
    return this.#finder.run(lookUp, options?.signal);
  }

  /** Gives `answer` the steps of the pair's path, if it has one, and the state that they start from. */
  async #follow<T>(
    source: Label,
    target: Label,
    options: Options | undefined,
    needed: Needed,
    answer: (steps: Step<unknown>[], from: unknown) => T,
  ): Promise<T | null> {
    const [from, to] = await this.#run(options, () => this.#states(source, target));
    const steps = await this.#finder.walk(from, to, needed, options?.signal);
    return steps && (await this.#run(options, () => answer(steps, from)));
  }

  #state(label: Label): unknown {
    const state = this.#finder.find(label);
    if (!(state instanceof Unknown)) return state;
    const message = `${quoted(label)} is not a state of ${this.info.puzzle}${state.reason && `; ${state.reason}`}`;
    throw new HoptableError("unknown-state", message);
  }

  #states(source: Label, target: Label): unknown[] {
    return mapTogether([source, target], (label) => this.#state(label));
  }

  #distance(source: unknown, target: unknown): number | null {
    const cost = this.#finder.cost(source, target);
    if (!cost) return null;
    check(cost.units <= Number.MAX_SAFE_INTEGER, "a distance is out of range");
    return cost.units / this.#unitsInOne;
  }

  #move({ move, to, units }: Step<unknown>): Move {
    return { to: this.#finder.spell(to), name: this.#finder.nameOf(move), weight: units / this.#unitsInOne };
  }

  #along(steps: Step<unknown>[]): Record<string, number> {
    const sums = this.#finder.along(steps.map(({ move }) => move));
    return Object.fromEntries(this.info.along.map((name, at) => [name, sums[at] ?? 0]));
  }

  #path(source: unknown, steps: Step<unknown>[]): Label[] {
    return this.#labels([source, ...steps.map(({ to }) => to)]);
  }

  #labels(states: unknown[]): Label[] {
    return mapTogether(states, (state) => this.#finder.spell(state));
  }
}

function below(count: number, index: number): number {
  if (Number.isInteger(index) && index >= 0 && index < count) return index;
  throw new RangeError(`the index ${index} is not a whole number from 0 to ${count - 1}`);
}
