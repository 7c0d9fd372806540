"""The installed library against hopq and plain searches. `.ci/capi` puts both on the search paths."""

import ctypes
import itertools
import json
import math
import os
import random
import subprocess
from ctypes import byref, c_bool, c_char_p, c_double, c_size_t, c_uint32, c_void_p
from pathlib import Path

import pytest

LIBRARY = ctypes.CDLL("libhoptable.so.0")
LIBRARY.hoptable_last_error.restype = c_char_p
TABLES = sorted(Path(os.environ["FIXTURES"]).glob("format-*/*.hop"))
BAD_ARGUMENT, DAMAGED, NEWER_FORMAT, UNKNOWN_LABEL, NOT_HELD, NO_MOVE_NAMES = 1, 3, 4, 5, 6, 8
WHOLE, SOURCES, TARGETS = range(3)
PUZZLE_VERSION = 5
NO_STATE = 2**32 - 1
WHEEL = "A := (1,5,4,3,2);\nB := (1,3,2);\n"
ROOM = c_size_t(1 << 17)


class Facts(ctypes.Structure):
    _fields_ = [
        ("puzzle", c_char_p),
        *((name, c_uint32) for name in ("version", "states", "moves", "coverage", "roots")),
        ("decimals", c_uint32),
        *((name, c_bool) for name in ("is_weighted", "has_move_names", "has_number_labels")),
    ]


class FailureError(Exception):
    """Its arguments are the code and the message."""


class Table:
    def __init__(self, path):
        self.handle, self.facts = c_void_p(), Facts()
        self.check(LIBRARY.hoptable_open(bytes(path), byref(self.handle)))
        self.call("info", byref(self.facts))

    def __del__(self):
        LIBRARY.hoptable_close(self.handle)

    def check(self, code):
        if code:
            raise FailureError(code, LIBRARY.hoptable_last_error().decode())

    def call(self, name, *arguments):
        self.check(getattr(LIBRARY, f"hoptable_{name}")(self.handle, *arguments))

    def one(self, name, *arguments):
        state = c_uint32()
        self.call(name, *arguments, byref(state))
        return state.value

    def many(self, name, *arguments):
        states, length = (c_uint32 * ROOM.value)(), c_size_t()
        self.call(name, *arguments, states, ROOM, byref(length))
        return states[: length.value]

    def text(self, name, *arguments):
        text, size = ctypes.create_string_buffer(ROOM.value), c_size_t()
        self.call(name, *arguments, text, ROOM, byref(size))
        return text.value.decode() if size.value else None

    def state(self, label):
        return self.one("state", str(label).encode())

    def label(self, state):
        if state == NO_STATE:
            return None
        label = self.text("label", state)
        return int(label) if self.facts.has_number_labels else label

    def distances(self, pairs, along=None):
        sources, targets = ((c_uint32 * len(pairs))(*ends) for ends in zip(*pairs, strict=True))
        distances = (c_double * len(pairs))()
        call = ("distances",) if along is None else ("along", along.encode())
        self.call(*call, sources, targets, c_size_t(len(pairs)), distances)
        return [None if distance == math.inf else distance for distance in distances]

    def answer(self, pair):
        """As hopq gives it in JSON."""
        answer = {
            "source": self.label(pair[0]),
            "target": self.label(pair[1]),
            "distance": self.distances([pair])[0],
            "path": [self.label(state) for state in self.many("path", *pair)] or None,
            "next": self.label(self.one("next", *pair)),
            "predecessor": self.label(self.one("predecessor", *pair)),
        }
        if self.facts.has_move_names:
            # hopq runs names together if each is one letter, as they are in DSLR.
            gap = b"" if self.facts.puzzle.startswith(b"dslr") else b" "
            answer["moves"] = self.text("moves", *pair, gap)
        return answer

    def held_pairs(self, count):
        draw, roots = random.Random(1), self.many("roots")
        pairs = [(draw.choice(roots), draw.randrange(self.facts.states)) for _ in range(count)]
        return [pair[::-1] if self.facts.coverage == TARGETS else pair for pair in pairs]


def run(*words, stdin=""):
    return subprocess.run(words, input=stdin, capture_output=True, encoding="utf-8", check=False)


def generated(folder, flag, text, *flags):
    (folder / "in").write_text(text, encoding="utf-8")
    done = run("hoptable", "generate", flag, folder / "in", *flags, "-o", folder / "t.hop")
    assert done.returncode == 0, done.stderr
    return folder / "t.hop"


def code_of(call, *arguments):
    with pytest.raises(FailureError) as failure:
        call(*arguments)
    return failure.value.args[0]


def test_every_format_has_fixtures():
    assert {Table(path).facts.version for path in TABLES} == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.name)
def test_answers_are_those_of_hopq(path):
    table = Table(path)
    pairs = table.held_pairs(30)
    queries = "".join(f'"{table.label(a)}"\t"{table.label(b)}"\n' for a, b in pairs)
    fields = "distance,path,next,predecessor" + ",moves" * table.facts.has_move_names
    done = run("hopq", path, "--show", fields, "--format", "jsonl", stdin=queries)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [table.answer(pair) for pair in pairs] == answers, done.stderr
    assert table.distances(pairs * 200) == [answer["distance"] for answer in answers] * 200
    for source, _ in pairs:
        assert table.one("state", str(table.label(source)).encode()) == source
    if not table.facts.has_move_names:
        assert code_of(table.text, "moves", *pairs[0], b"") == NO_MOVE_NAMES
    if table.facts.coverage != WHOLE and table.facts.version != PUZZLE_VERSION:
        other = min(set(range(table.facts.states)) - set(table.many("roots")))
        assert code_of(table.distances, [(other, other)]) == NOT_HELD


