"""Results in different units, brought to one: 2 kg is not 2 g, and 200 cm is 2 m."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from threading import Lock
from typing import Any

from weighin.formats.language import Language, language_named, language_of
from weighin.formats.language.characters import LETTER
from weighin.formats.language.separators import with_points
from weighin.runtime.blocking import about_to_block

# By their names in Babel. Pint knows each by the same name.
_UNITS = {
    "length": "meter millimeter centimeter kilometer inch foot yard mile",
    "mass": "gram milligram microgram kilogram tonne ounce pound",
    "volume": "liter milliliter gallon",
    "duration": "second millisecond minute hour day week month year",
    "speed": "kilometer-per-hour mile-per-hour meter-per-second",
    "temperature": "celsius fahrenheit kelvin",
    "digital": "kilobyte megabyte gigabyte terabyte",
    "power": "watt kilowatt",
}
_OTHER_NAMES = {
    "meter": "metre metres",
    "kilometer": "kilometre kilometres",
    "centimeter": "centimetre centimetres",
    "liter": "litre litres",
    "microgram": "mcg",
    "pound": "lbs",
    "hour": "h hrs",
    "minute": "mins",
    "dollar": "dollar dollars",
    "cent": "cent cents",
    "euro": "euro euros €",
    "rupee": "rupees",
    "rouble": "₽",
}
_CURRENCIES = {
    "$": "dollar",
    "€": "euro",
    "£": "sterling",
    "¥": "yen",
    "₹": "rupee",
    "₩": "won",
    "₽": "rouble",
}
_NOT_UNITS = ("in", "second", "a", "an")
_RESULT = re.compile(r"-?\d{1,30}(?:\.\d{1,30}|/[1-9]\d{0,29})?")
_MEASURED = re.compile(r"(?<![\w.,])([$€£¥₹₩₽])?(-?\d[\d,]*+(?:[./]\d++)?)")
_BEFORE_UNIT = re.compile(r"(?:[ *~]|\\[, ]|\\(?:text|mathrm)\{){0,6}")
_COMPOUND = re.compile(r"\}?(?:[/^²³]| per\b| squared\b)")
_NOT_ASKED = re.compile(rf"(?:\d[ -]?|[{LETTER}'](?<![\u3040-\ud7af])|\b(?:per|an?|each) )$")
_ENDING = 200  # characters
_ONE_REGISTRY = Lock()


def quantity_in(text: str, result: str, language: Language) -> str | None:
    """`result` and its unit, such as "5 centimeter", if the reply gives it one where it last writes it."""
    if not _RESULT.fullmatch(result):
        return None
    ending = with_points(text[-_ENDING:])
    for found in reversed(list(_MEASURED.finditer(ending))):
        written = found[2].replace(",", "")
        if result in (written, written.rstrip("0").rstrip(".") if "." in written else written):
            pattern, units = _names(language)
            gap = _BEFORE_UNIT.match(ending, found.end())
            if named := pattern.match(ending, gap.end() if gap else found.end()):
                unit = units.get(named[0].lower())
                return f"{result} {unit}" if unit and not _COMPOUND.match(ending, named.end()) else None
            is_money = found[1] and not ending.startswith(("$", "\\", " \\"), found.end())
            return f"{result} {_CURRENCIES[found[1]]}" if is_money else None
    return None


def in_one_unit(prompt: str, quantities: Sequence[str], bare: Sequence[str] = ()) -> tuple[str, list[str]]:
    """The unit that the question names, or else the commonest, and each quantity in it.

    A `bare` result counts for the unit in which another reply gives that number. What cannot be converted
    keeps its own unit.
    """
    measured = [(value, unit) for value, unit in map(str.split, quantities)]
    if any(unit == "sterling" for _, unit in measured):
        measured = [(value, "sterling" if unit == "pound" else unit) for value, unit in measured]
    uses = Counter(unit for _, unit in measured)
    uses.update(unit for value, unit in set(measured) for result in bare if result == value)
    asked = units_asked(prompt)
    common = min(uses, key=lambda unit: (unit not in asked, -uses[unit], unit))
    return common, [_converted(value, unit, common) for value, unit in measured]


def units_asked(prompt: str) -> set[str]:
    """The units that a question names with no number before them, as in "How many minutes?"."""
    pattern, units = _names(language_of(prompt))
    question = prompt[-_ENDING:]
    found = (each for each in pattern.finditer(question) if not _NOT_ASKED.search(question, 0, each.start()))
    return {unit for named in found if (unit := units.get(named[0].lower()))}


@lru_cache(maxsize=4096)
def _converted(value: str, unit: str, wanted: str) -> str:
    if unit == wanted:
        return value
    about_to_block()  # Pint takes most of a second to load
    import pint

    with _ONE_REGISTRY:
        try:
            amount = _registry().Quantity(Fraction(value), _for_pint(unit)).m_as(_for_pint(wanted))
        except pint.DimensionalityError:
            return f"{value} {unit}"
    exact = Fraction(amount)
    is_short = 10**12 % exact.denominator == 0
    return f"{Decimal(exact.numerator) / exact.denominator:f}" if is_short else str(exact)


def _for_pint(unit: str) -> str:
    return unit.replace("-per-", "/")


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction, on_redefinition="ignore")
    for currency in _CURRENCIES.values():
        registry.define(f"{currency} = [{currency}s]")
    registry.define("cent = dollar / 100")
    return registry


@cache
def _names(language: Language) -> tuple[re.Pattern[str], dict[str, str]]:
    from babel.units import format_unit

    names = {name: unit for unit, others in _OTHER_NAMES.items() for name in others.split()}
    if language.code != "en":
        names |= _names(language_named("en"))[1]
    for kind, units in _UNITS.items():
        for unit in units.split():
            for length in ("long", "short"):
                for count in (1, 2, 5):
                    written = format_unit(count, f"{kind}-{unit}", length, locale=language.code)
                    name = " ".join(written.replace(str(count), "").split()).rstrip(".").lower()
                    if name and name not in _NOT_UNITS:
                        names.setdefault(name, unit)
    longest_first = "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name))))
    return re.compile(
        f"(?:{longest_first})" + ("(?![a-z])" if language.is_unspaced else rf"(?![{LETTER}])"), re.I
    ), names
