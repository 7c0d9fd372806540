"""examples/read_table.py, which follows docs/format.md, against hopq."""

import shlex
import subprocess
import sys

import pytest

from conftest import ROOT, run

READER = [sys.executable, "-I", "-S", ROOT / "examples/read_table.py"]
FIXTURES = sorted((ROOT / "tests/fixtures").glob("format-[1-4]/*.hop"))


def test_the_example_reader_agrees_with_hopq(tables):
    seen = set()
    for table in [tables / "dslr-4.hop", tables / "primes-4.hop", *FIXTURES]:
        for case in run("hoptable", "cases", table, "-n", 12).splitlines()[1:]:
            answer = run("hopq", table, "--show", "distance,path", *shlex.split(case))
            assert run(*READER, table, *shlex.split(case)) == answer
            seen.add(answer)
    assert "Impossible\n" in seen


def assert_refused(*arguments):
    done = subprocess.run([*READER, *arguments], capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.startswith(b"error: ")


def test_it_refuses_a_pair_that_a_partial_table_lacks():
    assert_refused(ROOT / "tests/fixtures/format-2/dslr-3-sources.hop", "16", "1")
    assert_refused(ROOT / "tests/fixtures/format-3/town-targets.hop", "depot", "gate")


# Each pair has the file's last cell or entry in its block.
@pytest.mark.parametrize("place", [0, 8, 20, 230, 244, 300, -1])
@pytest.mark.parametrize(
    ("table", "pair"),
    [
        ("data/primes-4.hop", ["9973", "1009"]),
        ("tests/fixtures/format-2/dslr-3-sources.hop", ["999", "1"]),
        ("tests/fixtures/format-2/dslr-3-targets.hop", ["1", "16"]),
        ("tests/fixtures/format-3/town.hop", ["depot", "old town"]),
        ("tests/fixtures/format-3/road-targets.hop", ["599", "600"]),
        ("tests/fixtures/format-4/town.hop", ["depot", "île"]),
        ("tests/fixtures/format-4/town-hubs.hop", ["depot", "old town"]),
    ],
)
def test_it_refuses_damage(table, pair, place, tmp_path):
    run(*READER, ROOT / table, *pair)
    damaged = bytearray((ROOT / table).read_bytes())
    damaged[place] ^= 2
    (tmp_path / "t").write_bytes(damaged)
    assert_refused(tmp_path / "t", *pair)
