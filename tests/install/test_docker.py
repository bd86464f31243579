"""Nothing here builds an image. It keeps the Docker files in step with the project."""

import json
import re
import tomllib
from pathlib import Path

import yaml

from tests.support.cli import weighin
from weighin.providers import PROVIDERS
from weighin.providers.sdk import APIS

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
SERVICE = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["weighin"]


def test_the_build_is_given_what_it_copies_and_installs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    let_through = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M)
    copied = " ".join(re.findall(r"^COPY (?!--from)(.+) \S+$", DOCKERFILE, re.M)).split()
    assert {project["readme"], *re.findall(r"--(?:requirement|constraint) (\S+)", DOCKERFILE)} < set(copied)
    assert all((ROOT / path).exists() and Path(path).parts[0] in let_through for path in copied)
    extras = re.search(r"^ARG EXTRAS=(.+)", DOCKERFILE, re.M)[1].split(",")
    assert set(extras) == project["optional-dependencies"].keys() - {"dask"}


def test_compose_passes_on_every_providers_key():
    keys = {each.api_key_env for each in (*PROVIDERS.values(), *APIS.values())} - {None}
    assert keys <= {name for name, value in SERVICE["environment"].items() if value is None}


def test_the_start_command_takes_its_flags_and_its_store(tmp_path, monkeypatch):
    """A bad store stops it, and shows that the variable wins over the config."""
    assert {"WEIGHIN_API_KEY", "WEIGHIN_STORE"} < SERVICE["environment"].keys()
    (tmp_path / "weighin.toml").write_text('store = "weighin.db"')
    monkeypatch.setenv("WEIGHIN_STORE", "mysql://")
    command = json.loads(re.search(r"^CMD (.+)", DOCKERFILE, re.M)[1])
    result = weighin(*command, "--host", "127.0.0.1", "--port", "0", cwd=tmp_path, timeout=120)
    assert "the store must be a file's path" in result.err
    assert SERVICE["ports"][0].endswith(f":{command[command.index('--port') + 1]}")
