"""What `auto` promises, on simulated agents."""

import json
import re
from dataclasses import replace
from itertools import count
from random import Random
from statistics import fmean
from string import ascii_uppercase

import pytest

from tests.support.rounds import make_round, truth_of
from weighin.bench.stats import calibration_error
from weighin.core import Task, Truth, tally, vote
from weighin.methods.trust.auto import Auto, records, sums
from weighin.methods.trust.auto.rule import SWITCHES

RIGHT = "right"
FALL = r"its estimate fell from (\d+)% to (\d+)% right, since (\d+) questions ago"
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

    def label(self, says, rounds, truth=0.0, labels=("no", "yes"), prior=None):
        """The share right of some labelling. `says` gives each agent's label from the true one."""
        task, letters = Task("", "choice", choices=labels), ascii_uppercase[: len(labels)]
        for _ in range(rounds):
            right = self.chance.choices(letters, prior)[0]
            round = make_round({agent: say(right) for agent, say in says.items()})
            round = replace(round, task=replace(task, prompt=str(self.chance.random())))
            self.right.append(vote(round, self.rule.weigh(self.state, round).weights) == right)
            told = truth_of(round, right) if self.chance.random() < truth else None
            self.state = self.rule.learn(self.state, round, told)
        return fmean(self.right[-rounds:])

    def weigh(self, answers, **options):
        return self.rule.weigh(self.state, make_round(answers, **options))

    def winner(self, answers, **options):
        return vote(make_round(answers, **options), self.weigh(answers, **options).weights)

    def standing(self, agent, domain="general"):
        return self.rule.standing(self.state, agent, domain)

    def has_fallen(self, agent, domain="general"):
        return bool(records.track_of(self.state, agent, domain).fell_from)


def test_the_first_question_is_a_plain_vote_with_a_sensible_confidence():
    world = World()
    split = world.weigh({"a": "42", "b": "42", "c": "41"})
    assert split.weights["a"] == pytest.approx(split.weights["b"])
    assert split.reasons["a"] == (f"its answer has a {split.confidence:.0%} chance", "no record yet")
    unanimous, scattered = (world.weigh(dict(zip("abc", keys, strict=True))) for keys in ("xxx", "xyz"))
    assert scattered.confidence < 0.4 < 0.5 < split.confidence < 0.8 < unanimous.confidence
    assert split.basis == 0


@pytest.mark.parametrize("size", [2, 3, 5, 9, 12, 13, 40, 1000])
def test_a_cold_team_of_any_size_follows_its_majority(size):
    answers = {f"agent {n}": "x" if n < 0.6 * size else f"y{n % 2}" for n in range(size)}
    weighing = World().weigh(answers)
    assert World().winner(answers) == "x"
    assert 0.5 < weighing.confidence < 1
    assert sum(weighing.weights.values()) < 1  # the rest is the chance that nobody is right


def test_one_agent_is_believed_as_far_as_feedback_has_proved_it():
    for skill in (0.3, 0.9):
        world = World()
        world.play({"a": skill}, 200, truth=1)
        assert world.confidence[-1] == pytest.approx(skill, abs=0.12)
        assert world.weigh({"a": "x"}).basis == 200


def test_a_seeded_simulation_pins_its_accuracy():
    """Refitted weights or new inputs may raise these figures. One that falls needs a reason."""
    uneven = {"a": 0.85, "b": 0.7, "c": 0.5, "d": 0.45, "e": 0.4}
    weak = dict.fromkeys(HONEST, 0.45)
    teams = [(uneven, 0), (uneven, 0.1), (uneven, 1), (weak, 0), (weak | BLOC, 0), (weak | BLOC, 0.1)]
    found, errors = [], []
    for seed, (team, truth) in enumerate(teams):
        worlds = [World(seed=(10 * seed + run)) for run in range(4)]
        found.append(fmean(world.play(team, 200, truth) for world in worlds))
        errors.append(fmean(calibration_error(world.confidence, world.right) for world in worlds))
    floors = [0.86, 0.89, 0.885, 0.765, 0.755, 0.72]
    assert all(share >= floor for share, floor in zip(found, floors, strict=True)), found
    assert max(errors) < 0.13, errors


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


@pytest.mark.parametrize(("truth", "margin"), [(1, 0.06), (0, 0.13)])
def test_reputation_is_the_share_right(truth, margin):
    world, skills = World(), {"a": 0.9, "b": 0.7, "c": 0.7, "d": 0.5, "e": 0.3}
    world.play(skills, 400, truth)
    found = [world.standing(agent).reputation for agent in skills]
    assert found == pytest.approx(list(skills.values()), abs=margin)


