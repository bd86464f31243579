"""No schema and no reply can make checking run on, and large honest input passes."""

import json

import pytest

from tests.support.answers import read, round_of
from weighin.core import InputError, Proposal, Round, Task
from weighin.formats import TooSlow, find_format, grade_round, read_round, schema
from weighin.runtime.processes import Workers

pytestmark = pytest.mark.timeout(60)

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
BACKTRACKS, NEARLY = "^(a|aa)+$", "a" * 80 + "!"
CHAIN = {
    "$ref": "#/$defs/0",
    "$defs": {str(n): {"anyOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)} | {"40": False},
}
OBJECTS = [{"id": n, "tags": [n % 7]} for n in range(2000)]
SLOW = {
    "chained anyOf": (CHAIN, {}),
    "a slow pattern on 400 values": ({"items": {"not": {"pattern": BACKTRACKS}}}, ["a" * 24 + "!"] * 400),
    "patternProperties": ({"patternProperties": {BACKTRACKS: True}}, {NEARLY: 1}),
    "additionalProperties": (
        {"additionalProperties": False, "patternProperties": {BACKTRACKS: {}}},
        {NEARLY: 1},
    ),
    "unevaluatedProperties": (
        {"unevaluatedProperties": False, "patternProperties": {BACKTRACKS: {}}},
        {NEARLY: 1},
    ),
    "another dialect inside": ({"propertyNames": {"$schema": DRAFT_7, "pattern": BACKTRACKS}}, {NEARLY: 1}),
    "a pattern that is slow to prepare": ({"pattern": "a" * 20_000}, "b" * 30_000),
}


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(schema, "_SECONDS", 0.1)


@pytest.mark.parametrize("case", SLOW)
def test_a_slow_check_is_refused(case, hurried):
    slow, value = SLOW[case]
    with pytest.raises(TooSlow, match="simplify the schema"):
        round_of("json", [json.dumps(value)], schema=slow)


def test_a_schema_that_is_slow_to_check_is_refused(hurried):
    with pytest.raises(TooSlow):
        find_format("json").check(Task("q", "json", schema={"allOf": [{"type": "object"}] * 50_000}))


def test_tool_calls_have_the_deadline_too(hurried):
    task = Task("q", settings={"tools": [{"function": {"name": "f", "parameters": CHAIN}}]})
    call = {"function": {"name": "f", "arguments": "{}"}}
    with pytest.raises(TooSlow):
        read_round(Round(task, (Proposal("a", tool_calls=(call,)),)))


def test_replies_share_one_deadline(hurried):
    numbers, reply = {"items": {"type": "integer"}}, json.dumps(list(range(500)))
    assert round_of("json", [reply], schema=numbers).votes
    with pytest.raises(TooSlow):
        round_of("json", [reply + " " * n for n in range(1000)], schema=numbers)


def test_comparing_has_the_deadline_and_combining_gives_way(hurried):
    answers = [{str(field): n for field in range(100)} for n in range(1000)]
    task = Task("q", "json")
    with pytest.raises(TooSlow):
        read_round(Round(task, tuple(Proposal(str(n), answer=each) for n, each in enumerate(answers))))
    assert find_format("json").combine(task, [(each, 1.0) for each in answers]) is None
    assert find_format("json").combine(Task("q", "json", schema=CHAIN), [({"a": 1}, 1.0)]) is None


def test_grading_has_the_deadline(hurried):
    with pytest.raises(TooSlow):
        grade_round(Round(Task("q", "json", schema=CHAIN)), "{}")


@pytest.mark.parametrize(
    ("wanted", "value", "valid"),
    [
        ({"uniqueItems": True}, OBJECTS, True),
        ({"uniqueItems": True}, [*OBJECTS, {"tags": [0.0], "id": 0}], False),
        ({"uniqueItems": True}, [1, True, [0], [False], {"a": 1}, {"a": True}, [], {}, "1"], True),
        ({"items": {"enum": [f"v{n}" for n in range(5000)]}}, [f"v{n}" for n in range(3000, 5000)], True),
        ({"enum": [1, [0]]}, 1.0, True),
        ({"enum": [1, [0]]}, True, False),
        ({"enum": [1, [0]]}, [False], False),
        ({"$ref": "#/required", "required": ["a"]}, {"a": 1}, False),
    ],
)
def test_honest_input_is_judged_rightly(wanted, value, valid):
    assert (read("json", json.dumps(value), schema=wanted) is not None) == valid


def test_many_labels_are_found_in_a_long_reply():
    labels = tuple(f"topic{n} news" for n in range(20_000))
    assert round_of("labels", [", ".join(labels[:2000])], choices=labels).proposals[0].answer == sorted(
        labels[:2000]
    )


@pytest.mark.parametrize("wrong", [{"pattern": "a{99999999999}"}, {"$schema": "http://["}])
def test_an_odd_schema_gets_a_clear_error(wrong):
    with pytest.raises(InputError, match="`schema` is not valid"):
        find_format("json").check(Task("q", "json", schema=wrong))


def test_schemas_are_still_checked_where_no_worker_starts(monkeypatch, caplog):
    monkeypatch.setattr(schema, "_workers", Workers("weighin.no_such_module", otherwise="no limit"))
    assert list(round_of("json", ["1", "[]"], schema={"type": "array"}).votes) == ["1"]
    assert "no limit" in caplog.text
