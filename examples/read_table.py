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
TARGETS = 2


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def blocks(size: int) -> int:
    return -(-size // BLOCK)


class Table:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.data = data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        (version,) = self.words(8, 1)
        known = data[:8] == b"\x89HOP\r\n\x1a\n" and version in (1, 2)
        require(known, "not a table of format 1 or 2")
        require(zlib.crc32(data[:252]) == self.words(252, 1)[0], "the header is damaged")
        n, m, k, kind, label_bytes, name_bytes, self.width, self.slot_bits, _, checksum = (
            self.words(12, 10)
        )
        self.coverage, roots, rank_width = self.words(240, 3)
        if version == 1:
            rows, self.end_width, move_bytes = n, 4, 12 if k else 8
        else:
            name_width = (max(k - 1, 0).bit_length() + 7) // 8
            rows, self.end_width, move_bytes = roots, 3, 3 + rank_width + name_width

        labels = 256 + 4 * roots
        self.first = labels + (4 * (n + 1) if kind else 8 * n)
        self.ends = self.first + 4 * (n + 1)
        text = self.ends + m * move_bytes + 4 * (k + 1)
        padding = text + label_bytes + name_bytes
        index_sums = 0 if version == 1 else 4 * blocks(padding - 256)
        cell_sums = 4 * rows * blocks(n * self.width)
        self.cells = blocks(padding + index_sums + cell_sums) * BLOCK
        self.checksums = self.cells - cell_sums
        require(len(data) == self.cells + rows * n * self.width, "the length is wrong")
        # This reader takes the whole index, so it has no use for the checksums of its blocks.
        index = data[256 : self.checksums - index_sums]
        require(zlib.crc32(index) == checksum, "the index is damaged")

        self.roots = range(n) if version == 1 else self.words(256, roots)
        if kind:
            bounds = pairwise(self.words(labels, n + 1))
            self.labels = [data[text + low : text + high].decode() for low, high in bounds]
        else:
            self.labels = [str(label) for label in struct.unpack_from(f"<{n}Q", data, labels)]

    def words(self, offset: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}I", self.data, offset)

    def cell(self, row: int, column: int) -> int:
        rows = len(self.roots)
        stripe, within = divmod(column * self.width, BLOCK)
        size = min(BLOCK, len(self.labels) * self.width - stripe * BLOCK)
        start = self.cells + stripe * rows * BLOCK + row * size
        block = self.data[start : start + size]
        (checksum,) = self.words(self.checksums + 4 * (stripe * rows + row), 1)
        require(zlib.crc32(block) == checksum, "a block is damaged")
        return int.from_bytes(block[within : within + self.width], "little")

    def nearer(self, row: int, state: int) -> int:
        """The state that is one move nearer to the root of `row`."""
        slot = self.cell(row, state) % (1 << self.slot_bits)
        end = self.ends + (self.words(self.first + 4 * state, 1)[0] + slot) * self.end_width
        return int.from_bytes(self.data[end : end + self.end_width], "little")

    def path(self, source_label: str, target_label: str) -> list[str] | None:
        source, target = self.labels.index(source_label), self.labels.index(target_label)
        root, states = (target, [source]) if self.coverage == TARGETS else (source, [target])
        require(root in self.roots, "the table does not hold that pair")
        row = self.roots.index(root)
        cell = self.cell(row, states[0])
        if cell == 256**self.width - 1:
            return None
        for _ in range(min(cell >> self.slot_bits, len(self.labels))):
            states.append(self.nearer(row, states[-1]))
        require(states[-1] == root, "the table is malformed")
        if self.coverage != TARGETS:
            states.reverse()
        return [self.labels[state] for state in states]


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        print(*Table(sys.argv[1]).path(sys.argv[2], sys.argv[3]) or ["Impossible"])
    except (OSError, ValueError, IndexError, struct.error) as error:
        sys.exit(f"error: {error}")
