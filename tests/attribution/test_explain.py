import json

import pytest

from tests.support.debaters import CALL_COST, Script
from weighin import Agent, BudgetError, InputError, Team
from weighin.attribution import KINDS

QUESTION = "What is 3 + 4?"


@pytest.fixture
def script():
    return Script()


def cast(script):
    """Only the persuader starts out right. It wins the followers over, and the bystander stays wrong."""
    followers = [script.follower(name, 5) for name in ("f1", "f2", "f3")]
    return [script.persuader("p", 7), *followers, script.bystander("b", 9)]


def debated(script, agents=None, truth=7, **options):
    team = Team(agents or cast(script), **{"method": "debate"} | options)
    team.ask(QUESTION, format="math", id="q", truth=truth)
    script.calls.clear()
    return team


def decided(answers, truth="7", method="majority", **fields):
    team = Team([lambda prompt: "unused"], method=method)
    team.decide(QUESTION, answers, id="q", truth=truth, **{"format": "math"} | fields)
    return team


def effects(explanation):
    return {credit.name: credit.effect for credit in explanation.agents}


@pytest.mark.parametrize("by", ["introspec", "exact"])
def test_asking_again_finds_the_persuader(script, by):
    explanation = debated(script).explain("q", by)
    assert (explanation.measure, explanation.answer, explanation.score) == ("contribution", "7", 1)
    assert effects(explanation) == {"p": 1, "f1": 0, "f2": 0, "f3": 0, "b": 0}
    persuader, follower = explanation.agents[:2]
    assert persuader.without == "5"
    assert {each.name: each.effect for each in persuader.others} == {"f1": 1, "f2": 1, "f3": 1, "b": 0}
    assert [each.effect for each in follower.others] == [0] * 4


@pytest.mark.parametrize("by", ["introspec", "exact"])
def test_a_persuader_who_is_wrong_does_harm(script, by):
    assert effects(debated(script, truth=5).explain("q", by, agent="p")) == {"p": -1}


def test_the_vote_misses_persuasion_and_says_so(script):
    explanation = debated(script).explain("q")
    assert set(effects(explanation).values()) == {0}
    assert "misses who persuaded whom" in explanation.notes[0]
    assert not script.calls


def test_the_vote_credits_agents_whose_absence_changes_the_answer():
    team = Team([lambda prompt: "unused"], method="drf")
    ratings = [{"rater": "judge", "agent": name, "score": score} for name, score in (("a", 0.9), ("b", 0.2))]
    team.decide(QUESTION, {"a": "7", "b": "5", "c": "Hard to tell."}, ratings, format="math", id="q", truth=7)
    assert effects(team.explain("q")) == {"a": 1, "b": 0, "c": 0}


def test_shapley_credits_clones_that_leave_one_out_scores_as_zero():
    team = decided({"twin1": "7", "twin2": "7", "silent": "Hard to tell."})
    assert effects(team.explain("q", "vote")) == {"twin1": 0, "twin2": 0, "silent": 0}
    assert effects(team.explain("q", "shapley")) == pytest.approx({"twin1": 0.5, "twin2": 0.5, "silent": 0})


@pytest.mark.parametrize("method", ["majority", "auto", "drf", "minirep"])
@pytest.mark.parametrize("truth", ["7", "5", None])
def test_shapley_values_sum_to_the_teams_gain(method, truth):
    explanation = decided(dict(zip("abcde", "77759", strict=True)), truth, method).explain("q", "shapley")
    assert sum(effects(explanation).values()) == pytest.approx(0 if truth == "5" else 1)
    assert effects(explanation)["a"] == pytest.approx(effects(explanation)["b"])


def test_a_large_team_is_sampled_and_still_sums_to_the_gain():
    answers = {f"right{n}": "7" for n in range(4)} | {f"silent{n}": "No idea." for n in range(8)}
    credits = decided(answers).explain("q", "shapley").agents
    assert sum(credit.effect for credit in credits) == pytest.approx(1)
    assert all(0 < c.margin < 0.06 and abs(c.effect - 0.25) < 2 * c.margin for c in credits[:4])
    assert {credit.effect for credit in credits[4:]} == {0}


def test_answers_voted_in_parts_are_graded_though_nobody_gave_them():
    answers = {"a": "joy, fear", "b": "joy, anger", "c": "joy, grief"}
    team = decided(answers, ["joy"], format="labels", choices=["joy", "fear", "anger", "grief"])
    explanation = team.explain("q", "shapley")
    assert (explanation.answer, explanation.score) == (["joy"], 1)
    assert sum(effects(explanation).values()) == pytest.approx(1)


@pytest.mark.parametrize("rounds", [1, 3])
def test_calls_match_the_formulas(script, rounds):
    team, size = debated(script, rounds=rounds), 5
    for by, each in (("shapley", 0), ("introspec", size - 1), ("exact", rounds * (size - 1))):
        script.calls.clear()
        assert team.explain("q", by, agent="p").usage.calls == len(script.calls) == each
        explanation = team.explain("q", by)
        assert len(script.calls) == size * each
        assert explanation.usage.cost == pytest.approx((size - 1) * each * CALL_COST)
        assert [credit.usage.calls for credit in explanation.agents] == [each] * size


def test_introspection_sends_the_history_unchanged_after_a_restart(script, store):
    with Team(cast(script), method="debate", store=store) as team:
        team.ask(QUESTION, format="math", id="q")
    last = dict(script.calls)
    script.calls.clear()
    with Team(cast(script), store=store) as team:
        team.explain("q", "introspec")
    assert len(script.calls) == 20
    assert all(request.messages[:-2] == last[name].messages for name, request in script.calls)


