"""On seeded random graphs, every answer equals scipy's or networkx's."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

import hoptable
from hoptable import Graph

NODE_KINDS = {
    "numbers": lambda n: 3 * n,
    "negative": lambda n: n - 5,
    "huge": lambda n: 2**64 - 1 - n,
    "text": lambda n: f"n{n}",
    "digits": str,
    "tuples": lambda n: (n % 4, n // 4),
    "sets": lambda n: frozenset({n, -1}),
    "alike": lambda n: n // 2 if n % 2 else str(n // 2),
    "untidy": lambda n: ["", " a", "a\nb", "e\u0301", "é", "\udc80"][n] if n < 6 else f"n{n}",
    "long": lambda n: "x" * 2000 + str(n),
}


def random_matrix(seed):
    rng = np.random.default_rng(seed)
    states = int(rng.choice([1, 2, 17, 130, 700]))
    ends = rng.integers(states, size=(2, int(states * rng.uniform(0.5, 4))))
    return sparse.coo_array((np.ones(ends.shape[1], bool), tuple(ends)), shape=(states, states))


def random_graph(seed, kind):
    rng = random.Random(f"{seed}{kind}")
    graph = rng.choice([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])()
    nodes = [NODE_KINDS[kind](n) for n in rng.sample(range(20), 20)]
    graph.add_nodes_from(nodes)
    for number in range(rng.randrange(15, 60)):
        graph.add_edge(rng.choice(nodes[1:]), rng.choice(nodes[1:]), name=f"m{number}")
    return graph


@pytest.mark.parametrize("seed", range(24))
def test_matrices_and_tables_equal_scipys(seed):
    matrix, directed = random_matrix(seed), seed % 3 > 0
    expected = csgraph.shortest_path(matrix.tocsr(), directed=directed, unweighted=True)
    integers = np.where(np.isinf(expected), -1, expected)
    graph = Graph.from_scipy(matrix, directed)
    assert np.array_equal(hoptable.distance_matrix(graph, dtype=float), expected)
    assert np.array_equal(hoptable.distance_matrix(graph), integers)
    assert np.array_equal(graph.generate().distance(graph.states[:, None], graph.states), integers)
    rows, columns = np.random.default_rng(seed).integers(len(expected), size=(2, 9))
    part = hoptable.distance_matrix(graph, rows, targets=columns)
    assert np.array_equal(part, integers[rows][:, columns])


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr", "dense"])
@pytest.mark.parametrize("family", [sparse.csr_array, sparse.csr_matrix])
def test_what_is_an_edge_follows_csgraph(layout, family):
    stored = family(([0.0, 2.5, 1.0], ([0, 1, 3], [1, 2, 0])), shape=(5, 5))
    matrix = stored.toarray() if layout == "dense" else stored.asformat(layout)
    expected = csgraph.dijkstra(matrix, unweighted=True)
    found = hoptable.distance_matrix(matrix, dtype=np.float32, ignore_weights=True)
    assert np.array_equal(found, expected)
    with pytest.raises(ValueError, match="weight .* ignore_weights=True"):
        hoptable.distance_matrix(matrix)


@pytest.mark.parametrize("kind", NODE_KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_answers_equal_networkxs(seed, kind):
    theirs = random_graph(seed, kind)
    nodes, graph = list(theirs), Graph.from_networkx(theirs, moves="name")
    table, lengths = graph.generate(), dict(nx.all_pairs_shortest_path_length(theirs))
    expected = [[lengths[a].get(b, -1) for b in nodes] for a in nodes]
    assert graph.states.tolist() == table.states.tolist() == nodes
    assert hoptable.distance_matrix(theirs).tolist() == expected
    assert table.distance(table.states[:, None], nodes).tolist() == expected
    roots = nodes[2:5]
    partial = [(graph.generate(sources=roots), 0), (graph.generate(targets=roots), 1)]
    solver, ends = graph.solver(), (table.states[:, None], nodes)
    for look_up in ("distance", "steps"):
        assert getattr(solver, look_up)(*ends).tolist() == table.steps(*ends).tolist() == expected
    for look_up in ("path", "moves", "next", "predecessor", "count"):
        assert getattr(solver, look_up)(*ends) == getattr(table, look_up)(*ends)
    for look_up in ("all_paths", "all_moves"):
        assert getattr(solver, look_up)(roots[0], nodes) == getattr(table, look_up)(roots[0], nodes)
    assert solver.states.tolist() == nodes
    info = solver.info()
    assert info["histogram"] == np.bincount([d for row in expected for d in row if d >= 0]).tolist()
    source, target = info["farthest_pair"]
    assert lengths[source][target] == info["diameter"]
    assert table.info()["farthest_pair"] == (source, target)
    assert set(partial[0][0].info()["roots"]) == set(roots)
    for pair in itertools.product(nodes, nodes):
        for holder in [table] + [holder for holder, end in partial if pair[end] in roots]:
            check_pair(holder, theirs, *pair, lengths[pair[0]].get(pair[1]))


def check_pair(table, theirs, source, target, distance):
    paths = [] if distance is None else list(nx.all_shortest_paths(theirs, source, target))
    paths.sort(key=lambda path: [list(theirs[a]).index(b) for a, b in itertools.pairwise(path)])
    moves = [list(names) for path in paths for names in namings(theirs, path)]
    assert table.distance(source, target) == distance
    assert table.all_paths(source, target) == paths
    assert sorted(table.all_moves(source, target, limit=None)) == sorted(moves)
    assert table.count(source, target) == len(moves)
    assert table.path(source, target) == (paths[0] if paths else None)
    assert table.moves(source, target) == (moves[0] if paths else None)
    assert table.next(source, target) == (paths[0][1] if distance else None)
    assert table.predecessor(source, target) == (paths[0][-2] if distance else None)


def namings(graph, path):
    between = [graph[a][b] for a, b in itertools.pairwise(path)]
    edges = [edge.values() if graph.is_multigraph() else [edge] for edge in between]
    return itertools.product(*([edge["name"] for edge in parallel] for parallel in edges))


def test_a_count_is_exact_however_large():
    steps = 15_000
    sources = np.repeat(np.arange(steps), 2)
    graph = Graph.from_edges(sources, sources + 1, moves=["left", "right"] * steps)
    table = graph.generate(sources=0)
    assert table.count(0, steps) == 2**steps
    assert table.all_moves(0, 40, limit=2) == [["left"] * 40, ["left"] * 39 + ["right"]]
    assert table.all_moves(0, 40, limit=0) == []
    assert len(table.all_moves(0, 40)) == 1000


@pytest.mark.parametrize(("states", "dtype"), [(128, np.int8), (129, np.int16), (32769, np.int32)])
def test_the_automatic_type_is_the_narrowest_that_fits(states, dtype):
    matrix = hoptable.distance_matrix(nx.path_graph(states), sources=[0], dtype="auto")
    assert (matrix.dtype, matrix.max()) == (dtype, states - 1)


def test_a_long_path_beside_a_large_star_widens_the_type():
    graph = nx.disjoint_union_all([nx.star_graph(900), nx.path_graph(130), nx.star_graph(900)])
    matrix = hoptable.distance_matrix(graph, dtype="auto")
    assert (matrix.dtype, matrix.max(), matrix.min()) == (np.int16, 129, -1)
    with pytest.raises(hoptable.NarrowTypeError, match="127"):
        hoptable.distance_matrix(graph, dtype="int8")


def test_the_default_type_has_room_for_sums():
    matrix = hoptable.distance_matrix(nx.path_graph(100))
    assert (matrix.dtype, (matrix + matrix.T).max()) == (np.int32, 198)
