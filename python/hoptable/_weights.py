"""Reads the weights and second costs of edges as floats, and refuses any that is no cost."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns
from ._columns import Column
from ._errors import ArgumentTypeError, InputError
from ._types import Array


def read(
    column: Column, edge_at: Callable[[int], str], second_cost: str | None = None
) -> NDArray[np.float64]:
    """`column` is flat, and `edge_at` words the edge at a place in it."""
    weights = _floats(column.values)
    if column.codes is not None:
        weights = np.append(weights, np.nan)[column.codes]
    if (faulty := ~(weights >= 0)).any():
        value, _ = column.first(faulty, "weight")
        raise refusal(value, edge_at(int(faulty.argmax())), second_cost)
    return np.require(weights, np.float64, ["C", "A"])


def as_float(value: Any) -> float:
    """NaN if it is no real number."""
    if isinstance(value, np.complexfloating | np.datetime64 | np.timedelta64):
        return np.nan
    try:
        # A narrow float counts as its own shortest decimal: 0.1, and not 0.10000000149.
        return float(str(value) if isinstance(value, np.float16 | np.float32) else value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def refusal(value: object, edge: str, second_cost: str | None = None) -> InputError:
    what = "weight" if second_cost is None else repr(second_cost)
    if _columns.is_missing(value):
        advice = "; inf is the weight of no move" if second_cost is None else ""
        return InputError(f"the {what} of {edge} is missing{advice}")
    flaw = "is negative" if as_float(value) < 0 else "is not a plain number"
    return InputError(f"{_columns.shown(value)}, the {what} of {edge}, {flaw}")


def edge(source: object, target: object) -> str:
    return f"the edge from {_columns.shown(source)} to {_columns.shown(target)}"


def unasked(source: object, target: object, weight: object, name: str = "weight") -> InputError:
    """A weight is often a strength and not a cost, so it is never taken unasked."""
    asked = "weighted=True" if name == "weight" else f"weight={name!r}"
    return InputError(
        f"{edge(source, target)} has {name} {_columns.shown(weight)}, but every move counts as 1; "
        f"pass {asked} to find the cheapest paths, or ignore_weights=True to count moves"
    )


def check_options(
    weighted: bool, ignore_weights: bool, decimals: int | None, has_second_costs: bool = False
) -> None:
    if weighted and ignore_weights:
        raise InputError("weights cannot be both used and ignored; leave out ignore_weights=")
    if decimals is not None and not (weighted or has_second_costs):
        raise InputError("decimals= rounds weights, and none were asked for")
    if decimals is not None and not (isinstance(decimals, int | np.integer) and 0 <= decimals < 19):
        raise InputError(f"decimals is {decimals!r}, and must be from 0 to 18")


def named_columns(along: Any) -> list[tuple[str, Any]]:
    """The name and the values of each second cost, from a dict or a data frame."""
    if along is None:
        return []
    names = along.keys() if isinstance(along, Mapping) else getattr(along, "columns", None)
    if names is None:
        raise ArgumentTypeError("along must map each second cost's name to its values")
    return [(str(name), along[name]) for name in getattr(along, "column_names", names)]


def _floats(values: Array) -> NDArray[np.float64]:
    # Integers are exact up to 2^53, and no graph may have a weight beyond that.
    if values.dtype.kind in "biu" or values.dtype.kind == "f" and values.dtype.itemsize >= 8:
        return values.astype(np.float64, copy=False)
    return np.fromiter(map(as_float, values), np.float64, len(values))
