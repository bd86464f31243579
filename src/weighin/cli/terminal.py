"""Printing. Text from users and models stays text: no markup and no control codes get through."""

import logging
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDTH_WHEN_PIPED = 160


def safe(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(value: Any, width: int = 200) -> str:
    """A value on one line of at most about `width` characters."""
    from weighin.files.columns import as_text

    text = " ".join(as_text(value)[: 4 * width].split())
    return safe(text if len(text) <= width else text[: width - 1] + "…")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def notice(message: str) -> None:
    """A line for the person at the terminal, kept out of the results."""
    print(safe(message), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    notice(f"weighin: {' '.join(message.splitlines())}")


class NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _WIDTH_WHEN_PIPED
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, numbers: Iterable[str] = ()) -> None:
    """Columns named in `numbers` are aligned right."""
    from rich.table import Table
    from rich.text import Text

    table, right = Table(box=None, pad_edge=False, header_style="dim"), set(numbers)
    for name in header:
        table.add_column(
            safe(name),
            justify="right" if name in right else "left",
            overflow="fold",
            no_wrap=name in right and " " not in name,
        )
    for row in rows:
        table.add_row(*(Text(safe(cell)) for cell in row))
    screen = console()
    with screen.capture() as captured:
        screen.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