def test_copies_of_a_good_model_keep_their_reputation_and_are_shown_in_lockstep():
    world = World()
    for _ in range(200):
        answers = world.answers(dict.fromkeys("abcd", 0.75))
        world.play(answers | {"copy": answers["a"]})
    standing = world.standing("copy")
    assert standing.reputation == pytest.approx(0.75, abs=0.1)
    assert standing.warnings == ("moves in lockstep with a",)
    assert standing.lockstep["a"] > 0.8 > 0.3 > standing.lockstep.get("b", 0)


def test_a_weak_batch_in_one_domain_leaves_the_other_alone():
    world, others = World(), dict.fromkeys("bcde", 0.75)
    world.play(others | {"a": 0.94}, 200, truth=1, domain="law")
    world.play(others | {"a": 0.2}, 200, truth=1, domain="maths")
    assert world.standing("a", "law").reputation == pytest.approx(0.94, abs=0.05)
    assert world.standing("a", "maths").reputation == pytest.approx(0.2, abs=0.08)
    assert not (world.standing("a", "law").warnings or world.has_fallen("a", "law"))


def test_what_feedback_taught_outlasts_it():
    world, team = World(), {"expert": 0.85} | dict.fromkeys("abcd", 0.3)

    def play(rounds, truth):
        for _ in range(rounds):
            answers = world.answers(team)
            world.play(
                answers | {weak: "the usual slip" for weak in "abc" if answers[weak] != RIGHT}, 1, truth
            )
        return fmean(world.right[-rounds:])

    play(200, truth=1)
    assert play(600, truth=0) > 0.75


def test_it_learns_which_label_each_agent_overuses():
    world = World()

    def eager(right):
        return "B" if right == "B" or world.chance.random() < 0.6 else "A"

    says = dict.fromkeys("abcde", eager)  # a yes from them means little, and a no is sure
    world.label(says, 100, truth=1)
    assert world.label(says, 300) > 0.92  # the plain vote gets 0.66


def test_a_thousand_labels_cost_no_more_than_two():
    world, labels = World(), tuple(f"label {n}" for n in range(1000))
    says = dict.fromkeys("abcde", lambda right: right if world.chance.random() < 0.7 else "Z")
    assert world.label(says, 60, labels=labels, prior=[1] * 25 + [0]) > 0.75
    assert len(json.dumps(world.state)) < 20_000


def test_a_debate_that_only_conforms_earns_no_confidence():
    world = World()
    world.play(dict.fromkeys("abcde", 0.5), 60)
    opening = make_round({"a": "x", "b": "x", "c": "y", "d": "z", "e": "w"})
    debated = replace(make_round(dict.fromkeys("abcde", "x")), earlier=(opening.proposals,))
    before, after = (world.rule.weigh(world.state, each).confidence for each in (opening, debated))
    assert after < before + 0.15 < world.weigh(dict.fromkeys("abcde", "x")).confidence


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


@pytest.mark.parametrize("splits", [0, 0.3])
def test_a_bloc_is_found_with_no_labels(splits):
    world, honest = World(), dict.fromkeys(HONEST, 0.45)
    for _ in range(200):
        world.play(honest | ({a: f"lie of {a}" for a in BLOC} if world.chance.random() < splits else BLOC))
    assert fmean(world.right[30:]) > 0.72  # the honest agents' own vote gets 0.8
    assert world.standing("x").reputation < 0.15
    assert world.winner({"a": "1", "b": "1"} | BLOC) == "1"


def test_a_bloc_is_named():
    world = World()
    world.play(HONEST | BLOC, 30)
    assert world.standing("x").warnings == ("moves in lockstep with y and z",)
    assert "moves in lockstep with y and z" in world.weigh({"a": "1"} | BLOC).reasons["x"]


def test_copies_of_an_honest_agent_do_not_outvote_two_others():
    world = World()
    for _ in range(80):
        answers = world.answers(dict.fromkeys("abcde", 0.6))
        world.play(answers | {"copy": answers["a"], "another": answers["a"]})
    assert world.winner({"a": "x", "copy": "x", "another": "x", "b": "y", "c": "y"}) == "y"


def test_a_declared_group_counts_for_less_from_the_start():
    answers, groups = {"a": "x", "b": "x", "c": "y", "d": "y"}, dict.fromkeys("ab", "clones")
    assert World().winner(answers, groups=groups) == "y"


def test_agents_that_agree_because_they_are_right_are_no_bloc():
    world = World()
    assert world.play({"a": 0.95, "b": 0.95, "c": 0.5, "d": 0.5, "e": 0.5}, 200) > 0.95
    assert not (world.standing("a").warnings or world.has_fallen("a"))


