"""What is remembered of an agent, and its part in one round."""

from dataclasses import dataclass
from math import exp
from typing import NamedTuple

from weighin.core import Round, State


class Profile(NamedTuple):
    """One agent's history, stored as a list."""

    skill: float = 0.0  # log-odds of a right answer to a question of difficulty 0
    variance: float = 2.0  # of that estimate
    turned: float = 0.17  # the chance that it now throws answers it could get right
    peak: float | None = None  # the best skill it has proved lately
    rounds: int = 0  # that it was judged on
    matches: float = 0.0  # with jurors' answers, beyond chance, out of...
    meetings: float = 0.0  # ...this many comparisons
    answering: float = 1.0  # the share of recent calls that gave a vote
    seen: int = 0  # when it was last asked


NEWCOMER = Profile()
NEW_DOMAIN = (0.0, 0.15)  # an agent's edge in a domain over its overall skill, and the variance of that


@dataclass(slots=True, eq=False)
class Voter:
    """Working values for one vote. They last for one call of the rule."""

    name: str
    key: str
    group: str
    record: Profile
    edge: float
    edge_variance: float
    odds: float  # of being right, if it has not turned
    trust: float  # its weight if it stood alone
    weight: float
    echoes: list[tuple["Voter", float]]  # how far each partner repeats it
    echo: float = 0.0  # the strongest of those
    independence: float = 1.0  # how fit it is to be a juror
    credit: float = 0.0  # the chance that its answer is right
    defiance: float = 0.0  # how clearly outsiders agree on another answer
    graded: bool = False  # the credit comes from feedback


def record_of(state: State, agent: str) -> Profile:
    stored = state["agents"].get(agent) if state else None
    return NEWCOMER if stored is None else tuple.__new__(Profile, stored)  # twice as fast as `_make`


def edges_in(state: State, domain: str) -> State:
    found: State = state["domains"][domain]["edges"] if state and domain in state["domains"] else {}
    return found


def seat_voters(state: State, round: Round, domain: str) -> list[Voter]:
    """The round's voters, weighted by their records alone. Sorted, so that list order never matters."""
    edges = edges_in(state, domain)
    voters = []
    for name, key, group in sorted([(p.agent, p.key, p.group) for p in round.proposals if p.key is not None]):
        record = record_of(state, name)
        edge, edge_variance = edges.get(name, NEW_DOMAIN)
        odds = exp(record.skill + edge)
        trust = trust_in(odds, record.turned)
        voters.append(Voter(name, key, group, record, edge, edge_variance, odds, trust, trust, []))
    return voters


def trust_in(odds: float, turned: float) -> float:
    """An agent's weight if it stood alone. A turned agent is worse than an absent one, hence the square."""
    return odds * (1 - turned) * (1 - turned)


def revised(belief: float, likelihood_ratio: float) -> float:
    """Bayes' rule for a yes-or-no belief."""
    return belief * likelihood_ratio / (belief * likelihood_ratio + 1 - belief)
