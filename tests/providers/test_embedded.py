import asyncio
import json
import signal
import subprocess
import sys
import threading

import pytest

from tests.providers.listener import Listener
from tests.support.calls import error_of, member, question, reply_of
from tests.support.llama import SMALL_MODEL, llama_server, small_model_file
from weighin.core import InputError, Message, Request
from weighin.core.chat import Attachment

CAPITAL = question("What is the capital of France?", max_tokens=12, temperature=0, top_logprobs=5)
ENDLESS = {"max_tokens": 4000, "ignore_eos": True}


@pytest.fixture(scope="module")
def smol():
    small_model_file()
    agent = member(SMALL_MODEL)
    yield agent
    agent.close()


@pytest.mark.real_model
class TestTheSmallModel:
    async def test_it_answers_for_free_and_reuses_a_prefix(self, smol):
        first, second = await asyncio.gather(reply_of(smol, CAPITAL), reply_of(smol, CAPITAL))
        assert "Paris" in first.text and first.usage.cost == 0 and not first.usage.estimated
        assert len(first.logprobs) == 5 and first.text.startswith(max(first.logprobs, key=first.logprobs.get))
        assert second.usage.cached_tokens >= second.usage.input_tokens - 1

    async def test_it_streams_and_stops_when_the_caller_leaves(self, smol):
        assert 0 < (await Listener().leave(smol, question(**ENDLESS))).output_tokens < 2000
        heard = Listener()
        assert "Paris" in (await heard.reply(smol, CAPITAL)).text and len(heard.pieces) > 3

    async def test_it_follows_a_schema(self, smol):
        schema = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
        shape = {"type": "json_schema", "json_schema": {"name": "a", "schema": schema}}
        assert "ok" in json.loads(
            (await reply_of(smol, question("Is ice cold?", response_format=shape))).text
        )

    async def test_agents_share_one_instance(self, smol):
        twin = member(str(small_model_file()), temperature=1)
        await asyncio.gather(smol.prepare(), twin.prepare())
        assert twin._backend._llama is smol._backend._llama

    async def test_an_overflow_is_named(self, smol):
        assert "the context holds 4096" in str(await error_of(smol, question("a b " * 3000)))

    async def test_a_timeout_stops_the_work(self, smol, monkeypatch):
        tokens, ended = [], threading.Event()
        await smol.prepare()
        server = smol._backend._llama._server

        class Watched:
            def handle_chat_completions(self, body, collect):
                server.handle_chat_completions(body, lambda chunk: tokens.append(chunk) or collect(chunk))
                ended.set()

        monkeypatch.setattr(smol._backend._llama, "_server", Watched())
        assert "timed out" in str(await error_of(smol, question(**ENDLESS), timeout=0.5))
        assert await asyncio.to_thread(ended.wait, 60) and len(tokens) < 2000

    def test_ctrl_c_ends_the_process_quietly(self, smol):
        code = f"""
import asyncio
from tests.support.calls import member, question, reply_of
async def main():
    agent = member({SMALL_MODEL!r})
    await agent.prepare()
    asyncio.get_running_loop().call_later(0.3, lambda: print("busy", flush=True))
    await reply_of(agent, question(**{ENDLESS}))
try:
    asyncio.run(main())
except KeyboardInterrupt:
    raise SystemExit(130)
"""
        with subprocess.Popen(
            [sys.executable, "-c", code],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
        ) as process:
            assert process.stdout.readline() == b"busy\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate() == (b"", b"") and process.returncode == 130

    async def test_it_answers_through_a_real_llama_server(self, monkeypatch):
        monkeypatch.setenv("LLAMA_KEY", "right-key")
        with llama_server("--api-key", "right-key") as url:
            agent = member("smol", base_url=url, api_key_env="LLAMA_KEY")
            reply = await reply_of(agent, CAPITAL, timeout=200)
            assert "Paris" in reply.text and len(reply.logprobs) == 5 and not reply.usage.estimated
            await Listener().leave(agent, question(**ENDLESS))
            heard = Listener()
            streamed = await heard.reply(agent, CAPITAL, timeout=200)
            assert len(heard.pieces) > 3 and len(streamed.logprobs) == 5 and not streamed.usage.estimated
            picture = Message.of("user", Attachment.image("data:image/png;base64,iVBORw0KGgo="))
            assert "cannot see" in str(await error_of(agent, Request((picture,)))) and not agent.sees_images
            assert "the context holds 2048" in str(await error_of(agent, question("a b " * 3000)))
            assert (await error_of(member("smol", base_url=url))).status == 401


@pytest.mark.parametrize(
    "name, cause",
    [
        ("absent.gguf", "no model at"),
        ("broken.gguf", "cannot load"),
        ("empty", r"no \.safetensors"),
        ("other", "built like SmolLM2"),
        ("other#Q3", "unknown quantization"),
    ],
)
async def test_a_bad_local_model_is_named_and_leaves_nothing(tmp_path, monkeypatch, name, cause):
    monkeypatch.setenv("WEIGHIN_CACHE", str(tmp_path / "cache"))
    (tmp_path / "broken.gguf").write_text("not a model")
    (tmp_path / "empty").mkdir()
    (tmp_path / "other").mkdir()
    for file in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / "other" / file).write_text("{}")
    with pytest.raises(InputError, match=cause):
        await member(str(tmp_path / name)).prepare()
    assert not list(tmp_path.glob("cache/**/*.gguf"))


async def test_a_failed_download_is_named_and_not_repeated_at_once(tmp_path, monkeypatch):
    attempts = []

    def offline(name, **_):
        attempts.append(name)
        raise OSError("no network")

    monkeypatch.setenv("WEIGHIN_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    agent = member("some/model")
    for _ in range(3):
        assert "cannot download some/model" in str(await error_of(agent))
    assert attempts == ["some/model"]
