"""Read the objection in a review, however loosely that keeps to its form."""

import re
from typing import NamedTuple

from weighin.formats.text.points import Points
from weighin.methods.steps.judging import excerpt

_LONGEST = 1000  # characters
_LABEL = re.compile(
    r"""(?:^[\W_]{0,8}objections?[*_ ]{0,3}(?:[:：]|$)|["']objection["'] ?:)[*_\s]{0,9}""", re.I | re.M
)
_SCORE_LINE = re.compile(
    r"^[\W_]{0,8}(?:\w{1,12} ?)?\d{1,3}[\W_]{1,12}(?:score\W{1,6})?\d{1,3}\b.*$", re.I | re.M
)
_OWN_LABEL = re.compile(r"\A[*_#\s]*[^\s:：]{1,15}[*_]* ?[:：][*_\s]*")  # in another language
_NONE = re.compile(
    r"\W*(?:(?:i have |there (?:is|are) )?(?:none|nothing(?: to add)?|n/a|null|no (?:\w+ )?objections?)"
    r"(?:\W*\Z|[*_]*(?:[.,;(\n]| [-–—(])(?![^.]*\b(?:but|however|except)\b))|\Z)",
    re.I,
)
_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")


class Parts(NamedTuple):
    scores: str
    objection: str | None  # empty if it has none, and None if it does not say


def split_review(review: str) -> Parts:
    """Without the label that was asked for, the objection is what follows the last score."""
    if label := _LABEL.search(review):
        resumes = _SCORE_LINE.search(review, label.end())
        end = resumes.start() if resumes else len(review)
        return Parts(review[: label.start()] + review[end:], _objection(review[label.end() : end]))
    scores = list(_SCORE_LINE.finditer(review))
    rest = review[scores[-1].end() :].strip(" \n`}]") if scores else ""
    return Parts(review, _objection(_OWN_LABEL.sub("", rest)) if rest else None)


def _objection(said: str) -> str | None:
    if in_json := re.match(r'"((?:[^"\\]|\\.)*)"\s*[,}]', said):
        said = in_json[1].replace('\\"', '"').replace("\\n", "\n")
    text = excerpt(said.strip().removesuffix("```"), _LONGEST)
    if text.startswith("<your"):
        return None
    return "" if _NONE.match(text) or _is_too_brief(text) else text


def _is_too_brief(text: str) -> bool:
    """As "none" is in any language."""
    is_brief = len(text) <= 5 if _UNSPACED.search(text) else len(text.split()) <= 2
    return is_brief and not any(point.objects for point in Points(text).each)
