import gzip
import json

import openpyxl
import pytest

from weighin import InputError
from weighin.files import source
from weighin.files.source import FileError
from weighin.files.tasks import Reading, read_rows

ROWS = [
    {"id": "1", "prompt": "Café, “thé” or €5?", "truth": "thé"},
    {"id": "2", "prompt": 'Two\nlines; and a "quote"', "truth": "7"},
]
CSV = 'id,prompt,truth\n1,"Café, “thé” or €5?",thé\n2,"Two\nlines; and a ""quote""",7\n'
SEMICOLONS = 'ID;Question;Gold\n1;Café, “thé” or €5?;thé\n2;"Two\nlines; and a ""quote""";7\n'
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.fixture
def read(tmp_path):
    def rows(content, name="tasks.csv", **reading):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        found = read_rows(path, Reading(**reading))
        return [
            f"{each.line}: {each.row}" if isinstance(each.row, InputError) else each.row for each in found
        ]

    return rows


SAVED = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank lines around": lambda text: f"\n \n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
WRITTEN = {
    "tasks.csv": CSV,
    "semicolons.csv": SEMICOLONS,
    "tasks.tsv": SEMICOLONS.replace(";", "\t").replace("lines\t", "lines;"),
    "titled.csv": f"Questions, March\nexported today,,\n,,\n{CSV},,\n",
    "fenced.csv": f"```csv\n{CSV}```\n",
    "hint.csv": f"sep=;\n{SEMICOLONS}",
    "padded.csv": ' id , PROMPT , truth ,\n 1 , "Café, “thé” or €5?" , thé ,\n'
    '2, "Two\nlines; and a ""quote""" ,7,\n',
    "tasks.jsonl": JSONL,
    "lines.json": JSONL,
    "list.json": json.dumps(ROWS),
    "pretty.json": json.dumps(ROWS, indent=2, ensure_ascii=False),
    "wrapped.json": json.dumps({"data": ROWS}, indent=2),
    "pretty.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "csv-with-no-suffix": CSV,
    "jsonl-with-no-suffix": JSONL,
}


@pytest.mark.parametrize("saved", SAVED)
def test_every_way_to_save_a_file_gives_the_clean_rows(read, saved):
    assert {name: read(SAVED[saved](text), name) for name, text in WRITTEN.items()} == dict.fromkeys(
        WRITTEN, ROWS
    )


def test_a_long_json_list_is_read_across_chunks(read):
    rows = [{"prompt": "x" * length} for length in (1, 70_000, 200_000, *range(1, 600))]
    assert read(json.dumps(rows), "tasks.json") == rows


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)


def test_a_workbook(read, tmp_path):
    table = [
        ["March"],
        [],
        ["ID", "Question", "Truth"],
        [1, ROWS[0]["prompt"], "thé"],
        [2, ROWS[1]["prompt"], 7.0],
    ]
    workbook(tmp_path / "one.xlsx", notes=[["Read me"]], tasks=table)
    assert read(None, "one.xlsx") == ROWS
    workbook(tmp_path / "two.xlsx", march=table, april=table[:4])
    with pytest.raises(FileError, match=r"march, april.*--sheet"):
        read(None, "two.xlsx")
    assert read(None, "two.xlsx", sheet="april") == ROWS[:1]


def test_a_bad_row_names_its_line_and_spares_the_others(read):
    good, cells, quote, *rest = read('id,prompt\n1,a\n2,b,c\n3,"d\n4,e\n5,"f, g"\n')
    assert (cells[:10], quote[:16]) == ("3: 3 cells", "4: a quote opens")
    assert [row["id"] for row in (good, *rest)] == ["1", "4", "5"]
    broken, deep, number, last = read(
        '{"prompt": \n' + "[" * 100_000 + '\n7\n{"prompt": "a"}\n', "tasks.jsonl"
    )
    assert broken.startswith("1: not valid JSON")
    assert deep.startswith("2: the row is nested")
    assert number.startswith("3: a row must be an object")
    assert last == {"prompt": "a"}


def test_a_row_that_is_too_long_is_skipped(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_ROW_CHARACTERS", 100)
    rows = read(f"prompt\na\n{'x' * 101}\nb\n")
    assert (rows[0], rows[1][:18], rows[2]) == ({"prompt": "a"}, "3: the row is over", {"prompt": "b"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,city\nAda,Oslo\n", r"no prompt among the columns \(name, city\)"),
        ("instruction,input\na,b\n", "'instruction' and 'input' could both be the prompt"),
        ("prompt,Prompt\na,b\n", "could both be the prompt"),
        ("prompt\nСколько будет два плюс два?\n".encode("cp1251"), "save the file as UTF-8"),
        (gzip.compress(CSV.encode(), mtime=0)[:-12], "cut short"),
        (b"\xd0\xcf\x11\xe0 and so on", "old Excel"),
        (b"PK\x03\x04 and so on", "not a readable .xlsx"),
    ],
)
def test_an_unreadable_or_ambiguous_file_names_the_cause(read, content, message):
    with pytest.raises(FileError, match=message):
        read(content)


def test_one_column_may_hold_commas(read):
    assert read('Question\nRed, or blue?\n"Up, or down?"\n') == [
        {"prompt": "Red, or blue?"},
        {"prompt": "Up, or down?"},
    ]


def test_a_template_takes_any_columns_and_leaves_their_braces_alone(read):
    rows = read("Survey\nFirst Name,city\n{city},Oslo\n", template='{first name} of {City}: {{"a": 1}}')
    assert rows == [{"prompt": '{city} of Oslo: {"a": 1}'}]
    with pytest.raises(FileError, match="no column 'town'"):
        read("name,city\nAda,Oslo\n", template="{town}")


@pytest.mark.parametrize("cell", ['"[""x"", ""y"", ""z""]"', "\"['x', 'y', 'z']\"", "x | y | z", '"x, y, z"'])
def test_choices_in_a_cell(read, cell):
    assert read(f"prompt,options\nq,{cell}\n")[0]["choices"] == ["x", "y", "z"]


def test_choices_in_lettered_columns_and_the_truth_in_an_answer_column(read):
    assert read("question,A,B,C,D,answer\nq,x,y,z,,B\n") == [
        {"prompt": "q", "choices": ["x", "y", "z"], "truth": "B"}
    ]
    assert read("question,answer,confidence\nq,B,0.9\n") == [{"prompt": "q"}]
    assert read("question,answer\nq,B\n", truth_column="") == [{"prompt": "q"}]


def test_a_long_table_without_labels_is_not_taken_for_a_wide_one(read):
    with pytest.raises(FileError, match="no label column"):
        read("task,worker,verdict\nt1,ann,cat\n", answered=True)


def test_a_wide_table(read):
    table = "id,question,gpt,llama,notes,truth\n1,q,yes,,checked,no\n"
    [row] = read(table, answered=True, agents=("GPT", "llama"))
    assert row == {"id": "1", "prompt": "q", "truth": "no", "answers": [{"agent": "gpt", "text": "yes"}]}
    assert read(table, answered=True) == [row]


def test_a_long_table_gathers_each_tasks_rows_wherever_they_are(read):
    table = "id,Task,Worker,Label,gold\n1,t2,a,x,\n2,t1,a,y,\n3,t2,b,y,x\n4,t2,a,x,\n5,t1,a,z,\n"
    first, conflict, second = read(table, answered=True)
    assert (first["id"], first["truth"]) == ("t2", "x")
    assert [(each["agent"], each["text"]) for each in first["answers"]] == [("a", "x"), ("b", "y")]
    assert conflict.startswith("6: 'a' already gave")
    assert second["id"] == "t1"
