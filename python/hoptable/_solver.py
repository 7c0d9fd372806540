"""Answers with no table."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from ._errors import ArgumentTypeError
from ._pathfinder import Gives, Pathfinder
from ._types import Distances, Errors, Progress

if TYPE_CHECKING:
    from ._built_graph import BuiltGraph


class Solver(Pathfinder):
    """Finds by search what a graph's whole table would hold, ties included.

    `Graph.solver` gives one. It suits a graph that is too large for a table, or too few pairs to pay
    for one. Its look-ups are those of a `Table`.
    """

    _graph: "BuiltGraph"

    def __new__(cls, *_: object, **__: object) -> Self:
        raise ArgumentTypeError("a Solver comes from Graph.solver")

    @classmethod
    def _of(cls, graph: "BuiltGraph") -> Self:
        solver = object.__new__(cls)
        solver._graph = graph
        solver._attach(graph._raw.pathfinder(), graph._naming)
        return solver

    @Gives[float | None, Distances]()
    def distance(self, source: Any, target: Any, *, errors: Errors = "raise") -> Any:
        """As `Table.distance`. Pairs that share a source or a target share a search."""
        return self._distance(source, target, errors, check_last=False)

    def info(self, *, progress: Progress | None = None) -> dict[str, Any]:
        """As `Graph.info`."""
        return self._graph.info(progress=progress)

    def __repr__(self) -> str:
        return f"<hoptable.Solver {self.name!r}: {len(self._states):,} states>"

    def __reduce__(self) -> tuple[Callable[..., "Solver"], tuple[object, ...]]:
        return Solver._of, (self._graph,)
