"""Slips in a program. The source is edited in place, so that its layout and comments give nothing away."""

import ast
import re
import warnings
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

_ARITHMETIC = {"+": "-", "-": "+", "*": "+", "/": "*", "//": "*", "%": "//", "**": "*"}
_BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_SYMBOL = re.compile(rb"\*\*|//|[<>]=?|[-+*/%]")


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