@pytest.mark.parametrize("by", ["introspec", "exact"])
def test_asking_twice_is_free_also_after_a_restart_and_late_truth(script, store, by):
    with debated(script, truth=None, store=store) as team:
        first = team.explain("q", by)
    assert (first.measure, first.score, effects(first)["p"]) == ("influence", None, 1)
    script.calls.clear()
    with Team([script.bystander("someone else", 1)], store=store) as team:
        again = team.explain("q", by)
        assert (again.agents, again.usage.calls) == (first.agents, 0)
        team.feedback("q", 5)
        assert effects(team.explain("q", by))["p"] == -1
    assert not script.calls


def test_a_budget_stops_an_explanation_and_nothing_is_paid_twice(script, tmp_path):
    store = tmp_path / "weighin.db"
    with debated(script, store=store, budget=22.5 * CALL_COST) as team, pytest.raises(BudgetError):
        team.explain("q", "introspec")
    assert len(script.calls) == 22 - 15
    with Team(cast(script), store=store, budget=1) as team:
        explanation = team.explain("q", "introspec")
    assert (len(script.calls), explanation.usage.calls) == (20, 13)
    assert [credit.usage.calls for credit in explanation.agents] == [4] * 5


def test_one_questions_budget_covers_the_whole_explanation(script):
    team = debated(script, budget_per_question=15.5 * CALL_COST)
    with pytest.raises(BudgetError):
        team.explain("q", "exact")
    assert len(script.calls) == 15


def test_a_failed_call_is_marked_and_retried_alone(script, tmp_path):
    with debated(script, store=tmp_path / "weighin.db") as team:
        script.down = {"f1"}
        assert "f1 kept its last answer" in team.explain("q", "introspec", agent="p").notes[0]
    script.down.clear()
    with Team(cast(script), store=tmp_path / "weighin.db") as team:
        explanation = team.explain("q", "introspec", agent="p")
    assert (explanation.notes, explanation.usage.calls, effects(explanation)) == ((), 1, {"p": 1})


def test_it_uses_the_reputation_of_the_time_and_teaches_nothing():
    team = Team([lambda prompt: "unused"], method="beta")

    def lessons(truth, count):
        for number in range(count):
            team.decide(f"Lesson {number}", {"a": "7", "b": "5"}, format="math", truth=truth)

    lessons(7, 3)
    team.decide(QUESTION, {"a": "7", "b": "5"}, format="math", id="q", truth=7)
    lessons(5, 20)
    before = team.agents()
    assert before[0].name == "b"
    assert effects(team.explain("q")) == {"a": 1, "b": 0}
    assert team.agents() == before


@pytest.mark.parametrize("by", ["introspec", "exact"])
def test_without_a_debate_nobody_is_asked_again(script, by):
    team = debated(script, method="majority")
    explanation = team.explain("q", by)
    assert explanation.agents == team.explain("q").agents
    assert "no debate" in explanation.notes[0]
    assert not script.calls


@pytest.mark.parametrize("method", ["dylan", "drf", "minirep"])
def test_other_methods_that_debate_are_explained_too(script, method):
    agents = [script.persuader("p", 7), script.follower("f1", 5), script.follower("f2", 6)]
    team = debated(script, agents, method=method, rounds=2)
    assert [effects(team.explain("q", by, agent="p")) for by in ("introspec", "exact")] == [{"p": 1}] * 2


def test_a_thumbs_up_is_a_truth_and_a_thumbs_down_is_not():
    team = decided({"a": "7", "b": "No idea."}, None)
    for correct, measure in ((True, "contribution"), (False, "influence")):
        team.feedback("q", correct=correct)
        assert (team.explain("q").measure, effects(team.explain("q"))) == (measure, {"a": 1, "b": 0})


def test_an_abstention_is_explained_as_one():
    explanation = decided({"a": "7", "b": "7", "c": "5"}, min_confidence=0.9).explain("q")
    assert (explanation.answer, "abstained" in explanation.notes[0]) == ("7", True)


@pytest.mark.parametrize("by", KINDS)
def test_an_explanation_is_json(script, by):
    data = debated(script).explain("q", by).to_dict()
    assert json.loads(json.dumps(data)) == data


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"id": "nope"}, "no decision with id 'nope'"),
        ({"id": "q", "agent": "f11"}, "unknown agent 'f11'; did you mean 'f1'"),
        ({"id": "q", "by": "introspect"}, "did you mean 'introspec'"),
    ],
)
def test_bad_arguments(script, arguments, message):
    with pytest.raises(InputError, match=message):
        debated(script).explain(**arguments)


def test_a_team_of_one(script):
    with pytest.raises(InputError, match="only 'p' took part"):
        debated(script, [script.persuader("p", 7)]).explain("q")


def test_a_team_too_large_for_shapley():
    with pytest.raises(InputError, match="at most 200 agents"):
        decided({f"a{n}": "7" for n in range(201)}).explain("q", "shapley")


def test_reflexion_has_no_debate_to_continue(script):
    agents = [Agent(lambda prompt: "No.\nAnswer: 5", name=name) for name in "ab"]
    with pytest.raises(InputError, match="reflexion holds none"):
        debated(script, agents, method="reflexion", k=2).explain("q", "introspec")


@pytest.mark.parametrize("by", ["introspec", "exact"])
def test_an_agent_that_left_the_config_can_be_left_out_but_not_asked(script, tmp_path, by):
    debated(script, store=tmp_path / "weighin.db").close()
    with Team(cast(script)[1:], store=tmp_path / "weighin.db") as team:
        with pytest.raises(InputError, match=r"'p' again.*left the config"):
            team.explain("q", by)
        assert not script.calls
        assert effects(team.explain("q", by, agent="p")) == {"p": 1}
        assert len(team.explain("q", "shapley").agents) == 5
