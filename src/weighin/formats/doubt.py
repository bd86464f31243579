"""How a reader says that it is not sure. The reason goes with the reply, as a note."""

import re
from abc import abstractmethod
from functools import cache
from typing import Any, NamedTuple

from weighin.core import Task
from weighin.formats.base import Format
from weighin.formats.language import language_named

UNREADABLE = "no answer could be read from its reply"
DECLINES = "it declines to answer"
WAVERS = "it does not settle on one answer"
AMBIGUOUS = "its number can be read in two ways"
INFERRED = "its answer is inferred from its prose"  # the one doubt that leaves it its vote

_OPENS_BY_DECLINING = re.compile(
    r"\W{0,5}(?:(?:I'm )?sorry,? (?:but )?)?(?:(?:it|this|that|the answer|there|i)(?:'s|'m| is| am)? )?"
    r"(?:can ?not (?:be )?(?:determin|answer|tell|say|solv|provid|calculat|help with|assist)"
    r"|can['’]t (?:be )?(?:determin|answer|tell|say|help|assist)"
    r"|unable to|(?:impossible|hard) to (?:tell|say|determine|know)"
    r"|not (?:sure|possible|solvable|determinable|applicable|available|provided|given|stated|mentioned"
    r"|specified)\b"
    r"|(?:do not|don['’]t) know\b|(?:not enough|insufficient) (?:information|data)|no idea\b"
    r"|(?:unknown|unclear|undetermined|indeterminate|n/a)\W{0,5}$)(?![^.\n]{0,40}\bbut\b)",
    re.I,
)
_GUESS = (
    r"(?:best )?guess|I(?:'d| would|'ll| will) (?:say|go|pick|choose|estimate)|I (?:think|believe|choose)"
    r"|(?:most )?likely|probably|assuming"
)
_ANSWERS_ANYWAY = re.compile(
    rf"\b(?:{_GUESS}|therefore|thus|hence|so(?! I| we| it's (?:not|im))|though, it's|but the \w+ gives)\b",
    re.I,
)
_TAKES_BACK = re.compile(
    r"(?:[.!…\n] ?|\.\.\. )(?:no,? )?(?:wait|oops|sorry|correction|actually,? no)[,:.!—]"
    r"|\bscratch that\b|\bI (?:take that back|should have said)\b",
    re.I,
)
_HESITATES = re.compile(
    r"\A\W*+(?:(?:I'm |I am )?sorry|unfortunately|understood|let me (?:run|look|check)"
    r"|[^.!\n]{0,200}\?(?![\"”]))"
    r"|\b(?:one moment|go ahead and|tempting to|is that right\?)",
    re.I,
)
_REACH = 600  # characters: working that goes on for longer has left its doubt behind


class Reading(NamedTuple):
    answer: Any
    doubt: str | None = None  # why there is no answer, or why it is not sure
    quantity: str | None = None  # see `Proposal.quantity`


class Doubt(Exception):
    """Raised with the reason, so that no laxer rule gets to guess."""


class CarefulFormat(Format):
    """A format whose reader can say why it found no answer."""

    @abstractmethod
    def find(self, task: Task, text: str) -> Any:
        """As `read`, but it may raise `Doubt`, or give a whole `Reading`."""

    def read(self, task: Task, text: str) -> Any:
        return reading_of(self, task, text).answer


def reading_of(format: Format, task: Task, text: str) -> Reading:
    if not isinstance(format, CarefulFormat):
        return Reading(format.read(task, text))
    try:
        found = format.find(task, text)
    except Doubt as doubt:
        return Reading(None, str(doubt))
    return found if isinstance(found, Reading) else Reading(found)


def is_refusal(text: str) -> bool:
    """Whether `text` opens by declining to answer."""
    return _OPENS_BY_DECLINING.match(text) is not None


def declines(text: str) -> bool:
    """Whether a short, glossed passage declines anywhere."""
    return is_refusal(text) or _refusals().search(text[:_REACH]) is not None


def past_refusal(text: str) -> str:
    """What a glossed reply concludes after it last declines, or all of it if it never does."""
    refusals = list(_refusals().finditer(text, max(0, len(text) - _REACH)))
    if not refusals and not is_refusal(text):
        return text
    if anyway := _ANSWERS_ANYWAY.search(text, refusals[-1].end() if refusals else 0):
        return text[anyway.start() :]
    raise Doubt(DECLINES)


def guesses(text: str) -> bool:
    """Whether a glossed reply offers a guess, as one that has declined may."""
    return re.search(rf"\b(?:{_GUESS})\b", text, re.I) is not None


def takes_back(text: str) -> bool:
    """Whether a glossed passage withdraws what it has just said."""
    return _TAKES_BACK.search(text[:_REACH]) is not None


def hesitates(text: str) -> bool:
    """Whether glossed prose apologises, asks back or only sets out to answer."""
    return _HESITATES.search(text[:_REACH]) is not None and not guesses(text)


@cache
def _refusals() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(language_named('en').refusals)})\b", re.I | re.M)
