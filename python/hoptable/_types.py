"""Names for the types that several modules pass about."""

from collections.abc import Callable
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray


class _HasShape(Protocol):
    def __array__(self) -> Any: ...
    def __len__(self) -> int: ...


# What is surely one state, and what is surely an array-like of them.
One: TypeAlias = int | float | str | np.integer[Any]
Many: TypeAlias = list[Any] | range | _HasShape
Distances: TypeAlias = NDArray[np.int32 | np.float64]
Array: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[np.int64]
# The sources and the targets of some pairs, and whether each are numeric labels and not indices.
Keys: TypeAlias = tuple[NDArray[np.uint64], NDArray[np.uint64], tuple[bool, bool]]
Path: TypeAlias = str | PathLike[str]
Errors: TypeAlias = Literal["raise", "coerce"]
# It is told the work done and the work in all, which is 0 while that is unknown.
Progress: TypeAlias = Callable[[int, int], object]
