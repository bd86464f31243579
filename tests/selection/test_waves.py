"""`auto` as a user meets it: a team of functions, asked in waves."""

import json
from collections import Counter
from dataclasses import replace
from itertools import count
from random import Random
from statistics import fmean

import pytest

from tests.support.rounds import make_round, truth_of
from tests.support.sandbox import DOUBLE, needs_sandbox
from weighin import Agent, Team
from weighin.core import InputError, Seat, vote
from weighin.methods.selection.waves import Waves
from weighin.methods.trust.auto import Auto
from weighin.methods.trust.auto.records import track_of
from weighin.methods.trust.majority import Majority

EQUALS = dict.fromkeys("abcdefghij", 0.7)


def live(skills, rounds, *, care=0.5, prices=None, truth=False, state=None, seconds=None, deadline=None):
    """Who was asked in each round, whether the team was right, and the last state."""
    seats = {
        agent: Seat(agent, "", (prices or {}).get(agent), (seconds or {}).get(agent)) for agent in skills
    }
    rule, state, chance = Auto(), state or {}, Random(0)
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
        round, waiting, left = make_round({}, prompt=str(number)), dict(seats), deadline
        for place in count():
            selector = Waves(care, left, tuple(seats.values()))
            if not (wave := selector.next_wave(rule, state, round, list(waiting.values()))):
                break
            answers = make_round({waiting.pop(agent).name: said[agent] for agent in wave}).proposals
            round = replace(round, proposals=(*round.proposals, *(replace(p, wave=place) for p in answers)))
            left = deadline and left - max(seconds[agent] for agent in wave)
        assert not deadline or left >= 0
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
    asked, right, _ = live(dict.fromkeys(EQUALS, 0.4) | {"a": 0.95, "b": 0.95}, 300, truth=True)
    counts = times_asked(asked[100:])
    assert counts.most_common(1)[0][0] in ("a", "b")
    assert fmean(right[100:]) > 0.92
    assert set(counts) == set(EQUALS)


def test_of_equals_the_cheap_are_asked_but_an_expert_is_worth_its_price():
    skills, prices = dict.fromkeys("abcd", 0.8) | {"e": 0.95}, {"a": 1, "b": 1, "c": 30, "d": 30, "e": 30}
    counts = times_asked(live(skills, 150, prices=prices, truth=True)[0])
    assert min(counts["a"], counts["b"]) > 2 * max(counts["c"], counts["d"])
    assert counts["e"] > max(counts["c"], counts["d"])


def test_a_bloc_that_had_earned_trust_is_found_out():
    honest = dict.fromkeys("abcdefg", 0.7)
    _, _, state = live(honest | dict.fromkeys("xyz", 0.95), 60)
    _, right, _ = live(honest | dict.fromkeys("xyz", "lie"), 200, state=state)
    assert fmean(right[100:]) > 0.85


def test_it_goes_from_cheap_to_dear_or_straight_to_the_best_as_care_rises():
    skills, prices = dict.fromkeys("abc", 0.75) | {"best": 0.97}, dict.fromkeys("abc", 1) | {"best": 20}
    thrifty, careful = (
        live(skills, 300, care=care, prices=prices, truth=True)[0][100:] for care in (0.5, 0.9)
    )
    with_best = [each for each in thrifty if "best" in each]
    assert 0.05 < len(with_best) / len(thrifty) < 0.6
    assert fmean("best" in each for each in careful) > len(with_best) / len(thrifty)


def test_a_cheap_agent_that_is_far_the_best_is_asked_alone():
    skills, prices = dict.fromkeys("abc", 0.5) | {"best": 0.98}, dict.fromkeys("abc", 5) | {"best": 1}
    asked, _, _ = live(skills, 300, prices=prices, truth=True)
    assert fmean(each == ["best"] for each in asked[150:]) > 0.7


def test_waves_are_planned_to_fit_a_deadline():
    skills, seconds = EQUALS | {"slow": 0.99}, dict.fromkeys(EQUALS, 2.0) | {"slow": 9.0}
    asked, right, _ = live(skills, 120, seconds=seconds, deadline=3.0)  # time for one wave
    assert "slow" not in times_asked(asked)
    assert fmean(map(len, asked[40:])) > 3
    assert fmean(right) > 0.85


def test_an_agent_that_looked_too_slow_gets_another_try_in_the_end():
    seats = [Seat("a", seconds=1.0), Seat("slow", seconds=9.0)]
    _, _, state = live({"a": 0.9}, 150)
    rounds = [make_round({}, prompt=str(number)) for number in range(500)]
    tries = sum("slow" in Waves(deadline=3.0).next_wave(Auto(), state, round, seats) for round in rounds)
    assert 0 < tries < 25


