// A permutation puzzle: each state's distance to solved, at an index that is computed from its position.
// docs/format-puzzles.md describes the parts.

import { decodeText, uintAt } from "./bytes.js";
import { check, HoptableError, MALFORMED } from "./error.js";
import type { TableFile } from "./file.js";
import type { PuzzleHeader } from "./header.js";
import { type Cost, Pathfinder, randomBelow, range, type Step, Unknown } from "./pathfinder.js";
import { apply, inverse, type Points, readScramble } from "./scramble.js";
import type { Info, Label } from "./types.js";

const SOLVED = "solved";
const SCRAMBLE_LENGTH = 11;
/** A random scramble is drawn this many times, in search of one that is not solved. */
const MOST_DRAWS = 32;

interface PieceSet {
  /** The point of each place. Its stickers follow it. */
  places: number[];
  twists: number;
  stickers: number;
}

interface Level {
  radix: number;
  root: number;
  /** The last level has none. */
  transversals: Points[];
}

export class Puzzle extends Pathfinder<Points> {
  readonly info: Info;
  readonly #sets: PieceSet[];
  readonly #levels: Level[];
  readonly #nodes: Uint8Array;
  readonly #solved: Points;
  readonly #numbers: Points;
  readonly #moduli: Points;
  readonly #recolourings: Points[];
  readonly #scrambleMoves: Map<string, Points>;
  /** The moves of solutions, and their names. */
  readonly #moves: Points[];
  readonly #names: string[];

