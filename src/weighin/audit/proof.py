"""What an audit's labels prove about its other rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from weighin.audit.guarantee import Cut, Evidence, risk_of_draw
from weighin.audit.revision import audited_rows, revised
from weighin.core import InputError
from weighin.core.record import Record
from weighin.engine.grading import answer_grade
from weighin.orchestrator import Orchestrator
from weighin.store.audits import Audit, AuditRow

DEFAULT_MAX_ERROR = 0.05
_MORE_LABELS = (25, 50, 100, 300, 1000, 3000)


@dataclass(frozen=True, slots=True)
class CurvePoint:
    threshold: float
    """The least confidence at which a row would be accepted."""
    coverage: float
    """The share of the rows that reach this threshold."""
    error: float
    """The share of wrong answers among the labelled rows that reach it."""
    error_bound: float
    """An upper bound on the error, for this threshold taken alone."""


@dataclass(frozen=True, slots=True)
class Outlook:
    """A forecast, if further labels are like those so far."""

    more_labels: int
    """How many more rows would be labelled."""
    coverage: float
    """The share of the rows that could then be accepted."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Guarantee:
    reachable: bool = False
    """Whether the labels prove that some threshold keeps within `max_error`."""
    threshold: float | None = None
    """The lowest confidence at which rows are accepted; None if none is proven."""
    coverage: float = 0.0
    """The share of the rows without a label that are accepted."""
    error_bound: float | None = None
    """The upper bound on the error at the threshold, or if there is none, at the first that was tested."""
    labels: int = 0
    """How many of the rows that were drawn at random have a label."""
    max_error: float
    """The share of accepted rows that may be wrong, as it was asked for."""
    confidence: float = 1 - risk_of_draw(0)
    """The chance that such a guarantee holds, such as 0.95."""
    taught: int = 0
    """How many of the labels the team learned from, and was therefore not tested on."""
    missing: int = 0
    """How many drawn rows have no label yet, and so count as wrong."""
    accepted: int = 0
    """How many rows without a label are accepted."""
    unlabelled: int = 0
    """How many of the audit's rows have no label."""
    outlook: Sequence[Outlook] = ()
    """A forecast of what more labels would gain."""
    curve: Sequence[CurvePoint] = ()
    """The coverage and the error at each threshold."""
    notes: Sequence[str] = ()
    """Remarks for people on what the guarantee rests on."""


@dataclass(frozen=True, slots=True)
class Proof:
    guarantee: Guarantee
    audit: Audit | None = None
    rows: Sequence[AuditRow] = ()
    held: int = (
        0  # lots that the guarantee counted as wrong unless they had a label, and so are never accepted
    )
    tested: Mapping[int, Record] = field(
        default_factory=dict
    )  # the labelled rows that the guarantee rests on


def prove(team: Orchestrator, audit: Audit | None, max_error: float) -> Proof:
    """Blocks."""
    if type(max_error) not in (int, float) or not 0 < max_error < 1:
        raise InputError(f"max_error must be a share between 0 and 1, such as 0.05, not {max_error!r:.40}")
    if audit is None or not audit.sizes:
        return Proof(Guarantee(max_error=max_error, notes=[_no_sample(team)]))
    before, rows = audit, team.log.audits.rows(audit)
    if (audit := revised(team, audit, rows)) != before:
        rows = team.log.audits.rows(audit)
    tested = [row.seq for row in rows if row.is_labelled and audit.lessons <= row.lot < audit.drawn]
    records = {seq: record for seq, record, _ in audited_rows(team, audit, tested)}
    right = {seq for seq, record in records.items() if answer_grade(record) == 1}
    population = [row for row in rows if row.lot >= audit.lessons]
    confidences = [row.confidence for row in population]

    def evidence(sample: Iterable[AuditRow]) -> Evidence:
        return Evidence.of(confidences, ((row.confidence, row.seq not in right) for row in sample))

    looks = [evidence(row for row in population if row.lot < size) for size in audit.sizes]
    seen = evidence(row for row in population if row.seq in records)
    waiting = [row for row in rows if not row.is_labelled]
    labels = sum(row.is_labelled for row in rows if row.lot < audit.drawn)
    guarantee = Guarantee(
        max_error=max_error,
        labels=labels,
        confidence=round(1 - sum(map(risk_of_draw, range(len(looks)))), 6),
        taught=labels - len(records),
        missing=sum(row.lot < audit.drawn for row in waiting),
        unlabelled=len(waiting),
        curve=[_point(cut, seen.rows) for cut in seen.cuts if cut.labels],
    )
    guarantee, held = _with_threshold(guarantee, looks, audit, waiting) if audit.taught else (guarantee, 0)
    outlook = _outlook(seen, guarantee, len(looks), looks[-1].labels)
    return Proof(
        replace(guarantee, outlook=outlook, notes=_notes(guarantee, audit)), audit, rows, held, records
    )


