"""`weighin serve`."""

import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from weighin.cli import options as o
from weighin.cli.terminal import notice
from weighin.core import InputError

if TYPE_CHECKING:
    from weighin.orchestrator import Orchestrator

_KEY_VARIABLE = "WEIGHIN_API_KEY"


@o.with_options()
def serve(
    host: Annotated[
        str, Option("--host", help=f"Any address but loopback needs {_KEY_VARIABLE}, or `weighin keys add`.")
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
    team_config: Annotated[
        list[Path] | None,
        Option("--team-config", help="The config of a team with agents of its own; repeat it for each."),
    ] = None,
    store: o.Store = None,
    *,
    options: o.Flags,
    budget: o.Budget = None,
) -> None:
    """Serve the team behind OpenAI's and Anthropic's APIs, with a dashboard."""
    from weighin.config import load_config
    from weighin.orchestrator import Orchestrator
    from weighin.server.run import Server
    from weighin.server.settings import Settings

    settings = Settings(_read_key(), concurrency, allow_code, tuple(alias or ()), allow_image_urls)
    configured = o.configure(config, store, options, budget=budget)
    others = [load_config(path) for path in team_config or ()]
    with closing(Orchestrator(configured)) as team:
        if settings.key is None:
            _check_host(host, team)
        Server(team, settings, host, port, _announce, others).run()


def _announce(url: str) -> None:
    notice(f"Dashboard at {url} and API at {url}/v1")


def _check_host(host: str, team: "Orchestrator") -> None:
    """Without the owner's key, only stored keys can guard the server."""
    from weighin.server.access import is_loopback
    from weighin.store.database import missing_file
    from weighin.store.keys import KeyBook

    if is_loopback(host):
        return
    if missing_file(team.config.store or "") or not KeyBook(team.log.commits).all(team.config.name):
        raise InputError(
            f"--host {host} lets others spend your money; set {_KEY_VARIABLE} to a long random API key,"
            " or make a key with `weighin keys add`"
        )


def _read_key() -> str | None:
    key = os.environ.get(_KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{_KEY_VARIABLE} cannot be sent in a header; use only printable ASCII")
    return key or None
