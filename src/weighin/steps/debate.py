"""Debate (Du et al., arXiv 2305.14325): agents read each other's answers and revise their own."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from weighin.core import Message, Proposal, Round
from weighin.steps.debate_history import KEPT, next_turn, words_of

if TYPE_CHECKING:
    from weighin.steps.panel import Panel

DEBATE_MODES = ("always", "until-agreed", "if-split")


async def debate(round: Round, panel: "Panel") -> Round:
    """Add up to `panel.rounds` layers. Agents answer at once, so none hears another's new answer first."""
    names = debaters(round, panel)
    for done in range(panel.rounds if len(names) > 1 else 0):
        if may_stop(round, panel, names, done):
            return round.with_note(f"agreed after {done} of {panel.rounds} debate rounds")
        round = await debate_once(round, panel, names)
    return round


def debaters(round: Round, panel: "Panel") -> list[str]:
    """Those who gave an opening reply."""
    return [p.agent for p in round.layers[0] if p.agent in panel.members and words_of(p)]


def may_stop(round: Round, panel: "Panel", names: Collection[str], done: int) -> bool:
    keys = {p.key for p in round.proposals if p.agent in names}
    checks = panel.debate == "until-agreed" or (panel.debate == "if-split" and not done)
    return checks and len(keys) == 1 and None not in keys


async def debate_once(round: Round, panel: "Panel", names: Collection[str]) -> Round:
    return await add_layer(round, panel, {name: next_turn(round, panel, name) for name in names}, "debate")


async def add_layer(
    round: Round, panel: "Panel", chats: Mapping[str, Sequence[Message]], purpose: str
) -> Round:
    """Ask each agent in `chats` for a new answer. The rest, and any that gives none, keep their last."""
    replies = await asyncio.gather(
        *(panel.propose(panel.members[name], round.task, chat, purpose) for name, chat in chats.items())
    )
    round = await panel.read(replace(round, earlier=round.layers, proposals=tuple(replies)))
    new = {p.agent: p for p in round.proposals}
    return replace(round, proposals=tuple(_standing(old, new.get(old.agent)) for old in round.earlier[-1]))


def kept(old: Proposal, reason: str) -> Proposal:
    """The proposal, carried into the next layer."""
    notes = (note for note in old.notes if not note.startswith(KEPT))
    return replace(old, notes=(*notes, f"{KEPT}: {reason}"))


def _standing(old: Proposal, new: Proposal | None) -> Proposal:
    if new is None:
        return kept(old, "it was not asked again") if words_of(old) else old
    if new.error:
        return replace(kept(old, "its next call failed"), error=new.error, seconds=new.seconds)
    if new.answer is None and old.answer is not None:
        return replace(kept(old, "its next reply stated none"), error=None, seconds=new.seconds)
    return new
