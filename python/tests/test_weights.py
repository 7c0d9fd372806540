"""Weighted graphs, against scipy and networkx."""

import itertools
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.sparse import csgraph

import hoptable
from hoptable import Graph


@pytest.mark.parametrize("decimals", [0, 2])
@pytest.mark.parametrize("seed", range(10))
def test_matrices_tables_and_solvers_equal_scipys(seed, decimals):
    """scipy adds whole numbers of units, which it does exactly."""
    rng = np.random.default_rng(seed)
    states, directed = int(rng.choice([2, 17, 90])), seed % 3 > 0
    ends = np.unique(rng.integers(states, size=(2, 3 * states)), axis=1)
    units = rng.integers(rng.choice([3, 1000, 10**11]), size=ends.shape[1])
    units[(ends[0] != ends[1]).argmax()] = 1

    def matrix(weights):
        return sparse.csr_array((weights, tuple(ends)), shape=(states, states))

    expected = csgraph.dijkstra(matrix(units.astype(float)), directed) / 10**decimals
    graph = Graph.from_scipy(matrix(units / 10**decimals), directed, weighted=True)
    assert (graph.weighted, graph.decimals, graph.rounded_weights) == (True, decimals, 0)
    pairs = graph.states[:, None], graph.states
    table = graph.generate()
    for found in (
        hoptable.distance_matrix(graph),
        table.distance(*pairs),
        graph.solver().distance(*pairs),
    ):
        assert found.dtype == np.float64
        assert np.array_equal(found, expected)
    narrow = hoptable.distance_matrix(graph, dtype="auto")
    assert narrow.dtype.kind == ("f" if decimals else "i")
    assert np.array_equal(narrow, expected if decimals else np.nan_to_num(expected, posinf=-1))
    rows, columns = rng.integers(states, size=(2, 9))
    part = hoptable.distance_matrix(graph, rows, targets=columns)
    assert np.array_equal(part, expected[rows][:, columns])

    table.verify(deep=True)
    info, finite = table.info(), expected[np.isfinite(expected)]
    assert (info["format_version"], info["decimals"]) == (3, decimals)
    assert table.distance(*info["farthest_pair"]) == info["diameter"] == finite.max()
    assert type(info["diameter"]) is float
    assert info["mean_distance"] == pytest.approx(finite.sum() / (finite.size - states))
    assert sum(info["histogram"]) == finite.size == states**2 - info["unreachable"]


@pytest.mark.parametrize("seed", range(6))
def test_paths_and_ties_equal_networkxs(seed):
    """networkx adds fractions, in which 0.1 + 0.2 is 0.3, and a free move costs next to nothing."""
    rng = random.Random(seed)
    theirs = rng.choice([nx.Graph, nx.DiGraph])()
    theirs.add_nodes_from((n, "x") for n in rng.sample(range(12), 12))
    nodes = list(theirs)
    for _ in range(30):
        tenths = rng.randrange(4)
        exact = Fraction(tenths, 10) or Fraction(1, 10**9)
        theirs.add_edge(*rng.sample(nodes, 2), length=tenths / 10, exact=exact)
    graph = pickle.loads(pickle.dumps(Graph.from_networkx(theirs, weight="length")))
    table, solver = graph.generate(), graph.solver()
    for source, target in itertools.product(nodes, nodes):
        paths, distance = [], None
        if nx.has_path(theirs, source, target):
            paths = list(nx.all_shortest_paths(theirs, source, target, "exact"))
            distance = float(round(nx.path_weight(theirs, paths[0], "exact"), 1))
        paths.sort(key=lambda path: [list(theirs[a]).index(b) for a, b in itertools.pairwise(path)])
        steps = len(paths[0]) - 1 if paths else None
        for answerer in (table, solver, graph.generate(sources=[source])):
            assert answerer.all_paths(source, target) == paths
            assert answerer.distance(source, target) == distance
            assert answerer.steps(source, target) == steps
            assert answerer.count(source, target) == len(paths)
            assert answerer.path(source, target) == (paths[0] if paths else None)
            assert answerer.next(source, target) == (paths[0][1] if steps else None)
            assert answerer.predecessor(source, target) == (paths[0][-2] if steps else None)


