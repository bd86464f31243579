"""The child process that validates under JSON Schemas, and never goes to the network.

A schema can make the work exponential, or stall it inside one pattern. Only a process can always be stopped.
"""

import json
import signal
import sys
import time
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any

import regex
from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.protocols import Validator
from jsonschema.validators import extend, validator_for
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from weighin.runtime.processes import serve

_PATTERN_SECONDS = 0.25  # a string that takes longer to match is not valid


def validate(source: str, values: list[Any]) -> str | bool:
    """What is wrong with the schema in `source`, or else whether all of `values` are valid under it."""
    validator = _validator(source)
    if isinstance(validator, str):
        return validator
    try:
        return all(map(validator.is_valid, values))
    except MemoryError:
        raise
    except Exception:  # a reference may lead round in circles, nowhere, or to what is no schema
        return False


@lru_cache(maxsize=128)
def _validator(source: str) -> Validator | str:
    # An empty registry has no way to fetch; jsonschema's default one would.
    registry: Registry[Any] = Registry()
    try:
        schema = json.loads(source)
        named = isinstance(schema.get("$schema"), str)
        kind = validator_for(schema, default=Draft202012Validator) if named else Draft202012Validator
        kind.check_schema(schema)
        root = Resource.from_contents(schema, default_specification=DRAFT202012)
        for reference in _dangling(root, registry.resolver_with_root(root)):
            return (
                f"refers to {reference!r:.80}, which is not in it and is never fetched; "
                "put that part under $defs"
            )
    except SchemaError as error:
        return f"is not valid JSON Schema; fix {error.json_path:.120}: {error.message:.120}"
    except RecursionError:
        return "is nested too deeply; flatten it"
    except (ValueError, OverflowError, TypeError, AttributeError) as error:
        return f"is not valid JSON Schema ({error!s:.120}); check its patterns, $id and $schema"
    schema.pop("$schema", None)  # or a reference to the root would bring back jsonschema's own keywords
    quick = extend(kind, {"pattern": _pattern, "uniqueItems": _unique_items, "enum": _enum})  # type: ignore[no-untyped-call]
    validator: Validator = quick(schema, registry=registry)
    return validator


def _dangling(resource: Resource[Any], resolver: Any) -> Iterator[str]:
    if isinstance(resource.contents, dict) and isinstance(reference := resource.contents.get("$ref"), str):
        try:
            resolver.lookup(reference)
        except (Unresolvable, ValueError, TypeError):
            yield reference
    for part in resource.subresources():
        yield from _dangling(part, resolver.in_subresource(part))


def _pattern(_: Validator, pattern: str, value: Any, __: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not regex.search(pattern, value, timeout=_PATTERN_SECONDS):
        yield ValidationError("does not match")


def _unique_items(_: Validator, wanted: bool, value: Any, __: Any) -> Iterator[ValidationError]:
    """jsonschema's own compares each object with each other one."""
    if wanted and isinstance(value, list) and len(set(map(_frozen, value))) < len(value):
        yield ValidationError("repeats an item")


def _enum(_: Validator, options: list[Any], value: Any, __: Any) -> Iterator[ValidationError]:
    if value not in options or not (
        isinstance(value, str) or any(each == value and _frozen(each) == _frozen(value) for each in options)
    ):
        yield ValidationError("is not listed")


def _frozen(value: Any) -> Hashable:
    """Equal for values that are equal in JSON, where `true` is not 1."""
    if isinstance(value, dict):
        return frozenset((name, _frozen(item)) for name, item in value.items())
    return tuple(map(_frozen, value)) if isinstance(value, list) else (value, isinstance(value, bool))


def _timed(request: tuple[float, str, list[Any]]) -> tuple[str | bool, float]:
    """The result, and the CPU time that it took. Past the time allowed, the system ends this process."""
    seconds, source, values = request
    start = time.process_time()
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
    result = validate(source, values)
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, 0)
    return result, time.process_time() - start


if __name__ == "__main__":
    serve(_timed)
