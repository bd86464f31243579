import asyncio
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select

from weighin import BudgetError, InputError, StoreError, Team
from weighin.methods import find_method
from weighin.store import learning
from weighin.store.database import Database
from weighin.store.history import Filter
from weighin.store.journal import Journal
from weighin.store.spending import TotalBudget
from weighin.store.tables import log, metadata, snapshots

SPLIT = {"a": "red", "b": "red", "c": "blue"}


@pytest.fixture
def database(store):
    with closing(Database(store)) as opened:
        yield opened


def reputations(team, **which):
    return {report.name: report.reputation for report in team.agents(**which)}


def fill(team, count, chance, prefix=""):
    for number in range(count):
        answers = {name: chance.choice(["red", "red", "blue", "green"]) for name in "abcd"}
        team.decide(f"q{number}", answers, id=f"{prefix}{number}", domain=chance.choice(["x", "y"]))
        if chance.random() < 0.3:
            team.feedback(f"{prefix}{chance.randint(0, number)}", chance.choice(["red", "blue"]))


def test_migrations_build_the_schema_that_the_code_uses(database):
    with database.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "weighin_version"})
        assert compare_metadata(context, metadata) == []


def test_a_store_from_a_later_version_is_refused_untouched(store, database):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE weighin_version SET version_num = '99'")
    with pytest.raises(StoreError, match=r"version 99.*upgrade weighin"):
        Database(store)


@pytest.mark.parametrize("change", [log.delete(), log.update().values(body="{}")])
def test_the_log_is_append_only(store, database, change):
    with Team(store=store) as team:
        team.decide("q", SPLIT)
    with pytest.raises(StoreError, match="append-only"), database.write() as connection:
        connection.execute(change)


def test_a_decision_comes_back_whole(store, database):
    awkward = "nul \0, half a pair \ud83d, quote ' and %"
    with Team(store=store, method="drf") as team:
        ratings = [{"rater": "a", "agent": "b", "score": 0.75}]
        decision = team.decide(awkward, SPLIT | {"d": awkward, "e": None}, ratings, id="7", truth="red")
    record = Journal(database, "default").history.find("7")
    assert record.decision == decision
    assert (record.round.task.prompt, record.round.ratings[0].score) == (awkward, 0.75)
    assert record.feedback.truth == "red"


def test_reputation_survives_a_restart_and_is_kept_per_team_method_and_domain(store):
    with Team(store=store, method="beta") as team:
        team.decide("q", SPLIT, domain="art", truth="blue")
    with Team(store=store, method="beta") as team:
        assert reputations(team, domain="art") == pytest.approx({"a": 1 / 3, "b": 1 / 3, "c": 2 / 3})
        assert set(reputations(team, domain="law").values()) == {0.5}
        assert set(reputations(team, method="majority").values()) == {0.5}
    with Team(store=store, method="beta", name="other") as team:
        assert set(reputations(team).values()) == {0.5}
        team.decide("q", SPLIT, id="theirs")
    with Team(store=store) as team, pytest.raises(InputError, match="no decision with id 'theirs'"):
        team.feedback("theirs", "red")


@pytest.mark.parametrize("method", ["auto", "drf", "minirep", "trueskill"])
def test_late_repeated_and_corrected_feedback_counts_once(store, method):
    with Team(store=store, method=method, name="prompt") as prompt, Team(store=store, method=method) as late:
        for number in range(15):
            prompt.decide(f"q{number}", SPLIT, truth="blue" if number == 2 else None)
            late.decide(f"q{number}", SPLIT, id=str(number))
        guessed = reputations(late)
        for truth in ("blue", "red", "blue", "blue"):
            late.feedback("2", truth)
        assert reputations(late) == reputations(prompt) != guessed


def test_feedback_leaves_the_past_decision_as_it_was(store, database):
    with Team(store=store) as team:
        decision = team.decide("q", SPLIT)
        team.feedback(decision.id, "blue")
    assert Journal(database, "default").history.find(decision.id).decision == decision


@pytest.mark.parametrize("method", ["auto", "drf"])
def test_live_restored_and_rebuilt_states_are_equal(store, database, method, monkeypatch):
    monkeypatch.setattr(learning, "HORIZON", 30)
    monkeypatch.setattr(learning, "_SETTLE_EVERY", 20)
    with Team(store=store, method=method) as team:
        fill(team, 130, Random(1))
        live = team._team.journal.state(find_method(method))
    with database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(snapshots)) > 0
    journal = Journal(database, "default")
    assert live == journal.state(find_method(method)) == journal.rebuild(find_method(method))


