"""The forms in which callers hold their pairs."""

import re
from datetime import datetime, timedelta
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import hoptable
from hoptable import Graph

SOURCES, TARGETS, DISTANCES = [1, 1, 0], [16, 10, 0], [4, 1, 0]
FORMS = {
    "list": list,
    "tuple": tuple,
    "iterator": iter,
    "floats": lambda values: [float(value) for value in values],
    "mixed": lambda values: [str(values[0]), Decimal(values[1]), np.float32(values[2])],
    "strided": lambda values: np.repeat(values, 2)[::2],
    "reversed": lambda values: np.array(values[::-1])[::-1],
    "unaligned": lambda values: np.frombuffer(b"\0" + np.int64(values).tobytes(), np.int64, -1, 1),
    "masked": np.ma.array,
    "index": pd.Index,
    "categorical": pd.Categorical,
    "polars": pl.Series,
    "arrow": pa.array,
    "chunked": lambda values: pa.chunked_array([values[:1], values[1:]]),
}
for code in ["i1", "u1", "i2", ">u2", "i4", ">i4", "u8", ">i8", "f2", ">f4", "f8", "U", "S", "O"]:
    FORMS[code] = lambda values, code=code: np.array(values).astype(code)
for name in ["int32", "Int64", "UInt8", "Float64", "category", "str", "string", "Sparse[int]"]:
    FORMS[name] = lambda values, name=name: pd.Series(values, index=[7, 5, 6]).astype(name)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_answers(dslr, form):
    distances = dslr.distance(form(SOURCES), form(TARGETS))
    assert (distances.dtype, distances.tolist()) == (np.int32, DISTANCES)
    assert dslr.moves(form(SOURCES), form(TARGETS)) == [list("DDDD"), ["L"], []]


@pytest.mark.parametrize("one", [1, 1.0, "1", np.uint8(1), np.float32(1), np.array(1), np.str_(1)])
def test_one_pair_gives_an_int(dslr, one):
    assert type(dslr.distance(one, 16)) is int
    assert (dslr.distance(one, target=16), dslr.path(one, 4)) == (4, [1, 2, 4])


def test_one_pair_of_labels_stays_native(dslr, house, monkeypatch):
    monkeypatch.setattr(hoptable.Table, "_distance", None)
    assert (dslr.distance(np.int64(1), 16), house.distance("roof", "hall")) == (4, None)


@pytest.mark.parametrize("node", [int, str, lambda n: (n, 0), lambda n: frozenset({n, -1})])
def test_any_sized_iterable_that_is_no_state_is_a_column(node):
    theirs = nx.path_graph(map(node, range(4)))
    table, first = Graph.from_networkx(theirs).generate(), node(0)
    for column in (theirs.nodes, theirs, tuple(theirs), dict.fromkeys(theirs), theirs.adj.keys()):
        assert table.distance(first, column).tolist() == [0, 1, 2, 3]
        assert hoptable.distance_matrix(theirs, [first], targets=column).tolist() == [[0, 1, 2, 3]]
    assert table.distance(first, frozenset({node(2)})).tolist() == [2]
    assert table.distance(first, node(9), errors="coerce") is None
    assert Graph.from_edges(theirs.nodes, [first] * 4).move_count == 4


def test_array_likes_broadcast(dslr):
    assert dslr.distance(1, range(1, 3)).tolist() == [0, 1]
    assert dslr.distance([[1], [2]], [4, 8]).tolist() == [[2, 3], [1, 2]]
    assert dslr.next([[1], [2]], [2, 4]) == [[2, 2], [None, 4]]
    assert (dslr.distance([], []).shape, dslr.path([], 1)) == ((0,), [])
    with pytest.raises(ValueError, match=r"\(2,\) and \(3,\)"):
        dslr.distance([1, 2], [1, 2, 3])


@pytest.mark.parametrize("dtype", ["i8", ">i2", "f8"])
def test_many_pairs_cross_every_boundary_between_pieces(dslr, dtype):
    sources, targets = np.random.default_rng(1).integers([[50], [10_000]], size=(2, 600_001))
    expected = hoptable.distance_matrix(Graph.builtin("dslr"), range(50))[sources, targets]
    sources, targets = sources.astype(dtype), targets.astype(dtype)
    assert np.array_equal(dslr.distance(sources, targets), expected)
    assert [len(moves) for moves in dslr.moves(sources[:9000], targets[:9000])] == [
        *expected[:9000]
    ]
    targets[500_000], expected[500_000] = -3, -1
    assert np.array_equal(dslr.distance(sources, targets, errors="coerce"), expected)
    with pytest.raises(KeyError, match="-3.*the target at position 500000"):
        dslr.distance(sources, targets)


