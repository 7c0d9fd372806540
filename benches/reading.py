"""hopq on text labels and on a spreadsheet's rows, against clean lines of numbers."""

import filecmp
from pathlib import Path

from puzzles import WORD_LIST
from queries import BULK, cases
from timing import HOPQ, HOPTABLE, Command, heading, race, report_times


def labels(disk: Path, _ram: Path) -> None:
    heading("Text labels, 10^7 distances")
    words, primes = disk / "ladder.hop", disk / "five-digits.hop"
    Command([HOPTABLE, "generate", "--words", WORD_LIST, "--length", 5, "-o", words])()
    Command([HOPTABLE, "generate", "primes-5", "-o", primes])()
    jobs = []
    for table in (words, primes):
        queries = table.with_suffix(".in")
        Command([HOPTABLE, "cases", table, "-n", BULK, "--seed", 1], stdout=queries)()
        jobs.append(Command([HOPQ, table, queries]))
    texts, numbers = race(jobs, 11)
    report_times("five-letter words / five-digit primes", texts, numbers, most=2)


def rows(disk: Path, ram: Path) -> None:
    heading("A spreadsheet's rows, 10^7 DSLR distances")
    clean, sheet = cases(disk, "dslr", BULK), disk / "sheet.csv"
    with clean.open("rb") as pairs, sheet.open("wb") as out:
        pairs.readline()
        out.write(b"id,from,to,note\n")
        out.writelines(b'17,"%s","%s",ok\n' % tuple(pair.split()) for pair in pairs)
    hopq = [HOPQ, "dslr", "--show", "distance"]
    Command([*hopq, clean], stdout=ram / "clean.out")()
    Command([*hopq, sheet], stdout=ram / "other.out")()
    if not filecmp.cmp(ram / "clean.out", ram / "other.out", shallow=False):
        raise SystemExit("the rows gave other answers")
    csv = [*hopq, sheet, "--format", "csv"]
    jobs = [[*hopq, clean], [*hopq, sheet], csv, [*csv, "--keep-columns"]]
    bare, quoted, spelled, kept = race([Command(job) for job in jobs], 7)
    report_times('`17,"1234","3412",ok` / clean lines', quoted, bare, most=3)
    report_times("CSV with `--keep-columns` / without", kept, spelled)
