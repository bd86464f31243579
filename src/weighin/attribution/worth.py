"""Who earns their seat: leave-one-out by vote, over a method's latest decisions. It calls no model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import ceil, fsum, sqrt
from statistics import fmean
from typing import Literal, TypeAlias

from weighin.attribution.counterfactual import answer_of, with_only, without
from weighin.attribution.yardstick import Measure, Yardstick, as_proposal
from weighin.core import Proposal, Round, State, Usage, leader, tally
from weighin.core.interval import Interval
from weighin.core.pickling import unpickle
from weighin.core.record import Record
from weighin.core.vote import support_of
from weighin.engine.answer import team_answer
from weighin.engine.downturns import ALL_DOMAINS, last_change
from weighin.engine.memory import Memory
from weighin.methods import Method
from weighin.methods.selection.router import Router
from weighin.orchestrator import Orchestrator

Obstacle: TypeAlias = Literal["effect", "persuasion", "verifier"]

NEGLIGIBLE = 0.02
"""Dropping an agent is advised only when the loss is, with 97.5% confidence, less than this."""

_LATEST = 1000  # decisions
_FEWEST = 30
_MOST_PAIRS = 60_000  # deciding again for each agent takes time in the square of the team's size
_MOST_REWEIGHED = 40  # in a larger team the others keep their weights when one agent is left out
_STATES, _LONGEST_REPLAY = 10, 150  # look-ups of past reputation, and the events that each may learn


@dataclass(frozen=True, slots=True)
class Worth:
    """An agent's effect on the decisions that it was asked for, with 95% intervals."""

    measure: Measure
    """`contribution` counts right answers gained. Without truth, `influence` counts answers changed."""
    decisions: int
    """How many it rests on: the latest, since any member last turned bad or recovered."""
    effect: Interval
    """For one decision."""
    cost: float | None
    """US dollars for one decision, or null if its price is unknown."""
    per_dollar: Interval | None
    """The effect for a dollar, or null if it is free or its price is unknown."""
    droppable: bool = False
    """True of one agent at most: of two clones either can go, but not both."""
    obstacle: Obstacle | None = None
    """Why it is not spare: its `effect`, its `persuasion` in debate, or that it is the `verifier`."""
    since: float | None = None
    """The Unix time at which a member turned bad or recovered, if decisions before it were left out."""

    __setstate__ = unpickle

    @property
    def is_harmful(self) -> bool:
        return self.measure == "contribution" and self.effect.high < 0


@dataclass(frozen=True, slots=True)
class _Part:
    """One agent's part in one decision."""

    effect: float
    at_most: float  # allowing for others that it may have persuaded
    cost: float | None


def measure_worth(team: Orchestrator, method: Method, domain: str | None = None) -> dict[str, Worth]:
    """The worth of each agent that took part. Blocks on the store."""
    if isinstance(method.selector, Router):  # an agent that is asked alone changes every answer
        return {}
    changed = last_team_change(team, team.log.reputation(method).totals(0), domain)
    records, graded, is_cut = _latest(team, method, domain, changed)
    parts: dict[str, list[_Part]] = defaultdict(list)
    for record, state in _with_states(team, method, _affordable(records)):
        for name, part in _parts(method, state, _as_staffed_now(team, record), graded):
            parts[name].append(part)
    since = team.log.history(method).time_of(changed) if is_cut else None
    worth = {}
    for name, each in parts.items():
        found = _worth(each, "contribution" if graded else "influence")
        is_verifier = team.verifier is not None and team.members.get(name) is team.verifier
        worth[name] = replace(
            found, obstacle="verifier" if is_verifier else _obstacle(each, found), since=since
        )
    # Harm counts before money.
    gains = {
        name: (each.is_harmful, (each.cost or 0) * each.decisions)
        for name, each in worth.items()
        if name in team.members and not each.obstacle and (each.cost or each.is_harmful)
    }
    if gains:
        first = max(sorted(gains), key=gains.__getitem__)
        worth[first] = replace(worth[first], droppable=True)
    return worth


def last_team_change(team: Orchestrator, memory: Memory, domain: str | None) -> int:
    """The position from which the team has been as it is. When one agent turns, the others' worth changes."""
    agents = team.members if team.config.names_agents else memory.watch.get(ALL_DOMAINS, {})
    return last_change(memory.watch, agents, domain)


def _latest(
    team: Orchestrator, method: Method, domain: str | None, first: int
) -> tuple[list[Record], bool, bool]:
    """The decisions from `first` on; whether they have a truth; and whether `first` left any out.

    Those with a truth are taken if there are enough. A thumbs up would show only the team's successes.
    """
    from weighin.store.reader import Filter
    from weighin.store.renames import renamed

    reader = team.log.reader

    def page(reviewed: bool) -> tuple[list[Record], bool]:
        found = reader.page(Filter(method=method.name, domain=domain, reviewed=reviewed), _LATEST)
        renames = reader.renames(found[0].ledger) if found else ()
        kept = [renamed(record, renames) for record in reversed(found) if record.position >= first]
        return kept, len(kept) < len(found)

    reviewed, is_cut = page(True)
    graded = [record for record in reviewed if record.feedback and record.feedback.truth is not None]
    if len(graded) >= _FEWEST:
        return graded, True, is_cut
    every, is_cut = page(False)
    return (graded, True, is_cut) if 2 * len(graded) > len(every) else (every, False, is_cut)


