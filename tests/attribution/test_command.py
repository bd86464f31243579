import pytest

from tests.support.cli import weighin
from tests.support.debaters import Script
from weighin import Team


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A store with a debate and its introspection, whose agents are in no config."""
    folder, script = tmp_path_factory.mktemp("explain"), Script()
    agents = [script.persuader("p", 7), script.follower("f1", 5), script.follower("f2", 5)]
    with Team(agents, method="debate", store=folder / "weighin.db") as team:
        team.ask("What is 3 + 4?", format="math", id="q", truth=7)
        team.explain("q", "introspec")
    return folder


def test_it_shows_the_team_each_remaining_agent_and_the_cost(folder):
    lines = [
        " ".join(line.split())
        for line in weighin("explain", "q", "--by", "introspec", cwd=folder).out.splitlines()
    ]
    assert "p 7 5 +1.00 f1: 7 -> 5 (+1.00); f2: 7 -> 5 (+1.00)" in lines
    assert "f1 7 7 +0.00 unmoved" in lines
    assert lines[-1] == "no calls; with stored results, 6 calls, 600 tokens in and 60 out, cost $0.006"


def test_json_for_one_agent_by_vote(folder):
    [row] = weighin("explain", "q", "--agent", "f1", "--json", cwd=folder).rows
    assert (row["by"], [credit["name"] for credit in row["agents"]]) == ("vote", ["f1"])


def test_agents_that_left_the_config_are_named(folder):
    result = weighin("explain", "q", "--by", "exact", cwd=folder)
    assert (result.code, "'f1', 'f2', 'p' again" in result.err) == (2, True)


def test_a_missing_store_is_not_created(tmp_path):
    result = weighin("explain", "q", cwd=tmp_path)
    assert (result.code, "no decision with id 'q'" in result.err, list(tmp_path.iterdir())) == (2, True, [])
