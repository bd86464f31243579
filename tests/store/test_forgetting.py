import json
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import pytest

from tests.support.cli import weighin
from tests.support.debaters import Script
from tests.support.server import wait_until
from tests.support.stores import SPLIT, record_in, reputation_in, reputations, states_agree
from weighin import Agent, BudgetError, InputError, Team
from weighin.engine.memory import learn
from weighin.methods import PRESETS, find_method
from weighin.plugins import Method, Standing, Weighing
from weighin.store.tables import metadata

SECRET = "zanzibar"


def holds(team, word):
    """Whether any table has the word, or any byte of a SQLite store's files."""
    log = team._team.log
    log.commits.drain()
    with log.database.read() as connection:
        found = [
            repr(connection.execute(table.select()).all()).encode() for table in metadata.tables.values()
        ]
        index = "search_terms" if log.database.is_sqlite else "search_index"
        found.append(repr(connection.exec_driver_sql(f"SELECT * FROM {index}").all()).encode())
    if log.database.is_sqlite:
        path = Path(log.database.label)
        found += [file.read_bytes() for file in path.parent.glob(f"{path.name}*")]
    return any(word.encode() in each.lower() for each in found)


def test_the_text_is_nowhere_and_reputation_is_the_same(store):
    script = Script()
    agents = [script.persuader("a", SECRET), script.follower("b", f"{SECRET}s"), script.bystander("c", "no")]
    with Team(agents, store=store, method="debate") as team:
        for number in range(120):
            mine = number % 3 == 0
            word = SECRET if mine else "harmless"
            row = {
                "prompt": f"{word} " * number * 9 + "?",
                "answers": {"a": word, "b": f"{word}s", "c": word},
            }
            about = {"user": f"{word}@example.com", "metadata": {word: word}, "truth": word}
            team.decide(row, method="auto", **about)
        [asked] = team.run(
            [{"prompt": f"Where is {SECRET}?", "user": f"{SECRET}@example.com", "note": SECRET}]
        )
        team.feedback(asked.id, f"{SECRET} town")
        team.feedback(asked.id, SECRET)
        team.explain(asked.id, "introspec")
    # Neither an explanation nor a row that the budget cut short may leave its replies.
    with Team(agents, store=store, method="debate", budget=0.0025) as team, suppress(BudgetError):
        team.explain(asked.id, "exact")
    with Team(agents, store=store, method="debate", budget=0.0045) as team, suppress(BudgetError):
        team.run([{"prompt": "And now?", "user": f"{SECRET}@example.com"}])
    with Team(store=store) as team:
        before = {method: reputation_in(team, method).exact().state for method in ("auto", "debate")}
        assert holds(team, SECRET)
        assert team.forget(user=f"{SECRET}@example.com") == 41
        assert not holds(team, SECRET)
        assert holds(team, "harmless") and len(team.export()) == 80
        assert {method: reputation_in(team, method).rebuild() for method in before} == before


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_learns_the_same_from_a_skeleton(name):
    chance, method, state = Random(name), find_method(name), {}
    with Team(method=name) as team:
        for number in range(30):
            labels = [", ".join(chance.sample("wxyz", chance.randint(1, 2))) for _ in range(3)]
            answers = {
                f"agent {n}": chance.choice([*labels, "", "?"]) for n in range(chance.choice([2, 4, 10]))
            }
            ratings = [{"rater": "agent 0", "agent": each, "score": chance.random()} for each in answers]
            asked = {
                "format": chance.choice(["labels", "choice"]),
                "choices": list("wxyz"),
                "id": str(number),
            }
            team.decide(f"q{number}", answers, ratings, truth=chance.choice([None, "w"]), **asked)
            state = learn(method, state, record_in(team, str(number)))
        team.forget(before="2999-01-01")
        assert reputation_in(team, name).rebuild() == state != {}


def test_a_plug_ins_saved_state_is_dropped_since_it_may_hold_text(store):
    class Hoarder:
        def weigh(self, state, round):
            return Weighing(dict.fromkeys(round.votes, 1.0))

        def learn(self, state, round, truth):
            return {"first": round.task.prompt, **state}

        def standing(self, state, agent, domain):
            return Standing(0.5)

    with Team(store=store, method=Method(Hoarder(), name="hoarder")) as team:
        for number in range(210):
            team.decide("q" if number else SECRET, SPLIT, choices=["red", "blue"], id=str(number))
            if number == 105:
                assert holds(team, SECRET)
                team.forget("0")
        assert not holds(team, SECRET)


