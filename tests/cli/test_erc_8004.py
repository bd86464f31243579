"""`weighin agents --erc-8004`"""

import json
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from tests.support.server import write_config
from weighin import Agent, InputError, Team
from weighin.cli import app

CONTRACT, CLIENT = "0x" + "aB" * 20, "0x" + "12" * 20
REGISTRY = f"eip155:8453:{CONTRACT}"


def seated(name, id=None, host="agent.example", **entry):
    table = {"model": f"a2a:https://{host}/{id}", "name": name}
    return table if id is None else table | {"erc_8004": {"registry": REGISTRY, "id": id, **entry}}


def run(*flags):
    return CliRunner().invoke(app, ["agents", *flags], catch_exceptions=False).output


@pytest.fixture
def reputations(tmp_path, monkeypatch):
    """The answers are given, so no agent is called."""
    monkeypatch.chdir(tmp_path)
    agents = [seated("../good", 0), seated("bad", 7, "localhost"), seated("plain"), seated("new", 8)]
    with Team.from_config(write_config(tmp_path, agents)) as team:
        for _ in range(5):
            answers = {"../good": "4", "bad": "5", "plain": "4"}
            team.decide("A secret: 2 + 2?", answers, format="math", truth=4, domain="secret", user="secret")
        return {report.name: report.reputation for report in team.agents()}


def test_a_file_for_each_registered_agent_with_a_record(reputations, tmp_path):
    said = run("--erc-8004", "--client", CLIENT)
    assert "plain: skipped, since its table has no erc_8004" in said
    assert "new: skipped, since it has not been asked by auto" in said
    files = sorted((tmp_path / "erc-8004").iterdir())
    assert [file.name for file in files] == [f"eip155-8453-{CONTRACT.lower()}-{id}.json" for id in (0, 7)]
    good, bad = (json.loads(file.read_text()) for file in files)
    assert (datetime.now(UTC) - datetime.fromisoformat(good.pop("createdAt"))).total_seconds() < 60
    assert good == {
        "agentRegistry": REGISTRY,
        "agentId": 0,
        "clientAddress": f"eip155:8453:{CLIENT}",
        "value": round(reputations["../good"] * 10_000),
        "valueDecimals": 2,
        "tag1": "reputation",
        "tag2": "weighin/auto",
        "endpoint": "https://agent.example/0",
        "weighin": {"questions": 5},
    }
    assert bad["value"] < good["value"] and "endpoint" not in bad and "secret" not in str(bad)


def test_a_folder_a_domain_and_a_client_in_the_table(reputations, tmp_path):
    write_config(tmp_path, [seated("bad", 7, client=CLIENT)])
    assert json.loads(run("--erc-8004", "--domain", "law", "--json"))["file"] is None
    assert not (tmp_path / "erc-8004").exists()
    file = json.loads(run("--erc-8004", "--domain", "secret", "--output", "a/b", "--json"))["file"]
    assert json.loads((tmp_path / file).read_text())["weighin"] == {"questions": 5, "domain": "secret"}
    with pytest.raises(InputError, match=r"cannot write.*--output"):
        run("--erc-8004", "--output", "weighin.toml")


@pytest.mark.parametrize(
    ("agents", "flags", "cause"),
    [
        ([seated("a")], ["--erc-8004"], "no agent has a registry and an id"),
        ([seated("a", 1)], ["--erc-8004"], "pass --client"),
        ([seated("a", 1)], ["--erc-8004", "--client", "0x" + "1" * 64], "not a key"),
        ([seated("a", 1), seated("b", 1)], ["--erc-8004", "--client", CLIENT], "same registry and id"),
        ([seated("a", 1)], ["--client", CLIENT], "go with --erc-8004"),
    ],
)
def test_a_mistake_names_its_fix(tmp_path, monkeypatch, agents, flags, cause):
    monkeypatch.chdir(tmp_path)
    write_config(tmp_path, agents)
    with pytest.raises(InputError, match=cause):
        run(*flags)


@pytest.mark.parametrize(
    "change",
    [
        {"registry": CONTRACT},
        {"registry": f"../{REGISTRY}"},
        {"id": "1"},
        {"id": -1},
        {"id": True},
        {"chain": 1},
        {"client": "0x" + "9" * 64},
    ],
)
def test_a_bad_entry_is_refused_without_being_shown(change):
    with pytest.raises(InputError, match="eip155:CHAIN:ADDRESS") as refused:
        Agent("gpt-6-luna", erc_8004={"registry": REGISTRY, "id": 1} | change)
    assert "999" not in str(refused.value)
