"""The SDK's HTTP, held to one origin and to a size, over weighin's own connections."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress

import aiohttp
import httpx2

from weighin.core import CallError
from weighin.providers.base import described
from weighin.providers.connection import LARGEST_REPLY, Connection
from weighin.providers.credentials import Credentials
from weighin.providers.failures import read_error, retry_after
from weighin.providers.relay import TooLargeError

_PASSED_ON = ("accept", "content-type", "a2a-version")
_ERROR_BYTES = 4096
_MOST_VALUES = 300_000  # the SDK parses on the event loop, at some 5 microseconds for each


class NoReply(CallError):
    """Nothing came, or not all of it."""


def same_origin(url: str, other: str) -> bool:
    with suppress(httpx2.InvalidURL):
        first, second = ((u.scheme, u.host, u.port, u.userinfo) for u in map(httpx2.URL, (url, other)))
        return first == second
    return False


class Transport(Connection, httpx2.AsyncBaseTransport):
    """Raises only `CallError`, which the SDK lets through. Any status but 200 is one."""

    def __init__(self, url: str, credentials: Credentials) -> None:
        super().__init__(url, credentials.headers)
        self.url, self._hide = url, credentials.hide

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if not same_origin(str(request.url), self.url):
            raise CallError(f"a request would have left {self.url}, so it was not sent")
        session = await self._session()
        try:
            response = await session.request(
                request.method,
                str(request.url),
                data=await request.aread() or None,
                headers={name: value for name, value in request.headers.items() if name in _PASSED_ON},
                proxy=self._proxy,
                allow_redirects=False,
                auto_decompress=False,  # so that the limit on its size is a limit on memory
            )
        except (aiohttp.ClientError, OSError) as error:
            unsent = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
            raise NoReply(f"no reply from {self.url}: {described(error)}", retryable=unsent) from None
        if response.status != 200:
            raise await _failure(response, self._hide)
        return httpx2.Response(200, headers={"content-type": response.content_type}, stream=_Body(response))


async def _failure(response: aiohttp.ClientResponse, hide: Callable[[str], str]) -> CallError:
    said = ""
    async with response:
        if 300 <= response.status < 400:
            said = "a redirect, which is never followed; write the agent's new address in the config"
        else:
            with suppress(aiohttp.ClientError, OSError):
                said = (await response.content.read(_ERROR_BYTES)).decode(errors="replace")
    return read_error(response.status, hide(said), None, retry_after(response.headers))


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = values = 0
        try:
            while chunk := await self._response.content.readany():
                if (size := size + len(chunk)) > LARGEST_REPLY:
                    raise TooLargeError(LARGEST_REPLY)
                if (values := values + sum(map(chunk.count, b",[{"))) > _MOST_VALUES:
                    raise CallError(f"the reply holds over {_MOST_VALUES:,} commas and brackets")
                yield chunk
        except (aiohttp.ClientError, OSError) as error:
            raise NoReply(f"the reply is cut off: {described(error)}") from None

    async def aclose(self) -> None:
        self._response.release()
