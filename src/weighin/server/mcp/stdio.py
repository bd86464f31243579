"""MCP on standard input and output, for an assistant that starts the server itself."""

import asyncio
import os
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress

from mcp.server.stdio import stdio_server

from weighin.server.mcp.protocol import create_server
from weighin.server.mcp.tools import Tool
from weighin.server.service import Service


async def serve_stdio(service: Service, tools: Mapping[str, Tool]) -> None:
    """Until the input ends or a signal comes. The store and the models wait for the call that needs them."""
    server = create_server(service, tools)
    service.team.serving = True
    async with stdio_server() as (reading, writing):
        # The SDK turns the descriptor aside only until it stops, and a buffer would be flushed after that.
        sys.stdout = sys.stderr
        serving = asyncio.create_task(server.run(reading, writing, server.create_initialization_options()))
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError):  # on Windows
                asyncio.get_running_loop().add_signal_handler(number, serving.cancel)
        await asyncio.wait([serving])
        if serving.cancelled():
            service.team.background.close()
            await service.team.background.finish()  # so that an audit that was cut short is charged
            service.team.close()
            os._exit(0)  # the SDK would wait for its thread, which is stuck reading the input
        serving.result()
    os.dup2(2, 1)  # for a C library's buffer
