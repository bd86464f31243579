import csv
import os
import subprocess
import sys

import pytest

from tests.support.cli import weighin, write_config, write_rows
from tests.support.provider import FakeProvider, failure
from weighin import InputError
from weighin.config import load_config
from weighin.providers import PROVIDERS


def by_model(body):
    return {"a": "Answer: 42", "b": "So \\boxed{42}", "c": "Answer: 41"}[body["model"]]


def answers(**texts):
    return [{"agent": agent, "text": text} for agent, text in texts.items()]


def test_ask_then_feedback_then_agents(tmp_path):
    with FakeProvider(by_model) as provider:
        write_config(tmp_path, provider.url, agent="price = { input = 100, output = 200 }")
        asked = weighin("ask", "What is 12 + 30?", "--format", "math", "--id", "q1", cwd=tmp_path)
    lines = asked.out.splitlines()
    assert (asked.code, lines[0]) == (0, "42")
    assert lines[-1] == "3 calls, 30 tokens in and 15 out, cost $0.006; id q1"
    assert "which was wrong" in weighin("feedback", "q1", "--truth", "41", cwd=tmp_path).out
    best, *_ = weighin("agents", "--json", cwd=tmp_path).rows
    assert (best["name"], best["availability"], best["cost"]) == ("c", 1.0, pytest.approx(0.002))
    assert "reputation" in weighin("agents", cwd=tmp_path).out


def test_a_key_reaches_neither_the_output_nor_the_store(tmp_path):
    key = "sk-test-0123456789abcdef"
    with FakeProvider(failure(401, f"Bad key {key}")) as provider:
        write_config(tmp_path, provider.url, agent='api_key_env = "TEST_KEY"')
        result = weighin("ask", "Hello?", cwd=tmp_path, env=os.environ | {"TEST_KEY": key})
    assert result.code == 1
    assert "401" in result.err
    assert key not in result.out + result.err
    assert not any(key.encode() in path.read_bytes() for path in tmp_path.iterdir())


def test_decide_keeps_nothing_and_reports_a_bad_row_by_its_line(tmp_path):
    good = {"prompt": "Capital?", "choices": ["Oslo", "Bern"], "answers": answers(a="B", b="Bern", c="A")}
    path = write_rows(
        tmp_path / "rows.jsonl", [good | {"id": 1, "mine": [1]}, {"prompt": "q"}, good | {"id": 3}]
    )
    result = weighin("decide", "-", "--json", cwd=tmp_path, input=path.read_text())
    assert [(row["id"], row["answer"], row.get("mine")) for row in result.rows] == [
        ("1", "B", [1]),
        ("3", "B", None),
    ]
    assert result.code == 1
    assert "standard input, line 2: answers is missing" in result.err
    assert list(tmp_path.iterdir()) == [path]


def test_model_text_cannot_drive_the_terminal_or_a_spreadsheet(tmp_path):
    rows = [
        {"id": "1", "prompt": "q", "=note": "@SUM(A1)", "answers": answers(a="=cmd|'/c calc'!A0")},
        {"id": "2", "prompt": "q", "extra": -5, "answers": answers(**{"[/bold]": "\x1b]0;owned\x07[red]x"})},
    ]
    write_rows(tmp_path / "rows.jsonl", rows)
    result = weighin("decide", "rows.jsonl", "-v", "-o", "out.csv", cwd=tmp_path)
    assert "\x1b" not in result.out + result.err
    assert "[red]x" in result.out
    with (tmp_path / "out.csv").open(newline="") as file:
        table = list(csv.reader(file))
    assert not [cell for row in table for cell in row if cell.startswith(("=", "@", "+"))]
    assert table[2][table[0].index("other_columns")] == '{"extra": -5}'


