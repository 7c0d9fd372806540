"""Generation, against plain writes, the other engine and rustworkx."""

import statistics
import subprocess
from functools import partial
from pathlib import Path

import rustworkx

import puzzles
from timing import (
    HOPTABLE,
    RELEASE,
    Command,
    Job,
    heading,
    ms,
    plain_write,
    race,
    report,
    report_times,
)

MATRIX = RELEASE / "examples" / "peer-matrix"


def rustworkx_job(edges: puzzles.Edges) -> Job:
    """All distances in memory, on every core. Building its graph is not timed."""
    labels = sorted(
        {label for edge in edges for label in edge}, key=lambda label: (len(label), label)
    )
    graph: rustworkx.PyDiGraph[str, None] = rustworkx.PyDiGraph()
    index = dict(zip(labels, graph.add_nodes_from(labels), strict=True))
    graph.add_edges_from_no_data(
        [(index[source], index[target]) for source, target in edges if source != target]
    )
    return partial(rustworkx.distance_matrix, graph)


def dslr(_disk: Path, ram: Path) -> None:
    heading("Generating DSLR")
    table = ram / "dslr.hop"
    generate, clear = (
        Command([HOPTABLE, "generate", "dslr", "-o", table]),
        partial(table.unlink, missing_ok=True),
    )
    ours, write = race([generate, plain_write(table, 10**8)], 21, clear)
    report_times("`generate` / plain write of 100 MB", ours, write, most=1.6)
    theirs, *ours_again = race(
        [rustworkx_job(puzzles.dslr()), generate, generate, generate], 5, clear
    )
    report_times("rustworkx / `generate`", theirs, sorted(ours_again)[1], least=25)
    clear()
    report("peak memory", generate.peak_mb("VmHWM"), most=200, unit=" MB")
    report(
        "file size",
        table.stat().st_size / 1e6,
        f"{table.stat().st_size:,} bytes",
        most=101,
        unit=" MB",
    )
    clear()


def shapes(disk: Path, ram: Path) -> None:
    heading("Other shapes")
    table = ram / "shape.hop"
    clear = partial(table.unlink, missing_ok=True)
    for name, (edges, source) in {
        **puzzles.users_puzzles(disk),
        "primes-5": (puzzles.primes(5), ["primes-5"]),
    }.items():
        engines = [
            Command([HOPTABLE, "generate", *source, "-o", table, "--engine", e])
            for e in ("auto", "plain", "lanes")
        ]
        auto, plain, lanes, theirs = race([*engines, rustworkx_job(edges)], 5, clear)
        report(
            f"{name}: `auto` / better engine",
            auto / min(plain, lanes),
            f"auto {ms(auto)}, plain {ms(plain)}, lanes {ms(lanes)}",
            most=1.3,
        )
        report_times(
            f"{name}: rustworkx / `auto`",
            theirs,
            auto,
            least=10 if name in ("lock", "primes-5") else 1,
        )
    clear()


def edges(disk: Path, ram: Path) -> None:
    heading("Generating from an edge list")
    table = ram / "edges.hop"
    clear = partial(table.unlink, missing_ok=True)
    others = {
        "encyclopedia": puzzles.encyclopedia(),
        "lock": puzzles.lock(),
        "grid": puzzles.grid(),
        "chain": puzzles.chain(),
    }
    dense = {f"dense, {states:,} states": puzzles.dense(states) for states in (4000, 20_000)}
    for name, graph in {**puzzles.lifelike(), **others, **dense}.items():
        source = puzzles.edge_file(graph, disk / "edges.txt")
        generate = Command([HOPTABLE, "generate", *source, "--directed", "-o", table])
        generate()
        size = table.stat().st_size
        ours, write = race([generate, plain_write(table, size)], 5, clear)
        report_times(
            f"{name}: `generate` / plain write of {size / 1e6:.0f} MB", ours, write, most=3
        )
        clear()


def matrix(disk: Path, _ram: Path) -> None:
    heading("Distances alone, in memory")
    graphs = {
        "dslr": puzzles.dslr(),
        "primes-5": puzzles.primes(5),
        **{name: graph for name, (graph, _) in puzzles.users_puzzles(disk).items()},
        **puzzles.lifelike(),
    }
    ratios = []
    for name, graph in graphs.items():
        _, path = puzzles.edge_file(graph, disk / "edges.txt")
        rival = rustworkx_job(graph)
        rounds = [
            (race([rival], 1)[0], float(subprocess.check_output([MATRIX, path]))) for _ in range(3)
        ]
        theirs, ours = map(statistics.median, zip(*rounds, strict=True))
        report_times(f"{name}: rustworkx / `distance_matrix`", theirs, ours, least=8)
        ratios.append(theirs / ours)
    report("the median of those", statistics.median(ratios), least=15)


def gigabyte(disk: Path, _ram: Path) -> None:
    heading("A table of 1 GB, on disk")
    table, sizes = disk / "large.hop", (31_600, 10_000)
    clear = partial(table.unlink, missing_ok=True)
    sources = [
        puzzles.edge_file(puzzles.register(states), disk / f"register-{states}.txt")
        for states in sizes
    ]
    large, small = (
        Command([HOPTABLE, "generate", *source, "--directed", "-o", table]) for source in sources
    )
    report(
        "peak memory",
        large.peak_mb("VmHWM"),
        f"{table.stat().st_size:,} bytes written",
        most=400,
        unit=" MB",
    )
    ours, tenth, write = race([large, small, plain_write(table, table.stat().st_size)], 3, clear)
    report_times("`generate` / plain synced write", ours, write, most=4)
    each = [seconds / states**2 * 1e9 for seconds, states in zip((ours, tenth), sizes, strict=True)]
    report(
        "time a pair / that of a 100 MB table",
        each[0] / each[1],
        f"{each[0]:.2f} ns / {each[1]:.2f} ns",
        most=2,
    )
    clear()
