"""Gives the caller's nodes labels, and builds the native graph of numbered edges."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _columns
from ._errors import InputError
from ._native import RawGraph, from_edges
from ._states import Naming
from ._types import Array, Indices


class Edges(NamedTuple):
    """`sources` and `targets` are places in `nodes`, which are distinct and in the caller's order."""

    nodes: Array
    sources: Indices
    targets: Indices
    directed: bool = True
    # The names, and each edge's place in them.
    moves: tuple[list[str], Indices] | None = None
    weights: NDArray[np.float64] | None = None
    along: Sequence[tuple[str, NDArray[np.float64]]] = ()


def build(edges: Edges, decimals: int | None) -> tuple[RawGraph, Naming]:
    nodes = edges.nodes

    def labelled(labels: Array | list[str]) -> tuple[RawGraph, Naming]:
        raw = from_edges(labels, edges, decimals)
        return raw, naming(raw, labels, nodes)

    if (numbers := _as_numbers(nodes)) is not None:
        return labelled(numbers)
    for texts in _spellings(nodes.tolist()):
        # The library refuses labels that are alike, or that a line of text could not hold.
        with suppress(InputError):
            return labelled(texts)
    return labelled(np.arange(len(nodes), dtype=np.uint64))


def naming(raw: RawGraph, labels: Array | Sequence[str], nodes: Array) -> Naming:
    """Keeps the order of `nodes`, and the nodes themselves if the graph's labels are not them."""
    known = raw.labels()
    if isinstance(labels, np.ndarray):
        order = known.find_numbers(labels)
    else:
        order = known.find_objects(_columns.objects(labels))
    kept = None if np.array_equal(order, np.arange(len(order))) else order
    if nodes.dtype.kind in "iu" and isinstance(labels, np.ndarray):
        return Naming(kept)
    pairs = zip(nodes.tolist(), known.at(order), strict=True)
    if all(_is_label(node) and node == label for node, label in pairs):
        return Naming(kept)
    by_index = np.empty(len(nodes), object)
    by_index[order] = nodes
    return Naming(kept, by_index)


def numbered(values: Sequence[Any]) -> tuple[list[Any], Indices]:
    """The distinct values in order of first use, and the place of each value among them."""
    places: dict[Any, int] = {}
    found = (places.setdefault(value, len(places)) for value in values)
    codes = np.fromiter(found, np.int64, len(values))
    return list(places), codes


def _is_label(node: object) -> bool:
    """A subclass, such as an enumeration, is more than its label."""
    return (
        type(node) in (int, str, np.str_)
        or isinstance(node, np.integer)
        and _columns.is_integer(node)
    )


def _as_numbers(nodes: Array) -> Array | None:
    if nodes.dtype.kind in "iu":
        return nodes.astype(np.uint64) if nodes.min(initial=0) >= 0 else None
    if all(_columns.is_integer(node) and 0 <= int(node) < 2**64 for node in nodes):
        return nodes.astype(np.uint64)
    return None


def _spellings(nodes: list[Any]) -> Iterator[list[str]]:
    for spell in (str, ascii):
        texts = list(map(spell, nodes))
        with suppress(UnicodeError):
            "".join(texts).encode()
            yield texts
