"""Pickles, forks, threads, signals and memory."""

import gc
import os
import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

import hoptable
from hoptable import Graph

posix = pytest.mark.skipif(os.name != "posix", reason="it needs fork, signals and limits")


def output_of(script, folder):
    """Runs it in an interpreter of its own, which must end well."""
    code = "import os, sys, numpy as np, hoptable\n" + textwrap.dedent(script)
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_it_imports_nothing_but_numpy(tmp_path):
    script = (
        "print({'dask', 'networkx', 'pandas', 'polars', 'pyarrow', 'scipy'} & set(sys.modules))"
    )
    assert output_of(script, tmp_path) == "set()"


def test_graphs_and_tables_pickle_with_their_nodes():
    theirs = nx.grid_2d_graph(11, 2)
    graph = pickle.loads(pickle.dumps(Graph.from_networkx(theirs)))
    table = pickle.loads(pickle.dumps(graph.generate(sources=(0, 0))))
    assert graph.states.tolist() == list(theirs)
    for answerer in (table, pickle.loads(pickle.dumps(graph.solver()))):
        assert answerer.path((0, 0), (2, 0)) == [(0, 0), (1, 0), (2, 0)]


def test_a_mapped_table_pickles_as_its_path_while_that_holds_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = Graph.builtin("dslr-3").generate("own.hop")
    monkeypatch.undo()
    by_path = pickle.dumps(table)
    assert len(by_path) < 1000
    assert pickle.loads(by_path).distance(1, 16) == 4
    Graph.builtin("primes-3").generate(tmp_path / "own.hop", replace=True)
    with pytest.raises(OSError, match="another table"):
        pickle.loads(by_path)
    assert pickle.loads(pickle.dumps(table)).distance(1, 16) == 4


def test_errors_pickle(dslr):
    with pytest.raises(KeyError) as raised:
        dslr.distance(None, 1)
    again = pickle.loads(pickle.dumps(raised.value))
    assert (type(again), str(again)) == (hoptable.MissingValueError, str(raised.value))


def test_arrays_outlive_their_table(tmp_path):
    table = Graph.builtin("dslr-2").generate(tmp_path / "own.hop")
    states, distances = table.states, table.distance(1, [2, 4])
    del table
    gc.collect()
    (tmp_path / "own.hop").write_bytes(b"")
    assert (states.tolist(), distances.tolist()) == (list(range(100)), [1, 2])


def test_threads_share_a_table_and_its_input(dslr):
    targets = np.arange(100_000) % 10_000
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda source: dslr.distance(source, targets), range(16)))
    assert np.array_equal(rows, dslr.distance(np.arange(16)[:, None], targets))


def test_progress_ends_at_its_total(tmp_path):
    graph, heard = Graph.builtin("dslr-3"), []
    for work in (graph.generate, graph.generate().info):
        work(progress=lambda *news: heard.append(news))
        done, total = heard.pop()
        assert done == total > 0
    hoptable.distance_matrix(graph, progress=lambda *news: heard.append(news))
    assert heard[-1] == (1000, 1000)


@posix
def test_a_forked_child_can_use_threads_too(tmp_path):
    script = """
        graph = hoptable.Graph.builtin("dslr-3")
        table = graph.generate()
        if os.fork() == 0:
            import signal
            signal.alarm(60)
            ours = table.distance(table.states[:, None], table.states)
            os._exit(0 if np.array_equal(ours, hoptable.distance_matrix(graph)) else 1)
        print(os.wait()[1])
    """
    assert output_of(script, tmp_path) == "0"


@posix
@pytest.mark.parametrize(
    "call",
    [
        "graph.generate('own.hop', sources=range(1000), threads=1, progress=start)",
        "hoptable.distance_matrix(graph, targets=[0], threads=1, progress=start)",
        "start(); table.all_moves(0, 100, limit=None)",
    ],
)
def test_ctrl_c_from_another_thread_stops_long_work_and_leaves_no_file(tmp_path, call):
    script = f"""
        import signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        graph = hoptable.Graph.from_edges(np.arange(200_000), np.arange(200_000) + 1, False)
        steps = np.repeat(np.arange(100), 2)
        table = hoptable.Graph.from_edges(steps, steps + 1, moves=["a", "b"] * 100).generate()
        timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
        def start(*_):
            if timer.ident is None:
                timer.start()
        try:
            {call}
        except KeyboardInterrupt:
            print("stopped", os.listdir(), table.distance(0, 100))
    """
    assert output_of(script, tmp_path) == "stopped [] 100"