def test_a_csv_is_labelled_and_corrected_from_its_own_results(tmp_path):
    (tmp_path / "wide.csv").write_text("Question,x,y,z\nSky?,blue,blue,grey\nGrass?,red,red,green\n")
    stored = ["--store", "kept.db"]
    weighin("decide", "wide.csv", "-o", "out.csv", "--method", "beta", *stored, cwd=tmp_path)
    header, first, second = (tmp_path / "out.csv").read_text().splitlines()
    assert header.startswith("Question,x,y,z,id,answer,choice,confidence,")
    (tmp_path / "fixed.csv").write_text(f"{header},truth\n{first},\n{second},green\n")
    assert "Fed back 1 truth." in weighin("feedback", "--file", "fixed.csv", *stored, cwd=tmp_path).err
    assert {row["reputation"] for row in weighin("agents", "--json", *stored, cwd=tmp_path).rows} == {0.5}


def test_a_letter_comes_with_its_option(tmp_path):
    (tmp_path / "wide.csv").write_text("prompt,x,y\nWhich?,B,Bern\n")
    command = ["decide", "wide.csv", "--choice", "Oslo", "--choice", "Bern"]
    assert "B: Bern" in weighin(*command, cwd=tmp_path).out
    weighin(*command, "-o", "out.csv", cwd=tmp_path)
    assert ",B,Bern," in (tmp_path / "out.csv").read_text().partition("Which?,B,Bern")[2]


def test_results_never_replace_the_input(tmp_path):
    (tmp_path / "wide.csv").write_text("prompt,a\nq,x\n")
    result = weighin("decide", "wide.csv", "-o", "./wide.csv", cwd=tmp_path)
    assert (result.code, (tmp_path / "wide.csv").read_text()) == (2, "prompt,a\nq,x\n")


def test_init_writes_a_team_for_the_keys_it_finds(tmp_path):
    keys = {provider.api_key_env for provider in PROVIDERS.values()}
    bare = {name: value for name, value in os.environ.items() if name not in keys}
    weighin("init", cwd=tmp_path, env=bare | {"GEMINI_API_KEY": "secret-1", "DEEPSEEK_API_KEY": "secret-2"})
    path = tmp_path / "weighin.toml"
    providers = [agent.model.partition(":")[0] for agent in load_config(path).agents]
    assert providers == ["gemini", "deepseek", "gemini"]
    assert "secret" not in path.read_text()
    assert weighin("init", cwd=tmp_path, env=bare).code == 2
    weighin("init", "--force", cwd=tmp_path, env=bare)
    assert len(load_config(path).agents) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("method = auto", "line 1"),
        ('methd = "auto"', "did you mean 'method'"),
        ('timeout = "60"', "timeout must be a number"),
        ('[agents]\nmodel = "gpt-4o"', r"start each agent with \[\[agents\]\]"),
        ('[[agents]]\nname = "a"', "number 1: model is missing"),
        ('[[agents]]\nmodel = "gpt-4o"\nbudget = 5', "move it above"),
        ('[[agents]]\nmodel = "gpt-4o"\napi_key = "sk-secret"', "name that in api_key_env$"),
        ('[[agents]]\nmodel = "gpt-4o"\nprice = 3', "number 1: price must be"),
        ('[[agents]]\nmodel = "gpt-4o"\nname = "a"\n[[agents]]\nmodel = "gpt-4"\nname = "a"', "'a'"),
    ],
)
def test_a_bad_config_names_the_file_and_the_key(tmp_path, text, message):
    (tmp_path / "team.toml").write_text(text)
    with pytest.raises(InputError, match=f"team.toml: .*{message}"):
        load_config(tmp_path / "team.toml")


def test_a_configs_store_lies_beside_it(tmp_path):
    (tmp_path / "team.toml").write_text('store = "sqlite:///kept.db"', encoding="utf-16")
    assert load_config(tmp_path / "team.toml").store == str(tmp_path / "kept.db")


def test_starting_loads_nothing_heavy():
    script = "import sys, weighin.cli; from weighin import Team; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    heavy = {"openai", "numpy", "sqlalchemy", "pydantic", "fastapi", "sympy", "matplotlib", "aiohttp"}
    assert not heavy & set(loaded.split())


def test_an_unquoted_question_is_told_to_be_quoted(tmp_path):
    write_config(tmp_path, "http://127.0.0.1:9/v1")
    done = weighin("ask", "Review", "this", cwd=tmp_path)
    assert done.code == 2 and "quote it" in done.err
