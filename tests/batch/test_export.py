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
        rows[4]["prompt"] = "44 is it?"
    with Team([echo], store=store, method="beta") as team:
        team.run(rows, batch="sums")
        exported = team.export(batch="sums")
        assert [row["final"] for row in exported] == ["0", "1", "2", "3", "4", "44", "5"]
        assert [row["tag"] for row in exported[:5]] == [row["tag"] for row in rows[:5]]
        assert len(team.export()) == 8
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


def test_a_correction_and_a_good_answer_outlast_runs_by_other_methods(store):
    rows = [{"prompt": "1 is it?", "format": "math", "truth": "1"}, {"prompt": "2 is it?", "format": "math"}]
    with Team([echo], store=store, method="majority") as team:
        team.feedback(team.run(rows)[0].ref, "7")
    with Team([echo], store=store, method="beta") as team:
        team.run(rows)
    with Team([lambda prompt: None], store=store, method="drf") as team:
        team.run(rows)
        assert [(row["final"], row["method"]) for row in team.export()] == [("7", "majority"), ("2", "beta")]


def test_files_that_share_rows_lose_none(tmp_path):
    for name, second in (("a", "dog"), ("b", "eel")):
        (tmp_path / f"{name}.csv").write_text(
            f"id,x,y\n1,cat,cat\n2,{second},{second}\n3,{second},{second}\n"
        )
        weighin("decide", f"{name}.csv", "--store", "s.db", cwd=tmp_path)
    assert [row["final"] for row in Team(store=tmp_path / "s.db").export()] == [
        "cat",
        "eel",
        "eel",
        "dog",
        "dog",
    ]


def test_a_fed_back_file_finds_its_own_rows_and_undoes_no_correction(tmp_path):
    def final():
        return [row["final"] for row in Team(store=tmp_path / "s.db").export()]

    def command(*words):
        return weighin(*words, "--store", "s.db", cwd=tmp_path)

    (tmp_path / "a.csv").write_text("id,x,y,truth\n1,cat,cat,cat\n")
    command("decide", "a.csv", "-o", "first.csv")
    command("decide", "first.csv", "--agent", "x", "--prompt", "Again {y}?", "-o", "second.csv")
    (tmp_path / "fixed.csv").write_text(
        (tmp_path / "second.csv").read_text().replace("cat,cat,cat", "cat,cat,dog")
    )
    command("feedback", "--file", "fixed.csv")
    assert final() == ["cat", "dog"]
    command("export", "-o", "all.jsonl")
    command("feedback", "--file", "all.jsonl")
    assert final() == ["cat", "dog"]
    (tmp_path / "ids.csv").write_text(f"id,ref,truth\n1,ref_{'0' * 24},eel\n1,,fox\n")
    done = command("feedback", "--file", "ids.csv")
    assert (done.code, final()) == (1, ["cat", "fox"])
    assert "line 2: no decision" in done.err and "name several rows" in done.err


def test_columns_that_json_cannot_hold_do_not_fail_their_row():
    class Mute:
        def __str__(self):
            raise RuntimeError

    loop = []
    loop += [loop, loop]
    team = Team([echo])
    team.run([{"prompt": "1?", "user": float("nan"), "metadata": loop, "odd": [Mute(), 10**5000]}])
    [row] = team.export()
    assert (row["user"], row["metadata"], row["odd"]) == (None, ["...", "..."], ["<Mute>", "<int>"])
