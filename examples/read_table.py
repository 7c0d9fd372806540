"""Reads a .hop table with the standard library alone, following docs/format.md.

Usage: python3 read_table.py TABLE SOURCE TARGET
Prints the distance and the path, or `Impossible`.
Labels must be spelled as the table spells them.
"""

import mmap
import struct
import sys
import zlib
from decimal import Decimal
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
        known = data[:8] == b"\x89HOP\r\n\x1a\n" and version in (1, 2, 3, 4)
        require(known, "not a table of format 1 to 4")
        require(zlib.crc32(data[:252]) == self.words(252, 1)[0], "the header is damaged")
        n, m, k, kind, label_bytes, name_bytes, self.width, self.slot_bits, _, checksum = (
            self.words(12, 10)
        )
        self.coverage, roots, rank_width = self.words(240, 3)
        has_weights, z, c, cost_bytes, self.lists, entries, guide_bytes = self.words(200, 7)
        self.is_weighted = version == 3 or has_weights == 1
        self.decimals, self.free_bits = self.words(228, 2)
        rows = 0 if self.lists else roots or n
        if version == 1:
            self.end_width, move_bytes = 4, 12 if k else 8
        else:
            name_width = (max(k - 1, 0).bit_length() + 7) // 8
            self.end_width, move_bytes = 3, 3 + rank_width + name_width

        labels = 256 + 4 * roots
        self.first = labels + (4 * (n + 1) if kind else 8 * n)
        self.ends = self.first + 4 * (n + 1)
        self.weights = self.ends + m * move_bytes
        text = self.weights + (8 * m if self.is_weighted else 0) + 4 * (k + 1)
        padding = zones = text + label_bytes + name_bytes
        if version == 4:
            guided = -(-n // 256)
            padding += 4 * z + 4 * c + 4 * (c + 1) + cost_bytes + 8 * m * c
            self.list_bounds = padding + (4 * (guided + 1) if kind else 8 * guided) + guide_bytes
            padding = self.list_bounds + (4 * (self.lists + 1) if self.lists else 0)
        index_sums = 0 if version == 1 else 4 * blocks(padding - 256)
        body_sums = 4 * (rows * blocks(n * self.width) + blocks(entries * self.width))
        self.body = blocks(padding + index_sums + body_sums) * BLOCK
        self.checksums = self.body - body_sums
        require(len(data) == self.body + (rows * n + entries) * self.width, "the length is wrong")
        # This reader takes the whole index, so it has no use for the checksums of its blocks.
        index = data[256 : self.checksums - index_sums]
        require(zlib.crc32(index) == checksum, "the index is damaged")

        self.roots = self.words(256, roots) or range(n)
        self.zones = set(self.words(zones, z))
        if kind:
            bounds = pairwise(self.words(labels, n + 1))
            self.labels = [data[text + low : text + high].decode() for low, high in bounds]
        else:
            self.labels = [str(label) for label in struct.unpack_from(f"<{n}Q", data, labels)]

    def words(self, offset: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}I", self.data, offset)

    def number(self, start: int, place: int, width: int) -> int:
        offset = start + place * width
        return int.from_bytes(self.data[offset : offset + width], "little")

    def block(self, number: int, offset: int, size: int) -> bytes:
        block = self.data[self.body + offset : self.body + offset + size]
        (checksum,) = self.words(self.checksums + 4 * number, 1)
        require(zlib.crc32(block) == checksum, "a block is damaged")
        return block

    def cell(self, row: int, column: int) -> int:
        rows = len(self.roots)
        stripe, within = divmod(column * self.width, BLOCK)
        size = min(BLOCK, len(self.labels) * self.width - stripe * BLOCK)
        block = self.block(stripe * rows + row, stripe * rows * BLOCK + row * size, size)
        return int.from_bytes(block[within : within + self.width], "little")

    def hub_list(self, number: int) -> dict[int, int]:
        """The cost of each hub."""
        start, end = (self.width * bound for bound in self.words(self.list_bounds + 4 * number, 2))
        for block in range(start // BLOCK, blocks(end)):
            self.block(block, block * BLOCK, BLOCK)
        offsets = range(self.body + start, self.body + end, self.width)
        entries = (self.number(offset, 0, self.width) for offset in offsets)
        return dict(divmod(entry, 1 << (8 * self.width - self.slot_bits)) for entry in entries)

    def cost_by_hubs(self, source: int, target: int) -> int | None:
        if source == target:
            return 0
        out, into = self.hub_list(source), self.hub_list(self.lists - len(self.labels) + target)
        return min((out[hub] + into[hub] for hub in out.keys() & into.keys()), default=None)

    def move(self, state: int, slot: int) -> tuple[int, int]:
        """The other end of a move in the list of `state`, and its cost."""
        move = self.number(self.first, state, 4) + slot
        weight = self.number(self.weights, move, 8) if self.is_weighted else 1
        return self.number(self.ends, move, self.end_width), max(weight << self.free_bits, 1)

    def path_by_cells(self, source: int, target: int) -> tuple[int, list[int]] | None:
        root, states = (target, [source]) if self.coverage == TARGETS else (source, [target])
        require(root in self.roots, "the table does not hold that pair")
        row = self.roots.index(root)
        cell = self.cell(row, states[0])
        if cell == 256**self.width - 1:
            return None
        total = left = cell >> self.slot_bits
        while left > 0:
            cost, slot = divmod(self.cell(row, states[-1]), 1 << self.slot_bits)
            require(cost == left, "the table is malformed")
            nearer, move_cost = self.move(states[-1], slot)
            states.append(nearer)
            left -= move_cost
        require(states[-1] == root, "the table is malformed")
        return total, states if self.coverage == TARGETS else states[::-1]

    def path_by_hubs(self, source: int, target: int) -> tuple[int, list[int]] | None:
        total = self.cost_by_hubs(source, target)
        if total is None:
            return None
        states, left = [source], total
        while states[-1] != target:
            first, end = self.words(self.first + 4 * states[-1], 2)
            for nearer, cost in (self.move(states[-1], slot) for slot in range(end - first)):
                may_enter = nearer == target or nearer not in self.zones
                if may_enter and self.cost_by_hubs(nearer, target) == left - cost:
                    break
            else:
                raise ValueError("the table is malformed")
            states.append(nearer)
            left -= cost
            require(len(states) <= len(self.labels), "the table is malformed")
        return total, states

    def answer(self, source_label: str, target_label: str) -> str:
        find = self.path_by_hubs if self.lists else self.path_by_cells
        found = find(self.labels.index(source_label), self.labels.index(target_label))
        if found is None:
            return "Impossible"
        cost, states = found
        distance = Decimal(cost >> self.free_bits).scaleb(-self.decimals).normalize()
        return f"{distance:f}\n" + " ".join(self.labels[state] for state in states)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        print(Table(sys.argv[1]).answer(sys.argv[2], sys.argv[3]))
    except (OSError, ValueError, IndexError, struct.error) as error:
        sys.exit(f"error: {error}")