@posix
@pytest.mark.parametrize("answerer", ["graph.generate(sources=0)", "graph.solver()"])
@pytest.mark.parametrize("look_up", ["next", "count", "steps"])
def test_ctrl_c_is_soon_heard_among_long_paths(tmp_path, answerer, look_up):
    """Time is the process's own, so a busy machine cannot fail it."""
    script = f"""
        import signal, time
        signal.signal(signal.SIGPROF, signal.default_int_handler)
        states = np.arange(400_000)
        graph = hoptable.Graph.from_edges(states, states + 1, weights=np.ones(len(states)))
        look_up = {answerer}.{look_up}
        start = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, 0.2)
        try:
            look_up(0, states[::-1])
        except KeyboardInterrupt:
            print(time.process_time() - start)
    """
    assert float(output_of(script, tmp_path)) < 5


def test_an_exception_from_the_listener_cancels(tmp_path):
    chain = Graph.from_edges(np.arange(100_000), np.arange(100_000) + 1, directed=False)
    with pytest.raises(ZeroDivisionError):
        chain.generate(tmp_path / "own.hop", range(2000), threads=1, progress=lambda *_: 1 / 0)
    assert not os.listdir(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="others may not enforce the limit")
def test_refused_memory_is_an_exception(tmp_path):
    script = """
        import resource
        graph = hoptable.Graph.builtin("dslr-5")
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 2**31,) * 2)
        for call in (lambda: graph.generate(layout="cells"), lambda: hoptable.distance_matrix(graph)):
            try:
                call()
            except MemoryError as error:
                print(isinstance(error, hoptable.Error))
    """
    assert output_of(script, tmp_path).split() == ["True", "True"]


@pytest.mark.skipif(sys.platform != "linux", reason="others may not enforce the limit")
@pytest.mark.parametrize(
    "call",
    [
        "graph.generate(layout='hubs')",
        "hoptable.distance_matrix(graph, range(64), targets=range(64))",
    ],
)
def test_memory_that_runs_out_part_of_the_way_is_an_exception(tmp_path, call):
    """The limit rises until the work fits, so each of its stages is refused in turn."""
    script = f"""
        import ctypes, resource
        # With one arena, and large blocks mapped apart, glibc keeps no memory in hand.
        for option, value in ((-8, 1), (-3, 1 << 16)):
            ctypes.CDLL(None).mallopt(option, value)
        states = np.arange(30_000)
        graph = hoptable.Graph.from_edges(states[1:], states[1:] // 2, False, weights=states[1:])
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        for refusals in range(200):
            resource.setrlimit(resource.RLIMIT_AS, (used + (refusals + 1 << 19), -1))
            try:
                {call}
                break
            except MemoryError:
                pass
        print(refusals)
    """
    assert 3 < int(output_of(script, tmp_path)) < 199


@posix
@pytest.mark.parametrize("kind", ["cells", "hubs", "puzzle"])
@pytest.mark.parametrize(
    "change", ["b''", "own[:5000]", "other", "other[:len(own)].ljust(len(own))"]
)
def test_a_table_that_is_overwritten_while_open_is_an_error(tmp_path, kind, change):
    script = f"""
        import pathlib, pickle
        path = pathlib.Path("own.hop")
        if "{kind}" == "puzzle":
            moves = {{"A": [1, 2, 3, 4, 5, 6, 7, 0], "B": [1, 0, 2, 3, 4, 5, 6, 7]}}
            table, a, b = hoptable.Graph.from_permutations(moves).generate(path), "A B", "solved"
        else:
            table, a, b = hoptable.Graph.builtin("dslr-2").generate(path, layout="{kind}"), 1, 16
        hoptable.Graph.builtin("dslr-3").generate("other.hop")
        table.verify()
        table.distance([a], b)
        own, other = path.read_bytes(), pathlib.Path("other.hop").read_bytes()
        path.write_bytes({change})
        calls = [table.info, table.verify, lambda: table.states[0], lambda: pickle.dumps(table)]
        for name in "distance steps path moves next predecessor count all_paths".split():
            for source in (a, [a], np.full(40_000, a)):
                calls.append(lambda name=name, source=source: getattr(table, name)(source, b))
        calls.append(lambda: table.distance(a, b, errors="coerce"))
        for call in calls:
            try:
                print(call())
            except hoptable.DamagedTableError as error:
                assert "overwritten" in str(error), error
    """
    assert output_of(script, tmp_path) == ""
