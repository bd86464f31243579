"""HTTP to one endpoint, from any event loop."""

import asyncio
import logging
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from weighin.core import CallError
from weighin.core.agent import without_credentials
from weighin.providers.closing import close_soon, close_with_loop

LARGEST_REPLY = 8 * 2**20
_CONNECT_SECONDS = 10


class Connection:
    """Posts with the openai SDK's aiohttp client, beneath the SDK's request layer.

    That layer takes keys, headers and addresses from OPENAI_* variables whatever the endpoint,
    and its typed requests and replies cost more CPU than the call.
    """

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._clients: dict[asyncio.AbstractEventLoop, Any] = {}
        import aiohttp  # noqa: F401  (the SDK would import it during the first call, on the clock)
        import openai

        self._openai = openai
        self._url = url
        # Uncompressed, so that the limit on a reply's size is a limit on memory.
        self._headers = {"Content-Type": "application/json", "Accept-Encoding": "identity", **headers}
        if urlsplit(url).query:
            for logger in ("httpx", "httpx2"):
                logging.getLogger(logger).addFilter(_hide_queries)

    async def post(self, body: bytes) -> tuple[int, Mapping[str, str], bytes]:
        """The status, headers and body of the response."""
        client = await self._client()
        response = await client.send(client.build_request("POST", self._url, content=body), stream=True)
        try:
            content = bytearray()
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > LARGEST_REPLY:
                    raise CallError(f"the reply is larger than {LARGEST_REPLY // 2**20} MiB")
            return response.status_code, response.headers, bytes(content)
        finally:
            await response.aclose()

    def close(self) -> None:
        clients, self._clients = self._clients, {}
        for client in clients.values():
            close_soon(client)

    async def _client(self) -> Any:
        loop = asyncio.get_running_loop()
        client = self._clients.get(loop)
        if client is None:
            client = self._openai.DefaultAioHttpClient(
                headers=self._headers,
                follow_redirects=False,  # the key stays with its own endpoint
                timeout=self._openai.Timeout(None, connect=_CONNECT_SECONDS),
                verify=not (is_local(self._url) and self._url.startswith("http:")),  # no TLS, nothing to load
                trust_env=not is_local(self._url),  # a proxy cannot reach our loopback
            )
            living = {other: kept for other, kept in self._clients.copy().items() if not other.is_closed()}
            self._clients = living | {loop: client}
            await close_with_loop(client)
        return client

    __del__ = close


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def _hide_queries(record: logging.LogRecord) -> bool:
    """The client logs each URL, and a query may hold a key."""
    if isinstance(record.args, tuple):
        record.args = tuple(without_credentials(str(a)) if "://" in str(a) else a for a in record.args)
    return True
