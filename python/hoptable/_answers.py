"""Answers for one pair, or for array-likes that broadcast."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _columns
from ._errors import InputError
from ._states import States
from ._types import Array, Errors, Indices, Keys

# Pairs that NumPy converts at a time. More would wake the threads less often, and leave the cache.
_BUFFER = 1 << 18
# Pairs whose paths are held twice over, as indices and as lists.
_PIECE = 1 << 12
# NumPy's stubs do not know "contig".
_OPERANDS: Any = [[use, "contig", "aligned"] for use in ("readonly", "readonly", "writeonly")]


def array(
    fill: Callable[[Keys, Array], bool],
    states: States,
    pair: tuple[Any, Any],
    errors: Errors,
    dtype: type[np.generic],
    *,
    check_last: bool = False,
) -> Array:
    """What `fill` gives for each pair, in the broadcast shape.

    With `check_last`, integers are looked up as they are answered, which saves an array of indices
    for each end. An unknown one is then found only after the work is done.
    """
    _check(errors)
    ends = list(zip(map(states.column, pair), ("source", "target"), strict=True))
    first, second = (check_last and states.are_labels(column) for column, _ in ends)
    sources, targets = (
        column.values if are_labels else states.indices(column, role, errors)
        for (column, role), are_labels in zip(ends, (first, second), strict=True)
    )
    found = _columns.empty(_columns.broadcast_shape(sources, targets), dtype)
    cells = found.view(np.uint32) if found.dtype == np.int32 else found
    with np.nditer(
        [_unsigned(sources), _unsigned(targets), cells],
        flags=["external_loop", "buffered", "grow_inner", "zerosize_ok"],
        op_flags=_OPERANDS,
        op_dtypes=[np.uint64, np.uint64, cells.dtype],
        casting="unsafe",
        buffersize=min(_BUFFER, max(found.size, 1)),
    ) as pieces:
        for these, those, out in pieces:
            if not fill((these, those, (first, second)), out) and errors == "raise":
                for column, role in ends:
                    states.indices(column, role)
    return found


def number_or_array(found: Array) -> Any:
    """For one pair, a Python number, or `None` if there is no path."""
    if found.ndim:
        return found
    return found.item() if 0 <= found < np.inf else None


def each(
    answer: Callable[[Keys], list[Any]],
    states: States,
    pair: tuple[Any, Any],
    errors: Errors,
    unknown: object = None,
) -> Any:
    """What `answer` gives for one pair, or lists of that in the broadcast shape."""
    _check(errors)
    sources = states.indices(states.column(pair[0]), "source", errors)
    targets = states.indices(states.column(pair[1]), "target", errors)
    if sources.ndim == targets.ndim == 0:
        return answer(_keys(sources, targets))[0] if min(sources, targets) >= 0 else unknown
    found = _columns.empty(_columns.broadcast_shape(sources, targets), object)
    found.fill(unknown)
    sources, targets = np.broadcast_arrays(sources, targets)
    for start in range(0, found.size, _PIECE):
        these, those = sources.flat[start : start + _PIECE], targets.flat[start : start + _PIECE]
        known = np.flatnonzero((these >= 0) & (those >= 0))
        found.ravel()[start + known] = _columns.objects(answer(_keys(these[known], those[known])))
    return found.tolist()


def split(states: States, lengths: Indices, indices: Indices, moves: list[str]) -> list[Any]:
    """Parts routes that lie end to end, as moves or as states. A length of -1 gives `None`."""
    items, ends = moves or states.at(indices), np.maximum(lengths, 0).cumsum()
    return [
        items[end - length : end] if length >= 0 else None
        for length, end in zip(lengths.tolist(), ends.tolist(), strict=True)
    ]


def _keys(sources: Indices, targets: Indices) -> Keys:
    return _unsigned(sources.ravel()), _unsigned(targets.ravel()), (False, False)


def _unsigned(keys: Array) -> Array:
    """The commonest type needs no conversion, and so no copy."""
    return keys.view(np.uint64) if keys.dtype == np.int64 else keys


def _check(errors: str) -> None:
    if errors not in ("raise", "coerce"):
        raise InputError(f"errors is {errors!r}, and must be 'raise' or 'coerce'")
