"""A date in any usual spelling, as one value."""

import re
from contextlib import suppress
from datetime import date
from functools import cache

from weighin.formats.language.characters import LETTER, plain
from weighin.formats.language.tongues import Language

_PART = re.compile(rf"\d+|(?:(?!\d)[{LETTER}])+")
_BETWEEN = frozenset(
    [
        "st",
        "nd",
        "rd",
        "th",
        "er",
        "º",
        "on",
        "the",
        "of",
        "de",
        "del",
        "el",
        "le",
        "am",
        "il",
        "em",
        "г",
        "года",
        "年",
        "月",
        "日",
        "号",
        "년",
        "월",
        "일",
    ]
)
_LONGEST = 40


def date_in(text: str, language: Language) -> date | None:
    """The date that is the whole of `text`. None for 03/04/2026, which may be in March or in April."""
    if len(text) > _LONGEST or not re.search(r"\d{4}", text):
        return None
    parts = [part for part in _PART.findall(plain(text).lower()) if part not in _BETWEEN]
    numbers = [part for part in parts if part.isdecimal()]
    years = [number for number in numbers if len(number) == 4]
    if len(parts) != 3 or len(numbers) < 2 or len(years) != 1:
        return None
    rest = [int(number) for number in numbers if number != years[0]]
    if len(rest) == 1:
        name = next(part for part in parts if not part.isdecimal())
        rest.insert(0, _months(language.code).get(name) or _months("en").get(name, 0))
    elif parts[0] != years[0]:
        day_first = "." in text.rstrip(".") or language.code != "en"
        if not day_first and max(rest) <= 12 and rest[0] != rest[1]:
            return None
        rest = rest[::-1] if rest[0] > 12 or (day_first and rest[1] <= 12) else rest
    with suppress(ValueError, OverflowError):
        return date(int(years[0]), *rest)
    return None


def in_words(day: date) -> str:
    """One spelling for each date, in which its parts are still words to compare: "5 march 1921"."""
    month = next(name for name, month in _months("en").items() if month == day.month)
    return f"{day.day} {month} {day.year}"


@cache
def _months(code: str) -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.lower().rstrip("."): month
        for width in ("wide", "abbreviated")
        for month, name in get_month_names(width, locale=code).items()
    }
