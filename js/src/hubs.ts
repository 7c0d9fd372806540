// A table of hub lists: a pair's cost is the least sum over the hubs that its two lists share.

import { firstWhere, uintAt } from "./bytes.js";
import { mapTogether } from "./cache.js";
import { check, MALFORMED } from "./error.js";
import { Graph } from "./graph.js";
import { BROKEN_PATH, type Cost, type Needed, type Step } from "./pathfinder.js";

export class Hubs extends Graph {
  protected readonly costsInAFetch = 16;

  cost(source: number, target: number): Cost | null {
    if (source === target) return { units: 0, freeMoves: 0 };
    const { hubLists, states, cellBytes, slotBits: hubBits } = this.header;
    const lists = mapTogether([source, hubLists - states + target], (list) => this.#list(list));
    const [from, to] = lists as [Uint8Array, Uint8Array];
    const hubAt = (list: Uint8Array, at: number) => uintAt(list, at + cellBytes - 4) >>> (32 - hubBits);
    let least: Cost | null = null;
    for (let inFrom = 0, inTo = 0; inFrom < from.length && inTo < to.length;) {
      const order = hubAt(from, inFrom) - hubAt(to, inTo);
      if (order === 0) {
        const [there, onwards] = [this.costAt(from, inFrom, 0, hubBits), this.costAt(to, inTo, 0, hubBits)];
        const sum = { units: there.units + onwards.units, freeMoves: there.freeMoves + onwards.freeMoves };
        if (!least || (sum.units - least.units || sum.freeMoves - least.freeMoves) < 0) least = sum;
      }
      if (order <= 0) inFrom += cellBytes;
      if (order >= 0) inTo += cellBytes;
    }
    check(!least || least.units + least.freeMoves > 0, BROKEN_PATH);
    return least;
  }

  /** A path reads moves all over the index, so a small index is fetched whole and not a round trip at a time. */
  override async walk(source: number, target: number, needed: Needed, signal?: AbortSignal) {
    if (needed !== "first") await this.file.fetchIndexIfSmall(signal);
    return super.walk(source, target, needed, signal);
  }

  protected override choose(moves: Step<number>[], left: Cost, before: number, target: number) {
    const mayEnter = mapTogether(moves, ({ to }) => to === target || !this.#isZone(to));
    const allowed = moves.filter((_, at) => mayEnter[at]);
    return super.choose(allowed, left, before, target);
  }

  #isZone(state: number): boolean {
    const zone = (at: number) => this.file.uint(this.layout.zones + 4 * at);
    const at = firstWhere(this.header.zones, (place) => zone(place) >= state);
    return at < this.header.zones && zone(at) === state;
  }

  #list(list: number): Uint8Array {
    const { cellBytes, entries } = this.header;
    const bounds = this.layout.listBounds + 4 * list;
    const [start, end] = [this.file.uint(bounds), this.file.uint(bounds + 4)];
    check(start < end && end <= entries, MALFORMED);
    return this.file.body(start * cellBytes, (end - start) * cellBytes);
  }
}
