"""The tools `ask`, `decide` and `feedback`: what each takes, does and gives back."""

from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, replace
from typing import Any

from weighin.core import InputError
from weighin.core.events import Listener
from weighin.core.round import causes_of
from weighin.engine.question import Question, question_from_row
from weighin.server.bodies import Body, DecideRequest, FeedbackRequest, QuestionOptions
from weighin.server.errors import ApiError
from weighin.server.mcp.results import Opinion, Receipt, opinion, receipt
from weighin.server.roles import ASKING, EVERY_ROLE, Roles
from weighin.server.service import Service

INSTRUCTIONS = (
    "weighin puts a question to a team of other language models, and says how far to trust the answer."
    " Use `ask` for a second opinion, and `feedback` once you know whether it was right."
)

_ASK = (
    "Ask a team of other language models for a second opinion. Returns one answer, a confidence, what a"
    " minority held, the cost, and a ref for `feedback`."
    ' For a code review, a design or any open question, set method to "council": the members review each'
    " other, a chair writes the answer, and a lone objection is kept in `dissent`."
    " For a short answer that can be voted on, leave method out, and give `choices`, a `schema` or a `format`"
    " if one fits. The team sees only the prompt, so paste in the code and context that it needs."
    " Each call may cost money, and sends the prompt to the team's providers."
)
_DECIDE = (
    "Choose among answers that you already have, such as those of several subagents, weighing each by its"
    " author's record. Use the same name for the same author each time."
    ' Give `answers` as {"author": "its answer", ...}. No member is asked for an answer of its own, but the'
    " team's chair (under council), verifier or reader is called if it has one. That may be a member, may"
    " cost money, and sends the prompt and the answers to its provider."
)
_FEEDBACK = (
    "Tell the team how a decision turned out, so that it learns whom to trust. Give the decision's ref as"
    " `id`, and either the `truth` or whether it was `correct`. Report only what a test, a source or the user"
    " has shown, and not your own opinion. The latest feedback counts, once."
)


class AskRequest(QuestionOptions):
    prompt: str
    """The question, with all that is needed to answer it."""
    id: str | int | None = None
    """The decision's id. By default a new one."""
    user: str | int | None = None
    """Whose question it is, so that it can be forgotten."""
    metadata: Any = None
    """Kept with the decision."""


@dataclass(frozen=True, slots=True)
class Tool:
    description: str
    takes: type[Body]
    gives: type[Opinion | Receipt]
    run: Callable[[Service, Any, Listener], Coroutine[Any, Any, tuple[Opinion | Receipt, str]]]  # and as text
    calls_models: bool
    roles: Roles


async def _ask(service: Service, given: AskRequest, listener: Listener) -> tuple[Opinion, str]:
    record = await service.answer(_question(service, given), service.options(given), listener)
    if record.round.nobody_replied:
        causes = causes_of(record.round.proposals) or "; ".join(record.decision.notes)
        message = f"no agent replied ({causes}); `weighin doctor` tests each one"
        raise ApiError(502, "all_agents_failed", message)
    return opinion(record)


async def _decide(service: Service, given: DecideRequest, listener: Listener) -> tuple[Opinion, str]:
    question = _question(service, given, answered=True)
    return opinion(await service.answer(question, service.options(given), listener))


async def _feedback(service: Service, given: FeedbackRequest, _: Listener) -> tuple[Receipt, str]:
    record = await service.team.find(given.id)
    service.check_may_run(record.round.task)
    return receipt(await service.team.feed_back(record, **given.model_dump(exclude={"id"})))


def _question(service: Service, given: QuestionOptions, *, answered: bool = False) -> Question:
    question = question_from_row(given.row(), answered=answered)
    # A question about code is still a question, with nothing run.
    if question.task.format == "code" and not (given.format or service.settings.allow_code):
        return replace(question, task=replace(question.task, format="text"))
    return question


TOOLS: Mapping[str, Tool] = {
    "ask": Tool(_ASK, AskRequest, Opinion, _ask, calls_models=True, roles=ASKING),
    "decide": Tool(_DECIDE, DecideRequest, Opinion, _decide, calls_models=True, roles=ASKING),
    "feedback": Tool(_FEEDBACK, FeedbackRequest, Receipt, _feedback, calls_models=False, roles=EVERY_ROLE),
}


def without_asking(reason: str) -> Mapping[str, Tool]:
    """`ask` stays listed and says why it cannot work, since assistants hide a server's own log."""

    async def refuse(*_: object) -> Any:
        raise InputError(reason)

    return {**TOOLS, "ask": replace(TOOLS["ask"], run=refuse)}
