"""How much feedback a confidence rests on, from the rule to the people who read it."""

import json
from collections import Counter

import pytest

from tests.support.cli import weighin, write_config, write_rows
from tests.support.provider import FakeProvider
from tests.support.rules import COUNTING
from weighin import Decision, Team
from weighin.batch.summary import Summary
from weighin.cli.show import summary_lines
from weighin.core.record import Record, TeamAnswer
from weighin.plugins import Round, Task
from weighin.store.payloads import decode_decision, encode_decision

ALONE = "an estimate from agreement alone"
ANSWERS = {"a": "red", "b": "red", "c": "blue"}


def test_it_comes_from_the_rule_and_is_stored(store):
    with Team(store=store, method=COUNTING) as team:
        made = [team.decide(f"{n}?", ANSWERS, id=str(n), truth="red") for n in range(3)]
        assert [each.basis for each in made] == [0, 1, 2]
        assert not any(each.notes for each in made)
        assert team.decide("Sure?", ANSWERS, min_confidence=1).basis == 3
        assert [row["basis"] for row in team.export()] == [0, 1, 2, 3]
    assert Decision.from_dict(json.loads(json.dumps(made[2].to_dict()))) == made[2]


def test_a_share_of_the_vote_rests_on_none():
    team = Team(method="majority")
    assert [team.decide(f"{n}?", ANSWERS, truth="red").basis for n in range(2)] == [0, 0]


def test_what_was_saved_without_it_loads():
    old = Team(method="majority").decide("Which?", ANSWERS).to_dict()
    del old["basis"]
    assert Decision.from_dict(old).basis == 0

    skeleton, texts = encode_decision(Record("ref", "id", "m", Round(Task("?")), TeamAnswer(basis=7)))
    assert decode_decision(skeleton, None).answer.basis == 7
    older = {name: each for name, each in json.loads(skeleton).items() if name != "basis"}
    assert decode_decision(json.dumps(older), texts).answer.basis == 0


def test_the_terminal_says_once_that_there_is_none(tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", [{"prompt": f"{n}?", "basis": "mine"} for n in range(3)])
    with FakeProvider("Answer: 42") as provider:
        write_config(tmp_path, provider.url)
        assert weighin("ask", "6 * 7?", cwd=tmp_path).out.count(ALONE) == 1
        assert weighin("ask", "6 * 7?", "--json", cwd=tmp_path).rows[0]["basis"] == 0
        batch = weighin("run", rows, "--verbose", "--output", "out.jsonl", cwd=tmp_path)
    assert (batch.out + batch.err).count(ALONE) == 1
    written = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert (written["basis"], written["weighin_basis"]) == ("mine", 0)


@pytest.mark.parametrize(
    ("bases", "said"),
    [
        ([1, 1], "rests on 1 piece of feedback"),
        ([5, 1200], "rests on up to 1,200 pieces of feedback"),
        ([0, 0, 9], f"rests on up to 9 pieces of feedback; in 2 rows it is {ALONE}"),
    ],
)
def test_a_summary_counts_the_pieces(bases, said):
    summary = Summary(Counter(ok=len(bases)), bases=Counter(bases))
    assert f"The confidence {said}" in summary_lines(summary)
