import subprocess
import sys

import pytest

from tests.support.calls import member
from weighin.core import Agent, InputError
from weighin.providers import EMBEDDED_TEAM, PROVIDERS, enlist


@pytest.mark.parametrize(
    "field, value",
    [
        ("name", ""),
        ("name", "two\nlines"),
        ("base_url", "localhost:8000"),
        ("base_url", "http://host:port"),
        ("api_key_env", "sk-abc123"),
        ("group", 3),
        ("price", 1.5),
        ("price", {"input": 1}),
        ("price", {"input": 1, "output": float("nan")}),
        ("price", {"input": 1, "output": 1, "cahced": 1}),
        ("system", ["a"]),
        ("temperature", -1),
        ("max_tokens", True),
        ("settings", {"a": object()}),
        ("settings", {"stream": True}),
        ("context_tokens", 0),
        ("bid", "cheap"),
        ("concurrency", 1.5),
    ],
)
def test_a_bad_value_is_refused_by_name(field, value):
    with pytest.raises(InputError, match=field) as caught:
        Agent("gpt-4o-mini", **{field: value})
    assert "\n" not in str(caught.value) and "abc123" not in str(caught.value)


@pytest.mark.parametrize("model", [None, "", 3, "llama3.2", "gpt-oss:20b", "python:module", "recording:"])
def test_a_model_that_names_nothing_is_refused(model):
    with pytest.raises(InputError, match="model"):
        member(model)


def test_repr_leaves_out_the_credentials_in_a_url():
    agent = Agent("m", base_url="https://me:hunter2@example.com/v1?key=hunter2")
    assert repr(agent) == "Agent('m', base_url='https://example.com/v1')"


def test_names_are_made_unique_and_clones_share_a_group():
    agents = [
        Agent("gpt-4o-mini"),
        Agent("openai:gpt-4o-mini"),
        Agent("openrouter/openai/gpt-4o-mini"),
        Agent("ollama:llama3.2:1b", name="gpt-4o-mini-2", group="llama"),
        Agent(lambda prompt: "a"),
        Agent(lambda prompt: "b"),
    ]
    assert [(each.name, each.group) for each in enlist(agents)] == [
        ("gpt-4o-mini", "gpt-4o-mini"),
        ("gpt-4o-mini-3", "gpt-4o-mini"),
        ("openai/gpt-4o-mini", "gpt-4o-mini"),
        ("gpt-4o-mini-2", "llama"),
        ("function", "function"),
        ("function-2", "function-2"),
    ]


def test_a_name_given_twice_is_refused():
    with pytest.raises(InputError, match="2 agents are named 'a'"):
        enlist([Agent(str, name="a"), Agent(repr, name="a")])


@pytest.mark.parametrize("provider", [p for p in PROVIDERS.values() if p.api_key_env], ids=lambda p: p.name)
async def test_each_default_model_has_a_price_and_asks_for_its_own_key(provider, monkeypatch):
    monkeypatch.delenv(provider.api_key_env, raising=False)
    agent = member(f"{provider.name}:{provider.models[0]}")
    assert 0 < agent.price.input <= agent.price.output <= 5
    with pytest.raises(InputError, match=provider.api_key_env):
        await agent.prepare()


def test_models_on_ones_own_machine_are_free():
    agents = [*EMBEDDED_TEAM, Agent("ollama:llama3.2"), Agent("vllm/some/model"), Agent("./model.gguf")]
    assert all(each.price.free for each in enlist(agents))


def test_enlisting_imports_nothing_heavy():
    code = """
import sys
from weighin.core import Agent
from weighin.providers import EMBEDDED_TEAM, enlist
enlist([*EMBEDDED_TEAM, Agent("gpt-4o-mini")])
print(*{"openai", "pydantic_ai", "numpy", "genai_prices", "xllamacpp", "huggingface_hub"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.parametrize(
    "named, model",
    [
        ("openrouter:openai/gpt-4o", "gpt-4o"),
        ("gpt-4o", "gpt-4o"),
        ("./models/tiny.gguf", "tiny"),
        ("python:string:capwords", "python:string:capwords"),
        (str, None),
    ],
)
def test_a_model_is_the_same_whoever_hosts_it(named, model):
    assert enlist([Agent(named, name="a")])[0].model == model


@pytest.mark.parametrize("address", ["http://127.0.0.1:9/v1", "HTTPS://example.org/gpt-4o.gguf"])
def test_an_address_as_the_model_names_both_fixes(address):
    with pytest.raises(InputError, match=r"a2a:URL.*base_url"):
        enlist([Agent(address)])
