"""Debate (Du et al., arXiv 2305.14325): agents read each other's answers and revise their own."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from weighin.core import Message, Proposal, Round
from weighin.methods.steps.base import Asker
from weighin.methods.steps.debate_history import next_turn, words_of


async def debate(round: Round, caller: Asker) -> Round:
    """Add up to `round.rounds` layers. Agents answer at once, so none hears another's new answer first."""
    names = debaters(round, caller)
    for done in range(round.rounds if len(names) > 1 else 0):
        if may_stop(round, names, done):
            return round.with_note(f"agreed after {done} of {round.rounds} debate rounds")
        if caller.too_late():
            break
        round = await debate_once(round, caller, names)
    return round


def debaters(round: Round, caller: Asker) -> list[str]:
    """Those who gave an opening reply."""
    return [p.agent for p in round.layers[0] if p.agent in caller.members and words_of(p)]


def may_stop(round: Round, names: Collection[str], done: int) -> bool:
    keys = {p.key for p in round.proposals if p.agent in names}
    checks = round.debate == "until-agreed" or (round.debate == "if-split" and not done)
    return checks and len(keys) == 1 and None not in keys


async def debate_once(round: Round, caller: Asker, names: Collection[str]) -> Round:
    return await add_layer(round, caller, {name: next_turn(round, caller, name) for name in names}, "debate")


async def add_layer(
    round: Round, caller: Asker, chats: Mapping[str, Sequence[Message]], purpose: str
) -> Round:
    """Ask each agent in `chats` for a new answer. The rest, and any that gives none, keep their last."""
    replies = await asyncio.gather(
        *(caller.propose(caller.members[name], round.task, chat, purpose) for name, chat in chats.items())
    )
    round = await caller.read(replace(round, earlier=round.layers, proposals=tuple(replies)))
    new = {p.agent: p for p in round.proposals}
    return replace(round, proposals=tuple(_standing(old, new.get(old.agent)) for old in round.earlier[-1]))


def kept(old: Proposal, reason: str) -> Proposal:
    """The proposal, carried into the next layer."""
    note = f"kept its last answer: {reason}"
    return replace(old, notes=(*(each for each in old.notes if each != old.kept), note), kept=note)


def _standing(old: Proposal, new: Proposal | None) -> Proposal:
    if new is None:
        return kept(old, "it was not asked again") if words_of(old) else old
    if new.error:
        return replace(kept(old, "its next call failed"), error=new.error, seconds=new.seconds, late=new.late)
    if new.answer is None and old.answer is not None:
        return replace(kept(old, "its next reply stated none"), error=None, seconds=new.seconds)
    return replace(new, wave=old.wave)
