"""The caller's states, and the way from them to the native half's indices and back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np

from . import _columns, _times
from ._columns import Column
from ._errors import InputError, UnknownStateError
from ._native import Labels
from ._types import Array, Errors, Indices

_SPELLED_AT_ONCE = 1 << 12


@dataclass(frozen=True, eq=False)
class Naming:
    """What a graph knows of its states beyond their labels. No table file keeps it."""

    # The index of each state in the caller's order, unless that is the order of the labels.
    order: Indices | None = None
    # The object at each index, unless the labels are the states themselves.
    nodes: Array | None = None


class States:
    def __init__(self, labels: Labels, naming: Naming) -> None:
        self.labels, self.naming, self.are_positions = labels, naming, labels.are_positions

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def array(self) -> Array:
        """All of them, in the caller's order."""
        if self.are_positions:
            return positions(len(self), self.at)
        order = self.naming.order
        states = self.at(np.arange(len(self), dtype=np.int64) if order is None else order)
        if self.naming.nodes is None and self.have_number_labels:
            array = np.array(states, np.int64 if self.are_small_numbers else np.uint64)
        else:
            array = _columns.objects(states)
        array.flags.writeable = False
        return array

    @property
    def have_number_labels(self) -> bool:
        return isinstance(self._last_label, int)

    @cached_property
    def are_small_numbers(self) -> bool:
        """Whether they are numbers that no negative integer, read as unsigned, is equal to."""
        last = self._last_label
        return self.naming.nodes is None and isinstance(last, int) and last < 2**63

    def at(self, indices: Indices) -> list[Any]:
        nodes = self.naming.nodes
        return self.labels.at(indices) if nodes is None else list(nodes[indices])

    def of_labels(self, labels: list[Any]) -> list[Any]:
        """The caller's own states that these labels stand for."""
        if self.naming.nodes is None:
            return labels
        return self.at(self.labels.find_objects(_columns.objects(labels)))

    def are_labels(self, column: Column) -> bool:
        """Whether the native half can look its values up as they are."""
        return column.codes is None and column.values.dtype.kind in "iu" and self.are_small_numbers

    def column(self, value: Any) -> Column:
        """Reads one state, as an array with no axis, or an array-like of them."""
        if self._is_one(value):
            one = value[()] if isinstance(value, np.ndarray) else value
            return Column(_columns.objects([one]).reshape(()))
        keep_tuples = self._has_nodes_of(tuple) or not self.have_number_labels
        return _columns.column(value, keep_tuples=keep_tuples)

    def indices(self, column: Column, role: str, errors: Errors = "raise") -> Indices:
        """The index of each state, in the column's shape. With "coerce", -1 for any other value."""
        values = column.values
        found = column.spread(self._find(values.ravel()).reshape(values.shape))
        if errors == "raise" and found.size and found.min() < 0:
            value, where = column.first(found < 0, role)
            if _columns.is_missing(value):
                raise _columns.missing(value, where)
            why = self.labels.why_unknown(self._label(value))
            raise UnknownStateError(f"{_columns.shown(value)}, {where}, is not a state{why}")
        return found

    def listed(self, value: Any, role: str) -> Indices:
        """The indices of one state, or of a flat array-like of them."""
        found = self.indices(self.column(value), role)
        if found.ndim > 1:
            raise InputError(f"the {role}s have shape {found.shape}; give a flat list")
        return found.ravel()

    def _is_one(self, value: Any) -> bool:
        if isinstance(value, tuple | frozenset):
            if self._is_position(value) or self._index(value) >= 0:
                return True
            # Among states of its own type it is an unknown one, unless it holds some of them.
            is_like_states = self._has_nodes_of(tuple if isinstance(value, tuple) else frozenset)
            return is_like_states and not (self._find(_columns.objects(value)) >= 0).any()
        if _columns.is_array_like(value):
            return self.naming.nodes is not None and self._index(value) >= 0
        return True

    def _is_position(self, value: Any) -> bool:
        """Whether it lists the piece at each place of a permutation puzzle."""
        is_tuple = self.are_positions and isinstance(value, tuple) and len(value) > 0
        return is_tuple and all(map(_columns.is_integer, value))

    def _label(self, value: Any) -> int | str | None:
        """The label that a file would have for `value`, so that a tuple finds its state again."""
        if self._is_position(value):
            return ",".join(map(str, value))
        value = _columns.plain(value)
        if isinstance(value, bytes):
            return value.decode(errors="surrogateescape")
        if type(value) is int and 0 <= value < 2**64:
            return value
        return None if _columns.is_missing(value) else str(value)

    def _index(self, value: Any) -> int:
        return int(self._find(_columns.objects([value]))[0])

    def _find(self, values: Array) -> Indices:
        if values.dtype.kind in "mM":
            distinct, places = np.unique(values, return_inverse=True)
            return self._find(_columns.objects(distinct))[places]
        if self.naming.nodes is not None:
            return np.fromiter(map(self._node_index, values.tolist()), np.int64, len(values))
        if values.dtype.kind == "f":
            whole = _columns.whole_floats(values)
            return np.where(whole, self._find(np.where(whole, values, 0).astype(np.int64)), -1)
        if values.dtype.kind == "u" or values.dtype.kind == "i" and self.are_small_numbers:
            return self.labels.find_numbers(values.astype(np.uint64))
        objects = np.require(values, object, ["C", "A"])
        found = self.labels.find_objects(objects)
        if (others := np.flatnonzero(found < 0)).size:
            labels = _columns.objects(map(self._label, objects[others]))
            found[others] = self.labels.find_objects(labels)
            for place in others[found[others] < 0]:
                if time := _times.time_of(objects[place]):
                    spellings = _columns.objects(_times.spellings(time))
                    found[place] = self.labels.find_objects(spellings).max(initial=-1)
        return found

    def _node_index(self, node: Any) -> int:
        try:
            index = self._node_indices.get(node, -1)
        except (TypeError, ValueError):
            return -1
        if index < 0 and (time := _times.time_of(node)):
            return self._time_indices.get(time, -1)
        return index

    @cached_property
    def _node_indices(self) -> dict[Any, int]:
        nodes = () if self.naming.nodes is None else self.naming.nodes
        return {node: index for index, node in enumerate(nodes)}

    @cached_property
    def _time_indices(self) -> dict[_times.Time | None, int]:
        return {_times.time_of(node): index for node, index in self._node_indices.items()}

    @cached_property
    def _node_types(self) -> set[type]:
        return set(map(type, self._node_indices))

    def _has_nodes_of(self, family: type) -> bool:
        return any(issubclass(kind, family) for kind in self._node_types)

    @cached_property
    def _last_label(self) -> int | str:
        return self.labels.at(np.array([len(self) - 1], np.int64))[0]


class _Positions:
    def __init__(self, count: int, spell: Callable[[Indices], list[Any]]) -> None:
        self._indices, self._spell = range(count), spell

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, place: int | slice) -> Any:
        chosen = self._indices[place]
        if isinstance(chosen, int):
            return self._spell(np.array([chosen], np.int64))[0]
        indices = np.arange(chosen.start, chosen.stop, chosen.step, dtype=np.int64)
        return _columns.objects(self._spell(indices))

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _SPELLED_AT_ONCE):
            yield from self[start : start + _SPELLED_AT_ONCE]

    def tolist(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        return f"<{len(self):,} positions>"


def positions(count: int, spell: Callable[[Indices], list[Any]]) -> Array:
    """What stands for the array of a puzzle's states, which may be billions, until some are read."""
    return cast(Array, _Positions(count, spell))
