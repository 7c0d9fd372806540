"""Reads lists, NumPy arrays and data frames' columns as arrays. It imports no such library."""

import operator
import reprlib
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from ._errors import InputError, MissingValueError, OutOfMemoryError
from ._types import Array, Indices

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 80


class Column(NamedTuple):
    """`values`, or with `codes` the value at each code, where -1 is a missing one."""

    values: Array
    codes: Array | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.values if self.codes is None else self.codes).shape

    def spread(self, results: Indices) -> Indices:
        """From a result for each of `values` to one for each place, with -1 for a missing value."""
        return results if self.codes is None else np.append(results, -1)[self.codes]

    def first(self, faulty: Array, role: str) -> tuple[object, str]:
        """The first value at which `faulty` is true, and where that is, in words."""
        place = tuple(int(at) for at in np.unravel_index(int(faulty.argmax()), faulty.shape))
        if self.codes is None:
            value = self.values[place]
        else:
            value = self.values[self.codes[place]] if self.codes[place] >= 0 else None
        if not place:
            return value, f"the {role}"
        return value, f"the {role} at position {place[0] if len(place) == 1 else place}"


def is_array_like(value: object) -> bool:
    """Whether it holds values, as a list does. Text does not."""
    if isinstance(value, str | bytes | np.generic):
        return False
    if hasattr(value, "__array__"):
        return getattr(value, "ndim", 1) > 0
    is_sequence = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    return is_sequence or isinstance(value, Iterable)


def objects(values: Iterable[object]) -> Array:
    """One place for each value, even for a tuple."""
    return np.fromiter(values, dtype=object)


def column(values: Any, *, keep_tuples: bool) -> Column:
    """Reads an array-like. Unless `keep_tuples`, tuples within a list are an axis, as lists are."""
    if isinstance(values, np.ma.MaskedArray):
        places = np.arange(values.size).reshape(values.shape)
        return Column(np.asarray(values.data).ravel(), np.where(values.mask, -1, places))
    if hasattr(values, "factorize") and not isinstance(values.dtype, np.dtype):
        return _extension_column(getattr(values, "array", values))
    if hasattr(values, "is_null") and (nulls := np.asarray(values.is_null())).any():
        # With their nulls, polars and pyarrow would give integers as floats, and so round them.
        present = values.drop_nulls() if hasattr(values, "drop_nulls") else values.drop_null()
        return Column(np.asarray(present), np.where(nulls, -1, np.cumsum(~nulls) - 1))
    if hasattr(values, "__array__"):
        return Column(np.asarray(values))
    # NumPy's own choice of type would turn [1, "a"] to text, and round large integers.
    listed = values if isinstance(values, list) else list(values)
    if not keep_tuples:
        return Column(np.array(listed, dtype=object))
    if listed and all(isinstance(row, list) and len(row) == len(listed[0]) for row in listed):
        return Column(np.stack([column(row, keep_tuples=True).values for row in listed]))
    return Column(objects(listed))


def _extension_column(array: Any) -> Column:
    if hasattr(array, "categories"):
        return Column(np.asarray(array.categories), np.asarray(array.codes))
    if getattr(array.dtype, "storage", None) == "python":
        return Column(np.asarray(array))
    # Converting it whole would turn integers to floats, or make an object for every text.
    codes, distinct = array.factorize()
    return Column(np.asarray(distinct), codes)


def is_missing(value: Any) -> bool:
    try:
        return value is None or value is np.ma.masked or bool(operator.ne(value, value))
    except TypeError:
        # pandas' NA is neither true nor false.
        return True
    except ValueError:
        return False


def missing(value: object, where: str) -> MissingValueError:
    return MissingValueError(f"{where} is a missing value ({shown(value)})")


def whole_floats(floats: Array) -> Array:
    """Where they are whole, and small enough not to be another integer rounded."""
    exact = 2.0 ** min(np.finfo(floats.dtype).nmant + 1, 63)
    return np.asarray((np.abs(floats) < exact) & (floats == np.floor(floats)))


def is_integer(value: object) -> bool:
    """NumPy's durations are integers too, by their class."""
    return isinstance(value, int | np.integer) and not isinstance(value, np.timedelta64)


def plain(value: Any) -> Any:
    """A whole number as an `int`, text as a `str`, and anything else as it is."""
    if isinstance(value, bool):
        return value
    if is_integer(value):
        return int(value)
    if isinstance(value, float | np.floating):
        return int(value) if whole_floats(np.asarray(value)) else value
    if isinstance(value, Decimal) and value.is_finite() and value.copy_abs() < 2**64:
        return int(value) if int(value) == value else value
    return str.__str__(value) if isinstance(value, str) else value


def shown(value: object) -> str:
    if isinstance(value, np.datetime64 | np.timedelta64):
        return str(value)
    return _BRIEF.repr(value.item() if isinstance(value, np.generic) else value)


def broadcast_shape(sources: Array, targets: Array) -> tuple[int, ...]:
    try:
        return np.broadcast(sources, targets).shape
    except ValueError:
        shapes = f"{sources.shape} and {targets.shape}"
        raise InputError(f"sources and targets of shapes {shapes} do not broadcast") from None


def empty(shape: tuple[int, ...], dtype: Any) -> Array:
    try:
        return np.empty(shape, dtype)
    except (MemoryError, ValueError) as error:
        raise OutOfMemoryError(str(error)) from None
