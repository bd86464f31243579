import os
import signal
import socket
import sys
from functools import partial

import pytest

from tests.support.cluster import dask_cluster
from weighin.bench.contest import Contest, run_contest
from weighin.bench.grid import make_cells
from weighin.bench.parallel import parallel_map
from weighin.core import InputError


@pytest.fixture(scope="module")
def contests(reading):
    cells = make_cells(reading, list(reading.accuracy), kinds=["on-off"], tasks=10)
    return [Contest(cell.stream, ["beta", "random-k"], (0.0, 0.5)) for cell in cells]


def test_processes_give_the_same_results(contests):
    assert parallel_map(run_contest, contests, workers=2) == parallel_map(run_contest, contests)


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(contests, tmp_path):
    def work(victim, contest):
        counter = tmp_path / str(os.getpid())
        counter.write_text(counter.read_text() + "." if counter.exists() else ".")
        if os.getpid() == victim and len(counter.read_text()) == 2:
            os.kill(victim, signal.SIGKILL)
        return run_contest(contest)

    with dask_cluster(tmp_path) as cluster:
        victim = cluster.workers[0]
        results = parallel_map(partial(work, victim.pid), contests, cluster=cluster.address)
        assert victim.poll() == -signal.SIGKILL
    assert results == parallel_map(run_contest, contests)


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
