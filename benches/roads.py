"""Hub tables of a city's roads, against the fast_paths crate.

`HOPTABLE_BENCH_ROADS` may name a file, gzipped or not, of one-way links with whole weights, whose rows
are `a FROM TO WEIGHT` as in DIMACS. Otherwise the city is a seeded one. The targets are for real
cities, whose lists are shorter.
"""

import gzip
import math
import os
import re
import statistics
import subprocess
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import weights
from timing import EMPTY, HOPQ, HOPTABLE, RELEASE, Command, heading, ms, race, report, report_times

PEER = RELEASE / "examples" / "peer-roads"
DISTANCES, PATHS, PEER_QUERIES = 2_000_000, 200_000, 20_000
REGION_STATES = 1_000_000
# The two-way links between each two neighbouring tiles of a region.
LINKS_BETWEEN_TILES = 8
ZONES = 1000


def city() -> Any:
    """Rows of a source, a target and a weight. The states are numbered from 0, with no gap."""
    if name := os.environ.get("HOPTABLE_BENCH_ROADS"):
        data = Path(name).read_bytes()
        lines = (gzip.decompress(data) if name.endswith(".gz") else data).splitlines()
        links = np.array([line.split()[1:] for line in lines if line.startswith(b"a ")], np.int64)
    else:
        matrix = weights.roads(40_000).tocoo()
        links = np.column_stack([matrix.row, matrix.col, matrix.data * 1000]).astype(np.int64)
    links[:, :2] = np.unique(links[:, :2].ravel(), return_inverse=True)[1].reshape(-1, 2)
    return links


def region(links: Any, states: int) -> Any:
    """Copies of a city in a square. The links between two neighbours have random ends."""
    rng = np.random.default_rng(5)
    side, tiles = weights.grid_edges(round(math.sqrt(REGION_STATES / states)) ** 2)
    copies = [links + [tile * states, tile * states, 0] for tile in range(side * side)]
    ends = tiles.T.repeat(LINKS_BETWEEN_TILES, axis=0) * states
    ends += rng.integers(states, size=ends.shape)
    costs = np.full(len(ends), int(10 * np.median(links[:, 2])))
    return np.vstack([*copies, *(np.column_stack([way, costs]) for way in (ends, ends[:, ::-1]))])


def write(path: Path, rows: Any, header: str = "") -> Path:
    lines = (" ".join(map(str, row)) for row in rows.tolist())
    path.write_text(header + "\n".join(lines) + "\n")
    return path


def generate(edges: Path, table: Path) -> Command:
    graph = ["--edges", edges, "--weighted", "--directed"]
    return Command([HOPTABLE, "generate", *graph, "--layout", "hubs", "-o", table, "--force"])


def fast_paths(edges: Path, queries: Path) -> tuple[float, float, Any]:
    """The median seconds to prepare and to answer one query, and the distances."""
    runs = [subprocess.check_output([PEER, edges, queries]).split() for _ in range(3)]
    prepare, query = (statistics.median(float(run[place]) for run in runs) for place in (0, 1))
    return prepare, query, np.array(runs[0][2:], np.int64)


def second_costs(disk: Path, links: Any, states: int) -> None:
    hoptable, rng = import_module("hoptable"), np.random.default_rng(6)
    rows = np.column_stack([links, rng.integers(10, 900, len(links))])
    edges = write(disk / "lengths.txt", rows, "from to time length\n")
    graph = hoptable.Graph.from_file(edges, weight="time", along=["length"], directed=True)
    zones = rng.choice(states, min(ZONES, states), replace=False)
    lengths, times = race(
        [
            lambda: hoptable.distance_matrix(graph, zones, targets=zones, along="length"),
            lambda: hoptable.distance_matrix(graph, zones, targets=zones),
        ],
        5,
    )
    report_times("a matrix of second costs, against one of distances", lengths, times, most=3)


def over_http(table: Path) -> None:
    js = RELEASE.parent.parent / "js"
    subprocess.run(["npm", "ci"], cwd=js, check=True, capture_output=True)
    text = subprocess.check_output(["node", js / "scripts/bench.js", table], text=True)
    pattern = r"first distance: (\d+) round trips, \d+ requests, (\d+) kB"
    [(trips, fetched)] = re.findall(pattern, text)
    report("a first distance over HTTP: round trips", int(trips), most=5, unit="")
    report("a first distance over HTTP: bytes", int(fetched), most=600, unit=" kB")


def roads(disk: Path, ram: Path) -> None:
    links, table, answers = city(), disk / "city.hop", ram / "answers"
    states = int(links[:, :2].max()) + 1
    heading(f"Hub tables: a city of {states:,} states and {len(links):,} links")
    edges = write(disk / "city.txt", links, "from to weight\n")
    pairs = np.random.default_rng(7).integers(states, size=(DISTANCES, 2))
    many, some, few = (write(ram / f"{n}.txt", pairs[:n]) for n in (DISTANCES, PATHS, PEER_QUERIES))

    prepare, query, expected = fast_paths(edges, few)
    (generating,) = race([generate(edges, table)], 7)
    Command([HOPQ, table, few, "--no-path", "-1"], stdout=answers)()
    found = np.loadtxt(answers, np.int64)
    # fast_paths takes each free link to weigh 1.
    if (abs(found - expected) > np.count_nonzero(links[:, 2] == 0)).any():
        raise SystemExit("the table and fast_paths disagree")
    report("the table", table.stat().st_size / 1e6, most=32, unit=" MB")
    report_times("generating it, against preparing fast_paths", generating, prepare, most=1)

    for name, queries, show, count, least in [
        ("distances", many, "distance", DISTANCES, 50),
        ("paths", some, "path", PATHS, 1),
    ]:
        (seconds,) = race([Command([HOPQ, table, queries, "--show", show], stdout=answers)], 5)
        detail = f"{ms(seconds)}: {seconds / count * 1e9:,.0f} ns each / {query * 1e9:,.0f} ns"
        rate = query * count / seconds
        report(f"{count:,} {name}, against fast_paths' rate", rate, detail, least=least)
    one, empty = race([Command([HOPQ, table, *map(int, pairs[0, :])]), Command([EMPTY])], 500)
    report_times("one query, against an empty program", one, empty, most=1.5)
    over_http(table)

    tiled = region(links, states)
    command = generate(write(disk / "region.txt", tiled, "from to weight\n"), table)
    (seconds,) = race([command], 1)
    name = f"a region of {tiled[:, :2].max() + 1:,} states"
    report_times(f"{name}, against the city", seconds, generating, most=60)
    detail = f"a table of {table.stat().st_size / 1e9:.2f} GB"
    report(f"{name}: memory", command.peak_mb("VmHWM") / 1000, detail, most=4, unit=" GB")
    table.unlink()
    second_costs(disk, links, states)
