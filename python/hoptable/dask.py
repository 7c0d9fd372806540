"""The distance matrix as a lazy Dask array. It needs the extra `hoptable[dask]`."""

import uuid
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _matrix
from ._errors import InputError
from ._graph import Graph
from ._types import Array, Indices

try:
    import dask.array as da
    from dask.delayed import delayed
except ImportError as error:
    raise ImportError("hoptable.dask needs Dask; install hoptable[dask]") from error

__all__ = ["distance_matrix"]

# Sources that share one pass over the graph.
_LANES = 512
# Larger blocks cost the scheduler less, and take more of a worker's memory.
_BLOCK_BYTES = 64 << 20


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
    chunks: int | None = None,
) -> da.Array:
    """As `hoptable.distance_matrix`, but each block of `chunks` whole rows is a task of one thread.

    The default is a multiple of 512 rows, since that many share a search. The graph is one key, so
    each worker gets it once. The type is fixed before any distance is known, so "auto" is the
    narrowest that a quick bound proves to fit.
    """
    graph = _matrix.as_graph(graph, weight, weighted, decimals, ignore_weights, along)
    graph = graph._with_zones(no_through)
    rows, columns, _ = _matrix.chosen(graph, sources, targets, along)
    rows = np.arange(len(graph._states), dtype=np.int64) if rows is None else rows
    width = len(graph._states if columns is None else columns)
    fixed = _matrix.fixed_type(graph, along, dtype)
    dtype = _matrix.surely_fitting(graph, along) if fixed is None else fixed
    if chunks is None:
        chunks = _LANES * max(1, _BLOCK_BYTES // (_LANES * max(width, 1) * dtype.itemsize))
    elif not isinstance(chunks, int | np.integer) or chunks < 1:
        raise InputError(f"chunks is {chunks!r}, and must be a number of rows")

    # A name of our own saves Dask from hashing the graph.
    token = uuid.uuid4().hex
    search = _Search(graph, _matrix.Part(None, columns, along), dtype)
    shared = delayed(search, name=f"hoptable-graph-{token}", traverse=False)
    blocks = da.from_array(rows, chunks=chunks, name=f"hoptable-sources-{token}")  # type: ignore[no-untyped-call]
    matrix: da.Array = da.map_blocks(  # type: ignore[no-untyped-call]
        _Search.block,
        shared,
        blocks,
        name=f"distance-matrix-{token}",
        new_axis=1,
        chunks=(blocks.chunks[0], (width,)),
        meta=np.empty((0, 0), dtype),
    )
    return matrix


class _Search:
    """All that the blocks have in common."""

    def __init__(self, graph: Graph, part: _matrix.Part, dtype: np.dtype[Any]) -> None:
        # Workers need no nodes, whose classes they might not be able to import.
        self.graph, self.part, self.dtype = Graph._of(graph._raw), part, dtype

    def __sizeof__(self) -> int:
        return self.graph.__sizeof__()

    def block(self, rows: Indices) -> Array:
        part = self.part._replace(rows=np.require(rows, np.int64, ["C", "A"]))
        return _matrix.filled(self.graph, part, self.dtype, 1)
