"""The points that one text makes and another does not, as far as their words show it. No model is called."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from weighin.formats.options import NEGATIONS
from weighin.formats.text.passages import words_of

_LONGEST_TEXT, _LONGEST_SENTENCE = 40_000, 600  # characters
_STEM = 5  # letters
_SAID = 0.6  # the share of a sentence's words from which another text counts as saying it
_CODE = re.compile(r"```.*?(?:```|\Z)", re.S)
_BREAK = re.compile(r"(?<=[.!?])(?<!\b\w\.) +|(?<=[。！？।])|\n")
_CLAUSE = re.compile(r"[,;:()—]| - |\b(?:but|so|because|although|though|and)\b")
_BULLET = re.compile(r"\A(?:[\s#>•+-]|\* |\d{1,3}[.)] )+")
_COMMON = frozenset(
    words_of(
        "i you we they he she me my your our their them there here these those what which who when where how"
        " for from with into about or but so if then than can could will would should may might do does did"
        " has have had been being am very just only more most some any all each such one like looks see"
    )
)
_WARNS = re.compile(
    r"\b(?:bugs?|buggy|vulnerab\w+|injection|unsafe|insecure|exploit\w*|incorrect|wrong|mistaken?|false"
    r"|flaw\w*|leaks?|crash\w*|deadlocks?|race condition|overflows?|off.by.one|corrupt\w*|data loss|dangerous"
    r"|fatal|toxic|illegal|disagree|misleading|misconception|(?:must|should) ?n[o']t)\b",
    re.I,
)
_REASSURES = re.compile(
    r"\b(?:no|nothing|without|any|free (?:of|from)|not(?= an? |$| $))\b[\w ]{0,24}$", re.I
)


@dataclass(frozen=True, slots=True)
class Point:
    text: str
    stems: frozenset[str]
    denied: frozenset[str]  # those of a clause with a "not" in it

    @property
    def warns(self) -> bool:
        found = _WARNS.finditer(self.text)
        return any(not _REASSURES.search(self.text[: each.start()]) for each in found)


class Points:
    """A text, sentence by sentence."""

    def __init__(self, text: str) -> None:
        text = text[:_LONGEST_TEXT]
        sentences = _BREAK.split(_CODE.sub("\n", text).strip() or text)
        found = (_point(_BULLET.sub("", each).strip()[:_LONGEST_SENTENCE]) for each in sentences)
        self.each = [point for point in found if point.stems]
        self.stems = _stems(words_of(text))

    def says(self, point: Point) -> bool:
        """Whether this text has most of the point's words, and does not turn them round."""
        if len(point.stems & self.stems) < _SAID * len(point.stems):
            return False
        nearest = max(self.each, key=lambda own: len(own.stems & point.stems), default=point)
        shared = nearest.stems & point.stems
        return 2 * len((nearest.denied ^ point.denied) & shared) <= len(shared)

    def share_in(self, others: Iterable["Points"]) -> float:
        """The most of its words that one of `others` has."""
        return max((len(self.stems & other.stems) / (len(self.stems) or 1) for other in others), default=0.0)

    def unsaid_in(self, other: "Points") -> list[Point]:
        return [point for point in self.each if not other.says(point)]

    def contradicts(self, point: Point) -> bool:
        return len(point.stems & self.stems) >= _SAID * len(point.stems) and not self.says(point)


def quoted(points: Sequence[Point], most: int) -> str:
    """Up to `most` of them in their own order. Warnings are the last to be left out."""
    kept = sorted(points, key=lambda point: not point.warns)[:most]
    return " ".join(dict.fromkeys(point.text for point in points if point in kept))


def _point(sentence: str) -> Point:
    clauses = [words_of(clause) for clause in _CLAUSE.split(sentence) if clause.strip()]
    denied = [word for words in clauses if NEGATIONS.intersection(words) for word in words]
    has_words = any(character.isalnum() for character in sentence)
    return Point(sentence, _stems(words_of(sentence)) if has_words else frozenset(), _stems(denied))


def _stems(words: Iterable[str]) -> frozenset[str]:
    meant = (word for word in words if word not in _COMMON and word not in NEGATIONS)
    return frozenset(word.removesuffix("s")[:_STEM] if word.isalpha() else word for word in meant)