def _affordable(records: list[Record]) -> list[Record]:
    work = accumulate(len(record.round.proposals) ** 2 for record in reversed(records))
    return records[-max(_FEWEST, sum(total <= _MOST_PAIRS for total in work)) :]


def _with_states(team: Orchestrator, method: Method, records: list[Record]) -> Iterator[tuple[Record, State]]:
    """A stretch of decisions shares the reputation from before its first, which has seen none of them."""
    size = ceil(len(records) / _STATES) or 1
    # Learning, too, takes time in the square of the team's size.
    within = min(
        _LONGEST_REPLAY, 10 * _MOST_PAIRS // max([1, *(len(each.round.proposals) ** 2 for each in records)])
    )
    for start in range(0, len(records), size):
        state = team.log.reputation(method).state_near(records[start].seen, within)
        yield from ((record, state) for record in records[start : start + size])


def _as_staffed_now(team: Orchestrator, record: Record) -> Record:
    """Without agents that have left, or the clone of a dropped agent would still look spare."""
    names = [proposal.agent for proposal in record.round.proposals]
    staying = [name for name in names if name in team.members or name not in record.usage]
    if len(staying) == len(names) or not team.config.names_agents:
        return record
    return replace(record, round=with_only(record.round, staying))


def _parts(method: Method, state: State, record: Record, graded: bool) -> Iterator[tuple[str, _Part]]:
    round = replace(record.round, written=None) if record.round.written else record.round
    given, instead = _left_out(method, state, round)
    yardstick = Yardstick(round, record.feedback if graded else None, given, instead.values())
    moved = _moved(round)
    for name, answer in instead.items():
        effect = yardstick.effect(given, answer)
        at_most = max(effect, yardstick.score(given)) if moved - {name} else effect
        yield name, _Part(effect, at_most, record.usage.get(name, Usage()).cost)


def _left_out(method: Method, state: State, round: Round) -> tuple[Proposal, dict[str, Proposal]]:
    """The team's answer, and its answer without each agent."""
    answer, names = team_answer(method, state, round), [proposal.agent for proposal in round.proposals]
    given = as_proposal(answer, round)
    if len(names) <= _MOST_REWEIGHED:
        return given, {name: answer_of(method, state, without(round, name)) for name in names}
    by_key = {proposal.key: proposal for proposal in round.proposals if proposal.key is not None}
    support = support_of(round, tally(round, answer.weights))

    def leading(less: Proposal) -> str | None:
        weight = answer.weights.get(less.agent, 0.0)
        return leader(
            round, {k: each - weight * round.agreement(k, less.key or "") for k, each in support.items()}
        )

    winner = leader(round, support)
    leaders = {proposal.agent: leading(proposal) for proposal in round.proposals}
    return given, {name: given if key == winner else by_key[key or ""] for name, key in leaders.items()}


def _moved(round: Round) -> set[str]:
    """The agents that changed their answer in a debate."""
    opening = {p.agent: p.key for p in round.layers[0]}
    return {p.agent for p in round.proposals if p.key != opening.get(p.agent)}


def _worth(parts: Sequence[_Part], measure: Measure) -> Worth:
    effect = _interval([part.effect for part in parts])
    if measure == "influence":
        effect = replace(effect, low=max(effect.low, 0.0))
    costs = [part.cost for part in parts if part.cost is not None]
    cost = fmean(costs) if len(costs) == len(parts) else None
    per_dollar = Interval(effect.mean / cost, effect.low / cost, effect.high / cost) if cost else None
    return Worth(measure, len(parts), effect, cost, per_dollar)


def _obstacle(parts: Sequence[_Part], worth: Worth) -> Obstacle | None:
    """A rare change of answer may be for the worse, but a gain that is measured is worth having."""
    if worth.effect.high >= NEGLIGIBLE or (worth.measure == "contribution" and worth.effect.low > 0):
        return "effect"
    return None if _interval([part.at_most for part in parts]).high < NEGLIGIBLE else "persuasion"


def _interval(effects: Sequence[float]) -> Interval:
    """Bonett and Price's for paired shares: one gain and one loss are added, so all zeros are no proof."""
    count = len(effects) + 2
    centre = fsum(effects) / count
    margin = 1.96 * sqrt(((fsum(each * each for each in effects) + 2) / count - centre**2) / count)
    return Interval(fmean(effects), max(centre - margin, -1.0), min(centre + margin, 1.0))