def _with_threshold(
    guarantee: Guarantee, looks: Sequence[Evidence], audit: Audit, waiting: Sequence[AuditRow]
) -> tuple[Guarantee, int]:
    """And the size of the draw that proves it. Each is tested apart, so a later one takes nothing away."""
    limit, last = guarantee.max_error, len(looks) - 1
    found = [(cut, n) for n, look in enumerate(looks) if (cut := look.proven(limit, risk_of_draw(n)))]
    if not found:
        return _unproven(guarantee, looks[last], risk_of_draw(last)), 0
    cut, number = max(found, key=lambda each: (each[0].rows, -each[1]))
    undrawn = [row.confidence for row in waiting if row.lot >= audit.sizes[number]]
    accepted = sum(each is not None and each >= cut.threshold for each in undrawn)
    proven = replace(
        guarantee,
        reachable=True,
        threshold=cut.threshold,
        coverage=accepted / len(waiting) if waiting else cut.rows / looks[number].rows,
        error_bound=cut.error_bound(risk_of_draw(number)),
        accepted=accepted,
    )
    return proven, audit.sizes[number]


def _unproven(guarantee: Guarantee, look: Evidence, risk: float) -> Guarantee:
    """With how near the first test came."""
    if not (guarantee.curve and (tried := look.searched(guarantee.max_error))):
        return guarantee
    bound = tried[0].error_bound(risk)
    note = (
        f"At this limit the first test takes in {tried[0].rows / look.rows:.0%} of the rows, and {bound:.1%}"
        " of those may be wrong. A higher limit may let it start with fewer and surer rows."
    )
    return replace(guarantee, error_bound=bound, notes=() if guarantee.missing else [note])


def _point(cut: Cut, rows: int) -> CurvePoint:
    return CurvePoint(
        cut.threshold, cut.rows / rows, cut.wrong / cut.labels, cut.error_bound(risk_of_draw(0))
    )


def _outlook(seen: Evidence, now: Guarantee, draws: int, drawn: int) -> list[Outlook]:
    """Only the steps that gain."""
    steps: list[Outlook] = []
    missing = drawn - seen.labels
    for more in [*([0] if missing else []), *_MORE_LABELS] if seen.labels else ():
        if drawn + more < seen.rows:
            cut = seen.enlarged(missing + more).proven(now.max_error, risk_of_draw(draws - (not more)))
            best = steps[-1].coverage if steps else now.coverage
            if cut and cut.rows / seen.rows > best + 0.04:
                steps.append(Outlook(now.missing + more, cut.rows / seen.rows))
    return steps


def _notes(guarantee: Guarantee, audit: Audit) -> list[str]:
    notes = [*guarantee.notes]
    if guarantee.missing:
        notes.append(f"Drawn rows without a label count as wrong. Still to label: {guarantee.missing:,}.")
    if guarantee.taught and audit.taught:
        notes.append(
            f"The first {guarantee.taught:,} labels taught the team, which then decided the other rows again."
            " The guarantee rests on the rest."
        )
    if len(audit.sizes) > 1:
        notes.append(
            f"The sample was drawn in {len(audit.sizes)} steps, and each was a try,"
            f" so the certainty is {100 * guarantee.confidence:.3g}% and not 95%."
            " What an earlier step proved still stands."
        )
    return notes


def _no_sample(team: Orchestrator) -> str:
    named = sorted(repr(batch) for batch in team.log.audits.all() if batch)
    hint = f", or name a batch that has one: {', '.join(named)}" if named else ""
    return f"Only labels that were drawn at random count, and these rows have no sample. Draw one{hint}."
