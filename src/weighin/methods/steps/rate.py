"""Peer review: each agent that answered scores the others' answers."""

from collections.abc import Sequence
from dataclasses import replace

from weighin.core import CallError, Message, Proposal, Rating, Round
from weighin.formats.reply import spoken
from weighin.methods.steps.base import Asker
from weighin.methods.steps.judging import abridged, chance_of_right, is_small, question_for
from weighin.methods.steps.rating_prompt import rating_prompt
from weighin.methods.steps.rating_reader import read_scores
from weighin.providers import Member
from weighin.runtime.together import all_of


async def rate(round: Round, caller: Asker) -> Round:
    """Add ratings for every layer. A rater that fails is left out."""
    if round.ratings or len(round.votes) < 2:
        return round
    reviews = await all_of(
        (
            rate_by(round, caller, number, rater.agent, shown)
            for number, layer in enumerate(round.layers)
            for rater, shown in assignments(round, number, layer)
            if rater.agent in caller.members and rater.error is None
        )
    )
    ratings = tuple(rating for given, _ in reviews for rating in given)
    notes = dict.fromkeys(note for _, note in reviews if note)
    return replace(round, ratings=ratings, notes=(*round.notes, *notes))


def assignments(
    round: Round, number: int, layer: Sequence[Proposal]
) -> list[tuple[Proposal, list[Proposal]]]:
    """Each rater and what it sees. They sit in a circle, so every answer is shown once in every place."""
    circle = sorted((p for p in layer if p.key is not None), key=lambda p: p.agent)
    if len(circle) < 2:
        return []
    round.chance("rate", number).shuffle(circle)
    return [(rater, circle[at + 1 :] + circle[:at]) for at, rater in enumerate(circle)]


async def rate_by(
    round: Round, caller: Asker, layer: int, rater: str, shown: Sequence[Proposal]
) -> tuple[list[Rating], str | None]:
    """One rater's ratings, and a note if it gave none."""
    member = caller.members[rater]
    texts = {p.agent: abridged(member, spoken(p.text) or str(p.answer)) for p in shown}
    # Replies that are the same word for word are shown once and share a score.
    replies = list(dict.fromkeys(texts.values()))
    question = question_for(member, round.task)
    try:
        scores = await (_one_by_one if is_small(member) else _side_by_side)(caller, member, question, replies)
    except CallError as error:
        return [], f"no ratings from {rater}: {error}"
    ratings = [Rating(rater, agent, scores[text], layer) for agent, text in texts.items() if text in scores]
    return ratings, None if ratings else f"no ratings from {rater}: its reply held no score"


async def _side_by_side(caller: Asker, member: Member, question: str, replies: list[str]) -> dict[str, float]:
    labelled = {str(number): text for number, text in enumerate(replies, 1)}
    reply = await caller.call(member, (Message.user(rating_prompt(question, labelled)),), "rate")
    return {labelled[label]: score for label, score in read_scores(reply.text, list(labelled)).items()}


async def _one_by_one(caller: Asker, member: Member, question: str, replies: list[str]) -> dict[str, float]:
    """A small model that is shown several replies scores their places. It can say yes or no to one."""
    chances = {text: await chance_of_right(caller, member, question, text, "rate") for text in replies}
    return {text: chance for text, chance in chances.items() if chance is not None}
