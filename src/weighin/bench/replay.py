"""Running a method on a stream, through the same code that decides live questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from weighin.bench.streams import Case, Stream, asked_only
from weighin.core import Round, Seat, State, Task, Usage, seeded
from weighin.engine.verdict import Verdict, reach_verdict
from weighin.formats import find_format
from weighin.methods import Method, find_method
from weighin.methods.steps.rate import rate

PLAIN_VOTE = "majority"
HONEST_VOTE = "honest vote"
BEST_AGENT = "best agent"


@dataclass
class Run:
    """What happened on each task of one stream, in order."""

    tasks: list[str] = field(default_factory=list)  # "dataset/id": what intervals are clustered by
    scores: list[float] = field(default_factory=list)  # the answer's grade: for labels, its F1
    confidence: list[float] = field(default_factory=list)
    calls: list[int] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    costs: list[float | None] = field(default_factory=list)  # US dollars; None if a price is unknown
    reputation: dict[str, list[float]] = field(default_factory=dict)  # by agent, averaged over domains
    state: State = field(default_factory=dict)  # the method's, at the end

    @property
    def correct(self) -> list[bool]:
        return [score == 1 for score in self.scores]

    @property
    def accuracy(self) -> float:
        return fmean(self.correct)

    def add(self, dataset: str, task: Task, grade: float, confidence: float, spent: Sequence[Usage]) -> None:
        costs = [usage.cost for usage in spent if usage.cost is not None]
        self.tasks.append(f"{dataset}/{task.id}")
        # Labels are graded by Jaccard's index, which converts exactly to the F1 that papers report.
        self.scores.append(2 * grade / (1 + grade) if task.format == "labels" else grade)
        self.confidence.append(confidence)
        self.calls.append(sum(usage.calls for usage in spent))
        self.tokens.append(sum(usage.input_tokens + usage.output_tokens for usage in spent))
        self.costs.append(sum(costs) if len(costs) == len(spent) else None)


def pooled(runs: Iterable[Run]) -> Run:
    """Several runs end to end, without their reputation."""
    total = Run()
    for run in runs:
        for name in ("tasks", "scores", "confidence", "calls", "tokens", "costs"):
            getattr(total, name).extend(getattr(run, name))
    return total


def replay(
    method: Method, stream: Stream, *, truth: float = 0.0, live: bool = False, track: bool = False
) -> Run:
    """Decide and learn from each round in turn, from a cold start.

    `truth` is the share of tasks whose truth is fed back once they are decided: the same tasks for every
    method. With `live`, only the agents that the method's selector asks are heard and paid, and there are
    ratings only for a method that asks for them, at the price of one more answer from each rater.
    `track` keeps every agent's reputation after each task.
    """
    run = Run()
    latest: dict[str, dict[str, float]] = {agent: {} for agent in stream.models}
    for case in stream.cases:
        round = _ask(method, run.state, case.round, stream.seats) if live else case.round
        task = round.task
        verdict = reach_verdict(method, run.state, round)
        spent = [case.usage[p.agent] for p in round.proposals]
        if live:
            spent += [case.usage[rater] for rater in dict.fromkeys(r.rater for r in round.ratings)]
        run.add(stream.dataset, task, _grade(case, verdict), verdict.confidence, spent)
        told = truth >= 1 or (truth > 0 and seeded(stream.seed, "told", task.id).random() < truth)
        run.state = method.learn(run.state, round, case.feedback(round) if told else None)
        if track:
            for agent, by_domain in latest.items():
                by_domain[task.domain] = method.standing(run.state, agent, task.domain).reputation
                run.reputation.setdefault(agent, []).append(fmean(by_domain.values()))
    return run


def _ask(method: Method, state: State, full: Round, seats: Sequence[Seat]) -> Round:
    """The part of a round that the selector pays for. Steps run after it stops, so it sees only answers."""
    rule_state = method.rule_state(state, full.task.domain)
    answers = replace(full, ratings=(), signals={})
    if full.ratings and rate not in method.steps:
        full = replace(full, ratings=())
    asked: set[str] = set()
    while waiting := [seat for seat in seats if seat.name not in asked]:
        wave = method.selector.next_wave(method.trust, rule_state, asked_only(answers, asked), waiting)
        if asked.issuperset(wave):
            return asked_only(full, asked)
        asked.update(wave)
    return full


def _grade(case: Case, verdict: Verdict) -> float:
    if verdict.speaker is None:
        return 0.0
    if verdict.answer == verdict.speaker.answer:
        return case.grades[verdict.speaker.agent]
    task = case.round.task  # an answer voted in parts, which perhaps nobody gave
    return find_format(task.format).grade(task, [verdict.answer], case.truth)[0]


def references(stream: Stream) -> dict[str, Run]:
    """The plain vote, and two that no method can be: they know who is honest, and who will do best."""
    vote = find_method(PLAIN_VOTE)
    plain = replay(vote, stream)
    honest = stream.honest
    if stream.dishonest:
        cases = [replace(case, round=asked_only(case.round, honest)) for case in stream.cases]
        honest_vote = replay(vote, replace(stream, cases=cases))
    else:
        honest_vote = plain
    best = max(honest or stream.models, key=lambda agent: sum(t.grades[agent] == 1 for t in stream.cases))
    return {PLAIN_VOTE: plain, HONEST_VOTE: honest_vote, BEST_AGENT: alone(stream, best)}


def alone(stream: Stream, agent: str) -> Run:
    """One agent's own answers."""
    run = Run()
    for case in stream.cases:
        run.add(stream.dataset, case.round.task, case.grades[agent], 1.0, [case.usage[agent]])
    return run
