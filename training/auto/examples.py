"""What each network is fitted on: inputs made by the product's own code, and what turned out to be true."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from training.auto.streams import Case, Stream
from weighin.core import Round, Seat, State
from weighin.methods.trust.auto import Auto, forecast
from weighin.methods.trust.auto.evidence import Evidence
from weighin.methods.trust.auto.panel import panels_of
from weighin.methods.trust.auto.sums import OWN
from weighin.methods.trust.auto.tables import unpack

Examples = dict[int, list[np.ndarray]]  # by the number of agents: each field of the examples, stacked
_KEPT, _KEPT_UNANIMOUS, _KEPT_PLANNING = 0.36, 0.15, 0.3  # of a stream's rounds; neighbours are much alike
_PLANS = 10  # in one of the planner's examples
_AHEAD = 12  # questions whose grades stand for an agent's present skill


def for_weigher(data: Path | None, seeds: Iterable[int]) -> Examples:
    """Inputs, how right each voter's answer was, and how right a vote on each part."""
    found = defaultdict(list)
    for seed in seeds:
        stream, state = Stream(data, ("weigher", seed)), {}
        asker = _Asker(stream.chance, 0.4)
        for number, case in enumerate(stream.cases()):
            round = asker.heard(state, case.round)
            evidence = Evidence(state, panel := panels_of(round)[0])
            kept = _KEPT if len(set(panel.keys)) > 1 else _KEPT_UNANIMOUS
            if stream.chance.random() < kept * min(1, 150 / stream.length):
                shown = evidence
                if stream.chance.random() < 0.06:  # the planner asks what any few would decide
                    few = stream.chance.sample(panel.agents, stream.chance.randint(1, len(panel.agents)))
                    shown = Evidence(state, panels_of(round.among(few))[0])
                right = np.array([case.grades[key] for key in shown.panel.keys]) ** 16
                by_parts = np.array(case.question.grade_by_parts(shown.panel.keys))
                found[len(right)].append(_small(*shown.inputs(), right, by_parts))
            truth = stream.truth(number, round, case.grades)
            state = evidence.learn(state, truth.grades if truth else {}, np.ones(len(panel.agents)))
    return _stacked(found)


def for_planner(data: Path | None, weights: str, seeds: Iterable[int]) -> Examples:
    """Inputs; each agent's skill; some plans; and what each would have missed, and if it took two waves."""
    found, rule = defaultdict(list), Auto(weights=weights)
    for seed in seeds:
        stream, state = Stream(data, ("planner", seed)), {}
        asker, cases = _Asker(stream.chance, 0.9), list(stream.cases())[:400]
        for number, case in enumerate(cases):
            whole = Round(case.round.task, case.round.layers[0], number, closeness=case.round.closeness)
            if len(whole.proposals) > 1 and stream.chance.random() < _KEPT_PLANNING:
                order = asker.ranked(state, whole, stream.chance.choice([0.02, 0.1, 0.3]))
                for _ in range(stream.chance.choice([0, 0, 0, 1, 2])):  # as if it were cheap
                    order.insert(0, order.pop(stream.chance.randrange(len(order))))
                skills = _skills(cases[number + 1 :][:_AHEAD] or [case])
                for example in _planned(rule, state, whole, order, skills, stream.chance):
                    found[len(example[0])].append(example)
            round = asker.heard(state, whole)
            state = rule.learn(state, round, stream.truth(number, round, case.grades))
    return _stacked(found)


