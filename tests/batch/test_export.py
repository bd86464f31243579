import csv

import pytest

from tests.support.cli import weighin
from tests.support.stores import SPLIT
from weighin import InputError, Team


def echo(prompt):
    return f"Answer: {prompt.split()[0]}"


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_from_two_files_numbered_alike_to_one_finished_file(tmp_path):
    (tmp_path / "a.csv").write_text(
        "id,prompt,ref,x,y,z\n1,Sky?,r1,blue,blue,blue\n2,Blood?,r2,red,blue,blue\n"
    )
    (tmp_path / "b.csv").write_text("id,prompt,shop,x,y,z\n1,Rose?,=1+1,red,red,blue\n")
    flags = [
        "--store",
        "s.db",
        "--method",
        "majority",
        "--min-confidence",
        0.9,
        "--choice",
        "red",
        "--choice",
        "blue",
    ]
    for name in "ab":
        agents = [flag for agent in "xyz" for flag in ("--agent", agent)]
        weighin("decide", f"{name}.csv", *flags, *agents, "-o", f"{name}-out.csv", cwd=tmp_path)
    corrected = [
        row | {"truth": truth} for row, truth in zip(table(tmp_path / "a-out.csv"), ["red", ""], strict=True)
    ]
    with (tmp_path / "fixed.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, corrected[0])
        writer.writeheader()
        writer.writerows(corrected)
    assert weighin("feedback", "--file", "fixed.csv", "--store", "s.db", cwd=tmp_path).code == 0

    done = weighin("export", "--store", "s.db", "-o", "all.csv", cwd=tmp_path)
    assert "3 rows: 1 from a person, 0 from the team, 2 pending" in done.err
    shown = ["prompt", "ref", "shop", "answer", "suggestion", "final", "final_choice", "source"]
    assert [[row[name] for name in shown] for row in table(tmp_path / "all.csv")] == [
        ["Sky?", "r1", "", "B", "", "A", "red", "person"],
        ["Blood?", "r2", "", "", "B", "", "", "pending"],
        ["Rose?", "", "'=1+1", "", "A", "", "", "pending"],
    ]
    assert (
        weighin("export", "--store", "s.db", "--json", cwd=tmp_path).rows
        == Team(store=tmp_path / "s.db").export()
    )


def test_rows_come_once_and_in_the_order_of_their_latest_run(store):
    rows = [
        {"id": n, "prompt": f"{n} is it?", "format": "math", "tag": ["\0", f"{n} is it?"]} for n in range(6)
    ]
    with Team([echo], store=store, method="majority") as team:
        team.run(rows[::-1], batch="sums")
        team.ask("9 alone?")
        team.run(rows, batch="sums")
        rows[3]["prompt"] = "33 is it?"
        team.run(rows, batch="sums")
        rows[4]["prompt"] = "44 is it?"
    with Team([echo], store=store, method="beta") as team:
        team.run(rows, batch="sums")
        exported = team.export(batch="sums")
        assert [row["final"] for row in exported] == ["0", "1", "2", "33", "44", "5"]
        assert [row["tag"] for row in exported] == [row["tag"] for row in rows]
        assert len(team.export()) == 7
        with pytest.raises(InputError, match="did you mean 'sums'"):
            team.export(batch="sum")


@pytest.mark.parametrize(
    ("asked", "reply", "truth", "final"),
    [
        ({"choices": ["Oslo", "Bern"]}, "Oslo", "bern", "B"),
        ({"choices": ["joy", "grief", "fear"], "format": "labels"}, "fear", "joy; grief", ["grief", "joy"]),
        ({"choices": ["joy", "grief", "fear"], "format": "labels"}, "fear", "none", []),
        ({"format": "math"}, "3", 1340, "1340"),
        ({"schema": {"type": "object"}}, '{"n": 1}', '{"n": 2}', {"n": 2}),
        ({"format": "text"}, "It is in Oslo, I would say", "Oslo", "Oslo"),
    ],
)
def test_a_final_answer_has_the_shape_of_an_answer(asked, reply, truth, final):
    team = Team()
    team.decide("Which?", {"a": reply}, truth=truth, **asked)
    assert [(row["final"], row["source"]) for row in team.export()] == [(final, "person")]


def test_thumbs_settle_a_row_or_reopen_it():
    team = Team()
    for correct in (True, False):
        team.feedback(team.decide("q", SPLIT).ref, correct=correct)
    assert [(row["final"], row["source"]) for row in team.export()] == [("red", "person"), (None, "pending")]
