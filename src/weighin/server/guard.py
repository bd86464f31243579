"""What every request passes through: access, limits, and cancellation when its client leaves."""

import asyncio
import time
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from weighin.core import WeighinError
from weighin.engine.tracer import request_headers
from weighin.orchestrator import paid_by
from weighin.server.access import Access, check_site
from weighin.server.errors import ApiError, as_api_error, is_for_owner
from weighin.server.metrics import Traffic
from weighin.server.roles import NEEDS_NO_KEY
from weighin.server.settings import BODY_SECONDS, MAX_BODY_BYTES, MAX_CHAT_BYTES
from weighin.server.teams import Teams
from weighin.server.wire import checked_json

_CLIENT_LEFT = 499
_CHATS = ("/v1/chat/", "/v1/responses", "/v1/messages")
_NO_KEY = "the API key is missing, wrong or revoked; send it as `Authorization: Bearer KEY` or `x-api-key`"

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    b" base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
)


class Guard:
    def __init__(self, app: ASGIApp, teams: Teams, access: Access, traffic: Traffic) -> None:
        self._app = app
        self._teams = teams
        self._access = access
        self._traffic = traffic

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.monotonic(), 500
        request_headers.set(scope["headers"])

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        request = Request(scope, receive)
        try:
            await self._admit(request, send_marked)
        except WeighinError as error:
            await as_api_error(error).response(request)(scope, receive, send_marked)
        except ClientDisconnect:
            status = _CLIENT_LEFT
        finally:
            route = getattr(scope.get("route"), "path_format", "other")
            self._traffic.count_request(route, status, time.monotonic() - started)

    async def _admit(self, request: Request, send: Send) -> None:
        path, teams, traffic = request.scope["path"], self._teams, self._traffic
        if path != "/healthz":
            check_site(request, await self._access.is_guarded())
        if path in NEEDS_NO_KEY or path.startswith("/static/"):
            return await self._app(request.scope, request.receive, send)
        if (visitor := await self._access.identify(request)) is None:
            raise ApiError(401, "invalid_api_key", _NO_KEY, headers={"www-authenticate": "Bearer"})
        request.state.visitor, key = visitor, visitor.key
        is_for_owner.set(key is None)
        request.state.service = await teams.service(key.team) if key else teams.own
        if path == "/metrics":  # a busy server must still be seen to be alive
            return await self._app(request.scope, request.receive, send)
        if traffic.in_flight >= (most := teams.own.settings.concurrency):
            message = f"the limit of {most} requests in flight is reached; try again"
            raise ApiError(429, "rate_limit_exceeded", message, headers={"retry-after": "1"})
        traffic.in_flight += 1
        try:
            with paid_by(teams.budget(key) if key else None):
                await self._while_connected(request, await _body(request), send)
        finally:
            traffic.in_flight -= 1

    async def _while_connected(self, request: Request, body: bytes, send: Send) -> None:
        unread: asyncio.Queue[Message] = asyncio.Queue()
        unread.put_nowait({"type": "http.request", "body": body})
        work = asyncio.ensure_future(self._app(request.scope, unread.get, send))
        # After the body, the only message is that the client has gone.
        gone = asyncio.ensure_future(request.receive())
        gone.add_done_callback(lambda _: work.cancel())
        try:
            await asyncio.wait([work])
        finally:
            gone.cancel()
        if work.cancelled():
            raise ClientDisconnect
        work.result()


async def _body(request: Request) -> bytes:
    most = MAX_CHAT_BYTES if request.scope["path"].startswith(_CHATS) else MAX_BODY_BYTES
    with suppress(ValueError):
        _check_size(int(request.headers.get("content-length", 0)), most)
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body), most)
    except TimeoutError:
        raise ApiError(408, "request_timeout", f"the body took over {BODY_SECONDS:g} s to arrive") from None
    if not body or request.method != "POST":
        return b""
    # A page of another site can send no such type without asking first.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise ApiError(415, "unsupported_media_type", "send the body with `Content-Type: application/json`")
    return checked_json(bytes(body))


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise ApiError(413, "request_too_large", f"the body is over {most // 2**20} MiB; shorten it")