@pytest.mark.parametrize("bad", [10_000, -1, 2**64 + 1, 1.5, float("inf"), "one", True, Ellipsis])
def test_an_unknown_label_is_named_with_its_position(dslr, bad):
    with pytest.raises(KeyError, match=re.escape(f"{bad!r}, the source at position 1, is not a")):
        dslr.distance([1, bad], 16)
    with pytest.raises(hoptable.Error, match=re.escape(f"{bad!r}, the target, is not a state")):
        dslr.distance(1, bad)
    assert dslr.distance([1, bad], 16, errors="coerce").tolist() == [4, -1]
    assert dslr.distance(bad, 16, errors="coerce") is None
    assert dslr.path([1, bad], 2, errors="coerce") == [[1, 2], None]
    assert dslr.count([1, bad], 1, errors="coerce") == [1, 0]


@pytest.mark.parametrize(
    "values",
    [[1, None], [1, pd.NA], [1, pd.NaT], np.array([1, np.nan]), np.ma.array([1, 2], mask=[0, 1])]
    + [pd.Series([1, None], dtype=dtype) for dtype in ("Int64", "Float64", "category")]
    + [pd.Series(["1", None], dtype=dtype) for dtype in ("str", "string", "object")]
    + [make([one, None]) for make in (pl.Series, pa.array) for one in (1, 1.0, "1")],
)
def test_a_missing_value_is_named_with_its_position(dslr, values):
    for call in (dslr.distance, dslr.path, Graph.from_edges):
        with pytest.raises(hoptable.MissingValueError, match="position 1 is a missing value"):
            call(values, [16, 16])
    assert dslr.distance(values, 16, errors="coerce").tolist() == [4, -1]


def test_text_is_composed_and_unused_categories_do_not_matter(house):
    rooms = pd.Categorical(["cafe\u0301", "roof"], categories=["roof", "cellar", "cafe\u0301"])
    assert house.distance(rooms, "attic").tolist() == [2, -1]
    assert Graph.from_edges(rooms, rooms).states.size == 2


def test_large_numbers_are_never_rounded_or_wrapped():
    table = Graph.from_edges([2**64 - 1, 2**53], [2**53 + 1, 2**64 - 1]).generate()
    assert table.distance(pd.array([2**53, None]), 2**53 + 1, errors="coerce").tolist() == [2, -1]
    assert table.distance(table.states, 2**53 + 1).tolist() == [2, 0, 1]
    for wrong in (np.array([-1]), np.array([2**53 + 1], float)):
        assert table.distance(wrong, 2**53 + 1, errors="coerce").tolist() == [-1]


@pytest.mark.parametrize(
    "column",
    [
        pl.Series,
        pa.array,
        lambda values: pa.chunked_array([values[:2], values[2:]]),
        lambda values: pa.array(values).dictionary_encode(),
        lambda values: pd.Series(pd.array(values, "int64[pyarrow]")),
    ],
)
def test_a_null_does_not_round_the_ids_beside_it(column):
    ids = [2**53 + 1, 2**53 + 2, 2**53 + 3]
    table = Graph.from_edges(column(ids[:2]), column(ids[1:])).generate()
    asked = column([ids[1], None, ids[0], ids[2]])
    assert table.distance(asked, ids[2], errors="coerce").tolist() == [1, -1, 2, 0]


TIME_FORMS = {
    "ns": lambda times: pd.Series(times).dt.as_unit("ns"),
    "s": lambda times: pd.Series(times).dt.as_unit("s").to_numpy(),
    "python": list,
    "pandas": lambda times: list(pd.Series(times).dt.as_unit("ns")),
    "categorical": lambda times: pd.Series(times).dt.as_unit("ns").astype("category"),
    "polars": pl.Series,
}


@pytest.mark.parametrize(
    "start", [datetime.fromisoformat("2024-02-29"), timedelta(), timedelta(seconds=-100)]
)
@pytest.mark.parametrize("made_from", TIME_FORMS.values(), ids=TIME_FORMS)
def test_a_time_finds_its_state_in_any_form(tmp_path, start, made_from):
    times = [start + timedelta(seconds=90 * step) for step in range(4)]
    graph = Graph.from_edges(made_from(times[:2]), made_from(times[1:3]))
    for table in (graph.generate(tmp_path / "times.hop"), hoptable.load(tmp_path / "times.hop")):
        assert table.distance(table.states, table.states).tolist() == [0, 0, 0]
        for form in TIME_FORMS.values():
            assert table.distance(form(times), times[2], errors="coerce").tolist() == [2, 1, 0, -1]
        assert table.distance([0, 90 * 10**9], times[2], errors="coerce").tolist() == [-1, -1]
    for form in TIME_FORMS.values():
        assert Graph.from_edges(made_from(times[:2]), form(times[1:3])).states.size == 3
    with pytest.raises(hoptable.MissingValueError, match="position 1"):
        table.distance(pd.Series([start, None]), start)


def test_a_partial_table_never_calls_an_unheld_pair_unreachable():
    table = Graph.builtin("dslr").generate(targets=[16, 5])
    assert table.roots == [5, 16]
    assert table.distance([1, 1, -1], [16, -1, 7], errors="coerce").tolist() == [4, -1, -1]
    for source in (1, [1]):
        with pytest.raises(hoptable.NotHeldError):
            table.distance(source, 7, errors="coerce")
