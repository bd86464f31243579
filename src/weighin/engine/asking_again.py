"""One more call for a reply whose answer could not be read: to its agent, or else to the team's reader."""

from collections.abc import Collection
from dataclasses import replace

from weighin.core import CallError, Message, Proposal, Round, Task
from weighin.engine.caller import Caller, all_of
from weighin.formats import TooSlow
from weighin.formats.doubt import DECLINES, UNREADABLE, WAVERS
from weighin.formats.follow_up import NO_ANSWER, follow_up, reader_prompt
from weighin.formats.reply import spoken


async def settle_doubts(round: Round, caller: Caller, agents: Collection[str] | None = None) -> Round:
    """The read round, after one try at each reply of these `agents` that is in doubt."""
    if not (caller.asks_again if caller.members else caller.reader):
        return round
    doubted = [
        p for p in round.proposals if (agents is None or p.agent in agents) and _in_doubt(round.task, p)
    ]
    if not doubted:
        return round
    settled = {p.agent: p for p in await all_of([_settled(round.task, p, caller) for p in doubted])}
    return await caller.read(
        replace(round, proposals=tuple(settled.get(p.agent, p) for p in round.proposals))
    )


def _in_doubt(task: Task, proposal: Proposal) -> bool:
    """Pressing an agent that declined, or never finished its working, would only get a guess."""
    if not proposal.unreadable or proposal.truncated or DECLINES in proposal.notes:
        return False
    if task.settings.get("tools") or (task.format == "text" and WAVERS not in proposal.notes):
        return False
    return follow_up(task) is not None and bool(spoken(proposal.text))


async def _settled(task: Task, proposal: Proposal, caller: Caller) -> Proposal:
    said = spoken(proposal.text)
    if member := caller.members.get(proposal.agent):
        chat = (*caller.opening(task), Message.assistant(said), Message.user(follow_up(task) or ""))
        settings, how = task.settings, "asked again for its final answer"
    elif member := caller.reader:
        chat, settings, how = (Message.user(reader_prompt(task, said)),), {}, f"read by {member.name}"
    else:
        return proposal
    try:
        reply = await caller.call(member, chat, "clarify", **settings)
        is_blank = reply.truncated or NO_ANSWER in reply.text.upper()
        second = Round(task, (Proposal(proposal.agent, "" if is_blank else reply.text),))
        heard = (await caller.read(second)).proposals[0]
    except (CallError, TooSlow) as error:
        return replace(proposal, notes=(*proposal.notes, f"not {how}: {error}"))
    if heard.answer is None:
        return replace(proposal, notes=(*proposal.notes, f"{how}, in vain"))
    notes = proposal.notes[: proposal.notes.index(UNREADABLE)] if UNREADABLE in proposal.notes else ()
    return replace(
        proposal, answer=heard.answer, quantity=heard.quantity, unreadable=False, notes=(*notes, how)
    )
