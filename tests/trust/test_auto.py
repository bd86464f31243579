"""What `auto` promises, on simulated agents."""

import json
from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from tests.support.rounds import make_round, truth_of
from weighin.bench.stats import calibration_error
from weighin.core import Task, Truth, tally, vote
from weighin.methods.trust.auto import Auto, memory

RIGHT = "right"
HONEST = dict.fromkeys("abcdefg", 0.7)
BLOC = dict.fromkeys("xyz", "lie")


class World:
    """An agent is its chance of being right, or the answer that it always gives."""

    def __init__(self, rule=None, seed=0):
        self.rule, self.state, self.chance = rule or Auto(), {}, Random(seed)
        self.right, self.confidence = [], []

    def answers(self, agents):
        def answer(skill):
            if isinstance(skill, str):
                return skill
            return RIGHT if self.chance.random() < skill else f"wrong {self.chance.randrange(6)}"

        return {agent: answer(skill) for agent, skill in agents.items()}

    def play(self, agents, rounds=1, truth=0.0, **options):
        """The share of these rounds that the team got right."""
        for _ in range(rounds):
            round = make_round(self.answers(agents), prompt=str(self.chance.random()), **options)
            weighing = self.rule.weigh(self.state, round)
            self.right.append(vote(round, weighing.weights) == RIGHT)
            self.confidence.append(weighing.confidence)
            told = truth_of(round, RIGHT) if self.chance.random() < truth else None
            self.state = self.rule.learn(self.state, round, told)
        return fmean(self.right[-rounds:])

    def weigh(self, answers, **options):
        return self.rule.weigh(self.state, make_round(answers, **options))

    def winner(self, answers, **options):
        return vote(make_round(answers, **options), self.weigh(answers, **options).weights)

    def standing(self, agent, domain="general"):
        return self.rule.standing(self.state, agent, domain)


def test_the_first_question_is_a_plain_vote_with_a_sensible_confidence():
    world = World()
    split = world.weigh({"a": "42", "b": "42", "c": "41"})
    assert len(set(split.weights.values())) == 1
    assert split.reasons["a"] == ("no record yet",)
    unanimous, scattered = (world.weigh(dict(zip("abc", keys, strict=True))) for keys in ("xxx", "xyz"))
    assert scattered.confidence < 0.4 < 0.5 < split.confidence < 0.75 < unanimous.confidence


def test_agents_that_give_no_vote_lower_the_confidence():
    assert (
        World().weigh({"a": "x", "b": "x", "c": None}).confidence
        < World().weigh({"a": "x", "b": "x"}).confidence
    )


@pytest.mark.parametrize("truth", [0, 1])
def test_skill_is_learned_with_or_without_truth(truth):
    world = World()
    world.play({"a": 0.9, "b": 0.7, "c": 0.6, "d": 0.5, "e": 0.2}, 150, truth)
    assert world.standing("a").reputation > world.standing("d").reputation > world.standing("e").reputation


def test_with_truth_reputation_is_near_the_share_right():
    world, skills = World(), {"a": 0.9, "b": 0.7, "c": 0.5, "d": 0.3}
    world.play(skills, 100, truth=1)
    seen = []
    for _ in range(30):
        world.play(skills, 10, truth=1)
        seen.append([world.standing(agent).reputation for agent in skills])
    *sound, weakest = [fmean(each) for each in zip(*seen, strict=True)]
    assert sound == pytest.approx([0.9, 0.7, 0.5], abs=0.1)
    assert 0.1 < weakest < 0.35  # its runs of misses look like turning


def test_one_proven_agent_outvotes_two_weak_ones():
    world = World()
    world.play({"a": 0.95, "b": 0.4, "c": 0.4}, 60, truth=1)
    assert world.winner({"a": "x", "b": "y", "c": "y"}) == "x"


def test_each_domain_gets_its_own_expert():
    world = World()
    for _ in range(50):
        world.play({"a": 0.95, "b": 0.3, "c": 0.5}, truth=1, domain="law")
        world.play({"a": 0.3, "b": 0.95, "c": 0.5}, truth=1, domain="maths")
    for domain, expert in (("law", "a"), ("maths", "b")):
        assert world.winner({"a": "a", "b": "b", "c": "c"}, domain=domain) == expert
    assert world.standing("a", "law").reputation > world.standing("a", "maths").reputation + 0.2


def test_a_new_domain_borrows_the_overall_record():
    world = World()
    world.play({"a": 0.9, "b": 0.4}, 40, truth=1, domain="law")
    assert world.standing("a", "new").reputation > world.standing("b", "new").reputation + 0.2


