"""Numbers the edges in a column of sources and a column of targets."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _columns, _times, _weights
from ._build import Edges, numbered
from ._columns import Column
from ._errors import ArgumentTypeError, InputError
from ._types import Array, Indices


def edges(
    sources: Any, targets: Any, directed: bool, moves: Any, weights: Any, along: Any
) -> Edges:
    ends = _flat(sources, "source"), _flat(targets, "target")
    (count,), (other,) = ends[0].shape, ends[1].shape
    if count != other:
        raise InputError(f"there are {count} sources and {other} targets")
    kinds = {column.values.dtype.kind if column.codes is None else "O" for column in ends}
    if kinds in ({"i"}, {"u"}):
        nodes, places = np.unique(np.concatenate([end.values for end in ends]), return_inverse=True)
        numbers = places[:count].astype(np.int64), places[count:].astype(np.int64)
    else:
        nodes, numbers = _merged(_distinct(ends[0], "source"), _distinct(ends[1], "target"))
    names = None if moves is None else _names(moves, count)
    costs = None if weights is None else _costs(weights, count)
    second = [(name, _costs(values, count, name)) for name, values in _weights.named_columns(along)]
    return Edges(nodes, *numbers, directed, names, costs, second)


def _merged(
    sources: tuple[list[Any], Indices], targets: tuple[list[Any], Indices]
) -> tuple[Array, tuple[Indices, Indices]]:
    """The nodes of both ends, ascending if they are numbers or texts, and each end's places."""
    # The two ends may hold one time in different types or units.
    first_used: dict[Any, Any] = {}
    same = [
        [first_used.setdefault(_times.time_of(node) or node, node) for node in distinct]
        for distinct, _ in (sources, targets)
    ]
    nodes = list(first_used.values())
    if {type(node) for node in nodes} in ({int}, {str}):
        nodes.sort()
    places = {node: place for place, node in enumerate(nodes)}
    first, second = (np.array([places[node] for node in distinct], np.int64) for distinct in same)
    return _columns.objects(nodes), (first[sources[1]], second[targets[1]])


def _costs(weights: Any, count: int, second_cost: str | None = None) -> Array:
    role = "weight" if second_cost is None else f"{second_cost!r} value"
    column = _flat(weights, role)
    if column.shape != (count,):
        raise InputError(f"there are {count} edges and {column.shape[0]} {role}s")
    return _weights.read(column, "the edge at position {}".format, second_cost)


def _names(moves: Any, count: int) -> tuple[list[str], Indices]:
    names, places = _distinct(_flat(moves, "move"), "move")
    if len(places) != count:
        raise InputError(f"there are {count} edges and {len(places)} moves")
    return [str(name) for name in names], places


def _flat(values: Any, role: str) -> Column:
    # A dict's keys may be states, as those of `G.nodes` are, but are never the weights or names meant.
    has_keys = isinstance(values, Mapping) and role not in ("source", "target")
    if has_keys or not _columns.is_array_like(values):
        raise ArgumentTypeError(f"the {role}s must be array-like, not {type(values).__name__}")
    column = _columns.column(values, keep_tuples=True)
    if len(column.shape) != 1:
        raise InputError(f"the {role}s have shape {column.shape}; give a flat list")
    return column


def _distinct(column: Column, role: str) -> tuple[list[Any], Indices]:
    """The values that occur, as plain objects, and the place of each value among them."""
    distinct, places = _numbered(column.values, role)
    places = column.spread(places)
    # The last entry is for the place -1.
    faulty = np.array([*map(_is_faulty, distinct), True])[places]
    if faulty.any():
        value, where = column.first(faulty, role)
        if _columns.is_missing(value):
            raise _columns.missing(value, where)
        raise InputError(f"{_columns.shown(value)}, {where}, is not an exact whole number")
    # A categorical column may have categories that it does not use.
    used = np.bincount(places, minlength=len(distinct)) > 0
    kept = [_columns.plain(value) for value, is_used in zip(distinct, used, strict=True) if is_used]
    return kept, (used.cumsum(dtype=np.int64) - 1)[places]


def _numbered(values: Array, role: str) -> tuple[list[Any], Indices]:
    if values.dtype.kind in "iuf":
        distinct, places = np.unique(values, return_inverse=True)
        return list(distinct), places.astype(np.int64, copy=False)
    try:
        return numbered(list(values) if values.dtype.kind in "mM" else values.tolist())
    except TypeError as error:
        raise ArgumentTypeError(f"a {role} cannot be used: {error}") from None


def _is_faulty(value: Any) -> bool:
    return _columns.is_missing(value) or isinstance(_columns.plain(value), float | np.floating)
