"""Matching the words of an option or a label."""

import re
import unicodedata
from collections.abc import Iterable

from weighin.core import Task

# A sign, a decimal point and the marks of C++ or 5% change the meaning; other punctuation does not.
_WORD = re.compile(r"(?:(?<!\w)-(?=\.?\d))?\.?\d+(?:[./:]\d+)*%?(?!\w)|[^\W_]+[+#]*|[<>=≤≥≠]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
NUMBER_WORDS = {word: str(value) for value, word in enumerate(_SMALL.split())}
NEGATIONS = frozenset({"no", "not", "never", "cannot", "neither", "nor"})


def changes_the_claim(words: Iterable[str]) -> bool:
    """Whether two texts that differ by these folded words differ in a number or a "not"."""
    return any(word in NEGATIONS or word[-1].isdigit() for word in words)


def meanings(task: Task) -> str:
    """What to add to a question whose labels are described."""
    lines = [
        f"- {label}: {text}" for label, text in zip(task.choices, task.descriptions, strict=False) if text
    ]
    return "\n".join(["\n\nWhat they mean:", *lines]) if lines else ""


def fold(text: str) -> str:
    """The words of `text`, without case, accents or punctuation. Text with no words stays as it is."""
    plain = text.casefold()
    if not plain.isascii():
        plain = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", plain.replace("−", "-")))
        # Marks that carry meaning, such as Devanagari vowels, are not word characters to `re`.
        plain = "".join(f"m{ord(c):x}" if unicodedata.category(c)[0] == "M" else c for c in plain)
    return " ".join(_WORD.findall(_THOUSANDS.sub("", plain))) or text.strip()
