"""Hub lists, zones and second costs, against a search that tries every path."""

import itertools
import pickle
import random

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from scipy.sparse import csgraph

import hoptable
from hoptable import Graph

STATES = 9


def random_roads(seed):
    """Many ties, and some free moves. Each state's moves are in ascending order of their ends."""
    rng = random.Random(seed)
    roads = nx.DiGraph()
    roads.add_nodes_from(range(STATES))
    # The chain names every state in a list of edges.
    edges = {*itertools.pairwise(range(STATES))}
    edges |= {tuple(rng.sample(range(STATES), 2)) for _ in range(14)}
    for edge in sorted(edges):
        roads.add_edge(
            *edge, time=rng.randrange(4), km=rng.randrange(40) / 10, toll=rng.randrange(3)
        )
    return roads, rng.sample(range(STATES), 2)


def shortest_paths(roads, zones, source, target):
    """In move order. Of the cheapest paths, those with the fewest free moves are shortest."""

    def cost(path):
        times = [roads[a][b]["time"] for a, b in itertools.pairwise(path)]
        return sum(times), times.count(0)

    paths = [[source]] if source == target else nx.all_simple_paths(roads, source, target)
    paths = [path for path in paths if not set(path[1:-1]) & set(zones)]
    least = min(map(cost, paths), default=None)
    return sorted(path for path in paths if cost(path) == least)


def sums(roads, paths, name):
    def total(found):
        return round(nx.path_weight(roads, found[0], name), 1) if found else np.inf

    return [list(map(total, row)) for row in paths]


def from_networkx(roads, zones, _folder):
    return Graph.from_networkx(roads, weight="time", along=["km", "toll"], no_through=zones)


def from_edges(roads, zones, _folder):
    links = nx.to_pandas_edgelist(roads)
    ends, along = (links["source"], links["target"]), links[["km", "toll"]]
    return Graph.from_edges(*ends, weights=links["time"], along=along, no_through=zones)


def from_scipy(roads, zones, _folder):
    times = nx.to_scipy_sparse_array(roads, weight="time")
    tolls = sparse.csr_matrix(nx.to_numpy_array(roads, weight="toll"))
    along = {"km": nx.to_numpy_array(roads, weight="km"), "toll": tolls}
    return Graph.from_scipy(times, weighted=True, along=along, no_through=zones)


def from_file(roads, zones, folder):
    nx.to_pandas_edgelist(roads).to_csv(folder / "links.csv", index=False)
    options = {"weight": "time", "along": ["km", "toll"], "no_through": zones}
    return Graph.from_file(folder / "links.csv", directed=True, **options)


@pytest.mark.parametrize("make", [from_networkx, from_edges, from_scipy, from_file])
@pytest.mark.parametrize("seed", range(6))
def test_every_way_to_ask_gives_the_first_shortest_path_and_its_costs(seed, make, tmp_path):
    (roads, zones), states = random_roads(seed), np.arange(STATES)
    paths = [[shortest_paths(roads, zones, a, b) for b in roads] for a in roads]
    graph = pickle.loads(pickle.dumps(make(roads, zones, tmp_path)))
    hubs = graph.generate(tmp_path / "roads.hop", layout="hubs")
    hubs.verify(deep=True)
    finders = [hubs, graph.generate(layout="cells"), graph.solver()]
    assert [table.info()["layout"] for table in finders[:2]] == ["hubs", "cells"]
    finders += [graph.generate(sources=states), graph.generate(targets=states)]
    pairs = states[:, None], states
    for finder in finders:
        assert finder.second_costs == graph.second_costs == ["km", "toll"]
        assert finder.distance(*pairs).tolist() == sums(roads, paths, "time")
        assert finder.all_paths(*pairs) == paths
        assert finder.count(*pairs) == [list(map(len, row)) for row in paths]
        assert finder.path(*pairs) == [[min(found, default=None) for found in row] for row in paths]
        for name in ("km", "toll"):
            assert finder.along(*pairs, name).tolist() == sums(roads, paths, name)
    assert hoptable.distance_matrix(graph).tolist() == sums(roads, paths, "time")
    part = hoptable.distance_matrix(graph, [5, 0], targets=zones, along="km")
    assert np.array_equal(part, np.array(sums(roads, paths, "km"))[[5, 0]][:, zones])


def test_a_solver_gives_the_same_answers_once_it_has_made_hub_lists():
    """Its searches for these pairs take far longer than the lists would."""
    rng, streets = np.random.default_rng(1), nx.grid_2d_graph(25, 25).to_directed()
    times = nx.to_scipy_sparse_array(streets).astype(float)
    times.data = rng.integers(1, 4, times.nnz).astype(float)
    graph = Graph.from_scipy(times, weighted=True)
    solver, (sources, targets) = graph.solver(), rng.integers(625, size=(2, 50))
    paths = solver.path(sources, targets)
    expected = csgraph.dijkstra(times)
    for ends in rng.integers(625, size=(40, 2, 100)):
        assert np.array_equal(solver.distance(*ends), expected[*ends])
    assert solver.path(sources, targets) == paths == graph.generate().path(sources, targets)


