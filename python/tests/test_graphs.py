"""The ways to make a graph, and to keep its table."""

import gzip
import re

import networkx as nx
import numpy as np
import pytest

import hoptable
from hoptable import Graph


def test_built_in_puzzles_give_their_known_answers(dslr):
    primes = hoptable.load("primes")
    assert primes.path(1033, 8179) == [1033, 1733, 3733, 3739, 3779, 8779, 8179]
    info = primes.info()
    assert info["histogram"] == [1061, 8214, 39664, 147672, 366778, 443334, 117206, 1784, 8]
    assert primes.distance(*info["farthest_pair"]) == info["diameter"] == 8
    assert "".join(dslr.moves(9999, 0)) == "DDLSLDDRDDDD"
    assert "'primes-4': 1,061 states, 8,214 moves" in repr(primes)
    assert repr(Graph.builtin("dslr-2")) == "<hoptable.Graph 'dslr-2': 100 states, 400 moves>"


def test_edges_keep_their_order_direction_and_kind():
    both_ways = Graph.from_edges([3, 3, 2, 1], np.array([2.0, 1, 0, 0]), directed=False)
    assert both_ways.states.tolist() == [0, 1, 2, 3]
    assert both_ways.generate().all_paths(0, 3) == [[0, 2, 3], [0, 1, 3]]
    assert Graph.from_edges(["10", "9"], ["9", "8"]).generate().path("10", "8") == ["10", "9", "8"]
    assert Graph.from_edges([(0, 0)], [(0, 1)]).generate().distance((0, 1), (0, 0)) is None


def test_a_file_finds_tuples_by_their_spelling(tmp_path):
    Graph.from_networkx(nx.grid_2d_graph(3, 3)).generate(tmp_path / "grid.hop")
    table = hoptable.load(tmp_path / "grid.hop")
    assert table.path((0, 0), (0, 1)) == ["(0, 0)", "(0, 1)"]
    assert table.distance([(0, 0), (1, 1)], (2, 2)).tolist() == [4, 2]


@pytest.mark.parametrize(
    "shape", [dict, list, iter, lambda moves: [state for _, state in moves]], ids=range(4)
)
@pytest.mark.parametrize("state", [int, str, lambda n: (n, 0), lambda n: ("at", n), "{}\n".format])
def test_successors_may_be_named_or_not(shape, state):
    hours = {state(hour): hour for hour in range(12)}

    def successors(at):
        return shape([(f"+{step}", state((hours[at] + step) % 12)) for step in (1, 5)])

    table = Graph.explore(state(0), successors).generate()
    assert table.path(state(0), state(11)) == [state(hour) for hour in (0, 1, 6, 11)]
    if shape in (dict, list, iter):
        assert table.moves(state(0), state(11)) == ["+1", "+5", "+5"]


def test_an_exception_in_successors_passes_through():
    with pytest.raises(ZeroDivisionError):
        Graph.explore(2, lambda n: [n - 1, 2 // n])


def test_words_come_from_a_list_or_a_file(tmp_path):
    (tmp_path / "words").write_text("cold\ncord\ncard\nzoo\n")
    for words in (tmp_path / "words", iter(["Cold", "cord", "card", "zoo"])):
        table = Graph.from_words(words, length=4).generate()
        assert table.path("COLD", "card") == ["cold", "cord", "card"]
        assert len(table.states) == 3


def test_a_spelling_list_loses_its_names_and_possessives_unless_asked(tmp_path):
    words = ["shed", "she's", "shes", "Shem", "sled", "slid", "he's"]
    (tmp_path / "words").write_text("\n".join(words))
    with pytest.warns(hoptable.InputWarning, match="left out 2 words.*all_words=True") as warned:
        from_file = Graph.from_words(tmp_path / "words", 4)
    assert warned[0].filename == __file__
    for graph in (from_file, Graph.from_words(words, 4, plain_words=True)):
        assert graph.states.tolist() == ["shed", "shes", "sled", "slid"]
    assert len(Graph.from_words(tmp_path / "words", 4, all_words=True).states) == 6


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gexf, nx.write_gml])
def test_a_declared_format_is_read_with_its_attributes(tmp_path, write):
    theirs = nx.DiGraph()
    theirs.add_nodes_from([(0, {"town": "Ayr"}), (1, {"town": "Rye"}), (2, {"town": "Ely"})])
    theirs.add_edge(0, 1, km=2.5)
    write(theirs, tmp_path / "graph")
    table = Graph.from_file(tmp_path / "graph", weight="km", node_label="town").generate()
    assert table.distance("Ayr", ["Rye", "Ely"]).tolist() == [2.5, np.inf]


