"""Matching the words of an option or a label."""

import re
import unicodedata
from collections.abc import Iterable

from weighin.core import Task
from weighin.formats.language.characters import UNSPACED, plain

# A sign, a decimal point and the marks of C++, B- or 5% change the meaning; other punctuation does not.
_WORD = re.compile(
    r"(?:(?<!\w)-(?=\.?\d))?\.?\d+(?:[./:]\d+)*%?(?!\w)|\b[a-fo]{1,3}-(?=[.,]|$)|[^\W_]+[+#]*|[<>=≤≥≠]"
)
_SYLLABLE = re.compile(f"[{UNSPACED}]")
_CURRENCY = re.compile("[$€£¥₹₩₽৳₺₫₪₦]")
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
    """The words of `text`, without case, accents or punctuation. Text with no words stays as it is.

    In a script without spaces, each syllable counts as a word.
    """
    bare = text.casefold()
    if not bare.isascii():
        bare = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", _SYLLABLE.sub(r" \g<0> ", plain(bare))))
        # Marks that carry meaning, such as Devanagari vowels, are not word characters to `re`.
        bare = "".join(f"m{ord(c):x}" if unicodedata.category(c)[0] == "M" else c for c in bare)
    return " ".join(_WORD.findall(_THOUSANDS.sub("", bare))) or text.strip()


def currencies(text: str) -> str:
    """The signs of currency in `text`, which `fold` leaves out."""
    return "".join(sorted(set(_CURRENCY.findall(text))))
