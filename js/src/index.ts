// Shortest paths by look-up, from the tables that hoptable generates.

import { Cells } from "./cells.js";
import { TableFile } from "./file.js";
import { HttpSource } from "./http.js";
import { Hubs } from "./hubs.js";
import type { Pathfinder } from "./pathfinder.js";
import { Puzzle } from "./puzzle.js";
import { blobSource, type Bytes, memorySource, type Source } from "./source.js";
import { Table } from "./table.js";
import type { OpenOptions } from "./types.js";

export { type ErrorCode, HoptableError } from "./error.js";
export type { CompletionOptions, Info, Label, Move, OpenOptions, Options, Route } from "./types.js";
export type { Bytes, Source, Table };

const DEFAULT_CACHE_BYTES = 32 << 20;

/**
 * Opens a table from a URL, from bytes, from a `Blob` or from a source of your own.
 *
 * ```js
 * const table = await open("/dslr-4.hop");
 * await table.distance(1, 16); // 4
 * ```
 */
export async function open(
  input: string | URL | Bytes | Blob | Source,
  options: OpenOptions = {},
): Promise<Table> {
  const source = sourceOf(input, options);
  const file = await TableFile.open(source, options.cacheBytes ?? DEFAULT_CACHE_BYTES, options.signal);
  return new Table(await file.cache.run(() => pathfinderOf(file), options.signal));
}

function pathfinderOf(file: TableFile): Pathfinder {
  const { header } = file;
  if (header.kind === "puzzle") return new Puzzle(file, header);
  return header.kind === "hubs" ? new Hubs(file, header) : new Cells(file, header);
}

function sourceOf(input: string | URL | Bytes | Blob | Source, options: OpenOptions): Source {
  if (typeof input === "string" || input instanceof URL) return new HttpSource(input, options);
  if ("read" in input) return input;
  if ("byteLength" in input) return memorySource(input);
  if ("slice" in input) return blobSource(input);
  throw new TypeError("open takes a URL, bytes, a Blob, or an object with a read method");
}
