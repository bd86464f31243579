"""The result of a reply that never says "answer". Working that was cut off has none."""

import re

from weighin.formats.doubt import WAVERS, Doubt, hesitates, past_refusal
from weighin.formats.math.figures import NUMBER, Asked
from weighin.formats.math.notation import LONGEST, tidy
from weighin.formats.math.sentence import SENTENCE, SPAN, UNFINISHED, expression, in_sentence, result_in
from weighin.formats.prose import SHORT, concludes, echo, is_aside, is_finished, settled, stressed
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
_SOLVED = re.compile(r"^[a-z] = (?=-?[\d./]+\.$)")
_NOISE = re.compile(r" ?\[\d\d?\]|^\d{1,2}[.)] ", re.M)  # citations, and the numbers of a list
_UNSURE = "?"


def unmarked_result(asked: Asked, text: str) -> str | None:
    if _FAULT.match(text):
        return None
    rest = past_refusal(text)
    has_declined, text = rest != text, rest
    sentences = [s for s in SENTENCE.split(text[-8 * LONGEST :]) if s.strip("$\\[]`* ")]
    if not sentences:
        return None
    if len(sentences) > 1 and not re.search(r"\d", sentences[-1]) and sentences[-1].endswith("!"):
        text = text[: text.rindex(sentences.pop())].rstrip()  # "Hope this helps!"
    is_working = re.match(r"\d\. ", text) or _WORKING.search(_SOLVED.sub("", sentences[0]))
    if len(sentences) > 1 and not is_working and (opening := expression(asked, sentences[0])):
        return opening  # the result first, then why
    if len(text) <= SHORT and not any(statements(text)) and '"' not in text.partition(":")[0]:
        bold = {_new_result(asked, span) for span in stressed(text)} - {None}
        if len(bold) == 1 and _UNSURE not in bold:
            return bold.pop()
        if hesitates(text):
            return None
        announces = sentences[0].endswith(":") and concludes(sentences[0]) and echo(asked.words, sentences[0])
        if announces and (result := _new_result(asked, sentences[0])) not in (None, _UNSURE):
            return result
        if len(sentences) > 1 and not _ends_in_working(text, sentences[-1]):
            return _in_prose(asked, text)
    if len(sentences) > 1 and sentences[-1].endswith("?"):
        sentences.pop()
    result = _ending(asked, text, sentences)
    is_repeated = has_declined or (len(text) <= SHORT and len(NUMBER.findall(text)) > 1 and '"' in text)
    return None if is_repeated and result in asked.given else result


def _ends_in_working(text: str, last: str) -> bool:
    return not is_aside(last) and (
        not is_finished(text) or "=" in last or text.endswith(("\\]", "$$", "```"))
    )


def _in_prose(asked: Asked, text: str) -> str | None:
    """The one new result that a short reply concludes with, or offers in the question's words."""
    prose = _NOISE.sub("", text.rpartition("```\n")[2])
    parts = (part for each in SENTENCE.split(prose) for part in each.split("; "))
    sentences = [part for part in parts if part and not is_aside(part)]
    if not sentences or _STILL_WORKING.match(sentences[-1]) or sentences[-1].rstrip("*").endswith(":"):
        return None
    claims = [(sentence, result) for sentence in sentences if (result := _new_result(asked, sentence))]
    if claims and _HEADLINE.match(claims[0][0]):
        return claims[0][1]
    last = sentences[-1]
    is_offered = concludes(last) or (not claims and re.search(r" is \$?-?\d|: ", last))
    # The question may happen to hold this number, or it may be an expression.
    leads = all(each != last and echo(asked.words, each) <= echo(asked.words, last) for each, _ in claims)
    if is_offered and leads and (result := _in_last(asked, last)):
        return result
    if not claims:
        return None
    return _best_claim(asked, claims, sentences)


def _best_claim(asked: Asked, claims: list[tuple[str, str]], sentences: list[str]) -> str:
    """Steps of working give way to a sentence in words, if that one shows itself to be the answer."""
    worded = [(sentence, each) for sentence, each in claims[:-1] if not _is_step(sentence)]
    result = settled([*worded, claims[-1]], asked.words)
    backing = [sentence for sentence, each in claims if each == result]
    stands_out = (
        (
            len({each for _, each in claims}) == 1
            and (backing[0] == sentences[0] or backing[-1] == sentences[-1])
        )
        or any(concludes(each) or echo(asked.words, each) or "$$" in each for each in backing)
        or len(backing) > 1
    )
    in_words = any(not _is_step(each) or each == sentences[-1] for each in backing)
    # The answer may be a number that the question holds too, in a sentence that is therefore no claim.
    rivals = [each for each in sentences if NUMBER.search(each) and each not in dict(claims)]
    outshone = not any(map(concludes, backing)) and any(
        echo(asked.words, rival) > max(echo(asked.words, each) for each in backing) for rival in rivals
    )
    if result == _UNSURE or not stands_out or not in_words or outshone:
        raise Doubt(WAVERS)
    return result


def _is_step(sentence: str) -> bool:
    """A formula on display is a result, and not a step."""
    return "$$" not in sentence and _WORKING.search(sentence) is not None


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
