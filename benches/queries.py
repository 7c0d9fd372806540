"""hopq, against an empty program and a search for each query."""

import filecmp
import os
from pathlib import Path

from timing import (
    EMPTY,
    FLOOR,
    HOPQ,
    HOPTABLE,
    SEARCH,
    Command,
    heading,
    ms,
    race,
    report,
    report_times,
)

BULK, SOME, JUDGE = 10**7, 10**6, 10**4
LEAST = {("dslr", "distance"): 200, ("dslr", "moves"): 75, ("primes", "path"): 25}


def cases(folder: Path, puzzle: str, count: int) -> Path:
    path = folder / f"{puzzle}-{count}.in"
    if not path.exists():
        Command([HOPTABLE, "cases", puzzle, "-n", count, "--seed", 1], stdout=path)()
    return path


def rate(name: str, ours: float, theirs: float, least: float | None = None) -> None:
    """Reports two times a query as a ratio of queries a second."""
    report(
        name, theirs / ours, f"{theirs * 1e9:,.0f} ns / {ours * 1e9:,.1f} ns a query", least=least
    )


def check_peer(folder: Path, puzzle: str, method: str, show: str) -> None:
    """A rival that answers wrongly would be no measure."""
    queries, answers = cases(folder, puzzle, JUDGE), folder / "peer.out"
    Command([SEARCH, puzzle, method, show], stdin=queries, stdout=answers)()
    Command([HOPTABLE, "check", puzzle, queries, answers, "--show", show])()


def startup(_disk: Path, _ram: Path) -> None:
    heading("One query")
    report("size of `hopq`", HOPQ.stat().st_size / 1e3, most=1600, unit=" kB")
    ours, empty = race([Command([HOPQ, "dslr", 1, 16]), Command([EMPTY])], 1001)
    report_times("`hopq dslr 1 16` / empty Rust program", ours, empty, most=1.4)


def bulk(disk: Path, _ram: Path) -> None:
    heading("Queries a second, against a search for each")
    for puzzle, long_answer in (("dslr", "moves"), ("primes", "path")):
        many, some, few = (cases(disk, puzzle, count) for count in (BULK, SOME, JUDGE))
        for show in ("distance", long_answer):
            for method in ("bidirectional", "textbook"):
                check_peer(disk, puzzle, method, show)
            jobs = [
                Command([HOPQ, puzzle, many, "--show", show]),
                Command([HOPQ, puzzle, many, "--show", show, "--threads", 1]),
                Command([SEARCH, puzzle, "bidirectional", show], stdin=some),
                Command([SEARCH, puzzle, "textbook", show], stdin=few),
            ]
            ours, alone, both_ends, textbook = race(jobs, 5)
            rate(
                f"{puzzle}, 10^7 × {show}", ours / BULK, both_ends / SOME, LEAST.get((puzzle, show))
            )
            rate("the same, on one thread", alone / BULK, both_ends / SOME)
            rate("the same, against the textbook search", ours / BULK, textbook / JUDGE)
        jobs = [
            Command([HOPQ, puzzle, few, "--show", long_answer]),
            Command([SEARCH, puzzle, "bidirectional", long_answer], stdin=few),
        ]
        ours, theirs = race(jobs, 51)
        report_times(
            f"{puzzle}, 10^4 × {long_answer}", theirs, ours, least=2 if puzzle == "dslr" else None
        )


