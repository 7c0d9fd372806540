"""A permutation puzzle, in the shape of a native graph. It keeps nothing for each state."""

import operator
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from . import _columns
from ._errors import ArgumentTypeError, FileError, InputError, MissingFileError
from ._native import Labels, RawPathfinder, RawPuzzle, RawTable
from ._types import Path

# More than any definition that the library takes, in any encoding.
_MOST_BYTES = 32_000_000


class Puzzle:
    decimals = None
    rounded_weights = 0
    nbytes = 0

    def __init__(self, make: Callable[..., Any], *arguments: object) -> None:
        """It pickles as the call that makes it."""
        self._call = (make, *arguments)
        self.native: RawPuzzle = make(*arguments)
        self.name, self.info = self.native.name, self.native.info
        self.state_count, self.move_count = self.native.state_count, self.native.move_count
        self.second_costs: list[str] = []

    @cached_property
    def _table(self) -> RawTable:
        return self.native.generate(None, False, (None, None))

    def pathfinder(self) -> RawPathfinder:
        return self._table.pathfinder()

    def labels(self) -> Labels:
        return self.pathfinder().labels()

    def __reduce__(self) -> tuple[type["Puzzle"], tuple[object, ...]]:
        return Puzzle, self._call


def kept(path: Path) -> tuple[str, bytes]:
    """A definition's name and bytes."""
    try:
        with open(os.fspath(path), "rb") as file:
            name, data = os.fsdecode(path), file.read(_MOST_BYTES + 1)
    except TypeError:
        raise ArgumentTypeError(f"expected a path, not {type(path).__name__}") from None
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        raise kind(f"cannot open {os.fsdecode(path)!r}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"{name!r} is too long to be a puzzle's definition")
    return name, data


def checked(permutations: Mapping[str, Iterable[int]]) -> list[tuple[str, list[int]]]:
    """Each move's name and list, as plain text and integers."""
    try:
        moves = [(str(name), list(map(operator.index, to))) for name, to in permutations.items()]
    except (AttributeError, TypeError):
        raise ArgumentTypeError("expected a dict from move names to lists of integers") from None
    for name, places in moves:
        if sorted(places) != list(range(len(places))):
            wanted = f"each number from 0 to {len(places) - 1} once"
            raise InputError(f"the move {name!r} is {_columns.shown(places)}, and needs {wanted}")
    return moves
