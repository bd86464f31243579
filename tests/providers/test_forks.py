"""Ask, fork, and ask again on both sides. Each story has a process of its own, in case it hangs."""

import os
import subprocess
import sys

import pytest

from tests.support.llama import SMALL_MODEL, small_model_file

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

START = """
import gc, os, signal, sys, threading, time
from tests.support.calls import member, question, reply_of
from weighin._loop import wait_for

def ask(text="What is the capital of France?"):
    return wait_for(reply_of(agent, question(text, max_tokens=12))).text

def ask_in_a_child():
    if not (child := os.fork()):
        signal.alarm(60)
        assert "Paris" in ask()
        agent.close()
        gc.collect()
        sys.exit()  # with every exit handler and finalizer
    assert os.waitpid(child, 0)[1] == 0
"""


def run(story):
    command = [sys.executable, "-Wdefault", "-Wignore::DeprecationWarning", "-c", START + story]
    result = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_child_has_connections_of_its_own_and_leaves_the_parents_open(provider):
    provider.script = ["Paris"]
    run(f"agent = member(base_url={provider.url!r}); ask(); ask_in_a_child(); ask()")
    before, child, after = (sent.port for sent in provider.requests)
    assert before == after != child


def test_the_child_inherits_no_taken_slot_and_no_waiting_call():
    run("""
parent, began, release = os.getpid(), threading.Event(), threading.Event()
def answer(prompt):
    began.set()
    if os.getpid() == parent:
        release.wait()
    return "Paris"
agent, replies = member(answer, concurrency=1), []
askers = [threading.Thread(target=lambda: replies.append(ask())) for _ in range(2)]
for asker in askers:
    asker.start()
while not (began.is_set() and agent._limit._waiting):
    time.sleep(0.01)
ask_in_a_child()
release.set()
for asker in askers:
    asker.join()
assert replies == ["Paris", "Paris"]
""")


def test_the_child_inherits_no_held_lock():
    run("""
from weighin import _loop
agent = member(lambda prompt: "Paris")
with agent._loading, agent._limit._lock, _loop._starting:
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit(ask() != "Paris")
assert os.waitpid(child, 0)[1] == 0
""")


@pytest.mark.real_model
def test_an_embedded_model_is_loaded_anew_in_the_child():
    small_model_file()
    run(f"agent = member({SMALL_MODEL!r}); ask(); ask_in_a_child(); assert 'Paris' in ask()")
