"""The result of a reply that never says "answer". Working that was cut off has none."""

import re

from weighin.formats.doubt import WAVERS, Doubt, past_refusal
from weighin.formats.math.figures import NUMBER, Asked
from weighin.formats.math.notation import LONGEST, tidy
from weighin.formats.math.sentence import SENTENCE, SPAN, UNFINISHED, expression, in_sentence, result_in
from weighin.formats.prose import SHORT, echo, is_aside, is_finished, settled, stressed
from weighin.formats.reply import statements

_STILL_WORKING = re.compile(
    r"\W*(?:first|second|next|now|then|step|let|to find|we need|we (?:can|will))\b", re.I
)
_CONCLUDING = re.compile(
    r"\b(?:therefore|thus|hence|so|finally|in total|in all|altogether|answer)\b|\*\*", re.I
)
_FAULT = re.compile(r"\W*(?:\w+ )?error\b", re.I)  # of a server, passed on as a reply
_HEADLINE = re.compile(r"\W*(?:(?:total|result)\W{0,3}:|not \d)", re.I)
_CONSEQUENCE = re.compile(r", (?=so\b|therefore\b)")
_WORKING = re.compile(r"[=≈]|^\W{0,2}[-*|] |^\d{1,2}[.)]$")
_NOISE = re.compile(r" ?\[\d\d?\]|^\d{1,2}[.)] ", re.M)  # citations, and the numbers of a list
_UNSURE = "?"


def unmarked_result(asked: Asked, text: str) -> str | None:
    if _FAULT.match(text):
        return None
    whole, text = text, past_refusal(text)
    sentences = [s for s in SENTENCE.split(text[-8 * LONGEST :]) if s.strip("$\\[]`* ")]
    if not sentences:
        return None
    may_lead = len(sentences) > 1 and not re.match(r"\d\. ", text) and not _WORKING.search(sentences[0])
    if may_lead and (opening := expression(asked, sentences[0])):
        return opening  # the result first, then why
    is_prose = len(text) <= SHORT and not any(statements(text)) and '"' not in text.partition(":")[0]
    if is_prose and (result := _in_prose(asked, text)):
        return result
    if len(sentences) > 1 and not re.search(r"\d", sentences[-1]) and sentences[-1].endswith(("!", "?")):
        sentences.pop()  # "Hope this helps!"
    result = _ending(asked, text, sentences)
    # Among other remarks, a number that the question gave is more likely repeated than found.
    is_repeated = len(sentences) > 1 and not re.search("[=:]| is ", sentences[-1])
    is_repeated = text != whole or (is_repeated and not _CONCLUDING.search(sentences[-1]))
    return None if is_repeated and result in asked.given else result


def _in_prose(asked: Asked, text: str) -> str | None:
    """The one new result that a short reply stresses, concludes with or offers in the question's words."""
    bold = {_new_result(asked, span) for span in stressed(text)} - {None}
    if len(bold) == 1 and _UNSURE not in bold:
        return bold.pop()
    sentences = [
        part
        for each in SENTENCE.split(_NOISE.sub("", text.rpartition("```\n")[2]))
        for part in each.split("; ")
        if part
    ]
    is_cut_off = not is_finished(text.rstrip("`\n")) and not re.search(r"\d$", text)
    if len(sentences) < 2 or is_cut_off or _STILL_WORKING.match(sentences[-1]):
        return None
    claims = [
        (sentence, result)
        for sentence in sentences
        if not is_aside(sentence) and (result := _new_result(asked, sentence))
    ]
    if claims and _HEADLINE.match(claims[0][0]):
        return claims[0][1]
    last = sentences[-1]
    if (
        claims
        and claims[-1][0] != last
        and _CONCLUDING.search(last)
        and NUMBER.search(last)
        and not is_aside(last)
    ):
        return None  # it concludes with a number that the question happens to hold
    while len(claims) > 1 and _WORKING.search(claims[0][0]) and "$$" not in claims[0][0]:
        claims.pop(0)
    if not claims or (_WORKING.search(claims[-1][0]) and not is_finished(text) and len(claims) == 1):
        return None
    if (result := settled(claims, asked.words)) == _UNSURE:
        raise Doubt(WAVERS)
    return result


def _new_result(asked: Asked, sentence: str) -> str | None:
    try:
        is_formula = SPAN.fullmatch(sentence)
        result = result_in(asked, sentence) if is_formula else _in_last(asked, sentence)
    except Doubt:
        return _UNSURE
    is_number = (
        result and re.search(r"\d|\\", result) and not re.search(r"(?<![\\a-z])[a-z](?![a-z])", result)
    )
    return result if is_number and result not in asked.given else None


def _ending(asked: Asked, text: str, sentences: list[str]) -> str | None:
    last = sentences[-1].strip()
    if len(sentences) == 1 and (result := expression(asked, last)):
        return result
    if (
        _STILL_WORKING.match(last)
        or UNFINISHED.search(last.rstrip("*"))
        or last.rstrip("*").endswith((":", "?"))
    ):
        return None
    if len(text) > 2 * LONGEST and not _CONCLUDING.search(text[-LONGEST:]):
        return None
    if last.endswith((".", "!", "**", "$")) or text.endswith(("\\]", "$$")):
        is_short = len(text) <= LONGEST // 2
        return _in_last(asked, last) if is_short or re.search(r"\d|\\[a-z]", last) else None
    # With no full stop, only a reply too short to have been cut off, or a result on a line of its own.
    if len(text) <= LONGEST // 2 and re.search(
        r"(?:=|\bis|\bequals|:) ?[$€£₹]?-?\d[\d,./]*%?(?: [^\W\d]+| ?[€°]\w?)?$", last
    ):
        return in_sentence(asked, last)
    if len(sentences) == 1 and len(NUMBER.findall(asked.spelled_out(last))) == 1 and "{" not in last:
        return in_sentence(asked, last)
    return tidy(last) if NUMBER.fullmatch(last) and text.endswith(f"\n{last}") else None


def _in_last(asked: Asked, sentence: str) -> str | None:
    """In "the balance is 5, so add 20", the question says which side of the "so" answers it."""
    *causes, effect = _CONSEQUENCE.split(sentence)
    if causes and re.search(r"\d", asked.spelled_out(effect)):
        is_cause = echo(asked.words, causes[0]) > echo(asked.words, effect) == 0 and "=" not in sentence
        return in_sentence(asked, causes[0] if is_cause else effect)
    return in_sentence(asked, sentence)
