"""A question in progress: whom the team is waiting for, and then its answer as that is written."""

import asyncio
import sys
from typing import TYPE_CHECKING, Self

from weighin.cli.terminal import console, one_line, safe
from weighin.core.events import Asked, Event, Replied, Token

if TYPE_CHECKING:
    from rich.live import Live

_AT_WORK = {"chair": "{} is writing the answer", "debate": "debating: {}"}


class LiveAnswer:
    def __init__(self) -> None:
        self.has_text = False
        self._ends_line = True
        self._asking = asyncio.current_task()
        self._failure: OSError | None = None
        self._waiting: dict[str, str] = {}
        self._status: Live | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._hide_status()
        if self._failure:
            raise self._failure
        if not self._ends_line:
            print(flush=True)

    def hear(self, event: Event) -> None:
        if isinstance(event, Token):
            self._hide_status()
            self.has_text, self._ends_line = True, event.text.endswith("\n")
            self._print(event.text.removesuffix("\r"))  # its line feed is in the next piece
        elif isinstance(event, Asked):
            self._waiting[event.agent] = event.purpose
            self._show_status(_AT_WORK.get(event.purpose, "waiting for {}"))
        elif isinstance(event, Replied):
            self._waiting.pop(event.proposal.agent, None)
            self._show_status("waiting for {}" if self._waiting else "weighing the replies")

    def _print(self, text: str) -> None:
        """A reader that has gone, such as `head`, is an asker who left, and no failure of the agent."""
        try:
            print(safe(text), end="", flush=True)
        except OSError as error:
            if self._asking and not self._failure:
                self._asking.cancel()
            self._failure = error

    def _show_status(self, form: str) -> None:
        from rich.live import Live

        if self.has_text or not sys.stderr.isatty():
            return
        if self._status is None:
            self._status = Live(
                console=console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._status.start()
        self._status.update(form.format(one_line(", ".join(self._waiting), 60)) + "…", refresh=True)

    def _hide_status(self) -> None:
        if self._status:
            self._status.stop()
            self._status = None
