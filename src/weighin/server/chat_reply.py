"""From a decision to a chat completion, whole or in chunks."""

import json
import secrets
import string
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from weighin.core import Decision, Proposal
from weighin.core.record import Record
from weighin.providers.admission import ABOUT_THE_REQUEST
from weighin.server.errors import NO_RETRY, ApiError
from weighin.server.wire import fields_of

_CALL_ID_LENGTH = 9  # Mistral takes back no other


@dataclass(frozen=True, slots=True)
class Choice:
    index: int
    message: dict[str, Any]
    finish_reason: Literal["stop", "length", "tool_calls"]
    logprobs: None = None


@dataclass(frozen=True, slots=True)
class Completion:
    id: str
    object: Literal["chat.completion"]
    created: int
    model: str
    choices: list[Choice]
    usage: dict[str, Any]
    weighin: Decision


def completion(record: Record, model: str, *, named_format: bool) -> Completion:
    """Raises `ApiError` if every agent failed, unless they all refused."""
    decision, usage = record.decision, record.decision.usage
    tokens = {
        "prompt_tokens": usage.input_tokens,
        "completion_tokens": usage.output_tokens,
        "total_tokens": usage.input_tokens + usage.output_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
    }
    choices = [_choice(record, named_format)]
    return Completion(decision.id, "chat.completion", int(record.at), model, choices, tokens, decision)


def chunks(whole: Completion, *, include_usage: bool) -> Iterator[dict[str, Any]]:
    head = {"id": whole.id, "object": "chat.completion.chunk", "created": whole.created, "model": whole.model}
    head |= {"usage": None} if include_usage else {}
    choice = whole.choices[0]
    delta = {name: value for name, value in choice.message.items() if value is not None}
    if "tool_calls" in delta:
        delta["tool_calls"] = [{"index": index, **call} for index, call in enumerate(delta["tool_calls"])]
    yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    end = {"index": 0, "delta": {}, "finish_reason": choice.finish_reason}
    yield head | {"choices": [end], "weighin": fields_of(whole.weighin)}
    if include_usage:
        yield head | {"choices": [], "usage": whole.usage}


def _choice(record: Record, named_format: bool) -> Choice:
    decision = record.decision
    message: dict[str, Any] = {"role": "assistant", "content": None, "refusal": None}
    speaker = record.speaker
    if speaker is None:
        if (opening := record.round.layers[0]) and all(proposal.refusal for proposal in opening):
            return Choice(0, message | {"refusal": opening[0].refusal}, "stop")
        _raise_if_all_failed(record)
        speaker = _unvoted_reply(record, named_format)
    if speaker is None:
        return Choice(0, message | {"refusal": f"The team has no answer: {decision.notes[-1]}."}, "stop")
    if record.answer.accepted and record.answer.composed and not speaker.tool_calls:
        return Choice(0, message | {"content": record.answer.text}, "stop")
    if speaker.tool_calls:
        calls = [
            {"id": _call_id(), "type": "function", "function": c["function"]} for c in speaker.tool_calls
        ]
        return Choice(0, message | {"content": speaker.text or None, "tool_calls": calls}, "tool_calls")
    if decision.format == "json":
        return Choice(0, message | {"content": json.dumps(decision.answer, ensure_ascii=False)}, "stop")
    return Choice(0, message | {"content": speaker.text}, "length" if speaker.truncated else "stop")


def _unvoted_reply(record: Record, named_format: bool) -> Proposal | None:
    """In an ordinary chat, "I don't know" is a reply, though it is no answer to vote on."""
    round = record.round
    if round.votes or (named_format and round.task.format != "text"):
        return None
    if round.task.settings.get("tool_choice", "auto") not in ("auto", "none"):
        return None
    reputation = {vote.name: vote.reputation for vote in record.decision.agents}
    replies = [proposal for proposal in round.proposals if proposal.text and not proposal.tool_calls]
    return max(replies, key=lambda proposal: reputation[proposal.agent], default=None)


def _raise_if_all_failed(record: Record) -> None:
    opening = record.round.layers[0]
    causes = {proposal.agent: proposal.error for proposal in opening if proposal.error}
    if not causes or len(causes) < len(opening):
        return
    message = "every agent failed. " + "; ".join(f"{agent}: {cause}" for agent, cause in causes.items())
    status = 400 if all(proposal.status in ABOUT_THE_REQUEST for proposal in opening) else 502
    # Each agent has had its retries already.
    raise ApiError(status, "all_agents_failed", message, headers=NO_RETRY, decision=record.decision)


def _call_id() -> str:
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(_CALL_ID_LENGTH))
