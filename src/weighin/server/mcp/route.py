"""MCP over Streamable HTTP. There are no sessions, so any of a server's processes can take any request."""

from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, Request, Response
from starlette.types import Message, Receive, Scope, Send

from weighin.providers import in_thread
from weighin.server.roles import Visiting, Visitor
from weighin.server.service import Served, Service

if TYPE_CHECKING:
    from mcp.server import Server

router = APIRouter()

_RESPONSE = b'{"jsonrpc":"2.0","id":'  # a notification has no id


@router.post("/mcp", include_in_schema=False)
async def serve_mcp(request: Request, service: Served, visitor: Visiting) -> Response:
    state, key = request.app.state, visitor.key and visitor.key.digest
    if not hasattr(state, "mcp"):
        state.mcp = {}
    if key not in state.mcp:
        state.mcp[key] = await in_thread(lambda: _load(service, visitor))
    return _Exchange(state.mcp[key])


def _load(service: Service, visitor: Visitor) -> "Server[Any]":
    from sse_starlette.sse import AppStatus

    from weighin.server.mcp.protocol import create_server

    # It would cut streams off at SIGTERM, and we finish the requests in flight.
    AppStatus.enable_automatic_graceful_drain = False
    return create_server(service, visitor=visitor)


class _Exchange(Response):
    """All of the SDK's work for one request runs inside it, so a client that leaves cancels it."""

    def __init__(self, server: "Server[Any]") -> None:
        super().__init__()
        self._server = server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        ending: list[Message] = []

        async def send_all_but_ending(message: Message) -> None:
            """A client may hang up once it has its response, and the guard would count it as one who left."""
            goes_on = message.get("status") == 200 or message.get("more_body")
            if ending or not goes_on or _RESPONSE in message.get("body", b""):
                ending.append(message)
            else:
                await send(message)

        manager = StreamableHTTPSessionManager(self._server, stateless=True)  # the guard has checked the site
        async with manager.run():
            await manager.handle_request(scope, receive, send_all_but_ending)
        for message in ending:
            await send(message)
