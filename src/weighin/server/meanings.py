"""The meanings of replies' fields, for the OpenAPI description.

Each is the string under its field in a dataclass. Pydantic reads those only for its own models, and the
library's values do not import pydantic.
"""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from itertools import pairwise
from textwrap import dedent
from typing import Any


def add_meanings(schemas: Mapping[str, Any]) -> None:
    """A schema does not say which class it was made from, so that is found by its name and its fields."""
    classes = {(each.__name__, frozenset(f.name for f in fields(each))): each for each in _our_dataclasses()}
    for schema in schemas.values():
        properties = schema.get("properties", {})
        if source := classes.get((schema.get("title"), frozenset(properties))):
            for name, meaning in _meanings(source).items():
                properties[name]["description"] = meaning


def _our_dataclasses() -> Iterator[type]:
    for name, module in sys.modules.copy().items():
        if name.startswith("weighin."):
            yield from (
                each for each in vars(module).values() if isinstance(each, type) and is_dataclass(each)
            )


def _meanings(source: type) -> dict[str, str]:
    found = {}
    for base in filter(is_dataclass, reversed(source.__mro__)):
        try:
            declaration: Any = ast.parse(dedent(inspect.getsource(base))).body[0]
        except OSError:  # it was installed without its source
            continue
        for pair in pairwise(declaration.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[name] = " ".join(text.split())
    return found