  constructor(
    file: TableFile,
    private readonly header: PuzzleHeader,
  ) {
    super(file);
    const { points, states, levels, scrambleMoves, moves } = header;
    const index = file.body(0, header.indexBytes);
    let at = 0;
    const bytes = (length: number) => {
      check(at + length <= index.length, MALFORMED);
      return index.subarray(at, (at += length));
    };
    const uint = (width = 4) => uintAt(bytes(width), 0, width);
    const array = () => Uint16Array.from({ length: points }, () => uint(2));
    const times = <T>(count: number, read: () => T) => {
      check(count <= index.length, MALFORMED);
      return range(0, count).map(read);
    };

    let point = 0;
    this.#sets = times(header.sets, () => {
      const [places, twists, stickers] = [uint(), uint(), uint()];
      check(point + places * (1 + stickers) <= points, MALFORMED);
      return { places: times(places, () => (point += 1 + stickers) - 1 - stickers), twists, stickers };
    });
    const roots = times(levels, () => ({ radix: uint(), root: uint() }));
    this.#nodes = bytes(20 * header.nodes);
    [this.#solved, this.#numbers, this.#moduli] = [array(), array(), array()];
    this.#recolourings = times(header.recolourings, array);
    const ofScrambles = times(scrambleMoves, array);
    this.#moves = times(moves, array);
    this.#levels = roots.map((level, depth) => ({
      ...level,
      transversals: times(depth + 1 < levels ? level.radix : 0, array),
    }));
    const names = decodeText(bytes(header.nameBytes)).split("\n").slice(0, -1);
    check(names.length === scrambleMoves + moves && !names.includes(""), MALFORMED);
    this.#scrambleMoves = new Map(ofScrambles.map((move, number) => [names[number] ?? "", move]));
    this.#names = names.slice(scrambleMoves);
    this.info = {
      puzzle: header.puzzle,
      format: header.format,
      layout: "distances",
      states,
      moves: states * moves,
      labels: "position",
      hasMoveNames: true,
      weighted: false,
      decimals: 0,
      zones: 0,
      along: [],
      coverage: "targets",
      rows: 1,
      rowsAre: "targets",
      fileBytes: file.layout.fileBytes,
    };
  }

  /** The position that `label` gives, coloured so that it has a state if any colouring has. */
  find(label: Label): Points | Unknown {
    const text = String(label).trim();
    if (text.toLowerCase() === SOLVED) return this.#solved;
    const isPosition =
      /^\d[\d ,+/]*$/.test(text) &&
      (/[,+/]/.test(text) || this.#sets.flatMap((set) => set.places).length === 1);
    let position: Points;
    try {
      position = isPosition
        ? this.#readPosition(text)
        : apply(this.#solved, readScramble(text, this.#scrambleMoves, this.header.points));
    } catch (error) {
      if (error instanceof Unknown) return error;
      throw error;
    }
    const coloured = this.#recolourings.map((colours) => apply(colours, position));
    return this.#orSolved(coloured.find((each) => this.#indexOf(each) !== undefined) ?? position);
  }

  spell(position: Points): string {
    const piece = (place: number, stickers: number) => {
      const colour = position[place] ?? 0;
      const twist = stickers && (position[place + 1] ?? 0) - colour - 1;
      return `${this.#numbers[colour] ?? 0}${twist > 0 ? `+${twist}` : ""}`;
    };
    return this.#sets
      .map(({ places, stickers }) => places.map((place) => piece(place, stickers)).join())
      .join("/");
  }

  successors(position: Points, signal?: AbortSignal): Promise<Step<Points>[]> {
    const step = (move: Points, number: number) => ({
      move: number,
      to: this.#orSolved(apply(position, move)),
      units: 1,
    });
    return this.run(() => this.#moves.map(step), signal);
  }

  cost(source: Points, target: Points): Cost | null {
    let position = source;
    if (!target.every((colour, point) => colour === this.#solved[point])) {
      const [sourceHasState, targetHasState] = [source, target].map(
        (end) => this.#indexOf(end) !== undefined,
      );
      if (sourceHasState !== targetHasState) return null;
      if (!targetHasState) throw this.#lacks("paths between positions that cannot be solved");
      if (!this.header.takesAnyTarget) throw this.#lacks(`paths to other targets than “${SOLVED}”`);
      // Renaming the pieces so that the target is solved keeps every path as it was.
      position = apply(apply(this.#solved, inverse(target)), source);
    }
    const units = this.#distance(position);
    return units === undefined ? null : { units, freeMoves: 0 };
  }

  nameOf(move: number): string | null {
    return this.#names[move] ?? null;
  }

  along(): number[] {
    return [];
  }

  stateAt(): never {
    throw this.#lacks("list of its positions");
  }

  rootAt(): Points {
    return this.#solved;
  }

  startingWith(): never {
    return this.stateAt();
  }

  ignoringCase(): Points[] {
    return [];
  }

  async randomPair(signal?: AbortSignal): Promise<[Label, Label] | null> {
    // Two powers of one move would be a single move.
    const stem = (name = "") => name.replace(/\d*'?$/, "");
    for (let draw = 0; draw < MOST_DRAWS; draw++) {
      const drawn: string[] = [];
      // A scramble that cannot vary, as of two moves by turns, at least varies in length.
      while (drawn.length < SCRAMBLE_LENGTH - (draw % SCRAMBLE_LENGTH)) {
        const others = this.#names.filter((name) => stem(name) !== stem(drawn.at(-1)));
        const names = others.length > 0 ? others : this.#names;
        drawn.push(names[randomBelow(names.length)] ?? "");
      }
      const scramble = drawn.join(" ");
      const distance = await this.run(() => {
        const position = this.find(scramble);
        return position instanceof Unknown ? 0 : this.#distance(position);
      }, signal);
      if (distance) return [scramble, SOLVED];
    }
    return null;
  }

  #readPosition(text: string): Points {
    const position = new Uint16Array(this.header.points);
    const lists = text.split("/");
    if (lists.length !== this.#sets.length) throw new Unknown(`it needs ${this.#sets.length} sets of pieces`);
    for (const [number, { places, twists, stickers }] of this.#sets.entries()) {
      const unused = places.map((place) => this.#solved[place] ?? 0);
      const pieces = lists[number]?.split(",") ?? [];
      const wrong = new Unknown(
        `set ${number + 1} does not have its own ${places.length} pieces, with twists below ${twists}`,
      );
      if (pieces.length !== places.length) throw wrong;
      for (const [at, place] of places.entries()) {
        const [, piece, twist = 0] = /^ *(\d+) *(?:\+ *(\d+) *)?$/.exec(pieces[at] ?? "") ?? [];
        const found = unused.findIndex((colour) => this.#numbers[colour] === Number(piece));
        if (found < 0 || Number(twist) >= twists) throw wrong;
        const [colour = 0] = unused.splice(found, 1);
        position[place] = colour;
        for (let sticker = 0; sticker < stickers; sticker++) {
          position[place + 1 + sticker] =
            colour + 1 + ((sticker + Number(twist)) % (this.#moduli[colour] ?? 1));
        }
      }
    }
    return position;
  }

  /** The place of `position` among the cells, if it can be solved. */
  #indexOf(position: Points): number | undefined {
    let index = 0;
    for (const { radix, root, transversals } of this.#levels) {
      let [node, digit] = [root, 0];
      const field = (number: number) => uintAt(this.#nodes, 20 * (node - 2) + 4 * number);
      while (node > 1) {
        const matches = position[field(0)] === field(1);
        const next = field(matches ? 3 : 2);
        if (matches) digit += field(4);
        check(next < node && node < this.header.nodes + 2, MALFORMED);
        node = next;
      }
      if (node === 0) return undefined;
      check(digit < radix, MALFORMED);
      index = index * radix + digit;
      const transversal = transversals[digit];
      if (transversal) position = apply(position, transversal);
    }
    check(index < this.header.states, MALFORMED);
    return index;
  }

  #distance(position: Points): number | undefined {
    const index = this.#indexOf(position);
    if (index === undefined) return undefined;
    const { cellBits, indexBytes } = this.header;
    const shift = (index * cellBits) % 8;
    const bytes = this.file.body(
      indexBytes + Math.floor((index * cellBits) / 8),
      Math.ceil((shift + cellBits) / 8),
    );
    return (uintAt(bytes, 0) >>> shift) & ((1 << cellBits) - 1);
  }

  /** Where moves can turn the whole puzzle, several states are solved, and one stands for them all. */
  #orSolved(position: Points): Points {
    return this.header.solvedStates > 1 && this.#distance(position) === 0 ? this.#solved : position;
  }

  #lacks(what: string): HoptableError {
    return new HoptableError("not-held", `the table of ${this.header.puzzle} has no ${what}`);
  }
}
