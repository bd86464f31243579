"""The records of any supported file. Its kind is told from its content, and then from its name."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from weighin.files.json_rows import is_document, json_document, json_lines
from weighin.files.source import Entry, FileError, Text, lines, opened
from weighin.files.table_rows import Recognise, csv_entries, headless_entries

_OTHER_KINDS = {b"\xd0\xcf\x11\xe0": "an old Excel file", b"PAR1": "a Parquet file", b"%PDF": "a PDF"}
_SNIFF = 1 << 16


def read_entries(
    path: Path, recognise: Recognise, sheet: str | None = None, header: Sequence[str] = ()
) -> Iterator[Entry]:
    """`header` is for a table that has none. Raises `FileError` when the rest of the file cannot be read."""
    with opened(path) as stream:
        magic = stream.peek(4)[:4]
        if magic in _OTHER_KINDS:
            raise FileError(f"this is {_OTHER_KINDS[magic]}; save it as .xlsx, CSV or JSON Lines")
        if magic == b"PK\x03\x04":
            from weighin.files.xlsx_rows import xlsx_entries

            yield from xlsx_entries(stream, recognise, sheet, header)
            return
        text, blank = Text(stream), []
        while (piece := text.piece(_SNIFF)).isspace():
            blank.append(piece)
        start = "".join(blank) + piece
        if "\0" in start:
            raise FileError("this is not a text file; save it as .xlsx, CSV or JSON Lines")
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if header and suffix not in (".jsonl", ".ndjson", ".json"):
            yield from headless_entries(lines(text, start), header)
        elif suffix in (".csv", ".tsv") and not start.lstrip().startswith('{"'):
            yield from csv_entries(lines(text, start), recognise)
        elif is_document(start, suffix):
            yield from json_document(text, start)
        elif suffix in (".jsonl", ".ndjson", ".json") or start.lstrip().startswith("{"):
            yield from json_lines(lines(text, start))
        else:
            yield from csv_entries(lines(text, start), recognise)
