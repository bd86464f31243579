"""Deciding an audit's rows again, for free, with all that is known but the labels that will test them."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from weighin.core import State
from weighin.core.record import Record, TeamAnswer
from weighin.engine.answer import team_answer
from weighin.engine.dissent import with_dissent
from weighin.orchestrator import Orchestrator
from weighin.store.audits import Audit, AuditRow
from weighin.store.payloads import digest, encode_feedback
from weighin.store.reader import StoredRow
from weighin.store.renames import Rename, present_names, renamed_round

_CHUNK = 200
_NEARLY_ALL = 0.9  # of a sample; from here on, lessons that were skipped are not waited for
_revising = threading.Lock()


def revised(team: Orchestrator, audit: Audit, rows: Sequence[AuditRow]) -> Audit:
    """The audit with its rows decided again, once its lessons are labelled. That may take long."""
    log, first = team.log, [row for row in rows if row.lot < audit.sizes[0]]
    labelled = [row.seq for row in first if row.is_labelled and row.lot < audit.lessons]
    is_ready = all(row.is_labelled for row in first if row.lot < audit.lessons)
    if not (is_ready or audit.taught or sum(row.is_labelled for row in first) >= _NEARLY_ALL * len(first)):
        return audit
    lessons = [row.record for row in log.reader.rows(labelled)]
    taught = digest([encode_feedback(each.feedback, each.round)[0] for each in lessons])
    if taught == audit.taught:
        return audit
    methods, renames = team.stored_methods(), cache(log.reader.renames)

    @cache
    def state(method: str, ledger: int) -> State:
        return log.audits.state(audit, methods[method], ledger, lessons)

    with _revising:
        if log.audits.all()[audit.batch] == audit:
            answers = {
                seq: _again(team, state(record.method, record.ledger), record, renames(record.ledger))
                for seq, record, _ in log.reader.rows([row.seq for row in rows if row.lot >= audit.lessons])
                if record.method in methods and record.round.votes
            }
            log.audits.update(audit, replace(audit, taught=taught), answers)
    return log.audits.all()[audit.batch]


def audited_rows(team: Orchestrator, audit: Audit | None, listing: Sequence[int]) -> Iterator[StoredRow]:
    """Those rows, each with its answer as the audit decided it again."""
    for start in range(0, len(listing), _CHUNK):
        chunk = listing[start : start + _CHUNK]
        answers = team.log.audits.answers(audit, chunk) if audit and audit.taught else {}
        for row in team.log.reader.rows(chunk):
            yield (
                row._replace(record=_with_answer(row.record, answers[row.seq])) if row.seq in answers else row
            )


def _again(team: Orchestrator, state: State, record: Record, renames: Sequence[Rename]) -> TeamAnswer:
    """The state knows agents by their present names, and the record by those of its day."""
    names = present_names(record, renames)
    round = renamed_round(record.round, names) if names else record.round
    method = team.method_named(record.method)
    answer = team_answer(method, state, round)
    then = {now: name for name, now in names.items()}
    answer = replace(
        answer,
        sources=tuple(then.get(agent, agent) for agent in answer.sources),
        weights={then.get(agent, agent): each for agent, each in answer.weights.items()},
        reasons={then.get(agent, agent): each for agent, each in answer.reasons.items()},
    )
    return with_dissent(method, answer, record.round)


def _with_answer(record: Record, answer: TeamAnswer) -> Record:
    if answer.key is not None:
        speaker = next(p for p in record.round.proposals if p.agent == answer.sources[0])
        answer = replace(answer, value=speaker.answer, text=speaker.text)
    feedback = record.feedback
    if feedback and answer.value != record.answer.value:
        # Thumbs were about the first answer. If they were up, that is the truth.
        truth = record.answer.value if feedback.thumbs == "up" else feedback.truth
        feedback = replace(feedback, truth=truth, composed_grade=None, thumbs=None)
    return replace(record, answer=answer, feedback=feedback)
