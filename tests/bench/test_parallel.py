import os
import signal
import socket
import sys
from functools import partial

import pytest

from tests.support.cluster import dask_cluster
from weighin.bench.experiment import Condition, find_methods, parallel_map, run_experiment
from weighin.bench.grid import make_cells
from weighin.core import InputError


@pytest.fixture(scope="module")
def streams(dataset):
    cells = make_cells(dataset, list(dataset.accuracy), kinds=["on-off"], tasks=10)
    return [cell.stream for cell in cells]


def experiment(streams, **where):
    return run_experiment(streams, find_methods(["beta", "random-k"]), [Condition(), Condition(0.5)], **where)


def test_processes_give_the_same_results(streams):
    assert experiment(streams, workers=2) == experiment(streams)


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(streams, tmp_path):
    def work(victim, stream):
        counter = tmp_path / str(os.getpid())
        counter.write_text(counter.read_text() + "." if counter.exists() else ".")
        if os.getpid() == victim and len(counter.read_text()) == 2:
            os.kill(victim, signal.SIGKILL)
        return experiment([stream])[0]

    with dask_cluster(tmp_path) as cluster:
        victim = cluster.workers[0]
        results = parallel_map(partial(work, victim.pid), streams, cluster=cluster.address)
        assert victim.poll() == -signal.SIGKILL
    assert results == experiment(streams)


def test_no_scheduler(monkeypatch):
    pytest.importorskip("distributed", reason="needs the dask extra")
    monkeypatch.setattr("weighin.batch.dask._CONNECT_SECONDS", 0.3)
    with socket.socket() as unused, pytest.raises(InputError, match="no Dask scheduler"):
        unused.bind(("127.0.0.1", 0))
        parallel_map(abs, [1], cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\.\[dask\]"):
        parallel_map(abs, [1], cluster="tcp://127.0.0.1:1")
