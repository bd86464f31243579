"""What a team has spent, and what other ways of asking would have cost."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import fsum
from statistics import fmean

from weighin.core import Usage
from weighin.core.record import Record
from weighin.methods import Method
from weighin.methods.selection.everyone import Everyone
from weighin.orchestrator import Orchestrator
from weighin.providers import Member
from weighin.report.agents import AgentReport, report_agents

PURPOSES = {
    "answers": "Members' answers, ratings and failed tries",
    "roles": "Verifiers, readers and chairs",
    "asides": "Audits of routed replies, and questions that broke off",
    "explanations": "Explanations",
    "unfinished": "Batch calls that no decision has used",
}
_LATEST = 1000  # questions


@dataclass(frozen=True, slots=True)
class Budget:
    """The team's total budget, over all methods and domains."""

    limit: float
    """In US dollars."""
    used: float
    """What was spent while a budget was set, and what was held by processes that died."""


@dataclass(frozen=True, slots=True)
class Saving:
    """What one method's latest questions cost, beside estimates for other ways of asking them."""

    questions: int
    """The latest that the members were asked, up to 1,000."""
    asked: float
    """How many members were asked each, on average."""
    cost: float | None
    """US dollars paid for them, with checks and audits but no explanations. Null if a price is unknown."""
    everyone: float | None
    """The estimated cost of one answer to each from every member. Null if a price is unknown."""
    best: str | None
    """The member with the highest reputation, of those that are neither down nor turned bad."""
    best_alone: float | None
    """The estimated cost of one answer to each from that member. Null if its price is unknown."""


@dataclass(frozen=True, slots=True)
class Spending:
    """All that a team has paid, under every method."""

    total: float
    """US dollars, where the price is known."""
    unpriced_calls: int
    """Calls that are left out of the total, since their price is unknown."""
    by_purpose: Mapping[str, float]
    """The total, split into `answers`, `roles`, `asides`, `explanations` and `unfinished` batch work."""
    by_method: Mapping[str, float]
    """The total without `unfinished`, split by method."""
    budget: Budget | None
    """Null if the team has none."""
    saving: Saving | None
    """Under the method of the report. Null if it has asked the members nothing."""


def report_spending(
    team: Orchestrator, method: Method, domain: str | None, reports: Sequence[AgentReport] = ()
) -> Spending:
    """Blocks on the store. `reports` are the method's, if they are at hand."""
    from weighin.store.bills import bills_of

    domain = domain or None
    reports = reports or report_agents(team, method, domain, worth=False)
    bills = [bill for bill in bills_of(team.log.database, team.log.team) if domain in (None, bill.domain)]
    limit, budget = team.config.budget, team.total_budget
    return Spending(
        total=fsum(bill.cost for bill in bills),
        unpriced_calls=sum(bill.unpriced for bill in bills),
        by_purpose=_dearest_first((bill.purpose, bill.cost) for bill in bills),
        by_method=_dearest_first((bill.method, bill.cost) for bill in bills if bill.method),
        budget=Budget(limit, budget.spent()) if budget and limit is not None else None,
        saving=_saving(team, method, domain, reports),
    )


def _dearest_first(costs: Iterable[tuple[str, float]]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for name, cost in costs:
        totals[name] += cost
    return {name: cost for name, cost in sorted(totals.items(), key=lambda each: -each[1]) if cost}


def _saving(
    team: Orchestrator, method: Method, domain: str | None, reports: Sequence[AgentReport]
) -> Saving | None:
    decided, others = team.log.history(method).latest(domain, _LATEST)
    if not (questions := [record for record in decided if record.openings]):
        return None
    paid = [*questions, *(record for record in others if record.openings or record.is_aside)]
    estimator = _Estimator(team.members, questions, paid)
    # Such a method did ask everyone who was on the team at the time.
    passed_over = () if isinstance(method.selector, Everyone) else team.members
    everyone = (
        estimator.cost(agent, record)
        for record in questions
        for agent in dict.fromkeys([*record.openings, *passed_over])
    )
    fit = (
        each.name for each in reports if each.on_team and each.asked and not (each.outage or each.downturn)
    )
    best = next(fit, None)
    return Saving(
        questions=len(questions),
        asked=fmean(len(record.round.proposals) for record in questions),
        cost=_sum(usage.cost for record in paid for usage in record.usage.values()),
        everyone=_sum(everyone),
        best=best,
        best_alone=_sum(estimator.cost(best, record, must_reply=True) for record in questions)
        if best
        else None,
    )


class _Estimator:
    """What an agent's first answer to a question did cost, or else would have."""

    def __init__(
        self, members: Mapping[str, Member], questions: Sequence[Record], paid: Sequence[Record]
    ) -> None:
        answers: dict[str, list[Usage]] = defaultdict(list)
        for record in paid:
            for agent, usage in _answers(record).items():
                answers[agent].append(usage)
        every = [usage for each in answers.values() for usage in each] or [Usage()]
        usual_prompt = fmean(usage.input_tokens for usage in every)
        self._prices = {name: member.price for name, member in members.items()}
        self._prompts = {
            record.position: round(
                fmean([u.input_tokens for u in _answers(record).values()] or [usual_prompt])
            )
            for record in questions
        }
        self._replies = {
            name: round(fmean(u.output_tokens for u in answers.get(name, every))) for name in members
        }
        totals = {name: _sum(usage.cost for usage in each) for name, each in answers.items()}
        self._means = {
            name: total / len(answers[name]) for name, total in totals.items() if total is not None
        }

    def cost(self, agent: str, record: Record, *, must_reply: bool = False) -> float | None:
        usage = record.openings.get(agent)
        if usage and (usage.output_tokens or (_has_failed(record, agent) and not must_reply)):
            return usage.cost
        price = self._prices.get(agent)
        if price is None or price.free:  # it may charge by the call, or report its own cost
            return self._means.get(agent, None if price is None else 0.0)
        return price.cost(self._prompts[record.position], self._replies[agent])


def _answers(record: Record) -> dict[str, Usage]:
    return {agent: usage for agent, usage in record.openings.items() if usage.output_tokens}


def _has_failed(record: Record, agent: str) -> bool:
    return any(p.agent == agent and p.error for p in record.round.layers[0])


def _sum(costs: Iterable[float | None]) -> float | None:
    every = list(costs)
    return None if None in every else fsum(cost or 0.0 for cost in every)
