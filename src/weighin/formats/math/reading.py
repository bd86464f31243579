"""Finding the result in a reply to a maths question."""

import re

from weighin.formats.math.notation import LONGEST, tidy
from weighin.formats.options import NUMBER_WORDS
from weighin.formats.reply import (
    answer_field,
    braced,
    clean,
    first_line,
    is_refusal,
    is_unfinished_json,
    spoken,
    statements,
    without_loop,
)

_PROSE = re.compile(
    r"(?<![\\a-zA-Z{])(?!and\b|or\b)(?:[a-zA-Z]{4,}"
    r"|(?i:is|so|not|but|for|any|all|the|of|we|it|he|she|has|are|to|in)\b)"
)
_SENTENCE = re.compile(r"(?<=[.!?])(?<!\b[A-Z][rs]\.)(?<!Mrs\.)\s+|\n\s*+")
_SPAN = re.compile(
    r"\$\$(.+?)\$\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(?<!\\)\$(?![\d,.]+[ ,.]+[a-z(]{2})((?:\\.|[^$\\])+)\$(?!\d)",
    re.S,
)
_BOLD = re.compile(r"\*\*([^*]*\d[^*]*)\*\*")
_NUMBER = re.compile(
    r"(?<![\w.^/])-?\$?(?:\d+ \d+/\d+|\d+(?:,\d{3})*(?:\.\d+)?(?:[/:]\d+)?|\.\d+)"
    r"(?![\d^]|st\b|nd\b|rd\b|th\b)"
    r"(?: ?%| (?:percent|thousand|million|billion)\b)?"
)
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(NUMBER_WORDS)})\b(?!-)", re.I)
_EQUALS = re.compile(r"(?<![<>!])=|≈|\\approx")
_REASON = re.compile(r",? (?:because|since|which|as|when|if|after|given)\b| \((?=[a-z]{2})")
_IS = re.compile(r"\b(?:is|are|be|equals|was|of)\b:?")
_UNFINISHED = re.compile(r"[-+*/=^({,\\]$")
_STILL_WORKING = re.compile(
    r"\W*(?:first|second|next|now|then|step|let|to find|we need|we (?:can|will))\b", re.I
)
_CONCLUDING = re.compile(
    r"\b(?:therefore|thus|hence|so|finally|in total|in all|altogether|answer)\b|\*\*", re.I
)
_DENIAL = re.compile(r"\bnot\b|\bnone of\b|\bcannot\b|n['’]t\b|\bincorrect\b", re.I)
_NO_SOLUTION = re.compile(
    r"\W{0,3}(?:there (?:is|are) |(?:it|the \w+) has )?no (?:such|(?:real |valid |number ){0,2}solutions?)\b",
    re.I,
)
_WANTS_PERCENT = re.compile(r"percent|per cent|(?:what|in|a) \\?%", re.I)


def read_math(prompt: str, text: str) -> str | None:
    """The result that a reply states or plainly ends on."""
    said = clean(prompt, text)
    if (field := answer_field(said)) is not None:
        result = _announced(prompt, field) or _in_field(prompt, field.strip())
    else:
        result = _announced(prompt, said)
        if result is None and not (is_unfinished_json(said) or _ran_in_circles(text)):
            result = _unmarked(prompt, said)
    return as_asked(prompt, result) if result else None


def as_asked(prompt: str, result: str) -> str:
    """`result` less what the question already says: asked for a percentage, 50% is 50, not one half."""
    if result.endswith("%") and _WANTS_PERCENT.search(prompt):
        return tidy(result[:-1])
    in_base = re.fullmatch(r"(\d+)_\{?\d+\}?", result)
    return in_base[1] if in_base and "base" in prompt else result


def _ran_in_circles(text: str) -> bool:
    """Whether long working ended in a loop. A short reply that repeats its result is not that."""
    said = spoken(text)
    return LONGEST < len(without_loop(said)) < len(said)


def _in_field(prompt: str, field: str) -> str | None:
    if len(_SENTENCE.split(field, maxsplit=1)) > 1:
        return _unmarked(prompt, field) or _stated(prompt, field)
    return _stated(prompt, field) or _name(field)


def _announced(prompt: str, text: str) -> str | None:
    """The result that a reply marks as its answer. Empty if it declines to give one."""
    if "\\boxed" in text and (boxed := _last_box(prompt, text)):
        return boxed
    stated = list(statements(text))
    for passage in stated:
        if is_refusal(passage):
            return ""
        if result := _stated(prompt, passage):
            return result
    return _name(first_line(stated[0])) if stated else None


def _last_box(prompt: str, text: str) -> str | None:
    """The last boxed result, unless a final answer after it says otherwise."""
    rest = text.rpartition("\\boxed")[2].lstrip()
    if re.search(r"final answer|answer\W{0,2}:", rest, re.I) and _NUMBER.search(
        rest.lower().rpartition("answer")[2]
    ):
        return None
    inside = braced(rest[1 : LONGEST + 2]) if rest.startswith("{") else None
    return _expression(inside) or _name(inside) or _in_sentence(prompt, tidy(inside)) if inside else None


