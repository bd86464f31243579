"""Options that several commands share."""

import json
import os
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from typer import Option

from weighin.core import InputError
from weighin.core.errors import unknown
from weighin.options import Options

if TYPE_CHECKING:
    from weighin.config import Config
    from weighin.files.tasks import Reading

ConfigFile = Annotated[Path | None, Option("--config", help="The team's config. [default: ./weighin.toml]")]
Store = Annotated[
    str | None,
    Option("--store", envvar="WEIGHIN_STORE", help="A SQLite file, or a sqlite:// or postgresql:// URL."),
]
TeamName = Annotated[
    str | None, Option("--team", help="A team that a server's keys name. [default: the config's name]")
]
Json = Annotated[bool, Option("--json", help="Print only JSON, an object a line.")]
Budget = Annotated[float | None, Option("--budget", help="The most that the team may spend in all, in USD.")]
Unconfined = Annotated[
    bool, Option("--unconfined-code", help="Run model-written code even where there is no sandbox.")
]

FormatName = Annotated[
    str | None,
    Option(
        "--format", help="choice, math, labels, literal, json, score, pair, code or text. [default: inferred]"
    ),
]
Choices = Annotated[list[str] | None, Option("--choice", help="An option or a label; repeat it for each.")]
Descriptions = Annotated[
    list[str] | None,
    Option("--describe", metavar="LABEL=TEXT", help="What a label means; repeat it for each."),
]
Scale = Annotated[
    str | None, Option("--scale", metavar="LOW-HIGH", help="The scale of a score, such as 1-5.")
]
VoteOn = Annotated[
    list[str] | None,
    Option("--vote-on", metavar="FIELD", help="Vote only on this JSON field; repeat it for each."),
]
Schema = Annotated[str | None, Option("--schema", help="A JSON Schema, or a file that holds one.")]
Domain = Annotated[str | None, Option("--domain", help="Reputation is kept for each domain.")]

Output = Annotated[
    Path | None, Option("--output", "-o", help="Write results to a .jsonl, .csv, .tsv or .xlsx file.")
]
Template = Annotated[str | None, Option("--prompt", help='Build prompts from columns: "Translate {text}".')]
TemplateFile = Annotated[Path | None, Option("--prompt-file", help="A file that holds such a prompt.")]
System = Annotated[
    str | None, Option("--system", help="A guideline for every agent, or a file that holds one.")
]
Examples = Annotated[
    Path | None,
    Option("--examples", help="A file of rows with a truth, which are shown before each question."),
]
Header = Annotated[
    str | None, Option("--columns", metavar="A,B,C", help="The column names of a table that has no header.")
]
MaxError = Annotated[
    float | None, Option("--max-error", help="The share of accepted rows that may be wrong, such as 0.05.")
]
OneBatch = Annotated[str | None, Option("--batch", help="Only the rows of this batch.")]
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
    team: str | None = None,
) -> "Config":
    """The config file's settings with the flags over them. `keep` falls back on the default store."""
    from weighin.config import DEFAULT_STORE, load_config

    config = load_config(file)
    config = config.but(
        store=store or config.store or (DEFAULT_STORE if keep else None),
        budget=budget,
        unconfined_code=unconfined_code or None,
        options=config.options.but(**options or {}),
    )
    return config if team in (None, config.name) else _of_team(config, str(team))


def _of_team(config: "Config", name: str) -> "Config":
    """A mistyped name is refused, or `forget` would erase nothing and seem to have worked."""
    from weighin.config import Config
    from weighin.store.database import IN_MEMORY, Database
    from weighin.store.teams import may_borrow_config, team_names

    require_store(config)
    with closing(Database(config.store or IN_MEMORY)) as database:
        if name not in (known := team_names(database)):
            raise unknown("team", name, {config.name, *known})
        if may_borrow_config(database, name):
            return replace(config.for_team(name), retain_days=None)  # this may not be its server's config
    # Its agents, budget and webhook are in another file, so only what the store holds is known of it.
    return Config(
        options=config.options, name=name, store=config.store, unconfined_code=config.unconfined_code
    )


def require_store(config: "Config", id: str | None = None) -> None:
    """Commands that only look back should not leave an empty store behind a mistyped path."""
    from weighin.store.database import missing_file

    if config.store and (path := missing_file(config.store)):
        missing = f"no decision with id {id!r}: " if id else ""
        raise InputError(
            f"{missing}there is no store at {path}; ask or run something first, or name yours with --store"
        )


