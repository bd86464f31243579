"""Pages and decisions side by side on a large store of simulated answers.

python -m benchmarks.speed.readers [--rows 100000] [--store FILE]

FILE is a store that `scaling.fill` made, of any schema version. It is copied first.
"""

import argparse
import shutil
import tempfile
import threading
import time
from pathlib import Path
from statistics import median

import httpx

from benchmarks.speed.scaling import fill, row
from tests.support.server import server_process, write_config

VISITS = 7
PAGES = {
    "overview": "/dashboard/overview",
    "decisions": "/v1/decisions?limit=50",
    "review": "/v1/decisions?unreviewed=true",
    "search, no match": "/v1/decisions?search=zebra",
    "search, all match": "/v1/decisions?search=question",
    "one decision": "/v1/decisions/7",
    "agents": "/v1/agents",
    "health": "/healthz",
}


def milliseconds(request, *arguments, **options):
    started = time.perf_counter()
    request(*arguments, **options).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def beside_decisions(url, work):
    """What `work` returns, and how long each decision took meanwhile."""
    waits, done = [], threading.Event()

    def decide():
        with httpx.Client(base_url=url, trust_env=False, timeout=600) as http:
            while not waits or not done.wait(0.02):
                waits.append(milliseconds(http.post, "/v1/decide", json=row(10**7 + len(waits))))

    (deciding := threading.Thread(target=decide)).start()
    try:
        return work(), waits
    finally:
        done.set()
        deciding.join()


def visit(url):
    print(f"{'ms':32}{'median':>8}{'slowest':>8}{'decisions':>11}{'median':>8}{'slowest':>8}")
    with httpx.Client(base_url=url, trust_env=False, timeout=600) as http:

        def get(path, visits=VISITS):
            return lambda: [milliseconds(http.get, path) for _ in range(visits)]

        def late_feedback():
            taken = [milliseconds(http.post, "/v1/feedback", json={"id": "7", "truth": "B"})]
            time.sleep(5)
            return taken

        cases = {"agents, the first time": get("/v1/agents", 1), "nothing": lambda: [time.sleep(2) or 0]}
        cases |= {name: get(path) for name, path in PAGES.items()}
        cases |= {"feedback on an early decision": late_feedback, "agents, after that": get("/v1/agents", 1)}
        for name, work in cases.items():
            taken, waits = beside_decisions(url, work)
            figures = (
                f"{median(taken):8.0f}{max(taken):8.0f}{len(waits):11}{median(waits):8.0f}{max(waits):8.0f}"
            )
            print(f"{name:32}{figures}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--store", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        store = Path(name, f"{given.rows}.db")
        if given.store:
            shutil.copy(given.store, store)
        else:
            fill(Path(name), given.rows)
        agent = {"model": "unused", "base_url": "http://127.0.0.1:9/v1", "price": 0}
        with server_process(write_config(name, [agent], store=str(store))) as server:
            visit(server.url)


if __name__ == "__main__":
    main()
