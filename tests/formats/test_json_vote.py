"""Chosen fields, their confidences, and lists."""

import pytest

from weighin import InputError, Team

SCHEMA = {"type": "object", "properties": {"verdict": {"type": "string"}, "reason": {"type": "string"}}}


def decide(*answers, method="majority", **arguments):
    return Team(method=method).decide(
        "Look.", dict(zip("abcde", answers, strict=False)), format="json", **arguments
    )


def test_a_reason_that_is_not_voted_on_costs_no_confidence():
    reasoned = [{"verdict": "pass", "reason": reason} for reason in ("Clear.", "No faults.", "Fine by me.")]
    decision = decide(*reasoned, method="auto", schema=SCHEMA, vote_on=["verdict"])
    assert decision.confidence == decide(*[{"verdict": "pass"}] * 3, method="auto").confidence
    assert decision.confidence > decide(*reasoned, method="auto").confidence
    assert [vote.answer for vote in decision.agents] == reasoned
    assert decision.answer == reasoned["abc".index(decision.agent)]
    assert list(decision.field_confidence) == ["verdict"]


def test_the_reason_comes_from_an_agent_on_the_winning_side():
    sides = [("fail", "It is wrong"), ("fail", "It is wrong"), ("pass", "x"), ("pass", "y"), ("pass", "z")]
    answer = decide(*({"verdict": v, "reason": r} for v, r in sides), vote_on=["verdict"]).answer
    assert answer["verdict"] == "pass" and answer["reason"] in "xyz"


def test_a_misspelt_field_is_refused():
    with pytest.raises(InputError, match="did you mean 'verdict'"):
        decide({"verdict": "pass"}, schema=SCHEMA, vote_on=["verdikt"])


def test_a_reply_without_the_field_has_no_vote():
    decision = decide({"reason": "x"}, {"reason": "x"}, {"verdict": "fail"}, vote_on=["verdict"])
    assert (decision.answer, decision.status) == ({"verdict": "fail"}, "degraded")


def test_unlike_findings_are_not_merged_but_the_rows_of_a_table_are():
    at = {"file": "a.py", "line": 1}
    assert decide([at | {"kind": "xss"}], [at | {"kind": "sqli"}], []).answer == []
    row = {"item": "pen", "count": 2, "price": 3, "unit": "box", "tax": 0}
    assert decide(*([row | {name: 9}] for name in ("count", "price", "tax"))).answer == [row]


def test_each_field_has_its_confidence():
    people = [
        {"name": "Ada", "born": {"year": year, "day": day}} for year, day in ((1815, 1), (1815, 2), (1, 3))
    ]
    sure = decide(*people, method="auto").field_confidence
    assert 1 > sure["name"] > sure["born.year"] > sure["born.day"] > 0


@pytest.mark.parametrize(
    ("lists", "voted"),
    [
        ([["leak", "typo"], ["injection", "leak"], ["leak", "race", "injection"]], {"leak", "injection"}),
        ([["SQL injection"], ["sql injection", "typo"], []], {"sql injection"}),
        ([["a"], [], []], set()),
        ([["the input is validated"], ["the input is not validated"], []], set()),
        ([["SQL injection in line 10"], ["SQL injection in line 42"], []], set()),
    ],
)
def test_an_item_that_most_found_is_kept(lists, voted):
    for wrap in (lambda items: items, lambda items: {"findings": items}):
        answer = decide(*map(wrap, lists)).answer
        assert {
            each.lower() for each in (answer if isinstance(answer, list) else answer["findings"])
        } == voted


def test_objects_in_a_list_are_matched_by_the_fields_that_count():
    def found(*kinds, by):
        return {"findings": [{"kind": kind, "why": by} for kind in kinds]}

    answers = found("leak", "typo", by="x"), found("race", "leak", by="y"), found("race", "lint", by="z")
    findings = decide(*answers, vote_on=["findings.kind"]).answer["findings"]
    assert sorted(each["kind"] for each in findings) == ["leak", "race"]


def test_order_is_kept_where_it_may_matter_and_ignored_in_a_set():
    assert decide(["x", "y", "z"], ["y", "x", "z"], ["x", "z", "y"]).answer == ["x", "y", "z"]
    vectors = [1, 2], [2, 3], [3, 1]
    assert decide(*vectors).answer in vectors
    schema = {
        "$defs": {"tags": {"type": "array", "uniqueItems": True}},
        "properties": {"t": {"$ref": "#/$defs/tags"}},
    }
    assert decide({"t": [1, 2]}, {"t": [2, 1]}, schema=schema).confidence == 1
    assert decide({"t": [1, 2]}, {"t": [2, 1]}).confidence == 0.5
