"""Looks for cliffs: every command on each kind of table, at one size and at ten times that size."""

import math
import random
import resource
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import HOPQ, HOPTABLE, heading, ms, report

Edges = Iterator[tuple[int, int]]

ROOTS, QUERIES = 8, 200
ENGINES = ["plain", "lanes"]
# A time that grows this much faster than its job is a cliff, unless it is too short to tell.
CLIFF, NOTICEABLE_SECONDS = 2.5, 0.05
PATIENCE_SECONDS = 5


def grid(states: int) -> Edges:
    side = math.isqrt(states)
    yield from ((at, at + 1) for at in range(states - 1) if (at + 1) % side)
    yield from ((at, at + side) for at in range(states - side))


SHAPES: dict[str, Callable[[int], Edges]] = {
    "chain": lambda n: ((at, at + 1) for at in range(n - 1)),
    "band": lambda n: ((a, b) for a in range(n) for b in range(a + 1, min(a + 9, n))),
    "star": lambda n: ((0, at) for at in range(1, n)),
    "grid": grid,
    "tree": lambda n: (((at - 1) // 2, at) for at in range(1, n)),
    "dense": lambda n: ((a, b) for a in range(n) for b in range(a) if b == a - 1 or a * b % 7 < 3),
    "pieces": lambda n: ((at - at % 5, at) for at in range(n) if at % 5),
}

# Each kind's smaller number of states, and how `generate` makes it.
KINDS = {
    "cells": (150, "--layout cells"),
    "hubs": (150, "--layout hubs"),
    "sources": (4000, "--sources-from roots"),
    "targets": (4000, "--targets-from roots"),
    "no table": (400, ""),
}
DENSE_STATES = 40

# What each command's job grows with: the graph, the pairs held, a pass over the graph for each row,
# or the moves of the paths that are asked for. A command runs on a TABLE, on a GRAPH, or on EITHER.
COMMANDS = [
    ("rows", "generate GRAPH LAYOUT -o t --force"),
    ("pairs", "verify TABLE"),
    ("rows", "verify TABLE --deep"),
    ("rows", "info EITHER"),
    ("pairs", "plot TABLE -o png --force"),
    ("rows", "export TABLE --format npy -o npy --force"),
    ("graph", "export TABLE --format csv --sources-from roots --show next,steps -o -"),
    ("graph", "export TABLE --format matrix --targets-from roots --along km -o -"),
    ("rows", "cases EITHER -n 20 --hardest"),
    ("rows", "cases EITHER -n 20 --distance 0 --unique"),
    ("graph", "validate EITHER queries"),
    ("graph", "ASK queries"),
    ("graph", "ASK queries --show count"),
    ("paths", "ASK queries --show path,next,steps,along"),
    ("paths", "check EITHER queries out --show path,next,steps,along"),
]
PUZZLE_COMMANDS = [
    "generate --puzzle flips -o t --force",
    "info --puzzle flips",
    "info t",
    "verify t --deep",
    "plot t -o png --force",
    "export t --format csv -o /dev/null",
    "cases t -n 1000 --hardest",
    "cases t -n 1000 --distance 6 --unique",
    "cases t -n 1000",
    "validate t queries",
    "hopq t queries",
    "check t queries out",
]


def cpu_seconds(line: str, folder: Path, output: str = "scratch") -> float:
    """The CPU time of a whole process, which a busy machine changes least. It is infinite if the
    process outlasts our patience."""
    words = line.split()
    command = [str(HOPQ), *words[1:]] if words[0] == "hopq" else [str(HOPTABLE), *words]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with (folder / output).open("wb") as out:
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                stdout=out,
                stderr=subprocess.PIPE,
                timeout=PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return math.inf
    if done.returncode != 0:
        raise SystemExit(f"`{line}` failed in {folder}: {done.stderr.decode()}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@dataclass
class Subject:
    """A graph of one size, with its roots and queries, in a folder of its own."""

    folder: Path
    kind: str
    graph: str
    jobs: dict[str, int]

    @classmethod
    def make(cls, folder: Path, kind: str, shape: str, weighted: bool, times: int) -> "Subject":
        states = times * (DENSE_STATES if shape == "dense" else KINDS[kind][0])
        draws, edges = random.Random(1), list(SHAPES[shape](states))
        rows = (f"{a},{b},{draws.randint(1, 99)},{1 + a % 3}\n" for a, b in edges)
        roots = [states * place // ROOTS for place in range(ROOTS)]
        pairs = [(draws.choice(roots), draws.randrange(states)) for _ in range(QUERIES)]
        queries = (f"{b} {a}\n" if kind == "targets" else f"{a} {b}\n" for a, b in pairs)
        folder.mkdir(exist_ok=True)
        (folder / "edges").write_text("from,to,minutes,km\n" + "".join(rows))
        (folder / "roots").write_text("".join(f"{root}\n" for root in roots))
        (folder / "queries").write_text(f"{QUERIES}\n" + "".join(queries))
        weights = "--weight minutes" if weighted else "--ignore-weights"
        held, size = ROOTS if kind in ("sources", "targets") else states, states + 2 * len(edges)
        jobs = {"graph": size, "pairs": held * states + size, "rows": held * size}
        return cls(folder, kind, f"--edges edges --undirected {weights} --along km", jobs)

    def time(self, command: str, output: str = "scratch") -> float:
        is_stored = self.kind != "no table"
        for name, words in [
            ("ASK", "hopq t" if is_stored else "solve GRAPH"),
            ("EITHER", "t" if is_stored else "GRAPH"),
            ("TABLE", "t"),
            ("GRAPH", self.graph),
            ("LAYOUT", KINDS[self.kind][1]),
        ]:
            command = command.replace(name, words)
        return cpu_seconds(command, self.folder, output)

    def job(self, measure: str) -> int:
        if measure == "paths" and measure not in self.jobs:
            self.time("ASK queries --show steps --no-path 0", "steps")
            self.jobs[measure] = sum(map(int, (self.folder / "steps").read_text().split()))
        return self.jobs[measure]


class Findings:
    """The cliffs that have been seen: what each is, how steep, and its times."""

    def __init__(self) -> None:
        self.cliffs: list[tuple[str, float, str]] = []

    def cell(self, name: str, small: float, large: float, job: float) -> str:
        ratio = large / small if math.isfinite(small) else math.inf
        text = f"{ratio:.0f} : {job:.0f}"
        if ratio <= CLIFF * job or large < NOTICEABLE_SECONDS:
            return text
        self.cliffs.append((name, ratio / job, f"{ms(large)} / {ms(small)}"))
        return f"**{text}**"


def print_table(title: str, columns: list[str], rows: dict[str, list[str]]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def one_kind(ram: Path, kind: str, weighted: bool, findings: Findings) -> None:
    title = f"{kind}, {'with' if weighted else 'no'} weights"
    rows: dict[str, list[str]] = {}
    for shape in SHAPES:
        small, large = (Subject.make(ram / f"x{n}", kind, shape, weighted, n) for n in (1, 10))
        for measure, command in COMMANDS:
            if kind == "no table" and ("TABLE" in command or "LAYOUT" in command):
                continue
            job = max(large.job(it) / max(small.job(it), 1) for it in (measure, "graph"))
            # `check` judges the last answers.
            output = "out" if "ASK" in command else "scratch"
            times = small.time(command, output), large.time(command, output)
            cell = findings.cell(f"`{command}`: {shape}, {title}", *times, job)
            rows.setdefault(f"`{command}`", []).append(cell)
            if "LAYOUT" in command and kind != "hubs":
                best = min(large.time(f"{command} --engine {engine}") for engine in ENGINES)
                rows.setdefault("the default engine / the best", []).append(
                    f"{times[1] / best:.2f}"
                )
                if times[1] > max(1.5 * best, NOTICEABLE_SECONDS):
                    detail = f"{ms(times[1])} / {ms(best)}"
                    findings.cliffs.append(
                        (f"the default engine: {shape}, {title}", times[1] / best, detail)
                    )
    print_table(title, list(SHAPES), rows)


def pancakes(ram: Path, findings: Findings) -> None:
    times: dict[str, list[float]] = {command: [] for command in PUZZLE_COMMANDS}
    for count in (9, 10):
        folder = ram / f"pancakes-{count}"
        folder.mkdir()
        flips = (
            f"F{top} := {''.join(f'({at},{top + 1 - at})' for at in range(1, top // 2 + 1))};\n"
            for top in range(2, count + 1)
        )
        (folder / "flips").write_text("".join(flips))
        for command in PUZZLE_COMMANDS:
            output = {"cases": "queries", "hopq": "out"}.get(command.split()[0], "scratch")
            times[command].append(cpu_seconds(command, folder, output))
    rows = {
        f"`{command}`": [findings.cell(f"`{command}`: pancakes", small, large, 10)]
        for command, (small, large) in times.items()
    }
    print_table("a permutation puzzle", ["pancakes"], rows)


def growth(_: Path, ram: Path) -> None:
    print(
        "\n### Ten times the states\n\nEach cell has the growth of the CPU time : that of the job."
    )
    findings = Findings()
    for kind in KINDS:
        for weighted in (False, True):
            one_kind(ram, kind, weighted, findings)
    pancakes(ram, findings)
    heading("Cliffs")
    report("cliffs found", len(findings.cliffs), most=0, unit="")
    for name, ratio, detail in findings.cliffs:
        report(name, ratio, detail)