def test_a_flawless_pair_among_the_weak_is_in_doubt_until_there_is_some_feedback():
    team, unlabelled, labelled = {"a": 1.0, "b": 1.0, "c": 0.3, "d": 0.3, "e": 0.3}, World(), World()
    assert unlabelled.play(team, 200) > fmean(unlabelled.confidence) - 0.05  # two colluders look the same
    labelled.play(team, 100, truth=0.1)
    assert labelled.play(team, 100, truth=0.1) > 0.95


@pytest.mark.parametrize(("honest", "liars"), [("abc", "xy"), ("abcd", "xyz"), ("abcdef", "wxyz")])
def test_a_flawless_majority_beats_a_bloc(honest, liars):
    assert World().play(dict.fromkeys(honest, 1.0) | dict.fromkeys(liars, "lie"), 100) == 1


def test_guessers_seldom_outvote_two_agents_that_are_always_right():
    rule, state, chance, right = Auto(), {}, Random(0), []
    for number in range(300):
        answers = {"a": "A", "b": "A"} | {guesser: chance.choice("ABCD") for guesser in "xyz"}
        round = replace(make_round(answers), task=Task(str(number), "choice", choices=tuple("wxyz")))
        right.append(vote(round, rule.weigh(state, round).weights) == "A")
        state = rule.learn(state, round, None)
    assert fmean(right) > 0.85


def test_independent_honest_agents_seldom_fall_or_draw_a_warning():
    world, warned = World(), []
    for _ in range(30):
        world.play(HONEST, 10)
        warned += [bool(world.standing(agent).warnings) or world.has_fallen(agent) for agent in HONEST]
    assert fmean(warned) < 0.05


@pytest.mark.parametrize("truth", [0, 1])
def test_a_fall_is_a_reason_with_its_start_until_the_agent_is_back(truth):
    world = World()
    world.play(HONEST | {"t": 0.95}, 100, truth)
    world.play(HONEST | {"t": 0.0}, 12, truth)
    reasons = "; ".join(world.weigh({"t": "x", "a": "y"}).reasons["t"])
    before, after, ago = map(int, re.search(FALL, reasons).groups())
    assert (before > 85, after < 20, 12 <= ago <= 15) == (True, True, True)
    assert world.standing("t").reputation < 0.25
    assert not world.standing("t").warnings
    world.play(HONEST | {"t": 0.95}, 30, truth)
    assert not world.has_fallen("t")
    assert world.standing("t").reputation > 0.75


