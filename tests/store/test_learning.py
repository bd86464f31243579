"""Reputation is a fold over the decisions, each with the latest feedback on it, whatever came between."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

import pytest
from sqlalchemy import func, select

from tests.support.provider import FakeProvider
from tests.support.server import wait_until
from tests.support.stores import SPLIT, record_in, reputation_in, reputations, states_agree
from weighin import Agent, InputError, Team
from weighin.plugins import Method, Standing, Weighing, variant
from weighin.store import log, snapshots, tables

CHOICES = ["red", "blue"]


@dataclass(frozen=True)
class Diary:
    """Its state shows exactly what it was taught, and in what order."""

    def weigh(self, state, round):
        return Weighing(dict.fromkeys(round.votes, 1.0))

    def learn(self, state, round, truth):
        return {"taught": [*state.get("taught", []), [round.task.prompt, truth and truth.grades["A"]]]}

    def standing(self, state, agent, domain):
        return Standing(0.5)


DIARY = Method(Diary(), name="diary")


def decide(team, number, **more):
    return team.decide(str(number), SPLIT, choices=CHOICES, id=str(number), **more)


@pytest.fixture
def short_memory(monkeypatch):
    monkeypatch.setattr(log, "HORIZON", 15)
    monkeypatch.setattr(snapshots, "_SPACING", 7)
    monkeypatch.setattr(snapshots, "MOST", 5)


@pytest.mark.parametrize("seed", range(4))
def test_only_the_latest_feedback_counts_through_restarts_and_other_processes(tmp_path, short_memory, seed):
    chance, grades, then, own, corrected = Random(seed), {}, {}, set(), set()
    teams = [Team(store=tmp_path / "store.db", method=DIARY) for _ in range(2)]

    def expected():
        return [[str(number), grade] for number, grade in grades.items()]

    for _ in range(150):
        team, action = chance.choice(teams), chance.random()
        if action < 0.55 or not grades:
            then[len(grades)], truth = expected(), chance.choice([None, None, "red"])
            decide(team, len(grades), truth=truth)
            own |= {len(grades)} if truth else set()
            grades[len(grades)] = truth and 1.0
        elif action < 0.85:
            number, truth = chance.choice(list(grades)), chance.choice([*CHOICES, None])
            team.feedback(str(number), truth, retract=truth is None)
            uncovered = truth is None and number in corrected and number in own
            grades[number] = 1.0 if uncovered else truth and float(truth == "red")
            if truth is None and not uncovered:
                own.discard(number)
            corrected = corrected | {number} if truth else corrected - {number}
        elif action < 0.92:
            team.close()
        else:
            assert reputation_in(team, DIARY).exact().state["general"]["taught"] == expected()
    for team in teams:
        assert reputation_in(team, DIARY).exact().state["general"]["taught"] == expected()
        assert states_agree(team, DIARY)
    for number, taught in then.items():
        state = reputation_in(team, DIARY).state_at(record_in(team, str(number)).seen)
        assert state.get("general", {}).get("taught", []) == taught


@pytest.mark.parametrize("method", ["auto", "drf", "minirep", "trueskill"])
def test_corrected_feedback_on_an_old_decision_is_as_if_it_had_come_with_it(store, short_memory, method):
    with Team(store=store, method=method, name="prompt") as prompt, Team(store=store, method=method) as late:
        for number in range(25):
            decide(prompt, number, truth="blue" if number == 2 else None)
            decide(late, number)
            if number == 2:
                late.feedback("2", "red")
        guessed = reputations(late)
        late.feedback("2", "blue")
        assert reputations(late) == reputations(prompt) != guessed


def test_feedback_that_is_taken_back_leaves_no_trace(store):
    with Team(store=store) as team:
        decision, before = decide(team, 1), reputations(team)
        team.feedback("1", "blue")
        assert reputations(team) != before
        assert record_in(team, "1").decision == decision
        team.feedback("1", retract=True)
        assert (reputations(team), team.export()[0]["source"]) == (before, "team")
        with pytest.raises(InputError, match="only retract"):
            team.feedback("1", "blue", retract=True)


def test_a_decision_does_not_wait_for_very_late_feedback(tmp_path, short_memory):
    relearning, may_go_on = threading.Event(), threading.Event()

    class Slow(Diary):
        def learn(self, state, round, truth):
            if truth:
                relearning.set()
                assert may_go_on.wait(60)
            return super().learn(state, round, truth)

    with Team(store=tmp_path / "store.db", method=(slow := Method(Slow(), name="slow"))) as team:
        for number in range(30):
            decide(team, number)
        team.feedback("0", "red")
        decide(team, 30)
        assert relearning.wait(60)
        decide(team, 31)
        may_go_on.set()
        wait_until(lambda: not reputation_in(team, slow).behind)
        taught = reputation_in(team, slow).recall().state["general"]["taught"]
    assert (taught[0], len(taught)) == (["0", 1.0], 32)


def test_a_rows_truth_follows_its_file_and_never_undoes_a_correction(store):
    with Team([lambda prompt: "Answer: 1"], store=store, method="majority") as team:

        def run(truth):
            team.run([{"id": "x", "prompt": "Sum?", "format": "math", "truth": truth}])
            return team.export()[0]["final"]

        assert [run(truth) for truth in "121"] == list("121")
        team.feedback("x", "3")
        assert [run(truth) for truth in "131"] == list("331")
        team.feedback("x", "4")
        team.feedback("x", retract=True)
        assert team.export()[0]["final"] == "1"
        team.feedback("x", retract=True)
        run("1")
        assert team.export()[0]["source"] == "team"


def test_two_variants_under_one_name_each_learn_in_their_own_way(store, short_memory):
    timid, bold = (variant("drf", "mine", rise=rise) for rise in (0.01, 0.5))
    with Team(store=store) as team:
        for method in (timid, bold):
            for number in range(10):
                last = decide(team, number, method=method, truth="red")
            assert last.agents[0].reputation == pytest.approx(
                1 - 0.5 * (0.99**10 if method is timid else 0.5**20)
            )
    with Team(store=store) as team:
        assert states_agree(team, timid) and states_agree(team, bold)


def test_snapshots_stay_bounded_with_a_domain_for_each_customer(tmp_path, short_memory, monkeypatch):
    monkeypatch.setattr(snapshots, "MOST_BYTES", 40_000)
    monkeypatch.setattr(snapshots, "_BYTES_A_DECISION", 200)
    written, save = [], snapshots.to_json
    monkeypatch.setattr(snapshots, "to_json", lambda value: written.append(text := save(value)) or text)
    with Team(store=tmp_path / "store.db", method="beta") as team:
        for number in range(400):
            decide(team, number, domain=f"customer {number}")
        with team._team.log.database.read() as connection:
            count, size = connection.execute(select(func.count(), func.sum(tables.snapshots.c.size))).one()
    assert count == 2 or (count <= 5 and size <= 40_000)
    assert 0 < sum(map(len, written)) < 400 * 2 * 200


class TestNames:
    def test_a_renamed_agent_keeps_its_history(self, store):
        with Team(store=store) as team:
            for method in ("auto", "beta"):
                for number in range(5):
                    decide(team, number, truth="blue", method=method)
            before = {method: reputations(team, method=method) for method in ("auto", "beta")}
            team.rename("c", "d")
            for method, known in before.items():
                known["d"] = known.pop("c")
                assert reputations(team, method=method) == pytest.approx(known)
            assert [each.name for each in team.explain("4").agents] == ["a", "b", "d"]
            assert (team.agents()[0].asked, team.agents()[0].worth.decisions) == (5, 5)
            assert team.decide("q", {"c": "red", "d": "blue"}, choices=CHOICES).answer == "B"
            with pytest.raises(InputError, match="unknown agent 'e'"):
                team.rename("e", "f")

    def test_an_agent_with_another_model_starts_anew_until_it_changes_back(self, store, caplog):
        def team_with(model):
            agents = [
                Agent(each, name=name, base_url=provider.url) for name, each in (("a", model), ("b", "y"))
            ]
            return Team(agents, store=store, method="beta")

        with FakeProvider("Answer: 4") as provider:
            with team_with("old") as team:
                for _ in range(8):
                    team.ask("2 + 2?", format="math", truth="4")
            with team_with("new") as team:
                assert reputations(team) == {"a": 0.5, "b": 0.9}
                decision = team.ask("2 + 2?", format="math", truth="4")
                assert "a was old and is now new" in decision.notes[0] and decision.notes[0] in caplog.text
                assert reputations(team) == pytest.approx({"a": 2 / 3, "a (old)": 0.9, "b": 10 / 11})
                assert "changed from old" in team.agents()[-1].warnings[0]
            with team_with("old") as team:
                team.ask("2 + 2?", format="math", truth="4")
                assert reputations(team)["a"] == pytest.approx(10 / 11)

    def test_no_row_of_a_batch_is_decided_on_the_former_models_trust(self, tmp_path, short_memory):
        with FakeProvider(lambda body: f"Answer: {len(body['model'])}") as provider:
            for model, truth in (("old", "3"), ("newer", None)):
                agents = [Agent(model, name="a", base_url=provider.url), lambda prompt: "Answer: 3"]
                with Team(agents, store=tmp_path / "store.db", method="beta") as team:
                    rows = [{"prompt": f"{model} {n}?", "format": "math", "truth": truth} for n in range(20)]
                    decisions = team.run(rows, concurrency=20)
        assert max(each.agents[0].weight for each in decisions) < 0.4


def test_learning_that_ends_just_after_a_read_does_not_pass_that_read_off_as_exact(
    tmp_path, short_memory, monkeypatch
):
    with Team(store=tmp_path / "store.db", method=DIARY) as team:
        for number in range(40):
            decide(team, number)
        reputation = reputation_in(team, DIARY)
        read = (database := reputation._database).read

        @contextmanager
        def read_and_let_it_end():
            with read() as connection:
                yield connection
            if threading.current_thread() is threading.main_thread() and reputation._background:
                reputation._background.join()

        monkeypatch.setattr(database, "read", read_and_let_it_end)
        team.feedback("0", "red")
        assert reputation.exact().state["general"]["taught"][0] == ["0", 1.0]
