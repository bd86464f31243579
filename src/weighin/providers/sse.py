"""Reading server-sent events that hold JSON, however the bytes are divided."""

import json
from collections.abc import Callable
from typing import Any

from weighin.providers.connection import LARGEST_REPLY
from weighin.providers.loose import at
from weighin.providers.relay import TooLargeError


class Events:
    """Gives `take` each event's value. An error event is given as `{"error": ...}`, and is the last."""

    def __init__(self, take: Callable[[Any], object]) -> None:
        self.has_begun = self.is_done = False
        self._take = take
        self._line = bytearray()  # the part of a line that has come
        self._data = bytearray()
        self._is_error = self._after_return = False

    def feed(self, data: bytes) -> bool:
        self.has_begun = True
        if self._after_return:  # a CRLF may come in two halves
            data = data.removeprefix(b"\n")
        self._after_return = data.endswith(b"\r")
        for part in data.splitlines(keepends=True):
            self._line += part
            if len(self._line) + len(self._data) > LARGEST_REPLY:
                raise TooLargeError(LARGEST_REPLY)
            if part.endswith((b"\n", b"\r")):
                self._read_line()
        return self.is_done

    def end(self) -> None:
        """For a server that leaves out the blank line after its last event."""
        self._read_line()
        self._dispatch(is_last=True)

    def _read_line(self) -> None:
        line, self._line = bytes(self._line).rstrip(b"\r\n"), bytearray()
        name, _, value = line.partition(b":")
        if not line:
            self._dispatch()
        elif name in (b"data", b"error"):  # the second is older llama.cpp's
            self._data += value.removeprefix(b" ") + b"\n"
        if name == b"error" or (name == b"event" and value.strip() == b"error"):
            self._is_error = True

    def _dispatch(self, *, is_last: bool = False) -> None:
        text, is_error = self._data.decode(errors="replace").strip(), self._is_error
        self._data, self._is_error = bytearray(), False
        if self.is_done or not text:
            return
        if text == "[DONE]":
            self.is_done = True
            return
        try:
            value = json.loads(text, strict=False)
        except (ValueError, RecursionError):
            if is_last or not (is_error or text.startswith("{")):  # cut off, or a keep-alive in words
                return
            # To skip it would leave a hole in the text.
            value, is_error = text if is_error else "an event of the stream is not JSON", True
        if is_error and not at(value, "error"):
            value = {"error": value or "no message"}
        self.is_done = bool(at(value, "error"))
        self._take(value)
