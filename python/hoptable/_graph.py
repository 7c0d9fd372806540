"""The ways to make a graph."""

import os
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, Self, TypeAlias

from . import (
    _build,
    _columns,
    _explore,
    _from_edges,
    _from_networkx,
    _from_scipy,
    _native,
    _weights,
)
from ._built_graph import BuiltGraph
from ._errors import ArgumentTypeError, InputError, InputWarning
from ._native import RawGraph
from ._puzzle import Puzzle, checked, kept
from ._types import Path, Progress

ColumnChoice: TypeAlias = str | int
Metric: TypeAlias = Literal["turns", "quarter", "given"]


class Graph(BuiltGraph):
    """A puzzle's states and moves: what a table or a distance matrix is made from.

    The order of a state's moves breaks ties between shortest paths. A state is any hashable object.

    Wherever they are taken, `no_through` lists the zones, which a path may start or end at and never
    passes through, and `along` keeps second costs, which are summed over a path and never choose it.
    """

    @classmethod
    def builtin(cls, name: str) -> Self:
        """A built-in puzzle: "primes-6", "dslr" or "2x2x2", for example."""
        raw = _native.builtin(name)
        return cls._of(raw if isinstance(raw, RawGraph) else Puzzle(_native.builtin, name))

    @classmethod
    def from_edges(
        cls,
        sources: Any,
        targets: Any,
        directed: bool = True,
        moves: Any = None,
        *,
        weights: Any = None,
        decimals: int | None = None,
        along: Any = None,
        no_through: Any = None,
    ) -> Self:
        """An edge for each place in two array-likes. `moves` names them, and `weights` gives their costs.

        A weight of `inf` is no move. `decimals` rounds the weights, here and wherever it is taken.
        `along` is a dict of columns, or a data frame.
        """
        _weights.check_options(weights is not None, False, decimals)
        edges = _from_edges.edges(sources, targets, directed, moves, weights, along)
        return cls._of(*_build.build(edges, decimals))._with_zones(no_through)

    @classmethod
    def from_networkx(
        cls,
        graph: Any,
        *,
        moves: str | None = None,
        weight: str | None = None,
        weighted: bool = False,
        decimals: int | None = None,
        ignore_weights: bool = False,
        along: str | Iterable[str] | None = None,
        no_through: Any = None,
    ) -> Self:
        """Keeps the nodes, their order and the direction.

        The edge attribute `moves` names moves, `weight` gives their costs, and those in `along` are
        second costs. Every edge must have them. `weighted=True` is short for `weight="weight"`.
        """
        if weighted and weight is None:
            weight = "weight"
        _weights.check_options(weight is not None, ignore_weights, decimals)
        edges = _from_networkx.edges(graph, moves, weight, _several(along), ignore_weights)
        return cls._of(*_build.build(edges, decimals))._with_zones(no_through)

    @classmethod
    def from_scipy(
        cls,
        matrix: Any,
        directed: bool = True,
        *,
        weighted: bool = False,
        decimals: int | None = None,
        ignore_weights: bool = False,
        along: Mapping[str, Any] | None = None,
        no_through: Any = None,
    ) -> Self:
        """A sparse or dense adjacency matrix, read as `csgraph` reads it. States are indices.

        With `weighted`, each entry is its move's cost. `along` has a matrix for each second cost.
        """
        _weights.check_options(weighted, ignore_weights, decimals)
        edges = _from_scipy.edges(matrix, directed, weighted, along, ignore_weights)
        return cls._of(*_build.build(edges, decimals))._with_zones(no_through)

    @classmethod
    def from_words(
        cls,
        words: Iterable[str] | Path,
        length: int | None = None,
        *,
        plain_words: bool = False,
        all_words: bool = False,
        stems: bool = False,
        header: bool | None = None,
        no_through: Any = None,
        no_through_from: Path | None = None,
        encoding: str | None = None,
    ) -> Self:
        """A word ladder, in which a move changes one letter, from some words or a file of them.

        A file that is a spelling list loses its possessives and names, unless `all_words`. Other words
        lose them only with `plain_words`. `stems` takes a hunspell dictionary's stems for the words.
        """
        if length is not None and length < 1:
            raise InputError(f"length is {length}, and must be at least 1")
        options = {
            "length": length,
            "plain_words": plain_words,
            "all_words": all_words,
            "stems": stems,
            "header": header,
        }
        if isinstance(words, str | os.PathLike):
            reading = _native.read_words((words, no_through_from, encoding), options)
            return cls._read(*reading)._with_zones(no_through)
        if no_through_from is not None:
            raise InputError("no_through_from= goes with a file of words; pass no_through=")
        listed = list(words)
        for place, word in enumerate(listed):
            if _columns.is_missing(word):
                raise _columns.missing(word, f"the word at position {place}")
            if not isinstance(word, str):
                raise ArgumentTypeError(f"{_columns.shown(word)}, at position {place}, is not text")
        return cls._of(_native.from_words(listed, options))._with_zones(no_through)

    @classmethod
    def from_file(
        cls,
        path: Path,
        directed: bool | None = None,
        *,
        direction: ColumnChoice | None = None,
        adjacency: bool = False,
        columns: str | Sequence[ColumnChoice] | None = None,
        header: bool | None = None,
        weight: ColumnChoice | None = None,
        weighted: bool = False,
        reverse_weight: ColumnChoice | None = None,
        decimals: int | None = None,
        ignore_weights: bool = False,
        ignore_times: bool = False,
        along: ColumnChoice | Iterable[ColumnChoice] | None = None,
        no_through: Any = None,
        no_through_from: Path | None = None,
        input_format: str | None = None,
        node_label: str | None = None,
        labels: Literal["number", "text"] | None = None,
        encoding: str | None = None,
    ) -> Self:
        """A graph in any format that `hoptable generate --edges` reads, with its options.

        A column is chosen by its name, or by its number from 1. A file that leaves its direction or
        anything else open is refused, with the keywords that settle it. `report` says how it was read.
        """
        # With `ignore_weights`, `reverse_weight` says only which ways back are open.
        has_ways_back = reverse_weight is not None and not ignore_weights
        has_weights = weighted or weight is not None or has_ways_back
        _weights.check_options(has_weights, ignore_weights, decimals, bool(_several(along)))
        if not (columns is None or isinstance(columns, str)):
            columns = ",".join(str(_column_choice(column)) for column in columns)
        options = {
            "directed": directed,
            "direction": _column_choice(direction),
            "adjacency": adjacency,
            "columns": columns,
            "header": header,
            "weight": _column_choice(weight),
            "reverse_weight": _column_choice(reverse_weight),
            "along": list(map(_column_choice, _several(along))),
            "ignore_times": ignore_times,
            "weighted": weighted,
            "decimals": decimals,
            "ignore_weights": ignore_weights,
            "input_format": input_format,
            "node_label": node_label,
            "labels": labels,
        }
        reading = _native.read_edges((path, no_through_from, encoding), options)
        return cls._read(*reading)._with_zones(no_through)

    @classmethod
    def from_puzzle(
        cls,
        path: Path,
        *,
        moves: str | Iterable[str] | None = None,
        metric: Metric = "turns",
        mask: Path | None = None,
        any_orientation: bool = False,
    ) -> Self:
        """A permutation puzzle, from a file that `hoptable generate --puzzle` reads, with its options.

        Its states are "solved", scrambles and positions.
        """
        kept_mask = None if mask is None else kept(mask)
        return cls._of_puzzle(kept(path), moves, metric, kept_mask, any_orientation)

    @classmethod
    def from_permutations(
        cls,
        permutations: Mapping[str, Iterable[int]],
        *,
        moves: str | Iterable[str] | None = None,
        metric: Metric = "turns",
    ) -> Self:
        """A permutation puzzle, from each move's name and list: place i takes the piece at `list[i]`.

        Places and pieces count from 0, and a position may be given as a tuple of pieces.
        """
        return cls._of_puzzle(checked(permutations), moves, metric, None, False)

    @classmethod
    def _of_puzzle(cls, rules: object, moves: str | Iterable[str] | None, *options: object) -> Self:
        chosen = moves if moves is None or isinstance(moves, str) else list(map(str, moves))
        puzzle = Puzzle(_native.RawPuzzle, rules, chosen, *options)
        return cls._of(puzzle, report=puzzle.native.report)

    @classmethod
    def explore(
        cls,
        start: Hashable,
        successors: Callable[[Any], Iterable[Any]],
        *,
        named: bool | None = None,
        weighted: bool = False,
        decimals: int | None = None,
        no_through: Any = None,
        progress: Progress | None = None,
    ) -> Self:
        """All that can be reached from `start`.

        `successors(state)` gives a dict from move names to states, or `(name, state)` pairs, or
        states alone. Pairs are told from states by the shape of `start`, unless `named` says.
        With `weighted`, it gives a dict from names to `(state, weight)`, or `(name, state, weight)`
        triples, or `(state, weight)` pairs.
        """
        _weights.check_options(weighted, False, decimals)
        found = _explore.explore(start, successors, named, weighted, decimals, progress)
        return cls._of(*found)._with_zones(no_through)

    @classmethod
    def _read(cls, raw: RawGraph, report: str, doubts: list[str]) -> Self:
        for doubt in doubts:
            warnings.warn(doubt, InputWarning, stacklevel=3)
        return cls._of(raw, report=report)


def _several(chosen: Any) -> list[Any]:
    """From none, one or many."""
    if chosen is None:
        return []
    return list(chosen) if _columns.is_array_like(chosen) else [chosen]


def _column_choice(column: ColumnChoice | None) -> str | None:
    """In quotes, a name may have a comma or be all digits."""
    if column is None:
        return None
    return '"' + column.replace('"', '""') + '"' if isinstance(column, str) else str(column)
