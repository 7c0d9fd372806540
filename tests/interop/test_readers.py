import csv
import io
import random
import shlex
import subprocess
import sys

import pytest

from conftest import ROOT, run

FIXTURES = sorted((ROOT / "tests/fixtures/format-1").iterdir())
PARTIAL = sorted((ROOT / "tests/fixtures/format-2").iterdir())


@pytest.fixture(scope="module", params=["c", "python"])
def reader(request, tmp_path_factory):
    if request.param == "python":
        return [sys.executable, "-I", "-S", ROOT / "examples/read_table.py"]
    program = tmp_path_factory.mktemp("c") / "read_table"
    run("cc", "-Wall", "-Wextra", "-Werror", "-O2", ROOT / "examples/read_table.c", "-o", program)
    return [program]


def test_an_example_reader_agrees_with_hopq(reader, tables):
    seen = set()
    for table in [tables / "dslr-4.hop", tables / "primes-4.hop", *FIXTURES]:
        cases = run("hoptable", "cases", table, "-n", 25)
        answers = run("hopq", table, "--show", "path", stdin=cases).splitlines()
        for case, answer in zip(cases.splitlines()[1:], answers, strict=True):
            assert run(*reader, table, *shlex.split(case)) == answer + "\n"
            seen.add(answer)
    assert "Impossible" in seen


def held_pairs(table):
    rows = csv.reader(io.StringIO(run("hoptable", "export", table, "--format", "csv", "-o", "-")))
    return [row[:2] for row in rows][1:]


def assert_refused(reader, *arguments):
    done = subprocess.run([*reader, *arguments], capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.startswith(b"error: ")


@pytest.mark.parametrize("table", PARTIAL, ids=lambda table: table.name)
def test_an_example_reader_agrees_with_hopq_on_a_partial_table(reader, table):
    held = held_pairs(table)
    for pair in random.Random(1).sample(held, min(len(held), 12)):
        assert run(*reader, table, *pair) == run("hopq", table, "--show", "path", *pair)
    assert_refused(reader, table, *next(p[::-1] for p in held if p[::-1] not in held))


@pytest.mark.parametrize("place", [0, 8, 20, 244, 300, -1])
@pytest.mark.parametrize("table", [ROOT / "data/primes-4.hop", *PARTIAL], ids=lambda t: t.name)
def test_an_example_reader_refuses_damage(reader, table, place, tmp_path):
    damaged = bytearray(table.read_bytes())
    damaged[place] ^= 2
    (tmp_path / "t").write_bytes(damaged)
    last_pair = held_pairs(table)[-1] if table in PARTIAL else ["9973", "1009"]
    assert_refused(reader, tmp_path / "t", *last_pair)
