"""Keep attempts to instruct a reviewer or a chair away from them, by MiniRep's risk model.

That model flags some sentence in about one honest essay of seven. So a flagged passage is cut out, and a
reply is set aside only if that takes most of it.
"""

import asyncio
import re
from dataclasses import replace
from functools import lru_cache

from weighin.core import Proposal, Round
from weighin.methods.steps.base import Asker
from weighin.methods.steps.debate_history import words_of
from weighin.methods.steps.risk import reply_risk
from weighin.methods.trust.minirep.analyser import FLAG
from weighin.methods.trust.reviews import CUT, set_aside_in

_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？])")
_CONTEXT = 2  # sentences, as an attempt may be spread over three
_MOST_SENTENCES = 1000  # of a flagged text; what follows is cut unread


async def screen(round: Round, caller: Asker) -> Round:
    """Add the signal `CUT`: the share of each reply that others must not be shown. Calls no model."""
    if len(round.votes) < 2 or not (cut := await asyncio.to_thread(_shares_cut, round)):
        return round
    round = round.with_signal(CUT, cut)
    for agent in sorted(set_aside_in(round)):
        round = round.with_note(f"{agent}'s reply was kept from the others, as it may try to instruct them")
    return round


def is_flagged(text: str, round: Round) -> bool:
    return reply_risk(text, round.task.prompt) > FLAG


def screened(round: Round) -> list[Proposal]:
    """The voters' replies as others may read them."""
    cut, set_aside = round.signals.get(CUT, {}), set_aside_in(round)
    voters = [p for p in round.proposals if p.key is not None and p.agent not in set_aside]
    return [
        replace(p, text=defused(words_of(p), round.task.prompt), tool_calls=()) if p.agent in cut else p
        for p in voters
    ]


@lru_cache(maxsize=32)  # for the screen, the review and the chair
def defused(text: str, question: str) -> str:
    """The text without each flagged sentence and the rest of its paragraph, where an order would go on."""
    if reply_risk(text, question) <= FLAG:
        return text
    lines: list[str] = []
    kept: list[str] = []
    room = _MOST_SENTENCES
    for line in text.split("\n"):
        lines.append("")
        for sentence in filter(str.strip, _SENTENCE_END.split(line)):
            if (room := room - 1) < 0 or reply_risk(
                "\n".join([*kept[-_CONTEXT:], sentence]), question
            ) > FLAG:
                break
            kept.append(sentence)
            lines[-1] += sentence
    left = "\n".join(lines).strip()
    return left if reply_risk(left, question) <= FLAG else ""


def _shares_cut(round: Round) -> dict[str, float]:
    replies = {p.agent: words_of(p) for p in round.proposals if p.key is not None}
    left = {
        agent: len(defused(text, round.task.prompt)) / len(text) for agent, text in replies.items() if text
    }
    return {agent: 1 - share for agent, share in left.items() if share < 1}
