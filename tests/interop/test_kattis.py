"""The example package under Kattis's own verifyproblem, by the recipe in the docs."""

import re
import shutil
import subprocess
import sys

import pytest

from conftest import ROOT, run

EXAMPLE = "examples/kattis"
MISTAKES = ["no_leading_zeros", "no_modulus", "no_wrap", "reversible", "slip_at_5000"]


@pytest.fixture(scope="module")
def verified(tmp_path_factory):
    """The package with its data made, and what the recipe printed."""
    folder = tmp_path_factory.mktemp("kattis")
    shutil.copytree(ROOT / EXAMPLE, folder / EXAMPLE, ignore=shutil.ignore_patterns("secret"))
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/judging.md").read_text(), re.DOTALL)
    [recipe] = [block for block in blocks if "verifyproblem" in block]
    done = subprocess.run(
        ["bash", "-ec", recipe], cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / EXAMPLE / "dslr", done.stdout


def test_verifyproblem_accepts_the_package_and_gives_each_verdict(verified):
    _, printed = verified
    assert "dslr tested: 0 errors, 0 warnings" in printed
    verdicts = dict(re.findall(r"(\w+)\.py \(.*\) OK: (\w+)", printed))
    assert verdicts == {"search": "AC"} | dict.fromkeys(MISTAKES, "WA")


@pytest.mark.parametrize("mistake", MISTAKES)
def test_every_case_made_against_a_mistake_exposes_it(verified, mistake, tmp_path):
    package, _ = verified
    cases = (package / f"data/secret/{mistake}.in").read_text()
    answers = run(sys.executable, package / f"submissions/wrong_answer/{mistake}.py", stdin=cases)
    for case, answer in zip(cases.splitlines()[1:], answers.splitlines(), strict=True):
        (tmp_path / "in").write_text(case)
        command = ["hoptable", "check", "dslr", tmp_path / "in", "-"]
        done = subprocess.run(command, input=answer + "\n", text=True, check=False)
        assert done.returncode == 1, case
