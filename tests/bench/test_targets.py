import json
import sys

import pytest

from tests.support.recordings import sums
from weighin.bench.crowd_kit import ONE_COIN, WAWA, CrowdKit
from weighin.bench.datasets.graded import load_dataset
from weighin.bench.replay import PLAIN_VOTE
from weighin.bench.streams import prepared
from weighin.bench.targets import ATTACKS, Scenario, Suite, check_goals, draw_stream, measure
from weighin.core import InputError
from weighin.methods import find_method

SKILLS = {f"m{number}": 0.9 - 0.05 * number for number in range(11)}


@pytest.fixture(scope="module")
def eleven(tmp_path_factory):
    return sums(tmp_path_factory.getbasetemp() / "eleven", tasks=30, skills=SKILLS)


@pytest.fixture(scope="module")
def suite(eleven):
    return Suite([prepared(load_dataset(eleven), ATTACKS)], streams=1)


def test_the_strongest_three_lie_in_every_other_stream(suite):
    dataset = suite.datasets[0]
    stream = draw_stream(dataset, "random", 0, seed=0)
    liars, honest = (
        [dataset.accuracy[stream.models[a]] for a in each] for each in (stream.dishonest, stream.honest)
    )
    assert (len(liars), len(honest)) == (3, 7)
    assert min(liars) >= max(honest)


def test_the_plain_vote_misses_the_targets(suite):
    goals = check_goals(measure(suite, {"vote": find_method(PLAIN_VOTE)}), "vote")
    missed = {(goal.setting, goal.measure) for goal in goals if not goal.met}
    assert missed >= {
        ("attacked, no labels", "points over honest vote"),
        ("attacked, no labels, eleven", "points over majority"),
        ("clean, no labels", "points over majority"),
        ("live, clean, no labels", "calls"),
    }


def test_the_command_prints_every_part_and_draws_it(bench, eleven, tmp_path):
    parts = [word for part in ("scores", "cost", "ablation", "breaking") for word in ("--part", part)]
    done = bench("targets", eleven, "--streams", 1, "--method", "beta", "--plots", tmp_path, *parts)
    for words in ("beta", "honest vote", "auto, care 0.5", "without lockstep", "auto, all truth", "Targets"):
        assert words in done.stdout
    assert "pip install crowd-kit" in done.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"auto-cost.png", "auto-breaking.png"}


def test_json_has_the_rows_and_the_targets(bench, eleven):
    done = bench("targets", eleven, "--streams", 1, "--method", "beta", "--part", "scores", "--json")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    live = {row["method"]: row["calls"] for row in rows if row.get("live") and not row["attacked"]}
    assert live["auto"] < live["beta"] == 10
    calls = next(row for row in rows if row.get("measure") == "calls")
    assert (calls["value"], calls["met"]) == (live["auto"], live["auto"] <= 4)


def test_too_few_models_or_a_python_without_crowd_kit_is_refused(bench, folder, eleven, tmp_path):
    with pytest.raises(InputError, match="a team needs 10"):
        bench("targets", folder)
    for python in (sys.executable, tmp_path / "missing"):
        with pytest.raises(InputError, match="pip install crowd-kit"):
            bench("targets", eleven, "--crowd-kit", python)


def test_a_peers_labels_are_graded_as_the_answers_they_stand_for(suite, tmp_path):
    """The stand-in for crowd-kit, which cannot share our environment, always sides with one agent."""
    python = tmp_path / "python"
    python.write_text(
        f"#!{sys.executable}\nimport json, sys\nstreams = json.load(sys.stdin)['streams']\n"
        "chosen = [[(task['agent-1'], 0.5) for task in stream] for stream in streams]\n"
        "print(json.dumps({'streams': chosen, 'seconds': 1}))"
    )
    python.chmod(0o755)
    clean = Scenario()
    runs = measure(suite, {}, [clean], CrowdKit(str(python))).runs[clean]
    own = [case.grades["agent-1"] for stream in suite.draw(suite.datasets[0], False) for case in stream.cases]
    assert runs[WAWA].scores == runs[ONE_COIN].scores == own
