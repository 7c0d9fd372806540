"""Numbers the edges of a networkx graph. It never imports networkx."""

from typing import Any

import numpy as np

from . import _columns, _weights
from ._build import Edges, numbered
from ._columns import Column
from ._errors import ArgumentTypeError, InputError
from ._types import Array

# The attributes that are taken for weights in a file too.
_WEIGHT_NAMES = ("weight", "weights", "cost", "length", "distance", "value")


def is_graph(value: object) -> bool:
    return hasattr(value, "adjacency") and hasattr(value, "is_multigraph")


def edges(
    graph: Any, moves: str | None, weight: str | None, along: list[str], ignore_weights: bool
) -> Edges:
    """An undirected edge is in the adjacency of both its ends, and so is a move each way."""
    if not is_graph(graph):
        raise ArgumentTypeError(f"expected a networkx graph, not {type(graph).__name__}")
    places = {node: place for place, node in enumerate(graph)}
    has_parallel_edges = graph.is_multigraph()
    sources, targets, attributes = [], [], []
    for source, neighbours in graph.adjacency():
        place = places[source]
        for target, between in neighbours.items():
            for known in between.values() if has_parallel_edges else (between,):
                sources.append(place)
                targets.append(places[target])
                attributes.append(known)
    nodes = _columns.objects(places)

    def ends_at(place: int) -> tuple[Any, Any]:
        return nodes[sources[place]], nodes[targets[place]]

    def values(name: str) -> list[Any]:
        for place, known in enumerate(attributes):
            if name not in known:
                raise InputError(f"the edge {ends_at(place)!r} has no {name!r}")
        return [known[name] for known in attributes]

    def costs(name: str, second_cost: str | None) -> Array:
        column = Column(_columns.objects(values(name)))
        return _weights.read(column, lambda place: _weights.edge(*ends_at(place)), second_cost)

    if weight is None and not ignore_weights:
        unasked = set().union(*attributes) - {moves, *along}
        for name in sorted(name for name in unasked if str(name).lower() in _WEIGHT_NAMES):
            for place, known in enumerate(attributes):
                if _weights.as_float(known.get(name, 1)) != 1:
                    raise _weights.unasked(*ends_at(place), known[name], name)
    return Edges(
        nodes,
        np.array(sources, np.int64),
        np.array(targets, np.int64),
        moves=None if moves is None else numbered(list(map(str, values(moves)))),
        weights=None if weight is None else costs(weight, None),
        along=[(name, costs(name, name)) for name in along],
    )
