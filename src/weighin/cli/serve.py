"""`weighin serve`."""

import os
from contextlib import closing
from typing import Annotated

from typer import Option

from weighin.cli import options as o
from weighin.cli.terminal import notice
from weighin.core import InputError

_KEY_VARIABLE = "WEIGHIN_API_KEY"


@o.with_options()
def serve(
    host: Annotated[
        str, Option("--host", help=f"Any address but loopback needs an API key in {_KEY_VARIABLE}.")
    ] = "127.0.0.1",
    port: Annotated[int, Option("--port", min=0, max=65535, help="0 takes a free one.")] = 8000,
    alias: Annotated[
        list[str] | None, Option("--alias", help="A model name that also means the team; repeat it for each.")
    ] = None,
    concurrency: Annotated[
        int, Option("--concurrency", min=1, help="Requests in flight; more get a 429.")
    ] = 256,
    allow_code: Annotated[
        bool, Option("--allow-code", help="Let requests use the code format, which runs code in the sandbox.")
    ] = False,
    allow_image_urls: Annotated[
        bool,
        Option(
            "--allow-image-urls", help="Let requests give an image by its address, for providers to fetch."
        ),
    ] = False,
    config: o.ConfigFile = None,
    store: o.Store = None,
    *,
    options: o.Flags,
    budget: o.Budget = None,
) -> None:
    """Serve the team behind OpenAI's and Anthropic's APIs, with a dashboard."""
    from weighin.orchestrator import Orchestrator
    from weighin.server.run import Server
    from weighin.server.settings import Settings

    settings = Settings(_read_key(host), concurrency, allow_code, tuple(alias or ()), allow_image_urls)
    configured = o.configure(config, store, options, budget=budget)
    with closing(Orchestrator(configured)) as team:
        Server(
            team, settings, host, port, lambda url: notice(f"Dashboard at {url} and API at {url}/v1")
        ).run()


def _read_key(host: str) -> str | None:
    from weighin.server.access import is_loopback

    key = os.environ.get(_KEY_VARIABLE, "").strip()
    if not key and not is_loopback(host):
        raise InputError(
            f"--host {host} lets others spend your money; set {_KEY_VARIABLE} to a long random API key"
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{_KEY_VARIABLE} cannot be sent in a header; use only printable ASCII")
    return key or None
