import shlex
import subprocess
import sys

import pytest

from conftest import ROOT, run

FIXTURES = sorted((ROOT / "tests/fixtures/format-1").iterdir())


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


@pytest.mark.parametrize("place", [0, 8, 20, 300, -1])
def test_an_example_reader_refuses_damage(reader, place, tmp_path):
    damaged = bytearray((ROOT / "data/primes-4.hop").read_bytes())
    damaged[place] ^= 2
    (tmp_path / "t").write_bytes(damaged)
    done = subprocess.run(
        [*reader, tmp_path / "t", "9973", "1009"], capture_output=True, check=False
    )
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.startswith(b"error: ")
