"""What an audit's labels prove about its other rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from weighin.audit.guarantee import Cut, Evidence, risk_of_draw
from weighin.audit.revision import audited_rows, revised
from weighin.core import InputError
from weighin.core.record import Record
from weighin.engine.grading import answer_grade
from weighin.orchestrator import Orchestrator
from weighin.store.audits import Audit, AuditRow

DEFAULT_MAX_ERROR = 0.05
_MORE_LABELS = (50, 100, 300, 1000, 3000)


@dataclass(frozen=True, slots=True)
class CurvePoint:
    threshold: float
    coverage: float
    error: float  # among the labelled rows at or above the threshold
    error_bound: float  # for this threshold taken alone


@dataclass(frozen=True, slots=True)
class Outlook:
    """A forecast, if further labels are like those so far."""

    more_labels: int
    coverage: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Guarantee:
    reachable: bool = False
    threshold: float | None = None
    coverage: float = 0.0  # the share of the rows without a label that are accepted
    error_bound: float | None = None  # at the threshold, or if there is none at the first that was tested
    labels: int = 0  # that were drawn at random
    max_error: float
    confidence: float = 1 - risk_of_draw(0)
    taught: int = 0  # of those labels, the ones that the team learned from, which were not tested on
    missing: int = 0  # drawn rows without a label, which count as wrong
    accepted: int = 0
    unlabelled: int = 0  # of the audit's rows
    outlook: Sequence[Outlook] = ()
    curve: Sequence[CurvePoint] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Proof:
    guarantee: Guarantee
    audit: Audit | None = None
    rows: Sequence[AuditRow] = ()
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
    drawn, others = (
        [row for row in rows if row.lot < audit.drawn],
        [row for row in rows if row.lot >= audit.lessons],
    )
    labelled = [row.seq for row in drawn if row.is_labelled and row.lot >= audit.lessons]
    tested = {seq: record for seq, record, _ in audited_rows(team, audit, labelled)}
    right = {seq for seq, record in tested.items() if answer_grade(record) == 1}
    confidences = [row.confidence for row in others]

    def evidence(sample: Sequence[AuditRow]) -> Evidence:
        return Evidence.of(confidences, [(row.confidence, row.seq not in right) for row in sample])

    # Each draw is a test of its own, so a larger sample never takes a guarantee away.
    looks = (
        [evidence([row for row in others if row.lot < size]) for size in audit.sizes] if audit.taught else []
    )
    found = [(cut, n) for n, look in enumerate(looks) if (cut := look.proven(max_error, risk_of_draw(n)))]
    seen = evidence([row for row in others if row.seq in tested])
    waiting = [row.confidence for row in rows if not row.is_labelled]
    missing = sum(not row.is_labelled for row in drawn)
    guarantee = Guarantee(
        max_error=max_error,
        labels=len(drawn) - missing,
        confidence=round(1 - sum(map(risk_of_draw, range(len(audit.sizes)))), 6),
        taught=len(drawn) - missing - len(labelled),
        missing=missing,
        unlabelled=len(waiting),
        curve=[_point(cut, seen.rows) for cut in seen.cuts if cut.labels],
    )
    if found:
        cut, number = max(found, key=lambda each: (each[0].rows, each[1]))
        accepted = sum(each is not None and each >= cut.threshold for each in waiting)
        guarantee = replace(
            guarantee,
            reachable=True,
            threshold=cut.threshold,
            coverage=accepted / len(waiting) if waiting else cut.rows / seen.rows,
            error_bound=cut.error_bound(risk_of_draw(number)),
            accepted=accepted,
        )
    elif looks and looks[-1].cuts and tested:
        first = looks[-1].searched(max_error)[0]
        guarantee = replace(guarantee, error_bound=first.error_bound(risk_of_draw(len(looks) - 1)))
    outlook = _outlook(seen, guarantee, len(audit.sizes), sum(row.lot < audit.drawn for row in others))
    return Proof(replace(guarantee, outlook=outlook, notes=_notes(guarantee, audit)), audit, rows, tested)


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
    notes = []
    if guarantee.missing:
        notes.append(f"Drawn rows count as wrong until they are labelled, and {guarantee.missing:,} are not.")
    if guarantee.taught and audit.taught:
        notes.append(
            f"The first {guarantee.taught:,} labels taught the team, which then decided the other rows again."
            " The guarantee rests on the rest."
        )
    if len(audit.sizes) > 1:
        notes.append(
            f"The sample was drawn in {len(audit.sizes)} steps, and each was a try,"
            f" so the confidence is {100 * guarantee.confidence:.3g}% and not 95%."
        )
    return notes


def _no_sample(team: Orchestrator) -> str:
    named = sorted(repr(batch) for batch in team.log.audits.all() if batch is not None)
    hint = f", or name a batch that has one: {', '.join(named)}" if named else ""
    return f"Only labels that were drawn at random count, and these rows have no sample. Draw one{hint}."
