"""What earlier releases stored opens whole."""

from contextlib import closing

import pytest

from tests.compatibility.specimen import BATCH, DECISIONS, FEE, FIXED_METHODS, STORES, team_on
from tests.support.server import server_thread
from weighin import Agent, BudgetError
from weighin.batch import jobs
from weighin.config import Config
from weighin.store.database import Database
from weighin.store.reader import Filter, LogReader
from weighin.store.tables import VERSION


@pytest.fixture(params=sorted(path.stem for path in STORES.glob("*.sql")))
def old(request, restore):
    return restore(STORES / f"{request.param}.sql")


def within(found, expected):
    """`found`, less any fields that were added since."""
    if isinstance(expected, dict):
        return {name: within(found[name], value) for name, value in expected.items()}
    if isinstance(expected, list):
        return [within(*pair) for pair in zip(found, expected, strict=True)]
    return found


def test_this_schema_has_a_specimen():
    assert {path.stem for path in STORES.glob(f"v{VERSION}-*.sql")} == {
        f"v{VERSION}-sqlite",
        f"v{VERSION}-postgresql",
    }


def test_decisions_and_feedback_are_whole(old):
    address, expected = old
    with closing(Database(address)) as database:
        records = {id: LogReader(database, "default").find(id) for id in DECISIONS}
    found = {id: record.decision.to_dict() for id, record in records.items()}
    assert within(found, expected["decisions"]) == expected["decisions"]
    assert (records["drf"].feedback.truth, records["minirep"].feedback.thumbs) == ("B", "down")
    assert len(records["debate"].round.layers) == 2
    assert records["drf"].round.ratings[0].score == 0.1


def test_reputation_is_kept_and_goes_on(old):
    address, expected = old
    with team_on(address, []) as team:
        for method in FIXED_METHODS:
            found = {each.name: each.reputation for each in team.agents(method=method)}
            assert found == pytest.approx(expected["reputations"][method])
        assert team.agents(method="auto")[-1].name == "ç"
        team.feedback("auto", "Oslo")
        assert team.agents(method="auto")[0].name == "ç"


@pytest.mark.parametrize("specimen", sorted(STORES.glob("v[!1]-*.sql")), ids=lambda path: path.stem)
def test_renames_retractions_and_erasures_hold(restore, specimen):
    address, expected = restore(specimen)
    with team_on(address, [], name="eventful") as team:
        assert within(team.export(), expected["eventful"]["rows"]) == expected["eventful"]["rows"]
        found = {each.name: each.reputation for each in team.agents()}
        assert found == pytest.approx(expected["eventful"]["reputations"])
        assert team.forget(user="ann") == 1


@pytest.mark.parametrize("specimen", sorted(STORES.glob("v[!12]-*.sql")), ids=lambda path: path.stem)
def test_an_audit_holds(restore, specimen):
    address, expected = restore(specimen)
    with team_on(address, [], name="audited") as team:
        assert within(team.export(max_error=0.5), expected["audited"]) == expected["audited"]
        assert team.audit(max_error=0.5)["accepted"] == 4


@pytest.mark.parametrize("specimen", sorted(STORES.glob("v[!123]-*.sql")), ids=lambda path: path.stem)
def test_keys_still_open_their_team_or_stay_revoked(restore, specimen):
    address, expected = restore(specimen)
    agents = (Agent(str),)
    with server_thread(agents, store=address, teams=[Config(agents, name="eventful")]) as server:
        replies = {
            name: server.http.get("/v1/decisions/kept", headers={"x-api-key": secret}).status_code
            for name, secret in expected["keys"].items()
        }
    assert replies == {"kept": 200, "revoked": 401}


def test_a_row_whose_fingerprint_held_its_threshold_is_not_asked_again(tmp_path, monkeypatch):
    store, dials = str(tmp_path / "weighin.db"), jobs._dials
    with monkeypatch.context() as earlier, team_on(store, [], min_confidence=0.9) as team:
        earlier.setattr(jobs, "_dials", lambda options, _: dials(options, options.min_confidence))
        team.run(BATCH)
    for threshold, answer in ((0.9, None), (0.5, "42")):
        with team_on(store, calls := [], min_confidence=threshold) as team:
            assert ([each.answer for each in team.run(BATCH)], calls) == ([answer] * 3, [])


def test_nothing_is_paid_for_twice(old):
    address, expected = old
    with team_on(address, calls := [], budget=9.5 * FEE) as team:
        credits = team.explain("debate", "introspec").to_dict()["agents"]
        assert within(credits, expected["credits"]) == expected["credits"]
        assert [each.answer for each in team.run(BATCH)] == ["42"] * 3
        assert [task for _, task in calls] == ["row-2"]
        with pytest.raises(BudgetError):
            team.ask("What is 1 + 41?")


def test_old_decisions_are_searched_and_filtered(old):
    with closing(Database(old[0])) as database:
        reader = LogReader(database, "default")
        assert reader.count(Filter('"which is swiss" oslo')) == 3
        statuses = {"wrong": ["minirep"], "degraded": ["json"]}
        assert {each: [r.id for r in reader.page(Filter(status=each), 9)] for each in statuses} == statuses
