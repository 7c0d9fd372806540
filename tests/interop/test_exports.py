import csv
import io
import shutil

import duckdb
import networkx
import numpy as np
import pandas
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
    # A spelling list loses its names and possessives.
    listed = puzzles.WORD_LIST.read_text("utf-8").split()
    plain = [word for word in listed if len(word) == 5 and word.islower() and "'" not in word]
    words = (puzzles.ladder(plain), ["--words", puzzles.WORD_LIST, "--length", 5])
    return built_in | puzzles.users_puzzles(tmp_path_factory.mktemp("edges")) | {"words": words}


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


def export_npy(table, folder, *options):
    run("hoptable", "export", table, "--format", "npy", "-o", folder, *options)
    return {path.stem: load(folder, path.stem) for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("dtype", "types"),
    [("auto", "i1 i2"), ("int8", "i1 i2"), ("int16", "i2 i2"), ("int32", "i4 i4")],
)
def test_a_dtype_changes_no_value(dtype, types, tmp_path):
    table = ROOT / "tests/fixtures/format-1/words.hop"
    wide = export_npy(table, tmp_path / "wide")
    narrow = export_npy(table, tmp_path / "narrow", "--dtype", dtype)
    alone = export_npy(table, tmp_path / "alone", "--dtype", dtype, "--only", "distance")
    for name, expected in zip(["distance", "predecessor"], types.split(), strict=True):
        assert narrow[name].dtype == expected
        assert np.array_equal(narrow[name], wide[name])
    assert sorted(alone) == ["distance", "states"]
    assert np.array_equal(alone["distance"], wide["distance"])
    assert alone["distance"].min() == -1


@pytest.mark.parametrize("chosen", [[], ["--sources", "999,7"]])
@pytest.mark.parametrize("roots", ["--sources", "--targets"])
def test_a_partial_table_gives_part_of_the_whole_matrix(roots, chosen, tmp_path):
    run("hoptable", "generate", "dslr-3", "-o", tmp_path / "whole")
    run("hoptable", "generate", "dslr-3", roots, "999,0,7", "-o", tmp_path / "part")
    whole = export_npy(tmp_path / "whole", tmp_path / "w")
    part = export_npy(tmp_path / "part", tmp_path / "p", *chosen)
    assert set(part[roots[2:]].tolist()) <= {0, 7, 999}
    # These labels are the states' indices too.
    rows, columns = (part.get(side, part["states"]) for side in ("sources", "targets"))
    for name in ("distance", "predecessor"):
        assert np.array_equal(part[name], whole[name][np.ix_(rows, columns)])


def test_parquet_takes_a_dtype_and_leaves_out_predecessors(tmp_path):
    options = ["--format", "parquet", "--dtype", "auto", "--only", "distance"]
    run("hoptable", "export", "primes", *options, "-o", tmp_path / "t.parquet")
    pairs = duckdb.sql(f"from '{tmp_path}/t.parquet'")
    assert (pairs.columns, str(pairs.types[2])) == (["source", "target", "distance"], "TINYINT")
    assert pairs.aggregate("max(distance), count(*)").fetchall() == [(8, 1061**2)]


@pytest.mark.parametrize("form", ["csv", "parquet"])
@pytest.mark.parametrize(
    "table",
    [
        "data/primes-4.hop",
        "tests/fixtures/format-1/words.hop",
        "tests/fixtures/format-1/four-byte.hop",
        "tests/fixtures/format-2/dslr-3-sources.hop",
        "tests/fixtures/format-2/words-targets.hop",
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
    sources, targets = ({row[side] for row in rows} for side in (0, 1))
    assert len({(row[0], row[1]) for row in rows}) == len(sources) * len(targets)


@pytest.mark.parametrize("layout", ["cells", "hubs"])
@pytest.mark.parametrize("unit", [1, 0.25])
def test_scipy_finds_every_weighted_distance(unit, layout, tmp_path):
    graph = networkx.gnm_random_graph(300, 700, seed=2, directed=True)
    graph.remove_nodes_from(list(networkx.isolates(graph)))
    weights = np.random.default_rng(2).integers(1, 6, 700) * unit
    networkx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    networkx.write_weighted_edgelist(graph, tmp_path / "edges")
    options = ["--weighted", "--directed", "--layout", layout]
    run("hoptable", "generate", "--edges", tmp_path / "edges", *options, "-o", tmp_path / "t")
    ours = export_npy(tmp_path / "t", tmp_path / "npy")
    moves = networkx.to_numpy_array(graph, ours["states"].tolist())
    theirs = shortest_path(moves)
    assert ours["distance"].dtype == "f8"
    assert np.array_equal(ours["distance"], theirs)
    sources, targets = np.nonzero(np.isfinite(theirs) & (theirs > 0))
    before = ours["predecessor"][sources, targets]
    assert np.array_equal(
        theirs[sources, before] + moves[before, targets], theirs[sources, targets]
    )

    for form in ("csv", "parquet"):
        export = tmp_path / f"pairs.{form}"
        run("hoptable", "export", tmp_path / "t", "--format", form, "-o", export)
        found = duckdb.sql(f"select coalesce(distance::double, 'inf') as d from '{export}'")
        assert np.array_equal(found.fetchnumpy()["d"], theirs.ravel())

    run("hoptable", "export", tmp_path / "t", "--format", "matrix", "-o", tmp_path / "matrix")
    frame = pandas.read_csv(tmp_path / "matrix", index_col=0)
    assert frame.index.tolist() == list(map(int, frame.columns)) == ours["states"].tolist()
    assert np.array_equal(frame.fillna(np.inf), theirs)


def test_targets_pick_columns_in_their_order(tmp_path):
    whole = export_npy("primes", tmp_path / "all")
    two = export_npy("primes", tmp_path / "two", "--targets", "1033,1009")
    assert two["targets"].tolist() == [1033, 1009]
    for name in ("distance", "predecessor"):
        assert np.array_equal(two[name], whole[name][:, [5, 0]])


def test_the_database_recipe_of_the_docs_spells_a_path(tmp_path, monkeypatch):
    page = (ROOT / "docs/exports.md").read_text()
    command = next(line for line in page.splitlines() if line.endswith("-o hints.csv"))
    monkeypatch.chdir(tmp_path)
    run("hoptable", "generate", "dslr-3")
    run(*command.split()[1:])
    statements = page.split("```sql")[1].split("```")[0]
    assert duckdb.connect().sql(statements).fetchall() == [("DDDD",)]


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
    run("hoptable", "generate", "--edges", tmp_path / "edges", "--directed", "-o", tmp_path / "t")
    lengths = networkx.single_source_shortest_path_length(graph, 0)
    answers = run("hopq", tmp_path / "t", stdin="".join(f"0 {target}\n" for target in lengths))
    assert answers.split() == [str(length) for length in lengths.values()]
