import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.answers import grades, read, round_of, same
from weighin import Team
from weighin.core import InputError, Task
from weighin.formats import find_format

PERSON = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "age": {"$ref": "#/$defs/age"}},
    "required": ["name", "age"],
    "$defs": {"age": {"type": "integer"}},
}
ADA = {"name": "Ada", "age": 36}


def combine(answers, weights=None, schema=None):
    ballots = list(zip(answers, weights or [1] * len(answers), strict=True))
    return find_format("json").combine(Task("q", "json", schema=schema), ballots)


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ('{"name": "Ada", "age": 36}', ADA),
        ('Sure!\n```json\n{"name": "Ada", "age": 36}\n```\nAnything else?', ADA),
        ('<think>{"name": "Bo", "age": 1}</think>It is {"name": "Ada", "age": 36} [1].', ADA),
        ("{'name': 'Ada', 'age': 36,}", ADA),
        ('{"name": "A\nb \\alpha }", "age": 36}', {"name": "A\nb \\alpha }", "age": 36}),
        ('{"name": "\\ud800", "age": 36}', {"name": "\ufffd", "age": 36}),
        ('{"name": "Ada", "age": "36"}', None),
        ('{"name": "Ada"}', None),
        ('{"name": "Ada", "age": 36, "height": NaN}', None),
        ('{"name": "Bo", "age": 3, "mother": {"name": "Ada", "age": 36}, "fath', None),
    ],
)
def test_reads_only_what_is_valid(reply, value):
    assert read("json", reply, schema=PERSON) == value


def test_false_and_empty_values_vote():
    assert len(round_of("json", ["false", "0", "[]", "{}", '""']).votes) == 5


def test_key_order_does_not_matter_and_true_is_not_one():
    assert same("json", '{"a": 1, "b": 2}', '{"b": 2.0, "a": 1}')
    assert not same("json", '{"a": 1}', '{"a": true}')


def test_the_vote_can_be_right_where_every_reply_is_wrong():
    answers = [
        {"name": "Ida", "home": {"city": "London", "zip": 1}},
        {"name": "Ada", "home": {"city": "Leeds", "zip": 1}},
        {"name": "Ada", "home": {"city": "London", "zip": 2}, "extra": None},
    ]
    assert combine(answers) == {"name": "Ada", "home": {"city": "London", "zip": 1}}
    assert combine(answers, [1, 1, 3]) == answers[2]


def test_a_tie_takes_one_side_whatever_the_order():
    answers = [{"a": 1, "b": 1}, {"a": 2, "b": 2}]
    assert combine(answers) == combine(answers[::-1]) in answers


def test_a_blend_that_breaks_the_schema_gives_way_to_the_winner():
    assert combine([{"a": 1}, {"b": 1}, {"c": 1}], schema={"minProperties": 1}) is None


def test_grades_by_share_of_fields():
    replies = ['{"name": "Ada", "age": 36}', '{"name": "Ada", "age": 3}']
    assert grades("json", replies, ADA, schema=PERSON) == [1, 0.5]
    assert grades("json", replies, replies[0], schema=PERSON) == [1, 0.5]


@pytest.mark.parametrize("schema", [{"type": "thing"}, {"$ref": "#/$defs/gone"}, {"pattern": "("}, "object"])
def test_a_bad_schema_is_the_callers_mistake(schema):
    with pytest.raises(InputError, match="`schema`"):
        find_format("json").check(Task("q", "json", schema=schema))


def test_a_remote_reference_is_never_fetched():
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/person.json"
        with pytest.raises(InputError, match="never fetched"):
            read("json", '{"a": 1}', schema={"properties": {"a": {"$ref": address}}})
        assert read("json", "{}", schema={"$dynamicRef": address}) is None
        server.shutdown()
    assert requests == []


def test_a_pattern_that_backtracks_without_end_only_costs_that_reply_its_vote():
    schema = {"type": "object", "properties": {"word": {"pattern": "^(a|aa)+$"}}}
    replies = {"slow": '{"word": "' + "a" * 200 + '!"}', "wrong": '{"word": "b"}', "right": '{"word": "aaa"}'}
    decision = Team(method="majority").decide("Which word?", replies, schema=schema)
    assert [vote.answer for vote in decision.agents] == [None, None, {"word": "aaa"}]
