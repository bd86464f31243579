"""Agents that others run, served here by the official A2A SDK."""

import asyncio
import gzip
import sys
from contextlib import closing

import pytest
from a2a.helpers import new_data_part
from a2a.types import Part, TaskState
from starlette.responses import RedirectResponse, Response

from tests.support.remote import remote_agent
from tests.support.server import chat_body, server_thread, wait_until
from weighin import Agent, InputError, Team
from weighin.core import CallError, Message, Request
from weighin.providers import enlist
from weighin.providers.checkup import check

KEY = "sk-remote-0123456789"
PIXEL = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AQID"}}
WAYS = pytest.mark.parametrize("streaming", [True, False], ids=["streamed", "polled"])


@pytest.fixture(scope="module")
def _servers():
    with remote_agent() as first, remote_agent() as second:
        yield first, second


@pytest.fixture
def remote(_servers, monkeypatch):
    monkeypatch.setenv("REMOTE_KEY", KEY)
    return _servers[0].serve()


@pytest.fixture
def elsewhere(_servers):
    return _servers[1].serve()


async def call(remote, *messages, timeout=10, on_text=None, settings=None, **agent):
    with closing(enlist([Agent(f"a2a:{remote.url}", **agent)])[0]) as member:
        request = Request(messages or (Message.user("12 + 30?"),), settings or {})
        return await member.complete(request, timeout=timeout, on_text=on_text)


def giving(*parts):
    async def work(task):
        await task.add_artifact(list(parts))
        await task.complete()

    return work


def in_chunks(*chunks, last=None):
    async def work(task):
        await task.start_work(task.new_agent_message([Part(text="Thinking.")]))
        for place, chunk in enumerate(chunks):
            await task.add_artifact([Part(text=chunk)], "answer", append=place > 0)
            await asyncio.sleep(0.01)
        if last:
            await task.add_artifact([Part(text=last[1])], last[0])
        await task.complete()

    return work


async def hanging(task):
    await task.start_work()
    await asyncio.sleep(60)


def test_it_votes_under_its_address_from_any_event_loop(remote):
    others = [Agent(lambda _: "42", name="b", price=0), Agent(lambda _: "41", name="c", price=0)]
    with Team([Agent(f"a2a:{remote.url}"), *others], method="majority") as team:
        decisions = [
            team.ask("12 + 30?"),
            asyncio.run(team.aask("12 + 30?")),
            asyncio.run(team.aask("2 * 21?")),
        ]
    for decision in decisions:
        votes = {vote.name: vote.answer for vote in decision.agents}
        assert votes == {remote.url.removeprefix("http://"): "42", "b": "42", "c": "41"}
        assert (decision.answer, decision.usage.cost) == ("42", None)
    assert [path for path, _ in remote.requests].count("/.well-known/agent-card.json") == 1


def test_the_base_and_the_card_name_the_same_agent():
    urls = [
        "https://Agent.example/",
        "https://agent.example/.well-known/agent-card.json",
        "https://a.example/c.json",
    ]
    base, card, other = enlist(Agent(f"a2a:{url}") for url in urls)
    assert (base.name, base.model, base.group) == ("agent.example", card.model, card.group)
    assert other.backend.card_url == urls[2] and other.group != base.group


@pytest.mark.parametrize("url", ["", "agent.example", "file:///card.json", "https://me:secret@agent.example"])
def test_a_bad_url_is_refused_without_its_secret(url):
    with pytest.raises(InputError, match="URL") as refused:
        enlist([Agent(f"a2a:{url}")])
    assert "secret" not in str(refused.value)


def test_a_budget_needs_its_price_or_its_bid(remote):
    def cost(**price):
        with Team([Agent(f"a2a:{remote.url}", **price)], budget=1) as team:
            return team.ask("12 + 30?").usage.cost

    assert (cost(price=0), cost(bid=0.02)) == (0, 0.02)
    with pytest.raises(InputError, match="price"):
        cost()


@WAYS
@pytest.mark.parametrize(
    ("binding", "version"), [("JSONRPC", "1.0"), ("HTTP+JSON", "1.0"), ("JSONRPC", "0.3")]
)
async def test_a_task_is_followed_to_its_end(remote, streaming, binding, version):
    work = in_chunks("It ", "is ", "42", ".", last=("more", "Surely."))
    remote.serve(work, streaming=streaming, binding=binding, version=version)
    pieces = []
    reply = await call(remote, on_text=pieces.append)
    assert reply.text == "".join(pieces) == (await call(remote)).text == "It is 42.\n\nSurely."
    assert (len(pieces) > 2) == streaming and not remote.cancelled


