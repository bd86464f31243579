import json

import openai
import pytest
from pydantic import BaseModel

from tests.support.provider import HANG, completion, failure
from tests.support.server import chat_body
from weighin.methods import method_names
from weighin.server import events

QUESTION = [{"role": "user", "content": "What is the capital of Norway?"}]


class City(BaseModel):
    name: str
    country: str
    people: int


def test_models_are_the_team_and_then_each_method(serve):
    client = serve("Oslo").openai
    assert [model.id for model in client.models.list()] == ["weighin", *method_names()]
    assert client.models.retrieve("majority").id == "majority"


def test_a_plain_chat_reaches_every_agent_as_it_is(serve):
    server = serve("Bergen.", "Oslo.", "Oslo.")
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "And Sweden's?"},
        {"role": "assistant", "content": "Stockholm."},
        *QUESTION,
    ]
    settings = {"temperature": 0.25, "top_p": 0.5, "max_tokens": 30, "stop": ["\n"], "seed": 7}
    reply = server.openai.chat.completions.create(model="weighin", messages=messages, user="u1", **settings)

    assert (reply.choices[0].message.content, reply.choices[0].finish_reason) == ("Oslo.", "stop")
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens, reply.usage.total_tokens) == (
        30,
        15,
        45,
    )
    assert (reply.weighin["id"], reply.weighin["confidence"]) == (reply.id, pytest.approx(2 / 3))
    sent = sorted((request.body for request in server.provider.requests), key=lambda body: body["model"])
    assert sent == [{"model": name, "messages": messages, **settings} for name in "abc"]


def test_text_parts_and_developer_messages_are_put_as_every_provider_takes_them(serve):
    server = serve("Oslo")
    parts = [{"type": "text", "text": "Capital"}, {"type": "text", "text": "of Norway?"}]
    server.chat(messages=[{"role": "developer", "content": "Be brief."}, {"role": "user", "content": parts}])
    assert server.provider.requests[0].body["messages"] == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Capital\nof Norway?"},
    ]


def test_a_sum_is_voted_by_value_with_no_template(serve):
    server = serve("It comes to 391.", "17 * 23 = 391", "390")
    reply = server.chat("What is 17 * 23?").json()
    assert (reply["weighin"]["format"], reply["weighin"]["answer"]) == ("math", "391")
    assert server.provider.requests[0].body["messages"] == [{"role": "user", "content": "What is 17 * 23?"}]


def test_a_named_format_asks_for_it_and_still_gives_a_whole_reply(serve):
    server = serve("Bern is Swiss. Answer: A", "Bern is Swiss. Answer: A", "Answer: B")
    reply = server.chat(weighin={"choices": ["Oslo", "Bern"], "domain": "maps", "method": "beta"}).json()
    assert reply["choices"][0]["message"]["content"] == "Bern is Swiss. Answer: A"
    assert [reply["weighin"][name] for name in ("answer", "domain", "method")] == ["A", "maps", "beta"]
    assert "B. Bern" in server.provider.requests[0].body["messages"][0]["content"]


def test_the_model_names_a_method_or_an_alias(serve):
    server = serve("Oslo", aliases=("gpt-4o",))
    assert server.chat(model="beta").json()["weighin"]["method"] == "beta"
    assert server.chat(model="gpt-4o").json()["weighin"]["method"] == "majority"
    with pytest.raises(openai.NotFoundError, match="--alias") as raised:
        server.openai.chat.completions.create(model="gpt-5", messages=QUESTION)
    assert (raised.value.code, raised.value.param) == ("model_not_found", "model")


def test_every_method_answers_a_chat(serve):
    server = serve("Oslo", "Oslo", "Oslo")
    for method in method_names():
        assert server.chat(model=method).json()["choices"][0]["message"]["content"] == "Oslo", method


def test_a_reply_cut_off_says_so(serve):
    assert (
        serve(completion("Once upon", finish="length")).chat().json()["choices"][0]["finish_reason"]
        == "length"
    )


def test_a_stream_gives_the_answer_the_decision_and_the_usage(serve):
    create = serve("Oslo", "Oslo", "Bergen").openai.chat.completions.create
    answer, end, usage = create(
        model="weighin", messages=QUESTION, stream=True, stream_options={"include_usage": True}
    )
    assert (answer.choices[0].delta.role, answer.choices[0].delta.content) == ("assistant", "Oslo")
    assert (end.choices[0].finish_reason, end.weighin["id"]) == ("stop", answer.id)
    assert (usage.choices, usage.usage.total_tokens) == ([], 45)
    assert all(chunk.choices for chunk in create(model="weighin", messages=QUESTION, stream=True))


def test_a_stream_is_kept_alive_while_the_team_works(serve, monkeypatch):
    monkeypatch.setattr(events, "KEEP_ALIVE_SECONDS", 0.01)
    reply = serve("Oslo", latency=0.2).chat(stream=True)
    assert reply.headers["content-type"] == "text/event-stream"
    assert reply.text.startswith(": keep-alive\n\n") and reply.text.endswith("data: [DONE]\n\n")


def test_a_stream_that_fails_at_once_has_a_status_and_one_that_fails_later_has_an_event(serve, monkeypatch):
    server = serve(HANG, timeout=0.2)
    monkeypatch.setattr(events, "KEEP_ALIVE_SECONDS", 30)
    assert server.chat(stream=True).status_code == 502
    monkeypatch.setattr(events, "KEEP_ALIVE_SECONDS", 0.01)
    stream = server.openai.chat.completions.create(model="weighin", messages=QUESTION, stream=True)
    with pytest.raises(openai.APIError, match="a: timed out"):
        list(stream)


