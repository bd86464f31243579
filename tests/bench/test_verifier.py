import pytest

from benchmarks.verifier import with_verifier
from weighin.bench.streams import make_stream
from weighin.core import Agent, CallError
from weighin.providers import enlist


def test_each_distinct_answer_is_put_to_the_verifier_once_and_a_failed_call_is_not_kept(dataset):
    asked, limit = [], [3]

    def verifier(prompt):
        if len(asked) == limit[0]:
            raise CallError("gone", status=400)
        asked.append(prompt)
        number, answer = int(prompt.split()[3]), int(prompt.split()[7])
        return "Yes" if answer == number + 100 else "No"

    def verified():
        streams = [make_stream(dataset, dataset.models, tasks=6)] * 2
        return with_verifier(streams, enlist([Agent(verifier)])[0])[0].cases

    with pytest.raises(CallError, match="gone"):
        verified()
    limit[0] = None
    cases = verified()
    assert verified() == cases
    assert len(asked) == sum(len(set(case.round.votes.values())) for case in cases)
    assert all(case.round.signals["verifier"] == case.grades for case in cases)
