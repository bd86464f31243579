"""The lettered options of a task, whether it lists them or its prompt writes them out."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from string import ascii_uppercase

from weighin.core.task import Task

_LETTERED = re.compile(r"(?:^[ \t*-]{0,6}|(?<=\s))(?:\(([A-Za-z])\)|([A-Za-z])\)|([A-Z])[.:])[ \t*]+", re.M)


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


def _letters() -> Iterator[str]:
    for width in (1, 2):
        yield from map("".join, product(ascii_uppercase, repeat=width))