async def test_text_that_is_replaced(remote):
    assert (await call(remote.serve(in_chunks("Draft", last=("answer", "42"))), on_text=len)).text == "42"
    assert (await call(remote.serve(in_chunks("4", "2", last=("answer", "42."))), on_text=len)).text == "42."
    assert (await call(remote.serve(in_chunks("4", "1", last=("answer", "42"))))).text == "42"
    with pytest.raises(CallError, match="already streamed"):
        await call(remote, on_text=len)


@WAYS
async def test_data_files_and_a_last_message_are_read(remote, streaming):
    async def only_says(task):
        await task.complete(task.new_agent_message([Part(text="42")]))

    for work, text in [
        (giving(new_data_part({"total": 42, "share": 0.5})), '{"share": 0.5, "total": 42}'),
        (giving(Part(raw=b"42", media_type="text/plain"), Part(raw=b"\0", media_type="image/png")), "42"),
        (only_says, "42"),
    ]:
        assert (await call(remote.serve(work, streaming=streaming))).text == text


@WAYS
@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("FAILED", "task failed"),
        ("REJECTED", "rejected"),
        ("CANCELED", "cancelled"),
        ("INPUT_REQUIRED", "more input"),
        ("AUTH_REQUIRED", "api_key_env"),
    ],
)
async def test_a_task_that_stops_short_gives_its_cause_once(remote, streaming, state, cause):
    async def work(task):
        said = task.new_agent_message([Part(text=f"Not\x1b today, {KEY}.")])
        await task.update_status(TaskState.Value(f"TASK_STATE_{state}"), said)

    with pytest.raises(CallError, match=cause + r".*: Not today, \[hidden\]"):
        await call(remote.serve(work, streaming=streaming), api_key_env="REMOTE_KEY")
    assert len(remote.messages) == 1
    wait_until(lambda: len(remote.cancelled) == state.endswith("REQUIRED"))


@WAYS
async def test_a_timeout_and_a_cancellation_cancel_the_task(remote, streaming):
    with closing(enlist([Agent(f"a2a:{remote.serve(hanging, streaming=streaming).url}")])[0]) as member:
        request = Request((Message.user("Why?"),))
        with pytest.raises(CallError, match="timed out"):
            await member.complete(request, timeout=0.7)
        asking = asyncio.create_task(member.complete(request, timeout=None))
        await asyncio.to_thread(wait_until, lambda: len(remote.messages) == 2)
        await asyncio.sleep(0.3)
        asking.cancel()
        await asyncio.to_thread(wait_until, lambda: len(remote.cancelled) == 2)


async def test_a_trickle_cannot_last_for_ever(remote, monkeypatch):
    monkeypatch.setattr("weighin.providers.remote.calls.LONGEST_STREAM_SECONDS", 0.3)
    with pytest.raises(CallError, match="took over"):
        await call(remote.serve(in_chunks(*"a" * 1000)), on_text=len)


async def test_a_task_whose_stream_ends_early_is_polled(remote):
    async def cut_short(scope, receive, send):
        async def only_first(message):
            if not ended:
                ended.extend([True] if message.get("body") else [])
                await send(message | {"more_body": False})

        ended = []
        await remote.app(scope, receive, only_first)

    remote.serve(in_chunks("4", "2")).instead = cut_short
    assert (await call(remote)).text == "42" and len(remote.messages) == 1


async def test_the_chat_is_written_out_and_images_go_if_the_card_takes_them(remote):
    chat = (
        Message.user("Hi"),
        Message.assistant("Hello"),
        Message(role="user", content=["What is it?", PIXEL]),
    )
    wanted = {"response_format": {"type": "json_object"}}
    await call(remote.serve(modes=["image/*"]), *chat, system="Be brief.", settings=wanted)
    words, image = remote.messages[0].parts
    assert words.text.startswith("system: Be brief.\n\nuser: Hi\n\nassistant: Hello\n\nuser: What is it?")
    assert "JSON" in words.text and (image.raw, image.media_type) == (b"\1\2\3", "image/png")
    with pytest.raises(CallError, match="image"):
        await call(remote.serve(modes=["image/jpeg"]), *chat)
    assert not remote.messages


async def test_the_key_is_a_bearer_token_and_is_hidden_if_it_comes_back(remote):
    pieces = []
    remote.serve(in_chunks("Yours is ", KEY[:9], KEY[9:], "."))
    reply = await call(remote, on_text=pieces.append, api_key_env="REMOTE_KEY")
    assert reply.text == "".join(pieces) == "Yours is [hidden]."
    assert {headers["authorization"] for _, headers in remote.requests} == {f"Bearer {KEY}"}


