"""What a graph gives once it is made: its facts, its solver and its table."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, Self

from ._errors import ArgumentTypeError, InputError
from ._native import RawGraph
from ._puzzle import Puzzle
from ._solver import Solver
from ._states import Naming, States, positions
from ._table import Table, absolute, read_facts
from ._types import Array, Path, Progress


class BuiltGraph:
    """All of `Graph` but the ways to make one."""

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

    def _with_zones(self, zones: Any) -> Self:
        if zones is None:
            return self
        raw = self._listed("zones").with_zones(self._states.listed(zones, "zone"))
        return self._of(raw, self._naming, self.report)

    @classmethod
    def _from_bytes(cls, data: bytes, naming: Naming, report: str | None) -> Self:
        return cls._of(RawGraph.from_bytes(data), naming, report)

    def _listed(self, wanted: str) -> RawGraph:
        """The native graph, for what only a list of states and moves can give."""
        if isinstance(self._raw, Puzzle):
            raise InputError(f"a permutation puzzle has no {wanted}; its table solves any position")
        return self._raw

    @cached_property
    def _states(self) -> States:
        return States(self._raw.labels(), self._naming)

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

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[object, ...]]:
        if isinstance(self._raw, Puzzle):
            return self._of, (self._raw, None, self.report)
        return self._from_bytes, (self._raw.to_bytes(), self._naming, self.report)
