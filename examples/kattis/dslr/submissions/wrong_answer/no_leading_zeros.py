"""Wrong: it rotates without the leading zeros, so L takes 123 to 231."""


def solve(source: int, target: int) -> str:
    ways, queue = {source: ""}, [source]
    for value in queue:
        if value == target:
            break
        digits = str(value)
        moves = {
            "D": value * 2 % 10000,
            "S": (value - 1) % 10000,
            "L": int(digits[1:] + digits[0]),
            "R": int(digits[-1] + digits[:-1]),
        }
        for name, reached in moves.items():
            if reached not in ways:
                ways[reached] = ways[value] + name
                queue.append(reached)
    return ways.get(target, "")


for _ in range(int(input())):
    a, b = map(int, input().split())
    print(solve(a, b))
