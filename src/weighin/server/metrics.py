"""Prometheus metrics. No label takes a value that a request made up."""

from collections.abc import Collection, Iterable, Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from weighin.core import Usage
from weighin.core.record import Record
from weighin.report import AgentReport

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180)
_CONFIDENCES = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)


class _Registry(CollectorRegistry):
    def counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(name, meaning, labels, "weighin", registry=self)

    def gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, "weighin", registry=self)

    def histogram(self, name: str, meaning: str, label: str, buckets: tuple[float, ...]) -> Histogram:
        return Histogram(name, meaning, [label], "weighin", registry=self, buckets=buckets)


class Traffic:
    """This process and its requests, whichever team they are for."""

    def __init__(self) -> None:
        self.in_flight = 0
        self._registry = registry = _Registry()
        ProcessCollector(registry=registry)
        counter, gauge, histogram = registry.counter, registry.gauge, registry.histogram
        gauge("requests_in_flight", "Requests being served").set_function(lambda: self.in_flight)
        self._requests = counter("requests", "HTTP requests; 499 is a client that left", "route", "status")
        self._seconds = histogram("request_seconds", "Time to serve a request", "route", _SECONDS)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def render(self) -> bytes:
        return generate_latest(self._registry)


class Metrics:
    """Of one team. Counters are of this process, and gauges come from the shared store."""

    def __init__(self, agents: Collection[str]) -> None:
        self._agents = agents
        self._registry = registry = _Registry()
        counter, gauge, histogram = registry.counter, registry.gauge, registry.histogram
        self._decisions = counter("decisions", "Decisions made", "method", "status")
        self._confidence = histogram("confidence", "Confidence of decisions", "method", _CONFIDENCES)
        self._replies = counter("agent_replies", "Times that an agent was asked", "agent", "outcome")
        self._tokens = counter("agent_tokens", "Tokens used", "agent", "kind")
        self._cost = counter("agent_cost_dollars", "Cost, where the price is known", "agent")
        self._waited = counter("agent_seconds", "Time spent waiting for answers", "agent")
        self._reputation = gauge("agent_reputation", "Reputation under the team's method", "agent")
        self._warnings = gauge("agent_warnings", "Warnings that stand against an agent", "agent")
        self._budget = gauge("budget_dollars", "The team's budget, if it has one", "kind")

    def count_decision(self, record: Record) -> None:
        decision = record.decision
        self._decisions.labels(decision.method, decision.status).inc()
        self._confidence.labels(decision.method).observe(decision.confidence)
        for vote, proposal in zip(decision.agents, record.round.proposals, strict=True):
            if vote.name not in self._agents:
                continue
            outcome = "failed" if vote.error else "unreadable" if proposal.key is None else "answered"
            self._replies.labels(vote.name, outcome).inc()
            self._waited.labels(vote.name).inc(proposal.seconds)
        self.count_usage({vote.name: vote.usage for vote in decision.agents} | dict(record.usage))

    def count_usage(self, by_agent: Mapping[str, Usage]) -> None:
        for agent, usage in by_agent.items():
            if agent in self._agents:
                self._tokens.labels(agent, "input").inc(usage.input_tokens)
                self._tokens.labels(agent, "output").inc(usage.output_tokens)
                self._cost.labels(agent).inc(usage.cost or 0.0)

    def set_standings(self, reports: Iterable[AgentReport]) -> None:
        for report in reports:
            if report.name in self._agents:
                self._reputation.labels(report.name).set(report.reputation)
                self._warnings.labels(report.name).set(len(report.warnings))

    def set_budget(self, limit: float, spent: float) -> None:
        self._budget.labels("limit").set(limit)
        self._budget.labels("spent").set(spent)

    def render(self) -> bytes:
        return generate_latest(self._registry)
