"""What a type checker makes of the look-ups."""

import subprocess
import sys

CALLER = """
from typing import Any, assert_type

import numpy as np
from numpy.typing import NDArray

import hoptable

table, many = hoptable.load("dslr"), np.arange(3)
assert_type(table.distance(1, 16), float | None)
assert_type(table.distance(1, [16]), NDArray[np.int32 | np.float64])
assert_type(table.steps("a", "b"), int | None)
assert_type(table.steps(many, 1), NDArray[np.int32])
assert_type(table.path(1, 16), list[Any] | None)
assert_type(table.path(1, range(3)), list[list[Any] | None])
assert_type(table.moves(1, 16, errors="coerce"), list[str] | None)
assert_type(table.moves([1], [16]), list[list[str] | None])
assert_type(table.next(1, 16), Any | None)
assert_type(table.predecessor([1], 16), list[Any | None])
assert_type(table.count(np.int64(1), 16), int)
assert_type(table.count(1, many), list[int])
assert_type(table.all_moves(1, 16), list[list[Any]])
assert_type(hoptable.Graph.builtin("dslr").solver().distance(1, 16), float | None)
assert_type(table.along(1, 16, "km"), float | None)
table.path(1, 16, errors="ignore")  # type: ignore[call-overload]
"""


def test_one_pair_and_arrays_have_their_own_types(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    command = [sys.executable, "-m", "mypy", "--strict", "caller.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
