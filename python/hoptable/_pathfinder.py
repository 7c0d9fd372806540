"""The look-ups, which a table and a solver answer alike."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, Protocol, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _answers
from ._errors import InputError
from ._native import RawPathfinder
from ._states import Naming, States
from ._types import Array, Errors, Keys, Many, One

# The states of a path, which may be any hashable objects.
StatesOnPath: TypeAlias = list[Any]
Answer_co = TypeVar("Answer_co", covariant=True)
Answers_co = TypeVar("Answers_co", covariant=True)


class LookUp(Protocol[Answer_co, Answers_co]):
    """How type checkers see a look-up. A tuple may be one state or many, so it gives `Any`."""

    @overload
    def __call__(self, source: One, target: One, *, errors: Errors = ...) -> Answer_co: ...
    @overload
    def __call__(self, source: Many, target: object, *, errors: Errors = ...) -> Answers_co: ...
    @overload
    def __call__(self, source: object, target: Many, *, errors: Errors = ...) -> Answers_co: ...
    @overload
    def __call__(self, source: object, target: object, *, errors: Errors = ...) -> Any: ...


class Gives(Generic[Answer_co, Answers_co]):
    """A decorator that changes only a method's type: its answer for one pair, and for array-likes."""

    def __call__(self, method: Callable[..., Any]) -> LookUp[Answer_co, Answers_co]:
        return method


class Pathfinder:
    """Each look-up takes one pair, or array-likes that broadcast, for which it gives an array or a list.

    A missing value or an unknown label raises `UnknownStateError`; with `errors="coerce"` it counts
    as having no path.
    """

    def _attach(self, finder: RawPathfinder, naming: Naming) -> None:
        self._finder, self._states = finder, States(finder.labels(), naming)

    @property
    def name(self) -> str:
        """The puzzle's name."""
        return self._finder.name

    @property
    def states(self) -> Array:
        """Every state, as a read-only array: in its graph's order, or from a file ascending.

        A permutation puzzle gives a sequence that spells each position only when it is read.
        """
        return self._states.array

    @property
    def roots(self) -> list[Any]:
        """The states that a partial table's paths start or end at. Otherwise, every state."""
        return self._states.at(self._finder.roots())

    @property
    def weighted(self) -> bool:
        """Whether a distance is a sum of weights, and not a number of moves."""
        return self._finder.decimals is not None

    @property
    def decimals(self) -> int | None:
        """The decimals that its weights are held to, if it has weights."""
        return self._finder.decimals

    @property
    def second_costs(self) -> list[str]:
        """The names that `along` takes."""
        return self._finder.second_costs

    @Gives[int | None, NDArray[np.int32]]()
    def steps(self, source: Any, target: Any, *, errors: Errors = "raise") -> Any:
        """The number of moves in `path`, or `None`. Many give an `int32` array, with -1 for no path."""
        found = _answers.array(self._finder.steps, self._states, (source, target), errors, np.int32)
        return _answers.number_or_array(found)

    @overload
    def along(
        self, source: One, target: One, cost: str, *, errors: Errors = ...
    ) -> float | None: ...
    @overload
    def along(self, source: object, target: object, cost: str, *, errors: Errors = ...) -> Any: ...
    def along(self, source: Any, target: Any, cost: str, *, errors: Errors = "raise") -> Any:
        """The sum of a second cost over `path`, or `None`. Many give floats, with `inf` for no path."""
        fill = partial(self._finder.along, cost)
        found = _answers.array(fill, self._states, (source, target), errors, np.float64)
        return _answers.number_or_array(found)

    @Gives[StatesOnPath | None, list[StatesOnPath | None]]()
    def path(self, source: Any, target: Any, *, errors: Errors = "raise") -> Any:
        """The states of the first shortest path, ends included, or `None` if there is no path."""
        return self._routes((source, target), errors, moves=False)

    @Gives[list[str] | None, list[list[str] | None]]()
    def moves(self, source: Any, target: Any, *, errors: Errors = "raise") -> Any:
        """The names of the moves along `path`, or `None` if there is no path."""
        return self._routes((source, target), errors, moves=True)

    @Gives[Any | None, list[Any | None]]()
    def predecessor(self, source: Any, target: Any, *, errors: Errors = "raise") -> Any:
        """The state before `target` on `path`; `None` if there is no path, or no move to make."""
        return self._neighbours((source, target), errors, after_source=False)

    @Gives[Any | None, list[Any | None]]()
    def next(self, source: Any, target: Any, *, errors: Errors = "raise") -> Any:
        """The state after `source` on `path`; `None` if there is no path, or no move to make."""
        return self._neighbours((source, target), errors, after_source=True)

    @Gives[int, list[int]]()
    def count(self, source: Any, target: Any, *, errors: Errors = "raise") -> Any:
        """The exact number of shortest move sequences: 1 to stay put, and 0 if there is no path."""

        def answer(keys: Keys) -> list[int]:
            return [int.from_bytes(count, "little") for count in self._finder.counts(keys)]

        return _answers.each(answer, self._states, (source, target), errors, unknown=0)

    def all_paths(self, source: Any, target: Any, limit: int | None = 1000) -> list[list[Any]]:
        """A list of the shortest paths in move order, each once, cut short at `limit`."""
        return self._all_routes((source, target), limit, moves=False)

    def all_moves(self, source: Any, target: Any, limit: int | None = 1000) -> list[list[Any]]:
        """A list of the shortest move sequences in move order, cut short at `limit`."""
        return self._all_routes((source, target), limit, moves=True)

    def _distance(self, source: Any, target: Any, errors: Errors, check_last: bool = True) -> Any:
        finder, pair = self._finder, (source, target)
        fill, dtype = (finder.distances, np.float64) if self.weighted else (finder.steps, np.int32)
        found = _answers.array(fill, self._states, pair, errors, dtype, check_last=check_last)
        return _answers.number_or_array(found)

    def _routes(self, pair: tuple[Any, Any], errors: Errors, *, moves: bool) -> Any:
        def answer(keys: Keys) -> list[Any]:
            return _answers.split(self._states, *self._finder.routes(keys, moves))

        return _answers.each(answer, self._states, pair, errors)

    def _neighbours(self, pair: tuple[Any, Any], errors: Errors, *, after_source: bool) -> Any:
        def answer(keys: Keys) -> list[Any]:
            indices = np.empty(len(keys[0]), np.int64)
            self._finder.neighbours(after_source, keys, indices)
            states = iter(self._states.at(indices[indices >= 0]))
            return [next(states) if index >= 0 else None for index in indices.tolist()]

        return _answers.each(answer, self._states, pair, errors)

    def _all_routes(self, pair: tuple[Any, Any], limit: int | None, *, moves: bool) -> list[Any]:
        if limit is not None and limit < 0:
            raise InputError(f"limit is {limit}, and cannot be negative")
        most = sys.maxsize if limit is None else min(limit, sys.maxsize)

        def answer(keys: Keys) -> list[Any]:
            return [
                _answers.split(self._states, *self._finder.all_routes(ends, moves, most))
                for ends in zip(keys[0].tolist(), keys[1].tolist(), strict=True)
            ]

        routes: list[Any] = _answers.each(answer, self._states, pair, "raise")
        return routes