def test_relearning_makes_feedback_on_settled_decisions_exact(store, database, monkeypatch):
    monkeypatch.setattr(learning, "HORIZON", 10)
    monkeypatch.setattr(learning, "_SETTLE_EVERY", 10)
    beta, journal = find_method("beta"), Journal(database, "default")
    with Team(store=store, method="beta", name="prompt") as prompt, Team(store=store, method="beta") as late:
        for number in range(30):
            prompt.decide("q", SPLIT, truth="blue" if number == 0 else None)
            late.decide("q", SPLIT, id=str(number))
        late.feedback("0", "blue")
        assert reputations(late) != reputations(prompt)
        journal.relearn_if_settled(beta, journal.history.find("0"))
        assert reputations(late) == reputations(prompt)
    assert journal.rebuild(beta) == journal.state(beta)


def test_the_state_of_the_time_ignores_later_feedback(store, database):
    beta, journal = find_method("beta"), Journal(database, "default")
    with Team(store=store, method="beta") as team:
        team.decide("q", SPLIT, id="first")
        then = journal.state(beta)
        team.decide("q", SPLIT, id="second")
        team.feedback("first", "blue")
    state = journal.state_before(beta, journal.history.find("second"))
    assert state == then != journal.state(beta)


def test_processes_share_a_new_store(store):
    script = (
        "import sys; from weighin import Team; team = Team(store=sys.argv[1], method='beta')\n"
        f"for n in range(60): team.feedback(team.decide('q', {SPLIT}).id, 'blue')"
    )
    processes = [subprocess.Popen([sys.executable, "-c", script, store]) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    with Team(store=store, method="beta") as team:
        assert reputations(team) == pytest.approx({"a": 1 / 122, "b": 1 / 122, "c": 121 / 122})


def test_history_is_searched_as_text_and_reviewed_least_certain_first(store, database):
    with Team(store=store, method="majority") as team:
        team.decide("100% Sure", {"a": "x", "b": "x"}, id="sure")
        team.decide("split", SPLIT, id="split")
        team.decide("done", SPLIT, id="done", truth="red")
    history = Journal(database, "default").history

    def ids(**filter):
        return [record.decision.id for record in history.page(Filter(**filter), 10)]

    assert ids() == ["done", "split", "sure"]
    assert ids(search="%") == ids(search="SURE 100") == ["sure"]
    assert ids(unreviewed=True) == ["split", "sure"]
    assert history.count(Filter(search="' OR 1=1 --")) == 0


async def test_a_reservation_waits_for_calls_in_flight_and_is_refused_only_when_spent(database):
    first, second = (TotalBudget(database, "team", 1.0, timeout=60) for _ in range(2))
    settle = await first.reserve(0.8)
    waiting = asyncio.create_task(second.reserve(0.8))
    await asyncio.sleep(0.05)
    assert not waiting.done()
    await settle(0.1)
    await (await waiting)(0.5)
    with pytest.raises(BudgetError, match=r"\$0.40 left"):
        await first.reserve(0.8)


async def test_a_dead_processs_reservation_counts_as_spent_until_it_is_settled(database):
    settle = await TotalBudget(database, "team", 1.0, timeout=-60).reserve(0.6)
    budget = TotalBudget(database, "team", 1.0, timeout=60)
    with pytest.raises(BudgetError):
        await budget.reserve(0.6)
    assert budget.spent() == pytest.approx(0.6)
    await settle(0.1)
    assert budget.spent() == pytest.approx(0.1)


def test_a_file_that_is_no_store_is_named_and_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes " * 200)
    with pytest.raises(StoreError, match=r"notes\.txt.*not a database"):
        Database(str(path))
    assert path.read_text() == "my notes " * 200


@pytest.mark.parametrize(
    "address", ["mysql://me:hunter2@127.0.0.1/x", "postgresql://me:hunter2@127.0.0.1:x/y"]
)
def test_a_bad_address_does_not_show_its_password(address):
    with pytest.raises(InputError, match="sqlite:///FILE") as raised:
        Database(address)
    assert "hunter2" not in str(raised.value)
