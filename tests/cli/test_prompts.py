"""What the models are told, and the files that used to go wrong in silence."""

import json
import shlex
import subprocess
import sys

import pytest
from openpyxl import Workbook

from tests.support.cli import COMMAND, weighin, write_config, write_rows
from tests.support.provider import FakeProvider
from weighin import Team

TONES = "--choice", "glad", "--choice", "sad"


@pytest.fixture
def provider(tmp_path):
    with FakeProvider("Answer: A") as provider:
        write_config(tmp_path, provider.url, names="a")
        (tmp_path / "rows.csv").write_text("id,review\n1,Lovely\n2,Broken\n")
        (tmp_path / "prompt.txt").write_text("The tone of: {review}\n")
        yield provider


def sent(provider):
    return [
        [(each["role"], each["content"]) for each in request.body["messages"]]
        for request in provider.requests
    ]


def test_a_dry_run_shows_the_very_prompt_that_is_sent(tmp_path, provider):
    (tmp_path / "shots.csv").write_text("review,label\nAwful,sad\n")
    (tmp_path / "guide.md").write_text("Be strict.")
    run = "run", "rows.csv", "--prompt-file", "prompt.txt", *TONES, "--limit", "1"
    run += "--system", "guide.md", "--examples", "shots.csv", "--describe", "sad=Any complaint"
    shown = weighin(*run, "--dry-run", cwd=tmp_path).out
    assert not provider.requests
    weighin(*run, cwd=tmp_path)
    [(system, example, reply, question)] = sent(provider)
    assert (system, reply) == (("system", "Be strict."), ("assistant", "Answer: B"))
    assert example[1].startswith("The tone of: Awful\nA. glad") and "- sad: Any complaint" in question[1]
    assert all(text in shown for _, text in (system, example, reply, question))


@pytest.mark.parametrize(
    "change", [("--system", "Be kind."), ("--describe", "sad=Tears"), ("--prompt", "The mood of: {review}")]
)
def test_a_changed_guideline_asks_again_and_each_row_is_still_exported_once(tmp_path, provider, change):
    run = "run", "rows.csv", "--prompt", "The tone of: {review}", *TONES
    for flags in ((), change, change):
        latest = weighin(*run, *flags, "--json", cwd=tmp_path).rows
    assert len(provider.requests) == 4
    assert [row["ref"] for row in weighin("export", "--json", cwd=tmp_path).rows] == [
        row["ref"] for row in latest
    ]


def test_a_row_of_two_methods_stays_one_when_its_other_columns_change(tmp_path, provider):
    run = "run", "rows.csv", "--prompt", "The tone of: {review}", *TONES
    for method in ("majority", "beta"):
        weighin(*run, "--method", method, cwd=tmp_path)
    (tmp_path / "rows.csv").write_text("id,review,seen\n1,Lovely,yes\n2,Broken,no\n")
    weighin(*run, "--method", "beta", cwd=tmp_path)
    assert (len(provider.requests), len(weighin("export", "--json", cwd=tmp_path).rows)) == (4, 2)


def test_a_bad_example_is_named_once(tmp_path, provider):
    (tmp_path / "shots.csv").write_text("review,truth\nAwful,angry\n")
    result = weighin(
        "run", "rows.csv", "--prompt", "{review}", *TONES, "--examples", "shots.csv", cwd=tmp_path
    )
    assert (result.code, result.err.count("shots.csv, line 2: truth 'angry'")) == (2, 1)


def test_a_new_threshold_is_free_and_holds_for_the_export(tmp_path):
    with FakeProvider(lambda body: "Answer: B" if body["model"] == "c" else "Answer: A") as provider:
        write_config(tmp_path, provider.url)
        write_rows(tmp_path / "rows.jsonl", [{"prompt": "Tone?", "choices": ["glad", "sad"]}])
        for threshold, answer in ((0.9, None), (0.5, "A"), (0.8, None), (0, "A")):
            [row] = weighin("run", "rows.jsonl", "--min-confidence", threshold, "--json", cwd=tmp_path).rows
            assert (row["answer"], len(row["notes"])) == (answer, answer is None)
            assert weighin("export", "--json", cwd=tmp_path).rows[0]["final"] == answer
        assert len(provider.requests) == 3


@pytest.mark.parametrize("template", ["prompt.txt", "missing.txt", "The tone of the review"])
def test_a_template_without_a_column_is_not_paid_for(tmp_path, provider, template):
    result = weighin("run", "rows.csv", "--prompt", template, cwd=tmp_path)
    assert result.code and "--prompt-file" in result.err and not provider.requests


def test_a_dry_run_catches_a_truth_that_is_no_option_and_a_missing_key(tmp_path, provider):
    write_config(tmp_path, provider.url, names="a", agent='api_key_env = "NO_SUCH_KEY"')
    (tmp_path / "rows.csv").write_text("prompt,truth\nLovely,glad\nBroken,angry\n")
    result = weighin("run", "rows.csv", *TONES, "--dry-run", cwd=tmp_path)
    assert (
        result.code == 1 and "line 3: truth would not be used" in result.err and "NO_SUCH_KEY" in result.err
    )


def test_a_chat_is_sent_whole(tmp_path, provider):
    chat = [("system", "Be brief."), ("user", "Hi"), ("assistant", "Hello"), ("user", "My tone?")]
    messages = [{"role": role, "content": text} for role, text in chat]
    write_rows(tmp_path / "chats.jsonl", [{"messages": messages}, {"messages": messages[:3]}])
    result = weighin("run", "chats.jsonl", *TONES, "--system", "Be strict.", cwd=tmp_path)
    [asked] = sent(provider)
    assert asked[:3] == [("system", "Be strict.\n\nBe brief."), *chat[1:3]] and "A. glad" in asked[3][1]
    assert "line 2: messages end with the assistant's turn" in result.err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whose a pipe is")