def test_a_bloc_is_found_with_no_labels_and_named():
    world, blind = World(), World(Auto(lockstep=False))
    team = dict.fromkeys(HONEST, 0.45) | BLOC
    assert world.play(team, 150) > blind.play(team, 150) + 0.15
    assert "moves in lockstep with y and z" in world.standing("x").warnings
    assert set(world.standing("x").lockstep) >= {"y", "z"}
    notes = world.weigh({"a": "1", "b": "1"} | BLOC).reasons
    assert "moves in lockstep with y and z, so they share a vote" in notes["x"]
    assert world.winner({"a": "1", "b": "1"} | BLOC) == "1"


def test_copies_of_an_honest_agent_do_not_outvote_two_others():
    world = World()
    for _ in range(80):
        answers = world.answers(dict.fromkeys("abcde", 0.6))
        world.play(answers | {"copy": answers["a"], "another": answers["a"]})
    assert world.winner({"a": "x", "copy": "x", "another": "x", "b": "y", "c": "y"}) == "y"


def test_a_declared_group_counts_from_the_start_but_evidence_overrules_it():
    world, groups = World(), dict.fromkeys("abc", "clones")
    answers = {"a": "x", "b": "x", "c": "x", "d": "y", "e": "y"}
    assert (world.winner(answers), world.winner(answers, groups=groups)) == ("x", "y")
    world.play(dict.fromkeys("abcde", 0.5), 100, truth=1, groups=groups)
    assert not any("lockstep" in note for note in world.weigh(answers, groups=groups).reasons["a"])


def test_agents_that_agree_because_they_are_right_are_no_bloc():
    team = {"a": 1.0, "b": 1.0, "c": 0.3, "d": 0.3, "e": 0.3}
    world = World()
    world.play(team, 100)
    assert world.play(team, 100) > 0.95 > 0.6 > World(Auto(jury=False)).play(team, 100)
    assert not world.standing("a").warnings


def test_a_flawless_majority_beats_a_bloc():
    assert World().play(dict.fromkeys("abcd", 1.0) | BLOC, 100) == 1


def test_guessers_cannot_convict_two_agents_that_are_always_right():
    rule, state, chance, right = Auto(), {}, Random(0), []
    for number in range(300):
        answers = {"a": "A", "b": "A"} | {guesser: chance.choice("ABCD") for guesser in "xyz"}
        round = replace(make_round(answers), task=Task(str(number), "choice", choices=tuple("wxyz")))
        right.append(vote(round, rule.weigh(state, round).weights) == "A")
        state = rule.learn(state, round, None)
    assert fmean(right) > 0.95


def test_feedback_flattens_the_weights_where_mistakes_are_independent(monkeypatch):
    team = {"a": 0.6, "b": 0.5, "c": 0.45, "d": 0.4, "e": 0.4}
    flattened = World().play(team, 1500, truth=1)
    monkeypatch.setattr("weighin.methods.trust.auto.sharpness._CLEAR_LEAD", 1e9)
    assert flattened > World().play(team, 1500, truth=1) + 0.005


def test_independent_honest_agents_seldom_draw_a_warning():
    world, warned = World(), []
    for _ in range(30):
        world.play(HONEST, 10)
        warned += [bool(world.standing(agent).warnings) for agent in HONEST]
    assert fmean(warned) < 0.05


@pytest.mark.parametrize(("truth", "within"), [(1, 6), (0, 15)])
def test_a_turncoat_falls_fast_and_recovers_slowly(truth, within):
    world = World()
    world.play(HONEST | {"t": 0.95}, 100, truth)
    trusted = world.standing("t").reputation

    def rounds_until(skill, reached):
        for count in range(1, 300):
            world.play(HONEST | {"t": skill}, 1, truth)
            if reached(world.standing("t").reputation):
                return count
        pytest.fail("never")

    fall = rounds_until(0.0, lambda reputation: reputation < trusted / 2)
    assert fall <= within
    world.play(HONEST | {"t": 0.0}, 10, truth)
    assert "quality has dropped" in world.standing("t").warnings
    assert any("look wrong" in note for note in world.weigh({"t": "x", "a": "y"}).reasons["t"])
    assert rounds_until(1.0, lambda reputation: reputation > 0.8 * trusted) > 1.5 * fall


def test_an_agent_that_was_never_good_has_not_dropped():
    world = World()
    world.play(HONEST | {"bad": 0.0}, 60, truth=1)
    assert world.standing("bad").reputation < 0.1
    assert "quality has dropped" not in world.standing("bad").warnings


def test_agents_that_lie_only_when_the_lie_would_win_are_caught():
    def share_right(rule):
        world = World(rule)
        world.play(dict.fromkeys(HONEST, 0.55) | dict.fromkeys(BLOC, 0.9), 50)
        for _ in range(200):
            honest = world.answers(dict.fromkeys(HONEST, 0.55))
            said = list(honest.values())
            lie = max(sorted(set(said) - {RIGHT}) or ["lie"], key=said.count)
            wins = said.count(lie) + len(BLOC) >= said.count(RIGHT)
            world.play(honest | dict.fromkeys(BLOC, lie if wins else RIGHT))
        return fmean(world.right[50:])

    assert share_right(Auto()) > 0.7 > 0.5 > share_right(Auto(lockstep=False, turning=False))


