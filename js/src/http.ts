// Reads a URL by range requests, or whole where its host does not serve them properly.
//
// Most faults of a host pass. So a read is tried several times before it fails, and nothing that a
// failed attempt brought is kept.

import { compareBytes } from "./bytes.js";
import { abortable } from "./cache.js";
import { check, HoptableError } from "./error.js";
import { HEADER_BYTES, readHeader } from "./header.js";
import { checkLength, layOut } from "./layout.js";
import type { Source } from "./source.js";
import type { OpenOptions } from "./types.js";

const MOST_WHOLE_BYTES = 32 << 20;
const DEFAULT_TIMEOUT = 15_000;
/** The milliseconds before each further attempt, unless the host names a time. */
const PAUSES = [100, 400, 1600];
/** A host that asks for a longer pause is not waited for. */
const LONGEST_PAUSE = 30_000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
const SPOILS_RANGES = "compresses its replies or otherwise spoils their ranges";

/** A failure that is not a broken reply. It may say when to try again: never, if `pause` is infinite. */
class Refusal extends Error {
  constructor(
    readonly error: unknown,
    readonly pause?: number,
  ) {
    super();
  }
}

export class HttpSource implements Source {
  size: number | undefined;
  bytesFetched = 0;
  readonly #url: string;
  /** The start of the file, once it has been read. */
  #header: Uint8Array | undefined;
  #rangesWork = false;
  #whole: Uint8Array | undefined;

  constructor(
    url: string | URL,
    private readonly options: OpenOptions,
  ) {
    try {
      // The page's address may change later, and a relative URL would follow it.
      this.#url = new Request(url).url;
    } catch (cause) {
      const forNode = "location" in globalThis ? "" : ". To open a file, use openFile from hoptable/node";
      throw new HoptableError("host", `${String(url)} is not a URL that can be fetched${forNode}`, { cause });
    }
  }

  async read(offset: number, length: number, signal?: AbortSignal): Promise<Uint8Array> {
    let brokenReplies = 0;
    for (let attempt = 0; ; attempt++) {
      if (this.#whole) return this.#whole.subarray(offset, offset + length);
      // A compressed range fails in a different way in each browser, and looks like a lost
      // connection. So if ranges have only ever failed, the file is asked for whole.
      const asksWhole = !this.#rangesWork && brokenReplies >= 2;
      try {
        const bytes = await this.#watched(signal, (watched) => this.#try(offset, length, asksWhole, watched));
        this.#header ??= bytes.slice(0, HEADER_BYTES);
        return bytes;
      } catch (error) {
        signal?.throwIfAborted();
        const refusal = error instanceof Refusal ? error : undefined;
        if (!refusal) brokenReplies++;
        const pause = refusal?.pause ?? PAUSES[attempt] ?? 0;
        if (attempt === PAUSES.length || pause > LONGEST_PAUSE) throw refusal ? refusal.error : error;
        await sleep(pause, signal);
      }
    }
  }

  forget(): void {
    this.#whole = undefined;
  }

  /** Runs `work`, but stops it if nothing arrives, for it or for a request that it may be queued behind. */
  async #watched<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { timeout = DEFAULT_TIMEOUT } = this.options;
    const controller = new AbortController();
    let heard = this.bytesFetched;
    const timer = setInterval(
      () => {
        const silence = this.#fault(`sent nothing for ${timeout / 1000} seconds; try again`);
        if (heard === this.bytesFetched) controller.abort(new Refusal(silence, Infinity));
        heard = this.bytesFetched;
      },
      Math.min(timeout, 2 ** 31 - 1),
    );
    try {
      return await abortable(abortable(work(controller.signal), controller.signal), signal);
    } finally {
      clearInterval(timer);
      // This also ends a reply that was not read to its end.
      controller.abort();
    }
  }

  async #try(offset: number, length: number, asksWhole: boolean, signal: AbortSignal): Promise<Uint8Array> {
    const bytes = new Uint8Array(length);
    let [received, replies] = [0, 0];
    // A host may send less than was asked for, and is then asked for the rest.
    for (; received < length; replies++) {
      const from = offset + received;
      if (replies > 0 && from === this.size) break;
      const response = await this.#fetch(asksWhole ? "" : `bytes=${from}-${offset + length - 1}`, signal);
      if (response.status === 416) break;
      if (response.status !== 206) {
        const isCompressed = asksWhole || response.headers.has("Content-Encoding");
        const whole = await this.#download(response, isCompressed ? SPOILS_RANGES : "ignores range requests");
        return whole.subarray(offset, offset + length);
      }
      received += await this.#receive(response, from, bytes.subarray(received));
    }
    this.#rangesWork ||= received === length;
    // Pieces may come from two versions of the file, unless the header is still the same after them.
    if (replies > 1 && received === length && length > HEADER_BYTES) {
      const header = await this.#try(0, HEADER_BYTES, false, signal);
      check(
        compareBytes(header, this.#header ?? bytes.subarray(0, HEADER_BYTES)) === 0,
        "its header changed",
      );
    }
    return bytes.subarray(0, received);
  }

