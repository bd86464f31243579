"""JSON Lines, and JSON documents, read a row at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from weighin.core import InputError
from weighin.core.limits import MAX_NESTING, MAX_ROW_CHARACTERS, nests_too_deeply
from weighin.files.source import TOO_LONG, Entry, FileError, Text

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)  # pandas writes NaN for "missing"
_TOO_DEEP = f"the row is nested more than {MAX_NESTING} levels deep; flatten it"
_BETWEEN_ROWS = re.compile(r"[\s,]*")
_WRAPPER = re.compile(r'\s*\{\s*"(?:rows|data|tasks|items|examples|questions|records)"\s*:\s*(?=\[)')
_CHUNK = 1 << 16


def is_document(start: str, suffix: str) -> bool:
    """Whether text that begins with `start` is one JSON document, as opposed to a row on each line."""
    first = start.strip()
    if suffix in (".jsonl", ".ndjson"):
        return first in ("[", "{") or first.startswith("[{")
    if first.startswith("[") or first == "{" or _WRAPPER.match(first):
        return True
    return suffix == ".json" and not first.endswith("}") and start.endswith("\n")


def json_lines(lines: Iterable[tuple[int, str | None]]) -> Iterator[Entry]:
    for number, line in lines:
        if line is None:
            yield Entry(number, InputError(TOO_LONG))
        elif line := line.strip().removesuffix(","):
            try:
                yield _entry(number, _DECODER.decode(line))
            except RecursionError:
                yield Entry(number, InputError(_TOO_DEEP))
            except ValueError as error:
                yield Entry(number, InputError(f"{_not_json(error)}; write one JSON object a line"))


def json_document(text: Text, start: str) -> Iterator[Entry]:
    """The rows of a list, of a list under a key such as "data", or of objects that follow each other."""
    window = _Window(text, start)
    window.extend()
    wrapper = _WRAPPER.match(window.text)
    window.move_to(wrapper.end() if wrapper else len(window.text) - len(window.text.lstrip()))
    listed = window.text.startswith("[", window.at)
    window.move_to(window.at + listed)
    while next_character := window.skip_separators():
        if listed and next_character == "]":
            window.move_to(window.at + 1)
            if not wrapper and window.skip_separators():
                raise FileError("there is more after the list ends; put all rows in one list", window.line)
            return
        yield _entry(window.line, window.take_value())
    if listed:
        raise FileError("the list never ends, so the file may be cut short; close it with ]", window.line)


class _Window:
    """A stretch of a long document, read as far as `at`."""

    def __init__(self, source: Text, start: str) -> None:
        self._source = source
        self.text = start
        self.at = 0
        self.line = 1

    def extend(self) -> bool:
        self.text, self.at = self.text[self.at :], 0
        pieces, wanted = [], max(_CHUNK, len(self.text))
        while wanted > 0 and (piece := self._source.piece(wanted)):
            pieces.append(piece)
            wanted -= len(piece)
        self.text += "".join(pieces)
        return bool(pieces)

    def move_to(self, place: int) -> None:
        self.line += self.text.count("\n", self.at, place)
        self.at = place

    def skip_separators(self) -> str:
        while True:
            between = _BETWEEN_ROWS.match(self.text, self.at)
            self.move_to(between.end() if between else self.at)
            if self.at < len(self.text) or not self.extend():
                return self.text[self.at : self.at + 1]

    def take_value(self) -> Any:
        with suppress(ValueError, RecursionError):
            value, end = _DECODER.raw_decode(self.text, self.at)
            self.move_to(end)
            return value
        self.text, self.at = self.text[self.at :], 0  # a place in an error counts from the row's start
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text)
            except RecursionError:
                raise FileError(_TOO_DEEP, self.line) from None
            except ValueError as error:
                at = getattr(error, "pos", 0)
                cut_short = at >= len(self.text) - 10 or "Unterminated" in str(error)
                if cut_short and len(self.text) > MAX_ROW_CHARACTERS:
                    raise FileError(TOO_LONG, self.line) from None
                if not cut_short or not self.extend():
                    line = self.line + self.text.count("\n", 0, at)
                    raise FileError(f"{_not_json(error)}; fix it there", line) from None
            else:
                self.move_to(end)
                return value


def _entry(line: int, value: Any) -> Entry:
    if isinstance(value, str):
        value = {"prompt": value}
    if not isinstance(value, dict):
        return Entry(line, InputError('a row must be an object, such as {"prompt": "..."}'))
    return Entry(line, InputError(_TOO_DEEP) if nests_too_deeply(value) else value, typed=True)


def _not_json(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return "not valid JSON (a number has too many digits)"
