// A table's bytes, each checked before it is used. After the index comes the body: cells, hub lists, or
// all of a puzzle.
//
// The file may be replaced between two reads. So all the blocks' checksums come in one read at
// opening, and are tied to the header. No block of another table can then pass for one of this.

import { uintAt } from "./bytes.js";
import { abortable, BlockCache, mapTogether } from "./cache.js";
import { crc32, crcJoiner } from "./crc.js";
import { check, HoptableError, MALFORMED } from "./error.js";
import { HEADER_BYTES, type Header, readHeader } from "./header.js";
import { BLOCK_BYTES, checkLength, type Layout, layOut, type Part } from "./layout.js";
import { asUint8Array, type Source } from "./source.js";

/** A smaller index comes whole, which takes less time than the round trips of a search in it. */
const MOST_WHOLE_INDEX_BYTES = 1 << 20;
/** With a guide to its labels, a search takes few round trips. */
const MOST_WHOLE_GUIDED_INDEX_BYTES = 1 << 18;
/** A larger one comes in pieces of several blocks, which saves a search its last round trips. */
const PIECE_BYTES = 4 * BLOCK_BYTES;
/** The largest index that is worth fetching whole for a path. */
const MOST_LATER_INDEX_BYTES = 8 << 20;
const MOST_OPENING_BYTES = 1 << 30;
const MOST_TEXT_BYTES = 1024;
/** The cache's keys from 0 up are blocks of the body, and those from -1 down are pieces of the index. */
const WHOLE_INDEX = -Infinity;

export class TableFile {
  readonly cache: BlockCache;
  readonly layout: Layout;
  #bytesRead: number;
  /** Those of the index's blocks, and then those of the body's. */
  readonly #checksums: Promise<Uint8Array>;
  /** The index, unless it is read in pieces. */
  #index: Uint8Array | undefined;

  private constructor(
    readonly source: Source,
    readonly header: Header,
    start: Uint8Array,
    private readonly cacheBytes: number,
    signal?: AbortSignal,
  ) {
    this.layout = layOut(header);
    this.#bytesRead = start.length;
    if (source.size !== undefined) checkLength(this.layout, source.size);
    this.cache = new BlockCache(
      cacheBytes,
      (key, signal) => this.#load(key, signal),
      source.check?.bind(source),
    );
    this.#checksums = this.#loadChecksums(start, signal);
  }

