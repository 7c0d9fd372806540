"""Permutation puzzles: the search by rows beside the textbook's, and scrambles beside a graph's table."""

import json
import os
from pathlib import Path

from large import peak_mb, printed
from timing import HOPQ, HOPTABLE, RELEASE, Command, heading, ms, race, report, report_times

TEXTBOOK = RELEASE / "examples" / "peer-textbook"

# The 3x3x3 cube's R and U. Its corners are URF UFL ULB UBR DFR DRB, and its edges UR UF UL UB FR DR BR.
TWO_FACES = """Set CORNERS 6 3
Set EDGES 7 1
Move R
CORNERS
5 2 3 1 6 4
1 0 0 2 2 1
EDGES
5 2 3 4 6 7 1
End
Move U
CORNERS
4 1 2 3 5 6
EDGES
4 1 2 3 5 6 7
End
"""


def pancakes(count: int) -> str:
    def flip(top: int) -> str:
        return "".join(f"({place},{top + 1 - place})" for place in range(1, top // 2 + 1))

    return "".join(f"F{top} := {flip(top)};\n" for top in range(2, count + 1))


def dino() -> str:
    """The dino cube: each corner turns the three edges that meet there."""
    corners = ["URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB"]
    edges: dict[frozenset[str], int] = {}

    def edge(faces: str) -> str:
        return str(edges.setdefault(frozenset(faces), len(edges) + 1))

    return "".join(f"{c} := ({edge(c[:2])},{edge(c[1:])},{edge(c[::2])});\n" for c in corners)


def permutations(disk: Path, ram: Path) -> None:
    heading("Permutation puzzles")
    texts = {"11": pancakes(11), "12": pancakes(12), "R, U": TWO_FACES, "dino": dino()}
    infos = {}
    for number, (name, text) in enumerate(texts.items()):
        (ram / f"puzzle-{number}").write_text(text)
        infos[name] = Command([HOPTABLE, "info", "--puzzle", ram / f"puzzle-{number}", "--json"])
    facts = {name: json.loads(printed(info, ram)) for name, info in infos.items()}
    if [fact["states"] for fact in facts.values()] != [39916800, 479001600, 73483200, 239500800]:
        raise SystemExit("a puzzle has the wrong number of states")

    rival = Command([TEXTBOOK, "pancakes", 11], stdout=ram / "textbook")
    [textbook] = race([rival], 3)
    if json.loads(rival.stdout.read_text()) != facts["11"]["histogram"]:
        raise SystemExit("the two histograms of 11 pancakes differ")
    table, cube = disk / "pancakes.hop", disk / "cube.hop"
    saving = Command([HOPTABLE, "generate", "--puzzle", ram / "puzzle-0", "-o", table, "--force"])
    cubing = Command([HOPTABLE, "generate", "2x2x2", "-o", cube, "--force"])
    *searches, saved, cubed = race([*infos.values(), saving, cubing], 5)
    seconds = dict(zip(infos, searches, strict=True))

    report_times(
        "textbook search / the histogram of 11 pancakes", textbook, seconds["11"], least=25
    )
    report_times("textbook search / their table", textbook, saved, least=12)
    report("their table", 8 * table.stat().st_size / 39916800, most=5, unit=" bits a state")
    each = {name: seconds[name] / facts[name]["moves"] for name in infos}
    for name in ("R, U", "dino"):
        ratio = each[name] / each["11"]
        report(f"{name} / 11 pancakes, for each state and move", ratio, ms(seconds[name]), most=3)
    report_times("12 pancakes / 11", seconds["12"], seconds["11"], most=16)
    report("12 pancakes: memory", peak_mb(infos["12"]), most=600, unit=" MB")
    report_times("textbook search of 11 pancakes / the 2x2x2's table", textbook, cubed, least=50)
    report("the 2x2x2's table", cube.stat().st_size / 1e6, most=2.5, unit=" MB")
    scrambles(cube, disk, ram)
    table.unlink()
    cube.unlink()


def scrambles(cube: Path, disk: Path, ram: Path) -> None:
    """The graph's table is read by the earlier build's hopq, if one is named."""
    graph, typed, pairs = disk / "cube-graph.hop", ram / "scrambles", ram / "positions"
    Command([TEXTBOOK, "cube", graph, typed, pairs])()
    earlier = Path(os.environ.get("HOPTABLE_BENCH_EARLIER", RELEASE)) / "hopq"
    ours = Command([HOPQ, cube, typed], stdout=ram / "ours")
    theirs = Command([earlier, graph, pairs, "--show", "moves"], stdout=ram / "theirs")
    ours_seconds, their_seconds = race([ours, theirs], 7)
    if ours.stdout.read_bytes() != theirs.stdout.read_bytes():
        raise SystemExit("the two tables of the cube give different solutions")
    name = "10^6 scrambles of the 2x2x2 / their positions in a graph's table"
    report_times(name, ours_seconds, their_seconds, most=1)
    for path in (graph, typed, pairs, ours.stdout, theirs.stdout):
        path.unlink()
