// What tables of cells and of hub lists share: an index of labels, moves, roots and zones.

import { decodeText, firstWhere, uintAt } from "./bytes.js";
import { mapTogether } from "./cache.js";
import { check, MALFORMED } from "./error.js";
import type { TableFile } from "./file.js";
import type { GraphHeader } from "./header.js";
import { Labels, type Span } from "./labels.js";
import { type GraphLayout, layOutGraph } from "./layout.js";
import { type Cost, Pathfinder, randomBelow, range, type Step, Unknown } from "./pathfinder.js";
import { fold } from "./spelling.js";
import type { CompletionOptions, Info, Label } from "./types.js";

/** Completions that must have a path are tested in batches, and the search for them stops at a bound. */
const COMPLETION_BATCH = 1 << 12;
const MOST_TESTED_COMPLETIONS = 1 << 17;
/** This many random roots are tried before the moves are searched for one that has a path. */
const RANDOM_ROOTS = 3;

export abstract class Graph extends Pathfinder<number> {
  readonly info: Info;
  protected readonly header: GraphHeader;
  protected readonly layout: GraphLayout;
  /** How many neighbouring states' costs to one root lie in a few blocks. */
  protected abstract readonly costsInAFetch: number;
  readonly #labels: Labels;
  readonly #costDecimals: number[];

  constructor(file: TableFile, header: GraphHeader) {
    super(file);
    const layout = layOutGraph(header);
    [this.header, this.layout] = [header, layout];
    this.#labels = new Labels(file, header, layout);
    const costs = range(0, header.secondCosts);
    this.#costDecimals = costs.map((cost) => file.uint(layout.costDecimals + 4 * cost));
    const costName = (cost: number) =>
      file.text(layout.costBounds + 4 * cost, layout.costText, header.costTextBytes);
    const rowsAre = header.rowsAreTargets ? "targets" : "sources";
    this.info = {
      puzzle: header.puzzle,
      format: header.format,
      layout: header.kind,
      states: header.states,
      moves: header.moves,
      labels: header.labelKind === "number" ? "number" : "text",
      hasMoveNames: header.names > 0,
      weighted: header.isWeighted,
      decimals: header.decimals,
      zones: header.zones,
      along: Object.freeze(costs.map((cost) => decodeText(costName(cost)))),
      coverage: header.listedRoots === 0 ? "whole" : rowsAre,
      rows: header.listedRoots || header.states,
      rowsAre,
      fileBytes: layout.fileBytes,
    };
  }

  find(label: Label): number | Unknown {
    const state = this.#labels.find(label);
    if (state !== undefined) return state;
    const isRounded = typeof label === "number" && label > Number.MAX_SAFE_INTEGER;
    return new Unknown(isRounded ? "give a number past 2^53 as a bigint" : "");
  }

  spell(state: number): Label {
    return this.#labels.spell(state);
  }