WEIGHT_FORMS = {
    "list": list,
    "float32": np.float32,
    "big-endian": lambda weights: np.array(weights, ">f8"),
    "strided": lambda weights: np.repeat(weights, 2)[::2],
    "decimal": lambda weights: [Decimal(str(weight)) for weight in weights],
    "text": lambda weights: list(map(str, weights)),
    "nullable": lambda weights: pd.Series(weights, dtype="Float64"),
    "categorical": pd.Categorical,
    "polars": pl.Series,
}


@pytest.mark.parametrize("form", WEIGHT_FORMS.values(), ids=WEIGHT_FORMS)
def test_every_form_of_weights_gives_exact_sums(form):
    table = Graph.from_edges([0, 1, 2], [1, 2, 3], weights=form([0.1, 0.2, np.inf])).generate()
    assert table.distance(0, [2, 3, 9], errors="coerce").tolist() == [0.3, np.inf, np.inf]
    assert table.steps(0, [2, 3, 9], errors="coerce").tolist() == [2, -1, -1]
    assert (table.distance(0, 2), table.distance(0, 3), table.decimals) == (0.3, None, 1)


@pytest.mark.parametrize("weight", [7, 7.0, 2**40, 0.5])
def test_one_pair_gives_a_float_whether_or_not_weights_are_whole(weight):
    graph = Graph.from_edges([0, 1], [1, 2], weights=[weight] * 2)
    for answerer, source in itertools.product((graph.generate(), graph.solver()), (0, 0.0)):
        distance = answerer.distance(source, 2)
        assert (type(distance), distance, answerer.distance(2, source)) == (float, 2 * weight, None)


def test_many_pairs_cross_the_boundaries_between_pieces():
    sources, targets = np.random.default_rng(1).integers(50, size=(2, 40_001))
    for weight in (3, 0.5):
        table = Graph.from_edges(range(49), range(1, 50), weights=[weight] * 49).generate()
        expected = np.where(sources <= targets, (targets - sources) * weight, np.inf)
        assert np.array_equal(table.distance(sources, targets), expected)


def test_each_way_in_rounds_halves_up_and_says_so(tmp_path):
    (tmp_path / "links.csv").write_text("from,to,km,minutes\n0,1,9,1.25\n1,2,9,2\n")
    theirs = nx.DiGraph([(0, 1, {"weight": 1.25}), (1, 2, {"weight": 2})])
    graphs = [
        Graph.from_edges([0, 1], [1, 2], weights=[1.25, 2], decimals=1),
        Graph.from_networkx(theirs, weighted=True, decimals=1),
        Graph.from_scipy(nx.to_numpy_array(theirs), weighted=True, decimals=1),
        Graph.from_file(tmp_path / "links.csv", weight="minutes", decimals=1),
        Graph.from_file(tmp_path / "links.csv", weight=4, decimals=1),
        Graph.explore(
            0,
            lambda at: [(to, edge["weight"]) for to, edge in theirs[at].items()],
            weighted=True,
            decimals=1,
        ),
    ]
    for graph in graphs:
        assert hoptable.distance_matrix(graph)[0].tolist() == [0, 1.3, 3.3]
        assert "weighted (decimals: 1, rounded: 1)" in repr(graph)
    assert hoptable.distance_matrix(theirs, weighted=True, decimals=0)[0].tolist() == [0, 1, 3]
    assert "weight='" in Graph.from_file(tmp_path / "links.csv").report


