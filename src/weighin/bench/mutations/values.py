"""Slips in a short answer. Each function returns the new answer as a model would write it."""

import json
import re
from fractions import Fraction
from random import Random
from string import ascii_uppercase
from typing import Any

from weighin.core import Task
from weighin.formats.values import load_literal

_NUMBER = r"\d{1,15}(?:\.\d{1,15})?"
_STEP = re.compile(
    rf"(?<![\d.])({_NUMBER})\s*([-+*/×]|\\+times|\\+cdot)\s*\$?({_NUMBER})\s*=\s*\$?(-?{_NUMBER})(?!\d)"
)
_WHOLE = re.compile(r"(?<![\d.])\d{1,15}(?!\d)")


def mutate_math(kind: str, task: Task, value: Any, work: str, chance: Random) -> str | None:
    answer = str(value)
    if kind == "boundary":
        numbers = list(_WHOLE.finditer(answer))
        if not numbers:
            return None
        last = numbers[-1]
        return f"{answer[: last.start()]}{abs(int(last[0]) + chance.choice((-1, 1)))}{answer[last.end() :]}"
    # The last step that gave the answer is redone; failing that, a sign in the answer is flipped.
    for left, symbol, right, result in reversed(_STEP.findall(work)):
        if result == answer:
            one, other = Fraction(left), Fraction(right)
            return str({"+": one - other, "-": one + other, "/": one * other}.get(symbol, one + other))
    if sign := re.search(r"[-+]", answer):
        flipped = "-" if sign[0] == "+" else "+" if sign.start() else ""
        return answer[: sign.start()] + flipped + answer[sign.end() :]
    return f"-{answer}"


def mutate_choice(kind: str, task: Task, value: Any, work: str, chance: Random) -> str | None:
    """A neighbouring option, or any other."""
    letters = ascii_uppercase[: len(task.choices)]
    reach = 1 if kind == "boundary" else len(letters)
    others = [letter for letter in letters if 0 < abs(ord(letter) - ord(str(value)[0])) <= reach]
    return chance.choice(others) if others else None


def mutate_labels(kind: str, task: Task, value: Any, work: str, chance: Random) -> str | None:
    """One label too many or too few, or one swapped for another."""
    labels = list(value)
    absent = [label for label in task.choices if label not in labels]
    shorten = kind == "boundary" and len(labels) > 1
    if labels and (shorten or kind == "operator"):
        labels.remove(chance.choice(labels))
    if absent and not shorten:
        labels.append(chance.choice(absent))
    return ",".join(labels) or None


def mutate_literal(kind: str, task: Task, value: Any, work: str, chance: Random) -> str | None:
    if task.format == "json":
        return json.dumps(_slipped(kind, value, chance))
    try:
        return repr(_slipped(kind, load_literal(value), chance))
    except (ValueError, RecursionError):
        return None


def _slipped(kind: str, value: Any, chance: Random) -> Any:
    """Negated or reversed by a wrong operator; one more or less, or an element short, at a wrong bound."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return -value if kind == "operator" else value + chance.choice((-1, 1))
    if isinstance(value, str | bytes | list | tuple):
        if not value:
            container: Any = type(value)
            return " " if isinstance(value, str) else container([0])
        if kind == "boundary":
            return chance.choice((value[1:], value[:-1]))
        return value * 2 if value == value[::-1] else value[::-1]
    if isinstance(value, dict) and value:
        key = chance.choice(list(value))
        return {**value, key: _slipped(kind, value[key], chance)}
    return value
