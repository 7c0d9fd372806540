import os

import pytest

import hoptable


@pytest.fixture(scope="session", autouse=True)
def built_in_tables(tmp_path_factory):
    """Keeps them out of the user's cache."""
    os.environ["HOPTABLE_DIR"] = str(tmp_path_factory.mktemp("tables"))


@pytest.fixture(scope="session")
def dslr(built_in_tables):
    return hoptable.load("dslr")


@pytest.fixture(scope="session")
def house():
    """Text labels, named moves, and no way back."""
    sources, targets = ["hall", "attic", "café"], ["attic", "roof", "hall"]
    return hoptable.Graph.from_edges(sources, targets, moves=["ladder", "hatch", "door"]).generate()
