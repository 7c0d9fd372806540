"""The Python package, against rustworkx, scipy, igraph, NumPy, pandas and a plain loop.

`HOPTABLE_BENCH_GRAPHS` adds edge lists of numbers, parted as in `PATH`. One whose name is followed
by `=undirected` is read so.
"""

import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import puzzles
from generation import rustworkx_job
from timing import heading, ms, race, report, report_times

# scipy and igraph search from one source at a time, so they are timed on a sample of the sources.
SLOW_RIVALS_STEP = 20
PEAK_MEMORY = """
import re, hoptable, scipy.sparse, sys
def size(field):
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
matrix = scipy.sparse.load_npz(sys.argv[1])
before = size("VmRSS")
print(hoptable.distance_matrix(matrix, dtype="auto").nbytes, size("VmHWM") - before)
"""


def graphs(disk: Path) -> Iterator[tuple[str, puzzles.Edges]]:
    yield "dslr", puzzles.dslr()
    yield "primes-5", puzzles.primes(5)
    yield from ((name, edges) for name, (edges, _) in puzzles.users_puzzles(disk).items())
    yield from puzzles.lifelike().items()
    for entry in filter(None, os.environ.get("HOPTABLE_BENCH_GRAPHS", "").split(os.pathsep)):
        path = entry.removesuffix("=undirected")
        edges = [(str(a), str(b)) for a, b in np.loadtxt(path, np.int64, usecols=(0, 1))]
        yield Path(path).name, edges + [(b, a) for a, b in edges if path != entry]


def adjacency(edges: puzzles.Edges) -> Any:
    """A scipy matrix, with its states in the order of `rustworkx_job`."""
    labels = sorted({label for edge in edges for label in edge}, key=lambda s: (len(s), s))
    index = {label: place for place, label in enumerate(labels)}
    ends = np.array(sorted({(index[a], index[b]) for a, b in edges if a != b})).T
    entries = (np.ones(ends.shape[1]), tuple(ends))
    return import_module("scipy.sparse").csr_array(entries, shape=(len(labels),) * 2)


def matrices(disk: Path, _ram: Path) -> None:
    hoptable, igraph, csgraph = map(import_module, ("hoptable", "igraph", "scipy.sparse.csgraph"))
    heading("Python: `distance_matrix` of a scipy matrix")
    ratios = []
    for name, edges in graphs(disk):
        matrix = adjacency(edges)
        jobs: list[Callable[[], Any]] = [
            partial(hoptable.distance_matrix, matrix, dtype="auto"),
            rustworkx_job(edges),
        ]
        if not np.array_equal(np.maximum(jobs[0](), 0), jobs[1]()):
            raise SystemExit(f"{name}: the matrices differ")
        ours, theirs = race(jobs, 3)
        graph = igraph.Graph(matrix.shape[0], np.transpose(matrix.nonzero()), directed=True)
        some = list(range(0, matrix.shape[0], SLOW_RIVALS_STEP))
        scipys = partial(csgraph.shortest_path, matrix, method="D", unweighted=True, indices=some)
        slow = race([scipys, partial(graph.distances, some)], 1)
        scipy_time, igraph_time = (seconds * matrix.shape[0] / len(some) for seconds in slow)
        ratios.append(theirs / ours)
        others = f"scipy {scipy_time / ours:.0f}×, igraph {igraph_time / ours:.0f}×"
        detail = f"{ms(theirs)} / {ms(ours)}; {others}"
        report(f"{name}: rustworkx / ours", ratios[-1], detail, least=8)
    report("median", statistics.median(ratios), least=15)

    import_module("scipy.sparse").save_npz(disk / "dslr.npz", adjacency(puzzles.dslr()))
    sizes = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, disk / "dslr.npz"])
    result, peak = (int(size) / 1e6 for size in sizes.split())
    detail = f"10,000 states; the result has {result:.0f} MB"
    report("peak memory beyond the result", peak - result, detail, most=100, unit=" MB")


def look_ups(_disk: Path, _ram: Path) -> None:
    hoptable, pandas = map(import_module, ("hoptable", "pandas"))
    heading("Python: `distance`")
    rng = np.random.default_rng(1)
    table = hoptable.load("dslr")
    matrix = hoptable.distance_matrix(hoptable.Graph.builtin("dslr"), dtype="auto")
    a, b = rng.integers(10_000, size=(2, 10**7))
    same_race("10^7 pairs / `matrix[a, b]`", partial(table.distance, a, b), lambda: matrix[a, b])

    names, calls = {"table": table, "matrix": matrix}, 200_000
    timers = [timeit.Timer(f, globals=names) for f in ("table.distance(1, 16)", "matrix[1, 16]")]
    ours, theirs = race([partial(timer.timeit, calls) for timer in timers], 11)
    detail = f"{ours / calls * 1e9:.0f} ns / {theirs / calls * 1e9:.0f} ns"
    report("one pair / `matrix[1, 16]`", ours / theirs, detail, most=3)

    graph = hoptable.Graph.from_words(puzzles.WORD_LIST, length=5, all_words=True)
    table, matrix = graph.generate(), hoptable.distance_matrix(graph, dtype="auto")
    index = pandas.Index(graph.states)
    words = graph.states[rng.integers(len(index), size=(10**6, 2))]
    # A frame may share one object among equal texts, as `read_csv` does, or have one for each.
    for kind, texts in (("shared", words), ("separate", words.astype(str))):
        frame = pandas.DataFrame(texts, columns=["from", "to"])
        ends = frame["from"], frame["to"]
        same_race(
            f"10^6 pairs of {kind} texts / `get_indexer` and indexing",
            partial(table.distance, *ends),
            partial(lambda a, b: matrix[index.get_indexer(a), index.get_indexer(b)], *ends),
        )


def cluster(_disk: Path, _ram: Path) -> None:
    hoptable, distributed = map(import_module, ("hoptable", "distributed"))
    heading("Python: Dask")
    graph = hoptable.Graph.builtin("primes-6")
    lazy = partial(hoptable.dask.distance_matrix, graph, dtype="auto")
    rows, states = lazy().chunksize[0], graph.states

    def block_maximum(start: int) -> Any:
        return hoptable.distance_matrix(
            graph, states[start : start + rows], "int8", threads=1
        ).max()

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.Client(n_workers=2, **options), ThreadPoolExecutor(2) as threads:
        same_race(
            "maximum of `primes-6`: two workers / a loop on two threads",
            lambda: lazy().max().compute(),
            lambda: max(threads.map(block_maximum, range(0, len(states), rows))),
            rounds=3,
            most=1.5,
        )


def same_race(name: str, ours: Any, theirs: Any, rounds: int = 9, most: float = 1) -> None:
    """Times two ways to one result."""
    if not np.array_equal(ours(), theirs()):
        raise SystemExit(f"{name}: the results differ")
    over, under = race([ours, theirs], rounds)
    report_times(name, over, under, most=most)
