"""Settings that a model refuses, in the providers' own words."""

import json

import pytest

from tests.support.calls import error_of, member, question, reply_of
from tests.support.provider import Response, failure

TOOLS = [{"type": "function", "function": {"name": name}} for name in ("weather", "time")]
CITY = {"type": "object", "properties": {"city": {"type": "string"}}}
JSON_OBJECT = {"type": "json_object"}
JSON_SCHEMA = {"type": "json_schema", "json_schema": {"name": "city", "schema": CITY}}
NO_TOOLS_WITH_REASONING = failure(
    400,
    "Function tools with reasoning_effort are not supported for fake in /v1/chat/completions."
    " To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
    param="reasoning_effort",
)


def through_openrouter(message):
    return failure(
        400, "Provider returned error", metadata={"raw": json.dumps({"error": {"message": message}})}
    )


def refusing(provider, is_refused, refusal):
    provider.script = [lambda body: refusal if is_refused(body) else "4"]
    return member(base_url=provider.url)


async def settled(provider, agent, request):
    """The body that the model takes, which is remembered, and the notes on its reply."""
    first = await reply_of(agent, request)
    provider.requests.clear()
    assert (await reply_of(agent, request)).notes == first.notes
    [sent] = provider.requests
    return sent.body, " ".join(first.notes)


@pytest.mark.parametrize(
    "name, value, refusal",
    [
        (
            "presence_penalty",
            1,
            Response({"error": "Model x does not support parameter presencePenalty."}, 400),
        ),
        (
            "frequency_penalty",
            1,
            Response([{"error": {"message": "Penalty is not enabled for this model"}}], 400),
        ),
        ("logprobs", True, failure(400, "Logprobs is not enabled for this model")),
        ("logprobs", True, failure(403, "You are not allowed to request logprobs from this model")),
        ("reasoning_effort", "low", failure(400, "Unrecognized request argument supplied: reasoning_effort")),
        ("reasoning_effort", "low", failure(400, '"llama3.2" does not support thinking')),
        ("verbosity", "low", failure(400, "This model takes no such field.", param="verbosity")),
        ("top_k", 5, through_openrouter("Unknown parameter: 'top_k'. Did you mean 'top_p'?")),
        ("stop", ["."], {"error": {"code": 400, "message": "stopSequences is not supported"}}),
    ],
)
async def test_a_refused_setting_is_dropped_with_a_note(provider, name, value, refusal):
    agent = refusing(provider, lambda body: name in body, refusal)
    body, notes = await settled(provider, agent, question(top_p=0.9, **{name: value}))
    assert body.keys() == {"model", "messages", "top_p"}
    assert notes == f"asked without {name}, which the model refuses"


async def test_top_p_gives_way_to_temperature_only_when_both_are_there(provider):
    refusal = failure(400, "`temperature` and `top_p` cannot both be specified for this model.")
    agent = refusing(provider, lambda body: {"temperature", "top_p"} <= body.keys(), refusal)
    body, notes = await settled(provider, agent, question(temperature=0, top_p=0.9))
    assert (body["temperature"], "top_p" in body, "top_p" in notes) == (0, False, True)
    body, notes = await settled(provider, agent, question(top_p=0.9))
    assert (body["top_p"], notes) == (0.9, "")


async def test_one_refused_effort_leaves_the_others(provider):
    refusal = failure(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
    agent = refusing(provider, lambda body: body.get("reasoning_effort") == "none", refusal)
    for effort, sent in (("none", None), ("high", "high")):
        body, _ = await settled(provider, agent, question(reasoning_effort=effort, tools=TOOLS))
        assert body.get("reasoning_effort") == sent


async def test_a_change_that_did_not_help_is_not_remembered(provider):
    provider.script = [failure(403, "Prompts about temperature are not allowed")] * 2 + ["4"]
    agent = member(base_url=provider.url)
    assert (await error_of(agent, question(temperature=0))).status == 403
    await reply_of(agent, question(temperature=0))
    assert [sent.body.get("temperature") for sent in provider.requests] == [0, None, 0]


@pytest.mark.parametrize(
    "refused, taken, message, asked",
    [
        (JSON_OBJECT, JSON_SCHEMA, "response_format.type: Input should be 'json_schema'", "JSON object"),
        (JSON_SCHEMA, JSON_OBJECT, "This response_format type is unavailable now", json.dumps(CITY)),
    ],
)
async def test_a_refused_response_format_goes_into_the_prompt(provider, refused, taken, message, asked):
    agent = refusing(provider, lambda body: body.get("response_format") == refused, failure(400, message))
    body, notes = await settled(provider, agent, question(response_format=refused))
    assert "response_format" not in body and "response_format" in notes
    assert body["messages"][0]["content"].startswith("What is") and asked in body["messages"][0]["content"]
    assert (await settled(provider, agent, question(response_format=taken)))[0]["response_format"] == taken


@pytest.mark.parametrize("choice, offered", [("required", TOOLS), (TOOLS[1], TOOLS[1:])])
async def test_a_refused_tool_choice_goes_into_the_prompt(provider, choice, offered):
    refusal = failure(400, "Thinking mode does not support this tool_choice")
    agent = refusing(provider, lambda body: "tool_choice" in body, refusal)
    body, notes = await settled(provider, agent, question(tools=TOOLS, tool_choice=choice))
    assert (
        body["tools"] == offered and "must call" in body["messages"][0]["content"] and "tool_choice" in notes
    )


@pytest.mark.parametrize("effort", [None, "high"])
async def test_reasoning_is_turned_off_only_beside_tools(provider, effort):
    def is_refused(body):
        return "tools" in body and body.get("reasoning_effort") != "none"

    agent = refusing(provider, is_refused, NO_TOOLS_WITH_REASONING)
    body, notes = await settled(provider, agent, question(tools=TOOLS, reasoning_effort=effort))
    assert body["tools"] == TOOLS and "without reasoning" in notes
    assert (await settled(provider, agent, question(reasoning_effort="high")))[0][
        "reasoning_effort"
    ] == "high"


async def test_a_model_that_takes_no_effort_beside_tools_gets_none(provider):
    agent = refusing(provider, lambda body: "reasoning_effort" in body, NO_TOOLS_WITH_REASONING)
    body, notes = await settled(provider, agent, question(tools=TOOLS, reasoning_effort="high"))
    assert body["tools"] == TOOLS and "without reasoning_effort" in notes