  static async open(source: Source, cacheBytes: number, signal?: AbortSignal): Promise<TableFile> {
    signal?.throwIfAborted();
    const start = asUint8Array(await abortable(Promise.resolve(source.read(0, BLOCK_BYTES, signal)), signal));
    const file = new TableFile(source, readHeader(start), start, cacheBytes, signal);
    // The parts that every first answer needs come in the same round trip as the checksums.
    const fetchParts = () => {
      if (!file.#opensWhole()) file.need(file.layout.firstNeeded);
    };
    await abortable(Promise.all([file.#checksums, file.cache.run(fetchParts, signal)]), signal);
    return file;
  }

  get bytesFetched(): number {
    return this.source.bytesFetched ?? this.#bytesRead;
  }

  async fetchIndexIfSmall(signal?: AbortSignal): Promise<void> {
    if (this.layout.padding > Math.min(MOST_LATER_INDEX_BYTES, this.cacheBytes / 2)) return;
    this.#index ??= await this.cache.run(() => this.cache.get(WHOLE_INDEX), signal);
  }

  /** The block that `row` has in `stripe`. A body that is not of cells is one long row. */
  block(row: number, stripe: number): Uint8Array {
    return this.cache.get(stripe * this.layout.rows + row);
  }

  /** The `length` bytes at `offset` in a body of one row. */
  body(offset: number, length: number): Uint8Array {
    return gather(offset, length, BLOCK_BYTES, (block) => this.cache.get(block));
  }

  /** Has each part of the index, from its first offset up to its second, fetched in one round trip. */
  need(parts: Part[]): void {
    if (this.#index) return;
    const pieces = [];
    for (const [start, end] of parts.filter(([start, end]) => start < end)) {
      for (let piece = pieceAt(start); piece <= pieceAt(end - 1); piece++) pieces.push(~piece);
    }
    mapTogether(pieces, (key) => this.cache.get(key));
  }

  /** The `length` bytes at `offset`, which are in the index. */
  bytes(offset: number, length: number): Uint8Array {
    const at = offset - HEADER_BYTES;
    if (this.#index) return this.#index.subarray(at, at + length);
    check(offset + length <= this.layout.padding, MALFORMED);
    return gather(at, length, PIECE_BYTES, (piece) => this.cache.get(~piece));
  }

  /** The integer of up to four bytes at `offset`, which is in the index. */
  uint(offset: number, width = 4): number {
    if (this.#index) return uintAt(this.#index, offset - HEADER_BYTES, width);
    return uintAt(this.bytes(offset, width), 0, width);
  }

  uint64(offset: number): number | bigint {
    const low = this.uint(offset);
    const high = this.uint(offset + 4);
    return high < 2 ** 21 ? high * 2 ** 32 + low : (BigInt(high) << 32n) + BigInt(low);
  }

  /** The text whose two bounds are at `bounds`, among the `textBytes` at `text`. */
  text(bounds: number, text: number, textBytes: number): Uint8Array {
    const start = this.uint(bounds);
    const end = this.uint(bounds + 4);
    check(start < end && end <= Math.min(textBytes, start + MOST_TEXT_BYTES), MALFORMED);
    return this.bytes(text + start, end - start);
  }

  #opensWhole(): boolean {
    const { indexBlocks, isGuided, padding } = this.layout;
    return (
      indexBlocks === 0 || padding <= (isGuided ? MOST_WHOLE_GUIDED_INDEX_BYTES : MOST_WHOLE_INDEX_BYTES)
    );
  }

  async #loadChecksums(start: Uint8Array, signal?: AbortSignal): Promise<Uint8Array> {
    const { header, layout } = this;
    const isWhole = this.#opensWhole();
    const from = isWhole ? 0 : layout.padding;
    if (layout.body - from > MOST_OPENING_BYTES) {
      const message =
        "opening the table would read over the limit of 1 GB; generate a partial table, with fewer rows";
      throw new HoptableError("too-large", message);
    }
    const bytes =
      isWhole && layout.body <= start.length
        ? start.subarray(0, layout.body)
        : await this.#read(from, layout.body - from, signal);
    const indexEnd = layout.checksums - from;
    const checksums = bytes.subarray(indexEnd);

    if (header.kind !== "puzzle") {
      const index = bytes.subarray(isWhole ? HEADER_BYTES : 0, indexEnd);
      check(
        crc32(index, isWhole ? 0 : this.#joined(checksums)) === header.indexChecksum,
        "its index does not match its checksum",
      );
    }
    if (isWhole) {
      this.#index = bytes.subarray(HEADER_BYTES, layout.padding);
      if (layout.indexBlocks > 0) this.#checkBlocks(this.#index, checksums, 0);
    }
    if (header.format >= 3) {
      check(crc32(checksums) === header.checksumOfChecksums, "its checksums do not match its header");
    }
    return checksums;
  }

  /** The checksum that the index has, without its padding, if each of its blocks matches its own. */
  #joined(checksums: Uint8Array): number {
    const last = this.layout.indexBlocks - 1;
    const join = crcJoiner(BLOCK_BYTES);
    let joined = 0;
    for (let block = 0; block < last; block++) joined = join(joined, uintAt(checksums, 4 * block));
    const joinLast = crcJoiner(this.layout.padding - HEADER_BYTES - last * BLOCK_BYTES);
    return joinLast(joined, uintAt(checksums, 4 * last));
  }

  async #load(key: number, signal: AbortSignal): Promise<Uint8Array> {
    const { rows, rowBytes, body, indexBlocks, padding } = this.layout;
    let offset, length, checksum;
    if (key >= 0) {
      const stripe = Math.floor(key / rows);
      length = Math.min(BLOCK_BYTES, rowBytes - stripe * BLOCK_BYTES);
      offset = body + stripe * rows * BLOCK_BYTES + (key % rows) * length;
      checksum = indexBlocks + key;
    } else {
      offset = HEADER_BYTES + (key === WHOLE_INDEX ? 0 : ~key * PIECE_BYTES);
      length = Math.min(key === WHOLE_INDEX ? Infinity : PIECE_BYTES, padding - offset);
      checksum = (offset - HEADER_BYTES) / BLOCK_BYTES;
    }
    const [bytes, checksums] = await Promise.all([this.#read(offset, length, signal), this.#checksums]);
    this.#checkBlocks(bytes, checksums, checksum);
    return bytes;
  }

  /** Checks the blocks of `bytes` against the checksums from number `first` on. */
  #checkBlocks(bytes: Uint8Array, checksums: Uint8Array, first: number): void {
    for (let block = 0; block * BLOCK_BYTES < bytes.length; block++) {
      const found = crc32(bytes.subarray(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES));
      this.#checkRead(
        found === uintAt(checksums, 4 * (first + block)),
        "a block does not match its checksum",
      );
    }
  }

  async #read(offset: number, length: number, signal?: AbortSignal): Promise<Uint8Array> {
    const bytes = asUint8Array(await this.source.read(offset, length, signal));
    this.#bytesRead += bytes.length;
    this.#checkRead(bytes.length === length, "it is cut short");
    return bytes;
  }

  #checkRead(holds: boolean, problem: string): void {
    if (!holds) this.source.forget?.();
    check(holds, problem);
  }
}

function pieceAt(offset: number): number {
  return Math.floor((offset - HEADER_BYTES) / PIECE_BYTES);
}

/** The `length` bytes at `offset` in a run of parts, each of which has `partBytes`. */
function gather(
  offset: number,
  length: number,
  partBytes: number,
  part: (at: number) => Uint8Array,
): Uint8Array {
  if (length === 0) return new Uint8Array();
  const first = Math.floor(offset / partBytes);
  const within = offset - first * partBytes;
  if (within + length <= partBytes) return part(first).subarray(within, within + length);
  const numbers = Array.from({ length: Math.ceil((within + length) / partBytes) }, (_, at) => first + at);
  const bytes = new Uint8Array(length);
  for (const [at, whole] of mapTogether(numbers, part).entries()) {
    const start = at * partBytes - within;
    bytes.set(whole.subarray(Math.max(-start, 0), length - start), Math.max(start, 0));
  }
  return bytes;
}
