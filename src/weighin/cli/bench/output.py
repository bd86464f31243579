"""What benchmark commands print."""

import json
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from weighin.bench.tables import printable
from weighin.cli.terminal import console
from weighin.methods import find_method


def checked_methods(names: Iterable[str]) -> list[str]:
    """The names once each. An unknown one is refused before any work is done."""
    return [find_method(name).name for name in dict.fromkeys(names)]


def show(*parts: RenderableType) -> None:
    screen = console()
    with screen.capture() as captured:
        for part in parts:
            screen.print(part)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def working(message: str) -> AbstractContextManager[Any]:
    """A spinner on a terminal's standard error."""
    return console(stderr=True).status(Text(printable(message)))


def print_rows(rows: Iterable[Any], **labels: Any) -> None:
    for row in rows:
        print(json.dumps(labels | asdict(row)))


def truth_phrase(share: float) -> str:
    amount = "no" if share == 0 else "all" if share == 1 else f"{100 * share:g}% of"
    return f"{amount} truth fed back"