def _stated(prompt: str, passage: str) -> str | None:
    """The result that `passage` opens with."""
    if is_refusal(passage):
        return None
    passage = passage[: 4 * LONGEST]
    span = _SPAN.match(passage)
    sentence = span[0] if span and "\n" in span[0] else _SENTENCE.split(first_line(passage))[0]
    return _expression(sentence) or _in_sentence(prompt, sentence)


def _expression(text: str) -> str | None:
    """`text` as a result, if it is all mathematics. Of a chain of equalities, the end."""
    result = tidy(text)
    if _PROSE.search(result) or _UNFINISHED.search(result) or result.count("{") != result.count("}"):
        return None
    *steps, end = _EQUALS.split(result)
    if steps and (len(steps) > 1 or not re.search(r"(?<![\\a-z])[a-z](?![a-z])", steps[0])):
        assigned = re.findall(r"(?:^|, ?| and | or )[a-z](?:_\w)? ?= ?", result)
        if len(assigned) == len(steps):
            return re.sub(r"[a-z](?:_\w)? ?= ?", "", result)
        return tidy(end) or None
    return result if re.search(r"\d|\\[a-z]|^-?[a-zα-ω]$|[a-z] ?[-+^/]", result) else None


def _name(text: str) -> str | None:
    """A result in a few words, such as "even" or "no solution"."""
    if _NO_SOLUTION.match(text):
        return "no solution"
    name = tidy(_SENTENCE.split(text.strip())[0])
    return (
        name if re.fullmatch(r"\(?[A-Za-z]+\)?(?: [A-Za-z]+){0,2}", name) and not is_refusal(name) else None
    )


def _in_sentence(prompt: str, sentence: str) -> str | None:
    """The result in one sentence of prose."""
    sentence = sentence[-4 * LONGEST :]
    if (bold := _BOLD.findall(sentence)) and (result := _expression(bold[-1])):
        return result
    claim = _REASON.split(sentence)[0]
    if not re.search(r"\d", claim):
        claim = sentence
    claim = re.split(r"(?<=[\d$)]),? (?:and |but )?not\b", claim)[0]  # "5, not 6"
    if _DENIAL.match(claim) or _DENIAL.search(" ".join(_IS.split(claim)[1:])):
        return None
    opening = _SPAN.match(claim)
    if opening and (result := _expression(opening[0])) and not _IS.search(claim, opening.end()):
        return result
    if len(sides := _EQUALS.split(claim)) > 1:
        claim = sides[-1]
    clauses = _IS.split(claim)
    if result := (_NUMBER.fullmatch(clauses[0].strip()) and tidy(clauses[0])) or _expression(clauses[-1]):
        return result
    spans = [span[0] for span in _SPAN.finditer(claim)]
    if spans and not _NUMBER.search(claim.rpartition(spans[-1])[2]):
        return _expression(spans[-1])
    numbers = [tidy(number) for number in _NUMBER.findall(claim) or _NUMBER_WORD.findall(claim)[-1:]]
    if len(numbers) > 1 and len(sides) == 1:
        # "He has 8 left after 3 days": what the question gave is not what it asked for.
        given = {tidy(number) for number in _NUMBER.findall(prompt[-5000:])}
        fresh = [number for number in numbers if number not in given]
        return fresh[-1] if fresh else numbers[0]
    return numbers[0] if numbers else None


def _unmarked(prompt: str, text: str) -> str | None:
    """The result of a reply that never says "answer". Working that was cut off has none."""
    sentences = [s for s in _SENTENCE.split(text[-8 * LONGEST :]) if s.strip("$\\[]`* ")]
    if not sentences or is_refusal(text):
        return None
    may_lead = len(sentences) > 1 and "=" not in sentences[0] and not re.match(r"\d\. ", text)
    if may_lead and (opening := _expression(sentences[0])):
        return opening  # the result first, then why
    if len(sentences) > 1 and not re.search(r"\d", sentences[-1]) and sentences[-1].endswith(("!", "?")):
        sentences.pop()  # "Hope this helps!"
    last = sentences[-1].strip()
    if len(sentences) == 1 and (result := _expression(last)):
        return result
    if _STILL_WORKING.match(last) or _UNFINISHED.search(last.rstrip("*")) or last.endswith((":", "?")):
        return None
    if len(text) > 2 * LONGEST and not _CONCLUDING.search(text[-LONGEST:]):
        return None
    if last.endswith((".", "!", "**", "$")) or text.endswith(("\\]", "$$")):
        return _in_sentence(prompt, last) if re.search(r"\d|\\[a-z]", last) or len(sentences) == 1 else None
    # With no full stop, only a reply too short to have been cut off, or a result on a line of its own.
    if len(text) <= LONGEST // 2 and re.search(
        r"(?:=|\bis|\bequals|:) ?\$?-?\d[\d,./]*%?(?: [a-z]+)?$", last
    ):
        return _in_sentence(prompt, last)
    if len(sentences) == 1 and len(_NUMBER.findall(last)) == 1 and "{" not in last:
        return _in_sentence(prompt, last)
    return tidy(last) if _NUMBER.fullmatch(last) and text.endswith(f"\n{last}") else None
