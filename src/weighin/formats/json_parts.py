"""The parts of a JSON answer that count, and how far two answers agree on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import fsum
from typing import Any

from weighin.core import InputError, Task
from weighin.core.errors import unknown
from weighin.formats.schema import check_deadline
from weighin.formats.values import canonical_json

_MOST_HOPS = 8  # through $ref and anyOf


@dataclass(frozen=True, slots=True)
class Part:
    """A place in an answer: what the schema says of it, and which of its fields are voted on."""

    root: Mapping[str, Any]
    schema: Mapping[str, Any]
    paths: tuple[str, ...]  # such as "verdict" or "findings.kind"; none is all

    @classmethod
    def whole(cls, task: Task) -> "Part":
        root = task.schema or {}
        return cls(root, _resolved(root, root), task.fields)

    @property
    def properties(self) -> Mapping[str, Any]:
        found = self.schema.get("properties")
        return found if isinstance(found, Mapping) else {}

    @property
    def is_set(self) -> bool:
        return self.schema.get("uniqueItems") is True and not self.is_tuple

    @property
    def is_tuple(self) -> bool:
        return "prefixItems" in self.schema or isinstance(self.schema.get("items"), list)

    def counts(self, name: str) -> bool:
        return not self.paths or any(path == name or path.startswith(f"{name}.") for path in self.paths)

    def field(self, name: str) -> "Part":
        inner = tuple(path[len(name) + 1 :] for path in self.paths if path.startswith(f"{name}."))
        schema = _resolved(self.properties.get(name), self.root)
        return Part(self.root, schema, () if name in self.paths else inner)

    def item(self) -> "Part":
        return Part(self.root, _resolved(self.schema.get("items"), self.root), self.paths)

    def counted(self, value: Any) -> Any:
        """The value without the fields that are not voted on, and with each set in order."""
        if not (self.paths or self.schema):
            return value
        if isinstance(value, dict):
            return {name: self.field(name).counted(each) for name, each in value.items() if self.counts(name)}
        if isinstance(value, list):
            items = list(map(self.item().counted, value))
            return sorted(items, key=canonical_json) if self.is_set else items
        return value


def check_fields(task: Task) -> None:
    """A misspelt field would leave nothing to vote on, and so make every answer unanimous."""
    for path in task.fields:
        part = Part.whole(task)
        for name in [path] if path in part.properties else path.split("."):
            part = part.item() if "items" in part.schema else part
            if part.properties and name not in part.properties:
                raise unknown("field", name, part.properties)
            part = part.field(name)
        if not path.strip("."):
            raise InputError("a field's name is empty; name one of the answer's fields")


def outlines_of(task: Task, values: Sequence[Any]) -> tuple[list[str], dict[str, Any]]:
    """Each value's key, and for each key what counts of it, with its fields as text, for speed."""

    def outline(value: Any) -> Any:
        if isinstance(value, dict) and value:
            return {name: outline(field) for name, field in value.items()}
        return canonical_json(value)

    keys, outlines, whole = [], {}, Part.whole(task)
    for value in values:
        check_deadline()
        value = whole.counted(value)
        keys.append(key := canonical_json(value))
        if key not in outlines:
            outlines[key] = outline(value) if isinstance(value, dict) else key
    return keys, outlines


def agreement(one: Any, other: Any) -> float:
    """The share of fields on which two outlines agree."""
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return float(one == other)
    check_deadline()
    shared = [
        agreement(field, other[name]) if isinstance(field, dict) else field == other[name]
        for name, field in one.items()
        if name in other
    ]
    return fsum(shared) / (len(one) + len(other) - len(shared))


def _resolved(schema: Any, root: Mapping[str, Any]) -> Mapping[str, Any]:
    """Through local references, and through the "or null" that pydantic writes for an optional field."""
    for _ in range(_MOST_HOPS):
        match schema:
            case {"$ref": str(reference)} if reference.startswith("#"):
                schema = root
                for step in reference.split("/")[1:]:
                    schema = schema.get(step) if isinstance(schema, Mapping) else None
            case {"anyOf": [inner, {"type": "null"}] | [{"type": "null"}, inner]}:
                schema = inner
            case _:
                break
    return schema if isinstance(schema, Mapping) else {}