async def test_no_card_redirect_or_link_leads_to_another_origin(remote, elsewhere):
    with pytest.raises(CallError, match=r"another origin.*base_url"):
        await call(remote.serve(at=elsewhere.url), api_key_env="REMOTE_KEY")
    remote.serve().instead = RedirectResponse(f"{elsewhere.url}/.well-known/agent-card.json")
    with pytest.raises(CallError, match="redirect"):
        await call(remote, api_key_env="REMOTE_KEY")
    with pytest.raises(CallError, match="never fetched"):
        await call(remote.serve(giving(Part(url=f"{elsewhere.url}/answer.txt", media_type="text/plain"))))
    assert not elsewhere.requests


async def test_base_url_says_where_to_call_and_alone_gets_the_key(remote, elsewhere):
    await call(remote, base_url=f"{elsewhere.url}/rpc", api_key_env="REMOTE_KEY")
    assert ["authorization" in headers for _, headers in remote.requests + elsewhere.requests] == [
        False,
        True,
    ]


@pytest.mark.parametrize("path", ["/rpc", "/.well-known/agent-card.json"])
@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response(b" " * 9 * 2**20), "larger than 8 MiB"),
        (Response(b":" * 9 * 2**20, media_type="text/event-stream"), "larger than 8 MiB"),
        (Response(gzip.compress(b" " * 2**24), headers={"content-encoding": "gzip"}), "(?i)decode"),
        (Response(b"{}," * 2**20), "commas and brackets"),
        (Response(b"<html>"), "JSON"),
        (Response(f"No {KEY} here", 401), r"HTTP 401: No \[hidden\] here"),
    ],
    ids=["large", "endless", "packed", "intricate", "page", "refused"],
)
async def test_a_broken_reply_is_a_failed_call(remote, path, response, cause):
    remote.instead = lambda scope, *rest: (response if scope["path"] == path else remote.app)(scope, *rest)
    with pytest.raises(CallError, match=cause):
        await call(remote, api_key_env="REMOTE_KEY")


async def test_the_doctor_reports_on_it(remote, elsewhere):
    elsewhere.instead = Response(status_code=404)
    agents = [Agent(f"a2a:{remote.serve(modes=['image/png']).url}", api_key_env="REMOTE_KEY")]
    well, gone = await check(enlist([*agents, Agent(f"a2a:{elsewhere.url}")]), 10, tools=False)
    assert (well.status, well.key, well.supports) == ("ok", "REMOTE_KEY", {"streaming": True, "images": True})
    assert "price is unknown" in well.notes[0]
    assert gone.status == "failed" and f"{elsewhere.url}/.well-known/agent-card.json" in gone.fix


def test_a_missing_extra_gives_the_command(remote, monkeypatch):
    monkeypatch.delitem(sys.modules, "weighin.providers.remote.calls", raising=False)
    monkeypatch.setitem(sys.modules, "a2a", None)
    with pytest.raises(InputError, match=r"pip install '\.\[a2a\]'"):
        Team([f"a2a:{remote.url}"]).ask("Why?")


def test_no_request_or_row_can_name_one(remote):
    model = f"a2a:{remote.url}"
    names = ["model", "method", "verifier", "chair", "reader", "agent", "base_url", "domain", "format"]
    fields = [{name: model} for name in names] + [{"agents": [model]}, {"agents": [{"model": model}]}]
    given = {"prompt": "Why?", "answers": {model: "Because."}}
    local = Agent(lambda _: "Because.", name="a")
    with server_thread([local]) as server:

        def post(path, body):
            accept = {"accept": "application/json, text/event-stream"}
            reply = server.http.post(path, json=body, headers=accept)
            assert reply.status_code < 500
            return reply

        for field in fields:
            for body in (chat_body() | field, chat_body(weighin=field)):
                post("/v1/chat/completions", body)
                post("/v1/messages", body | {"max_tokens": 100})
            for extra in (field, {"weighin": field}):
                post("/v1/responses", {"model": "weighin", "input": "Why?"} | extra)
            post("/v1/decide", given | field)
            for tool, arguments in (("ask", {"prompt": "Why?"}), ("decide", given)):
                params = {"name": tool, "arguments": arguments | field}
                assert post(
                    "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
                ).is_success
        ref = post("/v1/decide", given).json()["ref"]
        for by in ("introspec", "exact"):
            post("/v1/explain", {"id": ref, "by": by, "agent": model})
    with Team([local]) as team:
        team.run([{"prompt": "Why?", **dict.fromkeys(names[:-2], model), "agents": [model]}])
    assert not remote.requests
