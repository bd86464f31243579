"""`weighin mcp`"""

import sys
from contextlib import closing, redirect_stdout
from typing import Annotated

from typer import Option

from weighin.cli import options as o
from weighin.cli.terminal import notice


@o.with_options()
def mcp(
    config: o.ConfigFile = None,
    store: o.Store = None,
    allow_code: Annotated[
        bool, Option("--allow-code", help="Let calls use the code format, which runs code in the sandbox.")
    ] = False,
    *,
    options: o.Flags,
    budget: o.Budget = None,
) -> None:
    """Serve the team to a coding assistant, by MCP on standard input and output.

    An assistant may start this in any folder, so give --config a full path. The store is by default
    weighin.db beside the config.
    """
    import asyncio

    from weighin.config import CONFIG_FILE
    from weighin.orchestrator import Orchestrator
    from weighin.server.mcp.stdio import serve_stdio
    from weighin.server.mcp.tools import TOOLS, without_asking
    from weighin.server.service import Service
    from weighin.server.settings import Settings

    config = config and config.expanduser()  # no shell has read an assistant's settings
    file = (config or CONFIG_FILE).absolute()
    sys.path.append(str(file.parent))  # for `python:` agents
    with redirect_stdout(sys.stderr):  # a plug-in may print when it is imported
        settings = o.configure(config, store, options, keep=False, budget=budget)
        team = Orchestrator(settings.but(store=settings.store or str(file.with_name("weighin.db"))))
        service = Service(team, Settings(None, 1, allow_code, ()))
    if settings.names_agents:
        tools = TOOLS
        notice(f"Serving the team of {file} by MCP on standard input and output")
    else:
        # The default team is a download of gigabytes, and too weak for a second opinion.
        cause = "names no agents" if file.exists() else "does not exist"
        reason = (
            f"there is no team to ask, since {file} {cause};"
            " write a config with `weighin init`, and start the server as `weighin mcp --config FULL_PATH`"
        )
        tools = without_asking(reason)
        notice(f"Only decide and feedback will work: {reason}")
    with closing(team), closing(service):
        asyncio.run(serve_stdio(service, tools))
