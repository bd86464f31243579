"""A scriptable OpenAI-compatible server on loopback.

In a test, each request takes the next step of the script, and the last step repeats:

    with FakeProvider(failure(429), "Answer: 4") as provider:
        agent = Agent("any-name", base_url=provider.url)
        ...
        provider.requests[0].body, provider.requests[0].headers, provider.most_in_flight

A step is a reply's text, a whole JSON body, a `Response`, a `Stream`, `HANG`, `DROP`, or a function from the
request's body to one of those. A request for a stream gets a text or a completion word by word, `delay`
seconds apart; a `Response` is always sent whole. `provider.left` is set once a client has hung up on a reply,
and `provider.pieces` counts the events sent. As a process, it prints its URL and serves until it is ended:

    python -m tests.support.provider --latency 0.2 --fail 0.1 --hang 0.1
"""

import argparse
import asyncio
import json
import random
import re
import threading
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

HANG = object()  # never reply
DROP = object()  # close the connection
DONE = b"data: [DONE]\n\n"


@dataclass
class Response:
    body: Any  # JSON values, or bytes to send as they are
    status: int = 200
    headers: dict = field(default_factory=dict)


class Stream:
    """Each event is a piece of text, a JSON chunk, bytes to send as they are, a pause, `HANG` or `DROP`.

    A pause is seconds, or a `threading.Event` to wait for.
    """

    def __init__(self, *events, content_type="text/event-stream"):
        self.events = events
        self.content_type = content_type


@dataclass
class Received:
    body: dict
    headers: Any
    path: str
    port: int  # the client's, which tells its connections apart


def completion(text, *, usage=(10, 5), finish="stop", logprobs=None, **message):
    """A chat completion. `usage` is input and output tokens, a whole usage object, or None."""
    if isinstance(usage, tuple):
        usage = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text, **message},
        "finish_reason": finish,
    }
    if logprobs:
        top = [{"token": token, "logprob": logprob} for token, logprob in logprobs.items()]
        choice["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
    head = {"id": "chatcmpl-0", "object": "chat.completion", "created": 0, "model": "fake"}
    return {**head, "choices": [choice], "usage": usage}


def chunk(text=None, *, finish=None, **delta):
    choice = {"index": 0, "delta": {"content": text, **delta}, "finish_reason": finish}
    return {"id": "chatcmpl-0", "object": "chat.completion.chunk", "created": 0, "model": "fake"} | {
        "choices": [choice]
    }


def words(text):
    return re.findall(r"\s*\S+|\s+", text or "")


def streamed(whole, *, with_usage=True):
    """A chat completion as a `Stream`."""
    choice = whole["choices"][0]
    rest = dict(choice["message"])
    text, calls = rest.pop("content", None), rest.pop("tool_calls", None) or ()
    last = chunk(finish=choice.get("finish_reason") or "stop")
    last["choices"][0]["logprobs"] = choice.get("logprobs")
    return Stream(
        *([chunk(**rest)] if rest.keys() - {"role"} else []),
        *words(text),
        *(chunk(tool_calls=[{"index": index, **call}]) for index, call in enumerate(calls)),
        last,
        *([chunk() | {"choices": [], "usage": whole.get("usage")}] if with_usage else []),
        DONE,
    )


def failure(status, message="scripted failure", *, headers=None, **error):
    return Response({"error": {"message": message, **error}}, status, headers or {})


class FakeProvider:
    def __init__(
        self, *script, latency=0.0, delay=0.0, port=0, record=True, tls=None, path="/v1/chat/completions"
    ):
        self.script = list(script) or ["Answer: 42"]
        self.latency = latency
        self.delay = delay
        self.left = threading.Event()
        self.pieces = 0
        self.requests = []
        self.in_flight = self.most_in_flight = 0
        self._port = port
        self._record = record
        self._tls = tls
        self._path = path

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_post(self._path, self._handle)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=1024, ssl_context=self._tls).start()
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _handle(self, request):
        try:
            return await self._reply(request)
        except (asyncio.CancelledError, ConnectionError):
            self.left.set()
            raise asyncio.CancelledError from None

    async def _reply(self, request):
        port = request.transport.get_extra_info("peername")[1] if request.transport else 0
        body = json.loads(await request.read())
        if self._record:
            self.requests.append(Received(body, request.headers, request.path_qs, port))
        step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        step = step(body) if callable(step) else step
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            if self.latency or step is HANG:
                await asyncio.sleep(3600 if step is HANG else self.latency)
        finally:
            self.in_flight -= 1
        if step is DROP:
            request.transport.abort()
            return web.Response()
        step = completion(step) if isinstance(step, str) else step
        if body.get("stream") and isinstance(step, dict) and step.get("choices"):
            step = streamed(step, with_usage="stream_options" in body)
        if isinstance(step, Stream):
            return await self._stream(request, step)
        if not isinstance(step, Response):
            step = Response(step)
        content = step.body if isinstance(step.body, bytes) else json.dumps(step.body).encode()
        return web.Response(
            body=content, status=step.status, headers=step.headers, content_type="application/json"
        )

    async def _stream(self, request, stream):
        response = web.StreamResponse(headers={"Content-Type": stream.content_type})
        await response.prepare(request)
        for event in stream.events:
            if event is DROP:
                request.transport.close()
                return response
            if event is HANG or isinstance(event, float):
                await asyncio.sleep(3600 if event is HANG else event)
            elif isinstance(event, threading.Event):
                while not event.is_set():
                    await asyncio.sleep(0.002)
            else:
                value = chunk(event) if isinstance(event, str) else event
                await response.write(
                    value if isinstance(value, bytes) else f"data: {json.dumps(value)}\n\n".encode()
                )
                self.pieces += 1
                if self.delay and isinstance(event, str):
                    await asyncio.sleep(self.delay)
        await response.write_eof()
        return response


def main():
    parser = argparse.ArgumentParser(description="A fake OpenAI-compatible provider on loopback.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--reply", default="Answer: 42")
    parser.add_argument("--latency", type=float, default=0.0, help="seconds before each reply")
    parser.add_argument("--delay", type=float, default=0.0, help="seconds after each word of a stream")
    parser.add_argument("--fail", type=float, default=0.0, help="share of calls that get a 500")
    parser.add_argument("--hang", type=float, default=0.0, help="share of calls that get no reply")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    steps = [failure(500), HANG, options.reply]
    shares = [options.fail, options.hang, 1 - options.fail - options.hang]

    def draw(_body):
        return chance.choices(steps, shares)[0]

    with FakeProvider(
        draw, latency=options.latency, delay=options.delay, port=options.port, record=False
    ) as provider:
        print(provider.url, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