def test_piped_text_joins_the_question_but_a_loops_input_is_left(tmp_path, provider):
    def shell(script):
        script = script.replace("weighin", shlex.join(COMMAND))
        return subprocess.run(
            ["sh", "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
        ).stderr

    shell("cat prompt.txt | timeout 100 weighin ask 'Review this'")
    assert "--attach -" in shell("printf 'Why\\nHow\\n' | while read word; do weighin ask $word; done")
    assert [chat[0][1] for chat in sent(provider)] == ["Review this\n\nThe tone of: {review}", "Why", "How"]


def test_alternatives_are_options_and_unseen_columns_are_named(tmp_path, provider):
    (tmp_path / "quiz.csv").write_text("question,alternatives,passage\nWhich?,Oslo|Bern,Some text\n")
    result = weighin("run", "quiz.csv", cwd=tmp_path)
    assert "B. Bern" in sent(provider)[0][0][1] and "will not see passage" in result.err


def test_a_workbooks_errors_totals_and_comments_do_not_vote(tmp_path):
    book = Workbook()
    for row in [
        ["id", "x", "y", "Comment"],
        ["a", 4, "#DIV/0!", "5"],
        ["b", 6, 6, "checked"],
        ["Total", 10, 6],
    ]:
        book.active.append(row)
    book.save(tmp_path / "votes.xlsx")
    result = weighin("decide", "votes.xlsx", "--json", cwd=tmp_path)
    votes = [[vote["answer"] for vote in row["agents"]] for row in result.rows]
    assert (result.code, votes) == (0, [["4", None], ["6", "6"]])
    assert "#DIV/0!" in result.rows[0]["agents"][1]["error"]
    assert "line 4: passed over as a row of totals" in result.err and "agents: Comment" in result.err


def test_a_file_without_a_header_is_given_one(tmp_path, provider):
    (tmp_path / "bare.csv").write_text("1;Lovely, really\n2;Broken\n")
    assert "--columns" in weighin("run", "bare.csv", cwd=tmp_path).err
    rows = weighin("run", "bare.csv", "--columns", "id,prompt", *TONES, "--json", cwd=tmp_path).rows
    assert [row["id"] for row in rows] == ["1", "2"]
    assert any(chat[0][1].startswith("Lovely, really") for chat in sent(provider))


RUN = "run", "rows.csv", "--prompt-file", "prompt.txt"


def finals(result):
    return [(row["final"], row["source"]) for row in map(json.loads, result.out.splitlines())]


@pytest.mark.parametrize("flags", [("--scale", "1-5"), ("--format", "pair"), ("--vote-on", "tone")])
def test_a_dry_run_takes_every_kind_of_judge(tmp_path, provider, flags):
    write_config(tmp_path, provider.url, names="abc")
    (tmp_path / "rows.csv").write_text("review,response_a,response_b\nLovely,Thanks,Go away\n")
    assert "1 row to ask" in weighin(*RUN, *flags, "--method", "auto", "--dry-run", cwd=tmp_path).out


def test_going_back_to_a_guideline_brings_its_answers_back(tmp_path):
    with FakeProvider(lambda body: "B" if "gloomy" in body["messages"][0]["content"] else "A") as provider:
        write_config(tmp_path, provider.url, names="a")
        (tmp_path / "rows.csv").write_text("id,prompt\n1,Lovely\n2,Broken\n")
        for system, answer in [("Be fair.", "A"), ("Be gloomy.", "B")] * 2:
            weighin("run", "rows.csv", *TONES, "--system", system, cwd=tmp_path)
            assert finals(weighin("export", "--json", cwd=tmp_path)) == [(answer, "team")] * 2
        assert len(provider.requests) == 4


def test_a_correction_outlives_its_guideline(tmp_path, provider):
    weighin(*RUN, *TONES, cwd=tmp_path)
    weighin("feedback", "2", "--truth", "sad", cwd=tmp_path)
    for _ in ("asked", "resumed"):
        again = weighin(*RUN, *TONES, "--system", "Be kind.", "--json", cwd=tmp_path)
        assert finals(again) == [("A", "team"), ("B", "person")]


def test_an_export_says_when_other_options_have_doubled_its_rows(tmp_path, provider):
    weighin(*RUN, *TONES, cwd=tmp_path)
    assert "repeat" not in weighin("export", cwd=tmp_path).err
    weighin(*RUN, *TONES, "--choice", "flat", cwd=tmp_path)
    assert "2 of the rows repeat" in weighin("export", cwd=tmp_path).err


def test_neither_an_input_nor_truths_are_overwritten(tmp_path, provider):
    weighin(*RUN, *TONES, "-o", "out.csv", cwd=tmp_path)
    assert "is the input" in weighin("export", "-o", "rows.csv", cwd=tmp_path).err
    header, *rows = (out := tmp_path / "out.csv").read_text().splitlines()
    out.write_text(filled := "\n".join([f"{header},Truth", *(f"{row},sad" for row in rows)]))
    assert "not fed back" in weighin(*RUN, *TONES, "-o", "out.csv", cwd=tmp_path).err
    assert out.read_text() == filled


def test_candidates_that_are_not_sent_are_named(caplog):
    with Team([lambda prompt: "A"]) as team:
        team.run([{"prompt": "Which?", "candidates": ["x", "y"], "format": "pair"}])
        assert not caplog.text
        team.run([{"prompt": "Which?", "candidates": ["x", "y"]}])
    assert '"format": "pair"' in caplog.text
