"""The lazy matrix, on Dask's threads and on a cluster of processes."""

import os
import signal

import networkx as nx
import numpy as np
import pytest
from distributed import Client, LocalCluster, as_completed, futures_of

import hoptable
from hoptable import Graph


@pytest.mark.parametrize("dtype", [None, "auto", "float32"])
def test_it_equals_the_eager_matrix(dtype):
    graph = nx.grid_2d_graph(12, 11)
    graph.add_node("alone")
    some = [(11, 3), "alone", (0, 0), (11, 3)]
    for chosen in ({}, {"sources": some}, {"targets": some}, {"sources": []}):
        lazy = hoptable.dask.distance_matrix(graph, dtype=dtype, chunks=50, **chosen)
        eager = hoptable.distance_matrix(graph, dtype=dtype, **chosen)
        assert (lazy.shape, lazy.dtype) == (eager.shape, eager.dtype)
        assert np.array_equal(lazy.compute(), eager)


@pytest.mark.parametrize(("weight", "dtype"), [(3, "int8"), (0.1, "float64"), (10**10, "int64")])
def test_weights_give_the_eager_matrix(weight, dtype):
    graph = nx.path_graph(9, nx.DiGraph)
    nx.set_edge_attributes(graph, weight, "length")
    assert hoptable.dask.distance_matrix(graph, weight="length").dtype == np.float64
    lazy = hoptable.dask.distance_matrix(graph, dtype="auto", weight="length", chunks=4)
    eager = hoptable.distance_matrix(graph, dtype="auto", weight="length")
    assert lazy.dtype == eager.dtype == dtype
    assert np.array_equal(lazy.compute(), eager)
    assert eager[0, 8] == 8 * weight


def test_zones_and_second_costs_reach_each_block():
    graph = nx.cycle_graph(6)
    nx.set_edge_attributes(graph, 0.5, "km")
    lazy = hoptable.dask.distance_matrix(graph, along="km", no_through=[1], chunks=4)
    assert lazy.compute()[[0, 4]].tolist() == [[0, 0.5, 2, 1.5, 1, 0.5], [1, 1.5, 1, 0.5, 0, 0.5]]


def test_its_type_holds_a_long_path_that_trial_searches_would_miss():
    graph = nx.disjoint_union_all([nx.star_graph(900), nx.path_graph(130), nx.star_graph(900)])
    assert hoptable.dask.distance_matrix(graph, dtype="auto").max().compute() == 129


def test_a_huge_matrix_costs_only_the_blocks_that_are_used():
    lazy = hoptable.dask.distance_matrix(Graph.builtin("primes-6"), dtype="auto")
    assert (lazy.shape, lazy.chunksize, lazy.dtype) == ((68906,) * 2, (512, 68906), np.int8)
    assert lazy[5, :9].compute()[5] == 0


def test_a_cluster_gets_the_graph_once_a_worker_and_survives_a_death():
    def count_arrivals():
        """Runs in each worker, and counts the graphs that it unpickles."""
        from hoptable import _built_graph

        def counted(*parts, build=_built_graph.RawGraph.from_bytes):
            _built_graph.arrivals += 1
            return build(*parts)

        _built_graph.arrivals = 0
        _built_graph.RawGraph = type("Counting", (), {"from_bytes": counted})

    def arrivals():
        from hoptable import _built_graph

        return _built_graph.arrivals

    def slowly(block):
        import time

        time.sleep(0.05)
        return block

    graph = Graph.builtin("primes-5")
    lazy = hoptable.dask.distance_matrix(graph, chunks=128).map_blocks(slowly, dtype=np.int32)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    # Even with no dashboard, the scheduler would serve its health checks on a fixed port.
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        client.run(count_arrivals)
        assert client.compute(lazy.max()).result(timeout=120) == 10
        assert list(client.run(arrivals).values()) == [1, 1]

        # To make the lost blocks again, Dask may send the graph again.
        again = hoptable.dask.distance_matrix(graph, chunks=128).map_blocks(slowly, dtype=np.int32)
        running = client.persist(again)
        blocks = futures_of(running)
        first = next(as_completed(blocks))
        victim = client.who_has([first])[first.key][0]
        process = client.run(os.getpid, workers=[victim])[victim]
        assert not all(block.done() for block in blocks)
        os.kill(process, signal.SIGKILL if os.name == "posix" else signal.SIGTERM)

        whole = client.compute(running).result(timeout=120)
        assert np.array_equal(whole, hoptable.distance_matrix(graph))
        assert victim not in client.nthreads()
