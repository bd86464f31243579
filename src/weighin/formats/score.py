"""A number on a scale. The team's answer is a robust mean."""

import re
from collections.abc import Iterator, Sequence
from math import fsum, sqrt
from typing import Any

from weighin.core import InputError, Task
from weighin.core.scale import level_of, nearness, plain_number, robust_mean, score_at
from weighin.formats.base import Comparison, closeness_of
from weighin.formats.doubt import DECLINES, WAVERS, CarefulFormat, Doubt, declines, is_refusal
from weighin.formats.language import language_of
from weighin.formats.language.numerals import in_figures, upright
from weighin.formats.options import NUMBER_WORDS
from weighin.formats.reply import both_ends, clean, is_unfinished_json
from weighin.formats.values import canonical_json

_DIGITS = r"(?:(?<![\w)-])-)?(?<![\w.])(?:\d{1,12}(?:[.,]\d{1,12})?|\.\d{1,12})(?![.,]?\d)"
_NUMBER = rf"(?:{_DIGITS}|\b(?a:{'|'.join(NUMBER_WORDS)})\b)"
_OUT_OF = r"(?: ?/ ?| \(?(?:out of(?: a possible)?|of|on a scale of|de|von|sur|su|van|из) )"
_SCORE = (
    rf"(?P<score>{_NUMBER})(?P<percent> ?%)?[*_]{{0,2}}(?: (?:stars?|points?|pontos|puntos|punti|[分点점]))?"
    rf"(?:{_OUT_OF}(?P<top>{_NUMBER})|(?P<hedge>(?: ?[-–] ?| to | or ){_DIGITS}))?"
)
_NO_NOUN = r"(?!\d|[.,]\d| (?!because|for|on|as|since|overall|rather|and|but|here|due|given)[a-z])"
_NAME = r"(?:score|rating|grade)"
_GIVES = r"""(?:["'*_ ]{0,4}(?:\([^()\n]{0,30}\)[* ]{0,3})?[:：=|\n]| (?:of|is|would be):?)[\s"'*_(\[]{0,8}"""
# From the most explicit way to state a score to the least. A judge often quotes the answer that it judges.
# They are compiled at first use, since every start of the library imports this file.
_WAYS = (
    rf"(?:\[\[|<{_NAME}>|\[RESULT\]) ?{_SCORE}",
    rf"\b(?:final|overall|total|revised|updated|corrected)[ _]{_NAME}{_GIVES}{_SCORE}",
    rf"\b(?:overall|total){_GIVES}(?>{_SCORE}){_NO_NOUN}",
    rf"(?:^[#*|\- ]{{0,6}}|[.!] [* ]{{0,2}}|[\"']|\bmy ){_NAME}(?:{_GIVES}| to ){_SCORE}",
    rf"\b(?:give|rate|score(?! of)|grade|award|go with|put|lands|earns|merits|makes|I(?: would|'d) say)"
    rf"(?: (?:it|this|that|the)(?: [a-z]{{1,20}}){{0,2}}?)?(?: as| at)?(?: about)?(?: an?)?(?: solid"
    rf"| {_NAME} of)?"
    rf" [*]{{0,2}}(?={_DIGITS})(?>{_SCORE}){_NO_NOUN}",
    rf"\A[*#\s]{{0,6}}(?>{_SCORE})[*]{{0,2}}(?:[.!]?[ \t]*+$(?!\n\s*+\d[.)] )| [-–—(]|[,:] (?=\D)"
    rf"|\. (?=[^\n]*+\Z))",
    rf"(?:^[*#\s]{{0,6}}|(?:^[*#]{{0,3}}(?:final )?(?:answer|verdict)|\"answer\"){_GIVES}|^\$?\\boxed\{{)"
    rf"(?>{_SCORE})[*\"}}$.!\s]{{0,6}}\Z",
    rf"\A[*#]{{0,3}}answer{_GIVES}(?>{_SCORE}){_NO_NOUN}",
    rf"\A[^\d\n:：]{{1,25}}[:：][* ]{{0,3}}(?>{_SCORE})[*.!]{{0,3}}(?:\Z|\n\n(?![^\n:]{{1,25}}:))",
)
# These count only if the whole reply agrees, since it may be scoring several things.
_MENTIONS = (
    rf"{_NAME}{_GIVES}(?>{_SCORE})(?! (?:requires|means|is|would|needs))",
    rf"(?<![\w:]\*\*)\*\*(?>{_SCORE})\*\*(?![:.]? ?\w+:)",
    rf"(?={_NUMBER}[*_]{{0,2}}(?:[ -]stars?\b| points? out|{_OUT_OF}{_NUMBER})){_SCORE}",
    rf"(?<![~〜-])(?={_DIGITS} [分点점]){_SCORE}",
    rf"\b(?:it(?:'s| is)|this is|(?<!n't )(?<!not )deserves?) an? (?:solid )?(?>{_SCORE}){_NO_NOUN}",
)
_STARS = re.compile(r"(?<![★☆⭐])([★⭐]{1,10})☆{0,9}(?![★☆⭐])")
_SCALE_IN_WORDS = re.compile(
    rf"\b(?:scale (?:of|from) |between ){_DIGITS}(?: ?[-–] ?| to | and ){_DIGITS}"
    rf"|{_DIGITS}(?: ?[-–] ?| to |-to-){_DIGITS} scale"
    rf"|(?:max(?:imum)?|min(?:imum)?|perfect) {_NAME} (?:of|is) \d+",
    re.I,
)
# Numbers that are no scores when there are several: those of a list, and of a rubric that is quoted.
_SERIES = [re.compile(r"^[ *]{0,4}\d{1,2}[.)] (?=\S)", re.M), re.compile(rf"\b{_NAME} \d{{1,3}}:", re.I)]
_QUOTED = re.compile(r'(?<=[a-z] )"[^"\n]{1,80}"(?=,? [a-z])')  # from what is being judged
_GIVEN = re.compile(r"(?<=I give it )[^\d.,:]{1,30}")
_PLUS = re.compile(r"(?<![\w)])\+(?=\d)")
_NEAR = 0.9  # the most that two different scores can agree


