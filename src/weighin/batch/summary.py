"""Running totals of a batch."""

from collections import Counter
from dataclasses import dataclass, field

from weighin.core import Decision, Usage
from weighin.core.record import Record
from weighin.engine.grading import team_grade


@dataclass
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    resumed: int = 0
    usage: Usage = field(default_factory=Usage)  # of this run alone
    graded: int = 0
    right: int = 0
    agents_graded: Counter[str] = field(default_factory=Counter)
    agents_right: Counter[str] = field(default_factory=Counter)
    reputation: dict[str, float] = field(default_factory=dict)  # after each agent's latest row
    bases: Counter[int] = field(default_factory=Counter)  # the rows that have a confidence, by its basis

    @property
    def rows(self) -> int:
        return self.statuses.total()

    def add(self, record: Record, decision: Decision, *, resumed: bool) -> None:
        feedback = record.feedback
        self.statuses[decision.status] += 1
        self.resumed += resumed
        if not resumed:
            self.usage += decision.usage
        self.reputation.update((vote.name, vote.reputation) for vote in decision.agents)
        if record.answer.sources:
            self.bases[decision.basis] += 1
        if feedback is None or feedback.truth is None:
            return
        self.graded += 1
        self.right += team_grade(record) == 1
        for proposal in record.round.proposals:
            self.agents_graded[proposal.agent] += 1
            self.agents_right[proposal.agent] += (
                proposal.key is not None and feedback.grades.get(proposal.key) == 1
            )
