"""Wrong: it takes moves to be reversible, so it searches from B and reads the way backwards."""


def solve(source: int, target: int) -> str:
    ways, queue = {source: ""}, [source]
    for value in queue:
        if value == target:
            break
        digits = str(value).zfill(4)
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
    print(solve(b, a)[::-1].translate(str.maketrans("LR", "RL")))