  async successors(state: number, signal?: AbortSignal): Promise<Step<number>[]> {
    if (this.header.rowsAreTargets) {
      return this.run(
        () =>
          mapTogether(range(this.firstMove(state), this.firstMove(state + 1)), (move) =>
            this.step(move, this.otherEnd(move)),
          ),
        signal,
      );
    }
    // The lists have the moves that reach each state, so those that leave one must be searched for.
    const leaving: number[] = [];
    const ifLeaving = (move: number) => (this.otherEnd(move) === state ? move : -1);
    for await (const moves of this.scan(0, this.header.moves, ifLeaving, signal)) {
      for (const move of moves) if (move >= 0) leaving.push(move);
    }
    const { rankBytes } = this.header;
    const ranked = (move: number) =>
      [
        this.file.uint(this.layout.ranks + rankBytes * move, rankBytes),
        this.step(move, this.#listOf(move)),
      ] as const;
    const steps = await this.run(() => mapTogether(leaving, ranked), signal);
    return steps.sort((one, other) => one[0] - other[0]).map(([, step]) => step);
  }

  nameOf(move: number): string | null {
    if (this.header.names === 0) return null;
    const { names, nameBytes, nameBounds, nameText } = this.layout;
    const name = this.file.uint(names + nameBytes * move, nameBytes);
    check(name < this.header.names, MALFORMED);
    return decodeText(this.file.text(nameBounds + 4 * name, nameText, this.header.nameTextBytes));
  }

  along(moves: number[]): number[] {
    return mapTogether([...this.#costDecimals.entries()], ([cost, decimals]) => {
      const offset = (move: number) => this.layout.secondCosts + 8 * (move * this.header.secondCosts + cost);
      const units = mapTogether(moves, (move) => BigInt(this.file.uint64(offset(move))));
      // The sum may pass 2^53, and is rounded only once.
      return Number(`${units.reduce((sum, more) => sum + more, 0n)}e-${decimals}`);
    });
  }

  stateAt(index: number): number {
    return index;
  }

  rootAt(row: number): number {
    if (this.header.listedRoots === 0) return row;
    const root = this.file.uint(this.layout.roots + 4 * row);
    check(root < this.header.states, MALFORMED);
    return root;
  }

  startingWith(
    prefix: string,
    limit: number,
    { ignoreCase = false, as, other }: CompletionOptions,
  ): number[] {
    const { coverage } = this.info;
    const isPartial = as !== undefined && coverage !== "whole";
    const root = isPartial && other !== undefined ? this.#labels.find(other) : undefined;
    const first = ([from, to]: Span) => {
      if (isPartial && coverage === `${as}s`) {
        const rows = range(this.#firstRow(from), Math.min(this.#firstRow(to), this.#firstRow(from) + limit));
        return rows.map((row) => this.rootAt(row));
      }
      if (root === undefined || this.rowOf(root) === undefined)
        return range(from, Math.min(to, from + limit));
      const found = [];
      const end = Math.min(to, from + MOST_TESTED_COMPLETIONS);
      for (let start = from; start < end && found.length < limit; start += COMPLETION_BATCH) {
        found.push(...this.#joinedTo(root, range(start, Math.min(end, start + COMPLETION_BATCH))));
      }
      return found.slice(0, limit);
    };
    const states = mapTogether(this.#labels.startingWith(prefix, ignoreCase), first).flat();
    if (!ignoreCase || this.header.labelKind !== "text") return states.slice(0, limit);
    const folded = mapTogether(states, (state) => [fold(String(this.spell(state))), state] as const);
    folded.sort(([one], [next]) => (one < next ? -1 : Number(one > next)));
    return folded.slice(0, limit).map(([, state]) => state);
  }

  ignoringCase(label: string): number[] {
    return this.#labels.startingWith(label.trim(), true, true).map(([state]) => state);
  }

  async randomPair(signal?: AbortSignal): Promise<[Label, Label] | null> {
    for (let draw = 0; draw < RANDOM_ROOTS; draw++) {
      const row = randomBelow(this.info.rows);
      const pair = await this.#pairWith(await this.run(() => this.rootAt(row), signal), undefined, signal);
      if (pair) return pair;
    }
    // Few pairs have a path. A move that ends at a root is one, whichever way the lists run.
    const { moves } = this.header;
    const start = randomBelow(moves);
    const ifAtRoot = (at: number) => (this.rowOf(this.otherEnd(at % moves)) === undefined ? -1 : at % moves);
    for await (const batch of this.scan(start, start + moves, ifAtRoot, signal)) {
      for (const move of batch.filter((found) => found >= 0)) {
        const [root, neighbour] = await this.run(
          () => [this.otherEnd(move), this.#listOf(move)] as const,
          signal,
        );
        if (root !== neighbour) return this.#pairWith(root, neighbour, signal);
      }
    }
    return null;
  }

  /** A pair that has a path: of `root` and one of a random run of states, or else of it and `neighbour`. */
  #pairWith(root: number, neighbour: number | undefined, signal?: AbortSignal) {
    const { states, rowsAreTargets } = this.header;
    const start = randomBelow(states);
    const drawn = range(start, start + Math.min(states, this.costsInAFetch)).map((state) => state % states);
    const place = Math.random();
    return this.run((): [Label, Label] | null => {
      const joined = this.#joinedTo(root, drawn).filter((state) => state !== root);
      const other = joined[Math.floor(place * joined.length)] ?? neighbour;
      if (other === undefined) return null;
      const [ofRoot = "", ofOther = ""] = mapTogether([root, other], (state) => this.spell(state));
      return rowsAreTargets ? [ofOther, ofRoot] : [ofRoot, ofOther];
    }, signal);
  }

  /** Those of `states` that have a path in the row of `root`. */
  #joinedTo(root: number, states: number[]): number[] {
    const costs = mapTogether(states, (state) =>
      this.header.rowsAreTargets ? this.cost(state, root) : this.cost(root, state),
    );
    return states.filter((_, at) => costs[at]);
  }

  /** The row of `state`, if it is a root. */
  protected rowOf(state: number): number | undefined {
    const { listedRoots } = this.header;
    if (listedRoots === 0) return state;
    const row = this.#firstRow(state);
    return row < listedRoots && this.rootAt(row) === state ? row : undefined;
  }

  #firstRow(least: number): number {
    return firstWhere(this.header.listedRoots, (row) => this.rootAt(row) >= least);
  }

  /** The first move in the list of `state`: that of the moves into it, or under targets out of it. */
  protected firstMove(state: number): number {
    const move = this.file.uint(this.layout.first + 4 * state);
    check(move <= this.header.moves, MALFORMED);
    return move;
  }

  /** The state whose list has `move`. */
  #listOf(move: number): number {
    return firstWhere(this.header.states - 1, (state) => this.firstMove(state + 1) > move);
  }

  /** The end of `move` that is not the state whose list has it. */
  protected otherEnd(move: number): number {
    const { ends, endBytes } = this.layout;
    const state = this.file.uint(ends + endBytes * move, endBytes);
    check(state < this.header.states, MALFORMED);
    return state;
  }

  protected step(move: number, to: number): Step<number> {
    const units = this.header.isWeighted ? Number(this.file.uint64(this.layout.weights + 8 * move)) : 1;
    return { move, to, units };
  }

  /** The cost in the cell or entry at `offset`, less the bits of a slot below it or of a hub above it. */
  protected costAt(bytes: Uint8Array, offset: number, bitsBelow: number, bitsAbove: number): Cost {
    const { cellBytes, freeBits } = this.header;
    const word = (at: number) => {
      const bits = uintAt(bytes, offset + at, Math.min(cellBytes, 4));
      return at + 4 < cellBytes ? bits : (bits << bitsAbove) >>> bitsAbove;
    };
    if (cellBytes <= 4 && freeBits === 0) return { units: word(0) >>> bitsBelow, freeMoves: 0 };
    // Scaling by a power of two is exact, and the words have no bit in common.
    const unit = 2 ** (bitsBelow + freeBits);
    let [units, rest] = [0, 0];
    for (let at = 0; at < cellBytes; at += 4) {
      const value = word(at) * 256 ** at;
      units += Math.floor(value / unit);
      rest += value % unit;
    }
    return { units, freeMoves: Math.floor(rest / 2 ** bitsBelow) };
  }
}
