"""The semantic verifier: a language model's probability that each answer is right."""

import asyncio
import json
from collections import OrderedDict
from hashlib import blake2b
from typing import Any
from weakref import WeakKeyDictionary

from weighin.core import CallError, Round, Task
from weighin.core.images import images_of
from weighin.methods.steps.base import Asker
from weighin.methods.steps.judging import abridged, chance_of_right, question_for
from weighin.providers import Member

CACHE_SIZE = 10_000
_verdicts: WeakKeyDictionary[Member, OrderedDict[bytes, float]] = WeakKeyDictionary()


async def verify(round: Round, caller: Asker) -> Round:
    """Add `signals["verifier"]`, at one call for each distinct answer. Without a verifier, do nothing.

    The verifier sees the final answer alone, so no reasoning around it can talk it round.
    """
    if caller.verifier is None or "verifier" in round.signals or not round.votes:
        return round
    question = question_for(caller.verifier, round.task)
    answers = {p.key: p.answer for p in round.proposals if p.key is not None}
    found = await asyncio.gather(
        *(_check(caller, caller.verifier, round.task, question, each) for each in answers.values())
    )
    chances = {key: chance for key, chance in zip(answers, found, strict=True) if isinstance(chance, float)}
    if failure := next((each for each in found if isinstance(each, str)), None):
        round = round.with_note(f"the verifier checked {len(chances)} of {len(answers)} answers: {failure}")
    by_agent = {agent: chances[key] for agent, key in round.votes.items() if key in chances}
    return round.with_signal("verifier", by_agent) if by_agent else round


async def _check(caller: Asker, verifier: Member, task: Task, question: str, answer: Any) -> float | str:
    """The probability that `answer` is right, or why there is none."""
    shown = abridged(verifier, answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False))
    known = _verdicts.setdefault(verifier, OrderedDict())
    key = blake2b(ascii((question, shown, images_of(task))).encode(), digest_size=16).digest()
    if (chance := known.get(key)) is not None:
        return chance
    try:
        chance = await chance_of_right(caller, verifier, question, shown, "verify")
    except CallError as error:
        return str(error)
    if chance is None:
        return "it said neither yes nor no"
    known[key] = chance
    if len(known) > CACHE_SIZE:
        known.popitem(last=False)
    return chance
