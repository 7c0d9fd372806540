"""Permutation puzzles, against a plain search over tuples."""

import itertools
import pickle
import random
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import hoptable
from hoptable import Graph

WHEEL = """Set BEADS 5 1
Solved
BEADS
{}
End
"""
MOVES = "Move A\nBEADS\n2 3 4 5 1\nEnd\nMove B\nBEADS\n2 3 1 4 5\nEnd\n"
PERMUTATIONS = {"A": [1, 2, 3, 4, 0], "B": [1, 2, 0, 3, 4]}


def moved(position, move):
    return tuple(position[place] for place in move)


def distances_to(solved, moves):
    inverses = [np.argsort(move) for move in moves]
    distances, waiting = {solved: 0}, [solved]
    for position in waiting:
        for before in (moved(position, inverse) for inverse in inverses):
            if before not in distances:
                distances[before] = distances[position] + 1
                waiting.append(before)
    return distances


def histogram(solved, moves):
    return np.bincount(list(distances_to(solved, moves).values())).tolist()


def spelled(position):
    return ",".join(map(str, position))


@pytest.fixture(scope="module")
def wheel():
    return Graph.from_permutations(PERMUTATIONS).generate()


@pytest.mark.parametrize("seed", range(8))
def test_answers_are_those_of_a_plain_search(seed):
    rng, solved = random.Random(seed), tuple(range(6))
    moves = dict(zip("AB", rng.sample([*itertools.permutations(solved)][1:], 2), strict=True))
    distances = distances_to(solved, moves.values())
    graph = pickle.loads(pickle.dumps(Graph.from_permutations(moves, metric="given")))
    assert graph.info()["histogram"] == histogram(solved, moves.values())
    assert sorted(graph.states) == sorted(map(spelled, distances))

    def solutions(position):
        if position == solved:
            return [[]]
        ends = {name: moved(position, move) for name, move in moves.items()}
        nearer = [name for name, end in ends.items() if distances[end] < distances[position]]
        return [[name, *rest] for name in nearer for rest in solutions(ends[name])]

    positions = list(itertools.permutations(solved))
    expected = [distances.get(position, -1) for position in positions]
    for finder in (graph.generate(), graph.solver()):
        for column in (positions, pd.Series(map(spelled, positions))):
            assert finder.distance(column, "solved").tolist() == expected
        for position in rng.sample(positions, 20):
            found = solutions(position) if position in distances else []
            assert finder.distance(spelled(position), solved) == distances.get(position)
            assert finder.all_moves(position, "solved") == found
            assert finder.count(position, "solved") == len(found)
            assert finder.moves(position, "solved") == (found[0] if found else None)
            if found:
                path = itertools.accumulate(map(moves.get, found[0]), moved, initial=position)
                assert finder.path(position, "solved") == list(map(spelled, path))
        scramble = rng.choices("AB", k=9)
        *_, position = itertools.accumulate(map(moves.get, scramble), moved, initial=solved)
        assert finder.moves(" ".join(scramble), "solved") == solutions(position)[0]


def test_a_file_is_read_with_its_options_and_pickles_without_it(tmp_path):
    (tmp_path / "wheel.tws").write_text(WHEEL.format("1 2 3 4 5") + MOVES)
    (tmp_path / "mask").write_text(WHEEL.format("1 1 2 2 3").partition("\n")[2])
    (a, b), solved = PERMUTATIONS.values(), (1, 2, 3, 4, 5)
    quarters = [a, b, np.argsort(a), np.argsort(b)]
    cases = [
        ({"metric": "quarter"}, histogram(solved, quarters)),
        ({"metric": "given", "mask": tmp_path / "mask"}, histogram((1, 1, 2, 2, 3), [a, b])),
        ({"moves": ["B"]}, [1, 2]),
        ({"moves": "[A, B]", "metric": "given"}, [1, 1, 1]),
        ({"moves": "B, A", "metric": "given"}, histogram(solved, [a, b])),
    ]
    graphs = [Graph.from_puzzle(tmp_path / "wheel.tws", **options) for options, _ in cases]
    (tmp_path / "wheel.tws").unlink()
    for graph, (_, expected) in zip(graphs, cases, strict=True):
        assert pickle.loads(pickle.dumps(graph)).info()["histogram"] == expected
        graph.generate(tmp_path / "wheel.hop", replace=True).verify(deep=True)
        info = hoptable.load(tmp_path / "wheel.hop").info()
        assert (info["puzzle"], info["histogram"]) == ("wheel", expected)


