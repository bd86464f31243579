"""Finding the result in a reply to a maths question."""

import re

from weighin.formats.doubt import (
    AMBIGUOUS,
    DECLINES,
    INFERRED,
    WAVERS,
    Doubt,
    Reading,
    declines,
    is_refusal,
    takes_back,
)
from weighin.formats.language import language_of
from weighin.formats.language.separators import decimal_marks, with_points
from weighin.formats.math.figures import NUMBER, Asked, asked_in
from weighin.formats.math.notation import LONGEST, tidy
from weighin.formats.math.sentence import SENTENCE, SPAN, expression, in_sentence, name_in, result_in
from weighin.formats.math.units import quantity_in
from weighin.formats.math.unmarked import unmarked_result
from weighin.formats.reply import (
    answer_field,
    braced,
    clean,
    first_line,
    glossed_reply,
    is_unfinished_json,
    spoken,
    statements,
    without_loop,
)

_COUNTS = re.compile(
    r"^\D*(?:\d+ (?!hours|minutes|feet|pounds|dollars|years)[a-z ]{3,30}(?:, |,? and )){1,4}\d+ [a-z]\D*$"
)
_WANTS_PERCENT = re.compile(r"percent|per cent|(?:what|in|a) \\?%", re.I)


def read_math(prompt: str, text: str) -> Reading:
    """The result that a reply states or plainly ends on. May raise `Doubt`."""
    said = clean(prompt, text)
    language = language_of(said, prompt)
    asked = asked_in(prompt, language)
    said = glossed_reply(said, language)
    marks = decimal_marks(language, f"{prompt[-1000:]} {said}")
    versions = [said if mark == "." else with_points(said, mark) for mark in marks]
    (result, doubt, _), *others = (_result(asked, version, text) for version in versions)
    if any(other.answer != result for other in others):
        raise Doubt(AMBIGUOUS)
    if not result:
        return Reading(None)
    return Reading(as_asked(prompt, result), doubt, quantity_in(versions[0], result, language))


def as_asked(prompt: str, result: str) -> str:
    """`result` less what the question already says: asked for a percentage, 50% is 50, not one half."""
    if result.endswith("%") and _WANTS_PERCENT.search(language_of(prompt).glossed(prompt)):
        return tidy(result[:-1])
    in_base = re.fullmatch(r"(\d+)_\{?\d+\}?", result)
    return in_base[1] if in_base and "base" in prompt else result


def _result(asked: Asked, said: str, whole: str) -> Reading:
    if (field := answer_field(said)) is not None:
        return Reading(_announced(asked, field) or _in_field(asked, field.strip()))
    if result := _announced(asked, said):
        return Reading(result)
    if is_unfinished_json(said) or _ran_in_circles(whole):
        return Reading(None)
    return Reading(unmarked_result(asked, said), INFERRED if SENTENCE.search(said) else None)


def _ran_in_circles(text: str) -> bool:
    """Whether long working ended in a loop. A short reply that repeats its result is not that."""
    said = spoken(text)
    return LONGEST < len(without_loop(said)) < len(said)


def _in_field(asked: Asked, field: str) -> str | None:
    if len(SENTENCE.split(field, maxsplit=1)) > 1:
        return unmarked_result(asked, field) or _stated(asked, field)
    return _stated(asked, field) or name_in(field)


def _announced(asked: Asked, text: str) -> str | None:
    """The result that a reply marks as its answer."""
    if "\\boxed" in text and (boxed := _last_box(asked, text)):
        return boxed
    stated = list(statements(text))
    for passage in stated:
        if result := _stated(asked, passage):
            if takes_back(passage):
                raise Doubt(WAVERS)
            return result
    return name_in(first_line(stated[0])) if stated else None


def _last_box(asked: Asked, text: str) -> str | None:
    """The last boxed result, unless a final answer after it says otherwise."""
    rest = text.rpartition("\\boxed")[2].lstrip()
    if re.search(r"final answer|answer\W{0,2}:", rest, re.I) and NUMBER.search(
        rest.lower().rpartition("answer")[2]
    ):
        return None
    inside = braced(rest[1 : LONGEST + 2]) if rest.startswith("{") else None
    return inside and (expression(asked, inside) or name_in(inside) or in_sentence(asked, tidy(inside)))


def _stated(asked: Asked, passage: str) -> str | None:
    """The result that `passage` opens with."""
    passage = passage[: 4 * LONGEST]
    span = SPAN.match(passage)
    sentence = span[0] if span and "\n" in span[0] else SENTENCE.split(first_line(passage))[0]
    if is_refusal(passage) or declines(re.split(r"\d", sentence)[0]):
        raise Doubt(DECLINES)
    try:
        return result_in(asked, sentence)
    except Doubt:
        if not _COUNTS.search(sentence):
            raise
        return ", ".join(map(tidy, NUMBER.findall(sentence)))  # an answer in several parts
