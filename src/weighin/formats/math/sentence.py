"""The result in one expression, or in one sentence of prose."""

import re

from weighin.formats.doubt import WAVERS, Doubt, is_refusal
from weighin.formats.math.figures import NUMBER, Asked
from weighin.formats.math.notation import LONGEST, tidy
from weighin.formats.prose import settled

SENTENCE = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z][rsp]\.)(?<!Mrs\.|i\.e\.|e\.g\.|Mio\.|Mrd\.)\s+|(?<=[.!?]\*\*) +|\n\s*+"
)
SPAN = re.compile(
    r"\$\$(.+?)\$\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(?<!\\)\$(?![\d,.]+[ ,.]+[a-z(]{2})((?:\\.|[^$\\])+)\$(?!\d)",
    re.S,
)
UNFINISHED = re.compile(r"[-+*×/=^({,\\]$")
BOLD = re.compile(r"\*\*([^*]*\d[^*]*)\*\*")

_PROSE = re.compile(
    r"(?<![\\a-zA-Z{])(?!and\b|or\b)(?:[a-zA-Z]{4,}|[a-zA-Z]{2,3}:|[A-Z][a-z]{1,2}[ '](?=\w)"
    r"|[A-Z]{2}\d|(?<=\d )(?:lbs?|ft|kg|hrs?) \d"
    r"|(?i:is|so|not|but|for|any|all|the|of|we|it|he|she|has|are|to|in)\b)"
    r"|[À-ÖØ-öø-ž\u0400-\u09ff\u3040-\ud7af]"
)
_MATHEMATICS = re.compile(r"\d|\\[a-z]|^-?[a-zα-ω]$|[a-z] ?[-+^/⌋⌉]|^\(?[a-z]\)?(?:, \(?[a-z]\)?)+$")
_EQUALS = re.compile(r"(?<![<>!])=|≈|\\approx")
_REASON = re.compile(
    r",? (?:because|since|which|though|as(?! an? )|when|if|after|given|compared to)\b"
    r"|(?<=[\w%]), (?:with|up|down|an? (?:\w+ )?(?:in|de)crease|compared|versus|of which|including"
    r"|leaving|i\.e\.|or about)\b"
)
_ASIDE = re.compile(
    r"(?<=[\d%x*]) \(\$?\d[\d.,]*+\w? ?[÷/×*+] ?\$?\d[\d.,]*+\w?\)(?=[.*]*$)|"
    r"(?: |(?<=[^\x00-\u03ff]))\((?!mod\b)(?=[^()]*?(?:[a-z]{2}|[^\x00-\u03ff])|[=≈~]|[a-z] = "
    r"|[$€£]?[\d,.]++%?\))"
    r"[^()\\_]{1,200}\)(?=[.,;*]*$|[.,;]| [^\W\d]{2})|(?<=[\w)] )\[\d\d?\]$|[✓✔✅]"
)
_IS = re.compile(r"\b(?:is|are|be|equals|was|were|of)\b:?")
_DENIAL = re.compile(r"\bnot\b|\bnone of\b|\bcannot\b|n['’]t\b|\bincorrect\b", re.I)
_CORRECTED = re.compile(r"^[^\d]{0,40}(?:\bnot|n't) [^,;]{1,30}[,;]? (?:but|it's|it is)\b", re.I)
_ROUNDED_FROM = re.compile(r"^.*, (?:which rounds|rounded|rounding) (?:up |down )?to\b")
_RESTATED = re.compile(r"(?<=[a-z]) \((\d+)\)(?= (?:days|weeks|months|years))")  # "thirty (30) days"
_HEDGE = re.compile(
    r"\b(?:either|maybe|perhaps|(?:could|might) be)\b[^.]{0,30}\d[^.]{0,30}\b(?:or|maybe)\b[^.]{0,20}\d"
    r"|\d[^.]{0,20} or [^.]{0,9}\d[^.]{0,20}\bdepend|\b(?:somewhere|anywhere) (?:between|from) \S*\d",
    re.I,
)
_POINT = re.compile(r"\(-?[\d./]+(?:, -?[\d./]+)+\)(?=[$}. ]*$)")
_MODIFIER = re.compile(r"\d+-[a-z]")  # "a 3-year average"
_ROUGHLY = re.compile(r"^[ *€£₹¥]*(?:(?:about|around|roughly|approximately|exactly|only|just) )?[€£₹¥]?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ORDINAL = re.compile(r"\b(\d{1,9})(?:st|nd|rd|th)\b")
_NO_SOLUTION = re.compile(
    r"\W{0,3}(?:(?:that )?there (?:is|are) |(?:it|the \w+) has )?no "
    r"(?:such|(?:real |valid |number |other ){0,2}solutions?|(?:largest |smallest )?value|minimum|maximum)\b",
    re.I,
)
_ENDLESS = re.compile(r"\W{0,3}(?:there are )?infinitely many\b", re.I)
_NONE_LEFT = re.compile(r"[^\d.]{0,40}\b(?:are|is|has|have) no [a-z ]{3,30} (?:left|remaining)\b[^\d]*$")


def result_in(asked: Asked, sentence: str) -> str | None:
    return expression(asked, sentence) or in_sentence(asked, sentence)


def expression(asked: Asked, text: str) -> str | None:
    """`text` as a result, if it is all mathematics. Of a chain of equalities, the end."""
    if len(text) > LONGEST:
        return None
    result = tidy(asked.figures(_without_asides(text)))
    if _PROSE.search(result) or UNFINISHED.search(result) or result.count("{") != result.count("}"):
        return None
    if result.count("(") + result.count("[") != result.count(")") + result.count("]") and "\\" not in result:
        return None
    *steps, end = _EQUALS.split(result)
    if steps and (len(steps) > 1 or not re.search(r"(?<![\\a-z])[a-z](?![a-z]|\(-?[\d.]+\))", steps[0])):
        assigned = re.findall(r"(?:^|, ?| and | or )[a-z](?:_\w)? ?= ?", result)
        if len(assigned) == len(steps):
            return re.sub(r"[a-z](?:_\w)? ?= ?", "", result)
        return tidy(end) or None
    return result if _MATHEMATICS.search(result) else None


def name_in(text: str) -> str | None:
    """A result in a few words, such as "even" or "no solution"."""
    if _NO_SOLUTION.match(text):
        return "no solution"
    if _ENDLESS.match(text):
        return "infinitely many"
    if _NONE_LEFT.match(text):
        return "0"
    name = tidy(SENTENCE.split(text.strip())[0])
    return (
        name if re.fullmatch(r"\(?[A-Za-z]+\)?(?: [A-Za-z]+){0,2}", name) and not is_refusal(name) else None
    )


def in_sentence(asked: Asked, sentence: str) -> str | None:
    sentence = sentence[-4 * LONGEST :]
    bold = [each for span in BOLD.findall(sentence) if (each := expression(asked, span))]
    if len(set(bold) - asked.given or bold[-1:]) == 1:
        return next(iter(set(bold) - asked.given), bold[-1])
    sentence = sentence.replace("**", "") if bold else sentence
    sentence = _CORRECTED.sub("", _without_asides(_ROUNDED_FROM.sub("", _RESTATED.sub(r" \1", sentence))))
    if _HEDGE.search(sentence):
        raise Doubt(WAVERS)
    result = _claimed(asked, asked.figures(sentence))
    if result is None or result in asked.given or "beneath" in sentence:
        # "She has five left after eating 3."
        in_words = _claimed(asked, asked.spelled_out(sentence))
        result = in_words if in_words and not (result and in_words in asked.given) else result
    return result


def _without_asides(text: str) -> str:
    """Less "(about 19 °F)" and the like, unless the result is in there."""
    bare = _ASIDE.sub("", text.rstrip("."))
    return (
        bare if bare != text.rstrip(".") and re.search(r"\d", bare) and not UNFINISHED.search(bare) else text
    )


def _claimed(asked: Asked, sentence: str) -> str | None:
    claim = _REASON.split(sentence)[0]
    if not re.search(r"\d", claim):
        claim = sentence.partition(", though")[0]
    claim = re.split(r"(?<=[\d$)%])(?: [^\W\d]+)?,? (?:and |but )?not\b", claim)[0]  # "5, not 6"
    if _DENIAL.match(claim) or _DENIAL.search(" ".join(_IS.split(claim)[1:])):
        return None
    opening = SPAN.match(claim)
    if opening and (result := expression(asked, opening[0])) and not _IS.search(claim, opening.end()):
        return result
    if point := _POINT.search(claim):
        return tidy(point[0])
    if len(sides := _EQUALS.split(claim)) > 1:
        claim = sides[-1]
    clauses = _IS.split(claim)
    if NUMBER.fullmatch(subject := clauses[0].strip()):
        place = _ORDINAL.search(claim)  # "65 is the 21st term"
        return place[1] if place and tidy(subject) in asked.given else tidy(subject)
    is_topic = asked.language.is_unspaced and ", " in claim  # there, any topic is glossed "is"
    if len(_said_to_be(claim) - asked.given) > 1 or is_topic:  # "Leo is 12 and Mia is 36"
        parts = [
            part for part in re.split(r", | and ", claim) if {*map(tidy, NUMBER.findall(part))} - asked.given
        ]
        if len(parts) > 1:
            return settled([(part, _claimed(asked, part)) for part in parts], asked.words)
    result = expression(asked, clauses[-1])
    if result and not (len(clauses) > 1 and result in asked.given):
        return result
    spans = [span[0] for span in SPAN.finditer(claim)]
    if spans and not NUMBER.search(claim.rpartition(spans[-1])[2]):
        return expression(asked, spans[-1])
    numbers = [tidy(number) for number in NUMBER.findall(claim)]
    if len(numbers) < 2 or len(sides) > 1:
        return numbers[0] if numbers else result
    # "He has 8 left after 3 days": what the question gave is not what it asked for.
    fresh = [number for number in numbers if number not in asked.given]
    fresh = [number for number in fresh if not _YEAR.fullmatch(number)] or fresh
    return _one_of(set(fresh), claim) if fresh else result or numbers[0]


def _said_to_be(claim: str) -> set[str]:
    """The numbers that follow an "is"."""
    opened = (NUMBER.match(_ROUGHLY.sub("", clause)) for clause in _IS.split(claim)[1:])
    return {tidy(found[0]) for found in opened if found}


def _one_of(numbers: set[str], claim: str) -> str:
    """Of several new numbers, the one that something is said to be, or else the one that modifies no noun."""
    if len(numbers) > 1:
        unmodifying = set(map(tidy, NUMBER.findall(_MODIFIER.sub("", claim))))
        numbers = numbers & _said_to_be(claim) or numbers & unmodifying
    if len(numbers) != 1:
        raise Doubt(WAVERS)
    return next(iter(numbers))
