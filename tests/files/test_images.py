import json
from base64 import b64encode

import pytest

from tests.support.cli import weighin, write_rows
from tests.support.provider import FakeProvider, failure
from weighin import Agent, Team
from weighin.core import InputError, Message
from weighin.core.chat import Attachment, Text
from weighin.core.images import has_images, images_of
from weighin.engine import images
from weighin.engine.briefing import briefed
from weighin.engine.question import last_question, question_from_row, with_chat
from weighin.files.tasks import Reading, read_rows
from weighin.formats.pair import in_reverse
from weighin.formats.prompting import answer_prompt

PNG, GIF = b"\x89PNG\r\n\x1a\nxx", b"GIF89a"
PNG_URL = f"data:image/png;base64,{b64encode(PNG).decode()}"
GIF_URL = f"data:image/gif;base64,{b64encode(GIF).decode()}"
WEB = "https://example.org/w_1,h_2/photo?id=3"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for name, content in {"a, b.png": PNG, "in/c.GIF": GIF, "fake.png": b"text"}.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def task_of(value, folder=None, **row):
    return question_from_row({"prompt": "Which?", "images": value, **row}, folder=folder).task


def urls(task):
    return [image.data["image_url"]["url"] for image in images_of(task)]


def test_every_kind_goes_on_the_question_with_its_instruction(folder):
    mislabelled = PNG_URL.replace("png", "jpeg").rstrip("=")
    given = [PNG, "in/c.GIF", folder / "a, b.png", mislabelled, WEB, Attachment.image(WEB).data]
    task = task_of(given, folder, choices=["cat", "dog"])
    assert urls(task) == [PNG_URL, GIF_URL, PNG_URL, PNG_URL, WEB, WEB]
    assert [message.text for message in task.messages] == [answer_prompt(task)]


@pytest.mark.parametrize("value", [3, "3", "none", "", [], ["a cat"], {"n": 2}, float("nan"), b"raw"])
def test_a_users_own_column_is_left_alone(value, folder):
    assert task_of(value, folder) == task_of(None)


def test_given_answers_need_no_images():
    row = {"prompt": "Which?", "images": ["gone.png"], "answers": {"a": "4"}}
    assert not has_images(question_from_row(row, answered=True).task)


def test_no_file_is_read_without_a_folder(folder):
    for name in ("a, b.png", "gone.png"):
        with pytest.raises(InputError, match="no file is read here"):
            task_of(str(folder / name))


@pytest.mark.parametrize(
    "value, cause",
    [
        ("gone.png", "image 1: cannot read 'gone.png': No such file"),
        ("fake.png", "not a PNG, JPEG"),
        ("a\0.png", "cannot read"),
        ([PNG, "in"], "image 2: cannot read 'in': it is not a file"),
        ([PNG, 3], "3 is no image"),
        ("data:image/png;base64,!!", "not valid base64"),
        (PNG + bytes(2000), "scale it down"),
        ([PNG + bytes(900)] * 3, "in all"),
        ([WEB] * 101, "at most 100"),
    ],
)
def test_a_bad_image_is_named(folder, monkeypatch, value, cause):
    monkeypatch.setattr(images, "MAX_IMAGE_BYTES", 1000)
    monkeypatch.setattr(images, "MAX_BYTES_IN_ALL", 2000)
    with pytest.raises(InputError, match=cause):
        task_of(value, folder)


@pytest.mark.parametrize(
    "cell, found",
    [
        ("a, b.png", [PNG_URL]),
        ("a, b.png, in\\c.GIF", [PNG_URL, GIF_URL]),
        (f"{PNG_URL}; {WEB}|in/c.GIF", [PNG_URL, WEB, GIF_URL]),
        ("['in/c.GIF', 'a, b.png']", [GIF_URL, PNG_URL]),
        ("", []),
        ("2", []),
    ],
)
def test_a_tables_paths_start_at_the_table(folder, cell, found):
    (folder / "rows.csv").write_text(f'prompt,Images\nWhich?,"{cell}"\n')
    (row,) = read_rows(folder / "rows.csv", Reading())
    assert urls(question_from_row(row.row).task) == found
    assert ("Images" in row.layout.unread) == (cell == "2") and "Images" not in row.layout.used


def test_rows_with_images_may_share_a_prompt(folder):
    (folder / "rows.jsonl").write_text(json.dumps({"images": ["in/c.GIF"]}))
    (row,) = read_rows(folder / "rows.jsonl", Reading(template="Is it a cat?"))
    assert urls(question_from_row(row.row).task) == [GIF_URL]


def test_a_batch_asks_again_only_where_the_image_changed(tmp_path):
    seen = []

    def look(messages):
        seen.append(messages[-1]["content"][0]["image_url"]["url"])
        return "Answer: 4"

    with Team([look], store=tmp_path / "store.db") as team:
        for image in (PNG, GIF, PNG):
            team.run([{"prompt": "How many?", "images": image}])
    assert seen == [PNG_URL, GIF_URL]


