"""Each page of figures has one command that remakes it, and that command names only things that exist."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from weighin.cli import app

ROOT = Path(__file__).parents[2]
PAGES = sorted(page for page in (ROOT / "docs/benchmarks").glob("*.md") if page.name != "README.md")


def make(out, *arguments, folder=ROOT / "benchmarks"):
    settings = [f"OUT={out}"] if out else []
    command = ["make", "-C", folder, f"BIN={Path(sys.executable).parent}", *settings, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    done = make(tmp_path_factory.mktemp("figures"), "--dry-run", "all")
    assert done.returncode == 0, done.stderr
    return done.stdout.replace("\\\n", " ")


def flags_of(module):
    """What the source gives to argparse or typer, found without running it."""
    path = ROOT / module.replace(".", "/")
    source = (path / "__main__.py" if path.is_dir() else path.with_suffix(".py")).read_text(encoding="utf-8")
    mains = [node for node in ast.parse(source).body if getattr(node, "name", "") == "main"]
    parameters = [each.arg for main in mains for each in main.args.args] if "typer.run" in source else []
    return {*re.findall(r'"(--[\w-]+)"', source), *(f"--{name.replace('_', '-')}" for name in parameters)}


def test_each_page_has_its_target_and_names_only_its_outputs(plan):
    made = set(re.findall(r"Measuring ([\w/-]+)", plan))
    targets = {name.partition("/")[0] for name in made}
    assert {page.stem for page in PAGES} <= targets
    for page in (ROOT / "docs").rglob("*.md"):
        text = page.read_text(encoding="utf-8")
        assert set(re.findall(r"make -C benchmarks ([a-z][\w/-]*)", text)) <= {"all", *targets, *made}, page
        if f"make -C benchmarks {page.stem}" in text:
            assert {f"{page.stem}/{name}" for name in re.findall(r"`([\w-]+)\.txt`", text)} <= made, page


def test_modules_commands_flags_and_files_exist(plan):
    modules = re.findall(r"python -m ([\w.]+)([^|&;)]*)", plan)
    commands = re.findall(r"\bweighin ((?:bench )?\w+)([^|&;)]*)", plan)
    files = re.findall(rf'"{re.escape(str(ROOT))}"/((?!results/)\S+)', plan)
    assert modules and commands and files
    for module, rest in modules:
        assert set(re.findall(r"--[\w-]+", rest)) <= flags_of(module), module
    for name, rest in commands:
        command = typer.main.get_command(app)
        for word in name.split():
            command = command.commands[word]
        assert set(re.findall(r"--[\w-]+", rest)) <= {flag for each in command.params for flag in each.opts}
    assert [file for file in files if not (ROOT / file).exists()] == []


def test_a_run_resumes_keeps_a_slow_result_and_starts_afresh_for_new_code(tmp_path):
    for folder in ("benchmarks", "src"):
        (tmp_path / folder).mkdir()
    (tmp_path / "benchmarks/Makefile").write_bytes((ROOT / "benchmarks/Makefile").read_bytes())
    latest = tmp_path / "results/benchmarks/latest/page"
    measurements = [
        "page/crash=python -c 'raise OSError' || $(only_too_slow)",
        "page/fine=echo once >> runs",
        "page/slow=python -c 'print(31); exit(1)' || $(only_too_slow)",
    ]

    def run():
        return make(None, "page", *measurements, folder=tmp_path / "benchmarks")

    for _ in range(2):
        done = run()
        assert done.returncode != 0 and "page/crash failed" in done.stdout
    assert sorted(file.name for file in latest.iterdir()) == ["crash.partial", "fine.txt", "runs", "slow.txt"]
    assert (latest / "slow.txt").read_text().startswith("31\n")
    assert (latest / "runs").read_text() == "once\n"
    assert "Measuring page/fine" not in done.stdout

    (tmp_path / "src/new.py").touch()
    assert "Measuring page/fine" in run().stdout
