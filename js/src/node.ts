// Opens a table from a file, in Node.

import { fstatSync, readSync } from "node:fs";
import { type FileHandle, open as openHandle } from "node:fs/promises";

import { HoptableError, open, type OpenOptions, type Table } from "./index.js";

const HEADER_BYTES = 256;
/** A look at the file takes as long as many look-ups. Between two, checksums still keep out another table. */
const MILLISECONDS_BETWEEN_CHECKS = 1;

/** Opens the table at `path`, and reads its blocks as they are needed. Call `close` when you have finished. */
export async function openFile(path: string | URL, options?: OpenOptions): Promise<Table> {
  const handle = await openHandle(path);
  try {
    const [size, header] = [fstatSync(handle.fd).size, headerOf(handle)];
    let checkedAt = -Infinity;
    const checkNow = () => {
      if (fstatSync(handle.fd).size !== size || !headerOf(handle).equals(header)) {
        throw new HoptableError("damaged", "the table was overwritten while it was open; open it again");
      }
      checkedAt = performance.now();
    };
    const check = () => {
      if (handle.fd >= 0 && performance.now() - checkedAt >= MILLISECONDS_BETWEEN_CHECKS) checkNow();
    };
    const read = (offset: number, length: number) => readRange(handle, offset, length);
    const table = await open({ size, read, check, close: () => handle.close() }, options);
    // A file that is overwritten during a read gives bytes of both tables, which opening must not mix.
    checkNow();
    return table;
  } catch (error) {
    await handle.close();
    throw error;
  }
}

/** It has checksums of the rest, so no other table has the same. */
function headerOf(handle: FileHandle): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  readSync(handle.fd, header, 0, HEADER_BYTES, 0);
  return header;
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