def test_an_instruction_keeps_a_chats_images_in_place():
    parts = Text("Left: "), Attachment.image(PNG_URL), Text("Right: "), Attachment.image(GIF_URL)
    task = question_from_row({"messages": [Message.of("user", *parts)], "choices": ["cat", "dog"]}).task
    assert task.messages[0].text == answer_prompt(task) and urls(task) == [PNG_URL, GIF_URL]
    assert task.messages[0].parts[:4] == parts


def test_a_turn_may_hold_only_an_image():
    chat = [Message.user("Hi"), Message.assistant("Hello"), Message.of("user", Attachment.image(PNG_URL))]
    task = question_from_row({"prompt": last_question(chat).text}).task
    assert with_chat(task, chat, instructed=False).messages == tuple(chat)
    asked = question_from_row({"messages": chat, "choices": ["cat", "dog"]}).task.messages
    assert asked[0].text == "Hi" and "dog" in asked[2].text and asked[2].images


def test_a_pair_keeps_its_image_in_both_orders():
    reverse = in_reverse(task_of(PNG, format="pair", candidates=["a cat", "a dog"]))
    assert urls(reverse) == [PNG_URL] and reverse.messages[0].text == answer_prompt(reverse)


def test_an_example_shows_its_image():
    task = briefed(task_of(None), "Be brief.", [{"prompt": "Which?", "images": GIF, "truth": "cat"}])
    assert has_images(task) and not images_of(task) and task.briefing[1].images


def blind(prompt):
    return "Answer: 4"


def sighted(messages):
    return f"Answer: {4 + isinstance(messages[-1]['content'], list)}"


@pytest.mark.parametrize(
    "agent, value, why",
    [
        (sighted, "p/17.jpg", "names no file"),
        (sighted, ["17.jpg", WEB], "names no file"),
        (sighted, ["a\0/b.png", "x" * 300 + ".png", "~nobody-at-all/a.png", 3], "names no file"),
        (sighted, ["17.jpg"] * 101, "names no file"),
        (blind, WEB, "can see images"),
        (blind, [PNG, "gone.png"], "can see images"),
        (Agent(sighted, vision=False), WEB, "can see images"),
    ],
)
def test_a_batch_leaves_images_that_cannot_be_meant(tmp_path, monkeypatch, caplog, agent, value, why):
    monkeypatch.chdir(tmp_path)
    rows = [{"prompt": "2 + 2?"}, {"prompt": "1 + 3?"}]
    with Team([agent], store=tmp_path / "store.db") as team:
        decisions = team.run([row | {"images": value} for row in rows])
        assert [each.answer for each in decisions] == ["4", "4"]
        assert [each.ref for each in team.run(rows)] == [each.ref for each in decisions]
        with pytest.raises(InputError):
            team.ask("2 + 2?", images=value)
    (warning,) = caplog.messages
    assert "`images` was not sent" in warning and why in warning


@pytest.mark.parametrize("value", ["in/gone.png", ["no/gone.png", "in/c.GIF"], ["no/gone.png", PNG_URL]])
def test_a_missing_file_among_real_ones_is_an_error(folder, monkeypatch, value):
    monkeypatch.chdir(folder)
    with Team([sighted], store=None) as team, pytest.raises(InputError, match="row 1: image 1: cannot read"):
        team.run([{"prompt": "2 + 2?", "images": value}])


def test_an_endpoint_that_turns_out_blind_never_loses_the_images():
    rows = [{"prompt": "2 + 2?", "images": PNG}]
    with (
        FakeProvider(failure(400, "image input is not supported")) as provider,
        Team([Agent("m", base_url=provider.url)], store=None) as team,
    ):
        assert team.run(rows)[0].answer is None
        with pytest.raises(InputError, match="can see images"):
            team.run(rows)


@pytest.mark.parametrize("takes, value", [("prompt", WEB), ("messages", "p/17.jpg")])
def test_the_command_keeps_a_users_own_images(tmp_path, takes, value):
    (tmp_path / "mine.py").write_text(f"def four({takes}):\n    return 'Answer: 4'\n")
    (tmp_path / "weighin.toml").write_text('[[agents]]\nmodel = "python:mine:four"\n')
    write_rows(tmp_path / "rows.jsonl", [{"prompt": f"{n} + 2?", "images": value} for n in (1, 2)])
    assert weighin("run", "rows.jsonl", "--dry-run", cwd=tmp_path).code == 0
    done = weighin("run", "rows.jsonl", "--json", cwd=tmp_path)
    assert done.code == 0 and done.err.count("`images` was not sent") == 1
    assert [row["answer"] for row in done.rows] == ["4", "4"] and done.out.count(value) >= 2