def answers(disk: Path, _ram: Path) -> None:
    heading("Kinds of answer")
    rows = [
        ("DSLR paths / moves", "dslr", BULK, "--show path", "", 2.5),
        ("prime paths / distances", "primes", BULK, "--show path", "", 4),
        ("DSLR moves as CSV / as text", "dslr", BULK, "--format csv", "", 2),
        ("DSLR moves as JSON lines / as text", "dslr", BULK, "--format jsonl", "", 2),
        ("DSLR next states / moves", "dslr", BULK, "--show next", "", 1),
        ("10^6 DSLR counts / moves", "dslr", SOME, "--show count", "", 20),
    ]
    for name, puzzle, count, options, others, most in rows:
        hopq = [HOPQ, puzzle, cases(disk, puzzle, count)]
        over, under = race([Command([*hopq, *words.split()]) for words in (options, others)], 5)
        report_times(name, over, under, most=most)
    many, table = cases(disk, "dslr", BULK), Path(os.environ["HOPTABLE_DIR"]) / "dslr-4.hop"
    jobs = [Command([HOPQ, "dslr", many, "--show=distance"]), Command([FLOOR, table, many, BULK])]
    ours, floor = race(jobs, 11)
    report_times("DSLR distances / reading the input and as many random bytes", ours, floor)


def forms(disk: Path, ram: Path) -> None:
    heading("Other forms of the same 10^7 DSLR queries, as a share of the clean rate")
    clean, crlf, csv = cases(disk, "dslr", BULK), disk / "crlf.in", disk / "queries.csv"
    text = clean.read_bytes()
    crlf.write_bytes(text.replace(b"\n", b"\r\n"))
    csv.write_bytes(b"source,target\n" + text.partition(b"\n")[2].replace(b" ", b","))
    for show in ("distance", "moves"):
        hopq = [HOPQ, "dslr", "--show", show]
        jobs = {
            "clean": Command([*hopq, clean]),
            "through a pipe": Command(hopq, feed=["cat", clean]),
            "CRLF": Command([*hopq, crlf]),
            "CSV with a header": Command([*hopq, csv]),
        }
        answers = [ram / "clean.out", ram / "other.out"]
        for name, job in jobs.items():
            Command(job.words, stdout=answers[name != "clean"], feed=job.feed)()
            if name != "clean" and not filecmp.cmp(answers[0], answers[1], shallow=False):
                raise SystemExit(f"{name} gave other answers")
        jobs["answers to a RAM disk"] = Command([*hopq, clean], stdout=answers[0])
        first, *others = race(
            list(jobs.values()), 7, lambda: (ram / "clean.out").unlink(missing_ok=True)
        )
        for name, other in zip(list(jobs)[1:], others, strict=True):
            report_times(f"{show}, {name}", first, other, least=None if "RAM" in name else 0.5)


def stream(disk: Path, _ram: Path) -> None:
    heading("Long streams and a cold cache, DSLR")
    pairs = disk / "uncounted.in"
    pairs.write_bytes(cases(disk, "dslr", SOME).read_bytes().partition(b"\n")[2])
    for show in ("distance", "moves"):
        jobs = [
            Command([HOPQ, "dslr", "--show", show], feed=["cat", *[pairs] * copies])
            for copies in (1, 10, 100)
        ]
        each = [
            seconds / count * 1e9
            for seconds, count in zip(race(jobs, 3), (10**6, 10**7, 10**8), strict=True)
        ]
        detail = ", ".join(f"{time:.1f} ns" for time in each) + " at 10^6, 10^7, 10^8"
        report(f"{show}: time a query, 10^8 piped / 10^6", each[2] / each[0], detail, most=1.1)
        report(
            f"{show}: memory beyond the table, 10^8 piped",
            jobs[2].peak_mb("RssAnon"),
            most=64,
            unit=" MB",
        )

    def evict() -> None:
        with (Path(os.environ["HOPTABLE_DIR"]) / "dslr-4.hop").open("rb") as table:
            os.posix_fadvise(table.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    one, many, theirs = race(
        [
            Command([HOPQ, "dslr", 1, 16]),
            Command([HOPQ, "dslr", cases(disk, "dslr", BULK)]),
            Command([SEARCH, "dslr", "bidirectional", "moves"], stdin=cases(disk, "dslr", SOME)),
        ],
        3,
        evict,
    )
    ratio = (theirs / SOME) / (many / BULK)
    report(
        "10^7 × moves, table not cached, against the search",
        ratio,
        f"{ms(many)}; one query takes {ms(one)}",
    )
