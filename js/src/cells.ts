// A table of cells: a row for each root, in which a state's cell has its cost and one move of its path.

import { uintAt } from "./bytes.js";
import { mapTogether } from "./cache.js";
import { check, HoptableError, quoted } from "./error.js";
import { Graph } from "./graph.js";
import { BLOCK_BYTES } from "./layout.js";
import { BROKEN_PATH, type Cost, type Needed, range, type Step } from "./pathfinder.js";

/** A walk fetches a row of up to this many blocks in one round trip, and of a longer one only what it meets. */
const MOST_PREFETCHED_BLOCKS = 64;

export class Cells extends Graph {
  protected readonly costsInAFetch = 4096;
  readonly #prefetched = this.layout.stripes > MOST_PREFETCHED_BLOCKS ? [] : range(0, this.layout.stripes);

  cost(source: number, target: number): Cost | null {
    const [root, state] = this.header.rowsAreTargets ? [target, source] : [source, target];
    const cost = this.#cost(this.#row(root), state);
    check(state !== root || cost?.units === 0, BROKEN_PATH);
    return cost;
  }

  /** Follows the cells' slots to the root, which is faster than trying each move. */
  override walk(source: number, target: number, needed: Needed, signal?: AbortSignal) {
    const { rowsAreTargets, slotBits, cellBytes, states } = this.header;
    const root = rowsAreTargets ? target : source;
    let mostSteps = Infinity;
    if (needed === (rowsAreTargets ? "first" : "last two")) mostSteps = rowsAreTargets ? 1 : 2;
    // These outlive a call that lacks a block, so the next goes on from where it stopped.
    const steps: Step<number>[] = [];
    let state = rowsAreTargets ? source : target;
    return this.run(() => {
      const row = this.#row(root);
      if (mostSteps > 1 && steps.length === 0)
        mapTogether(this.#prefetched, (stripe) => this.file.block(row, stripe));
      let left = this.#cost(row, state)?.units;
      if (left === undefined) return null;
      while (state !== root && steps.length < mostSteps) {
        const cell = uintAt(
          this.#block(row, state),
          (state * cellBytes) % BLOCK_BYTES,
          Math.min(cellBytes, 4),
        );
        const move = this.firstMove(state) + (cell & ((1 << slotBits) - 1));
        check(move < this.firstMove(state + 1) && steps.length < states, BROKEN_PATH);
        const nearer = this.otherEnd(move);
        const step = this.step(move, rowsAreTargets ? nearer : state);
        left -= step.units;
        // The next cell is not needed where the walk is cut short, and may be in another block.
        if (steps.length + 1 < mostSteps) check(this.#cost(row, nearer)?.units === left, BROKEN_PATH);
        steps.push(step);
        state = nearer;
      }
      check(state !== root || left === 0, BROKEN_PATH);
      return rowsAreTargets ? steps : steps.reverse();
    }, signal);
  }

  #row(root: number): number {
    const row = this.rowOf(root);
    if (row !== undefined) return row;
    const { rows } = this.info;
    const way = this.header.rowsAreTargets ? "to" : "from";
    const named = mapTogether(range(0, Math.min(rows, 5)), (at) => quoted(this.spell(this.rootAt(at))));
    const more = rows > named.length ? ` and ${rows - named.length} more` : "";
    const message = `this partial table has no paths ${way} ${quoted(this.spell(root))}, only those ${way} ${named.join(", ")}${more}`;
    throw new HoptableError("not-held", message);
  }

  #cost(row: number, state: number): Cost | null {
    const { cellBytes } = this.header;
    const block = this.#block(row, state);
    const offset = (state * cellBytes) % BLOCK_BYTES;
    let ones = 0;
    while (ones < cellBytes && block[offset + ones] === 255) ones++;
    return ones === cellBytes ? null : this.costAt(block, offset, this.header.slotBits, 0);
  }

  #block(row: number, state: number): Uint8Array {
    return this.file.block(row, Math.floor((state * this.header.cellBytes) / BLOCK_BYTES));
  }
}
