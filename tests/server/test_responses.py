import openai
import pytest
from openai.types.responses import Response

from tests.server.protocols import (
    ANSWER,
    CITY,
    QUESTION,
    body_for,
    calling,
    events_of,
    script,
    sent,
    team_of,
)
from tests.support.provider import completion, failure

PATH = "/v1/responses"
TOOLS = [{"type": "function", "name": name, "parameters": CITY} for name in ("weather", "time")]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    store = str(tmp_path_factory.mktemp("store") / "weighin.db")
    with team_of(2, store=store) as server:
        server.store = store
        yield server


@pytest.fixture
def server(shared):
    return script(shared)


def create(server, **fields):
    reply = server.http.post(PATH, json=body_for(PATH, **fields))
    assert reply.status_code == 200, reply.text
    return Response.model_validate_json(reply.content, strict=True)


def turns(server):
    return [(each["role"], each["content"]) for each in sent(server)["messages"]]


def test_settings_reach_the_agents_and_hints_do_not(server):
    hints = {
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "truncation": "auto",
        "client_metadata": {},
    }
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "x"}
    response = create(
        server,
        input=[thought, {"role": "user", "content": [{"type": "input_text", "text": QUESTION}]}],
        instructions="Be brief.",
        max_output_tokens=30,
        reasoning={"effort": "low", "summary": "auto"},
        metadata={"ticket": "7"},
        weighin={"domain": "maps"},
        background=False,
        **hints,
    )
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": QUESTION}]
    assert sent(server) == {"model": "a", "messages": messages, "max_tokens": 30, "reasoning_effort": "low"}
    assert (response.output_text, response.usage.total_tokens, response.weighin["domain"]) == (
        ANSWER,
        30,
        "maps",
    )

    again = server.openai.responses.retrieve(response.id)
    assert (again.output, again.instructions, again.metadata) == (
        response.output,
        "Be brief.",
        {"ticket": "7"},
    )
    assert server.http.post("/v1/feedback", json={"id": response.id, "correct": True}).is_success
    assert server.http.post("/v1/explain", json={"id": response.id}).is_success


def test_a_chat_goes_on_in_another_process_without_the_earlier_instructions(server):
    given = [{"role": "developer", "content": "Kept."}, {"role": "user", "content": "One?"}]
    first = create(server, input=given, instructions="Lapses.")
    with team_of(1, store=server.store) as other:
        second = create(other, input="Two?", previous_response_id=first.id)
    create(server, input="Three?", previous_response_id=second.id, instructions="New.")
    said = [
        ("user", "One?"),
        ("assistant", ANSWER),
        ("user", "Two?"),
        ("assistant", ANSWER),
        ("user", "Three?"),
    ]
    assert turns(server) == [("system", "New."), ("system", "Kept."), *said]


def test_our_instructions_on_how_to_answer_do_not_pile_up(server):
    script(server, "Answer: A")
    options = {"choices": ["Oslo", "Bern"]}
    first = create(server, weighin=options)
    ((_, instructed),) = turns(server)
    create(server, weighin=options, previous_response_id=first.id)
    (_, earlier), _, (_, latest) = turns(server)
    assert latest == instructed and "B. Bern" in earlier and "Answer" not in earlier


def test_words_and_calls_come_back_as_one_turn_however_they_are_referred_to(server):
    script(server, calling("weather", "time", text="Let me see."))
    first = create(server, tools=TOOLS)
    ids = [call.call_id for call in first.output[1:]]
    assert len(set(ids)) == 2 and all(len(id) == 9 and id.isalnum() for id in ids)
    results = [{"type": "function_call_output", "call_id": id, "output": "rain"} for id in ids]
    asked = {"role": "user", "content": QUESTION}
    for fields in (
        {"input": results, "previous_response_id": first.id},
        {"input": [asked, *(item.model_dump() for item in first.output), *results]},
        {"input": [asked, *({"type": "item_reference", "id": item.id} for item in first.output), *results]},
        {"input": [asked, *({"id": item.id} for item in first.output), *results]},
    ):
        create(server, tools=TOOLS, **fields)
        assert turns(server) == [("user", QUESTION), ("assistant", "Let me see."), *[("tool", "rain")] * 2]
        assert [call["id"] for call in sent(server)["messages"][1]["tool_calls"]] == ids


