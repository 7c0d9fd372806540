"""Graphs for the benchmark and the interoperability tests, built without hoptable."""

import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from math import isqrt
from pathlib import Path
from string import ascii_lowercase

WORD_LIST = Path("/usr/share/dict/american-english")

Edges = list[tuple[str, str]]


def dslr() -> Edges:
    def moves(n: int) -> list[int]:
        digits = f"{n:04}"
        return [
            2 * n % 10_000,
            (n - 1) % 10_000,
            int(digits[1:] + digits[0]),
            int(digits[3] + digits[:3]),
        ]

    return [(str(n), str(to)) for n in range(10_000) for to in moves(n)]


def ladder(words: Iterable[str]) -> Edges:
    """Each word has an edge to itself too, so that those with no neighbour are not lost."""
    groups = defaultdict(list)
    for word in sorted(set(words)):
        for place in range(len(word)):
            groups[word[:place], word[place + 1 :]].append(word)
    return sorted({(a, b) for group in groups.values() for a in group for b in group})


def primes(digits: int) -> Edges:
    numbers = range(10 ** (digits - 1), 10**digits)
    return ladder(str(n) for n in numbers if n > 1 and all(n % d for d in range(2, isqrt(n) + 1)))


def words(length: int) -> list[str]:
    listed = WORD_LIST.read_text(encoding="utf-8").lower().split()
    return sorted({word for word in listed if len(word) == length and word.isalpha()})


def lock() -> Edges:
    """Four wheels, each turned one notch either way."""
    codes = [f"{n:04}" for n in range(10_000)]
    turns = [(wheel, turn) for wheel in range(4) for turn in (1, -1)]
    return [
        (code, f"{code[:at]}{(int(code[at]) + turn) % 10}{code[at + 1 :]}")
        for code in codes
        for at, turn in turns
    ]


def grid() -> Edges:
    """100 by 100 squares, a fifth of them walls."""
    rng = random.Random(1)
    free = {(row, column) for row in range(100) for column in range(100) if rng.random() >= 0.2}
    steps = [
        ((r, c), (r + dr, c + dc))
        for r, c in sorted(free)
        for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0))
    ]
    return [(str(100 * a[0] + a[1]), str(100 * b[0] + b[1])) for a, b in steps if b in free]


def chain() -> Edges:
    return [(str(a), str(b)) for n in range(4999) for a, b in ((n, n + 1), (n + 1, n))]


def register(states: int) -> Edges:
    """A puzzle like DSLR in any size, with one-byte cells."""
    return [
        (str(n), str(to % states)) for n in range(states) for to in (2 * n, n - 1, 7 * n, n + 100)
    ]


def both_ways(pairs: Iterable[tuple[int, int]]) -> Edges:
    return [(str(a), str(b)) for pair in sorted(pairs) for a, b in (pair, pair[::-1])]


def social(states: int = 6000) -> Edges:
    """Each newcomer befriends a few of the popular, and friends of theirs. Hubs have a thousand."""
    rng = random.Random(2)
    friends: list[list[int]] = [[1], [0]]
    ends = [0, 1]
    for newcomer in range(2, states):
        chosen = {rng.choice(ends) for _ in range(6)} | {rng.randrange(min(newcomer, 6))}
        chosen |= {rng.choice(friends[friend]) for friend in sorted(chosen) for _ in range(2)}
        friends.append(sorted(chosen))
        for friend in friends[newcomer]:
            friends[friend].append(newcomer)
            ends += [friend, newcomer]
    label = rng.sample(range(states), states)
    return both_ways((label[a], label[b]) for a in range(states) for b in friends[a] if a < b)


def web(states: int = 9000) -> Edges:
    """Pages with long addresses. A third link to nothing, and many have no link to them."""
    rng = random.Random(3)
    sites = [f"https://www.site-{rng.getrandbits(32):08x}.example" for _ in range(states // 30)]
    pages = [f"{rng.choice(sites)}/articles/{rng.getrandbits(64):x}.html" for _ in range(states)]
    edges = [(pages[0], pages[1])]
    for page in pages:
        if rng.random() < 1 / 3:
            edges.append((rng.choice(edges)[0], page))
            continue
        for _ in range(1 + int(rng.expovariate(1 / 15))):
            edges.append((page, rng.choice(edges)[1] if rng.random() < 0.9 else rng.choice(pages)))
    return sorted(set(edges))


def encyclopedia(states: int = 4600, moves: int = 120_000) -> Edges:
    """Articles with long titles. Each links to many others, and mostly to the popular."""
    rng = random.Random(6)
    words = ["".join(rng.choices(ascii_lowercase, k=rng.randint(3, 10))) for _ in range(2000)]
    titles = [
        "_".join([*rng.choices(words, k=rng.randint(1, 4)), f"%28{number}%29"]).capitalize()
        for number in range(states)
    ]
    fame = list(accumulate(1 / (rank + 10) ** 0.9 for rank in range(states)))
    length = list(accumulate(rng.lognormvariate(0, 0.8) for _ in range(states)))
    links: set[tuple[str, str]] = set()
    while len(links) < moves:
        [source], [target] = (rng.choices(titles, cum_weights=odds) for odds in (length, fame))
        links.add((source, target))
    return sorted(links)


def road(side: int = 100) -> Edges:
    """Junctions of two to three streets on average, numbered district by district."""
    rng = random.Random(4)
    places = [(row, column) for row in range(side) for column in range(side)]
    order = sorted(places, key=lambda place: (place[0] // 20, place[1] // 20, rng.random()))
    label = {place: number for number, place in enumerate(order)}
    streets = [((r, c), to) for r, c in places for to in ((r + 1, c), (r, c + 1)) if to in label]
    return both_ways((label[a], label[b]) for a, b in streets if rng.random() < 0.68)


def dense(states: int) -> Edges:
    """Fifty random moves from each state."""
    rng = random.Random(5)
    return [(str(n), str(to)) for n in range(states) for to in rng.sample(range(states), 50)]


def lifelike() -> dict[str, Edges]:
    """Seeded graphs with the shapes of public ones."""
    return {"social": social(), "web": web(), "road": road()}


def edge_file(edges: Edges, path: Path) -> list[str]:
    """Writes `edges`, and gives the arguments with which `hoptable generate` reads them."""
    path.write_text("".join(f"{source} {target}\n" for source, target in edges), encoding="utf-8")
    return ["--edges", str(path)]


def users_puzzles(folder: Path) -> dict[str, tuple[Edges, list[str]]]:
    """Graphs of four shapes, each with its arguments for `hoptable generate`."""
    (folder / "words.txt").write_text("\n".join(words(5)), encoding="utf-8")
    puzzles = {"words": (ladder(words(5)), ["--words", str(folder / "words.txt")])}
    for name, edges in (("lock", lock()), ("grid", grid()), ("chain", chain())):
        puzzles[name] = (edges, edge_file(edges, folder / f"{name}.txt"))
    return puzzles
