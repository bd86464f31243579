"""The routes of the Review page. These are no part of the API, and may change."""

from dataclasses import replace
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from weighin.audit.export import left_out
from weighin.audit.final import final_answer
from weighin.audit.proof import prove
from weighin.audit.revision import audited_rows
from weighin.audit.sample import find_audit
from weighin.audit.verdict import what_is_proven, what_labels_would_gain
from weighin.core.errors import Conflict
from weighin.core.record import Feedback, Record
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.server.bodies import Body, FeedbackRequest
from weighin.server.service import Served
from weighin.server.views import stored_decision
from weighin.server.wire import Json, fields_of
from weighin.store.payloads import digest, encode_feedback
from weighin.store.reviews import ReviewQueue

router = APIRouter(prefix="/dashboard/review", include_in_schema=False)


class NextRequest(Body):
    reviewer: str = Field(pattern="^[a-z0-9]{1,40}$")
    queue: Literal["sample", "doubtful"]
    batch: str | None = None
    skipped: list[str] = Field([], max_length=10_000)
    ref: str | None = None
    """The row to go back to, if it still waits."""
    take_over: bool = False
    """Also take a row that another reviewer has open."""


class LabelRequest(FeedbackRequest):
    queue: Literal["sample", "doubtful"]
    batch: str | None = None
    seen: str
    """The `version` of the card that the reviewer had."""


@router.get("")
async def list_batches(service: Served) -> Response:
    return Json(await in_thread(lambda: _batches(service.team)))


@router.get("/guarantee")
async def get_guarantee(service: Served, max_error: float, batch: str | None = None) -> Response:
    return Json(await in_thread(lambda: _guarantee(service.team, batch, max_error)))


@router.post("/next")
async def next_card(asked: NextRequest, service: Served) -> Response:
    return Json(await in_thread(lambda: _next(service.team, asked)))


@router.post("/label")
async def label(given: LabelRequest, service: Served) -> Response:
    """A label that would replace one which the reviewer has not seen is not saved."""
    team = service.team
    record = await team.find(given.id)
    service.check_may_run(record.round.task)
    replaced = _as_given(record.feedback) if record.feedback else None  # for an undo to put back
    # A stale card writes as if the row had no label, which the store takes only if the two labels agree.
    is_current = given.seen == _version(record)
    try:
        record = await team.feed_back(
            record if is_current else replace(record, feedback=None),
            truth=given.truth,
            correct=given.correct,
            retract=given.retract,
            if_unchanged=True,
        )
    except Conflict:
        record = await team.find(given.id)
        return Json({"saved": False, "card": await in_thread(lambda: _card(record, is_blind=True))})
    card = await in_thread(lambda: _as_shown(team, record.ref, given))
    return Json({"saved": True, "card": card, "replaced": replaced})


def _batches(team: Orchestrator) -> dict[str, list[str]]:
    """Those to choose from, and those of them whose sample waits for labels."""
    known, audits = team.log.reader.batches(), team.log.audits.all()
    names = sorted(name for name in known if name is not None) if len(known) > 1 else []
    unfinished = [
        name
        for name in names
        if name in audits
        and ReviewQueue(team.log.commits, team.config.name, name, audits[name], drawn=True).count()
    ]
    return {"batches": names, "unfinished": unfinished}


def _as_shown(team: Orchestrator, ref: str, given: LabelRequest) -> dict[str, Any]:
    """With the answer that its card had, which an audit may have decided again."""
    [row] = audited_rows(team, find_audit(team, given.batch)[1], [team.log.reader.seq_of(ref)])
    return _card(row.record, is_blind=given.queue == "sample")


def _guarantee(team: Orchestrator, batch: str | None, max_error: float) -> dict[str, Any]:
    batch, audit = find_audit(team, batch)
    proof = prove(team, audit, max_error)
    guarantee, notes = proof.guarantee, list(proof.guarantee.notes) if proof.audit else []
    if batch is None and proof.audit is None and team.log.audits.all():
        notes.append("Some batches have audits of their own. Choose one for its proven file.")
    if audited := {row.seq for row in proof.rows}:
        listing = team.log.reader.listing(batch, audited)
        newer = (set(listing) - audited).intersection(team.log.reader.unlabelled().values())
        notes += left_out(team, batch, listing, len(newer))
    return fields_of(guarantee) | {
        "drawn": guarantee.labels + guarantee.missing,
        "verdict": [line for line in (what_is_proven(guarantee), what_labels_would_gain(guarantee)) if line],
        "notes": notes,
    }


def _next(team: Orchestrator, asked: NextRequest) -> dict[str, Any]:
    batch, audit = find_audit(team, asked.batch)
    is_blind = asked.queue == "sample"
    queue = ReviewQueue(team.log.commits, team.config.name, batch, audit, drawn=is_blind)
    turn = queue.take(asked.reviewer, asked.skipped, asked.ref, take_over=asked.take_over)
    found = [] if turn.seq is None else [row.record for row in audited_rows(team, audit, [turn.seq])]
    card = _card(found[0], is_blind) if found else None
    return turn._asdict() | {"card": card, "drawn": audit.drawn if audit else 0}


def _card(record: Record, is_blind: bool) -> dict[str, Any]:
    """A drawn row's card holds nothing of what the team said."""
    task, stored = record.round.task, stored_decision(record)
    about = ("prompt", "format", "domain", "messages", "descriptions", "scale", "candidates", "schema")
    return {name: getattr(task, name) for name in about} | {
        "ref": record.ref,
        "id": record.id,
        "choices": stored.choices,
        "guideline": next((each.text for each in task.briefing if each.role == "system"), None),
        "version": _version(record),
        "label": final_answer(record)[0] if record.feedback else None,
        "labelled": record.feedback is not None,
        "decision": None if is_blind else stored,
    }


def _as_given(feedback: Feedback) -> dict[str, Any]:
    """What would give that feedback again."""
    return {"correct": feedback.thumbs == "up"} if feedback.thumbs else {"truth": feedback.truth}


def _version(record: Record) -> str:
    return digest(encode_feedback(record.feedback, record.round))
