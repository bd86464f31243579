"""Lettered options, and matching the words of an option or a label."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from string import ascii_uppercase

from weighin.core import Task

_LETTERED = re.compile(r"(?:^[ \t*-]{0,6}|(?<=\s))(?:\(([A-Za-z])\)|([A-Za-z])\)|([A-Z])[.:])[ \t*]+", re.M)
# A sign, a decimal point and the marks of C++ or 5% change the meaning; other punctuation does not.
_WORD = re.compile(r"(?:(?<!\w)-(?=\.?\d))?\.?\d+(?:[./:]\d+)*%?(?!\w)|[^\W_]+[+#]*|[<>=≤≥≠]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
NUMBER_WORDS = {word: str(value) for value, word in enumerate(_SMALL.split())}


def options_of(task: Task) -> Mapping[str, str]:
    """Each option's text by its letter: A to Z, then AA, AB, ..."""
    return dict(zip(_letters(), task.choices, strict=False)) if task.choices else options_in(task.prompt)


@lru_cache(maxsize=64)
def options_in(text: str) -> Mapping[str, str]:
    """The last run of options written out in `text`, lettered from A. Empty if there is none."""
    best: list[re.Match[str]] = []
    run: list[re.Match[str]] = []
    for marker in _LETTERED.finditer(text):
        place = ascii_uppercase.index((marker[1] or marker[2] or marker[3]).upper())
        if place == 0:
            run = [marker]
        elif place == len(run):
            run.append(marker)
            best = run
    ends = [marker.start() for marker in best[1:]] + [len(text)]
    return {
        letter: text[marker.end() : end].strip().partition("\n")[0].rstrip(",; ")
        for letter, marker, end in zip(ascii_uppercase, best, ends, strict=False)
    }


def fold(text: str) -> str:
    """The words of `text`, without case, accents or punctuation. Text with no words stays as it is."""
    plain = text.casefold()
    if not plain.isascii():
        plain = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", plain.replace("−", "-")))
        # Marks that carry meaning, such as Devanagari vowels, are not word characters to `re`.
        plain = "".join(f"m{ord(c):x}" if unicodedata.category(c)[0] == "M" else c for c in plain)
    return " ".join(_WORD.findall(_THOUSANDS.sub("", plain))) or text.strip()


def _letters() -> Iterator[str]:
    for width in (1, 2):
        yield from map("".join, product(ascii_uppercase, repeat=width))
