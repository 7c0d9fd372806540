"""Times rivals side by side, watches their memory, and prints results against targets."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

RELEASE = Path(__file__).resolve().parent.parent / "target" / "release"
HOPTABLE, HOPQ = RELEASE / "hoptable", RELEASE / "hopq"
SEARCH, EMPTY = RELEASE / "examples" / "peer-search", RELEASE / "examples" / "peer-empty"
FLOOR = RELEASE / "examples" / "peer-floor"

Job = Callable[[], object]


@dataclass
class Command:
    """A whole process. `feed` is a command whose output is piped into it."""

    words: Sequence[object]
    stdin: Path = Path(os.devnull)
    stdout: Path = Path(os.devnull)
    feed: Sequence[object] = ()

    def __call__(self, watch: Callable[[int], None] | None = None) -> None:
        with self.stdin.open("rb") as stdin, self.stdout.open("wb") as stdout:
            feeder = (
                subprocess.Popen(map_str(self.feed), stdout=subprocess.PIPE) if self.feed else None
            )
            source = feeder.stdout if feeder and feeder.stdout else stdin
            process = subprocess.Popen(
                map_str(self.words), stdin=source, stdout=stdout, stderr=subprocess.PIPE
            )
            source.close()
            while watch and process.poll() is None:
                watch(process.pid)
            _, complaint = process.communicate()
        if feeder:
            feeder.wait()
        if process.returncode != 0:
            raise SystemExit(f"{self.words} failed: {complaint.decode()}")

    def peak_mb(self, field: str) -> float:
        """The most that a field of /proc/PID/status reaches: VmHWM is all memory, RssAnon all but mapped files."""
        sizes: list[int] = []

        def watch(pid: int) -> None:
            with suppress(OSError):
                lines = Path(f"/proc/{pid}/status").read_text().splitlines()
                sizes.extend(int(line.split()[1]) for line in lines if line.startswith(field))
            time.sleep(0.0005)

        self(watch)
        return max(sizes) * 1024 / 1e6


def map_str(words: Sequence[object]) -> list[str]:
    return [str(word) for word in words]


def race(jobs: Sequence[Job], rounds: int, before: Job = lambda: None) -> list[float]:
    """Each job's median time in seconds. The jobs take turns, so that a busy spell slows them all."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            before()
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def plain_write(path: Path, size: int) -> Command:
    """Writes `size` bytes in blocks of a million and syncs them, as a whole process."""
    blocks = round(size / 1e6)
    return Command(
        ["dd", "if=/dev/zero", f"of={path}", "bs=1000000", f"count={blocks}", "conv=fsync"]
    )


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:,.{2 if seconds < 0.01 else 0}f} ms"


def heading(title: str) -> None:
    print(f"\n### {title}\n\n| measure | result | target | detail |\n| --- | ---: | --- | --- |")


def report(
    name: str,
    value: float,
    detail: str = "",
    *,
    most: float | None = None,
    least: float | None = None,
    unit: str = "×",
) -> None:
    target = ""
    if most is not None:
        target = f"≤ {most:g}{unit}, {'met' if value <= most else '**missed**'}"
    if least is not None:
        target = f"≥ {least:g}{unit}, {'met' if value >= least else '**missed**'}"
    shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"| {name} | {shown}{unit} | {target} | {detail} |", flush=True)


def report_times(
    name: str, over: float, under: float, *, most: float | None = None, least: float | None = None
) -> None:
    report(name, over / under, f"{ms(over)} / {ms(under)}", most=most, least=least)