def test_a_format_that_a_file_does_not_declare_can_be_named(tmp_path):
    (tmp_path / "graph").write_text("0 4 0\n0 0 5\n0 0 0\n")
    graph = Graph.from_file(tmp_path / "graph", input_format="matrix", weighted=True)
    assert hoptable.distance_matrix(graph)[0].tolist() == [0, 4, 9]
    with pytest.raises(ValueError, match="one of .*metis"):
        Graph.from_file(tmp_path / "graph", input_format="dot")


def test_a_file_is_read_with_its_options(tmp_path):
    path = tmp_path / "house.csv.gz"
    path.write_bytes(gzip.compress('by,"a,b",2\ndoor,café,hall\n'.encode("cp1252")))
    graph = Graph.from_file(path, False, columns=["a,b", "2", 1], encoding="windows-1252")
    assert graph.generate().moves("hall", "café") == ["door"]
    assert "undirected" in graph.report
    with pytest.raises(ValueError, match="encoding='windows-1252'"):
        Graph.from_file(path, columns="2,3", header=True)


CHAIN = "".join(f"{n},{n + 1}\n" for n in range(1, 13))


@pytest.mark.parametrize(
    ("text", "advice", "distances"),
    [
        ("source,target,weight\n1,2,7\n2,3,1\n", "weighted=True", [8, None]),
        ("source,target,weight\n1,2,7\n2,3,1\n", "ignore_weights=True", [2, None]),
        ("3 2\n1 2\n2 3\n", "header=True", [2, None]),
        ("3 2\n1 2\n2 3\n", "header=False", [2, None]),
        (CHAIN, "directed=False", [2, 2]),
        (CHAIN, "directed=True", [2, None]),
        ("from,to,it's dir\n1,2,0\n2,3,0\n", r"direction='it\'s dir'", [2, 2]),
    ],
)
def test_a_refusal_names_the_keyword_that_settles_it(tmp_path, text, advice, distances):
    (tmp_path / "links.csv").write_text(text)
    with pytest.raises(hoptable.InputError, match=f"links.csv.* {re.escape(advice)} "):
        Graph.from_file(tmp_path / "links.csv")
    table = Graph.from_file(tmp_path / "links.csv", **eval(f"dict({advice})")).generate()
    assert (table.name, [table.distance(1, 3), table.distance(3, 1)]) == ("links", distances)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"direction": "way"}, [[0, 2, 5], [2, 0, 3], [np.inf, np.inf, 0]]),
        ({"reverse_weight": "home"}, [[0, 2, 5], [np.inf, 0, 3], [np.inf, 7, 0]]),
        ({"directed": False, "no_through": ["b"]}, [[0, 2, np.inf], [2, 0, 3], [np.inf, 3, 0]]),
        (
            {"directed": True, "no_through_from": "zones"},
            [[0, 2, np.inf], [np.inf, 0, 3], [np.inf, np.inf, 0]],
        ),
    ],
)
def test_options_say_which_ways_a_files_edges_go(tmp_path, monkeypatch, options, expected):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("from,to,out,home,way\na,b,2,-1,B\nb,c,3,7,FT\n")
    (tmp_path / "zones").write_text("b\n")
    graph = Graph.from_file("in.csv", weight="out", **options)
    assert hoptable.distance_matrix(graph).tolist() == expected


def test_the_cost_of_the_way_back_may_say_only_whether_it_is_open(tmp_path):
    (tmp_path / "in.csv").write_text("from,to,cost,home\na,b,2,-1\nb,c,3,7\n")
    graph = Graph.from_file(tmp_path / "in.csv", reverse_weight="home", ignore_weights=True)
    assert hoptable.distance_matrix(graph).tolist() == [[0, 1, 2], [-1, 0, 1], [-1, 1, 0]]