def task_fields(
    format: str | None,
    choices: list[str] | None,
    schema: str | None,
    domain: str | None,
    descriptions: list[str] | None,
    scale: str | None,
    vote_on: list[str] | None,
) -> dict[str, Any]:
    """The fields of a row that were given as flags."""
    from weighin.engine.question import question_from_row
    from weighin.formats import find_format

    if format:
        find_format(format := format.lower())
    for flag, value, wanted in (("--scale", scale, "score"), ("--vote-on", vote_on, "json")):
        if value and (format := format or wanted) != wanted:
            raise InputError(f"{flag} goes with the format {wanted}, not {format}; remove one of them")
    if scale:
        question_from_row({"prompt": "?", "format": format, "scale": scale})  # a bad one would fail every row
    fields = {
        "format": format,
        "scale": scale,
        "vote_on": vote_on,
        "choices": _described(choices, descriptions) if descriptions else choices,
        "schema": schema and _read_schema(schema),
        "domain": domain,
    }
    return {name: value for name, value in fields.items() if value or value == {}}


def _names_a_file(text: str) -> bool:
    """Or one whose name is mistyped."""
    exists = os.path.isfile(text)  # noqa: PTH113 (`Path` refuses long text)
    return exists or re.fullmatch(r"\S+\.(?:txt|md)", text) is not None


def template_of(template: str | None, file: Path | None) -> str | None:
    if file is not None and template is not None:
        raise InputError("give --prompt or --prompt-file, and not both")
    if template and "{" not in template and _names_a_file(template):
        raise InputError(f"--prompt {template} would ask that very name; use --prompt-file {template}")
    return read_text("--prompt-file", file) if file else template


def with_guideline(
    config: "Config", system: str | None, examples: Path | None, reading: "Reading"
) -> "Config":
    """Examples are read as the rows themselves are, so that the same prompt is built from their columns."""
    from weighin.engine.briefing import worked_example
    from weighin.engine.question import question_from_row
    from weighin.files.tasks import every_row

    if system and _names_a_file(system):
        system = read_text("--system", Path(system))
    if examples is None:
        return config.but(system=system)
    reading = replace(reading, truth_column=reading.truth_column or None, sheet=None, header=())
    try:
        rows = list(every_row(examples, reading))
    except InputError:
        if reading.truth_column is None:
            raise
        rows = list(every_row(examples, replace(reading, truth_column=None)))
    for place, row in rows:
        try:
            if (
                "choices" in row or "scale" in row or "truth" not in row
            ):  # or each task may bring what it needs
                worked_example(question_from_row(row).task, row)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    if not rows:
        raise InputError(f"--examples {examples}: there are no rows; add one, with its truth")
    return config.but(system=system, examples=tuple(row for _, row in rows))


def header_of(names: str | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in names.split(",")) if names else ()


def _described(choices: list[str] | None, descriptions: list[str]) -> dict[str, str]:
    """Without `choices`, the labels are those that are described."""
    labels = dict.fromkeys(choices or (), "")
    for given in descriptions:
        label = max(
            (each for each in labels if given.startswith(f"{each}=")),
            key=len,
            default=given.partition("=")[0],
        )
        if not given[len(label) + 1 :].strip() or not label.strip():
            raise InputError(f"--describe takes LABEL=TEXT, such as 'urgent=Due today', not {given!r:.60}")
        if choices and label.strip() not in labels:
            raise unknown("label in --describe:", label, labels)
        labels[label.strip()] = given[len(label) + 1 :].strip()
    return labels


def read_text(flag: str, path: Path) -> str:
    from weighin.files.source import FileError, Text, opened

    try:
        with opened(path) as stream:
            text = "".join(iter(Text(stream).piece, "")).strip()
    except FileError as error:
        raise InputError(f"{flag} {path}: {error}") from None
    if not text or "\0" in text:
        raise InputError(
            f"{flag} {path}: the file {'is not text' if text else 'is empty'}; write plain text in it"
        )
    return text


def _read_schema(given: str) -> Any:
    try:
        return json.loads(given if given.lstrip().startswith("{") else Path(given).read_bytes())
    except OSError as error:
        raise InputError(f"--schema {given}: {error.strerror}; give a JSON file or the JSON itself") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"--schema is not valid JSON ({error}); fix it there") from None
