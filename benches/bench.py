"""Prints the benchmark as Markdown. Run it through `benches/run [SECTION]...`, on an idle Linux machine."""

import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import cliffs
import earlier
import generation
import growth
import large
import package
import permutations
import queries
import readers
import reading
import roads
import tools
import weights
from timing import HOPTABLE, RELEASE, Command

SECTIONS = [
    generation.dslr,
    generation.shapes,
    generation.edges,
    generation.matrix,
    generation.gigabyte,
    queries.startup,
    queries.bulk,
    queries.answers,
    queries.forms,
    reading.labels,
    reading.rows,
    queries.stream,
    tools.tools,
    large.no_table,
    large.partial_tables,
    roads.roads,
    permutations.permutations,
    cliffs.cliffs,
    growth.growth,
    large.info_with_no_table,
    package.matrices,
    package.look_ups,
    package.cluster,
    weights.weighted_matrices,
    weights.weighted_tables,
    weights.weighted_targets,
    reading.weighted_distances,
    readers.from_c,
    readers.from_node,
    earlier.earlier,
]


def main(names: list[str]) -> None:
    known = {section.__name__: section for section in SECTIONS}
    if not set(names) <= set(known):
        raise SystemExit(f"the sections are {', '.join(known)}")
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.findall(r"model name\s*: (.*)", cpu) or ["unknown CPU"]
    vectors = [flag for flag in ("avx512bw", "avx2") if flag in cpu] or ["neither AVX2 nor AVX-512"]
    print(f"{model[0]}, {os.cpu_count()} cores, {vectors[0]}")
    with TemporaryDirectory(dir=RELEASE) as disk, TemporaryDirectory(dir="/dev/shm") as ram:
        os.environ["HOPTABLE_DIR"] = disk
        Command([HOPTABLE, "generate"])()
        for name in names or known:
            known[name](Path(disk), Path(ram))


if __name__ == "__main__":
    main(sys.argv[1:])
