"""Running totals of what each agent did."""

from dataclasses import dataclass, field

from weighin.core import Decision, Round


@dataclass(slots=True)
class Activity:
    group: str = ""
    asked: dict[str, int] = field(default_factory=dict)  # by domain
    failed: int = 0
    unreadable: int = 0
    seconds: float = 0.0
    cost: float | None = 0.0


def count_activity(totals: dict[str, Activity], decision: Decision, round: Round) -> None:
    """Add one decision to `totals`."""
    usage = {vote.name: vote.usage for vote in decision.agents}
    for proposal in round.proposals:
        spent = usage[proposal.agent]
        if proposal.error and not spent.calls:
            continue  # it was not called: resting, or over budget
        total = totals.setdefault(proposal.agent, Activity())
        total.group = proposal.group
        total.asked[decision.domain] = total.asked.get(decision.domain, 0) + 1
        total.failed += proposal.error is not None
        total.unreadable += proposal.error is None and proposal.key is None
        total.seconds += proposal.seconds
        total.cost = None if total.cost is None or spent.cost is None else total.cost + spent.cost