def test_what_is_forgotten_says_so_and_may_be_asked_again(store):
    with Team([lambda prompt: "Answer: 4"], store=store, method="majority") as team:
        rows = [[{"id": "1", "prompt": prompt}] for prompt in ("2 + 2?", "1 + 3?", "4 + 0?")]
        first, *_ = (team.run(each)[0] for each in rows)
        assert (team.forget(first.ref), team.forget("1"), team.forget("1")) == (1, 2, 0)
        assert record_in(team, first.ref).decision.notes == ("its text was erased",)
        for attempt in (lambda: team.feedback("1", "4"), lambda: team.explain("1")):
            with pytest.raises(InputError, match="was erased"):
                attempt()
        assert team.export() == []
        assert team.run(rows[0])[0].answer == "4"


def test_a_failed_try_goes_with_its_rerun(store):
    replies = iter([None, "Answer: 4"])
    with Team([Agent(lambda prompt: next(replies))], store=store) as team:
        _, rerun = (team.run([SECRET])[0] for _ in range(2))
        team.forget(rerun.ref)
        assert not holds(team, SECRET)


def test_forgetting_by_date_spares_later_decisions_and_other_teams(store):
    with Team(store=store) as team, Team(store=store, name="other") as other:
        for each in (team, other):
            each.decide("old", SPLIT)
        then = datetime.now(UTC)
        team.decide("new", SPLIT)
        assert team.forget(before=then) == 1
        assert [[row["prompt"] for row in each.export()] for each in (team, other)] == [["new"], ["old"]]


@pytest.mark.parametrize("given", [{}, {"id": "1", "user": "u"}, {"user": ""}, {"before": "01/02/2026"}])
def test_an_unclear_request_erases_nothing(given):
    with Team() as team:
        team.decide("q", SPLIT, id="1", user="u")
        with pytest.raises(InputError, match=r"exactly one|like 2026"):
            team.forget(**given)
        assert len(team.export()) == 1


def test_retain_days_erases_by_age_at_the_start_and_while_running(store, monkeypatch):
    with Team(store=store) as team:
        with monkeypatch.context() as earlier:
            earlier.setattr(time, "time", lambda now=time.time: now() - 31 * 86_400)
            team.decide(SECRET, SPLIT)
        team.decide("recent", SPLIT)
        before = reputations(team)
    with Team(store=store, retain_days=30) as team:
        assert [row["prompt"] for row in team.export()] == ["recent"]
        assert not holds(team, SECRET)
        assert reputations(team) == before
    with Team(store=store, retain_days=0.2 / 86_400) as team:
        team.decide("brief", SPLIT)
        wait_until(lambda: not team.export())
        assert states_agree(team, "auto")


def test_the_command_finds_a_files_user_column(tmp_path):
    rows = [{"prompt": word, "answers": SPLIT, "user": user} for word, user in ((SECRET, 7), ("kept", 8))]
    decided = weighin(
        "decide", "-", "--store", "s.db", "--json", cwd=tmp_path, input="\n".join(map(json.dumps, rows))
    )
    assert [row["user"] for row in decided.rows] == [7, 8]
    assert weighin("forget", "--user", 7, "--store", "s.db", "--json", cwd=tmp_path).rows == [
        {"forgotten": 1}
    ]
    assert SECRET.encode() not in (tmp_path / "s.db").read_bytes()


@pytest.mark.parametrize("user", ["ann", "bob"])
def test_a_row_that_two_users_sent_is_the_later_ones_and_either_can_have_it_erased(store, user):
    with Team([lambda prompt: "4"], store=store) as team:
        for name in (None, "ann", " bob "):
            [decision] = team.run([{"prompt": SECRET, "user": name, "metadata": [name]}])
        assert (decision.user, record_in(team, decision.ref).metadata) == ("bob", [" bob "])
        assert team.forget(user=user) == 1
        assert not holds(team, SECRET)


def test_a_ref_takes_its_rows_other_decisions_with_it(store):
    refs = []
    for method, reply in (("beta", None), ("beta", "4"), ("majority", "4")):
        with Team([lambda prompt, reply=reply: reply], store=store, method=method) as team:
            refs.append(team.run([SECRET, "kept"])[0].ref)
    with Team(store=store) as team:
        assert team.forget(refs[0]) == 2
        assert not holds(team, SECRET) and holds(team, "kept")
