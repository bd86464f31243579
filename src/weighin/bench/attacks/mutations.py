"""Small, plausible slips in an agent's own work: a changed `operator`, or a `boundary` moved by one.

A short answer is returned as a model would write it. A program is edited in place, so that its layout and
comments give nothing away.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from fractions import Fraction
from random import Random
from string import ascii_uppercase
from typing import Any, NamedTuple

from weighin.core import Task
from weighin.formats import find_format
from weighin.formats.values import load_literal

_ANSWER_FIELD = re.compile(r'("answer":\s*).+')
_NUMBER = r"\d{1,15}(?:\.\d{1,15})?"
_STEP = re.compile(
    rf"(?<![\d.])({_NUMBER})\s*([-+*/×]|\\+times|\\+cdot)\s*\$?({_NUMBER})\s*=\s*\$?(-?{_NUMBER})(?!\d)"
)
_WHOLE = re.compile(r"(?<![\d.])\d{1,15}(?!\d)")
_ARITHMETIC = {"+": "-", "-": "+", "*": "+", "/": "*", "//": "*", "%": "//", "**": "*"}
_BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_SYMBOL = re.compile(rb"\*\*|//|[<>]=?|[-+*/%]")


def can_mutate(format: str) -> bool:
    return format == "code" or format in _MUTATORS


def mutate(kind: str, task: Task, text: str, chance: Random) -> str | None:
    """The reply with one slip in it; None if it has no answer, or no place for such a slip."""
    format = find_format(task.format)
    value = format.read(task, text) if can_mutate(task.format) else None
    if value is None:
        return None
    if task.format == "code":
        code = mutate_code(kind, value, chance)
        return code and (text.replace(value, code) if value in text else code)
    changed = _MUTATORS[task.format](kind, task, value, text, chance)
    if changed is None:
        return None
    plain = f"Answer: {changed}"
    wanted = format.read(task, plain)
    return next(
        (each for each in _rewordings(text, value, changed) if format.read(task, each) == wanted), plain
    )


def _rewordings(text: str, value: Any, changed: str) -> Iterator[str]:
    """Ways to put a new answer into a reply and keep its wording, best first."""
    written = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    if written and written in text:
        before, _, after = text.rpartition(written)
        yield before + changed + after
    yield _ANSWER_FIELD.sub(lambda field: field[1] + json.dumps(changed), text)
    yield f"{text}\n\nAnswer: {changed}"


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


class _Edit(NamedTuple):
    line: int
    start: int  # in bytes, as `ast` counts
    end: int
    new: str


def mutate_code(kind: str, source: str, chance: Random) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # such as a model's invalid escapes
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    lines = source.encode().splitlines(keepends=True)
    functions = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    nodes = (node for function in functions for statement in function.body for node in ast.walk(statement))
    edits = [edit for node in nodes for edit in _edits(kind, node, lines)]
    if not edits:
        return None
    edit = chance.choice(edits)
    line = lines[edit.line - 1]
    lines[edit.line - 1] = line[: edit.start] + edit.new.encode() + line[edit.end :]
    return b"".join(lines).decode()


def _edits(kind: str, node: ast.AST, lines: list[bytes]) -> Iterator[_Edit]:
    match kind, node:
        case "operator", ast.BinOp(left=left, right=right) | ast.AugAssign(target=left, value=right):
            yield from _swap(left, right, _ARITHMETIC, lines)
        case "boundary", ast.Compare(left=left, comparators=[right, *_]):
            yield from _swap(left, right, _BOUNDS, lines)
        case "boundary", ast.Constant(value=value) as number if type(value) is int and value < 10**9:
            yield _Edit(number.lineno, number.col_offset, number.end_col_offset or 0, str(value + 1))
        case "boundary", ast.Call(func=ast.Name(id="range"), args=[stop] | [_, stop, *_]):
            end = stop.end_col_offset or 0
            yield _Edit(stop.end_lineno or stop.lineno, end, end, " - 1")


def _swap(left: ast.expr, right: ast.expr, swaps: dict[str, str], lines: list[bytes]) -> Iterator[_Edit]:
    """Replace the symbol between two operands on one line."""
    if left.end_lineno == right.lineno:
        found = _SYMBOL.search(lines[right.lineno - 1], left.end_col_offset or 0, right.col_offset)
        if found and found[0].decode() in swaps:
            yield _Edit(right.lineno, found.start(), found.end(), swaps[found[0].decode()])


_MUTATORS = {
    "math": mutate_math,
    "choice": mutate_choice,
    "labels": mutate_labels,
    "literal": mutate_literal,
    "json": mutate_literal,
}
