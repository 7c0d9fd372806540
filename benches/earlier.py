"""This build beside an earlier one, whose binaries are in the folder $HOPTABLE_BENCH_EARLIER."""

import os
import shutil
from pathlib import Path

import puzzles
from queries import BULK, JUDGE, SOME, cases
from timing import HOPQ, RELEASE, Command, heading, race, report_times


def earlier(disk: Path, ram: Path) -> None:
    folder = os.environ.get("HOPTABLE_BENCH_EARLIER")
    if folder is None:
        return
    heading("Time, as a share of an earlier build's")
    out, answers = ram / "earlier", disk / "earlier.out"
    dslr, primes = cases(disk, "dslr", BULK), cases(disk, "primes", BULK)
    Command([HOPQ, "dslr", cases(disk, "dslr", SOME)], stdout=answers)()
    sources = {"dslr": ["dslr"], "primes-5": ["primes-5"]}
    sources |= {name: source for name, (_, source) in puzzles.users_puzzles(disk).items()}
    runs: dict[str, tuple[list[object], int]] = {
        **{
            f"generate {name}": (["hoptable", "generate", *source, "-o", out / "t"], 7)
            for name, source in sources.items()
        },
        "one query": (["hopq", "dslr", 1, 16], 501),
        "10^4 DSLR moves": (["hopq", "dslr", cases(disk, "dslr", JUDGE)], 51),
        "10^4 prime paths": (["hopq", "primes", cases(disk, "primes", JUDGE), "--show=path"], 51),
        "10^7 DSLR distances": (["hopq", "dslr", dslr, "--show=distance"], 11),
        "10^7 DSLR moves": (["hopq", "dslr", dslr], 11),
        "10^7 DSLR paths": (["hopq", "dslr", dslr, "--show=path"], 5),
        "10^7 DSLR next states": (["hopq", "dslr", dslr, "--show=next"], 5),
        "10^6 DSLR counts": (["hopq", "dslr", cases(disk, "dslr", SOME), "--show=count"], 5),
        "10^7 prime distances": (["hopq", "primes", primes], 11),
        "10^7 prime paths": (["hopq", "primes", primes, "--show=path"], 11),
        "10^7 DSLR distances, piped": (["hopq", "dslr", "--show=distance"], 7),
        "10^7 DSLR moves, piped": (["hopq", "dslr"], 7),
        "verify": (["hoptable", "verify", "dslr"], 31),
        "info": (["hoptable", "info", "dslr"], 31),
        "npy export": (["hoptable", "export", "dslr", "--format=npy", "-o", out], 3),
        "check": (["hoptable", "check", "dslr", cases(disk, "dslr", SOME), answers], 3),
    }

    def clear() -> None:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()

    for name, ((program, *words), rounds) in runs.items():
        feed = ["cat", dslr] if name.endswith("piped") else []
        builds = [build / str(program) for build in (RELEASE, Path(folder))]
        now, before = race([Command([build, *words], feed=feed) for build in builds], rounds, clear)
        report_times(name, now, before, most=1.03)
    shutil.rmtree(out)
