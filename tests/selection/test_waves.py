"""`auto` as a user meets it: a team of functions, asked in waves."""

from collections import Counter
from random import Random
from statistics import fmean

import pytest

from tests.support.rounds import make_round, truth_of
from tests.support.sandbox import DOUBLE, needs_sandbox
from weighin import Agent, Team
from weighin.core import InputError, Seat, vote
from weighin.methods.selection.waves import Waves
from weighin.methods.trust.auto import Auto
from weighin.methods.trust.majority import Majority

EQUALS = dict.fromkeys("abcdefghij", 0.7)


def live(skills, rounds, *, care=0.5, prices=None, truth=False, state=None):
    """Who was asked in each round, whether the team was right, and the last state."""
    rule, selector, state, chance = Auto(), Waves(care), state or {}, Random(0)
    asked, right = [], []
    for number in range(rounds):
        said = {
            agent: skill
            if not isinstance(skill, float)
            else "right"
            if chance.random() < skill
            else f"wrong {chance.randrange(6)}"
            for agent, skill in skills.items()
        }
        round, waiting = make_round({}, prompt=str(number)), dict(said)
        while wave := selector.next_wave(
            rule, state, round, [Seat(agent, cost=(prices or {}).get(agent)) for agent in waiting]
        ):
            for agent in wave:
                del waiting[agent]
            round = make_round({a: s for a, s in said.items() if a not in waiting}, prompt=str(number))
        asked.append([proposal.agent for proposal in round.proposals])
        right.append(vote(round, rule.weigh(state, round).weights) == "right")
        state = rule.learn(state, round, truth_of(round, "right") if truth else None)
    return asked, right, state


def times_asked(asked):
    return Counter(agent for each in asked for agent in each)


def test_more_care_buys_more_answers_and_more_right_ones():
    runs = [live(EQUALS, 120, care=care) for care in (0, 0.25, 0.5, 0.9, 1)]
    calls = [fmean(map(len, asked)) for asked, _, _ in runs]
    assert calls == sorted(set(calls))
    assert (calls[0] < 2, calls[2] < 5, calls[-1]) == (True, True, 10)
    assert fmean(runs[2][1]) > fmean(runs[0][1]) + 0.1


def test_it_stops_at_agreement_and_goes_on_at_disagreement():
    easy, _, _ = live(dict.fromkeys(EQUALS, "right"), 60)
    hard, _, _ = live({agent: agent for agent in EQUALS}, 20)
    assert fmean(map(len, easy[20:])) < 3
    assert fmean(map(len, hard)) > 8


def test_the_skilled_are_asked_most_but_nobody_is_forgotten():
    asked, _, _ = live(dict.fromkeys(EQUALS, 0.4) | {"a": 0.95, "b": 0.95}, 300, truth=True)
    counts = times_asked(asked[100:])
    assert {agent for agent, _ in counts.most_common(2)} == {"a", "b"}
    assert set(counts) == set(EQUALS)


def test_of_equals_the_cheap_are_asked_but_an_expert_is_worth_its_price():
    skills, prices = dict.fromkeys("abcd", 0.8) | {"e": 0.95}, {"a": 1, "b": 1, "c": 30, "d": 30, "e": 30}
    counts = times_asked(live(skills, 150, prices=prices, truth=True)[0])
    assert min(counts["a"], counts["b"]) > 2 * max(counts["c"], counts["d"])
    assert counts["e"] > 2 * counts["c"]


def test_a_bloc_that_had_earned_trust_is_found_out():
    honest = dict.fromkeys("abcdefg", 0.7)
    _, _, state = live(honest | dict.fromkeys("xyz", 0.95), 60)
    _, right, _ = live(honest | dict.fromkeys("xyz", "lie"), 200, state=state)
    assert fmean(right[100:]) > 0.85


def test_an_agent_that_never_votes_is_seldom_paid():
    asked, right, state = live({"a": 0.9, "b": 0.9, "c": 0.9, "mute": None}, 150)
    assert times_asked(asked[50:])["mute"] < 20
    assert fmean(right) > 0.9
    assert "most recent calls gave no vote" in Auto().standing(state, "mute", "general").warnings


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="care must be from 0"):
        Waves(1.5)
    with pytest.raises(InputError, match="needs the auto rule"):
        Waves().next_wave(Majority(), {}, make_round({}), [Seat("a")])


def team_of(*replies, **options):
    agents = [Agent(lambda _, reply=reply: reply, name=f"agent-{n}") for n, reply in enumerate(replies)]
    return Team(agents, **options)


@pytest.mark.parametrize("odd_one", ["41", "I cannot say."])
def test_a_cold_team_of_three_follows_the_two_that_agree(odd_one):
    for seed in range(8):
        with team_of(odd_one, "42", "It is 42.", seed=seed) as team:
            decision = team.ask("What is 12 + 30?", format="math")
        assert (decision.answer, decision.method) == ("42", "auto")


def test_it_abstains_below_the_least_confidence():
    with team_of("1", "2", "3", min_confidence=0.6) as team:
        split = team.ask("What is 12 + 30?", format="math")
    with team_of("42", "42", "42", min_confidence=0.6) as team:
        agreed = team.ask("What is 12 + 30?", format="math")
    assert (split.status, split.answer, agreed.answer) == ("no_answer", None, "42")
    assert "abstained" in split.notes[-1]


@pytest.mark.parametrize(
    ("format", "right", "wrong", "options"),
    [
        ("choice", "B", "A", {"choices": ["Oslo", "Bern"]}),
        ("math", "42", "41", {}),
        ("labels", "joy, fear", "anger", {"choices": ["joy", "fear", "anger"]}),
        ("literal", "[1, 2]", "[2, 1]", {}),
        ("json", '{"n": 1}', '{"n": 2}', {"schema": {"type": "object"}}),
        ("text", "Bern", "Oslo", {}),
    ],
)
def test_feedback_teaches_it_in_each_format(format, right, wrong, options):
    with team_of(right, wrong, wrong, care=1) as team:
        decisions = [team.ask(f"Question {n}?", format=format, truth=right, **options) for n in range(6)]
    assert (decisions[0].text, decisions[-1].text) == (wrong, right)


@needs_sandbox
def test_programs_that_behave_alike_vote_together():
    bodies = ("n * n", "n * 2", "n + n")
    with team_of(*(f"def double(n):\n    return {body}" for body in bodies), care=1) as team:
        decision = team.ask(DOUBLE, format="code")
    assert decision.agent in ("agent-1", "agent-2")


def test_the_report_on_agents_names_a_bloc():
    with Team() as team:
        for number in range(20):
            answers = (
                dict.fromkeys("abcd", str(number)) | dict.fromkeys("xy", "-1") | {"abcd"[number % 4]: "99"}
            )
            team.decide(f"Question {number}?", answers, format="math")
        reports = {report.name: report for report in team.agents()}
    assert "moves in lockstep with y" in reports["x"].warnings
    assert not reports["a"].warnings


def test_a_team_that_holds_a_bloc_is_asked_more_widely():
    calm, _, _ = live(EQUALS, 150)
    wary, _, _ = live(EQUALS | dict.fromkeys("hij", "lie"), 150)
    assert fmean(map(len, wary[50:])) > fmean(map(len, calm[50:])) + 1
