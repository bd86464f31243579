"""The result of a reply that never says "answer". Working that was cut off has none."""

import re

from weighin.formats.doubt import WAVERS, Doubt, past_refusal
from weighin.formats.math.figures import NUMBER, Asked
from weighin.formats.math.notation import LONGEST, tidy
from weighin.formats.math.sentence import BOLD, SENTENCE, UNFINISHED, expression, in_sentence, result_in
from weighin.formats.options import fold

_STILL_WORKING = re.compile(
    r"\W*(?:first|second|next|now|then|step|let|to find|we need|we (?:can|will))\b", re.I
)
_CONCLUDES = r"\b(?:therefore|thus|hence|so|finally|in total|in all|altogether|answer)\b"
_CONCLUDING = re.compile(rf"{_CONCLUDES}|\*\*", re.I)
_CONCLUSION = re.compile(rf"{_CONCLUDES}|\b(?:wait|actually|sorry|correction)\b", re.I)
_REMARK = re.compile(
    r"\W*(?:(?:this|that|these|it)(?:'s| is| was| are)? (?:figure|number|amount|value|total|calculated"
    r"|computed"
    r"|based|derived|found|obtained|taken|comes from|includes|excludes|represents|reflects|compares|assumes"
    r"|up|down|an?|about|roughly|because)|note|check|to (?:check|verify)|verif\w+|(?:for|by|in) (?:comparison"
    r"|reference|context|contrast)|source|if|let me know|(?:I|we|you) (?:got|get) (?:this|that|it)"
    r"|breakdown)\b|\(",
    re.I,
)
_FAULT = re.compile(r"\W*(?:\w+ )?error\b", re.I)  # of a server, passed on as a reply
_HEADLINE = re.compile(r"\W*(?:(?:total|result)\W{0,3}:|not \d)", re.I)
_CONSEQUENCE = re.compile(r", (?=so\b|therefore\b)")
_SHORT = 600  # characters of a reply that may give its result first


def unmarked_result(asked: Asked, text: str) -> str | None:
    if _FAULT.match(text):
        return None
    text = past_refusal(text)
    sentences = [s for s in SENTENCE.split(text[-8 * LONGEST :]) if s.strip("$\\[]`* ")]
    if not sentences:
        return None
    first, *rest = sentences
    may_lead = rest and not re.match(r"\d\. ", text) and not _STILL_WORKING.match(first)
    if may_lead and "=" not in first and (opening := expression(asked, first)):
        return opening  # the result first, then why
    if may_lead and len(text) <= _SHORT and (opening := _lead(asked, first, rest)):
        return opening
    while len(sentences) > 1 and _is_afterthought(sentences[-1]):
        sentences.pop()
    return _ending(asked, text, sentences)


def _is_afterthought(sentence: str) -> bool:
    if re.search(r"\d", sentence):
        return bool(re.match(r"\W*(?:note|check|source)\b", sentence, re.I))
    return sentence.endswith(("!", "?")) or sentence.startswith("Let me know")


def _lead(asked: Asked, first: str, rest: list[str]) -> str | None:
    """The result of a first sentence that the others only explain."""
    if first.count("=") > bool(re.match(r"\W*[a-z] ?=", first)) or first.rstrip("*").endswith((":", "?")):
        return None
    result = result_in(asked, first)
    if not result or result in asked.given or any(map(_CONCLUSION.search, rest)):
        return None
    is_stressed = BOLD.search(first) or _HEADLINE.match(first)
    if (is_stressed and not any(map(BOLD.search, rest))) or _REMARK.match(rest[0]):
        return result
    later = {tidy(number) for each in rest for number in NUMBER.findall(asked.figures(each))}
    if not rest[-1].endswith((".", "!", ")", "*")) or _STILL_WORKING.match(rest[-1]):
        return None
    if later <= asked.given | {result}:
        return result if _echo(asked, first) or len(rest) == 1 else None
    if _echo(asked, first) > _echo(asked, rest[-1]) and "=" not in rest[-1]:
        if _echo(asked, rest[-1]) or len(rest) > 2:
            raise Doubt(WAVERS)
        return result
    return None


def _echo(asked: Asked, sentence: str) -> int:
    """How many words of the question a sentence repeats, as one that answers it does."""
    return len(asked.words.intersection(fold(sentence).split()))


def _ending(asked: Asked, text: str, sentences: list[str]) -> str | None:
    last = sentences[-1].strip()
    if len(sentences) == 1 and (result := expression(asked, last)):
        return result
    if _STILL_WORKING.match(last) or UNFINISHED.search(last.rstrip("*")) or last.endswith((":", "?")):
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
        is_cause = _echo(asked, causes[0]) > _echo(asked, effect) == 0 and "=" not in sentence
        return in_sentence(asked, causes[0] if is_cause else effect)
    return in_sentence(asked, sentence)
