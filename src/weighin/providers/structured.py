"""Offering a request's shape as structured output, without changing which answers are possible."""

from collections.abc import Mapping
from typing import Any

from weighin.core import Request

# The keywords that strict mode takes at every provider that has one.
_STRICT_WORDS = frozenset(
    {"type", "title", "description", "enum", "anyOf", "items", "properties", "required"}
    | {"additionalProperties", "$defs", "$ref"}
)


def response_format(request: Request, *, only_closed: bool) -> dict[str, Any] | None:
    """None if the shape cannot be offered."""
    shape = request.shape
    if not shape or shape.get("type") != "object":  # no other is taken at the root
        return None
    if any(request.settings.get(field) for field in ("response_format", "tools", "functions")):
        return None
    strict = _is_closed(shape) and "anyOf" not in shape
    if only_closed and not strict:
        return None
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": shape, "strict": strict}}


def _is_closed(schema: Any) -> bool:
    """Whether every value has a type, and every object requires all of its fields and allows no others."""
    if not isinstance(schema, Mapping) or not _STRICT_WORDS.issuperset(schema):
        return False
    if not ({"type", "anyOf"} & schema.keys() or schema.keys() == {"$ref"}):
        return False
    kinds, fields = schema.get("type", ()), schema.get("properties", {})
    inner = [*fields.values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    if "array" in kinds:
        inner.append(schema.get("items"))
    if "object" in kinds and (
        schema.get("additionalProperties") is not False or set(schema.get("required", ())) != set(fields)
    ):
        return False
    return all(map(_is_closed, inner))
