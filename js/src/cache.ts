// A bounded cache of checked blocks.
//
// Look-ups are plain functions that read from this cache, so a warm one never waits. One that lacks
// a block throws `MissingBlocks`; `run` then fetches it and calls the function again.

/** Browsers fail when a page has too many requests under way. */
const MOST_PARALLEL_FETCHES = 64;

/** It is no `Error`, since a stack trace would cost more than the look-up. */
class MissingBlocks {
  constructor(readonly keys: Iterable<number>) {}
}

interface SharedFetch {
  bytes: Promise<Uint8Array>;
  controller: AbortController;
  waiters: number;
}

/** As `items.map(read)`, but the blocks that the reads lack are fetched together. */
export function mapTogether<T, R>(items: readonly T[], read: (item: T) => R): R[] {
  const results: R[] = [];
  let missing: Set<number> | undefined;
  for (const item of items) {
    try {
      results.push(read(item));
    } catch (error) {
      if (!(error instanceof MissingBlocks)) throw error;
      missing ??= new Set();
      for (const key of error.keys) missing.add(key);
    }
  }
  if (missing) throw new MissingBlocks(missing);
  return results;
}

/** Settles as `promise` does, or as soon as `signal` aborts. */
export function abortable<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => {
      reject(signal.reason as Error);
    };
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void promise.then(resolve, reject).finally(() => {
      signal.removeEventListener("abort", abort);
    });
  });
}

export class BlockCache {
  readonly #blocks = new Map<number, { bytes: Uint8Array; wasUsed: boolean }>();
  readonly #fetches = new Map<number, SharedFetch>();
  /** What the running look-up has fetched. It keeps them, so that it ends however small the cache is. */
  #pinned: Map<number, Uint8Array> | undefined;
  #bytes = 0;

  constructor(
    private readonly mostBytes: number,
    private readonly load: (key: number, signal: AbortSignal) => Promise<Uint8Array>,
    private readonly beforeLookUp: (() => void) | undefined,
  ) {}

  /** The block. Only a function that `run` calls may ask. */
  get(key: number): Uint8Array {
    const block = this.#blocks.get(key);
    if (block) block.wasUsed = true;
    const bytes = block?.bytes ?? this.#pinned?.get(key);
    if (!bytes) throw new MissingBlocks([key]);
    return bytes;
  }

  /** Calls `lookUp` until it has every block that it needs. */
  async run<T>(lookUp: () => T, signal?: AbortSignal): Promise<T> {
    let pinned: Map<number, Uint8Array> | undefined;
    for (;;) {
      signal?.throwIfAborted();
      this.beforeLookUp?.();
      let keys;
      try {
        this.#pinned = pinned;
        return lookUp();
      } catch (error) {
        if (!(error instanceof MissingBlocks)) throw error;
        keys = [...error.keys];
      } finally {
        this.#pinned = undefined;
      }
      pinned ??= new Map();
      while (keys.length > 0) {
        await this.#fetchInto(pinned, keys.splice(0, MOST_PARALLEL_FETCHES), signal);
      }
    }
  }

  /** Joins the fetches that are under way, and starts the rest. One stops when nobody waits for it. */
  async #fetchInto(pinned: Map<number, Uint8Array>, keys: number[], signal?: AbortSignal): Promise<void> {
    const fetches = keys.map((key) => [key, this.#fetches.get(key) ?? this.#start(key)] as const);
    const arrivals = fetches.map(async ([key, fetch]) => {
      fetch.waiters++;
      pinned.set(key, await fetch.bytes);
    });
    try {
      await abortable(Promise.all(arrivals), signal);
    } finally {
      for (const [key, fetch] of fetches) {
        if (--fetch.waiters > 0) continue;
        this.#fetches.delete(key);
        if (!pinned.has(key)) fetch.controller.abort();
      }
    }
  }

  #start(key: number): SharedFetch {
    const controller = new AbortController();
    const bytes = this.load(key, controller.signal).then((loaded) => this.#keep(key, loaded));
    const fetch = { bytes, controller, waiters: 0 };
    this.#fetches.set(key, fetch);
    return fetch;
  }

  /** Makes room by dropping the oldest blocks, but gives each that was used since a second chance. */
  #keep(key: number, bytes: Uint8Array): Uint8Array {
    if (this.#blocks.has(key)) return bytes;
    this.#blocks.set(key, { bytes, wasUsed: true });
    this.#bytes += bytes.length;
    if (this.#bytes <= this.mostBytes) return bytes;
    for (const [oldKey, block] of this.#blocks) {
      this.#blocks.delete(oldKey);
      if (block.wasUsed) this.#blocks.set(oldKey, { bytes: block.bytes, wasUsed: false });
      else this.#bytes -= block.bytes.length;
      if (this.#bytes <= this.mostBytes) break;
    }
    return bytes;
  }
}