class _Asker:
    """A rough stand-in for live asking, which leaves the same kind of gaps in the sums."""

    def __init__(self, chance: Random, live: float) -> None:
        self._chance, self._live = chance, chance.random() < live
        self._opening, self._lead = chance.choice([1, 2, 2, 2, 3]), chance.choice([1, 2, 2, 3])
        self._checks, self._noise = chance.uniform(0.1, 0.5), chance.choice([0.02, 0.06])
        self._tastes: dict[str, float] = defaultdict(lambda: chance.gauss(0, self._priced))
        self._priced, self._audits, self._asked = chance.choice([0, 0, 0.15]), chance.uniform(1, 10), 0

    def ranked(self, state: State, round: Round, noise: float) -> list[str]:
        agents = [p.agent for p in round.proposals]
        sums = unpack(map(state.get("own", {}).get, agents), 2, len(OWN))
        own = sums[:, 0] + 3 * sums[:, 1]
        good = own[:, OWN.index("backed")] + 4 * own[:, OWN.index("right")]
        bad = own[:, OWN.index("unbacked")] + 4 * own[:, OWN.index("wrong")]
        crowd = (own[:, OWN.index("others agree")] + 1) / (
            own[:, OWN.index("others agree") :][:, :2].sum(1) + 2
        )
        skill = (good + 1) / (good + bad + 2) - crowd / 2
        draws = {
            a: s + self._chance.gauss(self._tastes[a], noise) for a, s in zip(agents, skill, strict=True)
        }
        return sorted(agents, key=lambda agent: -draws[agent])

    def heard(self, state: State, round: Round) -> Round:
        self._asked += 1
        if not self._live or self._chance.random() < 0.01 + self._audits / self._asked / 2:
            return round
        order, votes = self.ranked(state, round, self._noise), round.votes
        waves = dict.fromkeys(order[: self._opening], 0)
        while self._chance.random() < self._checks:
            waves[self._chance.choice(order)] = 0
        for agent in order:
            first, second, *_ = [*sorted(Counter(votes[a] for a in waves if a in votes).values())[::-1], 0, 0]
            if first and (first - second >= self._lead or self._chance.random() < 0.1):
                break
            waves.setdefault(agent, 1)
        heard = round.among(waves)
        return replace(heard, proposals=tuple(replace(p, wave=waves[p.agent]) for p in heard.proposals))


def _planned(
    rule: Auto, state: State, whole: Round, order: Sequence[str], skills: dict[str, float], chance: Random
) -> Iterable[tuple]:
    """Plans along one order of asking. The whole team's chances stand in for the truth, with less noise."""
    if not whole.votes:
        return
    votes, count = whole.votes, len(order)
    rounds = [whole.among(order[:asked]) for asked in range(count + 1)]
    hearings = [rule.hear(state, each) if each.votes else None for each in rounds]
    final = hearings[-1]
    best = max(final.chance, *final.chances.values())
    found = [
        0 if not each else min(each.chance, best) if each.is_by_parts else final.chances[each.winner]
        for each in hearings
    ]
    missed = [best - each for each in found]
    groups = {p.agent: p.group for p in whole.proposals}

    def is_split(start: int, end: int) -> bool:
        return not hearings[end] or any(
            votes.get(agent) != hearings[end].winner for agent in order[start:end]
        )

    # Where the answers so far are in doubt there is most to learn.
    doubts = [
        (1.02 - each.confidence if each else 0.3) / asked for asked, each in enumerate(hearings[1:-1], 1)
    ]
    for start in {0 if chance.random() < 0.6 else 1, *chance.choices(range(1, count), doubts, k=2)}:
        left = count - start
        first, second, targets = np.zeros((_PLANS, left)), np.zeros((_PLANS, left)), []
        for plan in range(_PLANS):
            asked = (
                min(left, chance.choice([1, 1, 2, 2, 3, 3, chance.randint(1, left)]))
                if plan or not rounds[start].votes
                else 0
            )
            more = min(left - asked, chance.choice([0, 0, 1, 1, 2, 4, left])) if asked else 0
            first[plan, :asked] = second[plan, asked : asked + more] = 1
            split = bool(asked) and is_split(start, start + asked)
            targets.append((missed[start + asked + more * split], split))
        seats = [Seat(agent, groups[agent]) for agent in order[start:]]
        inputs = forecast.inputs(rule, state, rounds[start], seats)
        names = [*order[start:], *rounds[start].votes]
        plans = forecast.encode(first, second, len(names))
        yield _small(*inputs, np.array([skills.get(name, 0.0) for name in names]), plans, np.array(targets))


def _skills(cases: Sequence[Case]) -> dict[str, float]:
    grades = defaultdict(list)
    for case in cases:
        for proposal in case.round.layers[0]:
            grades[proposal.agent].append(case.grades.get(proposal.key, 0.0))
    return {agent: sum(each) / len(each) for agent, each in grades.items()}


def _small(*arrays: np.ndarray) -> tuple:
    return tuple(each.astype(np.float16) for each in arrays)


def _stacked(found: dict[int, list[tuple]]) -> Examples:
    return {size: [np.stack(field) for field in zip(*rows, strict=True)] for size, rows in found.items()}