@pytest.mark.parametrize(
    ("flag", "text", "found", "unknown"),
    [
        ("--words", "flour\nfloor\ncafés\n", ["Flour", "CAFE\u0301S", "cafés"], ["cafes"]),
        ("--edges", "Zürich,Bern\nBern,Chur\n", ["Zu\u0308rich", "Bern"], ["zürich", "BERN"]),
    ],
)
def test_labels_are_found_as_hopq_finds_them(flag, text, found, unknown, tmp_path):
    path = generated(tmp_path, flag, text)
    table = Table(path)
    for label in found:
        spelled = run("hopq", path, label, label, "--show", "path").stdout
        assert table.label(table.one("state", label.encode())) + "\n" == spelled
    for label in unknown:
        assert run("hopq", path, label, label).returncode != 0
        assert code_of(table.one, "state", label.encode()) == UNKNOWN_LABEL


@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.name)
def test_damage_gives_the_error_of_hopq_or_the_right_answer(path, tmp_path):
    sound, copy = path.read_bytes(), tmp_path / "t.hop"
    pair = Table(path).held_pairs(1)[0]
    right = Table(path).answer(pair)
    places = [0, 9, 20, 260, len(sound) - 1, *random.Random(1).sample(range(len(sound)), 5)]
    flipped = [sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :] for at in places]
    for damaged in [b"", sound[:-1], sound + b"\n", *flipped]:
        copy.write_bytes(damaged)
        assert code_of(lambda: Table(copy).call("verify")) in (DAMAGED, NEWER_FORMAT)
        done = run("hopq", copy, "--show", "path", "--", str(right["source"]), str(right["target"]))
        try:
            table = Table(copy)
            ends = [table.one("state", str(right[end]).encode()) for end in ("source", "target")]
            assert table.answer(ends) == right
        except FailureError as failure:
            assert failure.args[1] in done.stderr
        else:
            assert done.returncode == 0


@pytest.mark.parametrize("layout", ["cells", "hubs"])
def test_zones_and_second_costs_are_those_of_a_plain_search(layout, tmp_path):
    """Times are distinct powers of two, so no paths tie."""
    draw, states, zone = random.Random(2), range(12), 3
    ends = sorted(
        {*itertools.pairwise(states), *(tuple(draw.sample(states, 2)) for _ in range(15))}
    )
    times = draw.sample(range(len(ends)), len(ends))
    best = {pair: (2**time, draw.randrange(99)) for pair, time in zip(ends, times, strict=True)}
    rows = "".join(f"{a},{b},{time},{km / 10}\n" for (a, b), (time, km) in best.items())
    best |= {(state, state): (0, 0) for state in states}
    for via, a, b in itertools.product(states, repeat=3):
        if via != zone and (a, via) in best and (via, b) in best:
            sums = tuple(map(sum, zip(best[a, via], best[via, b], strict=True)))
            best[a, b] = min(sums, best.get((a, b), sums))
    flags = f"--directed --weight time --along km --no-through {zone} --layout {layout}".split()
    table = Table(generated(tmp_path, "--edges", "from,to,time,km\n" + rows, *flags))
    pairs = list(itertools.product(states, repeat=2)) * 20
    assert table.distances(pairs) == [best[pair][0] if pair in best else None for pair in pairs]
    assert table.distances(pairs, "km") == [best[p][1] / 10 if p in best else None for p in pairs]
    assert code_of(table.distances, pairs, "toll") == BAD_ARGUMENT


def test_a_puzzle_takes_scrambles_and_positions(tmp_path):
    table = Table(generated(tmp_path, "--puzzle", WHEEL, "--metric", "given"))
    # What undoes each move, as the place that each piece comes from.
    inverses, distances = [(4, 0, 1, 2, 3), (2, 0, 1, 3, 4)], {(1, 2, 3, 4, 5): 0}
    for position in (waiting := list(distances)):
        for before in (tuple(position[place] for place in move) for move in inverses):
            if before not in distances:
                distances[before] = distances[position] + 1
                waiting.append(before)
    positions, solved = list(itertools.permutations(range(1, 6))), table.state("solved")
    states = [table.state(",".join(map(str, position))) for position in positions]
    assert table.distances([(state, solved) for state in states]) == [
        *map(distances.get, positions)
    ]
    assert states.count(NO_STATE) == 60
    assert table.many("path", NO_STATE, solved) == []
    assert table.text("moves", table.state("B"), solved, b" ") == "B B"
    assert table.label(table.state("A")) == "2,3,4,5,1"
    assert code_of(table.state, "A Q") == UNKNOWN_LABEL
    assert code_of(table.distances, [(NO_STATE, solved), (60, solved)]) == BAD_ARGUMENT


@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.name)
def test_a_table_that_is_overwritten_while_open_is_an_error(path, tmp_path):
    sound, copy = path.read_bytes(), tmp_path / "t.hop"
    other = TABLES[TABLES.index(path) - 1].read_bytes()
    for changed in (b"", sound[: len(sound) // 2], other, other[: len(sound)].ljust(len(sound))):
        copy.write_bytes(sound)
        table = Table(copy)
        table.call("verify")
        pair = table.held_pairs(1)[0]
        label = table.answer(pair)["source"]
        copy.write_bytes(changed)
        calls = [(table.call, "verify"), (table.state, label), (table.label, pair[0])]
        calls += [
            (table.distances, [pair]),
            (table.many, "path", *pair),
            (table.one, "next", *pair),
        ]
        assert [code_of(*call) for call in calls] == [DAMAGED] * len(calls)
