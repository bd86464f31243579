import asyncio
import gzip
import json
import subprocess
import sys
from dataclasses import dataclass, replace

import pytest

from tests.support.calls import error_of, member, question, reply_of
from weighin.core import InputError, Reply, Request, Usage


async def shout(prompt):
    return prompt.upper()


class OwnModel:
    async def complete(self, request):
        return Reply(request.purpose, Usage(1, 7, 3, 0.25))


@dataclass
class Point:
    x: int


@pytest.mark.parametrize(
    "function, text",
    [
        (str.title, "Hi"),
        (shout, "HI"),
        (lambda prompt: shout(prompt), "HI"),
        (lambda *, messages: messages[0]["role"], "user"),
        (lambda prompt: {"é": [1, True]}, '{"é": [1, true]}'),
        (lambda prompt: Point(1), '{"x": 1}'),
        (OwnModel(), "answer"),
        ("python:string:capwords", "Hi"),
    ],
)
async def test_any_function_can_answer(function, text):
    assert (await reply_of(member(function), question("hi"))).text == text


async def test_a_function_is_of_unknown_cost_unless_it_or_its_agent_says():
    assert (await reply_of(member(shout))).usage.cost is None
    assert (await reply_of(member(shout, price=0))).usage.cost == 0
    assert (await reply_of(member(OwnModel()))).usage == Usage(1, 7, 3, 0.25)


async def test_a_prompt_holds_the_whole_chat():
    turns = tuple({"role": role, "content": role[0]} for role in ("user", "assistant", "user"))
    reply = await reply_of(member(str, system="s"), Request(turns))
    assert reply.text == "system: s\n\nuser: u\n\nassistant: a\n\nuser: u"


@pytest.mark.parametrize(
    "kind", [ValueError, TimeoutError, StopIteration, SystemExit, asyncio.CancelledError]
)
@pytest.mark.parametrize("is_async", [False, True])
async def test_whatever_a_function_raises_is_one_failed_call(kind, is_async):
    def fail(prompt):
        raise kind("two\nlines")

    async def fail_later(prompt):
        fail(prompt)

    message = str(await error_of(member(fail_later if is_async else fail)))
    assert kind.__name__ in message and "\n" not in message


@pytest.mark.parametrize(
    "function, cause",
    [
        (lambda prompt: None, "returned None"),
        (lambda prompt: object(), "return text"),
        (lambda: "a", "takes no argument"),
        ("python:string:absent", "cannot load"),
    ],
)
async def test_a_misfit_function_is_told_why(function, cause):
    assert cause in str(await error_of(member(function)))


def test_a_hung_function_times_out_and_lets_the_process_end():
    code = """
import asyncio, threading
from tests.support.calls import error_of, member
print(asyncio.run(error_of(member(lambda prompt: threading.Event().wait()), timeout=0.05)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "timed out after 0.05 s\n"


@pytest.fixture
def recording(tmp_path):
    tasks = [{"id": 1, "prompt": "2 + 2"}, {"id": 2, "prompt": "3 + 3"}]
    replies = [
        {"task": 1, "model": "a", "round": 1, "text": "after debate"},
        {"task": 1, "model": "a", "text": "4"},
        {"task": 1, "model": "a", "sample": 1, "text": "four"},
        {"task": 2, "model": "b", "text": "6"},
    ]
    (tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    (tmp_path / "responses.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, replies)).encode()))
    return f"recording:{tmp_path}"


@pytest.mark.parametrize("id", ["1", "2", "new"])
async def test_a_recording_answers_the_question_asked(recording, id):
    request = replace(question("2 + 2\n\nBe brief."), task_id=id)
    assert (await reply_of(member(f"{recording}#a"), request)).text == "4"


async def test_a_recording_can_play_another_sample(recording):
    assert (await reply_of(member(f"{recording}#a#1"), question("2 + 2"))).text == "four"


@pytest.mark.parametrize("text, id", [("3 + 3", "2"), ("5 + 5", "1"), ("2 + 2 * 3", ""), ("2 + 2 * 3", "1")])
async def test_a_recording_never_guesses(recording, text, id):
    assert "no reply" in str(await error_of(member(f"{recording}#a"), replace(question(text), task_id=id)))


async def test_a_recorded_answer_is_not_passed_off_as_a_rating(recording):
    request = replace(question("2 + 2"), purpose="rate")
    assert "cannot rate" in str(await error_of(member(f"{recording}#a"), request))


async def test_a_bad_recording_is_named(recording, tmp_path):
    with pytest.raises(InputError, match="use one of: a, b"):
        await member(f"{recording}#c").prepare()
    (tmp_path / "bad.jsonl").write_text('{"task": 1, "text": "a"}\n{"task": 2}')
    with pytest.raises(InputError, match=r"bad\.jsonl, line 2"):
        await member(f"{recording}/bad.jsonl").prepare()
