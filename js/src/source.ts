// Where a table's bytes come from.

import { damaged } from "./error.js";

/** Anything that can give a range of a table's bytes. */
export interface Source {
  /**
   * The `length` bytes at `offset`, or fewer where the file ends. They must all come from one
   * version of the file. The reader keeps them, so do not reuse their buffer.
   */
  read(offset: number, length: number, signal?: AbortSignal): Bytes | Promise<Bytes>;
  /** The file's length, if it is known by the end of the first read. */
  readonly size?: number | undefined;
  /** The bytes fetched so far, if that may be more than was asked for. */
  readonly bytesFetched?: number;
  /** Called when bytes that it gave were wrong, so that it can drop any copy of them. */
  forget?(): void;
  /** Called before each look-up, even one that reads nothing. It throws if the file has changed. */
  check?(): void;
  /** Called by `Table.close`. */
  close?(): void | Promise<void>;
}

export type Bytes = ArrayBuffer | ArrayBufferView;

export function asUint8Array(bytes: Bytes): Uint8Array {
  if (!ArrayBuffer.isView(bytes)) return new Uint8Array(bytes);
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function memorySource(bytes: Bytes): Source {
  const whole = asUint8Array(bytes);
  return { size: whole.length, read: (offset, length) => whole.subarray(offset, offset + length) };
}

export function blobSource(blob: Blob): Source {
  const read = async (offset: number, length: number) => {
    try {
      return await blob.slice(offset, offset + length).arrayBuffer();
    } catch (cause) {
      // A browser refuses to read a file that has changed since it was chosen.
      throw damaged("its file can no longer be read", { cause });
    }
  };
  return { size: blob.size, read };
}
