"""Clients and agent frameworks, given nothing but an address, a key and a model's name."""

import agents
import anthropic
import openai
import pydantic_ai
import pytest

from tests.server.protocols import ANSWER, CITY, KEY, QUESTION, Capital, team_of

pytestmark = [
    pytest.mark.parametrize("model", ["weighin", "route", "council"]),
    pytest.mark.asyncio(loop_scope="module"),  # the frameworks keep one connection pool
]

OSLO = Capital(city="Oslo")
AFTER_THE_TOOL = "The tool says rain in Oslo."


def weather(city: str) -> str:
    """The weather now."""
    return f"rain in {city}"


@pytest.fixture(scope="module", autouse=True)
def _server():
    agents.set_tracing_disabled(True)  # it would send each run to OpenAI
    with team_of(3, options={"method": "auto"}) as server, pytest.MonkeyPatch.context() as patch:
        for maker, url in (("OPENAI", f"{server.url}/v1"), ("ANTHROPIC", server.url)):
            patch.setenv(f"{maker}_BASE_URL", url)
            patch.setenv(f"{maker}_API_KEY", KEY)
        patch.setenv("no_proxy", "127.0.0.1")
        yield


async def test_openais_responses(model):
    async with openai.AsyncOpenAI() as client:
        responses, asked = client.responses, {"model": model, "input": QUESTION}
        assert (await responses.create(**asked)).output_text == ANSWER
        assert (await responses.parse(**asked, text_format=Capital)).output_parsed == OSLO
        async with responses.stream(**asked) as stream:
            pieces = [event.delta async for event in stream if event.type == "response.output_text.delta"]
            assert "".join(pieces) == (await stream.get_final_response()).output_text == ANSWER
        assert (len(pieces) > 1) == (model != "weighin")

        tools = [{"type": "function", "name": "weather", "parameters": CITY}]
        async with responses.stream(**asked, tools=tools) as stream:
            first = await stream.get_final_response()
        (call,) = first.output
        result = {"type": "function_call_output", "call_id": call.call_id, "output": "rain in Oslo"}
        for turn in (
            {"input": [result], "previous_response_id": first.id},
            {"input": [{"role": "user", "content": QUESTION}, call, result]},
        ):
            assert (await responses.create(model=model, tools=tools, **turn)).output_text == AFTER_THE_TOOL


async def test_openais_agents_sdk(model):
    plain = agents.Agent("guide", instructions="Be brief.", model=model)
    first = await agents.Runner.run(plain, QUESTION)
    again = await agents.Runner.run(plain, [*first.to_input_list(), {"role": "user", "content": QUESTION}])
    assert first.final_output == again.final_output == ANSWER
    assert (await agents.Runner.run(plain.clone(output_type=Capital), QUESTION)).final_output == OSLO

    with_tool = plain.clone(tools=[agents.function_tool(weather)])
    assert (await agents.Runner.run(with_tool, QUESTION)).final_output == AFTER_THE_TOOL
    for agent, expected in ((plain, ANSWER), (with_tool, AFTER_THE_TOOL)):
        run = agents.Runner.run_streamed(agent, QUESTION)
        raw = [event.data async for event in run.stream_events() if event.type == "raw_response_event"]
        pieces = [event.delta for event in raw if event.type == "response.output_text.delta"]
        assert "".join(pieces) == run.final_output == expected


@pytest.mark.parametrize("maker", ["openai", "anthropic"])
async def test_pydantic_ai(model, maker):
    async with pydantic_ai.Agent(f"{maker}:{model}", instructions="Be brief.") as agent:
        first = await agent.run(QUESTION)
        again = await agent.run(QUESTION, message_history=first.all_messages())
        assert first.output == again.output == ANSWER
        assert (await agent.run(QUESTION, output_type=Capital)).output == OSLO

        toolsets = [pydantic_ai.FunctionToolset([weather])]
        assert (await agent.run(QUESTION, toolsets=toolsets)).output == AFTER_THE_TOOL
        for more, expected in (({}, ANSWER), ({"toolsets": toolsets}, AFTER_THE_TOOL)):
            async with agent.run_stream(QUESTION, **more) as run:
                assert "".join([piece async for piece in run.stream_text(delta=True)]) == expected
            assert run.usage.input_tokens


async def test_anthropics_client(model):
    async with anthropic.AsyncAnthropic() as client:
        chat = [{"role": "user", "content": QUESTION}]
        messages, asked = client.messages, {"model": model, "max_tokens": 100, "messages": chat}
        assert (await messages.create(**asked)).content[0].text == ANSWER
        assert (await client.beta.messages.create(**asked)).content[0].text == ANSWER
        assert (await messages.parse(**asked, output_format=Capital)).parsed_output == OSLO
        async with messages.stream(**asked) as stream:
            assert "".join([piece async for piece in stream.text_stream]) == ANSWER
            assert (await stream.get_final_message()).usage.input_tokens

        tools = [{"name": "weather", "input_schema": CITY}]
        async with messages.stream(**asked, tools=tools) as stream:
            first = await stream.get_final_message()
        (call,) = first.content
        assert (first.stop_reason, call.name, call.input) == ("tool_use", "weather", {"city": "Oslo"})
        result = {"type": "tool_result", "tool_use_id": call.id, "content": "rain in Oslo"}
        chat += [{"role": "assistant", "content": first.content}, {"role": "user", "content": [result]}]
        assert (await messages.create(**asked, tools=tools)).content[0].text == AFTER_THE_TOOL
