"""Decimal marks and the grouping of digits: 1.250,5 and 1 250,5 and 1,25,000."""

import re
from functools import cache

from weighin.formats.language.tongues import Language

_SHOWS_MARK = {
    ",": re.compile(r"(?<![\d.,(])\d+(?:,|\{,\})\d\d?(?![,\d)])|\d\.\d{3}[.,]\d|\d\.\d\d0(?!\d)"),
    ".": re.compile(r"(?<![\d.])\d+\.\d\d?(?!\.?\d)|\d,\d{3}[.,]\d|\d,000(?!\d)"),
}
_NUMBER = re.compile(r"(?<![\d.,])\d++(?:(?:[.,]|\{,\})\d++)+")
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?:[ ']\d{3})++(?![\d/])")
_INDIAN = re.compile(r"\d\d?(?:,\d\d)+,\d{3}(?:\.\d+)?")
_DOTTED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_ONE_COMMA = re.compile(r"\d+,\d+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_MEASURE = re.compile(r" ?[€%]| (?!and\b|or\b)[^\W\d_]{2}")


def decimal_marks(language: Language, text: str) -> tuple[str, ...]:
    """The marks that `text` may be using: the one that it shows, or else those of its language."""
    usual = _usual_marks(language)
    if usual == (".",):
        return usual
    shown = tuple(mark for mark, use in _SHOWS_MARK.items() if use.search(text))
    return shown if len(shown) == 1 else usual


def with_points(text: str, mark: str = ".") -> str:
    """`text` with each number as English writes it. Where `mark` is a point, doing this twice is safe."""

    def rewritten(found: re.Match[str]) -> str:
        number = found[0].replace("{,}", ",")
        around = text[max(0, found.start() - 1) : found.start()] + text[found.end() : found.end() + 1]
        if around in ("()", "[]", "(]", "[)") and number == found[0] and "." not in number:
            return number  # a point or an interval
        if _INDIAN.fullmatch(number):
            return number.replace(",", "")
        if _DOTTED.fullmatch(number) and (mark == "," or len(number) > number.index(".") + 4):
            return number.replace(".", "").replace(",", ".")
        if _ONE_COMMA.fullmatch(number):
            is_one_number = number != found[0] or _MEASURE.match(text, found.end())
            if mark == "," or (is_one_number and not _THOUSANDS.fullmatch(number)):
                return number.replace(",", ".")
        return number

    if mark == ",":
        text = _SPACED.sub(lambda found: re.sub("[ ']", "", found[0]), text)
    return _NUMBER.sub(rewritten, text)


@cache
def _usual_marks(language: Language) -> tuple[str, ...]:
    if language.code == "en":
        return (".",)
    from babel.numbers import get_decimal_symbol

    return tuple(dict.fromkeys(get_decimal_symbol(region) for region in language.regions or [language.code]))
