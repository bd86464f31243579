"""What else an audit shows: whether the team beats its members, how far they agree, and what they confuse."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from math import sqrt

from weighin.audit.agreement import Coincidences
from weighin.audit.export import left_out
from weighin.audit.final import final_answer
from weighin.audit.proof import Guarantee, prove
from weighin.audit.revision import audited_rows
from weighin.audit.sample import find_audit
from weighin.core import Round, Usage
from weighin.core.interval import Interval
from weighin.core.record import Record
from weighin.engine.grading import answer_grade
from weighin.files.columns import as_text
from weighin.files.results import option_behind
from weighin.orchestrator import Orchestrator
from weighin.store.renames import renamed

_Z = 1.96
_MOST_CONFUSED = 5


@dataclass(frozen=True, slots=True)
class Performance:
    """Of the team, or of one agent on the rows that it was asked."""

    name: str
    """The agent's name, or `team`."""
    rows: int
    """How many rows it was asked."""
    accuracy: Interval | None
    """The share of those rows that it got right; None without labels that speak for all of them."""
    cost: float | None
    """Its mean cost for a row, in US dollars; None if a price is unknown or it made no call."""
    team_accuracy: Interval | None = None
    """For an agent, the team's accuracy on the same rows."""


@dataclass(frozen=True, slots=True)
class Confusion:
    truth: str
    """The right answer."""
    answer: str
    """What the team said instead."""
    rows: int
    """In how many of the tested rows it did so."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings(Guarantee):
    rows: int
    """How many rows are stored, in the batch if one is named."""
    team: Performance
    """The team's accuracy and cost."""
    agents: Sequence[Performance]
    """Each agent's accuracy and cost, the most accurate first."""
    agreement: float | None
    """Krippendorff's alpha of the agents' first answers, over the rows of the commonest format."""
    confusions: Sequence[Confusion]
    """The team's commonest mistakes among options or labels."""


@dataclass
class _Tally:
    """Rows that had a label before the audit are counted whole, and its sample speaks for the others."""

    known: int = 0
    known_right: int = 0
    others: int = 0
    sampled: int = 0
    sampled_right: int = 0

    def add(self, right: bool, is_known: bool, is_sampled: bool) -> None:
        self.known += is_known
        self.known_right += is_known and right
        self.others += not is_known
        self.sampled += is_sampled
        self.sampled_right += is_sampled and right

    @property
    def accuracy(self) -> Interval | None:
        if not (self.sampled or (self.known and not self.others)):
            return None
        shares = _wilson(self.sampled_right, self.sampled) if self.sampled else (0.0,) * 3
        return Interval(*((self.known_right + self.others * s) / (self.known + self.others) for s in shares))


@dataclass
class _Member:
    own: _Tally = field(default_factory=_Tally)
    team: _Tally = field(default_factory=_Tally)
    usage: Usage = field(default_factory=Usage)

    def performance(self, name: str) -> Performance:
        rows = self.own.known + self.own.others
        cost = None if self.usage.cost is None or not self.usage.calls else self.usage.cost / rows
        return Performance(name, rows, self.own.accuracy, cost, self.team.accuracy)


def examine(team: Orchestrator, max_error: float, batch: str | None = None) -> Findings:
    """Blocks while it reads every row."""
    batch, audit = find_audit(team, batch)
    proof = prove(team, audit, max_error)
    audited = {row.seq for row in proof.rows}
    listing = team.log.reader.listing(batch, audited)
    whole, members = _Member(), defaultdict[str, _Member](_Member)
    agreement = defaultdict[str, Coincidences](Coincidences)
    renames, newer = cache(team.log.reader.renames), 0
    for seq, stored, _ in audited_rows(team, proof.audit, listing):
        record = renamed(stored, renames(stored.ledger))
        round, feedback = record.round, record.feedback
        agreement[round.task.format].add(list(_codes(round)))
        if proof.audit and seq not in audited and feedback is None:
            newer += 1
            continue
        kind = seq not in audited and feedback is not None, seq in proof.tested
        is_right, grades = any(kind) and answer_grade(record) == 1, feedback.grades if feedback else {}
        whole.own.add(is_right, *kind)
        whole.usage = sum(record.usage.values(), whole.usage)
        for proposal in () if feedback and feedback.thumbs else round.layers[0]:  # thumbs judge only the team
            member = members[proposal.agent]
            member.own.add(grades.get(proposal.key or "") == 1 and proposal.key is not None, *kind)
            member.team.add(is_right, *kind)
            member.usage += record.usage.get(proposal.agent, Usage())
    agents = [member.performance(name) for name, member in members.items()]
    agents.sort(key=lambda each: (-(each.accuracy.mean if each.accuracy else 0), each.name))
    guarantee = {each.name: getattr(proof.guarantee, each.name) for each in fields(Guarantee)}
    guarantee["notes"] = [*proof.guarantee.notes, *left_out(team, batch, listing, newer)]
    return Findings(
        **guarantee,
        rows=len(listing),
        team=whole.performance("team"),
        agents=agents,
        agreement=max(agreement.values(), key=lambda each: each.values, default=Coincidences()).alpha(),
        confusions=_confusions(list(proof.tested.values())),
    )


def _codes(round: Round) -> Iterator[Hashable]:
    """What each agent first said: a level for a score, and otherwise a name."""
    levels = round.levels()
    for p in round.layers[0]:
        if p.key is not None and (p.key in levels or not levels):
            yield levels[p.key] if levels else option_behind(p.answer, round.task) or p.key


def _confusions(records: Sequence[Record]) -> list[Confusion]:
    counts: Counter[tuple[str, str]] = Counter()
    for record in records:
        task, (truth, _) = record.round.task, final_answer(record)
        if task.format in ("choice", "labels", "pair") and truth is not None and record.answer.sources:
            true, said = (option_behind(each, task) or as_text(each) for each in (truth, record.answer.value))
            counts[true, said] += true != said
    return [Confusion(*pair, rows) for pair, rows in (+counts).most_common(_MOST_CONFUSED)]


def _wilson(right: int, count: int) -> tuple[float, ...]:
    share, padding = right / count, _Z**2 / count
    margin = _Z * sqrt(share * (1 - share) / count + padding / count / 4)
    low, high = ((share + padding / 2 + side * margin) / (1 + padding) for side in (-1, 1))
    return share, max(0.0, min(low, share)), min(1.0, max(high, share))
