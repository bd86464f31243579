"""Azure, Bedrock, Vertex, Responses and the makers' own APIs, each through its real SDK against a mock."""

import asyncio
import json
import os
import socket
import sys
from dataclasses import replace

import pytest

from tests.providers.listener import Listener
from tests.support.apis import APIS, CALL, converse, gemini, messages
from tests.support.calls import error_of, member, question, reply_of
from tests.support.cli import weighin
from tests.support.provider import DROP, HANG, FakeProvider, Response, Stream
from weighin import Agent, Team
from weighin.core import CallError, InputError, Request
from weighin.providers.base import CutOffError, DeclinedError
from weighin.providers.checkup import check

KEY = "fake-key-0123456789"
SCHEMA = {
    "type": "object",
    "properties": {"verdict": {"type": "string"}},
    "required": ["verdict"],
    "additionalProperties": False,
}
PLACE = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS = [{"type": "function", "function": {"name": CALL[0], "parameters": PLACE}}]
PIXEL = "iVBORw0KGgoAAAANSUhEUg=="


@pytest.fixture(autouse=True)
def no_cloud(monkeypatch, tmp_path):
    """Only fake credentials, no look-up of a cloud's metadata, and no host but the mock."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "GEMINI_", "GCLOUD_", "OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "CLOUDSDK_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "nothing"))
    fakes = {"FAKE_KEY": KEY, "AWS_REGION": "us-east-1", "GOOGLE_CLOUD_PROJECT": "fake-project"}
    for name, value in (fakes | {"AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "google.json"))
    strays, look_up, connect = [], socket.getaddrinfo, socket.socket.connect

    def only_loopback(host):
        if host != "127.0.0.1":
            strays.append(host)
            raise OSError(f"{host} is not the mock")

    monkeypatch.setattr(socket, "getaddrinfo", lambda h, *a, **k: only_loopback(h) or look_up(h, *a, **k))
    monkeypatch.setattr(socket.socket, "connect", lambda s, to: only_loopback(to[0]) or connect(s, to))
    yield
    assert not strays


@pytest.fixture
def mock():
    with FakeProvider(path="/{path:.*}") as running:
        running.origin = running.url.removesuffix("/v1")
        yield running


@pytest.fixture(params=APIS, ids=lambda api: api.model)
def api(request):
    return request.param


@pytest.fixture
def agent(api, mock):
    return member(api.model, base_url=mock.origin + api.base_path, api_key_env="FAKE_KEY")


def sent(mock):
    return json.dumps(mock.requests[-1].body)


async def test_a_reply_comes_with_its_tokens_and_their_price(api, mock, agent):
    mock.script = [api.reply("Answer: 4")]
    chat = ({"role": "system", "content": "Be brief."}, {"role": "user", "content": "What is 2 + 2?"})
    reply = await reply_of(agent, Request(chat, {"max_tokens": 777, "colour": "red"}))
    usage, (request,) = reply.usage, mock.requests
    assert (reply.text, reply.truncated) == ("Answer: 4", False)
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (100, 60, 20)
    assert usage.cost == agent.price.cost(100, 20, 60) > 0 and not usage.estimated
    assert request.path.partition("?")[0].endswith(api.path) and request.headers[api.key_header].endswith(KEY)
    assert all(part in sent(mock) for part in ("Be brief.", "What is 2 + 2?", "777"))
    assert reply.notes == ("asked without colour, which this API does not take",)


async def test_a_tool_is_called_and_its_result_goes_back(api, mock, agent):
    mock.script = [api.reply("", calls=True), api.reply("It is cold.")]
    asked = question("Weather in Oslo?", tools=TOOLS, tool_choice="auto")
    (call,) = (await reply_of(agent, asked)).tool_calls
    assert (call["function"]["name"], json.loads(call["function"]["arguments"])) == CALL
    assert '"city"' in sent(mock)
    turns = (
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": "minus 3"},
    )
    assert (await reply_of(agent, replace(asked, messages=asked.messages + turns))).text == "It is cold."
    assert "minus 3" in sent(mock)
    assert api.reply is not gemini or "thoughtSignature" in sent(mock)


async def test_a_named_tool_is_insisted_on(api, mock, agent):
    mock.script = [api.reply("", calls=True)]
    choice = {"type": "function", "function": {"name": CALL[0]}}
    assert (await reply_of(agent, question(tools=TOOLS, tool_choice=choice))).tool_calls
    assert any(word in sent(mock) for word in ('"required", ', '"any"', '"ANY"', '"required"}'))


async def test_a_schema_is_sent_as_structured_output(api, mock, agent):
    mock.script = [api.reply('{"verdict": "yes"}')]
    wanted = {"type": "json_schema", "json_schema": {"name": "a", "schema": SCHEMA, "strict": True}}
    assert (await reply_of(agent, question(response_format=wanted))).text == '{"verdict": "yes"}'
    assert "verdict" in json.dumps(mock.requests[0].body[api.schema_field])
    await reply_of(agent, question(response_format={"type": "json_object"}))
    assert "JSON" in sent(mock)


async def test_a_shape_is_offered_until_it_is_refused(api, mock):
    agent = member(api.model, base_url=mock.origin + api.base_path, structured_output=True)
    mock.script = [api.failure(400, "Structured output is not supported."), api.reply("Yes")]
    for _ in range(2):
        assert (await reply_of(agent, replace(question(), shape=SCHEMA))).text == "Yes"
    assert ["verdict" in json.dumps(each.body) for each in mock.requests] == [True, False, False]


async def test_an_image_is_sent_inline_and_never_fetched(api, mock, agent):
    def showing(url):
        image = {"type": "image_url", "image_url": {"url": url}}
        return Request(({"role": "user", "content": [{"type": "text", "text": "What?"}, image]},))

    mock.script = [api.reply("A dot")]
    await reply_of(agent, showing(f"data:image/png;base64,{PIXEL}"))
    assert PIXEL in sent(mock)
    if api.model.startswith(("bedrock", "vertex", "gemini")):
        assert "data: URL" in str(await error_of(agent, showing(f"{mock.origin}/dot.png")))
    else:
        await reply_of(agent, showing(f"{mock.origin}/dot.png"))
        assert "/dot.png" in sent(mock)


async def test_a_bad_key_is_named_once_and_never_shown(api, mock, agent):
    mock.script = [api.failure(401, f"{KEY} is no key")]
    error = await error_of(agent)
    assert (str(error), error.status, len(mock.requests)) == ("HTTP 401: [hidden] is no key", 401, 1)
    assert error.__context__ is None


async def test_only_weighin_tries_again(api, mock, agent):
    mock.script = [api.failure(503, "busy")]
    assert ((await error_of(agent)).status, len(mock.requests)) == (503, 4)
    mock.script = [DROP, api.reply("Answer: 4")]
    assert (await reply_of(agent)).text == "Answer: 4"


async def test_a_rate_limit_says_how_long_to_wait(api, mock, agent):
    mock.script = [api.failure(429, "slow down", retry_after="3000")]
    error = await error_of(agent)
    assert (error.status, error.retry_after, len(mock.requests)) == (429, 3000, 1)


async def test_a_reply_that_is_cut_off_is_known_and_charged(api, mock, agent):
    mock.script = [api.reply("Well", cut=True), api.reply("", cut=True)]
    assert (await reply_of(agent)).truncated
    error = await error_of(agent)
    assert isinstance(error, CutOffError) and error.usage.output_tokens == 20


async def test_a_page_that_is_no_reply_costs_only_the_vote(mock, agent):
    mock.script = [Response(b"<html>Welcome</html>")]
    assert "reply" in str(await error_of(agent))


async def test_a_call_that_hangs_times_out(mock, agent):
    mock.script = [HANG]
    assert "timed out" in str(await error_of(agent, timeout=0.2))


def test_a_call_to_bedrock_that_hangs_lets_the_command_end(mock, tmp_path):
    mock.script = [HANG]
    agent = f'[[agents]]\nmodel = "{APIS[-1].model}"\nbase_url = "{mock.origin}"'
    (tmp_path / "weighin.toml").write_text(f"timeout = 1\n{agent}")
    result = weighin("ask", "What is 2 + 2?", cwd=tmp_path, timeout=120)
    assert result.code == 1 and "timed out" in result.out + result.err


def test_an_agent_works_from_one_event_loop_after_another(api, mock, agent):
    mock.script = [api.reply("Answer: 4")]
    assert [asyncio.run(reply_of(agent)).text for _ in range(2)] == ["Answer: 4"] * 2


async def test_the_usual_credentials_never_go_to_another_address(api, mock, monkeypatch):
    usual = (
        "OPENAI_API_KEY",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "GEMINI_API_KEY",
        "GOOGLE_API_KEY",
    )
    aws = ("AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
    for name in (*usual, *aws, "AZURE_OPENAI_API_KEY"):
        monkeypatch.setenv(name, KEY)
    mock.script = [api.reply("Answer: 4")]
    await reply_of(member(api.model, base_url=mock.origin + api.base_path))
    assert KEY not in str([*mock.requests[0].headers.values()])


async def test_a_refused_setting_is_dropped_with_a_note(mock):
    agent = member("gemini-native:gemini-3.8-flash", base_url=mock.origin, settings={"presence_penalty": 1})
    mock.script = [APIS[3].failure(400, "Penalty is not enabled for this model"), gemini("Answer: 4")]
    assert "presence_penalty" in (await reply_of(agent)).notes[0] and "Penalty" not in sent(mock)


async def test_a_refusal_is_no_vote(mock):
    mock.script = [messages("I will not") | {"stop_reason": "refusal"}]
    error = await error_of(member("anthropic-native:claude-haiku-5-5", base_url=mock.origin))
    assert isinstance(error, DeclinedError) and error.usage.cost > 0


async def test_responses_are_not_stored(mock):
    mock.script = [APIS[0].reply("Answer: 4")]
    await reply_of(member(APIS[0].model, base_url=mock.url, settings={"reasoning_effort": "low"}))
    assert (mock.requests[0].body["store"], mock.requests[0].body["reasoning"]["effort"]) == (False, "low")


async def test_bedrock_signs_with_aws_credentials(mock, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", mock.origin)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "FAKEID")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", KEY)
    mock.script = [converse("Answer: 4")]
    await reply_of(member("bedrock:global.amazon.nova-2-lite-v1:0"))
    assert mock.requests[0].headers["Authorization"].startswith("AWS4-HMAC-SHA256 Credential=FAKEID/")


@pytest.mark.parametrize(("model", "reply"), [("gemini-3.8-flash", gemini), ("claude-haiku-5-5", messages)])
async def test_vertex_uses_google_clouds_credentials(mock, monkeypatch, tmp_path, model, reply):
    login = dict.fromkeys(("client_id", "client_secret", "refresh_token"), "fake")
    login |= {"type": "authorized_user", "token": KEY, "expiry": "2999-01-01T00:00:00Z"}
    (tmp_path / "google.json").write_text(json.dumps(login))
    monkeypatch.setenv("GOOGLE_VERTEX_BASE_URL", mock.origin)
    monkeypatch.setenv("ANTHROPIC_VERTEX_BASE_URL", mock.origin)
    mock.script = [reply("Answer: 4")]
    await reply_of(member(f"vertex:{model}"))
    (request,) = mock.requests
    assert request.headers["Authorization"] == f"Bearer {KEY}" and "/projects/fake-project/" in request.path


async def test_azure_takes_its_address_and_key_from_the_environment(mock, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"{mock.origin}/openai/deployments/old")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    mock.script = ["Answer: 4"]
    await reply_of(member("azure:mine"))
    assert (mock.requests[0].path, mock.requests[0].body["model"]) == ("/openai/v1/chat/completions", "mine")


@pytest.mark.parametrize(
    ("model", "options", "fix"),
    [
        ("gpt-5.5-pro", {}, "OPENAI_API_KEY"),
        ("anthropic-native:claude-haiku-5-5", {}, "ANTHROPIC_API_KEY"),
        ("gemini-native:gemini-3.8-flash", {}, "GEMINI_API_KEY"),
        ("azure:mine", {"base_url": "https://mine.openai.azure.com"}, "AZURE_OPENAI_API_KEY"),
        ("azure:mine", {"api_key_env": "FAKE_KEY"}, "AZURE_OPENAI_ENDPOINT"),
        ("bedrock:global.amazon.nova-2-lite-v1:0", {}, "aws configure"),
        ("vertex:gemini-3.8-flash", {}, "gcloud auth"),
    ],
)
async def test_missing_credentials_name_their_fix(model, options, fix):
    with pytest.raises(InputError, match=fix):
        await member(model, **options).prepare()


@pytest.mark.parametrize("model", ["azure:mine", "gpt-5.5-pro", "openai:gpt-5.3-codex"])
async def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch, model):
    monkeypatch.setitem(sys.modules, "weighin.providers.sdk.calls", None)
    with pytest.raises(InputError, match=r"pip install '\.\[providers\]'"):
        await member(model).prepare()


@pytest.mark.parametrize("path", ["", "/api", "/v1", "/openai/v1"])
@pytest.mark.parametrize("model", ["bedrock:some-model", "azure:gpt-4o", "vertex:gemini", "azure/some-model"])
async def test_a_gateway_is_still_sent_the_name_as_it_is(mock, model, path):
    await reply_of(member(model, base_url=mock.origin + path))
    assert (mock.requests[0].path, mock.requests[0].body["model"]) == (f"{path}/chat/completions", model)


def test_a_gateway_that_is_hosted_on_aws_is_not_bedrock():
    hosts = "bedrock-runtime.eu-west-1", "mine.execute-api.eu-west-1"
    names = [member("bedrock:m", base_url=f"https://{host}.amazonaws.com").name for host in hosts]
    assert names == ["m", "bedrock:m"]


def test_they_vote_together_and_the_same_model_is_one_group(mock):
    claude, on_bedrock = (
        "anthropic-native:claude-haiku-5-5",
        "bedrock-native:global.anthropic.claude-haiku-5-5",
    )
    assert member(claude).group == member(on_bedrock).group == member("claude-haiku-5-5").group
    mock.script = [lambda body: (messages if "model" in body else converse)("Answer: 4")]
    team = Team([Agent(model, base_url=mock.origin) for model in (claude, on_bedrock)], method="majority")
    decision = team.ask("What is 2 + 2?", format="math")
    assert (decision.answer, decision.status, len(mock.requests)) == ("4", "ok", 2)


async def test_the_doctor_examines_each(api, mock, agent):
    mock.script = [api.reply('{"checked_total": 4}'), api.reply("", calls=True)]
    (checkup,) = await check([agent], 60, tools=True)
    assert (checkup.status, checkup.key, len(mock.requests)) == ("ok", "FAKE_KEY", 2)
    assert checkup.supports == {"schema": True, "logprobs": False, "usage": True, "tools": True}


async def test_each_streams_after_a_retry(api, mock, agent):
    heard, (head, pieces, tail) = Listener(), api.stream("It is 4")
    mock.script = [api.failure(503, "busy"), Stream(*head, pieces[0], heard.began, *pieces[1:], *tail)]
    usage = (await heard.reply(agent)).usage
    assert heard.pieces == ["It", " is", " 4"] and len(heard.threads) == 1
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (100, 60, 20)


@pytest.mark.parametrize("end", [(), (DROP,)])
async def test_a_stream_that_breaks_off_costs_what_came(api, mock, agent, end):
    heard, (head, pieces, _) = Listener(), api.stream("four")
    mock.script = [Stream(*head, *pieces, heard.began, *end)]
    with pytest.raises(CallError) as caught:
        await heard.reply(agent)
    assert caught.value.usage.output_tokens == 1 and len(mock.requests) == 1


async def test_leaving_a_stream_hangs_up(api, mock, agent):
    head, pieces, _ = api.stream("four")
    mock.script = [Stream(*head, *pieces, HANG)]
    assert (await Listener().leave(agent)).output_tokens == 1
    assert await asyncio.to_thread(mock.left.wait, 10)


async def test_a_server_that_will_not_stream_still_answers(api, mock, agent):
    whole = Response(api.reply("It is 4"))
    if api.reply is not converse:  # there a stream has a path of its own
        mock.script = [whole]
        assert (await Listener().reply(agent)).text == "It is 4" and len(mock.requests) == 1
    mock.script = [api.failure(400, "The model is unsupported for streaming"), whole]
    assert (await Listener().reply(agent)).text == "It is 4"


async def test_anthropics_address_with_v1_is_told_to_lose_it():
    with FakeProvider(Response({"error": {"message": "Not found"}}, 404), path="/v1/v1/messages") as provider:
        agent = member("anthropic-native:claude", base_url=provider.url.partition("/v1")[0] + "/v1")
        assert "remove it from base_url" in str(await error_of(agent))
        agent.close()
