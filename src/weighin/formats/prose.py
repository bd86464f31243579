"""How prose with no marker sets its answer apart: by stress, a conclusion or the question's words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from weighin.formats.doubt import WAVERS, Doubt
from weighin.formats.language import language_of
from weighin.formats.options import fold

_Answer = TypeVar("_Answer")

SHORT = 800  # characters. Longer prose is working, which ends on its answer

_BOLD = re.compile(r"\*\*([^*\n]{1,120})\*\*")
_LIST_ITEM = re.compile(r" {0,9}(?:[-•|]|\* |\d{1,2}[.)] |\**\(?[A-Z][.)] )")
_CONCLUDES = re.compile(
    r"\b(?:therefore|thus|hence|so(?! that| far| much| many)|finally|in total|in all|altogether|overall"
    r"|in conclusion|in other words|actually|has to|must be|shows that|correct value)\b",
    re.I,
)
_ASIDE = re.compile(
    r"\W*(?:(?:this|that|these|it)(?:'s| is| was| are)? (?:figure|number|amount|calculated|computed|based"
    r"|derived|found|obtained|taken|comes from|includes|excludes|represents|reflects|compares|agrees"
    r"|matches|assumes|up|down|because)"
    r"|note|check|to (?:check|verify)|verif\w+|(?:for|by|in) (?:comparison|reference|context|contrast)"
    r"|sources?|confidence|let me know|(?:don't|do not) confuse|be careful|the (?:remaining|rest)"
    r"|breakdown|had)\b|\(.{4,}\)\W*$|\[\d+\]"
    r"|(?!.*\b(?:therefore|so)\b).*\bif\b.*(?:\bwould\b|'d\b)|\W*if\b(?!.*\b(?:therefore|so|then)\b)"
    r"|.*\bwould\b.*\b(?:if|instead|worse)\b|.*\binstead\.$|.*\?\W*$",
    re.I,
)
_COMMON = frozenset(
    {"the", "what", "which", "how", "many", "much", "does", "did", "was", "are", "for", "and", "will", "has"}
    | {"have", "that", "this", "with", "from", "there", "these", "not", "you"}
)


def stressed(text: str) -> list[str]:
    """What is in bold, apart from headings and the items of a list or a table."""
    if "**" not in text:
        return []
    lines = [line for line in text.splitlines() if "**" in line]
    items = [line for line in lines if _LIST_ITEM.match(line)]
    spans = (span for line in lines if len(items) < 2 or line not in items for span in _BOLD.findall(line))
    return [span for span in spans if not span.endswith(":")]


def is_aside(sentence: str) -> bool:
    """Whether it only explains, supposes or asks, and so claims no answer."""
    return _ASIDE.match(sentence[:400]) is not None


def concludes(sentence: str) -> bool:
    return _CONCLUDES.search(sentence) is not None


def is_finished(text: str) -> bool:
    return not (text[-1:].isalnum() or text.rstrip("*").endswith(tuple(",:+×=(-")))


@lru_cache(maxsize=64)
def asked_words(prompt: str) -> frozenset[str]:
    """The words of a question's last sentence that say what it asks for."""
    last = re.split(r"(?<=[.!\n])\s+(?=\S[^\n]{5})", language_of(prompt).glossed(prompt[-400:]).strip())[-1]
    words = (word for word in fold(last).split() if len(word) > 2 or not word.isascii())
    return frozenset(_stem(word) for word in words if word not in _COMMON and not word[0].isdigit())


def echo(asked: frozenset[str], sentence: str) -> int:
    """How many of these words a sentence repeats, as one that answers the question does."""
    return len(asked & {_stem(word) for word in fold(sentence).split()})


def settled(claims: Sequence[tuple[str, _Answer]], asked: frozenset[str]) -> _Answer:
    """Of sentences with their answers, the answer that the reply concludes with or plainly offers."""
    if len({answer for _, answer in claims}) == 1:
        return claims[0][1]
    echoes = [echo(asked, sentence) for sentence, _ in claims]
    concluding = [place for place, (sentence, _) in enumerate(claims) if concludes(sentence)]
    if concluding and echoes[concluding[-1]] >= max(echoes[concluding[-1] :]):
        return claims[concluding[-1]][1]
    leading = {answer for (_, answer), count in zip(claims, echoes, strict=True) if count == max(echoes)}
    if len(leading) == 1:
        return leading.pop()
    raise Doubt(WAVERS)


def _stem(word: str) -> str:
    return word.removesuffix("s")[:5] if word.isascii() else word
