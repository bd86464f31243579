"""All that bears on one panel's answers, as the network takes it."""

from collections.abc import Mapping
from functools import lru_cache
from math import log

import numpy as np

from weighin.core import Round, State
from weighin.methods.trust.auto import confusion, judges
from weighin.methods.trust.auto.panel import SPLITS, Panel, agreement_of
from weighin.methods.trust.auto.sums import OWN_INPUTS, PAIR_INPUTS, Sums, learn_sums, sums_of, topic_of
from weighin.methods.trust.auto.tables import Array, identity

_NOW = 14
# Formats that are voted on part by part, and where a close answer is still wrong.
IN_PARTS = ("labels", "json")


class Evidence:
    def __init__(self, state: State, panel: Panel, off: frozenset[str] = frozenset()) -> None:
        task, domains = panel.round.task, "domains" not in off
        self.panel, self._off, self._topic = panel, off, topic_of(task, domains)
        self.sums = sums_of(state, panel.agents, self._topic)
        self.judges = judges.Judges(state, panel)
        self._confusion = confusion.Confusion(state, panel, task.domain if domains else "")

    def inputs(self) -> tuple[Array, Array, Array, Array]:
        """By agent; by pair; who gave the same answer; and whose answers may be right together."""
        panel, round, count = self.panel, self.panel.round, len(self.panel.agents)
        final, opening = panel.final, panel.opening
        agents, pairs = history(self.sums, _NOW + judges.INPUTS + confusion.INPUTS, 6)
        followed = agreement_of(round, panel.keys, panel.opening_keys) if round.earlier else final.agreement

        in_parts = round.task.format in IN_PARTS
        agents[:, :8] = (
            log(count),
            1 / count,
            guess_rate(round),
            1 - len(round.votes) / len(round.proposals),
            bool(round.closeness),
            bool(round.earlier),
            round.task.format == "choice",
            in_parts,
        )
        now = agents.T
        now[8], now[9], now[10] = final.backed, np.log(final.support), final.rival / final.others
        now[11] = np.tanh(final.support - final.rival)
        if round.earlier:
            now[12], now[13] = 1 - followed.diagonal(), (final.support - followed.sum(1)) / count
        if self.judges.inputs is not None:
            agents[:, _NOW : _NOW + judges.INPUTS] = self.judges.inputs
        if self._confusion.is_known:
            agents[:, _NOW + judges.INPUTS : -OWN_INPUTS] = self._confusion.inputs()

        groups = {p.agent: p.group for p in round.proposals}
        pairs[..., 0], pairs[..., 1] = final.agreement, kinship(tuple(map(groups.get, panel.agents)))
        pairs[..., 2] = identity(count)
        if round.earlier:
            pairs[..., 3], pairs[..., 4] = final.agreement - opening.agreement, final.agreement - followed
        if self.judges.rated is not None:
            pairs[..., 5] = self.judges.rated
        return agents, pairs, panel.same, (panel.same if in_parts else final.agreement) - panel.same

    def with_larger_bloc_first(self, chances: dict[str, float]) -> dict[str, float]:
        """Two groups that never split differ only in size, and training has few such teams to say so."""
        keys, likeliest = self.panel.keys, max(chances, key=chances.__getitem__)
        largest = max(chances, key=keys.count)
        if 1 < keys.count(likeliest) < len(keys) / 2 < keys.count(largest) and all(
            self.sums.never_split([seat for seat, key in enumerate(keys) if key == each])
            for each in (likeliest, largest)
        ):
            return chances | {largest: chances[likeliest], likeliest: chances[largest]}
        return chances

    def learn(self, state: State, grades: Mapping[str, float], credit: Array) -> State:
        return {
            **state,
            **learn_sums(state, self.panel, self.sums, self._topic, grades, credit, self._off),
            **self.judges.learn(state, grades),
            **self._confusion.learn(state, grades),
        }


def history(sums: Sums, for_agents: int, for_pairs: int) -> tuple[Array, Array]:
    """Inputs that end in the logs of the sums, whose differences are log-odds. Columns before are left 0."""
    count = len(sums.own)
    agents = np.zeros((count, for_agents + OWN_INPUTS))
    pairs = np.zeros((count, count, for_pairs + PAIR_INPUTS))
    agents[:, for_agents:] = np.log(np.concatenate([sums.own, sums.topic], 1) + 0.5)
    pairs[..., for_pairs:] = np.log(sums.pairs + 0.5)[..., :PAIR_INPUTS]
    return agents, pairs


@lru_cache(SPLITS)
def kinship(groups: tuple[str | None, ...]) -> Array:
    """Which other agents were declared to be in each one's group."""
    numbers = np.array([groups.index(group) if group else place for place, group in enumerate(groups)])
    kin: Array = (numbers[:, None] == numbers) - identity(len(groups))
    return kin


def guess_rate(round: Round) -> float:
    """How often two guessers would give the same answer."""
    task = round.task
    return 1 / len(task.choices) if task.format == "choice" and task.choices else 0.0