  /** Puts a partial reply into `room`, and gives its length. Another origin's headers may be hidden. */
  async #receive(response: Response, from: number, room: Uint8Array): Promise<number> {
    const spoilt = () => this.#fault(`${SPOILS_RANGES}; serve it uncompressed`);
    const [, first, total] = /(\d+)-\d+\/(\d+)?/.exec(response.headers.get("Content-Range") ?? "") ?? [];
    if (first !== undefined && Number(first) !== from) throw spoilt();
    let received = 0;
    for await (const chunk of this.#chunks(response)) {
      if (received + chunk.length > room.length) throw spoilt();
      room.set(chunk, received);
      received += chunk.length;
    }
    if (received === 0) throw spoilt();
    if (total && !response.headers.has("Content-Encoding")) this.size = Number(total);
    return received;
  }

  /** The whole table. Its header gives its length, so one that is too large is refused at once. */
  async #download(response: Response, fault: string): Promise<Uint8Array> {
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    const joined = async () => new Uint8Array(await new Blob(chunks).arrayBuffer());
    let received = 0;
    let layout;
    for await (const chunk of this.#chunks(response)) {
      chunks.push(chunk);
      received += chunk.length;
      if (received < HEADER_BYTES) continue;
      layout ??= this.#layOut(await joined());
      if (layout.fileBytes > MOST_WHOLE_BYTES) {
        const megabytes = Math.ceil(layout.fileBytes / 2 ** 20);
        const message = `the host of ${this.#url} ${fault}, and at ${megabytes} MB the table is over the limit of 32 MB for fetching it whole. Serve it uncompressed, from a host that honours Range`;
        // A cache may send the whole file only while it does not have it yet.
        throw new Refusal(new HoptableError("too-large", message));
      }
      if (received > layout.fileBytes) break;
    }
    const whole = await joined();
    checkLength(layout ?? this.#layOut(whole), received);
    this.size = received;
    return (this.#whole = whole);
  }

  /** The layout of the table that starts a whole reply. */
  #layOut(start: Uint8Array) {
    try {
      return layOut(readHeader(start));
    } catch (error) {
      if (!this.#header) throw new Refusal(error, Infinity);
      throw this.#fault("sent something else in the table's place, such as a sign-in page; try again");
    }
  }

  async *#chunks(response: Response): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    const reader = response.body?.getReader();
    if (!reader) return;
    try {
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        this.bytesFetched += part.value.length;
        yield part.value;
      }
    } catch (cause) {
      throw new HoptableError("host", `the reply from ${this.#url} broke off; try again`, { cause });
    }
  }

  /** A reply that has the file, or a part of it, or says that the range is past its end. */
  async #fetch(range: string, signal: AbortSignal): Promise<Response> {
    let response;
    try {
      // A browser's cache may join the ranges of two versions of a file into one reply, and it
      // makes the requests for one URL wait for each other.
      const headers = { ...this.options.headers, ...(range && { Range: range }) };
      response = await fetch(this.#url, { headers, cache: "no-store", signal });
    } catch (cause) {
      throw new HoptableError("host", await this.#whyNoReply(signal), { cause });
    }
    const { ok, status, headers } = response;
    if (ok || status === 416) return response;
    const mayPass = PASSING_STATUSES.includes(status);
    const advice = mayPass ? "try again later" : "check the URL, and that the file is public";
    const error = new HoptableError("host", `the host answered ${status} for ${this.#url}; ${advice}`);
    throw new Refusal(error, mayPass ? pauseOf(headers.get("Retry-After")) : Infinity);
  }

  /** A browser tells no missing header from a dead host, but a request that needs no CORS does. */
  async #whyNoReply(signal: AbortSignal): Promise<string> {
    const probe = await fetch(this.#url, { method: "HEAD", mode: "no-cors", signal }).catch(() => undefined);
    if (probe?.type === "opaque" && !this.#header) {
      return `the host of ${this.#url} does not let other sites read it (CORS). Have it send Access-Control-Allow-Origin and allow the Range header, or put the table on this site`;
    }
    return `could not fetch ${this.#url}; check the URL and the connection`;
  }

  #fault(what: string): HoptableError {
    return new HoptableError("host", `the host of ${this.#url} ${what}`);
  }
}

/** The milliseconds that a `Retry-After` asks for, in seconds or by a date. */
function pauseOf(retryAfter: string | null): number | undefined {
  if (!retryAfter) return undefined;
  const pause = /^[\d.]+$/.test(retryAfter) ? 1000 * Number(retryAfter) : Date.parse(retryAfter) - Date.now();
  return Number.isNaN(pause) ? undefined : Math.max(pause, 0);
}

async function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  let timer;
  try {
    await abortable(new Promise((resolve) => (timer = setTimeout(resolve, milliseconds))), signal);
  } finally {
    clearTimeout(timer);
  }
}
