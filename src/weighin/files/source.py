"""Opening a file: compression and character encodings."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from weighin.core import InputError
from weighin.core.limits import MAX_ROW_CHARACTERS

_NOT_UTF8 = re.compile("[\udc80-\udcff]")
# Western text has an accent here and there. Whole words of such bytes are some other encoding.
_NOT_WESTERN = re.compile(rb"[\xc0-\xff]{4}|[\x80-\xff]{6}|[\x81\x8d\x8f\x90\x9d]")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

TOO_LONG = f"the row is over {MAX_ROW_CHARACTERS:,} characters; split or shorten it"


@dataclass(frozen=True, slots=True)
class Entry:
    """One record of a file, or what is wrong with it."""

    line: int
    cells: dict[str, Any] | InputError
    typed: bool = False  # values are JSON, and not the text of a table's cells


class FileError(InputError):
    """The rest of the file cannot be read."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class NotARow(InputError):
    """A line that is passed over with a notice, and is no mistake."""


def located(path: Path, line: int | None = None) -> str:
    """The place in a file, as error messages name it."""
    name = "standard input" if str(path) == "-" else str(path)
    return f"{name}, line {line}" if line else name


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """The file's bytes, unpacked if it is gzipped. `-` is standard input."""
    try:
        with ExitStack() as stack:
            raw = sys.stdin.fileno() if str(path) == "-" else path
            stream = stack.enter_context(open(raw, "rb", closefd=raw is path))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = io.BufferedReader(cast(io.RawIOBase, stack.enter_context(gzip.open(stream))))
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise FileError(
            "the gzip data is damaged or cut short; compress or download the file again"
        ) from None
    except OSError as error:
        raise FileError(f"{error.strerror or error}; check the path") from None
    except UnicodeError:
        raise FileError("the UTF-16 text is damaged; save the file as UTF-8") from None


class Text:
    """A stream's text in UTF-8, UTF-16 or Windows-1252, with every kind of line ending as `\\n`."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._text = io.TextIOWrapper(stream, _encoding(stream.peek(4)[:4]), "surrogateescape")
        self._line = 1

    def piece(self, size: int = MAX_ROW_CHARACTERS + 1) -> str:
        """The rest of the line, or `size` characters of it. Empty at the end."""
        piece = self._text.readline(size)
        if not piece.isascii():
            # A mark may also stand where two files were joined.
            piece = self._repaired(piece).removeprefix("\ufeff") or self.piece(size)
        self._line += piece.endswith("\n")
        return piece

    def _repaired(self, piece: str) -> str:
        if not _NOT_UTF8.search(piece):
            return piece
        raw = piece.encode(errors="surrogateescape")
        if _NOT_WESTERN.search(raw):
            raise FileError(
                "the text is not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8", self._line
            )
        return raw.decode("cp1252")


def lines(text: Text, start: str = "") -> Iterator[tuple[int, str | None]]:
    """Each line with its number; None for one that is too long. `start` is text already taken from `text`."""
    number = 0
    *whole, pending = start.split("\n")
    for number, line in enumerate(whole, 1):
        yield number, line + "\n"
    while line := pending + text.piece():
        number, pending = number + 1, ""
        if len(line) <= MAX_ROW_CHARACTERS:
            yield number, line
            continue
        while line and not line.endswith("\n"):
            line = text.piece()
        yield number, None


def _encoding(start: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) > 1 and start[:2].count(0) == 1:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"
