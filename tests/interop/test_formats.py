"""Seeded graphs, in each format that networkx and igraph write, come back with their distances."""

import json
import random
import subprocess

import igraph
import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from conftest import run

NAMES = ["Köln", "New York", "Paris, TX", "R&D <1>", "서울"]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def seeded(directed):
    """Its weights are quarters, so that floats add them exactly. One state has no move."""
    graph = nx.gnm_random_graph(30, 50, seed=1033, directed=directed)
    graph.add_node(30)
    draw = random.Random(8179)
    for _, _, attributes in graph.edges(data=True):
        attributes["weight"] = draw.randint(1, 40) / 4
    return graph


def names_of(graph):
    return [NAMES[node] if node < len(NAMES) else f"stop {node}" for node in graph]


def holds(graph, labels, *flags):
    """The file `g` gives the distances of `graph`, whose nodes have these labels."""
    queries = "".join(f'"{source}","{target}"\n' for source in labels for target in labels)
    for weights in ["--weighted", "--ignore-weights"]:
        run("hoptable", "generate", "--force", "-o", "t.hop", "--edges", "g", weights, *flags)
        found = run("hopq", "t.hop", stdin=queries).replace("Impossible", "inf").split()
        matrix = nx.to_scipy_sparse_array(graph)
        expected = shortest_path(matrix, unweighted=weights == "--ignore-weights")
        np.testing.assert_array_equal(np.array(found, float).reshape(expected.shape), expected)


def write_json(key):
    def write(graph, name):
        with open(name, "w", encoding="utf-8") as file:
            json.dump(nx.node_link_data(graph, edges=key), file)

    return write


NETWORKX_WRITERS = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "pajek": nx.write_pajek,
    "json": write_json("edges"),
    "d3": write_json("links"),
    "matrix": lambda graph, name: nx.to_pandas_adjacency(graph).to_csv(name),
}


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("name", NETWORKX_WRITERS)
def test_networkx(name, directed):
    graph = seeded(directed)
    # Every other format declares its direction.
    flags = ["--directed"] if directed and name == "matrix" else []
    for labels in [list(graph), names_of(graph)]:
        NETWORKX_WRITERS[name](nx.relabel_nodes(graph, dict(enumerate(labels))), "g")
        holds(graph, labels, *flags)


@pytest.mark.parametrize("name", ["graphml", "gexf", "gml", "pajek", "json"])
def test_networkx_parallel_edges(name):
    graph = seeded(directed=True)
    parallel = nx.MultiDiGraph()
    parallel.add_nodes_from(graph)
    for extra in [1, 0, 2]:
        edges = graph.edges(data="weight")
        parallel.add_weighted_edges_from((a, b, weight + extra) for a, b, weight in edges)
    NETWORKX_WRITERS[name](parallel, "g")
    holds(graph, list(graph))


def test_numpy_matrix():
    graph = seeded(directed=True)
    for delimiter in " ,\t":
        np.savetxt("g", nx.to_numpy_array(graph), delimiter=delimiter)
        holds(graph, list(graph), "--input-format", "matrix", "--directed")


def as_igraph(graph):
    attributes = {"weight": [weight for _, _, weight in graph.edges(data="weight")]}
    return igraph.Graph(len(graph), list(graph.edges), graph.is_directed(), edge_attrs=attributes)


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize(
    ("name", "attribute", "flags"),
    [
        ("graphml", "name", ["--node-label", "name"]),
        ("graphmlz", "name", ["--node-label", "name"]),
        ("gml", "label", []),
        ("gml", "name", []),
        ("pajek", "name", []),
    ],
)
def test_igraph(name, attribute, flags, directed):
    graph = seeded(directed)
    written = as_igraph(graph)
    written.vs[attribute] = names_of(graph)
    written.write("g", format=name)
    holds(graph, names_of(graph), *flags)


def test_igraph_matrix_and_rows():
    graph = seeded(directed=True)
    as_igraph(graph).write_adjacency("g", attribute="weight")
    holds(graph, list(graph), "--input-format", "matrix", "--directed")
    as_igraph(graph).write_ncol("g", names=None)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    holds(graph, list(graph), "--directed")


@pytest.mark.parametrize("name", ["DOT", "LGL"])
def test_igraph_formats_that_are_refused_by_name(name):
    written = as_igraph(seeded(directed=False))
    written.vs["name"] = [f"n{node}" for node in range(written.vcount())]
    written.write("g", format=name.lower())
    command = ["hoptable", "generate", "--edges", "g", "--ignore-weights", "-o", "t.hop"]
    refusal = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert refusal.returncode == 2 and name in refusal.stderr
