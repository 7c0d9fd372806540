"""All distances as a NumPy matrix, with no table."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from . import _columns, _from_networkx, _from_scipy
from ._errors import ArgumentTypeError, InputError, NarrowTypeError
from ._graph import Graph
from ._types import Array, Indices, Progress

_INTEGERS = ("int8", "int16", "int32", "int64")
_TYPES = (*_INTEGERS, "float32", "float64")
_MATRIX = "matrix of distances"


class Part(NamedTuple):
    """Indices, where `None` is all of them, and the second cost to give in place of the distance."""

    rows: Indices | None
    columns: Indices | None
    along: str | None


def distance_matrix(
    graph: Any,
    sources: Any = None,
    dtype: DTypeLike | None = None,
    *,
    targets: Any = None,
    weight: str | None = None,
    weighted: bool = False,
    decimals: int | None = None,
    ignore_weights: bool = False,
    along: str | None = None,
    no_through: Any = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Array:
    """The distance from each of `sources` to each of `targets`, which default to every state.

    `graph` is a `Graph`, a scipy matrix or a networkx graph, and the order is that of its states,
    indices or nodes. `weighted=True` takes a matrix's entries as costs, and `weight` names the
    attribute of networkx edges that has them. With `along`, it gives the sum of that second cost
    over each shortest path.

    Numbers of moves are `int32`, with -1 for no path, and sums of costs are `float64`, with `inf`.
    `dtype` sets another type, and "auto" is the narrowest that fits.
    """
    graph = as_graph(graph, weight, weighted, decimals, ignore_weights, along)
    graph = graph._with_zones(no_through)
    part = chosen(graph, sources, targets, along)
    if (fixed := fixed_type(graph, along, dtype)) is not None:
        return filled(graph, part, fixed, threads, progress)
    # The guess is never too wide, and seldom too narrow.
    guess = 0 if along else graph._listed(_MATRIX).farthest_at_least(part, (threads, None))
    for narrow in map(np.dtype, _INTEGERS):
        if narrow.itemsize >= narrowest(guess).itemsize:
            with suppress(NarrowTypeError):
                return filled(graph, part, narrow, threads, progress)
    return filled(graph, part, np.dtype(np.float64), threads, progress)


def as_graph(
    graph: Any,
    weight: str | None,
    weighted: bool,
    decimals: int | None,
    ignore_weights: bool,
    along: str | None,
) -> Graph:
    if not (along is None or isinstance(along, str)):
        raise ArgumentTypeError(f"along names one second cost, and is not a {type(along).__name__}")
    if _from_networkx.is_graph(graph):
        return Graph.from_networkx(
            graph,
            weight=weight,
            weighted=weighted,
            decimals=decimals,
            ignore_weights=ignore_weights,
            along=along,
        )
    if isinstance(graph, Graph):
        graph._listed(_MATRIX)
        disagrees = ignore_weights if graph.weighted else weighted
        if disagrees or weight is not None or decimals is not None:
            raise InputError(
                "a Graph's weights are settled when it is made; give the options there"
            )
        return graph
    if _from_scipy.is_matrix(graph):
        if weight is not None:
            raise InputError("a matrix has no attributes; pass weighted=True in place of weight=")
        return Graph.from_scipy(
            graph, weighted=weighted, decimals=decimals, ignore_weights=ignore_weights
        )
    kind = type(graph).__name__
    raise ArgumentTypeError(f"expected a Graph, a scipy matrix or a networkx graph, not {kind}")


def chosen(graph: Graph, sources: Any, targets: Any, along: str | None) -> Part:
    rows, columns = (
        graph._naming.order if states is None else graph._states.listed(states, role)
        for states, role in ((sources, "source"), (targets, "target"))
    )
    return Part(rows, columns, along)


def fixed_type(graph: Graph, along: str | None, dtype: DTypeLike | None) -> np.dtype[Any] | None:
    """The matrix's type, unless that depends on its distances."""
    if dtype is None:
        return np.dtype(np.float64 if graph.weighted or along is not None else np.int32)
    if isinstance(dtype, str) and dtype == "auto":
        return np.dtype(np.float64) if graph.decimals and along is None else None
    with suppress(TypeError):
        if (known := np.dtype(dtype)).name in _TYPES and known.isnative:
            return known
    raise InputError(f"dtype is {dtype!r}, and must be one of auto, {', '.join(_TYPES)}")


def narrowest(distance: int) -> np.dtype[Any]:
    return np.min_scalar_type(-distance - 1)


def surely_fitting(graph: Graph, along: str | None) -> np.dtype[Any]:
    """The narrowest type that a quick bound proves to fit. A second cost has no such bound."""
    if along is not None:
        return np.dtype(np.float64)
    try:
        return narrowest(graph._listed(_MATRIX).farthest_at_most())
    except NarrowTypeError:
        return np.dtype(np.int64)


def filled(
    graph: Graph,
    part: Part,
    dtype: np.dtype[Any],
    threads: int | None,
    progress: Progress | None = None,
) -> Array:
    shape = tuple(len(graph._states if axis is None else axis) for axis in part[:2])
    matrix = _columns.empty(shape, dtype)
    graph._listed(_MATRIX).fill(part, matrix.reshape(-1), (threads, progress))
    return matrix
