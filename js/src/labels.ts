// A graph's labels, which ascend: spelling them, and finding a state by one or by its start.

import { compareBytes, decodeText, firstWhere } from "./bytes.js";
import { mapTogether } from "./cache.js";
import type { TableFile } from "./file.js";
import type { GraphHeader } from "./header.js";
import { type GraphLayout, GUIDE_STEP, type Part } from "./layout.js";
import { cases, fold, parseNumber, unguarded } from "./spelling.js";
import type { Label } from "./types.js";

const MOST_REMEMBERED = 1 << 14;
/** A text this long is no label however it is composed, and is not worth folding. */
const MOST_QUERY_LENGTH = 4096;
const encoder = new TextEncoder();

/** The states from the first up to the second. */
export type Span = [number, number];

/** A label as the table orders it. */
type Key = number | bigint | Uint8Array;

export class Labels {
  readonly #remembered = new Map<Label, number>();
  readonly #areNumbers: boolean;

  constructor(
    private readonly file: TableFile,
    private readonly header: GraphHeader,
    private readonly layout: GraphLayout,
  ) {
    this.#areNumbers = header.labelKind === "number";
  }

  spell(state: number): Label {
    const key = this.#key(state);
    return typeof key === "object" ? decodeText(key) : key;
  }

  find(label: Label): number | undefined {
    let state = this.#remembered.get(label);
    if (state !== undefined) return state;
    state = this.#search(label);
    if (state === undefined) return undefined;
    if (this.#remembered.size === MOST_REMEMBERED) this.#remembered.clear();
    this.#remembered.set(label, state);
    return state;
  }

  /** The states whose labels start with `prefix`. If `isWhole`, a text label must also end there. */
  startingWith(prefix: string, ignoresCase: boolean, isWhole = false): Span[] {
    const { states, labelKind } = this.header;
    if (this.#areNumbers) return isWhole ? [] : this.#numbersStartingWith(prefix);
    if (prefix.length > MOST_QUERY_LENGTH) return [];
    const text = this.#normalized(prefix);
    // Each letter is tried in each of its cases, and a start that no label has is dropped at once.
    const choices = ignoresCase && labelKind === "text" ? Array.from(text, cases) : [[text]];
    let found: [string, Span][] = [["", [0, states]]];
    for (const letters of choices) {
      const longer = found.flatMap(([start]) => letters.map((letter) => start + letter));
      found = mapTogether(longer, (start): [string, Span] => [start, this.#textsStartingWith(start)]);
      found = found.filter(([, [from, to]]) => from < to);
    }
    if (!isWhole) return found.map(([, span]) => span);
    return found
      .filter(([start, [from]]) => this.spell(from) === start)
      .map(([, [from]]) => [from, from + 1]);
  }

  #textsStartingWith(prefix: string): Span {
    const bytes = encoder.encode(prefix);
    // UTF-8 has no byte of 255.
    const [from = 0, to = 0] = mapTogether([bytes, Uint8Array.of(...bytes, 255)], (key) => this.#first(key));
    return [from, to];
  }

  #numbersStartingWith(prefix: string): Span[] {
    const { states } = this.header;
    if (prefix === "") return [[0, states]];
    if (prefix === "0") return [[0, this.#first(1)]];
    if (!/^[1-9]\d{0,19}$/.test(prefix)) return [];
    // The numbers that start with 12 are 12, 120 to 129, 1200 to 1299, and so on.
    const [digits, last] = [BigInt(prefix), this.#key(states - 1)];
    const scales = [];
    for (let scale = 1n; compare(digits * scale, last) <= 0; scale *= 10n) scales.push(scale);
    return mapTogether(scales, (scale) => [this.#first(digits * scale), this.#first((digits + 1n) * scale)]);
  }

  #search(label: Label): number | undefined {
    // Past 2^53 a number may have been rounded to another state's label.
    if (typeof label === "number" && label > Number.MAX_SAFE_INTEGER) return undefined;
    const text = String(label).trim();
    if (text.length > MOST_QUERY_LENGTH) return undefined;
    if (this.#areNumbers) {
      const number = typeof label === "string" ? parseNumber(text) : label;
      return typeof number === "bigint" || Number.isInteger(number) ? this.#with(number ?? 0) : undefined;
    }
    for (const spelling of new Set([String(label), text, unguarded(text)])) {
      const state =
        this.#with(encoder.encode(spelling)) ?? this.#with(encoder.encode(this.#normalized(spelling)));
      if (state !== undefined) return state;
    }
    return undefined;
  }

  #normalized(text: string): string {
    return this.header.labelKind === "folded" ? fold(text) : text.normalize();
  }

  #with(key: Key): number | undefined {
    const state = this.#first(key);
    return state < this.header.states && compare(this.#key(state), key) === 0 ? state : undefined;
  }

  /** The first state whose label is not below `least`, or else the number of states. */
  #first(least: Key): number {
    const { header, layout } = this;
    let [from, to] = [0, header.states];
    if (layout.guides > 0) {
      const guide = (at: number) => this.#keyIn(layout.guide, layout.guideText, header.guideTextBytes, at);
      from = GUIDE_STEP * firstWhere(layout.guides - 1, (at) => compare(guide(at + 1), least) > 0);
      to = Math.min(to, from + GUIDE_STEP);
      this.#fetchStates(from, to);
    }
    return from + firstWhere(to - from, (at) => compare(this.#key(from + at), least) >= 0);
  }

  /** Fetches these states' labels at once, and with them the bounds of the hub lists that will be wanted next. */
  #fetchStates(from: number, to: number): void {
    const { file, header, layout } = this;
    const width = this.#areNumbers ? 8 : 4;
    const parts: Part[] = [[layout.labels + width * from, layout.labels + width * to + 4]];
    for (let list = 0; list < header.hubLists; list += header.states) {
      parts.push([layout.listBounds + 4 * (list + from), layout.listBounds + 4 * (list + to + 1)]);
    }
    file.need(parts);
    if (this.#areNumbers) return;
    const text = (state: number) =>
      layout.labelText + Math.min(file.uint(layout.labels + 4 * state), header.labelTextBytes);
    file.need([[text(from), text(to)]]);
  }

  #key(state: number): Key {
    const { header, layout } = this;
    return this.#keyIn(layout.labels, layout.labelText, header.labelTextBytes, state);
  }

  #keyIn(labels: number, text: number, textBytes: number, at: number): Key {
    if (this.#areNumbers) return this.file.uint64(labels + 8 * at);
    return this.file.text(labels + 4 * at, text, textBytes);
  }
}

function compare(one: Key, other: Key): number {
  if (typeof one === "object" && typeof other === "object") return compareBytes(one, other);
  return one < other ? -1 : Number(one > other);
}
