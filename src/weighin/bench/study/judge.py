"""Grading a biography: a judge model checks each of its facts against the reference."""

import re
from statistics import fmean

from weighin.core import Message
from weighin.engine.caller import Caller
from weighin.formats.prompting import fenced
from weighin.methods.steps.judging import is_small, read_verdict
from weighin.providers import Member

_MOST_FACTS = 20
_FACT_ENDS = re.compile(r"\n|(?<=[a-z\d)]{2}[.!])\s+(?=[A-Z])")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s*")


def facts_of(biography: str) -> list[str]:
    """Its distinct lines and sentences, less headings."""
    parts = (_BULLET.sub("", part).strip() for part in _FACT_ENDS.split(biography))
    facts = (part for part in parts if len(part.split()) > 1 and not part.endswith(":"))
    return list(dict.fromkeys(facts))[:_MOST_FACTS]


async def supported_share(caller: Caller, judge: Member, reference: str, biography: str) -> float:
    """The mean chance that the judge gives a fact of being in `reference`. Raises `CallError`."""
    settings = {"top_logprobs": 5} | ({"max_tokens": 1, "temperature": 0} if is_small(judge) else {})
    verdicts = []
    for fact in facts_of(biography):
        # The reference comes first, so that a prefix cache reads it once.
        prompt = (
            f"{reference.strip()}\n\n{fenced('claim', fact)}\nDoes the text support the claim? Say Yes or No."
        )
        reply = await caller.call(judge, (Message.user(prompt),), "judge", **settings)
        verdicts.append(read_verdict(reply))
    return fmean([verdict for verdict in verdicts if verdict is not None] or [0.0])
