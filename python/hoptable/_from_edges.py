"""Numbers the edges in a column of sources and a column of targets."""

from typing import Any

import numpy as np

from . import _columns
from ._build import Edges, numbered
from ._errors import ArgumentTypeError, InputError
from ._types import Array, Indices


def edges(sources: Any, targets: Any, directed: bool, moves: Any) -> Edges:
    source_nodes, source_places = _distinct(sources, "source")
    target_nodes, target_places = _distinct(targets, "target")
    if len(source_places) != len(target_places):
        raise InputError(f"there are {len(source_places)} sources and {len(target_places)} targets")
    nodes = list(dict.fromkeys(source_nodes + target_nodes))
    if {type(node) for node in nodes} in ({int}, {str}):
        nodes.sort()
    places = {node: place for place, node in enumerate(nodes)}
    return Edges(
        _columns.objects(nodes),
        np.array([places[node] for node in source_nodes], np.int64)[source_places],
        np.array([places[node] for node in target_nodes], np.int64)[target_places],
        directed,
        None if moves is None else _names(moves, len(source_places)),
    )


def _names(moves: Any, count: int) -> tuple[list[str], Indices]:
    names, places = _distinct(moves, "move")
    if len(places) != count:
        raise InputError(f"there are {count} edges and {len(places)} moves")
    return [str(name) for name in names], places


def _distinct(values: Any, role: str) -> tuple[list[Any], Indices]:
    """The values that occur, as plain objects, and the place of each value among them."""
    if not (_columns.is_array_like(values) or isinstance(values, tuple)):
        raise ArgumentTypeError(f"the {role}s must be array-like, not {type(values).__name__}")
    column = _columns.column(values, keep_tuples=True)
    if (shape := (column.values if column.codes is None else column.codes).shape)[1:]:
        raise InputError(f"the {role}s have shape {shape}; give a flat list")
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
