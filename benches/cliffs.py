"""Weighted shapes on which the cost could grow far faster than the job. `growth.py` looks for more."""

import random
from collections.abc import Iterable
from pathlib import Path

from growth import grid
from timing import HOPTABLE, Command, heading, race, report_times


def graph(path: Path, edges: Iterable[tuple[int, int]], most: int = 99) -> list[object]:
    """Writes `edges` with random weights, and gives the arguments that read them."""
    draws = random.Random(1)
    path.write_text("".join(f"{a} {b} {draws.randint(1, most)}\n" for a, b in edges))
    return ["--edges", path, "--weighted", "--undirected"]


def generate(source: list[object], table: Path, *flags: object) -> Command:
    return Command([HOPTABLE, "generate", *source, *flags, "-o", table, "--force"])


def band(ram: Path) -> None:
    jobs = []
    for states in (6000, 2000):
        edges = ((a, b) for a in range(states) for b in range(a + 1, min(a + 41, states)))
        jobs.append(generate(graph(ram / f"band-{states}", edges), ram / "cliff.hop"))
    report_times("a band of 6,000 states / of 2,000", *race(jobs, 5), most=11)


def star(ram: Path) -> None:
    jobs, targets = [], ",".join(str(leaf) for leaf in range(1, 65))
    for leaves in (400_000, 40_000):
        source = graph(ram / f"star-{leaves}", ((0, leaf + 1) for leaf in range(leaves)))
        jobs.append(generate(source, ram / "cliff.hop", "--targets", targets))
    report_times("64 targets of a star of 400,000 / of 40,000", *race(jobs, 5), most=14)


def neighbours(ram: Path) -> None:
    edges, jobs = list(grid(400_000)), []
    source = graph(ram / "grid", edges)
    for count in (500, 1):
        queries = ram / f"neighbours-{count}"
        queries.write_text("".join(f"{a} {b}\n" for a, b in random.Random(2).sample(edges, count)))
        jobs.append(Command([HOPTABLE, "solve", *source, queries]))
    report_times("`solve` of 500 neighbours on a grid / of one", *race(jobs, 5), most=1.5)


def next_states(ram: Path) -> None:
    table = ram / "cliff.hop"
    generate(graph(ram / "chain", ((at, at + 1) for at in range(1499))), table)()
    export = [HOPTABLE, "export", table, "--format", "csv", "-o", "-"]
    jobs = [Command([*export, "--show", "next"]), Command(export)]
    report_times("`export --show next` of a chain / the plain export", *race(jobs, 5), most=2)


def steps(ram: Path) -> None:
    jobs = []
    for states in (30_000, 3000):
        edges, table = ram / "strides", ram / f"strides-{states}.hop"
        queries, answers = table.with_suffix(".in"), table.with_suffix(".out")
        rows = (f"{at} {at + by} {by}\n" for by in (1, 2) for at in range(states - by))
        edges.write_text("".join(rows))
        generate(["--edges", edges, "--weighted", "--directed"], table, "--targets", states - 1)()
        queries.write_text("".join(f"{source} {states - 1}\n" for source in range(10)))
        # Any number of steps from half the distance to all of it is right, but few are the table's own.
        answers.write_text("".join(f"{3 * states // 4}\n" for _ in range(10)))
        jobs.append(Command([HOPTABLE, "check", table, queries, answers, "--show", "steps"]))
    report_times("`check --show steps` on a chain of 30,000 / of 3,000", *race(jobs, 5), most=25)


def cliffs(_: Path, ram: Path) -> None:
    heading("Weighted shapes")
    for shape in (band, star, neighbours, next_states, steps):
        shape(ram)
    (ram / "cliff.hop").unlink()
