"""Bringing the many ways to write a result to one: no delimiters, units or thousands separators."""

import re
from collections.abc import Callable

from weighin.formats.options import NUMBER_WORDS

LONGEST = 400

_SYMBOLS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/", "π": r"\pi ", "∞": r"\infty "}
    | {
        "±": r"\pm ",
        "∪": r"\cup ",
        "≤": r"\le ",
        "≥": r"\ge ",
        "√": "sqrt",
        "\xa0": " ",
        "\u202f": " ",
    }
    | dict.fromkeys("€£¥₹₩₽৳", "")
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_FUNCTIONS = "sqrt|pi|sin|cos|tan|cot|sec|csc|log|ln|exp|infty|frac"
# Words that change a number, so they are not its unit.
_NOT_UNITS = rf"(?!(?:{_FUNCTIONS}|or|and|to|plus|minus|times|over|squared|cubed|factorial)\b)"
_TEXT = r"\\(?:text(?:bf|rm|it)?|math(?:rm|bf)|mbox)\s?"
_SHORT_UNITS = "cm|mm|km|kgs?|st|nd|rd|th|mg|ml|mL|ft|lbs?|oz|mph|hrs?|min"

_Replacement = str | Callable[[re.Match[str]], str]
_REWRITES: list[tuple[str, _Replacement]] = [
    # Markup and spacing
    (r"\\\\(?=[a-zA-Z]{2}|[()\[\]$%])", r"\\"),  # escaped once too often
    (r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda found: "^{" + found[0].translate(_RAISED) + "}"),
    (r"(?<=[\w)])\*\*(?=[\d(-])", "^"),
    (r",\\!\s*|\{,\}|(?<=\d)\\,(?=\d{3})", ""),
    (r"\\?\$|(?<!\\)\\[()\[\]!]|\*\*|`|\\(?:left|right|displaystyle|boxed)(?![a-z])", ""),
    (r"(?<!\\)\\[,;: ]|\\q?quad|~", " "),
    (r"\\[dtc]frac", r"\\frac"),
    (r"\\(?:times|cdot)(?![a-z])", "*"),
    (r"\\div\b", "/"),
    (r"(?:\^\s?\{?\\circ\}?|\\degree|°)(?: ?[CF]\b)?|[℃℉]", ""),
    (r"\\%| ?\bper ?cent\b| %", "%"),
    (_TEXT + r"\{(\s?[a-zA-Z]{2}[^{}]*| [a-z])\}(?:\^\{?\d\}?)?", r" \1"),
    (_TEXT + r"\{([^{}]*)\}", r"\1"),
    (r"\s+", " "),
    (r"^[ *_:\"']+|(?:,-|[ *_.,;:\"'])+$", ""),
    (r"(?i)^(?:(?:approximately|about|exactly|roughly|equal to|[=≈]|\\approx|USD|Rs\.?) ?)+", ""),
    (r"^\{([^{},]*(?:\{[^{}]*\}[^{},]*)*)\}$", r"\1"),
    # Plain-text notation and shorthand, as LaTeX
    (r"(?i)\b(?:positive )?inf(?:inity)?\b", "infty"),
    (r"(?i)^(?:negative|minus) ", "-"),
    (r"(?<![a-zA-Z\\])sqrt ?(\d+(?:\.\d+)?|[a-z]\b)", r"\\sqrt{\1}"),
    *[(r"\\?sqrt ?\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", r"\\sqrt{\1}")] * 3,  # roots within roots
    (rf"(?<![a-zA-Z\\])({_FUNCTIONS})(?![a-zA-Z])", r"\\\1"),
    (r"\\sqrt ?(\w)", r"\\sqrt{\1}"),
    (r"\\frac ?(\d) ?(\d)", r"\\frac{\1}{\2}"),
    (r"\\frac ?(\w)\{", r"\\frac{\1}{"),
    (r"(\\frac\{[^{}]*\}) ?(\w)", r"\1{\2}"),
    (r"\^ ?\(([^()]*)\)", r"^{\1}"),
    (r"\^ ?(-?\d\d+|-\d)", r"^{\1}"),
    # "x =", thousands separators and units
    (r"^[a-zA-Z](?:_\w|\([a-z]\))? ?(?:=|\\in\b) ?(?=[^=]+$)", ""),
    (r"(?<![\d.,(\[])\d{1,3}(?:,\d{3})+(?![\d)\]]|,\d)", lambda found: found[0].replace(",", "")),
    (r"^-?\d{1,3}(?: \d{3})+$", lambda found: found[0].replace(" ", "")),
    (rf"(?<=[\d}}%])(?: {_NOT_UNITS}[a-zA-Z]{{2}}| ?(?:{_SHORT_UNITS})\b| [mghsLNJWVAKΩ]\b|/[a-z]{{3}})"
     r"[a-zA-Z ./'-]*(?:\^\{?[23]\}?)?$", ""),
    (r"(?<=\\pi) [a-zA-Z]{2}[a-zA-Z ]*$", ""),
    # Numbers, as plain text
    (r"(?<=\d) ?\\frac\{(\d+)\}\{(\d+)\}$", r" \1/\2"),
    (r"^(-?) ?\\frac\{(-?\d+)\}\{(\d+)\}$", r"\1\2/\3"),
    (r"^\+ ?|(?<=^-) ", ""),
    (r"^(-?\d*\.\d*?)0+$", lambda found: found[1].rstrip(".") or "0"),
    (r"^(-?)\.(?=\d)", r"\g<1>0."),
]  # fmt: skip
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES]
_PLAIN = re.compile(r"-?\d+")


def tidy(text: str) -> str:
    """A result in its plainest notation; empty if it is too long to be one."""
    if len(text) > LONGEST:
        return ""
    if _PLAIN.fullmatch(text):
        return text
    text = text.translate(_SYMBOLS)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return NUMBER_WORDS.get(text.lower(), text.strip())