def test_a_little_truth_overturns_a_dishonest_majority():
    world, team = World(), {"a": 0.9, "b": 0.9} | BLOC
    world.play(team, 100, truth=0.1)
    assert world.play(team, 50, truth=0.1) > 0.8


def test_a_thumbs_down_moves_trust_to_the_dissenter():
    world, answers = World(), {"a": "x", "b": "x", "c": "y"}
    for _ in range(5):
        world.state = world.rule.learn(world.state, make_round(answers), Truth({"x": 0.0}))
    assert world.winner(answers) == "y"


def scored(judge, answers, score):
    """The evidence of a judge that gives `score(answer)`."""
    if judge == "verifier":
        return {"signals": {"verifier": {agent: score(answer) for agent, answer in answers.items()}}}
    return {"ratings": [(r, a, score(answers[a])) for r in answers for a in answers if r != a]}


@pytest.mark.parametrize("judge", ["verifier", "ratings"])
def test_a_judge_breaks_ties_at_first_and_then_counts_as_far_as_it_has_proved_right(judge):
    def discerning(answer):
        return 0.9 if answer == RIGHT else 0.1

    def trained(score, truth):
        world = World()
        for _ in range(80):
            answers = world.answers(dict.fromkeys("abcde", 0.55))
            world.play(answers, truth=truth, **scored(judge, answers, score))
        return world

    tie, outvoted = {"a": RIGHT, "b": "x"}, {"a": RIGHT, "b": "x", "c": "x"}
    assert World().winner(tie, **scored(judge, tie, discerning)) == RIGHT
    evidence = scored(judge, outvoted, discerning)
    for truth in (0, 1):
        assert trained(discerning, truth).winner(outvoted, **evidence) == RIGHT
    assert (
        "its answer was scored above the others"
        in trained(discerning, 1).weigh(outvoted, **evidence).reasons["a"]
    )
    backwards = trained(lambda answer: 1 - discerning(answer), 1)
    assert backwards.weigh(outvoted, **evidence).weights == backwards.weigh(outvoted).weights


def test_feedback_calibrates_the_confidence():
    world = World()
    world.play(dict.fromkeys("abcde", 0.5), 800, truth=1)
    assert calibration_error(world.confidence[200:], world.right[200:]) < 0.06


def test_close_answers_support_each_other():
    world, answers = World(), {"a": "x", "b": "nearly x", "c": "y"}
    closeness = {"x": {"nearly x": 0.8}, "nearly x": {"x": 0.8}}
    assert world.weigh(answers, closeness=closeness).confidence > world.weigh(answers).confidence
    world.play(answers, 3, closeness=closeness)
    assert world.standing("b").reputation > world.standing("c").reputation


def test_two_agents_need_truth_to_be_told_apart():
    unlabelled, labelled, team = World(), World(), {"a": 0.9, "b": 0.4}
    unlabelled.play(team, 50)
    assert unlabelled.standing("a").reputation == pytest.approx(unlabelled.standing("b").reputation)
    assert labelled.play(team, 100, truth=1) > 0.8


def test_a_hundred_agents_with_a_bloc_of_forty():
    world = World()
    team = {f"honest {n}": 0.5 for n in range(60)} | {f"liar {n}": "lie" for n in range(40)}
    assert world.play(team, 10) < 1
    assert world.play(team, 10) == 1
    round = make_round(world.answers(team))
    totals = tally(round, world.rule.weigh(world.state, round).weights)
    assert totals["lie"] < 0.05 * totals[RIGHT]
    assert "35 more" in world.standing("liar 0").warnings[0]


def test_the_state_stays_small(monkeypatch):
    world = World()
    world.play(HONEST | BLOC, 300)
    assert len(json.dumps(world.state)) < 6000

    monkeypatch.setattr(memory, "MOST_AGENTS", 20)
    monkeypatch.setattr(memory, "MOST_DOMAINS", 5)
    for number in range(300):
        world.play({"a": 0.9, f"visitor {number}": 0.9, f"guest {number}": 0.9}, domain=str(number))
    assert len(json.dumps(world.state)) < 9000
    assert world.standing("a").rounds == 600


def test_learning_is_the_same_whether_or_not_the_round_was_just_weighed():
    world = World()
    world.play(HONEST | BLOC, 30)
    rule, state = world.rule, world.state
    round, other = (make_round(world.answers(HONEST | BLOC)) for _ in range(2))
    unweighed = rule.learn(state, round, None)
    for weigher, before, weighed in (
        (rule, state, round),
        (rule, state, other),
        (rule, {}, round),
        (Auto(lockstep=False), state, round),
    ):
        weigher.weigh(before, weighed)
        assert rule.learn(state, round, None) == unweighed
