"""Routes for deciding, giving feedback and looking back."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from weighin.attribution import Explanation, explain
from weighin.attribution.explainer import FREE_KINDS, default_kind
from weighin.core import Decision, InputError
from weighin.engine.question import question_from_row
from weighin.providers import in_thread
from weighin.report import AgentReport
from weighin.report.spending import Spending
from weighin.server.bodies import DecideRequest, ExplainRequest, FeedbackRequest, ForgetRequest
from weighin.server.errors import ApiError
from weighin.server.roles import ASKING, Visiting
from weighin.server.service import Served
from weighin.server.settings import MAX_PAGE
from weighin.server.views import DecisionEvidence, StoredDecision, decision_evidence, stored_decision
from weighin.server.wire import Json
from weighin.store.erasure import moment
from weighin.store.reader import Filter, Status

router = APIRouter(prefix="/v1", tags=["Decisions"])

_SEARCH = 'A ref, or words and "phrases" that must all be in the question, the answer, the domain or the id.'
_STATUS = (
    "Only those whose `status` is `ok`, `degraded` or `no_answer`; of the last, those `held_back` for low"
    " confidence or `failed` with nothing to hold back; answers that feedback marks `right` or, even in part,"
    " `wrong`; or the `unreviewed`, which have no feedback."
)
_MOMENT = "this date or time, such as 2026-01-31T12:00Z, in the server's zone unless it names one"


@dataclass(frozen=True, slots=True)
class DecisionPage:
    data: list[StoredDecision]
    """The decisions on this page."""
    total: int
    """How many decisions match, on all pages."""
    has_more: bool
    """Whether more follow this page."""


@dataclass(frozen=True, slots=True)
class AgentList:
    data: list[AgentReport]
    """One report for each agent, the most trusted first."""
    spending: Spending
    """All that the team has paid, the use of its budget, and what the method has saved."""


@dataclass(frozen=True, slots=True)
class Forgotten:
    forgotten: int
    """How many decisions had their text erased."""


@router.post("/decide", response_model=Decision)
async def decide(given: DecideRequest, service: Served) -> Response:
    """Decide among answers that you already have. Calls no model but its verifier, reader and chair."""
    question = question_from_row(given.row(), answered=True)
    return Json((await service.answer(question, service.options(given))).decision)


@router.post("/feedback", response_model=StoredDecision)
async def give_feedback(feedback: FeedbackRequest, service: Served) -> Response:
    """Tell the team the truth, or only whether it was right. The latest feedback counts, once."""
    record = await service.team.find(feedback.id)
    service.check_may_run(record.round.task)
    record = await service.team.feed_back(
        record, truth=feedback.truth, correct=feedback.correct, retract=feedback.retract
    )
    return Json(stored_decision(record))


@router.post("/explain", response_model=Explanation)
async def explain_decision(asked: ExplainRequest, service: Served, visitor: Visiting) -> Response:
    """Each agent's effect on a stored decision."""
    record = await service.team.find(asked.id)
    service.check_may_run(record.round.task)
    if (asked.by or default_kind(record)) not in FREE_KINDS:
        visitor.require(ASKING, f"call models, and so explains only by {' or '.join(FREE_KINDS)}")
    return Json(await explain(service.team, record, asked.by, asked.agent))


@router.get("/decisions", response_model=DecisionPage)
async def list_decisions(
    service: Served,
    search: Annotated[str, Query(max_length=200, description=_SEARCH)] = "",
    method: Annotated[str, Query(description="Only this method's decisions.")] = "",
    unreviewed: Annotated[
        bool, Query(description="Only those with no feedback, least certain first.")
    ] = False,
    status: Annotated[Status | None, Query(description=_STATUS)] = None,
    user: Annotated[str, Query(description="Only the decisions that were asked with this `user`.")] = "",
    batch: Annotated[str, Query(description="Only the rows of the batch with this name.")] = "",
    since: Annotated[str, Query(description=f"Only those made at or after {_MOMENT}.")] = "",
    before: Annotated[str, Query(description=f"Only those made before {_MOMENT}.")] = "",
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE, description="The most decisions to give.")] = 20,
    offset: Annotated[int, Query(ge=0, le=10**9, description="How many decisions to skip.")] = 0,
) -> Response:
    """Stored decisions, the newest first."""
    reader = service.team.log.reader
    filter = Filter(
        search,
        method or None,
        unreviewed=unreviewed,
        status=status,
        user=user or None,
        batch=batch or None,
        since=_moment("since", since),
        before=_moment("before", before),
    )

    def page() -> Response:
        records = reader.page(filter, limit, offset)
        is_last = len(records) < limit and (records or not offset)  # so a search reads the store once
        total = offset + len(records) if is_last else reader.count(filter)
        return Json(DecisionPage(list(map(stored_decision, records)), total, offset + len(records) < total))

    return await in_thread(page)


def _moment(parameter: str, given: str) -> float | None:
    try:
        return moment(given) if given else None
    except InputError as error:
        raise ApiError(400, "invalid_value", f"{parameter}: {error}", parameter) from None


@router.get("/decisions/{id:path}", response_model=DecisionEvidence)
async def get_decision(
    id: Annotated[str, Path(description="The ref or the id of a decision.")], service: Served
) -> Response:
    """One decision, by its ref or its id, with its transcript and ratings."""
    return Json(decision_evidence(await service.team.find(id)))


@router.get("/agents", response_model=AgentList)
async def list_agents(
    service: Served,
    method: Annotated[str, Query(description="By default the team's own.")] = "",
    domain: Annotated[str, Query(description="By default the mean over all domains.")] = "",
) -> Response:
    """Each agent's reputation, cost, availability, worth and warnings, the most trusted first."""
    reporting = await service.standings.method(method)
    reports = await service.standings.agents(reporting, domain or None)
    return Json(AgentList(reports, await service.standings.spending(reporting, domain or None, reports)))


@router.post("/forget", response_model=Forgotten)
async def forget(asked: ForgetRequest, service: Served) -> Response:
    """Erase the text of some decisions. Reputation stays as it is."""
    return Json(Forgotten(await in_thread(lambda: service.team.forget(**asked.model_dump()))))
