"""From a decision to what a chat's client is told, in no protocol's terms."""

import json
import string
from dataclasses import dataclass
from hashlib import blake2b
from typing import Literal

from weighin.core import Decision, Proposal
from weighin.core.chat import ToolCall
from weighin.core.record import Record
from weighin.core.round import causes_of
from weighin.providers.admission import ABOUT_THE_REQUEST
from weighin.server.chat.request import instructed_turn
from weighin.server.errors import NO_RETRY, ApiError

_CALL_ID_LENGTH = 9  # Mistral takes back no other
_CALL_ID_LETTERS = string.ascii_letters + string.digits


@dataclass(frozen=True, slots=True)
class ChatReply:
    decision: Decision
    text: str | None = None
    calls: tuple[ToolCall, ...] = ()
    refusal: str | None = None
    truncated: bool = False

    @property
    def finish(self) -> Literal["stop", "length", "tool_calls"]:
        return "tool_calls" if self.calls else "length" if self.truncated else "stop"


def reply_of(record: Record) -> ChatReply:
    """The same for a stored record as when it was new. Raises `ApiError` if every agent failed."""
    decision, speaker = record.decision, record.speaker
    if speaker is None:
        if (opening := record.round.layers[0]) and all(proposal.refusal for proposal in opening):
            return ChatReply(decision, refusal=opening[0].refusal)
        _raise_if_all_failed(record)
        speaker = _unvoted_reply(record)
    if speaker is None:
        return ChatReply(decision, refusal=f"The team has no answer: {decision.notes[-1]}.")
    answer = record.answer
    if answer.accepted and answer.composed and (record.round.written or not speaker.tool_calls):
        written = record.round.written
        return ChatReply(decision, answer.text, truncated=bool(written and written.truncated))
    if speaker.tool_calls:
        return ChatReply(decision, speaker.text or None, _calls(record.ref, speaker))
    if decision.format == "json":
        return ChatReply(decision, json.dumps(decision.answer, ensure_ascii=False))
    return ChatReply(decision, speaker.text, truncated=speaker.truncated)


def streamed_reply(record: Record, shown: str) -> ChatReply:
    """Text that was shown cannot be taken back. Raises `ApiError` if its writer broke off."""
    proposals = record.round.proposals
    if record.speaker is None:
        writer = next((p for p in proposals if not p.error and p.text.strip() == shown.strip()), None)
        if writer is None and (causes := causes_of(proposals)):
            message = f"the reply broke off. {causes}"
            raise ApiError(502, "reply_broke_off", message, decision=record.decision)
        return ChatReply(record.decision, shown, truncated=writer is not None and writer.truncated)
    reply = reply_of(record)
    return ChatReply(reply.decision, shown, reply.calls, truncated=reply.truncated)


def _unvoted_reply(record: Record) -> Proposal | None:
    """In an ordinary chat, "I don't know" is a reply, though it is no answer to vote on."""
    round, task = record.round, record.round.task
    # Beside tools, only a format that the request named is kept.
    if round.votes or instructed_turn(task) or (task.format != "text" and task.settings.get("tools")):
        return None
    if task.settings.get("tool_choice", "auto") not in ("auto", "none"):
        return None
    replies = [proposal for proposal in round.proposals if proposal.text and not proposal.tool_calls]
    return max(replies, key=lambda proposal: record.reputations[proposal.agent], default=None)


def _raise_if_all_failed(record: Record) -> None:
    opening = record.round.layers[0]
    if not opening or not record.round.nobody_replied:
        return
    status = 400 if all(proposal.status in ABOUT_THE_REQUEST for proposal in opening) else 502
    message = f"every agent failed. {causes_of(opening)}"
    # Each agent has had its retries already.
    raise ApiError(status, "all_agents_failed", message, headers=NO_RETRY, decision=record.decision)


def _calls(ref: str, speaker: Proposal) -> tuple[ToolCall, ...]:
    functions = (call["function"] for call in speaker.tool_calls)
    return tuple(
        ToolCall(_call_id(ref, place), function["name"], function.get("arguments") or "{}")
        for place, function in enumerate(functions)
    )


def _call_id(ref: str, place: int) -> str:
    """Any process that rebuilds the chat from the store comes to the same ids."""
    digest = blake2b(f"{ref} {place}".encode(), digest_size=_CALL_ID_LENGTH).digest()
    return "".join(_CALL_ID_LETTERS[byte % len(_CALL_ID_LETTERS)] for byte in digest)
