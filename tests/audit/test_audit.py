"""From stored rows to the finished file."""

import csv
import json
from statistics import fmean

import pytest
from openpyxl import load_workbook

from tests.support.batches import query
from tests.support.cli import weighin, write_rows
from tests.support.labelling import SKILLS, is_right, labelled_rows, truth_of
from weighin import InputError, Team


def filled(rows=600, **settings):
    team = Team(**settings)
    for row in labelled_rows(range(rows)):
        team.decide(row)
    return team


def label(team, rows, truth=truth_of):
    for row in rows:
        team.feedback(row["ref"], truth(row["id"]))


def test_a_labelled_sample_proves_a_threshold_that_the_export_keeps_to(store):
    with filled(store=store) as team:
        sample = team.audit(sample=200, seed=1)
        assert len({row["ref"] for row in sample}) == 200
        assert {*sample[0]} == {"ref", "id", "prompt", "options", "truth"} and sample[0]["truth"] == ""
        label(team, sample)
        found, rows = team.audit(max_error=0.1), team.export(max_error=0.1)
    assert (found["reachable"], found["labels"], found["taught"], found["confidence"]) == (
        True,
        200,
        40,
        0.95,
    )
    accepted = [row for row in rows if row["source"] == "team"]
    assert found["coverage"] == len(accepted) / 400 > 0.5
    assert 1 - fmean(map(is_right, accepted)) <= found["error_bound"] <= 0.1
    assert min(row["confidence"] for row in accepted) >= found["threshold"]
    assert all(r["suggestion"]["confidence"] < found["threshold"] for r in rows if r["source"] == "pending")
    assert [row["id"] for row in rows] == [str(n) for n in range(600)]
    for agent in found["agents"]:
        assert agent["accuracy"]["low"] - 0.02 < SKILLS[agent["name"]] < agent["accuracy"]["high"] + 0.02
    assert 0.2 < found["agreement"] < 0.4
    assert {(each["truth"], each["answer"]) for each in found["confusions"]} <= {("yes", "no"), ("no", "yes")}


def test_only_the_lessons_shape_the_decisions():
    def answers(truth_of_lessons, truth_of_tests):
        with filled(300) as team:
            sample = team.audit(sample=150, seed=1)
            label(team, sample[:30], truth_of_lessons)
            label(team, sample[30:], truth_of_tests)
            rows = team.export(max_error=0.999)
        return [
            row["suggestion"] or {"answer": row["answer"], "confidence": row["confidence"]} for row in rows
        ]

    def opposite(id):
        return truth_of(int(id) + 1)

    honest = answers(truth_of, truth_of)
    assert answers(truth_of, opposite) == honest
    assert answers(opposite, truth_of) != honest


def test_labels_of_doubtful_rows_prove_nothing_and_do_not_skew_the_accuracy():
    with filled(method="majority") as team:
        rows = team.export()
        accuracy = fmean(map(is_right, rows))
        label(team, sorted(rows, key=lambda row: row["confidence"])[:150])
        found = team.audit(max_error=0.5)
        assert (found["reachable"], found["labels"], found["team"]["accuracy"]) == (False, 0, None)
        assert {row["source"] for row in team.export(max_error=0.5)} == {"person", "pending"}
        label(team, team.audit(sample=100, seed=0))
        found = team.audit(max_error=0.5)
    assert (found["labels"], found["taught"]) == (100, 0)
    assert found["team"]["accuracy"]["low"] < accuracy < found["team"]["accuracy"]["high"]


def test_a_drawn_row_is_wrong_until_it_is_labelled_and_is_drawn_again_first():
    with filled(method="majority") as team:
        sample = team.audit(sample=100, seed=0)
        assert team.audit(sample=100) == sample
        label(team, sample[:70])
        found = team.audit(max_error=0.15)
        assert (found["reachable"], found["missing"], found["outlook"][0]["more_labels"]) == (False, 30, 30)
        assert team.audit(sample=30) == sample[70:]
        label(team, sample[70:])
        assert team.audit(max_error=0.15)["reachable"]
        team.feedback(sample[0]["ref"], retract=True)
        assert team.audit(max_error=0.15)["missing"] == 1


def test_skipped_rows_stay_pending_and_a_thumb_cannot_mean_two_answers():
    with filled() as team:
        sample = team.audit(sample=200, seed=1)
        label(team, sample[10:-1])
        rows = {row["ref"]: row for row in team.export(max_error=0.2)}
        assert {rows[row["ref"]]["source"] for row in [*sample[:10], sample[-1]]} == {"pending"}
        assert (
            team.audit(max_error=0.2)["accepted"] == sum(row["source"] == "team" for row in rows.values()) > 0
        )
        changed = next(
            row for row in team.export() if rows[row["ref"]]["answer"] not in (None, row["answer"])
        )
        with pytest.raises(InputError, match="give the truth"):
            team.feedback(changed["ref"], correct=True)


def test_a_batchs_audit_outlasts_a_loose_question_and_goes_with_its_rows():
    with Team([lambda prompt: "4"]) as team:
        team.run([f"What is {n} + {4 - n}?" for n in range(60)], batch="ann's")
        label(team, team.audit(sample=20), lambda id: "4")
        team.ask("What is 2 * 2?")
        assert [row["source"] for row in team.export(max_error=0.3)].count("team") == 40
        team.forget(before="2999-01-01")
        assert "ann" not in str(team.audit(max_error=0.3))


