import json
import os

import pytest

from tests.support.calls import member
from tests.support.cli import weighin, write_config
from tests.support.provider import DROP, HANG, FakeProvider, Response, completion, failure
from weighin.providers.checkup import check

KEY = "fake-key-0123456789"
ABLE = completion('{"checked_total": 4}', logprobs={"{": -0.1})
PRICED = 'api_key_env = "FAKE_KEY"\nprice = { input = 2, output = 8 }'


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("FAKE_KEY", KEY)
    with FakeProvider() as running:
        yield running


async def checkup_of(provider, *script, timeout=60, tools=False, **options):
    provider.script = list(script)
    agent = member(base_url=provider.url, **{"api_key_env": "FAKE_KEY", "price": 0} | options)
    return (await check([agent], timeout, tools=tools))[0]


def test_each_agent_is_called_once_and_a_failure_comes_with_its_fix(provider, tmp_path):
    steps = {"a": ABLE, "b": completion("4", usage=None), "c": failure(401, f"\x1b[31m{KEY} [bold]is wrong")}
    provider.script = [lambda body: steps[body["model"]]]
    write_config(tmp_path, provider.url, agent=PRICED)
    result = weighin("doctor", cwd=tmp_path)
    assert (result.code, len(provider.requests)) == (1, 3)
    assert result.out.splitlines()[1].split()[:5] == ["a", "ok", "FAKE_KEY", "2,", "8"]
    assert result.out.count("schema, logprobs, usage") == 1 and "These calls cost $0.0" in result.out
    assert "[hidden] [bold]is wrong\n  Fix: check that FAKE_KEY" in result.out
    assert KEY not in result.out + result.err and "\x1b" not in result.out
    assert [path.name for path in tmp_path.iterdir()] == ["weighin.toml"]


def test_json_has_a_row_for_each_agent_and_the_verifier(provider, tmp_path):
    provider.script = [ABLE]
    judge = f'[verifier]\nname = "judge"\nmodel = "judge"\nbase_url = "{provider.url}"'
    write_config(tmp_path, provider.url, names="a", settings=judge, agent=PRICED)
    result = weighin("doctor", "--json", cwd=tmp_path)
    first, second = result.rows
    assert (result.code, first["price"], first["cost"]) == (0, {"input": 2, "output": 8}, pytest.approx(6e-5))
    assert first["seconds"] > 0 and first["supports"] == {"schema": True, "logprobs": True, "usage": True}
    assert (second["name"], second["key"], second["price"]) == ("judge", None, None)
    assert "declare its price" in second["notes"][0]


def test_nothing_is_downloaded(tmp_path):
    offline = {"WEIGHIN_CACHE": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    result = weighin("doctor", "--json", cwd=tmp_path, env=os.environ | offline)
    assert [row["status"] for row in result.rows] == ["not_called"] * 3 and "weighin init" in result.err
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("step", "fix"),
    [
        (failure(400, "API key not valid."), "check that FAKE_KEY"),
        (failure(400, "Your credit balance is too low."), "add credit"),
        (failure(400, "No such setting."), "settings"),
        (failure(402), "add credit"),
        (failure(403), "use this model"),
        (failure(404), "retired"),
        (failure(404, "This model is only supported in v1/responses."), "openai-responses:fake"),
        (failure(404, 'model "fake" not found, try pulling it first'), "ollama pull fake"),
        (failure(429), "wait and try again"),
        (failure(429, type="insufficient_quota"), "account's limit"),
        (failure(503), "try again later"),
        (Response(b"<html>"), "is running at http://127.0.0.1"),
        (DROP, "is running at http://127.0.0.1"),
    ],
)
async def test_each_failure_has_a_fix(provider, step, fix):
    checkup = await checkup_of(provider, step)
    assert checkup.status == "failed" and fix in checkup.fix


@pytest.mark.parametrize("path", ["", "/api"])
async def test_an_address_without_v1_is_named(provider, path):
    address = provider.url.replace("/v1", path)
    (checkup,) = await check([member(base_url=address)], 60, tools=False)
    assert checkup.fix.endswith(f"try {address}/v1")


async def test_silence_is_a_failure(provider):
    assert "raise timeout" in (await checkup_of(provider, HANG, timeout=0.1)).fix


async def test_a_missing_key_is_named_without_a_call(provider):
    checkup = await checkup_of(provider, ABLE, api_key_env="NOT_SET_ANYWHERE")
    assert "set the environment variable NOT_SET_ANYWHERE" in checkup.problem and not provider.requests
    assert "api_key_env" in (await checkup_of(provider, failure(401), api_key_env=None)).fix


@pytest.mark.parametrize("words", ["response_format and logprobs are not supported", "Bad request"])
async def test_an_agent_without_features_still_passes(provider, words):
    def plain_only(body):
        return failure(400, words) if {"response_format", "logprobs"} & body.keys() else "4"

    checkup = await checkup_of(provider, plain_only)
    assert (checkup.status, checkup.supports) == ("ok", {"schema": False, "logprobs": False, "usage": True})


async def test_only_the_agents_own_cap_can_fail_a_thinker(provider):
    thinking = completion(None, finish="length")
    assert (await checkup_of(provider, thinking)).status == "ok"
    assert "raise max_tokens" in (await checkup_of(provider, thinking, max_tokens=5)).problem


async def test_tools_are_tried_when_asked(provider):
    call = {"id": "1", "function": {"name": "add", "arguments": json.dumps({"checked_total": 4})}}
    able = await checkup_of(provider, ABLE, completion(None, tool_calls=[call]), tools=True)
    unable = await checkup_of(provider, ABLE, failure(400, "no tools here"), tools=True)
    assert [(each.status, each.supports["tools"]) for each in (able, unable)] == [("ok", True), ("ok", False)]


async def test_functions_are_called_too():
    works, broken = await check([member(lambda prompt: "4"), member(lambda prompt: 1 / 0)], 60, tools=False)
    assert (works.status, broken.status) == ("ok", "failed") and "ZeroDivisionError" in broken.problem


async def test_a_recording_is_read_and_not_called(tmp_path):
    (tmp_path / "replies.jsonl").write_text('{"task": "1", "model": "a", "text": "4"}')
    played, lost = (member(f"recording:{tmp_path / name}") for name in ("replies.jsonl", "lost.jsonl"))
    assert [each.status for each in await check([played, lost], 60, tools=False)] == ["not_called", "failed"]
