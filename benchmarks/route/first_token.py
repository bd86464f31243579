"""What `route` adds to a provider's first token: python -m benchmarks.route.first_token

The client, the server and the simulated provider are three processes on loopback. Requests straight to the
provider and through the server take turns, so that a change in the machine's load falls on both.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import anthropic
import openai

from tests.support.server import server_process, write_config

REQUESTS, WARM_UP, MOST_ADDED_MS = 60, 3, 30
REPLY = "The tide is the sea following the Moon. " * 8


def by_chat(client, chat):
    for chunk in client.chat.completions.create(model="route", messages=chat, stream=True):
        yield chunk.choices and chunk.choices[0].delta.content


def by_responses(client, chat):
    for event in client.responses.create(model="route", input=chat, stream=True):
        yield event.type == "response.output_text.delta"


def by_messages(client, chat):
    for event in client.messages.create(model="route", messages=chat, max_tokens=500, stream=True):
        yield event.type == "content_block_delta"


def first_token_ms(ask, client, number):
    started = time.perf_counter()
    chat = [{"role": "user", "content": f"Explain the tides to reader {number}."}]
    return 1000 * (next(iter([time.perf_counter() for has_text in ask(client, chat) if has_text])) - started)


@contextmanager
def provider():
    options = "--latency", "0.2", "--delay", "0.001", "--reply", REPLY
    command = [sys.executable, "-m", "tests.support.provider", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def measure(url, **settings):
    agents = [{"model": name, "base_url": url, "price": {"input": 1, "output": 1}} for name in "abcde"]
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(write_config(Path(folder), agents, **settings)) as server,
    ):
        served = openai.OpenAI(base_url=f"{server.url}/v1", api_key="none")
        ways = {
            "the provider itself": (by_chat, openai.OpenAI(base_url=url, api_key="none")),
            "chat completions": (by_chat, served),
            "responses": (by_responses, served),
            "messages": (by_messages, anthropic.Anthropic(base_url=server.url, api_key="none")),
        }
        waits = {name: [] for name in ways}
        for number in range(WARM_UP + REQUESTS):
            for name, way in ways.items():
                waits[name].append(first_token_ms(*way, number))
    return {name: each[WARM_UP:] for name, each in waits.items()}


def main():
    added = []
    with provider() as url:
        for title, settings in (("No budget", {}), ("With a budget", {"budget": 1000})):
            waits = measure(url, **settings)
            bare = median(waits["the provider itself"])
            print(
                f"\n{title}, {REQUESTS} requests each\n| Way | Median ms | 95th percentile | Added | Ratio |"
            )
            for name, each in waits.items():
                added.append((middle := median(each)) - bare)
                tail = quantiles(each, n=20)[-1]
                print(f"| {name} | {middle:.1f} | {tail:.1f} | {added[-1]:.1f} | {middle / bare:.3f} |")
    sys.exit(max(added) > MOST_ADDED_MS)


if __name__ == "__main__":
    main()
