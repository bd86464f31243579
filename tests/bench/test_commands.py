import json

import pytest

from tests.support.recordings import one_task, sums
from weighin.core import InputError

PNG = b"\x89PNG"


def rows_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_grid_covers_every_condition(bench, folder):
    rows = rows_of(bench("grid", folder, "--tasks", 4, "--json"))
    assert len(rows) == 2 * (2 + 7 + 4 + 4) * (8 + 2)
    sizes = {row["condition"]: row["decisions"] for row in rows}
    assert (sizes["clean"], sizes["attacked"], sizes["kind=on-off"]) == (16 * 4, 112 * 4, 16 * 4)
    attacked = {row["method"]: row for row in rows if row["condition"] == "attacked" and row["truth"] == 1}
    vote, beta = attacked["majority"]["accuracy"]["mean"], attacked["beta"]
    assert beta["over_plain_vote"]["mean"] == pytest.approx(beta["accuracy"]["mean"] - vote)
    assert attacked["honest vote"]["accuracy"]["mean"] > vote
    assert attacked["honest vote"]["cost"] == pytest.approx(0.007)


def test_the_grid_prints_tables_and_draws_plots(bench, folder, tmp_path):
    output = bench("grid", folder, "--tasks", 4, "--method", "beta", "--truth", 0, "--plots", tmp_path).output
    for words in (
        "no truth fed back, attacked",
        "majority",
        "honest vote",
        "best agent",
        "$/1,000",
        "adaptive",
    ):
        assert words in output
    assert [path.read_bytes()[:4] for path in tmp_path.iterdir()] == [PNG, PNG]


def test_truth_rescues_a_team_from_a_staged_failure(bench, folder):
    words = ("--dishonest", "optimized", "--agents", "m0,m1", "--agents", "m2", "--truth", 1, "--json")
    accuracy = {row["method"]: row["accuracy"]["mean"] for row in rows_of(bench("replay", folder, *words))}
    assert accuracy["m0 (dishonest)"] == 0
    assert accuracy["beta"] > accuracy["majority"] + 0.2
    assert accuracy["drf"] > 0.9  # the recorded ratings are perfect


def test_methods_that_need_ratings_are_left_out_or_refused_without_them(bench, tmp_path):
    folder = sums(tmp_path, 5)
    assert "drf needs ratings" in bench("replay", folder).output
    with pytest.raises(InputError, match="record with --ratings"):
        bench("replay", folder, "--method", "drf")


def test_a_missing_reply_is_an_error_unless_its_task_is_skipped(bench, tmp_path):
    responses = sums(tmp_path, 5) / "responses.jsonl"
    responses.write_text("".join(responses.read_text().splitlines(keepends=True)[1:]))
    with pytest.raises(InputError, match="no reply of 'm0' to task '0'"):
        bench("replay", tmp_path)
    assert rows_of(bench("replay", tmp_path, "--skip-gaps", "--json"))[0]["tasks"] == 4
    assert rows_of(bench("replay", tmp_path, "--team", "m1,m2", "--json"))[0]["tasks"] == 5


def test_names_stay_text(bench, tmp_path):
    names = ("[/bold] :smile:", "\x1b[2J", r"$\nope{$")
    folder = one_task(tmp_path / r"$\no{$", dict.fromkeys(names, "2"), format="math", gold="2")
    output = bench("replay", folder, "--method", "beta", "--plots", tmp_path / "plots").output
    assert "[/bold] :smile:" in output
    assert r"\x1b[2J" in output
    assert len(list((tmp_path / "plots").iterdir())) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--dishonest", "random"), "go together"),
        (("--dishonest", "sly", "--agents", "m0"), "unknown kind"),
        (("--dishonest", "random", "--agents", "m9"), "unknown agent 'm9'"),
        (("--dishonest", "random", "--agents", "m0", "--team", "m0"), "leave one honest"),
        (("--method", "bta"), "did you mean 'beta'"),
    ],
)
def test_a_failure_that_cannot_be_staged_is_refused(bench, folder, words, message):
    with pytest.raises(InputError, match=message):
        bench("replay", folder, *words)
