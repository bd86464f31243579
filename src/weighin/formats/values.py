"""Parsing JSON and Python values that a model wrote, without running them or running out of stack."""

import ast
import json
import math
import re
from typing import Any

_MAX_DEPTH = 50
_MAX_SOURCE = 100_000
_MAX_BITS = 10_000  # Python refuses to print integers much longer than this
_SURROGATE = re.compile("[\ud800-\udfff]")
_JSON_NAMES = {"true": True, "false": False, "null": None}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_NUMBER_BESIDE_WORD = re.compile(r"\d\.?(?:and|else|for|if|in|is|not|or)")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?""", re.DOTALL)
_encode = json.JSONEncoder(default=str).encode


def printable(text: str) -> str:
    """`text` without lone surrogates, which cannot be encoded."""
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def load_json(source: str) -> Any:
    """The JSON value in `source`, or None. Allows raw line breaks and stray backslashes in strings."""
    try:
        return as_json(json.loads(_double_stray_backslashes(source, '"\\/bfnrtu'), strict=False))
    except (ValueError, RecursionError):
        return None


def as_json(value: Any, depth: int = 0) -> Any:
    """`value` as plain JSON values. Raises ValueError for what cannot be stored, such as NaN."""
    if depth > _MAX_DEPTH:
        raise ValueError("nested too deeply")
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, dict):
        return {printable(str(name)): as_json(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item, depth + 1) for item in value]
    if value is None or (isinstance(value, int) and value.bit_length() <= _MAX_BITS):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise ValueError(f"a {type(value).__name__} of this kind is not JSON")


def canonical_json(value: Any) -> str:
    """Text that is equal for equal JSON values, whatever their key order. 1.0 is 1; `true` is not."""
    if isinstance(value, dict):
        return "{" + ",".join(sorted(f"{_encode(k)}:{canonical_json(v)}" for k, v in value.items())) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(canonical_json, value)) + "]"
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return _encode(value)


def load_literal(source: str) -> Any:
    """The Python literal in `source`, where JSON's names count too. Raises ValueError if it is not one."""
    code = _STRING.sub("", source)
    # The parser would drop a comment in silence, and print a warning about `1or`.
    if len(source) > _MAX_SOURCE or "#" in code or _NUMBER_BESIDE_WORD.search(code):
        raise ValueError("not a literal")
    try:
        tree = ast.parse(_double_stray_backslashes(source.strip(), "\n\\'\"abfnrtv0123xuUN"), mode="eval")
        return ast.literal_eval(_Tamed().visit(tree))
    except (SyntaxError, TypeError, RecursionError, MemoryError, OverflowError) as error:
        raise ValueError("not a literal") from error


class _Tamed(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_JSON_NAMES[node.id]) if node.id in _JSON_NAMES else node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if node.value is ... or (isinstance(node.value, int) and node.value.bit_length() > _MAX_BITS):
            raise ValueError("not a value that can be shown")
        return node


def _double_stray_backslashes(source: str, escapes: str) -> str:
    return _ESCAPE.sub(lambda found: found[0] if found[1] in escapes else "\\" + found[0], source)
