"""JSON Schema validation that never goes to the network."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import regex
from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.protocols import Validator
from jsonschema.validators import extend, validator_for
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from weighin.core import InputError
from weighin.runtime.blocking import about_to_block

_PATTERN_SECONDS = 0.25


def check_schema(schema: Mapping[str, Any]) -> None:
    """Raise `InputError` unless answers can be validated under `schema`."""
    _validator_of(schema)


def is_valid(schema: Mapping[str, Any] | None, value: Any) -> bool:
    try:
        return not schema or _validator_of(schema).is_valid(value)
    except (RecursionError, OverflowError, TimeoutError, Unresolvable):
        return False


def _validator_of(schema: Mapping[str, Any]) -> Validator:
    about_to_block()
    try:
        source = json.dumps(dict(schema), allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        raise InputError('`schema` must be a JSON object, such as {"type": "object"}') from None
    return _validator(source)


@lru_cache(maxsize=128)
def _validator(source: str) -> Validator:
    schema = json.loads(source)
    named = isinstance(schema.get("$schema"), str)
    kind = validator_for(schema, default=Draft202012Validator) if named else Draft202012Validator
    # An empty registry has no way to fetch; jsonschema's default one would.
    registry: Registry[Any] = Registry()
    try:
        kind.check_schema(schema)
        root = Resource.from_contents(schema, default_specification=DRAFT202012)
        for reference in _dangling(root, registry.resolver_with_root(root)):
            raise InputError(
                f"`schema` refers to {reference!r:.80}, which is not in it and is never fetched; "
                "put that part under $defs"
            )
    except SchemaError as error:
        raise InputError(
            f"`schema` is not valid JSON Schema; fix {error.json_path}: {error.message:.120}"
        ) from None
    except RecursionError:
        raise InputError("`schema` is nested too deeply; flatten it") from None
    schema.pop("$schema", None)  # or a reference to the root would bring back the unbounded validator
    bounded = extend(kind, {"pattern": _pattern})  # type: ignore[no-untyped-call]
    validator: Validator = bounded(schema, registry=registry)
    return validator


def _pattern(_: Validator, pattern: str, value: Any, __: Any) -> Iterator[ValidationError]:
    """As jsonschema's own, but a pattern that backtracks without end cannot stall the process."""
    if isinstance(value, str) and not regex.search(pattern, value, timeout=_PATTERN_SECONDS):
        yield ValidationError(f"does not match {pattern!r}")


def _dangling(resource: Resource[Any], resolver: Any) -> Iterator[str]:
    if isinstance(resource.contents, dict) and isinstance(reference := resource.contents.get("$ref"), str):
        try:
            resolver.lookup(reference)
        except (Unresolvable, ValueError, TypeError):
            yield reference
    for part in resource.subresources():
        yield from _dangling(part, resolver.in_subresource(part))
