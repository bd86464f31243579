import json

import pytest

from tests.support.provider import completion, failure

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS = [{"type": "function", "function": {"name": name, "parameters": CITY}} for name in ("weather", "time")]
QUESTION = [{"role": "user", "content": "Is it raining in Oslo?"}]


def calls(*made):
    listed = [
        {"id": "call_0", "type": "function", "function": {"name": name, "arguments": arguments}}
        for name, arguments in made
    ]
    return completion(None, finish="tool_calls", tool_calls=listed)


OSLO, BERN = ("weather", '{"city": "Oslo"}'), ("weather", '{"city": "Bern"}')


def chosen(reply):
    message = reply.json()["choices"][0]["message"]
    made = [call["function"] for call in message.get("tool_calls", ())]
    return (
        sorted((call["name"], json.loads(call["arguments"])["city"]) for call in made) or message["content"]
    )


def test_the_team_votes_on_the_arguments_and_the_result_carries_on(serve):
    def agent(call):
        return lambda body: "Yes, it rains." if body["messages"][-1]["role"] == "tool" else calls(call)

    server = serve(agent(BERN), agent(OSLO), agent(("weather", '{ "city":"Oslo" }')))
    create = server.openai.chat.completions.create
    first = create(model="weighin", messages=QUESTION, tools=TOOLS).choices[0]
    (call,) = first.message.tool_calls
    assert (first.finish_reason, first.message.content) == ("tool_calls", None)
    assert (call.function.name, json.loads(call.function.arguments)) == ("weather", {"city": "Oslo"})

    result = {"role": "tool", "tool_call_id": call.id, "content": "rain"}
    second = create(model="weighin", messages=[*QUESTION, first.message, result], tools=TOOLS).choices[0]
    assert second.message.content == "Yes, it rains."
    sent = server.provider.requests[-1].body
    assert (sent["tools"], sent["messages"][2]) == (TOOLS, result)
    assert sent["messages"][1] == {"role": "assistant", "content": None, "tool_calls": [call.model_dump()]}


def test_streamed_calls_add_up_and_their_ids_are_unique(serve):
    stream = serve(calls(OSLO, BERN)).openai.chat.completions.stream
    ids = set()
    for _ in range(2):
        with stream(model="weighin", messages=QUESTION, tools=TOOLS) as events:
            made = events.get_final_completion().choices[0].message.tool_calls
        assert [(call.function.name, call.function.arguments) for call in made] == [OSLO, BERN]
        ids |= {call.id for call in made}
    assert len(ids) == 4


@pytest.mark.parametrize(
    ("steps", "fields", "expected"),
    [
        pytest.param(
            ["Surely.", "Bring a coat.", "Hardly ever.", calls(OSLO), calls(OSLO)], {}, str, id="text"
        ),
        pytest.param(
            ["Yes.", "Yes.", calls(OSLO), calls(BERN), calls(("weather", '{"city": "oslo"}'))],
            {},
            list,
            id="call",
        ),
        pytest.param(["Yes.", "Yes.", calls(OSLO)], {"tool_choice": "required"}, list, id="required"),
        pytest.param(["Yes.", calls(OSLO), calls(OSLO)], {"tool_choice": "none"}, str, id="forbidden"),
        pytest.param(["Yes.", "Yes."], {"tool_choice": "required"}, type(None), id="required of nobody"),
    ],
)
def test_whether_to_call_at_all_is_voted_first(serve, steps, fields, expected):
    assert isinstance(chosen(serve(*steps).chat(messages=QUESTION, tools=TOOLS, **fields)), expected)


@pytest.mark.parametrize(
    ("bad", "fields"),
    [
        (calls(("erase", '{"city": "Oslo"}')), {}),
        (calls(("weather", '{"city": 5}')), {}),
        (calls(("weather", '{"city": "Os')), {}),
        (calls(OSLO, BERN), {"parallel_tool_calls": False}),
        (
            calls(("time", '{"city": "Oslo"}')),
            {"tool_choice": {"type": "function", "function": {"name": "weather"}}},
        ),
    ],
)
def test_a_call_that_the_client_could_not_run_has_no_vote(serve, bad, fields):
    reply = serve(bad, bad, calls(OSLO)).chat(tools=TOOLS, **fields)
    assert chosen(reply) == [("weather", "Oslo")]
    assert "call" in reply.json()["weighin"]["agents"][0]["notes"][0]


def test_the_order_of_parallel_calls_does_not_split_the_vote(serve):
    reply = serve(calls(OSLO, BERN), calls(BERN, OSLO)).chat(tools=TOOLS)
    assert reply.json()["weighin"]["confidence"] == 1


def test_a_call_can_be_the_truth(serve):
    server = serve("Yes.", "Yes.", calls(OSLO))
    decision = server.chat(tools=TOOLS).json()["weighin"]
    feedback = {"id": decision["id"], "truth": decision["agents"][2]["answer"]}
    assert server.http.post("/v1/feedback", json=feedback).json()["feedback"]["correct"] is False


def test_every_member_votes_on_every_turn_of_a_tool_loop(serve):
    """On the first turn the signer's call wins, and on the second the reasoner's."""
    given_back = {}

    def earlier(body):
        return [message for message in body["messages"] if message["role"] == "assistant"]

    def signer(body):
        made = [message["tool_calls"][0] for message in earlier(body)]
        if not all("extra_content" in call for call in made):
            return failure(400, "Function call is missing a thought_signature in functionCall parts.")
        given_back["signatures"] = [call["extra_content"]["google"]["thought_signature"] for call in made]
        reply = calls(("weather", '{ "city":"Oslo" }'))
        signature = {"google": {"thought_signature": f"signed {len(made)}"}}
        reply["choices"][0]["message"]["tool_calls"][0]["extra_content"] = signature
        return reply

    def reasoner(body):
        thoughts = given_back["reasoning"] = [message.get("reasoning_content") for message in earlier(body)]
        if not all(thoughts):
            return failure(
                400, "The `reasoning_content` in the thinking mode must be passed back to the API."
            )
        reply = calls(BERN)
        reply["choices"][0]["message"]["reasoning_content"] = f"thought {len(thoughts)}"
        return reply

    def strict(body):
        if "extra_content" in str(body) or "reasoning_content" in str(body):
            return failure(422, "Extra inputs are not permitted")
        return calls(BERN if earlier(body) else OSLO)

    server, chat = serve(signer, reasoner, strict), list(QUESTION)
    for _ in range(3):
        reply = server.chat(messages=chat, tools=TOOLS).json()
        assert reply["weighin"]["status"] == "ok"
        message = reply["choices"][0]["message"]
        chat += [message, {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": "rain"}]
    stand_in = "skip_thought_signature_validator"
    assert given_back == {"signatures": ["signed 0", stand_in], "reasoning": [" ", "thought 1"]}

    server.chat(messages=[{"role": "user", "content": "Another user's question"}, *chat[1:]], tools=TOOLS)
    assert given_back == {"signatures": [stand_in] * 3, "reasoning": [" "] * 3}
