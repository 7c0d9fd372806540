// What calls take and give.

/** What a state is called. A number past `Number.MAX_SAFE_INTEGER` is a `bigint`. */
export type Label = string | number | bigint;

export interface Options {
  /** Aborts the call, and each of its fetches that no other call waits for. */
  signal?: AbortSignal | undefined;
}

export interface OpenOptions extends Options {
  /** The most bytes of blocks to keep, beside what opening reads. The default is 32 MB. */
  cacheBytes?: number;
  /** Headers for each request to a URL, such as `Authorization`. */
  headers?: Record<string, string>;
  /** The milliseconds for which a host may send nothing before a call fails. The default is 15,000. */
  timeout?: number;
}

export interface CompletionOptions extends Options {
  ignoreCase?: boolean;
  /** The end of a pair that is being completed. A partial table then offers only what it has answers for. */
  as?: "source" | "target";
  /** The pair's other end, if it is known. */
  other?: Label | undefined;
}

/** The facts in a table's header. */
export interface Info {
  puzzle: string;
  format: number;
  layout: "cells" | "hubs" | "distances";
  states: number;
  moves: number;
  /** A permutation puzzle spells its states as positions, and also takes scrambles. */
  labels: "number" | "text" | "position";
  hasMoveNames: boolean;
  weighted: boolean;
  /** The most decimals that a weight has. */
  decimals: number;
  /** The number of states that a path may start or end at, but never passes through. */
  zones: number;
  /** The names of the second costs. */
  along: readonly string[];
  /** Which pairs it holds: all, those from its roots, or those to its roots. */
  coverage: "whole" | "sources" | "targets";
  /** The number of roots, each of which has a row. In a whole table every state is one. */
  rows: number;
  /** Whether `row` runs from its root, or to it. */
  rowsAre: "sources" | "targets";
  fileBytes: number;
}

export interface Move {
  /** The state that it reaches. */
  to: Label;
  /** `null` if the table's moves have no names. */
  name: string | null;
  /** 1 if the table has no weights. */
  weight: number;
}

export interface Route {
  distance: number;
  /** The states, with both ends. */
  path: Label[];
  /** The moves between them, each with the distance from the source once it is made. */
  moves: (Move & { distance: number })[];
  /** The sum of each second cost over the moves, if the table has any. */
  along?: Record<string, number>;
}
