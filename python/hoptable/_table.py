"""A table, and the ways to open one."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from ._errors import ArgumentTypeError, Error, FileError
from ._native import RawTable, TableBase
from ._pathfinder import Pathfinder
from ._states import Naming
from ._types import Path, Progress


class Table(TableBase, Pathfinder):
    """The distance and first shortest path of every pair of states, or of those at some roots.

    `hoptable.load` and `Graph.generate` give one. Each look-up takes one pair, or array-likes that
    broadcast. A mapped table pickles as its file's path, and any other as its bytes.
    """

    _raw: RawTable
    _file: str | None

    def __new__(cls, *_: object, **__: object) -> Self:
        raise ArgumentTypeError("a Table comes from hoptable.load or Graph.generate")

    @classmethod
    def _of(cls, raw: RawTable, naming: Naming, file: str | None) -> Self:
        table = TableBase.__new__(cls, raw if naming.nodes is None else None)
        table._raw, table._file = raw, file
        table._attach(raw.pathfinder(), naming)
        return table

    def info(self, *, progress: Progress | None = None) -> dict[str, Any]:
        """Reads it through, and gives its sizes and what its distances come to."""
        facts = read_facts(self._raw.info((None, progress)), self._states.of_labels)
        return facts | {"path": self._file}

    def verify(self, *, deep: bool = False, progress: Progress | None = None) -> None:
        """Raises `DamagedTableError` if a checksum is wrong, or with `deep` if any answer is."""
        self._raw.verify(deep, (None, progress))

    def __repr__(self) -> str:
        finder, facts = self._finder, f"{len(self._states):,} states"
        if not self._states.are_positions:
            facts += f", {finder.move_count:,} moves"
            if self.weighted:
                facts += ", weighted"
            if finder.coverage != "whole":
                facts += f", partial ({finder.coverage}: {len(finder.roots()):,})"
        where = "memory" if self._file is None else repr(self._file)
        return f"<hoptable.Table {self.name!r}: {facts}, in {where}>"

    def __reduce__(self) -> tuple[Callable[..., "Table"], tuple[object, ...]]:
        if self._file is not None:
            place = (self._file, self._raw.identity, self._states.naming)
            # The file may have been removed or replaced since it was mapped.
            with suppress(Error):
                _from_file(*place)
                return _from_file, place
        return _from_bytes, (self._raw.to_bytes(), self._states.naming)


def load(
    table: Path, *, folder: Path | None = None, mmap: bool = True, progress: Progress | None = None
) -> Table:
    """Opens a table file, or a built-in table such as "dslr", which is generated if it is missing.

    Built-in tables are kept in `folder`, else in `$HOPTABLE_DIR`, else in the user's cache. If a mapped
    file is overwritten, look-ups raise `DamagedTableError`; `mmap=False` reads it into memory instead.
    """
    name = table if isinstance(table, str) else absolute(table)
    file = absolute(RawTable.locate(name, folder, (None, progress)))
    return Table._of(RawTable.open(file, mmap), Naming(), file if mmap else None)


def read_facts(text: str, states_of: Callable[[list[Any]], list[Any]]) -> dict[str, Any]:
    """The JSON of `hoptable info`, with the caller's own states, and weights as floats."""
    facts: dict[str, Any] = json.loads(text)
    for key, kind in (("roots", list), ("zones", list), ("farthest_pair", tuple)):
        if isinstance(facts.get(key), list):
            facts[key] = kind(states_of(facts[key]))
    if "bin_width" in facts:
        facts |= {key: float(facts[key]) for key in ("diameter", "bin_width")}
    return facts


def absolute(path: Path) -> str:
    """Unlike `os.path.abspath` it keeps `..`, whose meaning depends on links."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentTypeError(f"expected a path, not {type(path).__name__}")
    name = os.fsdecode(path)
    return name if os.path.isabs(name) else os.path.join(os.getcwd(), name)


def _from_file(file: str, identity: bytes, naming: Naming) -> Table:
    raw = RawTable.open(file, True)
    if raw.identity != identity:
        raise FileError(f"{file!r} now holds another table than the one that was pickled")
    return Table._of(raw, naming, file)


def _from_bytes(data: bytes, naming: Naming) -> Table:
    return Table._of(RawTable.from_bytes(data), naming, None)
