"""Options that several commands share."""

import json
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from typer import Option

from weighin.core import InputError
from weighin.options import Options

if TYPE_CHECKING:
    from weighin.config import Config

ConfigFile = Annotated[Path | None, Option("--config", help="The team's config. [default: ./weighin.toml]")]
Store = Annotated[str | None, Option("--store", help="A SQLite file, or a sqlite:// or postgresql:// URL.")]
Json = Annotated[bool, Option("--json", help="Print only JSON, an object a line.")]
Budget = Annotated[float | None, Option("--budget", help="The most that the team may spend in all, in USD.")]
Unconfined = Annotated[
    bool, Option("--unconfined-code", help="Run model-written code even where there is no sandbox.")
]

FormatName = Annotated[
    str | None,
    Option("--format", help="choice, math, labels, literal, json, code or text. [default: inferred]"),
]
Choices = Annotated[list[str] | None, Option("--choice", help="An option or a label; repeat it for each.")]
Schema = Annotated[str | None, Option("--schema", help="A JSON Schema, or a file that holds one.")]
Domain = Annotated[str | None, Option("--domain", help="Reputation is kept for each domain.")]

Output = Annotated[
    Path | None, Option("--output", "-o", help="Write results to a .jsonl, .csv or .tsv file.")
]
Template = Annotated[str | None, Option("--prompt", help='Build prompts from columns: "Translate {text}".')]
TruthColumn = Annotated[
    str | None, Option("--truth-column", help='The column of right answers; "" for none.')
]
Sheet = Annotated[str | None, Option("--sheet", help="The sheet of a workbook.")]
Batch = Annotated[
    str, Option("--batch", help="Finished rows are remembered by this name; a new one starts over.")
]
Concurrency = Annotated[int, Option("--concurrency", min=1, max=10_000, help="Rows in flight.")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Show each agent's answer, weight and reason.")]


Flags: TypeAlias = dict[str, Any]
"""The values of the flags that `with_options` adds, by their option's name."""


def with_options(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Put a flag for each of these `Options`, or for all, in the place of a command's parameter `options`."""
    specs = {name: spec for name, spec in Options.specs().items() if name in names or not names}
    flags = [
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[spec.kind | None, Option(f"--{name.replace('_', '-')}", help=spec.meaning)],
        )
        for name, spec in specs.items()
    ]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            options = {name: given.pop(name) for name in specs}
            command(**given, options=options)

        own = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in signature(command).parameters.values()]
        parameters = [new for each in own for new in (flags if each.name == "options" else [each])]
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def configure(
    file: Path | None,
    store: str | None,
    options: Flags | None = None,
    *,
    keep: bool = True,
    budget: float | None = None,
    unconfined_code: bool = False,
) -> "Config":
    """The config file's settings with the flags over them. `keep` falls back on the default store."""
    from weighin.config import DEFAULT_STORE, load_config

    config = load_config(file)
    return config.but(
        store=store or config.store or (DEFAULT_STORE if keep else None),
        budget=budget,
        unconfined_code=unconfined_code or None,
        options=config.options.but(**options or {}),
    )


def require_store(config: "Config", id: str | None = None) -> None:
    """Commands that only look back should not leave an empty store behind a mistyped path."""
    from weighin.store.database import missing_file

    if config.store and (path := missing_file(config.store)):
        missing = f"no decision with id {id!r}: " if id else ""
        raise InputError(f"{missing}there is no store at {path}; name yours with --store")


def task_fields(
    format: str | None, choices: list[str] | None, schema: str | None, domain: str | None
) -> dict[str, Any]:
    """The fields of a row that were given as flags."""
    from weighin.formats import find_format

    if format:
        find_format(format.lower())
    fields = {
        "format": format,
        "choices": choices,
        "schema": schema and _read_schema(schema),
        "domain": domain,
    }
    return {name: value for name, value in fields.items() if value or value == {}}


def _read_schema(given: str) -> Any:
    try:
        return json.loads(given if given.lstrip().startswith("{") else Path(given).read_bytes())
    except OSError as error:
        raise InputError(f"--schema {given}: {error.strerror}; give a JSON file or the JSON itself") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"--schema is not valid JSON ({error}); fix it there") from None
