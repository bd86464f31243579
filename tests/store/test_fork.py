"""Ask, fork, and ask in the child. Each story has a process of its own, in case it hangs."""

import os

import pytest

from tests.support.batches import FEE, commands, counted_as_spent, query

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

START = """
import gc, multiprocessing, os, signal, sys, threading, warnings
from weighin import Agent, Team

warnings.simplefilter("ignore", DeprecationWarning)  # Python 3.12 warns of any fork beside threads
agents = [Agent(lambda prompt: "Answer: 4", name=name, bid={fee}) for name in "ab"]
team, asked = Team(agents, method="majority", store={store!r}, budget={budget}), multiprocessing.Value("i")
sys.modules["story"] = story = type(sys)("story")

def ask(_=None):
    assert team.ask("What is 2 + 2?", format="math", truth="4").answer == "4"
    with asked.get_lock():
        asked.value += 1

ask.__module__, story.ask = "story", ask

def fork(work):
    if not (child := os.fork()):
        signal.alarm(100)
        work()
        team.close()
        gc.collect()
        os._exit(0)
    return child

def join(*children):
    assert [os.waitpid(child, 0)[1] for child in children] == [0] * len(children)

ask()
"""
END = """
team.close()
print(asked.value, flush=True)
sys.exit()
"""
STORIES = {
    "the parent goes on": """
stop = threading.Event()
def keep_asking():
    while not stop.is_set():
        ask()
def fork_some():
    join(*[fork(lambda: [ask(), ask()]) for _ in range(3)])
busy = threading.Thread(target=keep_asking)
forkers = [threading.Thread(target=fork_some) for _ in range(2)]
for thread in (busy, *forkers):
    thread.start()
for thread in forkers:
    thread.join()
stop.set()
busy.join()
""",
    "the parent closes first": """
closed = multiprocessing.Event()
child = fork(lambda: [ask(), closed.wait(), ask()])
ask()
team.close()
closed.set()
join(child)
""",
    "a pool": """
with multiprocessing.get_context("fork").Pool(3) as pool:
    pool.map(ask, range(12), 1)
ask()
""",
}


def tell(story, folder, store, budget):
    """The number of questions that were answered."""
    with commands(folder) as start:
        told = start(setup=START.format(fee=FEE, store=store, budget=budget) + STORIES[story] + END).wait()
    assert told.err == ""
    return told.rows[0]


@pytest.mark.parametrize("budget", [None, 1000])
@pytest.mark.parametrize("story", STORIES)
def test_with_no_store(tmp_path, story, budget):
    assert tell(story, tmp_path, None, budget) >= 4


@pytest.mark.parametrize("budget", [None, 1000])
@pytest.mark.parametrize("story", STORIES)
def test_the_store_holds_every_decision(tmp_path, store, story, budget):
    asked = tell(story, tmp_path, store, budget)
    assert query(store, "SELECT COUNT(*), MAX(position) FROM events") == [(2 * asked, 2 * asked)]
    assert query(store, "SELECT COUNT(feedback) FROM decisions") == [(asked,)]
    assert counted_as_spent(store) == pytest.approx(2 * asked * FEE if budget else 0)
    assert "://" in store or query(store, "PRAGMA integrity_check") == [("ok",)]
