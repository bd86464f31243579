"""weighin's server on loopback: in a thread for tests, or as `weighin serve` in a process of its own."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import openai

from weighin.config import Config
from weighin.options import Options
from weighin.orchestrator import Orchestrator
from weighin.server.run import Server
from weighin.server.settings import Settings
from weighin.store.keys import KeyBook


@dataclass
class Running:
    url: str
    team: Orchestrator
    http: httpx.Client
    openai: openai.OpenAI

    def chat(self, content="What is the capital of Norway?", **fields):
        return self.http.post("/v1/chat/completions", json=chat_body(content, **fields))

    @property
    def keys(self):
        return KeyBook(self.team.log.commits)

    def add_key(self, name, role="ask", team=None, budget=None):
        own = self.team.config.name
        return self.keys.add(name, own, team or own, role, budget)

    def use(self, key):
        """`http` and `chat` send this key from now on."""
        self.http.headers["authorization"] = f"Bearer {key}"
        return self


def chat_body(content="What is the capital of Norway?", **fields):
    return {"model": "weighin", "messages": [{"role": "user", "content": content}], **fields}


@contextmanager
def server_thread(
    agents, *, key=None, concurrency=256, allow_code=False, aliases=(), options=None, teams=(), **config
):
    """By default it decides by plain majority, and keeps its store in memory."""
    options = Options(**{"method": "majority", **(options or {})})
    team = Orchestrator(Config(tuple(agents), options, **{"store": "sqlite://", **config}))
    ready = Future()
    server = Server(
        team, Settings(key, concurrency, allow_code, aliases), "127.0.0.1", 0, ready.set_result, teams
    )

    def run():
        try:
            server.run()
        except BaseException as error:
            ready.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    with closing(team):
        url = ready.result()
        plain = {"trust_env": False, "verify": False, "timeout": 60}
        headers = {"authorization": f"Bearer {key}"} if key else {}
        client = openai.OpenAI(
            base_url=f"{url}/v1", api_key=key or "none", http_client=openai.DefaultHttpxClient(**plain)
        )
        try:
            with httpx.Client(base_url=url, headers=headers, **plain) as http, client:
                yield Running(url, team, http, client)
        finally:
            server.should_exit = True
            thread.join()


def write_config(folder, agents, **settings):
    """A weighin.toml with these settings, and a table for each of the agents' dicts."""

    def lines(table):
        return [f"{name} = {_toml(value)}" for name, value in table.items()]

    path = Path(folder) / "weighin.toml"
    tables = [line for agent in agents for line in ("[[agents]]", *lines(agent))]
    path.write_text("\n".join([*lines(settings), *tables, ""]))
    return path


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {_toml(each)}" for name, each in value.items()) + "}"
    return json.dumps(value)


def serve_command(config, *flags):
    program = [sys.executable, "-c", "from weighin.cli import main; main()"]
    return [*program, "serve", "--config", str(config), "--port", "0", *flags]


@contextmanager
def server_process(config, *flags):
    """Yields the process, whose `url` is set. Its log goes on to this process's standard error."""
    environment = {name: value for name, value in os.environ.items() if name != "WEIGHIN_API_KEY"}
    command = serve_command(config, *flags)
    with subprocess.Popen(
        command, cwd=config.parent, env=environment, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            while (line := process.stderr.readline()).startswith("Upgrading"):
                pass
            found = re.match(r"Dashboard at (\S+)", line)
            assert found, line + process.stderr.read()
            process.url = found[1]
            relay = threading.Thread(target=sys.stderr.writelines, args=[process.stderr])
            relay.start()
            yield process
            process.kill()
            relay.join()
        finally:
            process.kill()


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
