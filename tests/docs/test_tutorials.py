"""The tutorials run as they are written, on simulated models."""

import os
import re
import runpy
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from openpyxl import load_workbook

from tests.support.cli import write_config
from tests.support.provider import FakeProvider
from weighin import Team

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "src" / "weighin" / "examples"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def follow(steps, folder):
    """What each step prints, when one shell runs them all outside the checkout."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with (folder / "printed").open("w") as printed:
        command = ["sh", "-ec", "echo ~~~\n".join(steps)]
        shell = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=printed, stderr=printed, start_new_session=True
        )
        try:
            status = shell.wait()
        finally:
            with suppress(ProcessLookupError):  # a server that a failed step left running
                os.killpg(shell.pid, signal.SIGKILL)
    said = (folder / "printed").read_text()
    assert status == 0, said
    return said.split("~~~\n")


def test_a_spreadsheet_becomes_a_finished_file(tmp_path):
    follow(
        [step.replace("--sample 80", "--sample 80 --seed 0") for step in blocks("labelling.md", "sh")],
        tmp_path,
    )

    truths = runpy.run_path(str(tmp_path / "examples" / "practice.py"))["TRUTHS"]
    header, *cells = load_workbook(tmp_path / "finished.xlsx").active.values
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    by_team = [row["final_choice"] == truths[row["ticket"]] for row in rows if row["source"] == "team"]
    assert (len(rows), sum(row["source"] == "person" for row in rows)) == (240, 80)
    assert len(by_team) > 80 and sum(by_team) >= 0.9 * len(by_team)
    assert (tmp_path / "error.png").exists()


def test_the_doctor_passes_the_practice_team(tmp_path):
    assert follow([blocks("labelling.md", "sh")[0], "weighin doctor --json"], tmp_path)[1].count('"ok"') == 5


def test_an_application_gets_a_team_and_a_warning(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    setup, serve, *rest = (step.replace("8000", port) for step in blocks("application.md", "sh"))
    wait = 'until grep -q "^Dashboard at" printed; do kill -0 $!; sleep 0.1; done\n'
    *_, first, sound, broken, _ = follow([setup, serve + wait, *rest], tmp_path)

    assert "billing" in first
    for printed in (sound, broken):
        assert int(re.search(r"(\d+) of 240 tickets", printed)[1]) > 200
    warning = re.compile(r"medium.* since ")
    assert warning.search(broken) and not warning.search(sound)


def test_methods_are_compared_on_a_recording(tmp_path):
    _, _, clean, live, attacked, debate = follow(blocks("research.md", "sh"), tmp_path)

    assert all(re.search(r"^minirep +\d", each, re.M) for each in (clean, live, attacked))
    assert attacked.count("2 of 5 dishonest") == 2
    assert "By introspec" in debate and "By shapley" in debate
    assert list((tmp_path / "plots").glob("*.png"))


def test_the_demo_counts_what_was_given_and_held_back(monkeypatch, capsys):
    """With stand-ins for its models: one that can only add, and two that never agree."""

    def adder(prompt):
        first, sign, second = re.findall(r"(\d+) ([+*]) (\d+)", prompt)[-1]
        return f"Answer: {int(first) + int(second) if sign == '+' else 0}"

    team = Team([adder, lambda prompt: "Answer: 1", lambda prompt: "Answer: 2"], care=1, min_confidence=0.5)
    monkeypatch.setattr(Team, "from_config", lambda path: team)
    demo = runpy.run_path(str(EXAMPLES / "demo.py"))
    demo["main"](0)

    said = capsys.readouterr().out
    right, wrong, held = (said.count(f" {word:9}  0.") for word in ("right", "WRONG", "held back"))
    assert held and right + wrong + held == demo["QUESTIONS"]
    assert f"gave {right + wrong} answers, of which {right} were right" in said
    assert f"adder alone got {sum('+' in question for question, _ in demo['sums'](0))} of" in said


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
