import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.stores import SPLIT, record_in, reputations
from weighin import InputError, StoreError, Team
from weighin.store.database import Database
from weighin.store.reader import Filter, LogReader
from weighin.store.tables import events, metadata


@pytest.fixture
def database(store):
    with closing(Database(store)) as opened:
        yield opened


def is_declared(name, *_):
    """The full-text index is not, since it differs by database."""
    return not (name or "").startswith("search_")


def test_migrations_build_the_schema_that_the_code_uses(database):
    with database.read() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": "weighin_version", "include_name": is_declared}
        )
        assert compare_metadata(context, metadata) == []


def test_a_store_from_a_later_version_is_refused_untouched(store, database):
    with database.write() as transaction:
        transaction.connection.exec_driver_sql("UPDATE weighin_version SET version_num = '99'")
    with pytest.raises(StoreError, match=r"version 99.*upgrade weighin"):
        Database(store)


@pytest.mark.parametrize("change", [events.delete(), events.update().values(body="{}")])
def test_the_log_is_append_only(store, database, change):
    with Team(store=store) as team:
        team.decide("q", SPLIT)
    with pytest.raises(StoreError, match="append-only"), database.write() as transaction:
        transaction.connection.execute(change)


def test_a_decision_comes_back_whole(store):
    awkward = "nul \0, half a pair \ud83d, quote ' and %"
    with Team(store=store, method="drf") as team:
        ratings = [{"rater": "a", "agent": "b", "score": 0.75}]
        decision = team.decide(
            awkward,
            SPLIT | {"d": awkward, "e": None},
            ratings,
            id="7",
            truth="red",
            user=awkward,
            metadata={awkward: [1]},
        )
        record = record_in(team, "7")
    assert record.decision.to_dict() == decision.to_dict()
    assert (decision.user, decision.metadata) == (awkward, {awkward: [1]})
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


def test_a_ref_tells_apart_rows_with_one_id(store):
    with Team([lambda prompt: "Answer: 4"], store=store, method="majority") as team:
        first, second = (team.run([{"id": "1", "prompt": f"{n} + 2?"}])[0] for n in (2, 3))
        team.feedback(first.ref, "4")
        assert first.ref != second.ref == record_in(team, "1").ref
        assert (record_in(team, first.ref).feedback.truth, record_in(team, second.ref).feedback) == (
            "4",
            None,
        )


def test_an_abstention_keeps_its_suggestion(store):
    with Team(store=store, method="majority") as team:
        held_back, given = team.decide("q", SPLIT, min_confidence=0.9), team.decide("q", SPLIT)
        assert (held_back.answer, given.suggestion) == (None, None)
        assert record_in(team, held_back.ref).decision.suggestion == {"answer": "red", "confidence": 2 / 3}


def test_a_rerun_supersedes_a_failed_try_and_keeps_what_a_person_said_of_it(store):
    replies = iter([None, None, "Answer: 5"])
    with Team([lambda prompt: next(replies)], store=store, method="majority") as team:
        tries = [team.run(["2 + 2?"])[0] for _ in range(2)]
        team.feedback(tries[0].ref, "4")
        [rerun] = team.run(["2 + 2?"])
        assert [(row["ref"], row["answer"], row["final"]) for row in team.export()] == [(rerun.ref, "5", "4")]
        assert {record_in(team, each.ref).ref for each in tries} == {rerun.ref}
        assert team._team.log.reader.count(Filter()) == 1


def test_a_reader_holds_up_no_decision(store):
    with Team(store=store) as team:
        team.decide("q", SPLIT)
        with team._team.log.database.read() as connection:
            unread = connection.execute(events.select())
            assert team.decide("q", SPLIT, truth="red").answer == "red"
            unread.close()


def test_processes_share_a_new_store(store):
    script = (
        "import sys; from weighin import Team; team = Team(store=sys.argv[1], method='beta')\n"
        f"for n in range(60): team.feedback(team.decide('q', {SPLIT}).id, 'blue')"
    )
    processes = [subprocess.Popen([sys.executable, "-c", script, store]) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    with Team(store=store, method="beta") as team:
        assert reputations(team) == pytest.approx({"a": 1 / 122, "b": 1 / 122, "c": 121 / 122})


def test_the_log_is_searched_as_text_and_reviewed_least_certain_first(store, database):
    with Team(store=store, method="majority") as team:
        team.decide("100% Sure", {"a": "x", "b": "x"}, id="sure")
        team.decide("split", SPLIT, id="split")
        team.decide("done", SPLIT, id="done", truth="red")
    reader = LogReader(database, "default")

    def ids(**filter):
        return [record.decision.id for record in reader.page(Filter(**filter), 10)]

    assert ids() == ["done", "split", "sure"]
    assert ids(search="%") == ids(search="SURE 100") == ["sure"]
    assert (ids(search=reader.find("split").ref), ids(search="ref_")) == (["split"], [])
    assert ids(unreviewed=True) == ["split", "sure"]
    assert reader.count(Filter(search="' OR 1=1 --")) == 0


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