def test_times_and_affixes_are_passed_over_only_if_asked(tmp_path):
    nx.write_gexf(nx.DiGraph([(0, 1, {"start": 1, "end": 2})], mode="dynamic"), tmp_path / "a.gexf")
    with pytest.raises(hoptable.InputError, match="ignore_times=True"):
        Graph.from_file(tmp_path / "a.gexf")
    assert Graph.from_file(tmp_path / "a.gexf", ignore_times=True).move_count == 1
    (tmp_path / "en.dic").write_text("3\ncold/RT\ncord/S\ncard/S\n")
    with pytest.raises(hoptable.InputError, match="stems=True"):
        Graph.from_words(tmp_path / "en.dic")
    graph = Graph.from_words(tmp_path / "en.dic", stems=True)
    assert (graph.name, graph.states.tolist()) == ("en", ["card", "cold", "cord"])


def test_a_file_is_replaced_only_if_asked(tmp_path):
    path = tmp_path / "own.hop"
    old = Graph.builtin("dslr-1").generate(path)
    with pytest.raises(FileExistsError, match="replace=True"):
        Graph.builtin("dslr-2").generate(path)
    Graph.builtin("dslr-2").generate(path, replace=True).verify(deep=True)
    assert (old.distance(1, 4), hoptable.load(path, mmap=False).name) == (2, "dslr-2")


def test_damage_is_an_error_and_never_an_answer(tmp_path):
    path = tmp_path / "own.hop"
    Graph.builtin("dslr-3").generate(path)
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    table = hoptable.load(path)
    for call in (table.verify, table.info, lambda: table.distance(table.states, 5)):
        with pytest.raises(hoptable.DamagedTableError, match="own.hop"):
            call()


SMALL = Graph.from_edges([1], [2])
REFUSALS = [
    (FileNotFoundError, "no such table", lambda: hoptable.load("absent.hop")),
    (FileNotFoundError, "not generated", lambda: hoptable.load("primes-7")),
    (FileNotFoundError, "absent", lambda: Graph.from_file("absent.csv")),
    (OSError, "absent", lambda: SMALL.generate("absent/own.hop")),
    (OSError, "test_graphs", lambda: hoptable.load(__file__)),
    (ValueError, "primes-7", lambda: Graph.builtin("primes-9")),
    (ValueError, "no state", lambda: Graph.from_edges([], [])),
    (ValueError, "2 sources and 1 targets", lambda: Graph.from_edges([1, 2], [1])),
    (ValueError, "1.5, the target at position 0", lambda: Graph.from_edges([1], [1.5])),
    (ValueError, "move name", lambda: Graph.from_edges(["a"], ["b"], moves=[""])),
    (ValueError, "weight 4", lambda: Graph.from_networkx(nx.karate_club_graph())),
    (ValueError, "square", lambda: Graph.from_scipy(np.ones((2, 3)))),
    (ValueError, "not both", lambda: SMALL.generate(sources=1, targets=2)),
    (ValueError, "at least one source", lambda: SMALL.generate(sources=[])),
    (ValueError, "threads", lambda: SMALL.generate(threads=0)),
    (ValueError, "no names", lambda: SMALL.generate().moves(1, 2)),
    (ValueError, "coerce", lambda: SMALL.generate().distance(1, 2, errors="ignore")),
    (ValueError, "int8", lambda: hoptable.distance_matrix(SMALL, dtype="uint8")),
    (
        ValueError,
        r"262,144.* targets=\[\.\.\.\]",
        lambda: Graph.from_edges(*[np.arange(262_145)] * 2).generate(layout="cells"),
    ),
    (ValueError, "cells, hubs", lambda: SMALL.generate(layout="rows")),
    (KeyError, "3, the source at position 1", lambda: hoptable.distance_matrix(SMALL, [1, 3])),
    (TypeError, "not list", lambda: hoptable.distance_matrix([[0]])),
    (TypeError, "hashable", lambda: Graph.explore([0], lambda state: [])),
    (TypeError, "Graph.solver", lambda: hoptable.Solver(SMALL)),
    (ValueError, "no names", lambda: SMALL.solver().moves(1, 2)),
    (TypeError, "load", lambda: hoptable.Table("own.hop")),
]


@pytest.mark.parametrize(("kind", "message", "call"), REFUSALS)
def test_a_refusal_is_ours_and_a_built_in_exception(kind, message, call):
    with pytest.raises(kind, match=message) as raised:
        call()
    assert isinstance(raised.value, hoptable.Error)
