import pytest

from weighin.bench.streams import make_stream
from weighin.bench.verdicts import with_verdicts
from weighin.core import Agent, CallError
from weighin.providers import enlist


def test_each_distinct_answer_is_put_to_the_verifier_once_and_a_failed_call_is_not_kept(reading):
    asked, limit = [], [3]

    def verifier(prompt):
        if len(asked) == limit[0]:
            raise CallError("gone", status=400)
        asked.append(prompt)
        number, answer = int(prompt.split()[3]), int(prompt.split()[7])
        return "Yes" if answer == number + 100 else "No"

    def verified():
        streams = [make_stream(reading, reading.models, tasks=6)] * 2
        return with_verdicts(streams, enlist([Agent(verifier)])[0])[0].turns

    with pytest.raises(CallError, match="gone"):
        verified()
    limit[0] = None
    turns = verified()
    assert verified() == turns
    assert len(asked) == sum(len(set(turn.round.votes.values())) for turn in turns)
    assert all(turn.round.signals["verifier"] == turn.grades for turn in turns)