def test_a_matrix_takes_zones_and_a_second_cost_with_a_networkx_graph():
    roads, zones = random_roads(9)
    paths = [[shortest_paths(roads, zones, a, b) for b in roads] for a in roads]
    options = {"weight": "time", "no_through": zones, "along": "toll"}
    tolls = np.array(sums(roads, paths, "toll"))
    assert np.array_equal(hoptable.distance_matrix(roads, **options), tolls)
    narrow = hoptable.distance_matrix(roads, dtype="auto", **options)
    assert narrow.dtype == np.int8
    assert np.array_equal(narrow, np.nan_to_num(tolls, posinf=-1))


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_second_costs_need_no_weights_and_keep_the_callers_states(frame):
    ends = [(0, 0), (0, 1), (5, 5)], [(0, 1), (1, 1), (5, 5)]
    table = Graph.from_edges(*ends, False, along=frame({"km": [0.1, 0.2, 0.0]})).generate()
    assert (table.along((1, 1), (0, 0), "km"), table.along((0, 0), (5, 5), "km")) == (0.3, None)
    assert table.along([(0, 0), (7, 7)], (0, 1), "km", errors="coerce").tolist() == [0.1, np.inf]


def test_an_explored_graph_takes_zones():
    ring = Graph.explore(0, lambda at: [(at + 1) % 7, (at - 1) % 7], no_through=1).generate()
    assert (ring.distance(0, [1, 2]).tolist(), ring.distance(1, 3)) == ([1, 5], 2)


def test_zones_are_added_to_those_of_a_file(tmp_path):
    facts = "<NUMBER OF ZONES> 1\n<NUMBER OF NODES> 5\n<FIRST THRU NODE> 2\n<NUMBER OF LINKS> 6\n"
    links = [(2, 1, 1), (1, 5, 1), (2, 3, 2), (3, 5, 2), (2, 4, 3), (4, 5, 3)]
    rows = "".join(f"\t{a}\t{b}\t9\t{length}\t;\n" for a, b, length in links)
    header = "<END OF METADATA>\n~\tinit_node\tterm_node\tcapacity\tlength\t;\n"
    (tmp_path / "net.tntp").write_text(facts + header + rows)
    for zones, path in ((None, [2, 3, 5]), ([3], [2, 4, 5])):
        graph = Graph.from_file(tmp_path / "net.tntp", weighted=True, no_through=zones)
        assert graph.solver().path(2, 5) == path


def test_a_file_of_zones_has_the_graphs_encoding_and_must_name_one(tmp_path):
    (tmp_path / "words").write_text("café\ncafe\ncafs\ncané\n", "cp1252")
    (tmp_path / "zones").write_text("café\n", "cp1252")
    options = {"no_through_from": tmp_path / "zones", "encoding": "windows-1252"}
    graph = Graph.from_words(tmp_path / "words", no_through="cafs", **options)
    assert graph.info()["zones"] == ["cafs", "café"]
    assert graph.solver().distance("cané", ["café", "cafe"]).tolist() == [1, -1]
    (tmp_path / "zones").write_text("")
    with pytest.raises(hoptable.InputError, match="zones names no state"):
        Graph.from_words(tmp_path / "words", **options)


def one_edge(**options):
    return Graph.from_edges(["a"], ["b"], **options)


TWICE = sparse.csr_array(([1.0, 2.0], [1, 1], [0, 2, 2]), shape=(2, 2))
REFUSALS = [
    ("'c', the zone at position 1", lambda: one_edge(no_through=["a", "c"])),
    ("the 'km' of the edge at position 0, is negative", lambda: one_edge(along={"km": [-1]})),
    ("the 'km' of the edge at position 0 is missing", lambda: one_edge(along={"km": [None]})),
    ("inf", lambda: one_edge(along={"km": [np.inf]})),
    ("1 edges and 2 'km' values", lambda: one_edge(along={"km": [1, 2]})),
    ("name to its values", lambda: one_edge(along=[1])),
    ("has no 'km'", lambda: Graph.from_networkx(nx.path_graph(2), along="km")),
    ("shape", lambda: Graph.from_scipy(np.eye(2), along={"km": np.eye(3)})),
    ("repeats", lambda: Graph.from_scipy(TWICE, weighted=True, along={"km": TWICE})),
    ("toll.* not among .*km", lambda: one_edge(along={"km": [1]}).solver().along("a", "b", "toll")),
    ("along=", lambda: one_edge().generate().along("a", "b", "km")),
    ("no second cost", lambda: hoptable.distance_matrix(one_edge(), along="km")),
    ("one second cost", lambda: hoptable.distance_matrix(one_edge(), along=["km"])),
    ("file of words", lambda: Graph.from_words(["a"], no_through_from="zones")),
    ("partial", lambda: one_edge().generate(sources="a", layout="hubs")),
]


@pytest.mark.parametrize(("message", "call"), REFUSALS)
def test_a_refusal_names_its_cause(message, call):
    with pytest.raises(hoptable.Error, match=message):
        call()
