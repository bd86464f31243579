"""What is installed where, and what works without the libraries for local models."""

import os
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.cli import weighin, write_config, write_rows
from tests.support.provider import FakeProvider

ROOT = Path(__file__).parents[2]
NEEDED = list(
    map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
)
BOTH = {"onnxruntime", "xllamacpp"}


def locked(name):
    return list(map(Requirement, (ROOT / "requirements" / name).read_text().splitlines()))


LOCAL_ONLY = {each.name for each in NEEDED} - {each.name for each in locked("api.txt")}


@pytest.mark.parametrize(
    ("system", "machine", "python", "expected"),
    [
        ("linux", "x86_64", "3.11", BOTH),
        ("linux", "aarch64", "3.14", BOTH),
        ("darwin", "arm64", "3.14", BOTH),
        ("darwin", "x86_64", "3.13", BOTH),
        ("win32", "AMD64", "3.14", BOTH),
        ("win32", "ARM64", "3.13", {"onnxruntime"}),
        ("darwin", "x86_64", "3.14", {"xllamacpp"}),
        ("linux", "x86_64", "3.15", {"xllamacpp"}),
        ("linux", "s390x", "3.13", set()),
        ("freebsd14", "amd64", "3.11", set()),
    ],
)
def test_native_libraries_are_asked_for_only_where_they_have_wheels(system, machine, python, expected):
    place = {"sys_platform": system, "platform_machine": machine, "implementation_name": "cpython"}
    place |= {"python_version": python, "python_full_version": f"{python}.0"}
    for requirements in (NEEDED, locked("run.txt")):
        assert {r.name for r in requirements if r.name in BOTH and r.marker.evaluate(place)} == expected


@pytest.mark.parametrize(
    ("system", "machine", "is_held"),
    [
        ("darwin", "x86_64", True),
        ("win32", "x86", True),
        ("darwin", "arm64", False),
        ("linux", "x86_64", False),
    ],
)
def test_cryptography_is_held_back_only_where_its_wheels_end(system, machine, is_held):
    place = {"sys_platform": system, "platform_machine": machine}
    [held], [pinned] = ([r for r in each if r.name == "cryptography"] for each in (NEEDED, locked("run.txt")))
    assert held.marker.evaluate(place) == is_held
    assert next(iter(pinned.specifier)).version in held.specifier


def test_the_smoke_test_runs_at_each_lower_bound():
    oldest = {(r.name, next(iter(r.specifier)).version) for r in locked("lowest.txt")}
    for needed in NEEDED:
        exactly = Requirement(f"{needed.name}{needed.specifier}".replace(">=", "==")).specifier
        assert any(name == needed.name and version in exactly for name, version in oldest), needed


def test_the_list_for_apis_lacks_only_what_the_docs_say():
    assert set(locked("api.txt")) <= set(NEEDED)
    assert BOTH | {"gguf", "huggingface-hub", "matplotlib", "tokenizers"} == LOCAL_ONLY


@pytest.fixture
def bare(tmp_path):
    """An environment in which what requirements/api.txt leaves out cannot be imported."""
    for name in (each.replace("-", "_") for each in LOCAL_ONLY):
        (tmp_path / f"{name}.py").write_text(f"raise ModuleNotFoundError('No {name}', name='{name}')")
    return os.environ | {"PYTHONPATH": str(tmp_path), "WEIGHIN_CACHE": str(tmp_path / "cache")}


def test_a_team_of_apis_works_without_them(tmp_path, bare):
    essays = [f"Try {way}, and keep to regular hours, " * 30 for way in ("darkness", "silence", "tea")]
    with FakeProvider(*essays) as provider:
        write_config(tmp_path, provider.url)
        result = weighin("ask", "How can I sleep better?", "--json", cwd=tmp_path, env=bare)
    assert (result.code, result.rows[0]["status"]) == (0, "ok")
    assert "by their words" in result.err and "pip install onnxruntime" in result.err


def test_an_embedded_model_names_its_library_before_any_download(tmp_path, bare):
    (tmp_path / "weighin.toml").write_text('[[agents]]\nmodel = "HuggingFaceTB/SmolLM2-135M-Instruct"')
    result = weighin("ask", "What is 2 + 2?", cwd=tmp_path, env=bare)
    assert result.code == 2 and "pip install xllamacpp" in result.err
    assert not (tmp_path / "cache").exists()


def test_a_plot_names_its_library(tmp_path, bare):
    rows = [{"id": n, "prompt": f"{n} + 0?", "format": "math", "truth": n} for n in range(3)]
    with FakeProvider() as provider:
        write_config(tmp_path, provider.url)
        weighin("run", write_rows(tmp_path / "rows.jsonl", rows), cwd=tmp_path, env=bare)
    result = weighin("audit", "--max-error", 0.2, "--plot", "curve.png", cwd=tmp_path, env=bare)
    assert result.code == 1 and "pip install matplotlib" in result.err
