import csv
import io
import shutil

import duckdb
import networkx
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reconstruct_path, shortest_path

import puzzles
from conftest import ROOT, run


def load(folder, name):
    return np.load(folder / f"{name}.npy", mmap_mode="r")


def matrix(edges, states):
    index = {str(label): place for place, label in enumerate(states.tolist())}
    assert set(index) == {label for edge in edges for label in edge}
    ends = np.array([(index[a], index[b]) for a, b in set(edges) if a != b], dtype=np.int32)
    return csr_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(len(index),) * 2)


@pytest.fixture(scope="module")
def all_puzzles(tmp_path_factory):
    built_in = {"primes": (puzzles.primes(4), ["primes"]), "dslr": (puzzles.dslr(), ["dslr"])}
    return built_in | puzzles.users_puzzles(tmp_path_factory.mktemp("edges"))


@pytest.mark.parametrize("name", ["primes", "dslr", "words", "lock", "grid", "chain"])
def test_scipy_finds_every_distance_of_the_npy_export(name, all_puzzles, tmp_path):
    edges, source = all_puzzles[name]
    run("hoptable", "generate", *source, "-o", tmp_path / "t")
    run("hoptable", "export", tmp_path / "t", "--format", "npy", "-o", tmp_path / "npy")
    states, distance, predecessor = (
        load(tmp_path / "npy", n) for n in ("states", "distance", "predecessor")
    )
    graph = matrix(edges, states)
    for rows in np.array_split(np.arange(len(states)), 20):
        theirs, their_predecessor = shortest_path(
            graph, unweighted=True, indices=rows, return_predecessors=True
        )
        assert np.array_equal(distance[rows], np.where(np.isinf(theirs), -1, theirs))
        assert np.array_equal(predecessor[rows] == -9999, their_predecessor == -9999)
        # scipy breaks ties its own way, so it is asked to follow our predecessors instead.
        tree = reconstruct_path(graph, np.array(predecessor[rows[0]]))
        assert np.array_equal(shortest_path(tree, indices=rows[0]), theirs[0])
    del states, distance, predecessor
    shutil.rmtree(tmp_path)


def test_sources_pick_rows_in_their_order(tmp_path):
    run("hoptable", "export", "primes", "--format", "npy", "-o", tmp_path / "all")
    run(
        "hoptable",
        "export",
        "primes",
        "--format",
        "npy",
        "-o",
        tmp_path / "two",
        "--sources",
        "1033,1009",
    )
    assert load(tmp_path / "two", "sources").tolist() == [1033, 1009]
    for name in ("distance", "predecessor"):
        assert np.array_equal(load(tmp_path / "two", name), load(tmp_path / "all", name)[[5, 0]])


@pytest.mark.parametrize("form", ["csv", "parquet"])
@pytest.mark.parametrize(
    "table",
    [
        "data/primes-4.hop",
        "tests/fixtures/format-1/words.hop",
        "tests/fixtures/format-1/four-byte.hop",
    ],
)
def test_duckdb_reads_what_hopq_answers(form, table, tmp_path):
    export = tmp_path / f"pairs.{form}"
    run("hoptable", "export", ROOT / table, "--format", form, "-o", export)
    pairs = duckdb.sql(f"from '{export}'")
    assert pairs.columns == ["source", "target", "distance", "predecessor"]
    rows = [["" if cell is None else str(cell) for cell in row] for row in pairs.fetchall()]
    queries = "".join(f"{row[0]} {row[1]}\n" for row in rows)
    answers = run("hopq", ROOT / table, "--show", "predecessor", "--format", "csv", stdin=queries)
    assert rows == list(csv.reader(io.StringIO(answers)))[1:]
    assert len({(row[0], row[1]) for row in rows}) == len({row[0] for row in rows}) ** 2


def test_the_largest_label_survives_each_export(tmp_path):
    largest = 2**64 - 1
    run("hoptable", "generate", "--edges", "-", "-o", tmp_path / "t", stdin=f"{largest} 0\n")
    run("hoptable", "export", tmp_path / "t", "--format", "npy", "-o", tmp_path / "npy")
    run("hoptable", "export", tmp_path / "t", "--format", "parquet", "-o", tmp_path / "t.parquet")
    assert load(tmp_path / "npy", "states").tolist() == [0, largest]
    assert duckdb.sql(f"select max(predecessor) from '{tmp_path}/t.parquet'").fetchall() == [
        (largest,)
    ]


@pytest.mark.parametrize("options", [{}, {"data": False}, {"delimiter": ","}, {"data": ["weight"]}])
def test_edge_lists_that_networkx_writes_are_read(options, tmp_path):
    graph = networkx.gnm_random_graph(30, 70, seed=1, directed=True)
    networkx.set_edge_attributes(graph, 1.0, "weight")
    networkx.write_edgelist(graph, tmp_path / "edges", **options)
    run("hoptable", "generate", "--edges", tmp_path / "edges", "-o", tmp_path / "t")
    lengths = networkx.single_source_shortest_path_length(graph, 0)
    answers = run("hopq", tmp_path / "t", stdin="".join(f"0 {target}\n" for target in lengths))
    assert answers.split() == [str(length) for length in lengths.values()]
