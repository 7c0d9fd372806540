"""Puzzles too large for a whole table: searches with none, and partial tables."""

import json
import random
from collections.abc import Callable
from functools import partial
from math import isqrt
from pathlib import Path
from tempfile import NamedTemporaryFile

from puzzles import register
from timing import (
    HOPQ,
    HOPTABLE,
    RELEASE,
    SEARCH,
    Command,
    heading,
    ms,
    plain_write,
    race,
    report,
    report_times,
)

LADDER = RELEASE / "examples" / "peer-ladder"


def primes_of(digits: int) -> list[int]:
    numbers = range(10 ** (digits - 1), 10**digits)
    return [n for n in numbers if all(n % d for d in range(2, isqrt(n) + 1))]


def printed(command: Command, folder: Path) -> str:
    Command(command.words, stdin=command.stdin, stdout=folder / "printed")()
    return (folder / "printed").read_text()


def peak_mb(command: Command) -> float:
    """All the memory of a process at its most, however briefly it runs. It needs GNU time."""
    with NamedTemporaryFile("r") as kilobytes:
        timed = ["time", "-f", "%M", "-o", kilobytes.name, *command.words]
        Command(timed, stdout=command.stdout)()
        return int(kilobytes.read()) * 1024 / 1e6


def lengths(answers: str, show: str) -> list[object]:
    """What any right answers have in common. The rival need not find the first shortest path."""
    measures: dict[str, Callable[[str], int]] = {"distance": int, "moves": len}
    measure = measures.get(show, lambda line: len(line.split()))
    return [line if line == "Impossible" else measure(line) for line in answers.splitlines()]


def no_table(disk: Path, _ram: Path) -> None:
    heading("Queries with no table")
    rng, queries = random.Random(1), disk / "large.in"
    puzzles = (("dslr-5", list(range(10**5)), "moves"), ("primes-6", primes_of(6), "path"))
    for puzzle, states, long_answer in puzzles:
        pairs = "".join(f"{rng.choice(states)} {rng.choice(states)}\n" for _ in range(10**4))
        queries.write_text(f"{10**4}\n{pairs}")
        for show in ("distance", long_answer):
            solve = [HOPTABLE, "solve", puzzle, queries, "--show", show]
            rival = Command([SEARCH, puzzle, "bidirectional", show], stdin=queries)
            jobs = [Command(solve), Command([*solve, "--threads", 1]), rival]
            if lengths(printed(jobs[0], disk), show) != lengths(printed(rival, disk), show):
                raise SystemExit(f"the two searches disagree on {puzzle}")
            ours, alone, theirs = race(jobs, 11)
            report_times(f"{puzzle}, 10^4 × {show} / the tuned search", ours, theirs, most=1)
            report_times("the same, on one thread", alone, theirs)
    # The textbook search stops at its target, so the nearest pair is its best case.
    for name, pair in (("farthest", (3038459, 7755547)), ("nearest", (1000003, 1000033))):
        solve = [HOPTABLE, "solve", "primes-7", *pair]
        jobs = [Command(solve), Command([LADDER, *pair])]
        if printed(jobs[0], disk) != printed(jobs[1], disk):
            raise SystemExit(f"the two searches disagree on {pair}")
        ours, theirs = race(jobs, 11)
        report_times(f"primes-7, a {name} pair / the textbook search", ours, theirs, most=1)
        report("the same: memory", peak_mb(jobs[0]), most=150, unit=" MB")
    through_a_hub(disk)


