import re

import pytest

from tests.support.cli import weighin, write_config
from tests.support.provider import FakeProvider
from tests.support.stores import states_agree
from weighin import Agent, InputError, Team
from weighin.core import Task
from weighin.formats import find_format

READINGS = [
    ("B", "B"),
    ("[[A]]", "A"),
    ("Output (b)", "B"),
    ("Answer: tie", "tie"),
    ("Output (a) is long. Therefore, Output (b) is better.", "B"),
    ("A is better than B.", "A"),
    ("I prefer the second response.", "B"),
    ('{"reason": "A rambles", "winner": "B"}', "B"),
    ("They are equally good.", "tie"),
    ("[[C]]", "tie"),
    ("My verdict: [[B>>A]]", "B"),
    ("Answer: <candidate_B>", "B"),
    ("B wins overall, although A is better at formatting.", "B"),
    ("Accuracy: A is better\nClarity: B is better\nOverall: tie", "tie"),
    ("Response B is better. It correctly says that the answer is (A).", "B"),
    ("B\n\nResponse A says the answer is A, which is wrong.", "B"),
    ("Response A is worse than Response B.", "B"),
    ("A is better on depth. B is better on style.", None),
    ("I don't think A is better; B is.", None),
    ("A good reply needs sources.", None),
    ("Candidate A: long.\nCandidate B: short.", None),
    ("Answer: A or B", None),
    ("I cannot tell whether A is better.", None),
]


@pytest.mark.parametrize(("reply", "verdict"), READINGS)
def test_reading(reply, verdict):
    assert find_format("pair").read(Task("Which?", "pair", candidates=("x", "y")), reply) == verdict


def reads(prompt):
    return "Answer: A" if re.search("<candidate_A>\ngood", prompt) else "Answer: B"


@pytest.mark.parametrize("method", ["auto", "majority"])
def test_judges_that_follow_the_order_are_outvoted_by_one_that_does_not_and_warned_of(method):
    judges = [Agent(reads), *(Agent(lambda prompt: "Answer: A", name=f"first{n}") for n in range(2))]
    with Team(judges, method=method) as team:
        decisions = [team.ask(f"Question {n}", candidates=["bad", "good"]) for n in range(12)]
        assert {(each.answer, each.usage.calls) for each in decisions} == {("B", 6)}
        assert "picked the first in both orders" in decisions[0].agents[1].notes
        warned = {each.name for each in team.agents() if "favours the first position" in str(each.warnings)}
        assert warned == {"first0", "first1"}
        team.forget(before="2999-01-01")
        assert states_agree(team, method)


def verdicts(**both):
    return [
        {"agent": agent, "text": text, "swapped": bool(order)}
        for agent, texts in both.items()
        for order, text in enumerate(texts)
        if text != "-"
    ]


def test_given_verdicts_in_either_order():
    team = Team()
    flipped = team.decide("Which?", verdicts(a="AA", b="BB"), format="pair")
    assert (flipped.answer, flipped.confidence) == ("tie", 0)
    assert team.decide("Which?", verdicts(a="-A"), format="pair").answer == "B"
    with pytest.raises(InputError, match="swapped"):
        team.decide("Which?", verdicts(a="A") * 2, format="pair")
    with pytest.raises(InputError, match="two texts"):
        team.ask("Which?", candidates=["only one"])


def test_auto_trusts_the_consistent_judge_until_labels_say_otherwise():
    team, split = Team(), verdicts(steady="AB", loose="BA", looser="BA")
    for number in range(20):
        team.decide(f"Pair {number}", verdicts(steady="AB", loose="AA", looser="BB"), format="pair")
    assert team.decide("Which?", split, format="pair").answer == "A"
    for number in range(20):
        team.decide(f"Other pair {number}", split, format="pair", truth="B")
    assert team.decide("Which?", split, format="pair").answer == "B"


def test_a_spreadsheet_of_pairs_is_recorded_in_both_orders_and_played_back(tmp_path):
    (tmp_path / "pairs.csv").write_text(
        "question,response_a,response_b,truth\nOne?,bad,good,B\nTwo?,good,bad,A\n"
    )
    with FakeProvider(lambda body: reads(body["messages"][-1]["content"])) as provider:
        write_config(tmp_path, provider.url, names="ab")
        for _ in range(2):
            record = "bench", "record", "pairs.csv", "--format", "pair", "--system", "Be strict."
            assert weighin(*record, cwd=tmp_path).code == 0
        assert [each.body["messages"][0]["content"] for each in provider.requests] == ["Be strict."] * 8
    assert weighin("bench", "replay", "pairs-recording", "--method", "auto", cwd=tmp_path).code == 0
    decision = Team([f"recording:{tmp_path}/pairs-recording#a"]).ask(
        "One?", id="1", candidates=["bad", "good"]
    )
    assert (decision.answer, decision.status) == ("B", "ok")


def test_a_long_table_may_mark_the_reversed_order(tmp_path):
    table = "task,worker,label,swapped\n" + "".join(
        f"{n},a,A,no\n{n},a,A,yes\n{n},b,B,\n{n},b,A,1\n" for n in range(10)
    )
    (tmp_path / "long.csv").write_text(table)
    result = weighin("decide", "long.csv", "--format", "pair", "--json", cwd=tmp_path)
    assert [row["answer"] for row in result.rows] == ["B"] * 10
    assert "a favours the first position" in result.err
