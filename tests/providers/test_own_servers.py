"""Ollama, and other servers that people run themselves."""

import asyncio

import pytest

from tests.support.calls import error_of, member, question, reply_of
from tests.support.provider import FakeProvider, completion, failure
from weighin import Agent, Team
from weighin.providers import enlist

LONG = "Some words to read. " * 3000


async def test_ollama_is_sent_one_request_at_a_time(provider):
    provider.latency = 0.01
    team = enlist([Agent(f"ollama:{model}", base_url=provider.url) for model in "abc"])
    await asyncio.gather(*map(reply_of, team * 4))
    assert (provider.most_in_flight, len(provider.requests)) == (1, 12)


@pytest.mark.parametrize("path", ["", "/", "/api", "/api/chat"])
async def test_ollama_needs_no_v1(provider, path):
    agent = member("ollama:llama3.2", base_url=provider.url.replace("/v1", path))
    assert (await reply_of(agent)).text == "Answer: 42"


@pytest.mark.parametrize("path", ["", "/api"])
async def test_a_proxy_for_ollama_keeps_its_own_path(path):
    with FakeProvider(path=f"{path}/chat/completions") as proxy:
        agent = member("ollama:llama3.2", base_url=proxy.url.replace("/v1", path))
        assert (await reply_of(agent)).text == "Answer: 42"


async def test_ollama_without_v1_still_names_a_missing_model(provider):
    provider.script = [failure(404, 'model "a" not found, try pulling it first')]
    error = await error_of(member("ollama:a", base_url=provider.url.removesuffix("/v1")))
    assert str(error).endswith("try pulling it first")


async def test_another_server_without_v1_is_told_the_fix(provider):
    error = await error_of(member(base_url=provider.url.removesuffix("/v1")))
    assert error.status == 404 and str(error).endswith(f"try {provider.url}")


@pytest.mark.parametrize(
    "model, tokens, more, fix",
    [
        ("ollama:llama3.2", 40, {}, "OLLAMA_CONTEXT_LENGTH"),
        ("llama3.2", 3000, {"system_fingerprint": "fp_ollama"}, "OLLAMA_CONTEXT_LENGTH"),
        ("llama3.2", 2050, {}, "larger context"),
    ],
)
def test_an_answer_to_a_cut_prompt_has_no_vote(provider, model, tokens, more, fix):
    provider.script = [completion("Answer: 3", usage=(tokens, 5)) | more]
    team = Team([Agent(model, base_url=provider.url), Agent(lambda prompt: "Answer: 4")], method="majority")
    decision = team.ask(LONG, format="math")
    cut = decision.agents[0]
    assert (decision.answer, decision.status, cut.weight, cut.usage.input_tokens) == (
        "4",
        "degraded",
        0,
        tokens,
    )
    assert "prompt was cut" in cut.notes[0] and fix in cut.notes[0]


@pytest.mark.parametrize(
    "text, tokens",
    [
        (LONG, 15_000),
        ("यह एक लंबा वाक्य है " * 2000, 10_000),
        ("人工智能正在改变世界" * 2000, 8000),
        ("-" * 99_000, 1600),
    ],
    ids=["English", "Hindi", "Chinese", "a rule"],
)
async def test_a_thrifty_tokenizer_is_not_taken_for_a_cut(provider, text, tokens):
    provider.script = [completion("4", usage=(tokens, 5))]
    assert (await reply_of(member("ollama:a", base_url=provider.url), question(text))).text == "4"


@pytest.mark.parametrize("model", ["gpt-oss-20b", "deepseek-r1"])
def test_an_open_model_on_ones_own_server_is_not_charged_a_hosts_price(provider, model):
    assert member(model).price.output > 0
    assert member(model, base_url=provider.url).price is None
    assert member("gpt-4o", base_url=provider.url).price == member("gpt-4o").price  # that is a gateway


def test_ollama_is_known_by_its_port():
    assert member("deepseek-r1", base_url="http://localhost:11434").price.free
