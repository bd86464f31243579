"""Scale words and numbers in words, as figures: "2.5 lakh", "3万5千" and "forty-two"."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from weighin.formats.language.characters import LETTER
from weighin.formats.language.tongues import Language, language_named

_FIGURE = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,9})?|\d{1,15}(?:\.\d{1,9})?"
_SPELLED = (*range(101), *range(200, 1001, 100))
_DENOMINATOR_FIRST = re.compile(r"(?<![\d.])(\d{1,9}) *beneath +(\d{1,9}(?:\.\d{1,9})?)")
_NO_SCALE = "(?![a-z克米瓦卡焦])"  # 千克 is a kilogram
_LONGEST = 8  # parts of one number


def scaled(text: str, language: Language, per: int = 1) -> str:
    """With each figure that has a scale word multiplied out, and then divided by `per`."""
    run, part = _scale_patterns(language)

    def figure(found: re.Match[str]) -> str:
        value = _sum(part.findall(found[0]), _scales(language), {})
        return found[0] if value is None else f"{(value / per).normalize():f}"

    return run.sub(figure, text)


def in_figures(text: str, language: Language) -> str:
    """With each number in words as a figure. A lone "one" stays in a sentence, as it is often an article."""
    run, part, values = _word_patterns(language)

    def figure(found: re.Match[str]) -> str:
        value = _sum(part.findall(found[0]), _scales(language), values)
        is_article = value == 1 and re.search(rf"[{LETTER}]", text[found.end() : found.end() + 2])
        return (
            found[0]
            if value is None or is_article
            else f" {value:f} "
            if language.is_unspaced
            else f"{value:f}"
        )

    return run.sub(figure, text)


def upright(text: str) -> str:
    """With each glossed fraction that names its denominator first turned over."""
    return _DENOMINATOR_FIRST.sub(r"\2/\1", text) if "beneath" in text else text


def scale_asked(question: str, language: Language) -> int:
    """The scale that a glossed question wants its answer in: a million for "What was it, in millions?"."""
    asked = _bare_scale(language).findall(question)
    scale = _scales(language).get(asked[-1].lower(), 1) if asked else 1
    return scale if scale >= 1000 else 1


@cache
def _bare_scale(language: Language) -> re.Pattern[str]:
    asks = r"(?:\b(?:in|what|how many)|\() ?(?:[A-Z]{3} |[$€£₹] ?)?"
    return re.compile(asks + f"({_scale_pattern(language)})", re.I)


def _scale_pattern(language: Language) -> str:
    return _any_of(_scales(language)) + (_NO_SCALE if language.is_unspaced else rf"(?![{LETTER}])")


def _sum(parts: Iterable[str], scales: dict[str, int], values: dict[str, int]) -> Decimal | None:
    """None if the parts are several numbers, such as "two three"."""
    terms: list[Decimal] = []
    for part in (each.lower().replace("-", " ") for each in parts):
        if scale := scales.get(part) or (values.get(part) == 100 and 100):
            below = terms.pop() if terms and (terms[-1] < scale or terms[-1] % scale) else Decimal(0)
            while terms and terms[-1] < scale:
                below += terms.pop()
            terms.append((below or Decimal(1)) * scale)
            continue
        if part not in values and not part[0].isdecimal():
            return None
        value = Decimal(values.get(part, part.replace(",", "")))
        if terms and (terms[-1] <= value or terms[-1] % 10):
            return None
        terms += [value] if value or not terms else []  # the 零 of 一千零五十
    return sum(terms, Decimal(0))


@cache
def _scales(language: Language) -> dict[str, int]:
    from babel import Locale

    scales = {} if language.code == "en" else dict(_scales(language_named("en")))
    for forms in Locale(language.code).compact_decimal_formats.values():
        for size, form in (each for by_size in forms.values() for each in by_size.items()):
            word = form.pattern.replace("0", "").replace("'.'", "").strip().lower()
            if word and not re.search(r"\s", word) and (len(word) > 1 or language.is_unspaced):
                scales[word] = int(size) // 10 ** max(0, form.pattern.count("0") - 1)
    return scales | {word: 10**power for word, power in language.scales.items()}


@cache
def _scale_patterns(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    scale = _scale_pattern(language)
    term = rf"(?:{_FIGURE})(?: ?{scale}){{1,3}}"
    rest = rf"(?: ?(?:{_FIGURE})(?![\d%]))?" if language.is_unspaced else ""
    run = rf"(?<![\d.,/^]){term}(?: ?{term}){{0,{_LONGEST}}}{rest}"
    return re.compile(run, re.I), re.compile(f"{_FIGURE}|{scale}", re.I)


@cache
def _word_patterns(language: Language) -> tuple[re.Pattern[str], re.Pattern[str], dict[str, int]]:
    from unicode_rbnf import RbnfEngine

    values: dict[str, int] = {}
    if language.code in RbnfEngine.get_supported_languages():
        engine = RbnfEngine.for_language(language.code)
        for value in _SPELLED:
            for word in engine.format_number(value).text_by_ruleset.values():
                if (word := word.replace("\xad", "").replace("-", " ").lower()) and not re.search(
                    r"\d", word
                ):
                    values.setdefault(word, value)
    number, part = _any_of(values), _any_of([*values, *_scales(language)])
    run = rf"(?:{number}|(?<=\ba )(?:hundred|thousand|million))(?:(?: and |[- ]?){part}){{0,{_LONGEST}}}"
    # A Korean numeral is also a common syllable, so it has to open its word.
    run = rf"(?<!\w){run}" if language.code == "ko" else language.words(run)
    return re.compile(f"{run}(?!-)", re.I), re.compile(part, re.I), values


def _any_of(words: Iterable[str]) -> str:
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return (
        "(?:" + ("|".join(re.escape(word).replace(r"\ ", "[- ]") for word in longest_first) or "(?!)") + ")"
    )