class ScoreFormat(CarefulFormat):
    def instruction(self, task: Task) -> str:
        return f'End your reply with "Score:" and one number from {task.scale[0]} to {task.scale[1]}.'

    def find(self, task: Task, text: str) -> float | None:
        said = both_ends(clean(task.prompt, text.replace(self.instruction(task), "")))
        language = language_of(said, task.prompt)
        said = upright(language.glossed(said))
        if language.gloss:
            said = _GIVEN.sub(lambda given: in_figures(given[0], language).replace(" and half", ".5"), said)
        said = _STARS.sub(lambda stars: f"{len(stars[1])} stars", said.replace("½", ".5"))
        said = _QUOTED.sub("", _PLUS.sub("", said))
        for series in _SERIES:
            said = series.sub("• ", said) if len(set(series.findall(said))) > 1 else said
        stated = {_on_scale(found, task.scale) for found in _statements(_SCALE_IN_WORDS.sub("scale", said))}
        if len(stated) > 1:
            raise Doubt(WAVERS)
        return stated.pop() if stated else None

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        keys = list(map(canonical_json, answers))
        levels = {key: level_of(answer, task.scale) for key, answer in zip(keys, answers, strict=True)}
        return Comparison(keys, closeness_of(levels, lambda one, other: _NEAR * nearness(one, other)))

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        right = level_of(true_score(task, truth), task.scale)
        return [nearness(level_of(answer, task.scale), right) for answer in answers]

    def combine(self, task: Task, ballots: Sequence[tuple[Any, float]]) -> float | None:
        if not (scores := _scores(ballots)) or len({score for score, _ in scores}) == 1:
            return None
        levels = [level_of(score, task.scale) for score, _ in scores]
        return score_at(robust_mean(levels, [weight for _, weight in scores]), task.scale)


def true_score(task: Task, truth: Any) -> float:
    low, high = task.scale
    number = truth if type(truth) in (int, float) else None
    if isinstance(truth, str) and (found := re.fullmatch(_SCORE, truth.strip().replace("−", "-"), re.I)):
        number = _on_scale(found, task.scale)
    if number is None or not low <= number <= high:
        raise InputError(f"truth {truth!r:.60} is not a score; give a number from {low} to {high}")
    return plain_number(number)


def spread_of(ballots: Sequence[tuple[Any, float]]) -> float | None:
    """The weighted standard deviation of the scores as they were given, the far ones included."""
    if not (scores := _scores(ballots)):
        return None
    total = fsum(weight for _, weight in scores)
    mean = fsum(score * weight for score, weight in scores) / total
    return round(sqrt(fsum(weight * (score - mean) ** 2 for score, weight in scores) / total), 4)


def _scores(ballots: Sequence[tuple[Any, float]]) -> list[tuple[float, float]]:
    return [
        (answer, weight) for answer, weight in ballots if isinstance(answer, int | float)
    ]  # no tool calls


def _statements(said: str) -> Iterator[re.Match[str]]:
    for way in _WAYS:
        if found := list(re.finditer(way, said, re.I | re.M)):
            yield found[-1]
            return
    if is_refusal(said) or (declines(said.partition(". ")[0]) and ". " not in said):
        raise Doubt(DECLINES)
    if is_unfinished_json(said):
        return
    for way in _MENTIONS:
        if found := list(re.finditer(way, said, re.I | re.M)):
            yield from found
            return


def _on_scale(found: re.Match[str], scale: Sequence[float]) -> float | None:
    """None for a range, and for a score on some other scale."""
    score = _number(found["score"], scale)
    top = 100 if found["percent"] else found["top"] and _number(found["top"], scale)
    fits = not found["hedge"] and top in (None, scale[1]) and scale[0] <= score <= scale[1]
    return plain_number(score) if fits else None


def _number(text: str, scale: Sequence[float]) -> float:
    comma = "" if scale[1] >= 1000 and re.search(r",\d{3}$", text) else "."
    return float(NUMBER_WORDS.get(text.lower(), text).replace(",", comma))
