"""Other people's tools against ours. `.ci/run` installs them and a hoptable with Parquet."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "benches"), str(ROOT / "examples")]


def run(*words, stdin=""):
    words = [str(word) for word in words]
    done = subprocess.run(words, input=stdin, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="session", autouse=True)
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    os.environ["HOPTABLE_DIR"] = str(folder)
    run("hoptable", "generate")
    return folder