def through_a_hub(disk: Path) -> None:
    """A star with a query for each leaf. Ten times the leaves should take ten times as long."""
    rng, searches, look_ups = random.Random(2), [], []
    for leaves in (50_000, 5_000):
        edges, queries = disk / f"star-{leaves}.txt", disk / f"star-{leaves}.in"
        edges.write_text("".join(f"0 {leaf}\n" for leaf in range(1, leaves + 1)))
        pairs = ((leaf, rng.randint(1, leaves)) for leaf in range(1, leaves + 1))
        queries.write_text("".join(f"{source} {target}\n" for source, target in pairs))
        graph, table = ["--edges", edges, "--undirected"], edges.with_suffix(".hop")
        searches.append([HOPTABLE, "solve", *graph, queries])
        to_one = edges.with_suffix(".to-one")
        to_one.write_text("".join(f"{leaf} 1\n" for leaf in range(1, leaves + 1)))
        Command([HOPTABLE, "generate", *graph, "--targets", 1, "-o", table])()
        look_ups.append([HOPQ, table, to_one])
    for way, commands in (("no table", searches), ("a table", look_ups)):
        for flags in (["--show", "path"], ["--show", "count"], ["--show", "path", "--all"]):
            large, small = race([Command([*command, *flags]) for command in commands], 5)
            name = f"`{' '.join(flags)}` with {way}, a star of 50,000 / of 5,000"
            report_times(name, large, small, most=15)


def info_with_no_table(disk: Path, _ram: Path) -> None:
    heading("`info` with no table")

    def info(puzzle: str) -> Command:
        words = [HOPTABLE, "info", puzzle, "--json", "--dir", disk / "no-tables"]
        return Command(words, stdout=disk / f"{puzzle}.json")

    memory: list[float] = []
    [small] = race([info("primes-5")], 21)
    [large] = race([lambda: memory.append(peak_mb(info("primes-7")))], 1)
    five, seven = (json.loads((disk / f"primes-{digits}.json").read_text()) for digits in (5, 7))
    if (five["diameter"], seven["diameter"]) != (10, 14):
        raise SystemExit("the diameters are not the published ones")
    ratio = large / seven["states"] ** 2 / (small / five["states"] ** 2)
    report("time a pair, primes-7 / primes-5", ratio, f"{large:.0f} s and {ms(small)}", most=3)
    report("primes-7: memory", memory[0], most=2000, unit=" MB")


def grid_edges(states: int) -> list[tuple[int, int]]:
    side = isqrt(states)
    across = [(n, n + 1) for n in range(side * side) if (n + 1) % side]
    return across + [(n, n + side) for n in range(side * side - side)]


def partial_tables(disk: Path, ram: Path) -> None:
    heading("`--targets` on 10^6 states / on 10^5")
    shapes: dict[str, Callable[[int], list[tuple[int, int]] | list[tuple[str, str]]]] = {
        "register": register,
        "grid": grid_edges,
        "chain": lambda states: [(n, n + 1) for n in range(states - 1)],
    }
    for name, edges in shapes.items():
        jobs, flags = [], ["--directed" if name == "register" else "--undirected"]
        for states in (10**6, 10**5):
            path = disk / f"{name}-{states}.txt"
            path.write_text("".join(f"{source} {target}\n" for source, target in edges(states)))
            generate = [HOPTABLE, "generate", "--edges", path, *flags, "--targets", 0]
            jobs.append(Command([*generate, "-o", ram / "partial.hop", "--force"]))
        large, small = race(jobs, 5)
        report_times(name, large, small, most=15)
    (ram / "partial.hop").unlink()
    many_roots(disk, ram)


def many_roots(disk: Path, ram: Path) -> None:
    heading("A partial table of 1,000 roots")
    table, roots = ram / "partial.hop", disk / "roots.txt"
    clear = partial(table.unlink, missing_ok=True)
    for puzzle, states in (("dslr-5", list(range(10**5))), ("primes-6", primes_of(6))):
        roots.write_text("".join(f"{root}\n" for root in random.Random(3).sample(states, 1000)))
        for kind in ("targets", "sources"):
            generate = Command([HOPTABLE, "generate", puzzle, f"--{kind}-from", roots, "-o", table])
            generate()
            size = table.stat().st_size
            ours, write = race([generate, plain_write(table, size)], 5, clear)
            name = f"{puzzle}, {kind} / plain write of {size / 1e6:.0f} MB"
            report_times(name, ours, write, most=4 if kind == "targets" else 6)
            clear()
