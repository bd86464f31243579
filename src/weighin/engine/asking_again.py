"""One more call for a reply whose answer is in doubt: to its agent, or else to the team's reader."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from weighin.core import CallError, Message, Proposal, Round, Task
from weighin.engine.caller import Caller
from weighin.formats import TooSlow
from weighin.formats.doubt import AMBIGUOUS, DECLINES, INFERRED, UNREADABLE, WAVERS
from weighin.formats.follow_up import NO_ANSWER, follow_up, reader_prompt
from weighin.formats.reply import spoken
from weighin.runtime.together import all_of

ASKED_AGAIN, READ_BY, SECOND_CALL_FAILED = (
    "asked again for its final answer",
    "read by",
    "the second call failed",
)

_NOTHING = re.compile(rf"\W*(?:(?:answer|score)\W*)?(?:{NO_ANSWER}\b.*|none|null|nothing)\W*", re.I | re.S)
_PLAIN = re.compile(r"answer|[:：,]|\A\s*\S+(?: \S+){0,2}\s*\Z", re.I)
_DOUBTS = (UNREADABLE, WAVERS, AMBIGUOUS, INFERRED)


async def settle_doubts(round: Round, caller: Caller, wave: Collection[str] | None = None) -> Round:
    """The read round, after one try at each reply in doubt. Unread replies before this `wave` have had it."""
    task = round.task
    if not (caller.asks_again if caller.members else caller.reader) or task.settings.get("tools"):
        return round
    backing = Counter(round.votes.values())
    doubted = [
        p
        for p in round.proposals
        # A misreading shows as an answer that stands alone against others.
        if (INFERRED in p.notes and len(backing) > 1 and backing[p.key or ""] == 1)
        or (p.unreadable and (wave is None or p.agent in wave) and _may_have_answered(task, p))
    ]
    if not doubted:
        return round
    settled = {p.agent: p for p in await all_of([_settled(task, p, caller) for p in doubted])}
    proposals = tuple(settled.get(p.agent, p) for p in round.proposals)
    return await caller.read(replace(round, proposals=proposals))


def _may_have_answered(task: Task, proposal: Proposal) -> bool:
    """Pressing an agent that declined, or never finished its working, would only get a guess."""
    if proposal.truncated or DECLINES in proposal.notes or not spoken(proposal.text):
        return False
    return WAVERS in proposal.notes if task.format == "text" else follow_up(task) is not None


async def _settled(task: Task, proposal: Proposal, caller: Caller) -> Proposal:
    said = spoken(proposal.text)
    if member := caller.members.get(proposal.agent):
        chat = (*caller.opening(task), Message.assistant(said), Message.user(follow_up(task) or ""))
        settings, how = task.settings, ASKED_AGAIN
    elif member := caller.reader:
        chat, settings, how = (Message.user(reader_prompt(task, said)),), {}, f"{READ_BY} {member.name}"
    else:
        return proposal
    try:
        reply = await caller.call(member, chat, "clarify", **settings)
        second = Round(task, (Proposal(proposal.agent, "" if reply.truncated else reply.text),))
        heard = (await caller.read(second)).proposals[0]
    except (CallError, TooSlow) as error:
        return _unsettled(proposal, f"{SECOND_CALL_FAILED}: {str(error).removeprefix('not asked: ')}")
    notes = (*(note for note in proposal.notes if note not in _DOUBTS), how)
    # "None" may be an option, or the empty set of labels.
    is_a_vote = (
        heard.answer is not None and task.format in ("choice", "labels") and NO_ANSWER not in reply.text
    )
    if _NOTHING.fullmatch(spoken(reply.text)) and not is_a_vote:
        return replace(proposal, answer=None, key=None, unreadable=True, notes=(*notes, UNREADABLE, DECLINES))
    # A model that goes on talking has not confirmed anything.
    is_plain = INFERRED not in heard.notes and (proposal.unreadable or _PLAIN.search(spoken(reply.text)))
    if heard.answer is None or not is_plain:
        return _unsettled(proposal, f"{how}, in vain")
    return replace(proposal, answer=heard.answer, quantity=heard.quantity, unreadable=False, notes=notes)


def _unsettled(proposal: Proposal, why: str) -> Proposal:
    """An inferred answer keeps its vote. Its note changes, so that it is not tried again."""
    notes = (f"{note}, and not confirmed" if note == INFERRED else note for note in proposal.notes)
    return replace(proposal, notes=(*notes, why))
