"""CodeT (Chen et al., 2022): agreement between programs, times agreement with tests."""

from collections import Counter
from dataclasses import dataclass

from weighin.core import Round, State, Weighing, leader, vote
from weighin.methods.trust.majority import Majority

# Signals, by agent.
PASSED = "tests_passed"
TEST_GROUP = "test_group"  # the same number for answers that pass the same tests


@dataclass(frozen=True)
class CodeT(Majority):
    """Answers that pass the same tests form a group, whose score is its size times the tests it passes.

    The commonest answer in the best group wins. With no test passed, it is a plain vote.
    """

    def weigh(self, state: State, round: Round) -> Weighing:
        measured, group_of = round.signals.get(PASSED, {}), round.signals.get(TEST_GROUP, {})
        passed = {agent: measured.get(agent, 0) for agent in round.votes}
        if not any(passed.values()):
            return super().weigh(state, round)
        groups = {agent: str(group_of.get(agent)) for agent in passed}
        sizes = Counter(groups.values())
        best = leader(round, {groups[agent]: sizes[groups[agent]] * passed[agent] for agent in passed})
        winner = vote(round, {agent: 1.0 for agent in passed if groups[agent] == best})
        reasons = {
            agent: (f"tests passed: {count:g}, in a group of {sizes[groups[agent]]}",)
            for agent, count in passed.items()
        }
        return Weighing({agent: float(count) for agent, count in passed.items()}, reasons, winner)
