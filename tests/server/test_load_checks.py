"""Each check of the load benchmark fails for the fault that it is there to find."""

from collections import Counter

import pytest

from benchmarks.server_load.checks import checks
from benchmarks.server_load.clients import CUT_OFF, LEFT, REFUSED, Told
from benchmarks.server_load.protocols import CHAT, PATHS
from benchmarks.server_load.run import Run
from benchmarks.server_load.stored import Stored


def sound_run():
    def learned():
        return {"auto": {"state": {"clock": 2}, "records": {"a": [0.9]}}}

    outcomes = [*((protocol, "ok") for protocol in PATHS), (CHAT, REFUSED), (CHAT, LEFT), (CHAT, CUT_OFF)]
    kinds = Counter(["auto", "route", "stream", "previous_response_id"])
    return Run(
        requests=3,
        seconds=1,
        told=Told(Counter(outcomes), kinds, {"heard": ("1 + 1", "2")}, {"heard": "2"}, {"2 + 2"}),
        calls=Counter(),
        kills=1,
        memory=[130.0] * 100,
        exit_codes=[0, 0],
        budget=1.0,
        bill=0.9,
        stored=Stored(
            {"heard": ("1 + 1", "2"), "unheard": ("2 + 2", "4")},
            {"heard": "2"},
            Counter(decision=2, feedback=1),
            spent=0.95,
        ),
        served=[{"auto": {"a": [0.9]}}, {"auto": {"a": [0.9]}}],
        cached=learned(),
        rebuilt=learned(),
    )


FAULTS = [
    ("Acknowledged decisions", lambda run: run.stored.decisions.update(heard=("1 + 1", "3"))),
    ("Acknowledged feedback", lambda run: run.stored.truths.clear()),
    ("Questions decided twice", lambda run: run.stored.events.update(decision=1)),
    ("Feedback logged twice", lambda run: run.stored.events.update(feedback=1)),
    ("Stored decisions that no client", lambda run: run.told.unanswered.clear()),
    ("Both servers' records", lambda run: run.served[1]["auto"].update(a=[0.91])),
    ("The state in the snapshots", lambda run: run.cached["auto"]["state"].update(clock=3)),
    ("The budget", lambda run: setattr(run.stored, "spent", 1.001)),
    ("The budget", lambda run: setattr(run, "bill", 0.951)),
    ("The survivor's resident memory", lambda run: run.memory.append(135.0)),
    ("Chats answered", lambda run: setattr(run, "requests", 6)),
    ("Requests that failed", lambda run: run.told.outcomes.update([(CHAT, "internal_error")])),
    ("Exit codes", lambda run: run.exit_codes.append(1)),
    ("Kinds of request", lambda run: run.told.outcomes.pop((CHAT, REFUSED))),
]


def test_a_sound_run_passes_and_every_check_has_a_fault():
    starts = tuple(start for start, _ in FAULTS)
    assert all(check.holds and check.name.startswith(starts) for check in checks(sound_run()))


@pytest.mark.parametrize(("start", "spoil"), FAULTS)
def test_a_fault_fails_its_own_check(start, spoil):
    spoil(run := sound_run())
    [failed] = [check.name for check in checks(run) if not check.holds]
    assert failed.startswith(start)
