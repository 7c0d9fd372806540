"""Numbers the edges of a networkx graph. It never imports networkx."""

from typing import Any

import numpy as np

from . import _columns
from ._build import Edges, numbered, weight_error
from ._errors import ArgumentTypeError, InputError


def is_graph(value: object) -> bool:
    return hasattr(value, "adjacency") and hasattr(value, "is_multigraph")


def edges(graph: Any, moves: str | None, ignore_weights: bool) -> Edges:
    """An undirected edge is in the adjacency of both its ends, and so is a move each way."""
    if not is_graph(graph):
        raise ArgumentTypeError(f"expected a networkx graph, not {type(graph).__name__}")
    places = {node: place for place, node in enumerate(graph)}
    has_parallel_edges = graph.is_multigraph()
    sources, targets, names = [], [], []
    for source, neighbours in graph.adjacency():
        place = places[source]
        for target, between in neighbours.items():
            for attributes in between.values() if has_parallel_edges else (between,):
                if not ignore_weights and attributes.get("weight", 1) != 1:
                    raise weight_error(source, target, attributes["weight"])
                sources.append(place)
                targets.append(places[target])
                if moves is not None:
                    if moves not in attributes:
                        raise InputError(f"the edge {(source, target)!r} has no {moves!r}")
                    names.append(str(attributes[moves]))
    return Edges(
        _columns.objects(places),
        np.array(sources, np.int64),
        np.array(targets, np.int64),
        moves=None if moves is None else numbered(names),
    )
