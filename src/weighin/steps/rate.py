"""Peer review: each agent that answered scores the others' answers."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from weighin.core import CallError, Proposal, Rating, Round
from weighin.formats import find_format
from weighin.steps.excerpt import excerpt, is_small
from weighin.steps.rating_prompt import rating_prompt
from weighin.steps.rating_reader import read_scores

if TYPE_CHECKING:
    from weighin.steps.panel import Panel

_REPLY_CHARACTERS = 8000
_SMALL_REPLY_CHARACTERS = 300
_SMALL_TOKENS_A_SCORE = 10


async def rate(round: Round, panel: "Panel") -> Round:
    """Add ratings for every layer, at one call a rater and layer. A rater that fails is left out."""
    if round.ratings or len(round.votes) < 2:
        return round
    reviews = await asyncio.gather(
        *(
            _review(round, panel, number, rater.agent, shown)
            for number, layer in enumerate(round.layers)
            for rater, shown in _assignments(round, number, layer)
            if rater.agent in panel.members and rater.error is None
        )
    )
    ratings = tuple(rating for given, _ in reviews for rating in given)
    notes = dict.fromkeys(note for _, note in reviews if note)
    return replace(round, ratings=ratings, notes=(*round.notes, *notes))


def _assignments(
    round: Round, number: int, layer: Sequence[Proposal]
) -> list[tuple[Proposal, list[Proposal]]]:
    """Each rater and what it sees. They sit in a circle, so every answer is shown once in every place."""
    circle = sorted((p for p in layer if p.key is not None), key=lambda p: p.agent)
    if len(circle) < 2:
        return []
    round.chance("rate", number).shuffle(circle)
    return [(rater, circle[at + 1 :] + circle[:at]) for at, rater in enumerate(circle)]


async def _review(
    round: Round, panel: "Panel", layer: int, rater: str, shown: Sequence[Proposal]
) -> tuple[list[Rating], str | None]:
    """One rater's ratings, and a note if it gave none."""
    member = panel.members[rater]
    small = is_small(member)
    room = _SMALL_REPLY_CHARACTERS if small else _REPLY_CHARACTERS
    texts = {p.agent: excerpt(p.text or str(p.answer), room) for p in shown}
    # Replies that are the same word for word are shown once and share a score.
    labels = {text: str(number) for number, text in enumerate(dict.fromkeys(texts.values()), 1)}
    question = find_format(round.task.format).question(round.task)
    prompt = rating_prompt(question, {label: text for text, label in labels.items()})
    # Only small models are capped: a reasoning model would spend a cap before its first word.
    settings = {"max_tokens": _SMALL_TOKENS_A_SCORE * len(labels), "temperature": 0} if small else {}
    try:
        reply = await panel.call(member, ({"role": "user", "content": prompt},), "rate", **settings)
    except CallError as error:
        return [], f"no ratings from {rater}: {error}"
    scores = read_scores(reply.text, list(labels.values()))
    ratings = [
        Rating(rater, agent, scores[labels[text]], layer)
        for agent, text in texts.items()
        if labels[text] in scores
    ]
    return ratings, None if ratings else f"no ratings from {rater}: its reply held no score"