def test_questions_in_flight_together_do_not_all_check_the_same_agent():
    _, _, state = live(EQUALS, 300)
    state = {**state, "clock": state["clock"] + 100}
    seats, rounds = [Seat(agent) for agent in EQUALS], [make_round({}, prompt=str(n)) for n in range(50)]
    counts = times_asked(Waves().next_wave(Auto(), state, round, seats) for round in rounds)
    assert sum(times > 25 for times in counts.values()) <= 4


def test_with_time_for_nobody_the_quickest_is_tried():
    seats = [Seat("slow", seconds=9.0), Seat("quick", seconds=5.0)]
    assert Waves(deadline=1.0).next_wave(Auto(), {}, make_round({}), seats) == ["quick"]


@pytest.mark.parametrize("size", [1, 2, 1000])
def test_a_team_of_any_size_is_asked_sparingly(size):
    asked, right, _ = live({f"agent {n}": 0.8 for n in range(size)}, 40 if size > 2 else 200)
    assert fmean(map(len, asked)) <= min(size, 8)
    assert fmean(right) > (0.8 if size > 2 else 0.7)


def test_an_agent_that_goes_bad_is_found_whichever_it_is():
    team = dict.fromkeys("abcde", 0.88)
    _, _, sound = live(team, 150)
    assert not any(track_of(sound, agent, "general").fell_from for agent in team)
    for agent in team:
        _, _, state = live(team | {agent: 0.1}, 60, state=sound)
        assert track_of(state, agent, "general").fell_from


def test_an_agent_that_is_down_in_one_domain_is_checked_there_though_it_works_in_another():
    rule, state, seats = Auto(), {}, [Seat(agent) for agent in "abcde"]
    for domain, answer, rounds in (("law", "right", 40), ("law", "wrong", 30), ("maths", "right", 1)):
        round = make_round(dict.fromkeys("bcde", "right") | {"a": answer}, domain=domain)
        for _ in range(rounds):
            state = rule.learn(state, round, truth_of(round, "right"))
    rounds = [make_round({}, prompt=str(number), domain="law") for number in range(100)]
    assert 5 < sum("a" in Waves().next_wave(rule, state, round, seats) for round in rounds) < 50


def test_an_agent_that_never_votes_is_seldom_paid():
    asked, right, state = live({"a": 0.9, "b": 0.9, "c": 0.9, "mute": None}, 150)
    assert times_asked(asked[50:])["mute"] < 20
    assert fmean(right) > 0.9
    assert "most recent calls gave no vote" in Auto().standing(state, "mute", "general").warnings


def test_an_agent_that_is_asked_alone_is_not_judged_only_on_its_unreadable_replies():
    rule, state = Auto(), {}
    unreadable, helper = make_round({"a": None, "b": "x"}).proposals
    for _ in range(20):
        state = rule.learn(state, make_round({"a": "x"}), None)
        state = rule.learn(
            state, replace(make_round({}), proposals=(unreadable, replace(helper, wave=1))), None
        )
    assert rule.standing(state, "a", "general").reputation == 0.5


def test_prices_of_any_size_are_taken():
    prices = {"a": 5e-324, "b": 0.0, "c": 1e308, "d": 1e308}
    counts = times_asked(live(dict.fromkeys(prices, 0.8), 60, care=0.25, prices=prices)[0])
    assert counts["c"] + counts["d"] < counts["a"] + counts["b"]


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


@pytest.mark.parametrize(("agents", "fields", "skill"), [(3, 3, 0.75), (5, 6, 0.75), (7, 4, 0.6)])
def test_a_vote_on_each_field_is_taken_where_no_member_is_likely_to_be_wholly_right(agents, fields, skill):
    def decisions(method):
        chance, truth = Random(0), dict.fromkeys(map(str, range(fields)), 0)

        def reply():
            return json.dumps({f: 0 if chance.random() < skill else chance.randrange(1, 100) for f in truth})

        with Team(method=method) as team:
            rows = [{f"agent {n}": reply() for n in range(agents)} for _ in range(100)]
            found = [team.decide(f"Row {n}", row, format="json") for n, row in enumerate(rows)]
        return fmean(each.answer == truth for each in found), fmean(each.confidence for each in found)

    (right, confidence), (plain, _) = decisions("auto"), decisions("majority")
    assert right > plain - 0.06
    assert confidence < right  # it cannot know that these mistakes are independent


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


def test_a_known_bloc_is_seldom_paid():
    asked, right, _ = live(EQUALS | dict.fromkeys("hij", "lie"), 250)
    counts = times_asked(asked[100:])
    assert sum(counts[liar] for liar in "hij") < 0.15 * counts.total()
    assert fmean(right[100:]) > 0.85
