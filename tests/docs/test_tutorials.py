"""The tutorials run as they are written, on simulated models."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

from openpyxl import load_workbook

from tests.support.cli import write_config
from tests.support.provider import FakeProvider

ROOT = Path(__file__).parents[2]
TEAMS = {"billing": "charged|invoice|refund|card|price", "bug": "crash|blank|error|lost|empty", "account": ""}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def team_for(ticket):
    return next(team for team, words in TEAMS.items() if re.search(words, ticket))


def sorter(body):
    ticket = body["messages"][-1]["content"].split("\n")[2]
    chance = Random(body["model"] + ticket)
    return team_for(ticket) if chance.random() < 0.92 else chance.choice(list(TEAMS))


def test_a_spreadsheet_becomes_a_finished_file(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(script):
        done = subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    before, after = re.split("(?=weighin feedback)", "".join(blocks("labelling.md", "sh")))
    with FakeProvider(sorter) as provider:
        write_config(tmp_path, provider.url, settings="care = 1.0")
        run(before.replace("--sample 80", "--sample 80 --seed 0"))
    book = load_workbook(tmp_path / "sample.xlsx")  # the reader's part
    for _, _, prompt, _, truth in book.active.iter_rows(min_row=2):
        truth.value = team_for(prompt.value)
    book.save(tmp_path / "sample.xlsx")
    run(after)

    header, *cells = load_workbook(tmp_path / "finished.xlsx").active.values
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    by_team = [row["final_choice"] == team_for(row["ticket"]) for row in rows if row["source"] == "team"]
    assert (len(rows), sum(row["source"] == "person" for row in rows)) == (240, 80)
    assert len(by_team) > 80 and sum(by_team) >= 0.9 * len(by_team)
    assert (tmp_path / "error.png").exists()


def test_the_jury_passes_a_good_reply_and_fails_a_bad_one(tmp_path):
    def judge(body):
        prompt = body["messages"][-1]["content"]
        is_good = "if it is unworn" in prompt
        if "Schema" in prompt:
            return f'{{"reason": "So says {body["model"]}.", "keeps_to_it": {str(is_good).lower()}}}'
        if "Score:" in prompt:
            return f"Score: {4 if is_good else 2}/5"
        return (
            "Answer: A"
            if re.search("<candidate_A>\n(Yes, if|Please.*\n.*\n+.*\nNo)", prompt)
            else "Answer: B"
        )

    [code] = blocks("jury.md", "python")
    with FakeProvider(judge) as provider:
        write_config(tmp_path, provider.url, settings="")
        for reply, outcome in (
            (code, "3 passed"),
            (code.replace("Yes, if it is unworn", "No, never"), "3 failed"),
        ):
            (tmp_path / "test_bot.py").write_text(reply)
            command = [sys.executable, "-B", "-m", "pytest", "-q", "test_bot.py"]
            assert outcome in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
