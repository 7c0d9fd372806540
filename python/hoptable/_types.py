"""Names for the types that several modules pass about."""

from collections.abc import Callable
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[np.int64]
Path: TypeAlias = str | PathLike[str]
Errors: TypeAlias = Literal["raise", "coerce"]
# It is told the work done and the work in all, which is 0 while that is unknown.
Progress: TypeAlias = Callable[[int, int], object]
