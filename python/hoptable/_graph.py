"""A graph, and the ways to make one."""

import os
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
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
from ._errors import ArgumentTypeError, InputError, InputWarning
from ._native import RawGraph
from ._puzzle import Puzzle, checked, kept
from ._solver import Solver
from ._states import Naming, States, positions
from ._table import Table, absolute, read_facts
from ._types import Array, Path, Progress

ColumnChoice: TypeAlias = str | int
Metric: TypeAlias = Literal["turns", "quarter", "given"]


class Graph:
    """A puzzle's states and moves: what a table or a distance matrix is made from.

    The order of a state's moves breaks ties between shortest paths. A state is any hashable object.

    Wherever they are taken, `no_through` lists the zones, which a path may start or end at and never
    passes through, and `along` keeps second costs, which are summed over a path and never choose it.
    """

    _raw: RawGraph | Puzzle
    _naming: Naming
    report: str | None
    """How its file was read: the format, the header, the columns, the direction and the weights."""

    def __new__(cls, *_: object, **__: object) -> Self:
        raise ArgumentTypeError("a Graph comes from Graph.from_edges, Graph.explore and the like")

    @classmethod
    def _of(
        cls, raw: RawGraph | Puzzle, naming: Naming | None = None, report: str | None = None
    ) -> Self:
        graph = object.__new__(cls)
        graph._raw, graph._naming, graph.report = raw, naming or Naming(), report
        return graph

    def _with_zones(self, zones: Any, file: Path | None = None) -> Self:
        if zones is None and file is None:
            return self
        raw = self._listed("zones")
        indices = None if zones is None else self._states.listed(zones, "zone")
        return self._of(raw.with_zones(indices, file), self._naming, self.report)

    def _listed(self, wanted: str) -> RawGraph:
        """The native graph, for what only a list of states and moves can give."""
        if isinstance(self._raw, Puzzle):
            raise InputError(f"a permutation puzzle has no {wanted}; its table solves any position")
        return self._raw

    @cached_property
    def _states(self) -> States:
        return States(self._raw.labels(), self._naming)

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
            return cls._read(*_native.read_words(words, encoding, options))
        listed = list(words)
        for place, word in enumerate(listed):
            if _columns.is_missing(word):
                raise _columns.missing(word, f"the word at position {place}")
            if not isinstance(word, str):
                raise ArgumentTypeError(f"{_columns.shown(word)}, at position {place}, is not text")
        return cls._of(_native.from_words(listed, options))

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
        has_weights = weighted or weight is not None or reverse_weight is not None
        _weights.check_options(has_weights, ignore_weights, decimals)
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
        graph = cls._read(*_native.read_edges(path, encoding, options))
        return graph._with_zones(no_through, no_through_from)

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
        if isinstance(moves, str):
            moves = map(str.strip, moves.split(","))
        chosen = None if moves is None else list(moves)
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

    @property
    def name(self) -> str:
        """The puzzle's name, which its table takes."""
        return self._raw.name

    @property
    def states(self) -> Array:
        """Every state, as a read-only array, in the order of a matrix's rows and columns.

        A permutation puzzle gives a sequence that spells each position only when it is read.
        """
        if isinstance(self._raw, Puzzle):
            return positions(self._raw.state_count, lambda indices: self._states.at(indices))
        return self._states.array

    @property
    def move_count(self) -> int:
        """The number of moves, all states together."""
        return self._raw.move_count

    @property
    def weighted(self) -> bool:
        """Whether a distance is a sum of weights, and not a number of moves."""
        return self._raw.decimals is not None

    @property
    def decimals(self) -> int | None:
        """The decimals that its weights are held to, if it has weights."""
        return self._raw.decimals

    @property
    def rounded_weights(self) -> int:
        """How many of its weights had more decimals than those, and were rounded."""
        return self._raw.rounded_weights

    @property
    def second_costs(self) -> list[str]:
        """The names that were kept by `along`."""
        return self._raw.second_costs

    def info(self, *, progress: Progress | None = None) -> dict[str, Any]:
        """What `Table.info` would give for its table, found by search with none."""
        text = self._raw.info((None, progress))
        return read_facts(text, list if self._naming.nodes is None else self._states.of_labels)

    def solver(self) -> Solver:
        """What answers pairs by search, with no table. A permutation puzzle is searched whole, once."""
        return Solver._of(self)

    def generate(
        self,
        path: Path | None = None,
        sources: Any = None,
        targets: Any = None,
        *,
        layout: Literal["cells", "hubs"] | None = None,
        replace: bool = False,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Table:
        """Its table, in the file at `path` or else in memory. The file appears whole or not at all.

        With `sources` or `targets` the table is partial: it has only the paths from or to those.
        A whole one has cells or hub lists, whichever suits its size, unless `layout` says.
        """
        if sources is not None and targets is not None:
            raise InputError("a partial table has sources or targets, not both")
        file = None if path is None else absolute(path)
        if isinstance(self._raw, Puzzle) and sources is targets is layout is None:
            raw = self._raw.native.generate(file, replace, (threads, progress))
        else:
            listed = self._listed("sources, targets or layout")
            roots = (
                None if sources is None else self._states.listed(sources, "source"),
                None if targets is None else self._states.listed(targets, "target"),
            )
            raw = listed.generate(file, replace, roots, layout, (threads, progress))
        return Table._of(raw, self._naming, file)

    def __repr__(self) -> str:
        counts = f"{self._raw.state_count:,} states, {self.move_count:,} moves"
        if self.weighted:
            counts += f", weighted (decimals: {self.decimals}, rounded: {self.rounded_weights:,})"
        return f"<hoptable.Graph {self.name!r}: {counts}>"

    def __sizeof__(self) -> int:
        return self._raw.nbytes

    def __reduce__(self) -> tuple[Callable[..., "Graph"], tuple[object, ...]]:
        if isinstance(self._raw, Puzzle):
            return Graph._of, (self._raw, None, self.report)
        return _from_bytes, (self._raw.to_bytes(), self._naming, self.report)


def _from_bytes(data: bytes, naming: Naming, report: str | None) -> Graph:
    return Graph._of(RawGraph.from_bytes(data), naming, report)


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
