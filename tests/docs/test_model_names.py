"""Each hosted model that the docs, the messages or `init` suggest has a price, so a budget accepts it."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.support.calls import member
from weighin.cli import app
from weighin.config import load_config
from weighin.providers import PROVIDERS, enlist
from weighin.providers.sdk import APIS

ROOT = Path(__file__).parents[2]
KEYED = [provider for provider in PROVIDERS.values() if provider.api_key_env]
_HOSTS = "|".join([*(provider.name for provider in KEYED), *APIS])
_NAME = re.compile(
    rf"""[`"' ]((?:(?:{_HOSTS}):[a-z]|gpt-\d|claude-[a-z]|gemini-\d|deepseek-[a-z])[\w.:/-]*\w)"""
)


def suggested_names():
    """Benchmarks name the models that were recorded, which may be gone."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *ROOT.glob("src/weighin/examples/*.toml")]
    sources = [
        ROOT / "src/weighin" / name for name in ("config.py", "team.py", "core/agent.py", "cli/init.py")
    ]
    lines = [line for path in pages + sources for line in path.read_text(encoding="utf-8").splitlines()]
    names = {name for line in lines if not re.search(r"\| [\d.]+ \|", line) for name in _NAME.findall(line)}
    return sorted(name for name in names if not name.endswith(":weighin"))  # a client's name for our server


def test_each_suggested_model_has_a_price():
    names = suggested_names()
    assert {"gpt-6-luna", "vertex:gemini-3.8-flash"} <= set(names)
    assert [name for name in names if not (price := member(name).price) or price.free] == []


def init(folder, monkeypatch, providers):
    for provider in KEYED:
        monkeypatch.setenv(provider.api_key_env, "fake" if provider in providers else "")
    assert CliRunner().invoke(app, ["init", "--config", str(folder / "team.toml")]).exit_code == 0
    return enlist(load_config(folder / "team.toml").agents)


@pytest.mark.parametrize("provider", KEYED, ids=lambda provider: provider.name)
def test_one_key_makes_a_team_of_different_priced_models(provider, tmp_path, monkeypatch):
    team = init(tmp_path, monkeypatch, [provider])
    assert len({each.group for each in team}) == len(provider.models) >= 2
    assert all(each.price.output > 0 for each in team)
    manual = (ROOT / "docs/cli.md").read_text(encoding="utf-8")
    assert all(f"{model}`" in manual for model in provider.models)


def test_many_keys_make_a_team_of_one_model_each(tmp_path, monkeypatch):
    assert [each.name for each in init(tmp_path, monkeypatch, KEYED)] == [each.name for each in KEYED]