def test_an_unknown_or_forgotten_id_is_not_found(server):
    forgotten = create(server).id
    server.http.post("/v1/forget", json={"id": forgotten})
    responses = server.openai.responses
    for id in ("resp_none", forgotten):
        with pytest.raises(openai.BadRequestError) as raised:
            responses.create(model="weighin", input="And?", previous_response_id=id)
        assert (raised.value.code, raised.value.param) == (
            "previous_response_not_found",
            "previous_response_id",
        )
        with pytest.raises(openai.NotFoundError):
            responses.retrieve(id)
        with pytest.raises(openai.NotFoundError, match="send the item itself"):
            responses.create(model="weighin", input=[{"type": "item_reference", "id": f"msg_{id}"}])


def test_tools_are_chosen_narrowed_and_namespaced(server):
    script(server, calling("time"))
    time = {"type": "function", "name": "time"}
    create(server, tools=TOOLS, tool_choice=time)
    assert sent(server)["tool_choice"] == {"type": "function", "function": {"name": "time"}}
    create(server, tools=TOOLS, tool_choice={"type": "allowed_tools", "mode": "required", "tools": [time]})
    assert (len(sent(server)["tools"]), sent(server)["tool_choice"]) == (1, "required")

    tools = [{"type": "namespace", "name": "sky", "description": "", "tools": TOOLS}]
    (call,) = create(script(server), tools=tools).output
    assert (call.namespace, call.name) == ("sky", "weather")
    result = {"type": "function_call_output", "call_id": call.call_id, "output": "rain"}
    create(server, tools=tools, input=[{"role": "user", "content": QUESTION}, call.model_dump(), result])
    assert sent(server)["messages"][1]["tool_calls"][0]["function"]["name"] == "sky__weather"


def test_a_stream_has_every_event_in_order(server):
    events = events_of(script(server, calling("weather", text="Let me see.")), PATH, tools=TOOLS)
    assert [event["type"].removeprefix("response.") for event in events] == [
        *("created", "in_progress", "output_item.added", "content_part.added", "output_text.delta"),
        *("output_text.done", "content_part.done", "output_item.done", "output_item.added"),
        *("function_call_arguments.delta", "function_call_arguments.done", "output_item.done", "completed"),
    ]
    response = events[-1]["response"]
    assert events[0]["response"]["id"] == response["id"] == response["weighin"]["id"]
    assert [e["item"] for e in events if e["type"] == "response.output_item.done"] == response["output"]


def test_a_reply_may_be_cut_off_refused_or_failed(server):
    end = events_of(script(server, completion("Once upon", finish="length")), PATH)[-1]
    assert (end["type"], end["response"]["incomplete_details"]) == (
        "response.incomplete",
        {"reason": "max_output_tokens"},
    )

    events = events_of(script(server, "No JSON."), PATH, text={"format": {"type": "json_object"}})
    assert [event["type"] for event in events[4:6]] == ["response.refusal.delta", "response.refusal.done"]
    assert (
        server.openai.responses.retrieve(events[0]["response"]["id"]).output[0].content[0].type == "refusal"
    )

    failed = script(server, failure(400, "too long")).http.post(PATH, json=body_for(PATH))
    assert (failed.status_code, failed.json()["error"]["code"]) == (400, "all_agents_failed")
    assert server.openai.responses.retrieve(failed.json()["weighin"]["id"]).status == "failed"


def test_what_cannot_be_honoured_is_named(server):
    for fields, named in [
        ({"background": True}, "background is not supported"),
        ({"conversation": "conv_1"}, "use previous_response_id"),
        ({"tools": [*TOOLS, {"type": "web_search"}]}, "tools[2]: the type 'web_search'"),
        ({"tool_choice": "always"}, "tool_choice"),
        ({"tool_choice": {"type": "function", "name": "other"}, "tools": TOOLS}, "other"),
        ({"input": [{"type": "computer_call"}]}, "input[0]: the type 'computer_call'"),
        ({"input": [{"type": "function_call_output", "output": ""}]}, "input[0].call_id is missing"),
        ({"content": [{"type": "input_file", "file_id": "f"}]}, "input[0].content[0]: the type 'input_file'"),
        ({"content": [{"type": "input_image", "file_id": "f"}]}, "image_url is missing"),
        ({"text": {"format": {"type": "json_schema"}}}, "text.format.schema is missing"),
        ({"input": 5}, "input"),
        ({"weighin": {"base_url": "x"}}, "weighin.base_url"),
    ]:
        reply = server.http.post(PATH, json=body_for(PATH, **fields))
        assert reply.status_code == 400 and named in reply.json()["error"]["message"], reply.text
    assert not server.provider.requests
