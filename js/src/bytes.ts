// Little-endian integers, UTF-8, and searches among them.

// A label may start with U+FEFF, which the default decoder would drop.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** The unsigned integer in the `width` bytes at `offset`. `width` is 0 to 4. */
export function uintAt(bytes: Uint8Array, offset: number, width = 4): number {
  if (width === 4) {
    const low = (bytes[offset] ?? 0) | ((bytes[offset + 1] ?? 0) << 8);
    return (low | ((bytes[offset + 2] ?? 0) << 16) | ((bytes[offset + 3] ?? 0) << 24)) >>> 0;
  }
  let value = 0;
  for (let at = offset + width - 1; at >= offset; at--) value = (value << 8) | (bytes[at] ?? 0);
  return value;
}

/** Compares as the table orders its texts: by their bytes, and not by UTF-16 as `<` does. */
export function compareBytes(one: Uint8Array, other: Uint8Array): number {
  const shared = Math.min(one.length, other.length);
  for (let at = 0; at < shared; at++) {
    const difference = (one[at] ?? 0) - (other[at] ?? 0);
    if (difference !== 0) return difference;
  }
  return one.length - other.length;
}

/** The first number below `count` for which `isPast` is true, or else `count`. */
export function firstWhere(count: number, isPast: (at: number) => boolean): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