def test_a_position_may_be_solved_however_it_is_held(tmp_path):
    (tmp_path / "ring").write_text(
        "A := (1,2);\nB := (2,3);\nC := (3,4);\nD := (4,1);\ny := (1,2,3,4);\n"
    )
    held = [Graph.from_puzzle(tmp_path / "ring", any_orientation=free) for free in (False, True)]
    assert [graph.solver().distance("y", "solved") for graph in held] == [3, 0]


def test_a_move_may_have_a_space_in_its_name():
    pancakes = Graph.from_permutations({"flip 2": [1, 0, 2], "flip 3": np.array([2, 1, 0])})
    assert pancakes.info()["histogram"] == [1, 2, 2, 1]
    assert (pancakes.info()["file_bytes"], pancakes.info()["farthest_pair"][0]) == (None, "0,2,1")
    assert pancakes.generate().moves((2, 0, 1), "solved") == ["flip 3", "flip 2"]


def test_the_cube_is_built_in_and_nothing_is_kept_for_each_state():
    tracemalloc.start()
    cube = pickle.loads(pickle.dumps(hoptable.load("2x2x2")))
    assert cube.moves("R U2 F'", "solved") == ["F", "U2", "R'"]
    assert cube.distance(["R U R' U R U2 R'", "R L'"], "solved").tolist() == [7, 0]
    assert (len(cube.states), "3,674,160 states" in repr(cube)) == (3_674_160, True)
    assert cube.distance(cube.states[-3:], cube.states[-1])[-1] == 0
    assert tracemalloc.get_traced_memory()[1] < 1_000_000
    tracemalloc.stop()
    cross = pickle.loads(pickle.dumps(Graph.builtin("cross")))
    assert cross.info()["histogram"] == [1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102]


def test_the_size_of_a_huge_puzzle_is_known_with_no_search():
    flips = {f"F{n}": [*range(n)[::-1], *range(n, 13)] for n in range(2, 14)}
    pancakes = Graph.from_permutations(flips)
    assert len(pancakes.states) == 6_227_020_800
    with pytest.raises(hoptable.InputError, match="6,227,020,800"):
        pancakes.generate()


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("A Q", "Q"),
        ("(A B", "not a state: "),
        ((0, 0, 1, 2, 3), "not a state: "),
        (None, "missing"),
        (7, "7"),
    ],
)
def test_a_bad_label_is_named_and_never_taken_for_the_solved_state(wheel, bad, message):
    with pytest.raises(hoptable.UnknownStateError, match="position 1") as raised:
        wheel.distance(["A", bad], "solved")
    assert message in str(raised.value)
    assert wheel.distance([bad, "A", bad, "A B"], "solved", errors="coerce").tolist() == [
        -1,
        1,
        -1,
        2,
    ]
    assert wheel.distance(bad, "solved", errors="coerce") is None


SWAP = {"A": [1, 0]}
REFUSALS = [
    (FileNotFoundError, "absent", lambda: Graph.from_puzzle("absent.tws")),
    (ValueError, "test_puzzles.py", lambda: Graph.from_puzzle(__file__)),
    (TypeError, "path", lambda: Graph.from_puzzle(3)),
    (ValueError, "'A'.* 0 to 1 once", lambda: Graph.from_permutations({"A": [1, 2]})),
    (TypeError, "integers", lambda: Graph.from_permutations({"A": [1.0, 0.0]})),
    (ValueError, "turns, quarter, given", lambda: Graph.from_permutations(SWAP, metric="half")),
    (ValueError, "Q", lambda: Graph.from_permutations(SWAP, moves="Q")),
    (ValueError, "layout", lambda: Graph.from_permutations(SWAP).generate(layout="hubs")),
    (ValueError, "matrix", lambda: hoptable.distance_matrix(Graph.from_permutations(SWAP))),
]


@pytest.mark.parametrize(("kind", "message", "call"), REFUSALS)
def test_a_refusal_is_ours_and_names_its_cause(kind, message, call):
    with pytest.raises(kind, match=message) as raised:
        call()
    assert isinstance(raised.value, hoptable.Error)
