"""What further answers would add, before they are paid for.

A plan is a wave of agents, and a second wave that follows unless all of the first back the leading answer.
"""

from collections.abc import Sequence
from math import log

import numpy as np

from weighin.core import Round, Seat, State
from weighin.methods.trust.auto import network
from weighin.methods.trust.auto.evidence import IN_PARTS, guess_rate, history, kinship
from weighin.methods.trust.auto.panel import votes_of
from weighin.methods.trust.auto.records import profile_of, share_of, track_of
from weighin.methods.trust.auto.rule import Auto
from weighin.methods.trust.auto.sums import sums_of, topic_of
from weighin.methods.trust.auto.tables import Array, identity


class Forecast:
    """For the agents in `seats`, which with the round's voters may be a panel at most."""

    def __init__(self, rule: Auto, state: State, round: Round, seats: Sequence[Seat]) -> None:
        self._weights = network.load(rule.weights, "planner", "float32")
        given = (each.astype(np.float32) for each in inputs(rule, state, round, seats))
        skill, parts = network.prospects(self._weights, *given)
        # The seats from the most skilled down, which is how plans list them.
        self.order: list[int] = np.argsort(-skill[: len(seats)].round(4), kind="stable").tolist()
        self._parts = parts[[*self.order, *range(len(seats), len(skill))]]

    def outcomes(self, plans: Array) -> tuple[Array, Array]:
        """The chance of missing an answer that the whole team finds, and that of needing the second wave."""
        chances = 1 / (1 + np.exp(-network.outcomes(self._weights, self._parts, plans)))
        return chances[:, 0], chances[:, 1]


def encode(first: Array, second: Array, agents: int) -> Array:
    """Plans as weights on the `agents`, seats first: each wave's sum and mean, and the mean of everyone."""
    plans = np.zeros((len(first), agents, network.PLAN_PARTS))
    for place, wave in enumerate((first, second)):
        plans[:, : wave.shape[1], 2 * place] = wave / 2
        plans[:, : wave.shape[1], 2 * place + 1] = wave / wave.sum(1, keepdims=True).clip(1)
    plans[:, :, -1] = 1 / agents
    return plans.reshape(len(first), -1)


def inputs(rule: Auto, state: State, round: Round, seats: Sequence[Seat]) -> tuple[Array, Array, Array]:
    """By agent, the seats first and then the voters; by pair; and who gave the same answer."""
    task, voters = round.task, [p for p in round.proposals if p.key is not None]
    names, waiting = [seat.name for seat in seats] + [p.agent for p in voters], len(seats)
    agents, pairs = history(sums_of(state, names, topic_of(task, rule.domains)), 17, 4)
    agents[:, :4] = log(len(names)), log(1 + waiting), log(1 + len(voters)), guess_rate(round)
    agents[:, 15] = task.format in IN_PARTS
    records = []
    for name in names:
        profile, track = profile_of(state, name), track_of(state, name, task.domain)
        share, count = share_of(profile, track), track.answers
        records.append(
            (log(share / (1 - share)), log(1 + count), profile.answering, log(1 + profile.suspicion))
        )
    agents[:, 4:8] = records
    same = np.eye(len(names))
    if voters:
        hearing, keys = rule.hear(state, round), [p.key or "" for p in voters]
        chances = np.array([hearing.chances[key] for key in keys])
        same[waiting:, waiting:] = votes_of(round, keys).agreement
        top, nobody = chances.max(), max(0.0, 1 - sum(hearing.chances.values()))
        agents[:, 8:11] = top, log(1.001 - top), log(0.001 + nobody)
        agents[waiting:, 11], agents[waiting:, 12], agents[waiting:, 13] = 1, chances, chances == top
        agents[waiting:, 14] = np.log(same[waiting:].sum(1))
        agents[:, 16], pairs[waiting:, waiting:, 3] = hearing.chance - top, 1
    pairs[..., 0], pairs[..., 2] = same, identity(len(names))
    pairs[..., 1] = kinship((*(seat.group for seat in seats), *(p.group for p in voters)))
    return agents, pairs, same
