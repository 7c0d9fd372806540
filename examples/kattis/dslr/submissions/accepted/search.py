"""A breadth-first search. It tries R before L, so its ties differ from the jury's."""


def solve(source: int, target: int) -> str:
    ways, queue = {source: ""}, [source]
    for value in queue:
        if value == target:
            break
        digits = str(value).zfill(4)
        moves = {
            "D": value * 2 % 10000,
            "S": (value - 1) % 10000,
            "R": int(digits[-1] + digits[:-1]),
            "L": int(digits[1:] + digits[0]),
        }
        for name, reached in moves.items():
            if reached not in ways:
                ways[reached] = ways[value] + name
                queue.append(reached)
    return ways[target]


for _ in range(int(input())):
    a, b = map(int, input().split())
    print(solve(a, b))
