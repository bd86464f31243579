"""The plug-ins of the docs, found through the entry points that the docs give."""

import os
import re
import tomllib
from pathlib import Path

import pytest

from tests.support.cli import weighin, write_rows
from weighin import InputError, Team
from weighin.plugins import variant

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")


def test_an_installed_method_and_format_are_found_by_name(tmp_path):
    python, toml = ("\n".join(re.findall(rf"```{kind}\n(.*?)```", PAGE, re.S)) for kind in ("python", "toml"))
    site = tmp_path / "site"
    (package := site / "my_package-1.dist-info").mkdir(parents=True)
    (site / "my_package.py").write_text(re.sub(r"(?m)^(assert|team|for |    team).*", "", python))
    (package / "METADATA").write_text("Name: my_package\nVersion: 1\n")
    groups = tomllib.loads(toml)["project"]["entry-points"]
    (package / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n{name} = {at}\n" for group, named in groups.items() for name, at in named.items()
        )
    )
    row = {"prompt": "Red?", "answers": {"a": "#FF0000", "b": "#00ff00", "c": "#00ff00"}, "truth": "#ff0000"}
    flags = ["--method", "halving", "--format", "colour", "--json"]
    rows = write_rows(tmp_path / "rows.jsonl", [row] * 3)
    result = weighin("decide", rows, *flags, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert [result.rows[place]["answer"] for place in (0, 2)] == ["#00ff00", "#ff0000"]


def test_a_variant_sets_its_rule_and_its_selector():
    team = Team([lambda prompt: "4"] * 5, method=variant("drf", "eager", k=1, rise=0.5))
    decision = team.ask("What is 2 + 2?", truth="4")
    assert (decision.method, [vote.reputation for vote in decision.agents]) == ("eager", [0.75])
    with pytest.raises(InputError, match="did you mean 'rise'"):
        variant("drf", "eager", ries=0.5)
    with pytest.raises(InputError, match="choose another name"):
        variant("drf", "drf", rise=0.5)
