"""A contestant's DSLR solution that tries its moves in reverse, so its ties differ from ours.

With the argument `no-zeros` it makes the classic mistake, and rotates without leading zeros.
"""

import sys


def solve(source, target, width):
    ways, queue = {source: ""}, [source]
    for value in queue:
        if value == target:
            return ways[value]
        digits = str(value).zfill(width)
        rotations = int(digits[-1] + digits[:-1]), int(digits[1:] + digits[0])
        for name, reached in zip(
            "RLSD", (*rotations, (value - 1) % 10_000, value * 2 % 10_000), strict=True
        ):
            if reached not in ways:
                ways[reached] = ways[value] + name
                queue.append(reached)
    return "Impossible"


for _ in range(int(input())):
    print(solve(*map(int, input().split()), width=0 if "no-zeros" in sys.argv else 4))
