"""The examples in the README and the docs work, and their links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer

from tests.support.cli import write_config
from tests.support.provider import FakeProvider
from weighin.cli import app
from weighin.config import load_config

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Commands on the other pages need recordings or real models, or do not end. Their flags are still checked.
COMMANDS_RUN_ON = ("docs/cli.md", "docs/files.md", "docs/store.md")

_BLOCK = re.compile(r"^(<!-- not run -->\n)?```(\w+)\n(.*?)^```", re.M | re.S)


def blocks(page, language, *, runnable=False):
    found = _BLOCK.findall(page.read_text(encoding="utf-8"))
    return [code for marked, kind, code in found if kind == language and not (runnable and marked)]


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@each_of([page for page in PAGES if blocks(page, "python", runnable=True)])
def test_python_runs(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python", runnable=True)), encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@each_of(PAGES)
def test_python_imports_only_what_is_public(page):
    assert set(re.findall(r"(?:from|import) (weighin\.\w+)", "".join(blocks(page, "python")))) <= {
        "weighin.plugins"
    }


@each_of([ROOT / name for name in COMMANDS_RUN_ON])
def test_commands_run(page, tmp_path):
    script = "weighin examples\n" + "".join(blocks(page, "sh", runnable=True))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with FakeProvider("Answer: A") as provider:
        write_config(tmp_path, provider.url, settings="")
        done = subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert provider.requests
    assert done.returncode == 0, done.stderr


@each_of(PAGES)
def test_commands_and_flags_exist(page):
    text = page.read_text(encoding="utf-8")
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    lines += re.findall(r"`(weighin [a-z][^`\n]*)`", text)
    for line in lines:
        words = shlex.split(line, comments=True) if re.search(r"(^|[ /])weighin [a-z]", line) else []
        starts = [place for place, word in enumerate(words) if Path(word).name == "weighin"]
        if not starts:
            continue
        command, rest = typer.main.get_command(app), words[starts[0] + 1 :]
        while rest and hasattr(command, "commands") and rest[0][0].isalpha():
            command = command.commands[rest.pop(0)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert {word for word in rest if word.startswith("--")} <= known | {"--help"}, line


@each_of([page for page in PAGES if blocks(page, "toml")])
def test_configs_load(page, tmp_path):
    for code in blocks(page, "toml"):
        if "project" not in tomllib.loads(code):
            (tmp_path / "weighin.toml").write_text(code, encoding="utf-8")
            assert load_config(tmp_path / "weighin.toml").agents


@each_of(PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", _BLOCK.sub("", page.read_text(encoding="utf-8")))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                path
            )
