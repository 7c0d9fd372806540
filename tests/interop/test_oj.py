import json
import os
import subprocess
import sys
import time
from importlib.metadata import version

import pytest

from conftest import ROOT, run


@pytest.fixture
def oj_test(tmp_path):
    (tmp_path / "test").mkdir()
    inputs = {
        "random": run("hoptable", "cases", "dslr", "-n", 40),
        "edge": "3\n1 10\n123 1230\n7 7\n",
    }
    for name, cases in inputs.items():
        (tmp_path / f"test/{name}.in").write_text(cases)
        (tmp_path / f"test/{name}.out").write_text(run("hopq", "dslr", stdin=cases))
    # oj looks for its own updates online, unless its cache says that it just did.
    cache = tmp_path / "cache/online-judge-tools"
    cache.mkdir(parents=True)
    packages = ("online-judge-tools", "online-judge-api-client")
    checked = {name: {"time": int(time.time()), "version": version(name)} for name in packages}
    (cache / "pypi.json").write_text(json.dumps(checked))

    def judge(argument, *options):
        solution = f"{sys.executable} {ROOT}/tests/interop/solution.py {argument}"
        environment = os.environ | {"XDG_CACHE_HOME": str(cache.parent)}
        command = ["oj", "test", "-c", solution, *options]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )

    return judge


def test_oj_accepts_other_ties_only_with_our_judge(oj_test):
    assert oj_test("right").returncode == 1
    accepted = oj_test("right", "--judge-command", "hoptable check dslr")
    assert accepted.returncode == 0
    assert "ok 40 cases" in accepted.stdout + accepted.stderr


def test_oj_rejects_rotation_without_leading_zeros(oj_test):
    rejected = oj_test("no-zeros", "--judge-command", "hoptable check dslr")
    assert rejected.returncode == 1
    assert "wrong answer case 1 (1 10)" in rejected.stdout + rejected.stderr
