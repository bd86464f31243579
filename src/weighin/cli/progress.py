"""A batch's rows, spend and time left: a bar on a terminal, and a line now and then in a log."""

import sys
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from weighin.cli.terminal import console, notice
from weighin.core.money import dollars

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

_LOG_EVERY_SECONDS = 10.0


class Progress:
    def __init__(self, count_rows: Callable[[], int | None]) -> None:
        self._counting = threading.Thread(target=self._count, args=[count_rows], daemon=True)
        self._total: int | None = None
        self._done = self._timed = 0
        self._spent: float | None = 0.0
        self._since = self._logged = time.monotonic()
        self._live: Live | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._counting.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def advance(self, spent: float | None, *, quick: bool) -> None:
        """Count one row. A `quick` one was finished earlier, and says nothing of the time left."""
        self._done += 1
        self._timed += not quick
        self._spent = spent
        now = time.monotonic()
        if not self._timed:
            self._since = now
        if self._done == 1 and sys.stderr.isatty():
            self._show_bar()  # only now, since a download has a bar of its own
        elif not self._live and now - self._logged > _LOG_EVERY_SECONDS:
            if self._counting.ident is None:  # a second pass over the file is only worth it in a long run
                self._counting.start()
                self._counting.join(1)
            self._logged = now
            notice(self._line())

    def _count(self, count_rows: Callable[[], int | None]) -> None:
        self._total = count_rows()

    def _line(self) -> str:
        line = (
            f"{self._done:,}{f' of {self._total:,}' if self._total else ''} rows, cost {dollars(self._spent)}"
        )
        if not self._total or not self._timed:
            return line
        left = (time.monotonic() - self._since) / self._timed * max(self._total - self._done, 0)
        return f"{line}, {timedelta(seconds=round(left))} left"

    def _show_bar(self) -> None:
        from rich.columns import Columns
        from rich.live import Live
        from rich.progress_bar import ProgressBar

        def picture() -> "RenderableType":
            return Columns([ProgressBar(self._total, self._done, width=24), self._line()])

        self._live = Live(
            console=console(stderr=True),
            get_renderable=picture,
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
        )
        self._live.start()