def test_a_larger_sample_costs_confidence_and_takes_no_guarantee_away():
    with filled(method="majority") as team:
        label(team, first := team.audit(sample=60, seed=0))
        loose, strict = team.audit(max_error=0.25), team.audit(max_error=0.05)
        assert loose["reachable"] and not strict["reachable"] and strict["error_bound"] > 0.05
        more = team.audit(sample=300)
        assert not {row["ref"] for row in first} & {row["ref"] for row in more}
        assert team.audit(max_error=0.25)["threshold"] == loose["threshold"]
        label(team, more)
        found = team.audit(max_error=0.05)
    assert (found["reachable"], found["confidence"]) == (True, 0.925)
    assert "92.5%" in found["notes"][0]


def test_a_small_flawless_sample_says_how_many_more_labels_would_do():
    with Team() as team:
        for row in labelled_rows(range(400), {"a": 1, "b": 1}):
            team.decide(row)
        label(team, team.audit(sample=20))
        found = team.audit(max_error=0.05)
        assert not found["reachable"] and found["outlook"][-1]["coverage"] == 1
        label(team, team.audit(sample=found["outlook"][-1]["more_labels"] + 50))
        assert team.audit(max_error=0.05)["coverage"] == 1


def test_a_limit_out_of_reach_says_which_rows_its_bound_is_about():
    with filled(240) as team:
        label(team, team.audit(sample=80, seed=1))
        tight, loose = team.audit(max_error=0.01), team.audit(max_error=0.3)
    [note] = tight["notes"]
    assert f"takes in 100% of the rows, and {tight['curve'][-1]['error_bound']:.1%} of those" in note
    assert loose["reachable"] and not loose["notes"]


def test_later_rows_stay_pending_until_a_restart_and_erased_ones_leave(tmp_path):
    with filled(200, store=(store := str(tmp_path / "weighin.db"))) as team:
        label(team, sample := team.audit(sample=80, seed=0))
        for row in labelled_rows(range(200, 300)):
            team.decide(row)
        assert {row["source"] for row in team.export(max_error=0.3)[200:]} == {"pending"}
        assert "100 of the rows" in team.audit(max_error=0.3)["notes"][-1]
        team.forget(sample[0]["ref"])
        assert query(store, "SELECT COUNT(*) FROM audit_rows") == [(199,)]
        label(team, team.audit(sample=80, restart=True, seed=0))
        assert "team" in {row["source"] for row in team.export(max_error=0.3)[200:]}
        assert team.audit(max_error=0.3)["labels"] == 80


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"max_error": 5}, "such as 0.05"),
        ({"sample": 0}, "from 1 up"),
        ({"sample": 5, "max_error": 0.1}, "or max_error"),
        ({"sample": 5, "batch": "x"}, "no batch has a name"),
    ],
)
def test_a_bad_request_names_its_fix(arguments, problem):
    with filled(3) as team, pytest.raises(InputError, match=problem):
        team.audit(**arguments)


def test_the_commands_write_files_that_a_spreadsheet_opens(tmp_path):
    notes = ["=1+1", "007", "Zoë\x07", "12"]
    rows = [row | {"note": notes[n % 4]} for n, row in enumerate(labelled_rows(range(200)))]
    write_rows(tmp_path / "rows.jsonl", rows)

    def run(*arguments):
        result = weighin(*arguments, "--store", "s.db", cwd=tmp_path)
        assert result.code == 0, result.err
        return result

    run("decide", "rows.jsonl", "--batch", "one")
    run("audit", "--sample", "80", "--seed", "0", "--output", "sample.csv")
    with (tmp_path / "sample.csv").open(encoding="utf-8-sig", newline="") as file:
        sample = [{"ref": row["ref"], "truth": truth_of(row["id"])} for row in csv.DictReader(file)]
    filled_in = write_rows(tmp_path / "labels.jsonl", sample)
    refused = weighin("audit", "--sample", "5", "--output", filled_in, "--store", "s.db", cwd=tmp_path)
    assert refused.code == 2 and "not fed back" in refused.err
    run("feedback", "--file", filled_in)
    report = run("audit", "--max-error", "0.2", "--plot", "curve.png", "--output", "report.json")
    assert "With 95% certainty, at most 20%" in report.out and "alpha" in report.out
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads((tmp_path / "report.json").read_text())["labels"] == 80

    run("export", "--max-error", "0.2", "--batch", "one", "--output", "done.xlsx")
    header, *cells = load_workbook(tmp_path / "done.xlsx").active.iter_rows()
    column = [cell.value for cell in header].index("note")
    shown = [(row[column].value, row[column].data_type) for row in cells[:4]]
    assert shown == [("=1+1", "s"), ("007", "s"), ("Zoë\\x07", "s"), (12, "n")]
    run("export", "--output", "done.csv")
    assert (tmp_path / "done.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")

    again = run("decide", "rows.jsonl", "--batch", "one", "--json")
    assert sum(row["source"] == "person" and is_right(row) for row in again.rows) == 80
    assert "Accuracy" not in again.err and "80 have feedback from a person" in again.err
    assert "agreement alone; the rows were decided before their feedback" in again.err
    now = {each["name"]: each["reputation"] for each in run("agents", "--json").rows}
    assert all(f"{name}  reputation {each:.2f}" in again.err for name, each in now.items())
    assert "draw 2 of one sample" in run("audit", "--sample", "5").err
