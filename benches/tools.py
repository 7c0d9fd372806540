"""verify, info, export and check."""

import os
import shutil
from functools import partial
from pathlib import Path

from queries import SOME, cases
from timing import HOPQ, HOPTABLE, Command, heading, plain_write, race, report, report_times


def tools(disk: Path, ram: Path) -> None:
    heading("The other commands, on DSLR")
    table = Path(os.environ["HOPTABLE_DIR"]) / "dslr-4.hop"
    verify, info, cksum = race(
        [
            Command([HOPTABLE, "verify", "dslr"]),
            Command([HOPTABLE, "info", "dslr"]),
            Command(["cksum", table]),
        ],
        51,
    )
    report_times("`verify` / `cksum`", verify, cksum, most=2)
    report_times("`info` / `verify`", info, verify, most=2)

    folder = ram / "export"

    def clear() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()

    export = Command([HOPTABLE, "export", "dslr", "--format", "npy", "-o", folder])
    report("npy export: memory beyond the table", export.peak_mb("RssAnon"), most=100, unit=" MB")
    size = sum(file.stat().st_size for file in folder.iterdir())
    ours, write = race([export, plain_write(folder / "plain", size)], 5, clear)
    report_times(f"npy export / plain write of {size / 1e6:.0f} MB", ours, write, most=3)
    options = ["--format", "npy", "--dtype", "auto", "--only", "distance", "-o", folder]
    narrow, wide = race([Command([HOPTABLE, "export", "dslr", *options]), export], 5, clear)
    report_times("npy export of narrow distances alone / the default", narrow, wide, most=1)
    shutil.rmtree(folder)

    queries, answers = cases(disk, "dslr", SOME), disk / "answers.out"
    answer = partial(Command, [HOPQ, "dslr", queries])
    answer(stdout=answers)()
    check, give = race([Command([HOPTABLE, "check", "dslr", queries, answers]), answer()], 11)
    report_times("`check` of 10^6 answers / `hopq` giving them", check, give, most=10)
