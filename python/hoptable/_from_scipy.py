"""Reads an adjacency matrix as `scipy.sparse.csgraph` does. It never imports scipy."""

from typing import Any

import numpy as np

from . import _columns, _weights
from ._build import Edges
from ._columns import Column
from ._errors import ArgumentTypeError, InputError
from ._types import Array


def is_matrix(value: object) -> bool:
    return hasattr(value, "tocsr") or isinstance(value, np.ndarray)


def edges(matrix: Any, directed: bool, weighted: bool, along: Any, ignore_weights: bool) -> Edges:
    if not is_matrix(matrix) or matrix.dtype.kind not in "biufc":
        raise ArgumentTypeError(f"expected a matrix of numbers, not {type(matrix).__name__}")
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix is square, and this has shape {matrix.shape}")
    sources, targets, weights = (
        _dense(matrix) if isinstance(matrix, np.ndarray) else _sparse(matrix)
    )

    def edge_at(place: int) -> str:
        return _weights.edge(sources[place], targets[place])

    second = [
        (name, _weights.read(_entries(other, matrix.shape, sources, targets), edge_at, name))
        for name, other in _weights.named_columns(along)
    ]
    costs = None
    if weighted:
        costs = _weights.read(Column(weights), edge_at)
    elif not ignore_weights and (not_one := weights != 1).any():
        first = not_one.argmax()
        raise _weights.unasked(sources[first], targets[first], weights[first])
    sources, targets = (np.ascontiguousarray(ends, np.int64) for ends in (sources, targets))
    return Edges(np.arange(matrix.shape[0]), sources, targets, directed, None, costs, second)


def _entries(matrix: Any, shape: tuple[int, int], rows: Array, columns: Array) -> Column:
    """A second cost's values at the edges. One that a sparse matrix does not store is 0."""
    if not is_matrix(matrix) or matrix.shape != shape:
        raise InputError(f"each second cost must be a matrix of shape {shape}")
    if len(np.unique(np.ravel_multi_index((rows, columns), shape))) < len(rows):
        raise InputError("the matrix repeats an entry, so along= is unclear; use from_edges")
    if not len(rows):
        return Column(np.empty(0))
    entries = (matrix if isinstance(matrix, np.ndarray) else matrix.tocsr())[rows, columns]
    is_masked = isinstance(entries, np.ma.MaskedArray)
    return _columns.column(entries if is_masked else np.asarray(entries).ravel(), keep_tuples=True)


def _sparse(matrix: Any) -> tuple[Array, Array, Array]:
    """Every stored entry is an edge, even a zero."""
    rows = matrix.tocsr()
    # csgraph adds up repeated entries when it converts them to floats.
    if rows.dtype != np.float64 and not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    sources = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    return sources, rows.indices[: rows.nnz], rows.data[: rows.nnz]


def _dense(matrix: Array) -> tuple[Array, Array, Array]:
    """In a masked array every entry that shows is an edge; otherwise all but 0, infinity and NaN."""
    weights = np.asarray(matrix)
    if isinstance(matrix, np.ma.MaskedArray):
        sources, targets = np.nonzero(~np.ma.getmaskarray(matrix))
    else:
        sources, targets = np.nonzero((weights != 0) & np.isfinite(weights))
    return sources, targets, weights[sources, targets]
