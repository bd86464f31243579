"""Inputs on which to compare programs. They come from the prompt's examples and the signature alone."""

import ast
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from weighin.core import seeded
from weighin.formats.code.syntax import parse

COUNT = 30

_WORDS = ["", "a", "abc", "Hello World", "level", "aab", "one two  three", "A1 b2", "Zebra", "12"]
_TYPE_BY_NAME = (
    (r"words|strings|names|strs", "list[str]"),
    (r"grid|matrix|lists", "list[list[int]]"),
    (r"l|xs|arr\w*|\w*(lst|list)\w*|nums|numbers|items|values|seq\w*", "list[int]"),
    (r"s\d?|\w*(str|string|text|txt|word|sentence|name)\d?", "str"),
)


def generate(examples: Sequence[tuple[Any, ...]], parameters: Sequence[ast.arg]) -> list[tuple[Any, ...]]:
    """New argument tuples: mutations of the examples or, where there are none, values of the hinted types."""
    chance = seeded("inputs", len(parameters))
    if not examples:
        hints = [parameter.annotation or _guessed_hint(parameter.arg) for parameter in parameters]
        made = [tuple(_of_type(chance, hint) for hint in hints) for _ in range(COUNT)]
        return list({repr(args): args for args in made}.values())

    known = {repr(args): args for args in examples}
    pools = [[args[i] for args in examples if i < len(args)] for i in range(max(map(len, examples)))]
    for _ in range(COUNT * 5):
        args = list(chance.choice(examples if chance.random() < 0.5 else list(known.values())))
        for i in chance.sample(range(len(args)), chance.randint(min(1, len(args)), len(args))):
            args[i] = _mutated(chance, args[i], pools[i])
        known.setdefault(repr(tuple(args)), tuple(args))
    stated = set(map(repr, examples))
    return [args for text, args in known.items() if text not in stated][:COUNT]


def _mutated(chance: Random, value: Any, seen: Sequence[Any]) -> Any:
    """A value near this one that keeps to what all those `seen` in its place have in common.

    Right programs differ freely on inputs that the prompt rules out, such as a negative count.
    """
    alike = [each for each in seen if type(each) is type(value)] or [value]
    if isinstance(value, bool):
        return chance.random() < 0.5
    if isinstance(value, int):
        low, high = min(alike), max(alike)
        nearby = chance.choice([value + chance.randint(-3, 3), chance.randint(low, min(high, low + 100) + 3)])
        return nearby if low < 0 else max(nearby, min(low, 2))
    if isinstance(value, float):
        return round(chance.choice(alike) * chance.choice([0.5, 0.9, 1, 1.25, 2]), 3)
    if isinstance(value, str):
        if all(len(each) == 1 for each in alike):
            return chance.choice(alike)
        separator = " " if " " in value and chance.random() < 0.9 else ""
        pieces = [each.split(" ") if separator else list(each) for each in (value, *alike)]
        return separator.join(_edited(chance, pieces[0], pieces[1:], resize=True))
    if isinstance(value, list | tuple):
        resize = isinstance(value, list) and (len(alike) < 3 or len(set(map(len, alike))) > 1)
        items = _edited(chance, list(value), alike, resize=resize)
        if items:
            i = chance.randrange(len(items))
            items[i] = _mutated(chance, items[i], list(_members(alike)))
        return type(value)(items)
    if isinstance(value, dict):
        return dict(_edited(chance, list(value.items()), [list(each.items()) for each in alike], resize=True))
    if isinstance(value, set):
        ordered = [sorted(each, key=repr) for each in (value, *alike)]
        return set(_edited(chance, ordered[0], ordered[1:], resize=True))
    return chance.choice(seen)


def _edited(chance: Random, items: list[Any], seen: Sequence[Sequence[Any]], *, resize: bool) -> list[Any]:
    stock = list(_members(seen))
    for _ in range(chance.randint(1, 2) if stock else 0):
        edit = chance.choice(["swap", "replace", "insert", "remove"] if resize else ["swap", "replace"])
        if not items:
            items += [chance.choice(stock)] * resize
            continue
        i, j = chance.randrange(len(items)), chance.randrange(len(items))
        if edit == "swap":
            items[i], items[j] = items[j], items[i]
        elif edit == "replace":
            items[i] = chance.choice([each for each in stock if type(each) is type(items[i])] or items)
        elif edit == "insert":
            items.insert(i, chance.choice(stock))
        elif len(items) > 1:
            del items[i]
    return items


def _members(collections: Sequence[Sequence[Any]]) -> Iterator[Any]:
    return (member for collection in collections for member in collection)


def _guessed_hint(name: str) -> ast.expr:
    hint = next((hint for pattern, hint in _TYPE_BY_NAME if re.fullmatch(pattern, name.lower())), "int")
    return ast.Constant(hint)


def _of_type(chance: Random, hint: ast.expr | None, depth: int = 0) -> Any:
    if isinstance(hint, ast.Constant) and isinstance(hint.value, str):
        tree = parse(hint.value)
        hint = getattr(tree.body[0], "value", None) if not isinstance(tree, int) and tree.body else None
    if isinstance(hint, ast.BinOp):
        return _of_type(chance, chance.choice([hint.left, hint.right]), depth)
    if isinstance(hint, ast.Constant) or depth > 4:
        return None
    inner: list[ast.expr | None] = [None]
    if isinstance(hint, ast.Subscript):
        inner = (
            list(hint.slice.elts) if isinstance(hint.slice, ast.Tuple) and hint.slice.elts else [hint.slice]
        )
        hint = hint.value
    kind = str(getattr(hint, "id", None) or getattr(hint, "attr", "int")).lower()

    def several(part: ast.expr | None) -> list[Any]:
        return [_of_type(chance, part, depth + 1) for _ in range(chance.randint(1, 6 if depth < 2 else 2))]

    match kind:
        case "optional" | "union":
            return _of_type(chance, chance.choice(inner), depth)
        case "list" | "sequence" | "iterable":
            return several(inner[0])
        case "tuple" if len(inner) > 1 and not isinstance(inner[1], ast.Constant):
            return tuple(_of_type(chance, part, depth + 1) for part in inner)
        case "tuple":
            return tuple(several(inner[0]))
        case "set" | "frozenset":
            return set(filter(_is_scalar, several(inner[0])))
        case "dict" | "mapping":
            return dict(zip(filter(_is_scalar, several(inner[0])), several(inner[-1]), strict=False))
        case "str":
            return chance.choice(_WORDS[1:] if depth else _WORDS) + chance.choice(["", "", *_WORDS])
        case "float":
            return chance.randint(1, 80) / 8
        case "bool":
            return chance.random() < 0.5
    return chance.randint(-5, 12) if depth else chance.randint(1, 16)


def _is_scalar(value: Any) -> bool:
    return isinstance(value, int | float | str)