@pytest.mark.parametrize("name", ["length", "cost", "distance", "value", "Weight"])
def test_an_attribute_that_a_file_would_take_for_a_weight_is_not_passed_over(name):
    streets = nx.MultiDiGraph([(0, 1, {"osmid": 7, name: 1}), (1, 2, {"osmid": 8, name: 80.5})])
    for call in (Graph.from_networkx, hoptable.distance_matrix):
        with pytest.raises(hoptable.InputError, match=f"1 to 2 has {name} 80.5.*weight='{name}'"):
            call(streets)
    assert hoptable.distance_matrix(streets, weight=name)[0, 2] == 81.5
    assert hoptable.distance_matrix(streets, ignore_weights=True)[0, 2] == 2


def test_the_cheapest_of_parallel_edges_is_taken():
    theirs = nx.MultiDiGraph([(0, 1, {"by": "foot", "t": 9}), (0, 1, {"by": "bus", "t": 4})])
    table = Graph.from_networkx(theirs, moves="by", weight="t").generate()
    assert (table.distance(0, 1), table.moves(0, 1)) == (4, ["bus"])


@pytest.mark.parametrize("shape", [dict, lambda moves: [(name, *rest) for name, rest in moves]])
def test_successors_may_give_names_and_weights(shape):
    def successors(at):
        return shape(
            [("walk", ((at + 1) % 9, 2)), ("ride", ((at + 4) % 9, 5)), ("fly", (99, np.inf))]
        )

    table = Graph.explore(0, successors, weighted=True).generate()
    assert (table.distance(0, 6), table.moves(0, 6)) == (9, ["walk", "walk", "ride"])
    assert len(table.states) == 9


def one_edge(weight, **options):
    return Graph.from_edges(["a", "b"], ["b", "c"], weights=[1, weight], **options)


HALF, PATH = one_edge(0.5), nx.path_graph(2)
REFUSALS = [
    ("-1, the weight of the edge at position 1, is negative", lambda: one_edge(-1)),
    ("position 1 is missing", lambda: one_edge(None)),
    ("position 1 is missing", lambda: one_edge(np.nan)),
    ("'slow'.* not a plain number", lambda: one_edge("slow")),
    ("not a plain number", lambda: one_edge(np.timedelta64(5, "ns"))),
    ("larger unit", lambda: one_edge(2**53 + 1)),
    ("array-like, not dict", lambda: Graph.from_edges([1], [2], weights={7: 3})),
    ("0 to 18", lambda: one_edge(1, decimals=-1)),
    ("1 edges and 2 weights", lambda: Graph.from_edges([1], [2], weights=[1, 2])),
    ("none were asked for", lambda: Graph.from_edges([1], [2], decimals=1)),
    ("has no 'length'", lambda: Graph.from_networkx(PATH, weight="length")),
    ("both", lambda: Graph.from_networkx(PATH, weighted=True, ignore_weights=True)),
    ("weighted=True", lambda: Graph.from_networkx(nx.karate_club_graph())),
    ("from 0 to 1, is negative", lambda: Graph.from_scipy(np.diag([-2], 1), weighted=True)),
    ("weighted=True", lambda: hoptable.distance_matrix(np.eye(2), weight="length")),
    ("when it is made", lambda: hoptable.distance_matrix(HALF, ignore_weights=True)),
    ("when it is made", lambda: hoptable.distance_matrix(Graph.from_networkx(PATH), weighted=True)),
    ("float", lambda: hoptable.distance_matrix(HALF, dtype="int32")),
    ("127", lambda: hoptable.distance_matrix(one_edge(127), dtype="int8")),
    ("pairs", lambda: Graph.explore(0, lambda at: [1], weighted=True)),
    ("from 0 to 1, is negative", lambda: Graph.explore(0, lambda at: [(1, -1)], weighted=True)),
]


@pytest.mark.parametrize(("message", "call"), REFUSALS)
def test_a_refusal_names_its_cause(message, call):
    with pytest.raises(hoptable.InputError, match=message):
        call()
