"""Files that are large, or made to look small."""

import gzip
import io
import json
import tracemalloc
import zipfile

import openpyxl
import pytest
from openpyxl.xml.constants import ARC_CONTENT_TYPES, SHARED_STRINGS

from weighin.files import source, xlsx_rows
from weighin.files.entries import read_entries
from weighin.files.source import FileError

pytestmark = pytest.mark.timeout(60)

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
HEADER = '<row><c t="inlineStr"><is><t>prompt</t></is></c></row>'


def entries(path):
    return [(each.line, each.cells) for each in read_entries(path, lambda names: "prompt" in names)]


@pytest.mark.parametrize("line", ['1,Is pipe 5" wide?,"see notes', '1,Is pipe 5","see notes'])
def test_quotes_that_never_close_are_each_found_once(tmp_path, line):
    (path := tmp_path / "tasks.csv").write_text("id,prompt,note\n" + f"{line}\n" * 30_000 + "2,fine,\n")
    *bad, last = entries(path)
    assert [number for number, error in bad if "a quote opens" in str(error)] == list(range(2, 30_002))
    assert last == (30_002, {"id": "2", "prompt": "fine", "note": ""})


def test_a_quoted_cell_that_is_too_long_is_not_shortened_in_silence(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_ROW_CHARACTERS", 100)
    (path := tmp_path / "tasks.csv").write_text(f'id,prompt\n1,"start\n{"x" * 200}\nend"\n2,fine\n')
    (line, problem), (_, fine) = entries(path)
    assert (line, fine) == (2, {"id": "2", "prompt": "fine"})
    assert "the row is over" in str(problem)


def test_many_blank_lines_first(tmp_path):
    (path := tmp_path / "tasks.jsonl").write_text("\n" * 500_000 + '{"prompt": "a"}\n')
    assert entries(path) == [(500_001, {"prompt": "a"})]


def test_short_rows_after_a_long_one(tmp_path):
    (path := tmp_path / "tasks.json").write_text(json.dumps(["x" * 4_300_000, *"a" * 100_000]))
    assert [cells["prompt"] for _, cells in entries(path)[1:]] == ["a"] * 100_000


def sheet(rows="", after=""):
    return f"<worksheet {MAIN}><sheetData>{HEADER}{rows}</sheetData>{after}</worksheet>"


def workbook(path, parts):
    """An empty workbook, with `parts` in place of its own."""
    openpyxl.Workbook().save(empty := io.BytesIO())
    with (
        zipfile.ZipFile(empty) as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        parts = {name: old.read(name) for name in old.namelist()} | parts
        if STRINGS in parts:
            listed = f'<Override PartName="/{STRINGS}" ContentType="{SHARED_STRINGS}"/></Types>'
            parts[ARC_CONTENT_TYPES] = parts[ARC_CONTENT_TYPES].replace(b"</Types>", listed.encode())
        for name, content in parts.items():
            new.writestr(name, content)
    return path


@pytest.fixture
def low_limits(monkeypatch):
    for name in ("_MAX_UNIT", "_MAX_REST", "_MAX_TAG_BYTES", "_MANY_STRING_BYTES", "MAX_ROW_CHARACTERS"):
        monkeypatch.setattr(xlsx_rows, name, 100_000)
    monkeypatch.setattr(xlsx_rows, "_EXCEL_ROWS", 1000)


def inline(text):
    return f'<row><c t="inlineStr"><is><t>{text}</t></is></c></row>'


BIG = 8_000_000
BOMBS = {
    "an inline string": lambda: {SHEET: sheet(inline("x" * BIG))},
    "a shared string": lambda: {STRINGS: f"<sst {MAIN}><si><t>{'x' * BIG}</t></si></sst>"},
    "many shared strings": lambda: {
        STRINGS: f"<sst {MAIN}>{('<si><t>' + 'x' * 80_000 + '</t></si>') * 100}</sst>"
    },
    "one string in many cells": lambda: {
        STRINGS: f"<sst {MAIN}><si><t>{'x' * 50_000}</t></si></sst>",
        SHEET: sheet("<row>" + '<c t="s"><v>0</v></c>' * 200 + "</row>"),
    },
    "many cells": lambda: {SHEET: sheet(f"<row>{'<c/>' * (BIG // 4)}</row>")},
    "empty rows": lambda: {SHEET: sheet("<row/>" * 100_000)},
    "an attribute": lambda: {SHEET: sheet(f'<row a="{"x" * BIG}"/>')},
    "text after the rows": lambda: {SHEET: sheet(after=f"<a>{'x' * BIG}</a>")},
    "entities": lambda: {SHEET: '<!DOCTYPE worksheet [<!ENTITY a "x">]>' + sheet(inline("&a;"))},
    "styles": lambda: {"xl/styles.xml": f"<styleSheet {MAIN}>{'<a/>' * (BIG // 4)}</styleSheet>"},
    "a theme that is not XML": lambda: {"xl/theme/theme1.xml": b"\0" * BIG},
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_workbook_that_unpacks_to_too_much_is_refused_before_it_is_in_memory(tmp_path, low_limits, bomb):
    path = workbook(tmp_path / "tasks.xlsx", {SHEET: sheet()} | BOMBS[bomb]())
    tracemalloc.start()
    try:
        with pytest.raises(FileError, match=r"is over|unpacks to more"):
            entries(path)
        assert tracemalloc.get_traced_memory()[1] < BIG / 2
    finally:
        tracemalloc.stop()


def test_a_row_with_an_absurd_number_is_damage(tmp_path, low_limits):
    with pytest.raises(FileError, match="damaged"):
        entries(workbook(tmp_path / "tasks.xlsx", {SHEET: sheet('<row r="99999999999"/>')}))


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_a_sheet_far_larger_than_the_limits_is_streamed(tmp_path, low_limits, packed):
    prompts = [f"{n} {'x' * 5000}" for n in range(500)]
    path = workbook(tmp_path / "tasks.xlsx", {SHEET: sheet("".join(map(inline, prompts)))})
    path.write_bytes(packed(path.read_bytes()))
    assert [cells["prompt"] for _, cells in entries(path)] == prompts
