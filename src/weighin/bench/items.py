"""A task with its right answer, and how both are written in a recording's `tasks` file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from weighin.core import Task
from weighin.core.task import DEFAULT_DOMAIN
from weighin.formats import infer_format


@dataclass(frozen=True, slots=True)
class Item:
    task: Task
    truth: Any  # as the task's format grades it; for code, the hidden tests


def item_from_row(row: Mapping[str, Any]) -> Item:
    prompt, truth, schema = str(row["prompt"]), row.get("gold"), row.get("schema")
    choices = tuple(str(choice) for choice in row.get("choices") or ())
    format = row.get("format")
    if "tests" in row:
        format, truth = "code", row["tests"]
    domain = str(row.get("domain") or row.get("subject") or DEFAULT_DOMAIN)
    format = format or infer_format(prompt, choices, schema)
    return Item(Task(prompt, format, str(row["id"]), domain, choices, schema), truth)


def item_to_row(item: Item) -> dict[str, Any]:
    task = item.task
    row = {"id": task.id, "prompt": task.prompt, "format": task.format, "domain": task.domain}
    extra = {"choices": list(task.choices), "schema": task.schema}
    return row | {name: value for name, value in extra.items() if value} | {"gold": item.truth}
