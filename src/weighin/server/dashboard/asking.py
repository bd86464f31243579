"""The Ask page's question, with replies as they arrive."""

from fastapi import APIRouter, Response

from weighin.core.events import Called, Event, Replied, Returned, Token
from weighin.engine.question import question_from_row
from weighin.server.bodies import QuestionOptions
from weighin.server.dashboard.failures import Attempt, Budgets, diagnose
from weighin.server.events import Emit, EventStream
from weighin.server.roles import Visiting
from weighin.server.service import Served
from weighin.server.views import stored_decision, turn

router = APIRouter()


class AskRequest(QuestionOptions):
    prompt: str


@router.post("/dashboard/ask")
async def ask(asked: AskRequest, service: Served, visitor: Visiting) -> Response:
    question, options = question_from_row(asked.row()), service.options(asked)
    of_key = visitor.key.budget if visitor.key else None
    budgets = Budgets(service.team.config.budget, options.budget_per_question, of_key)

    async def stream(emit: Emit) -> None:
        calls: dict[tuple[str, str], Attempt] = {}

        def relay(event: Event) -> None:
            match event:
                case Token(text):
                    emit({"token": text})
                case Called(agent, purpose):
                    calls[agent, purpose] = Attempt(event.patience, event.is_resting)
                    emit({"called": event})
                case Returned(agent, purpose, timed_out):
                    calls[agent, purpose].timed_out = timed_out
                    emit({"returned": event})
                case Replied(proposal, purpose) if proposal.error:
                    found = diagnose(proposal, calls[proposal.agent, purpose], budgets)
                    emit({"failure": {"agent": proposal.agent, "message": proposal.error, **found._asdict()}})
                case Replied(proposal, purpose) if purpose != "chair":
                    emit({"turn": turn(proposal)})

        emit({"decision": stored_decision(await service.answer(question, options, relay, stream=True))})

    return EventStream(stream)