def test_a_structured_reply_is_voted_field_by_field_and_is_valid(serve):
    server = serve(
        '```json\n{"name": "Oslo", "country": "Norway", "people": 1}\n```',
        '{"name": "Oslo", "country": "Sweden", "people": 700000}',
        '{"name": "Olso", "country": "Norway", "people": 700000}',
        '{"name": "Oslo", "people": "many"}',
    )
    reply = server.openai.chat.completions.parse(model="weighin", messages=QUESTION, response_format=City)
    assert reply.choices[0].message.parsed == City(name="Oslo", country="Norway", people=700000)
    assert server.provider.requests[0].body["response_format"]["json_schema"]["schema"]["title"] == "City"


def test_json_mode_gives_an_object(serve):
    reply = serve("[1]", 'Here: {"city": "Oslo"}').chat(response_format={"type": "json_object"}).json()
    assert json.loads(reply["choices"][0]["message"]["content"]) == {"city": "Oslo"}


def test_with_no_valid_json_the_reply_is_a_refusal(serve):
    client = serve("Oslo", '{"name": 1}').openai
    reply = client.chat.completions.parse(model="weighin", messages=QUESTION, response_format=City)
    message = reply.choices[0].message
    assert (message.content, message.parsed, reply.weighin["status"]) == (None, None, "no_answer")
    assert "json format" in message.refusal


def test_an_abstention_is_a_refusal(serve):
    message = serve("Oslo", "Bergen").chat(weighin={"min_confidence": 0.9}).json()["choices"][0]["message"]
    assert message["content"] is None and "abstained" in message["refusal"]


def test_an_ordinary_chat_passes_on_a_reply_that_is_no_answer(serve):
    reply = serve("I don't know.", "I don't know.").chat().json()
    assert reply["choices"][0]["message"]["content"] == "I don't know."
    assert (reply["weighin"]["status"], reply["weighin"]["confidence"]) == ("no_answer", 0)


def test_one_failure_degrades_the_answer(serve):
    decision = serve("Oslo", failure(401, "bad key")).chat().json()["weighin"]
    assert (decision["answer"], decision["status"]) == ("Oslo", "degraded")


def test_when_all_fail_each_cause_is_given_and_the_client_does_not_ask_again(serve):
    server = serve(failure(401, "bad key"), failure(404, "retired"), failure(401, "bad key"))
    with pytest.raises(
        openai.InternalServerError, match=r"a, c: HTTP 401: bad key; b: HTTP 404: retired"
    ) as raised:
        server.openai.chat.completions.create(model="weighin", messages=QUESTION)
    assert (raised.value.status_code, raised.value.code) == (502, "all_agents_failed")
    assert len(server.provider.requests) == 3


def test_a_request_that_every_provider_refuses_is_the_callers_mistake(serve):
    assert serve(failure(400, "too long"), failure(413, "too long")).chat().status_code == 400


def test_what_is_not_supported_is_named(serve):
    server = serve("Oslo")
    sound = [{"type": "input_audio", "input_audio": {"data": "AA==", "format": "wav"}}]
    for fields, named in [
        ({"n": 2}, "n: 2"),
        ({"logprobs": True}, "logprobs"),
        ({"logit_bias": {"5": 1}}, "logit_bias"),
        ({"functions": []}, "functions"),
        ({"audio": {"voice": "alloy"}}, "audio"),
        ({"modalities": ["audio"]}, "modalities"),
        ({"messages": [{"role": "user", "content": sound}]}, "content[0]: the type 'input_audio'"),
        ({"messages": [{"role": "user", "content": " "}]}, "messages"),
        ({"messages": [{"role": "tool", "content": "5"}]}, "tool_call_id"),
        ({"messages": []}, "messages"),
        ({"tools": [{"type": "custom", "custom": {"name": "x"}}]}, "custom"),
        ({"tool_choice": "required"}, "tool_choice"),
        ({"temperature": "hot"}, "temperature"),
        ({"response_format": {"type": "json_schema"}}, "json_schema"),
        ({"response_format": {"type": "json_schema", "json_schema": {"schema": {"type": 5}}}}, "schema"),
        ({"weighin": {"format": "maths"}}, "maths"),
        ({"weighin": {"method": "best"}}, "best"),
    ]:
        reply = server.http.post("/v1/chat/completions", json=chat_body(**fields))
        error = reply.json()["error"]
        assert (reply.status_code, error["type"]) == (400, "invalid_request_error"), fields
        assert named in error["message"], error
    assert not server.provider.requests


def test_hints_for_one_provider_are_taken_and_sent_to_nobody(serve):
    server = serve("Oslo")
    hints = {"prompt_cache_retention": "24h", "top_logprobs": 0, "usage": {"include": True}, "top_k": 40}
    assert server.chat(**hints).status_code == 200
    assert server.provider.requests[0].body.keys() == {"model", "messages"}
    assert server.chat(temprature=1).status_code == server.chat(top_logprobs=2).status_code == 400


def test_defaults_that_clients_spell_out_are_taken(serve):
    fields = {"n": 1, "logprobs": False, "logit_bias": {}, "stop": None, "tools": [], "functions": None}
    assert serve("Oslo").chat(**fields, tool_choice="auto", stream=None).status_code == 200


@pytest.mark.parametrize(
    "step, words",
    [
        (completion(None, refusal="I will not."), "I will not."),
        (completion("So", finish="content_filter"), "filter"),
    ],
)
def test_a_refusal_by_every_agent_is_a_refusal_and_no_error(serve, step, words):
    create = serve(step, step).openai.chat.completions.create
    message = create(model="weighin", messages=QUESTION).choices[0].message
    first, *_ = create(model="weighin", messages=QUESTION, stream=True)
    delta = first.choices[0].delta
    assert message.content is None and words in message.refusal and delta.refusal == message.refusal
    assert serve(step, failure(401)).chat().status_code == 502
