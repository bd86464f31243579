"""The points that one text makes and another does not, as far as their words show it. No model is called."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from weighin.formats.options import NEGATIONS
from weighin.formats.text.passages import words_of

_LONGEST_TEXT, _LONGEST_SENTENCE = 40_000, 600  # characters
_STEM = 5  # letters
# The share of a sentence's words that another must have to repeat it, and to give the same warning.
_REPEATED, _SAME_WARNING = 0.85, 0.5
_CODE = re.compile(r"```.*?(?:```|\Z)", re.S)
_HEADING_END = re.compile(r"(?<=:)(\**)\s*\n[\s*-]*")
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
    r"\b(?:bugs?|buggy|vulnerab\w+|inject(?:ion|able)|unsafe|insecure|exploit\w*|incorrect|wrong|mistaken?"
    r"|false|flaw\w*|leaks?|crash\w*|deadlocks?|race condition|overflows?|off.by.one|corrupt\w*|data loss"
    r"|dangerous|fatal|toxic|illegal|disagree|misleading|misconception|(?:must|should) ?n[o']t"
    r"|not (?:\w+ to )?(?:merge|ship|approve))\b",
    re.I,
)
# In a review, milder words mark a finding too.
_OBJECTS = re.compile(
    r"\b(?:however|but|unfortunately|problem\w*|issues?|concern\w*|risk\w*|missing|misses|fail\w*|break\w*"
    r"|broken|attack\w*|malicious|anyone (?:can|could)|nobody can|never|unescaped|unsaniti[sz]ed|unchecked"
    r"|holes?|reject\w*|request\w* changes|block(?:er|ing)|before merg\w+"
    r"|(?:can|do|does|will|wo) ?n[o'’]t)\b",
    re.I,
)
_REASSURES = re.compile(
    r"\b(?:(?:no|nothing|without|any|(?:free|safe) (?:of|from)|prevents?|avoids?|against)\b[\w ]{0,24}"
    r"|not (?:an? )?)$",
    re.I,
)
_FINDS_NONE = re.compile(
    r"\bI (?:do|did|could|can) ?n[o'’]t (?:see|find|spot|notice) an?y?\b(?!.*\bbut\b)", re.I
)
_MINOR = re.compile(r"\b(?:non-?blocking|optional|nit(?:pick)?s?|minor|would be nice|not required)\b", re.I)


@dataclass(frozen=True)
class Point:
    """A sentence. Most are never compared, so each measure waits until it is needed."""

    text: str

    @cached_property
    def stems(self) -> frozenset[str]:
        return _stems(words_of(self.text))

    @cached_property
    def denied(self) -> frozenset[str]:
        """The stems of each clause with a "not" in it."""
        clauses = [words_of(clause) for clause in _CLAUSE.split(self.text) if clause.strip()]
        return _stems(word for words in clauses if NEGATIONS.intersection(words) for word in words)

    @cached_property
    def warns(self) -> bool:
        return self._has(_WARNS)

    @cached_property
    def objects(self) -> bool:
        return self.warns or (self._has(_OBJECTS) and not _MINOR.search(self.text))

    def is_said_by(self, other: "Point", share: float) -> bool:
        """Whether `other` has that share of its words and all its numbers, and does not turn them round."""
        shared, lacking = self.stems & other.stems, self.stems - other.stems
        if not self.stems:  # such as "No."
            return self.text == other.text
        return (
            len(shared) >= share * len(self.stems)
            and not any(stem[0].isdigit() for stem in lacking)
            and 2 * len((self.denied ^ other.denied) & shared) <= len(shared)
        )

    def _has(self, words: re.Pattern[str]) -> bool:
        before = (self.text[: found.start()] for found in words.finditer(self.text))
        return any(not _REASSURES.search(each) for each in before) and not _FINDS_NONE.search(self.text)


class Points:
    """A text, sentence by sentence."""

    def __init__(self, text: str) -> None:
        text = text[:_LONGEST_TEXT]
        sentences = _BREAK.split(_HEADING_END.sub(r"\1 ", _CODE.sub("\n", text)).strip() or text)
        found = (_BULLET.sub("", each).strip()[:_LONGEST_SENTENCE] for each in sentences)
        self.each = [Point(each) for each in dict.fromkeys(found) if any(map(str.isalnum, each))]
        self._text = text

    @cached_property
    def stems(self) -> frozenset[str]:
        return _stems(words_of(self._text))

    def repeats(self, point: Point) -> bool:
        return any(point.is_said_by(own, _REPEATED) for own in self.each)

    def warns_of(self, point: Point) -> bool:
        """Two texts that agree give a warning in different words, so fewer need match."""
        return self.repeats(point) or any(
            point.is_said_by(own, _SAME_WARNING) and own.objects for own in self.each
        )

    def share_in(self, other: "Points") -> float:
        return len(self.stems & other.stems) / (len(self.stems) or 1)

    def unsaid_in(self, other: "Points") -> list[Point]:
        return [point for point in self.each if not other.repeats(point)]


def quoted(points: Sequence[Point], most: int) -> str:
    """Up to `most` of them in their own order. Warnings are the last to be left out."""
    kept = sorted(points, key=lambda p: (not p.warns, not p.objects))[:most] if len(points) > most else points
    return " ".join(dict.fromkeys(point.text for point in points if point in kept))


def _stems(words: Iterable[str]) -> frozenset[str]:
    meant = (word for word in words if word not in _COMMON and word not in NEGATIONS)
    return frozenset(
        (word.removesuffix("s")[:_STEM] or word) if word.isalpha() else word for word in meant if word
    )
