"""Running totals of a batch."""

from collections import Counter
from dataclasses import dataclass, field
from math import fsum

from weighin.batch.replies import ReplyTally
from weighin.core import Decision, Usage
from weighin.core.record import Record
from weighin.engine.grading import answer_grade
from weighin.engine.memory import Memory
from weighin.methods import Method


@dataclass
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    resumed: int = 0
    usage: Usage = field(default_factory=Usage)  # of this run alone
    graded: int = 0
    right: int = 0
    right_but_held: int = 0
    has_pairs: bool = False
    agents_graded: Counter[str] = field(default_factory=Counter)
    agents_right: Counter[str] = field(default_factory=Counter)
    domains: dict[str, Counter[str]] = field(default_factory=dict)  # of each agent's rows
    reputation: dict[str, float] = field(default_factory=dict)  # after each agent's latest row, or by now
    warnings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    corrected: int = 0  # rows whose answer a person gave or confirmed later
    lacking: int = 0  # rows that `--fill-in` is for
    replies: ReplyTally = field(default_factory=ReplyTally)
    bases: Counter[int] = field(default_factory=Counter)  # the rows that have a confidence, by its basis
    track_records: int = 0  # those of them whose confidence is only how earlier answers did

    @property
    def rows(self) -> int:
        return self.statuses.total()

    def add(self, record: Record, decision: Decision, settling: Record, *, resumed: bool) -> None:
        feedback = record.feedback
        self.statuses[decision.status] += 1
        self.resumed += resumed
        self.lacking += bool(record.openings) and settling.lacks_replies and not record.round.nobody_replied
        self.has_pairs |= decision.format == "pair"
        self.replies.add(record)
        if not resumed:
            self.usage += decision.usage
        self.reputation.update((vote.name, vote.reputation) for vote in decision.agents)
        for vote in decision.agents:
            self.domains.setdefault(vote.name, Counter())[decision.domain] += 1
        self.corrected += settling.feedback is not None and settling.feedback.given_by == "person"
        if record.answer.sources:
            self.bases[decision.basis] += 1
            self.track_records += record.answer.is_track_record
        if feedback is None or feedback.truth is None:
            return
        self.graded += 1
        is_right = answer_grade(record) == 1
        self.right += is_right and record.answer.accepted
        self.right_but_held += is_right and not record.answer.accepted
        for proposal in record.round.proposals:
            self.agents_graded[proposal.agent] += 1
            self.agents_right[proposal.agent] += (
                proposal.key is not None and feedback.grades.get(proposal.key) == 1
            )

    def bring_up_to_date(self, method: Method, memory: Memory) -> None:
        """Rows from an earlier run carry the reputations of their day."""
        for agent, domains in self.domains.items():
            if agent in memory.activity:
                standings = {domain: method.standing(memory.state, agent, domain) for domain in domains}
                total = fsum(standings[domain].reputation * rows for domain, rows in domains.items())
                self.reputation[agent] = total / domains.total()
                self.warnings[agent] = memory.activity[agent].position_warnings if self.has_pairs else ()
