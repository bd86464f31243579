"""Reading worked examples, in the many ways that people write them. Only literal values are read."""

import ast
import re
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from weighin.formats.code.syntax import parse

_LONGEST = 2000  # characters in one value
_MOST_CALLS = 400
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_BRACKET = re.compile(rf"{_STRING}|[][(){{}}]")
_SCALAR = re.compile(rf"b?{_STRING}|-?\d+(?:\.\d+)?(?:e-?\d+)?(?!\w)|(?:[Tt]rue|[Ff]alse|None)\b")
_CALL = re.compile(r"(?<![\w.])([A-Za-z_]\w*) ?\(")
_GIVES = re.compile(r"`?[ \t]*(?:#[ \t]*)?(?:==?>|->|➞|→|==?|is\b|(?:should )?(?:returns?|be)\b:?)[ \t]*`?")
_NEXT_LINE = re.compile(r"[ \t]*(?:#.*)?\n\s*")
_GOES_ON = re.compile(r"[ \t]*(?:[-+*/%^<>]|\.\w|(?:if|or|and|for|in)\b)")
_INPUT = re.compile(r"\b(?:For|Input)\b")
_ARGUMENT = re.compile(r"[\s,:]*(?:[A-Za-z_]\w* ?[=:]\s*)?")
_OUTPUT = re.compile(r"[\s,]*(?:the (?:output|result) should be|Output ?:)\s*")


@dataclass(frozen=True)
class Example:
    args: tuple[Any, ...]
    expected: tuple[Any, ...] = ()  # holds the result if one is stated, which may be None

    def __str__(self) -> str:
        return " -> ".join(
            [f"({', '.join(map(reprlib.repr, self.args))})", *map(reprlib.repr, self.expected)]
        )


def called_examples(text: str, parameters: Sequence[str] = ()) -> list[tuple[str, Example]]:
    """Calls such as `f(1) == 2`, `f(1) ➞ 2` and doctests, each with the name that it calls."""
    found = []
    for call in list(_CALL.finditer(text))[-_MOST_CALLS:]:
        end = _closing(text, call.end() - 1)
        args = _arguments(text[call.end() - 1 : end], parameters) if end else None
        before = text[text.rfind("\n", 0, call.start()) + 1 : call.start()].strip()
        if args is None or before.endswith("def") or (not args and not _GIVES.match(text, end)):
            continue
        link = _GIVES.match(text, end) or (_NEXT_LINE.match(text, end) if before == ">>>" else None)
        expected = _result(text, link.end()) if link else ()
        if not link and before in ("assert", "assert not"):
            expected = (False,) if before == "assert not" else ()
        # What follows `1 + f(2)` is not the result of the call.
        found.append((call[1], Example(args, () if re.search(r"\S\s*[-+*/%]$", before) else expected)))
    return found


def worded_examples(text: str) -> list[Example]:
    """Examples such as `For n = 3 the output should be 6`, and `Input: 3` then `Output: 6`."""
    found = []
    for opening in list(_INPUT.finditer(text))[:_MOST_CALLS]:
        args, position = [], opening.end()
        while (label := _ARGUMENT.match(text, position)) and (value := _value(text, label.end())):
            if label[0].strip(" \n,:") == "Output":
                break
            args.append(value[0])
            position = value[1]
        if args and (output := _OUTPUT.match(text, position)):
            found.append(Example(tuple(args), _result(text, output.end())))
    return found


def _result(text: str, start: int) -> tuple[Any, ...]:
    value = _value(text, start)
    if value and _GOES_ON.match(text, value[1]):
        # A sum worked out in steps ends in its result.
        worked = re.match(r"[-+*/\d\s().]*= *", text[start : start + _LONGEST].partition("\n")[0])
        value = _value(text, start + worked.end()) if worked else None
    return value[:1] if value else ()


def _value(text: str, start: int) -> tuple[Any, int] | None:
    """The literal that begins at `start`, and where it ends."""
    scalar = _SCALAR.match(text, start)
    end = scalar.end() if scalar else _closing(text, start)
    source = text[start:end]
    node = _expression(source.capitalize() if source in ("true", "false") else source)
    values = _literals([node]) if node else None
    return (values[0], end) if values else None


def _closing(text: str, start: int) -> int:
    """The end of the bracket that opens at `start`, or 0."""
    depth = 0
    if text.startswith(("(", "[", "{"), start):
        for token in _BRACKET.finditer(text, start, start + _LONGEST):
            depth += (token[0] in "([{") - (token[0] in ")]}")
            if not depth:
                return token.end()
    return 0


def _arguments(bracketed: str, parameters: Sequence[str]) -> tuple[Any, ...] | None:
    call = _expression("f" + bracketed)
    if not isinstance(call, ast.Call):
        return None
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    names = parameters[len(call.args) :][: len(keywords)]
    return _literals([*call.args, *(keywords[n] for n in names)]) if set(names) == set(keywords) else None


def _expression(source: str) -> ast.expr | None:
    tree = parse(source)
    body = [] if isinstance(tree, int) else tree.body
    return body[0].value if body and isinstance(body[0], ast.Expr) else None


def _literals(nodes: Sequence[ast.expr]) -> tuple[Any, ...] | None:
    if any(isinstance(part, ast.Constant) and part.value is ... for n in nodes for part in ast.walk(n)):
        return None
    try:
        return tuple(map(ast.literal_eval, nodes))
    except (ValueError, TypeError, RecursionError):
        return None
