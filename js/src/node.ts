// Opens a table from a file, in Node.

import { type FileHandle, open as openHandle } from "node:fs/promises";

import { HoptableError, open, type OpenOptions, type Table } from "./index.js";

const HEADER_BYTES = 256;

/** Opens the table at `path`, and reads its blocks as they are needed. Call `close` when you have finished. */
export async function openFile(path: string | URL, options?: OpenOptions): Promise<Table> {
  const handle = await openHandle(path);
  try {
    const { size } = await handle.stat();
    const read = (offset: number, length: number) => readRange(handle, offset, length);
    const header = await read(0, HEADER_BYTES);
    const table = await open({ size, read, close: () => handle.close() }, options);
    // A file that is overwritten during a read gives bytes of both tables, which opening must not mix.
    if (Buffer.compare(header, await read(0, HEADER_BYTES)) === 0) return table;
    throw new HoptableError("damaged", "the table was replaced while it was being opened; open it again");
  } catch (error) {
    await handle.close();
    throw error;
  }
}

async function readRange(handle: FileHandle, offset: number, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(length);
  let done = 0;
  while (done < length) {
    const { bytesRead } = await handle.read(bytes, done, length - done, offset + done);
    if (bytesRead === 0) break;
    done += bytesRead;
  }
  return bytes.subarray(0, done);
}
