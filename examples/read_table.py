"""Reads a .hop table with the standard library alone, following docs/format.md.

Usage: python3 read_table.py TABLE SOURCE TARGET
Prints the path, or `Impossible`. Labels must be spelled as the table spells them.
"""

import mmap
import struct
import sys
import zlib
from itertools import pairwise

BLOCK = 4096


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


class Table:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.data = data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        require(data[:12] == b"\x89HOP\r\n\x1a\n\x01\0\0\0", "not a table of format 1")
        require(zlib.crc32(data[:252]) == self.words(252, 1)[0], "the header is damaged")
        n, m, k, kind, label_bytes, name_bytes, self.width, self.slot_bits, _, checksum = (
            self.words(12, 10)
        )

        first = 256 + (4 * (n + 1) if kind else 8 * n)
        origin = first + 4 * (n + 1)
        text = origin + 4 * m * (3 if k else 2) + 4 * (k + 1)
        checksum_bytes = 4 * n * -(-n * self.width // BLOCK)
        self.cells = -(-(text + label_bytes + name_bytes + checksum_bytes) // BLOCK) * BLOCK
        self.checksums = self.cells - checksum_bytes
        require(len(data) == self.cells + n * n * self.width, "the length is wrong")
        require(zlib.crc32(data[256 : self.checksums]) == checksum, "the index is damaged")

        self.first, self.origin = self.words(first, n + 1), self.words(origin, m)
        if kind:
            bounds = pairwise(self.words(256, n + 1))
            self.labels = [data[text + low : text + high].decode() for low, high in bounds]
        else:
            self.labels = [str(label) for label in struct.unpack_from(f"<{n}Q", data, 256)]

    def words(self, offset: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}I", self.data, offset)

    def cell(self, source: int, target: int) -> int:
        n = len(self.labels)
        stripe, within = divmod(target * self.width, BLOCK)
        size = min(BLOCK, n * self.width - stripe * BLOCK)
        start = self.cells + stripe * n * BLOCK + source * size
        block = self.data[start : start + size]
        (checksum,) = self.words(self.checksums + 4 * (stripe * n + source), 1)
        require(zlib.crc32(block) == checksum, "a block is damaged")
        return int.from_bytes(block[within : within + self.width], "little")

    def path(self, source_label: str, target_label: str) -> list[str] | None:
        source, states = self.labels.index(source_label), [self.labels.index(target_label)]
        cell = self.cell(source, states[0])
        if cell == 256**self.width - 1:
            return None
        for _ in range(min(cell >> self.slot_bits, len(self.labels))):
            slot = self.cell(source, states[-1]) % (1 << self.slot_bits)
            states.append(self.origin[self.first[states[-1]] + slot])
        require(states[-1] == source, "the table is malformed")
        return [self.labels[state] for state in reversed(states)]


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        print(*Table(sys.argv[1]).path(sys.argv[2], sys.argv[3]) or ["Impossible"])
    except (OSError, ValueError, IndexError, struct.error) as error:
        sys.exit(f"error: {error}")
