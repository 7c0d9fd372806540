"""Seeded graphs, as other tools write them, come back with scipy's distances."""

import re
import subprocess
import tarfile
import zipfile

import duckdb
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy.sparse.csgraph import shortest_path

from conftest import run

NAMES = ["Köln", "New York", "Paris, TX", 'the "Inn"', "Room #3", "NA", "a;b", "서울", "-1"]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def seeded(directed=True, isolated=False, label=None):
    graph = nx.gnm_random_graph(60, 90, seed=1033, directed=directed)
    if not isolated:
        graph.remove_nodes_from(list(nx.isolates(graph)))
    assert not isolated or any(True for _ in nx.isolates(graph))
    return nx.relabel_nodes(graph, label) if label else graph


def town(number):
    return NAMES[number] if number < len(NAMES) else f"town {number}"


def frame_of(graph):
    notes = [f'line {row}\nsays "a, b"' for row in range(len(graph.edges))]
    return nx.to_pandas_edgelist(graph).assign(note=notes)


def holds(graph, *arguments):
    run("hoptable", "generate", "--force", "-o", "t.hop", "--edges", *arguments)
    cells = ['"' + str(node).replace('"', '""') + '"' for node in graph]
    queries = "".join(f"{source},{target}\n" for source in cells for target in cells)
    found = run("hopq", "t.hop", stdin=queries).replace("Impossible", "inf").split()
    expected = shortest_path(nx.to_scipy_sparse_array(graph, weight=None), unweighted=True)
    np.testing.assert_array_equal(np.array(found, float).reshape(expected.shape), expected)


@pytest.mark.parametrize("label", [None, lambda node: divmod(node, 8)])
@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_networkx(delimiter, label):
    graph = seeded(label=label)
    for data in [True, False]:
        nx.write_edgelist(graph, "g.gz", delimiter=delimiter, data=data)
        holds(graph, "g.gz", "--directed")
    nx.set_edge_attributes(graph, 2.5, "weight")
    for write in [nx.write_edgelist, nx.write_weighted_edgelist]:
        write(graph, "g", delimiter=delimiter)
        holds(graph, "g", "--directed", "--ignore-weights")
    graph = seeded(directed=False, isolated=True, label=label)
    nx.write_adjlist(graph, "g", delimiter=delimiter)
    holds(graph, "g", "--adjacency", "--undirected")


@pytest.mark.parametrize("field", ["pattern", "integer", "real", "complex"])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric", "hermitian"])
def test_scipy(field, symmetry):
    graph = seeded(symmetry == "general", isolated=True, label=lambda node: node + 1)
    matrix = nx.to_scipy_sparse_array(graph, dtype={"complex": complex, "real": float}.get(field))
    flags = []
    if symmetry == "skew-symmetric":
        matrix = scipy.sparse.tril(matrix) - scipy.sparse.triu(matrix)
        flags = ["--ignore-weights"]
    scipy.io.mmwrite("g.mtx", matrix, field=field, symmetry=symmetry)
    holds(graph, "g.mtx", *flags)


@pytest.mark.parametrize("label", [None, town])
@pytest.mark.parametrize("index", [False, True])
def test_pandas(label, index):
    graph = seeded(label=label)
    for separator in ",;\t":
        frame_of(graph).to_csv("g.csv.gz", sep=separator, index=index)
        holds(graph, "g.csv.gz", "--directed")
    pd.DataFrame(list(graph.edges)).to_csv("g.csv", index=index)
    holds(graph, "g.csv", "--directed", *([] if label or index else ["--header"]))
    frame_of(graph).to_csv("g.csv", header=False, index=index, encoding="utf-16")
    holds(graph, "g.csv", "--directed", "--columns", "2,3" if index else "1,2")


@pytest.mark.parametrize("options", ["", ", delimiter '\t'", ", force_quote *, compression gzip"])
def test_duckdb(options):
    graph = seeded(directed=False, label=town)
    database = duckdb.connect()
    database.register("edges", frame_of(graph))
    rows = "select note, target as Target, source as Source, 'Undirected' as Type from edges"
    database.sql(f"copy ({rows}) to 'g' (format csv{options})")
    holds(graph, "g")


def write_zip(graph, name):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("MEMBER", frame_of(graph).to_csv())


def write_tar(graph, name):
    frame_of(graph).to_csv("MEMBER")
    with tarfile.open(name, "w:gz") as archive:
        archive.add("MEMBER")


WRITERS = {
    "JSON": lambda graph, name: frame_of(graph).to_json(name, orient="records"),
    "Parquet": lambda graph, name: duckdb.from_df(frame_of(graph)).write_parquet(name),
    "zip": write_zip,
    "tar": write_tar,
    "xz": lambda graph, name: frame_of(graph).to_csv(name, compression="xz"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_the_way_out_of_a_refusal_works(name):
    graph = seeded(label=lambda node: f"stop {node}")
    WRITERS[name](graph, "FILE")
    command = ["hoptable", "generate", "--edges", "FILE", "-o", "t.hop"]
    refusal = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert refusal.returncode == 2 and name in refusal.stderr
    [recipe] = re.findall("`(.*)`", refusal.stderr)
    run("bash", "-c", recipe + " > printed")
    holds(graph, "graph.csv" if "graph.csv" in recipe else "printed", "--directed")