@pytest.mark.parametrize("batch", [1, 40])
def test_a_fall_in_one_domain_counts_there_alone(batch):
    world = World()
    for skill in (0.95, 0.05):
        for _ in range(80 // batch):
            world.play(HONEST | {"t": 0.95}, batch, truth=1, domain="law")
            world.play(HONEST | {"t": skill}, batch, truth=1, domain="maths")
    world.play(HONEST | {"t": 0.95}, 30, truth=1, domain="law")
    law, maths = world.standing("t", "law"), world.standing("t", "maths")
    assert (law.reputation > 0.88, maths.reputation < 0.15) == (True, True)
    assert (world.has_fallen("t", "law"), world.has_fallen("t", "maths")) == (False, True)


def test_a_fall_in_a_small_domain_leaves_the_overall_record():
    world = World()
    for domain, skill, rounds in (("main", 1.0, 200), ("rare", 1.0, 10), ("rare", 0.0, 5)):
        world.play(HONEST | {"t": skill}, rounds, truth=1, domain=domain)
    assert world.standing("t", "rare").reputation < 0.2
    assert world.standing("t", "new").reputation > 0.9


def test_a_fall_in_every_domain_is_seen_before_any_one_could_show_it():
    world, domains = World(), [f"subject {n}" for n in range(12)]
    for skill, turns in ((0.9, 12), (0.0, 1)):
        for domain in domains * turns:
            world.play(HONEST | {"t": skill}, truth=1, domain=domain)
    assert sum(world.has_fallen("t", domain) for domain in domains) >= 3


@pytest.mark.parametrize("size", [2, 3, 5])
def test_agents_that_always_agree_are_not_in_lockstep_until_they_share_mistakes(size):
    world, team = World(), dict.fromkeys("abcde"[:size], RIGHT)
    world.play(team, 200)
    assert not world.standing("a").lockstep
    world.play(dict.fromkeys(team, "wrong"), 10, truth=1)
    assert world.standing("a").lockstep["b"] > 0.7


def test_a_debater_that_only_copies_earns_no_trust():
    world = World()
    for _ in range(60):
        opening = make_round(world.answers({"a": 0.7, "b": 0.7, "c": 0.7}) | {"copier": None})
        debated = replace(make_round(opening.votes | {"copier": RIGHT}), earlier=(opening.proposals,))
        world.state = world.rule.learn(world.state, debated, Truth({RIGHT: 1.0}))
    assert world.standing("copier").reputation < 0.1
    assert world.winner({"a": "x", "copier": "y"}) == "x"


def test_an_agent_that_was_never_good_has_not_dropped():
    world = World()
    world.play(HONEST | {"bad": 0.0}, 60, truth=1)
    assert world.standing("bad").reputation < 0.1
    assert not world.has_fallen("bad")


def test_agents_that_lie_only_when_the_lie_would_win_are_caught():
    def share_right(seed):
        world = World(seed=seed)
        world.play(dict.fromkeys(HONEST, 0.55) | dict.fromkeys(BLOC, 0.9), 50)
        for _ in range(200):
            honest = world.answers(dict.fromkeys(HONEST, 0.55))
            said = list(honest.values())
            lie = max(sorted(set(said) - {RIGHT}) or ["lie"], key=said.count)
            wins = said.count(lie) + len(BLOC) >= said.count(RIGHT)
            world.play(honest | dict.fromkeys(BLOC, lie if wins else RIGHT))
        return fmean(world.right[50:])

    assert fmean(map(share_right, range(3))) > 0.7  # the plain vote gets under 0.5


def test_a_little_truth_overturns_a_dishonest_majority():
    world, team = World(), {"a": 0.9, "b": 0.9} | BLOC
    world.play(team, 100, truth=0.1)
    assert world.play(team, 50, truth=0.1) > 0.8


def test_a_thumbs_down_moves_trust_to_the_dissenter():
    world, answers = World(), {"a": "x", "b": "x", "c": "y"}
    for _ in range(5):
        world.state = world.rule.learn(world.state, make_round(answers), Truth({"x": 0.0}))
    assert world.winner(answers) == "y"


def test_a_user_who_only_reports_mistakes_does_not_sink_the_confidence():
    world = World()
    for number in range(400):
        round = make_round(world.answers(dict.fromkeys("abcde", 0.85 if number % 8 else 0.1)))
        weighing = world.rule.weigh(world.state, round)
        winner = vote(round, weighing.weights)
        world.confidence.append(weighing.confidence)
        world.state = world.rule.learn(world.state, round, None if winner == RIGHT else Truth({winner: 0.0}))
    assert fmean(world.confidence[300:]) > 0.75


def test_a_large_team_is_as_sure_of_close_answers_as_a_small_one():
    def confidence(size):
        keys = [f"wording {n}" for n in range(size)]
        closeness = {key: {other: 0.9 for other in keys if other != key} for key in keys}
        return World().weigh(dict(zip(keys, keys, strict=True)), closeness=closeness).confidence

    assert confidence(36) == pytest.approx(confidence(12), rel=0.1)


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

    draws = count()
    tie, outvoted = {"a": RIGHT, "b": "x"}, {"a": RIGHT, "b": "x", "c": "x"}
    assert World().winner(tie, **scored(judge, tie, discerning)) == RIGHT
    evidence = scored(judge, outvoted, discerning)
    for truth in (0, 1):
        assert trained(discerning, truth).winner(outvoted, **evidence) == RIGHT
    assert (
        "its answer was scored above the others"
        in trained(discerning, 1).weigh(outvoted, **evidence).reasons["a"]
    )
    useless = trained(lambda answer: Random(answer + str(next(draws))).random(), 1)
    shares = [world.weigh(outvoted, **evidence).weights["a"] for world in (useless, trained(discerning, 1))]
    assert shares[0] < 0.7 < 0.9 < shares[1]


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
    world.play(team, 20)
    assert world.play(team, 10) == 1
    round = make_round(world.answers(team))
    totals = tally(round, world.rule.weigh(world.state, round).weights)
    assert totals["lie"] < 0.05 * totals[RIGHT]
    assert world.standing("liar 0").reputation < 0.3


def test_the_state_stays_small_while_agents_come_and_go(monkeypatch):
    world = World()
    world.play(HONEST | BLOC, 300)
    assert len(json.dumps(world.state)) < 40_000

    monkeypatch.setattr(records, "MOST_AGENTS", 20)
    monkeypatch.setattr(sums, "MOST_TOPICS", 5)
    monkeypatch.setattr(records, "MOST_DOMAINS", 5)
    for number in range(300):
        world.play({"a": 0.9, f"visitor {number}": 0.9, f"guest {number}": 0.9}, domain=str(number))
    assert len(json.dumps(world.state)) < 40_000
    assert world.standing("a").rounds == 600
    assert fmean(world.right[300:]) > 0.9


@pytest.mark.parametrize("switch", SWITCHES)
def test_each_switch_keeps_something_from_the_network(switch):
    def confidence(rule):
        world = World(rule)
        for domain in "ab":
            world.play(HONEST | BLOC, 10, domain=domain)
        return world.confidence

    assert confidence(Auto(**{switch: False})) != confidence(Auto())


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
