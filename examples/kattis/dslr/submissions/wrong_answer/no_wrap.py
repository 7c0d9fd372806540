"""Wrong: S does not take 0 to 9999."""


def solve(source: int, target: int) -> str:
    ways, queue = {source: ""}, [source]
    for value in queue:
        if value == target:
            break
        digits = str(value).zfill(4)
        moves = {
            "D": value * 2 % 10000,
            "S": max(value - 1, 0),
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
