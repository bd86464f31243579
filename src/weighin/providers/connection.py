"""HTTP to one endpoint, from any event loop."""

import asyncio
import atexit
import re
from collections.abc import AsyncGenerator, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from ipaddress import ip_address, ip_network
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias
from urllib.parse import urlsplit

from weighin.core import CallError
from weighin.providers.base import described
from weighin.providers.forks import abandon, in_child
from weighin.providers.relay import TooLargeError

if TYPE_CHECKING:
    from ssl import SSLContext

    from aiohttp import ClientResponse, ClientSession

LARGEST_REPLY = 8 * 2**20
LARGEST_STREAM = 256 * 2**20  # each token comes in some 300 bytes of JSON
WORKING_SECONDS = 1.0  # a stale connection fails sooner
_CONNECT_SECONDS = 10
_LAST_BYTES_SECONDS = 0.1
_IDLE_SECONDS = 5  # uvicorn, and so vLLM, hangs up then
_BLANK = b" \t\r\n\xef\xbb\xbf"  # with a byte order mark
_STARTS_OF_EVENTS = b":deir"  # a comment, or data, event, id or retry
_CREDENTIALS_IN_URLS = re.compile(r"(?<=://)[^/\s]*@|\?[^\s'\"]+")

_Key: TypeAlias = tuple[object, asyncio.AbstractEventLoop]  # a session has one owner and lives in one loop
_sessions: dict[_Key, tuple["ClientSession", AsyncGenerator[None, None]]] = {}


class Response(NamedTuple):
    status: int | None  # None when nothing came
    headers: Mapping[str, str]
    content: bytes
    broken: str = ""  # why the content is not whole
    oversized: bool = False
    was_taken_up: bool = False  # the provider had the request for long enough to have worked on it


class Listener(Protocol):
    def feed(self, data: bytes) -> bool:
        """Takes the next bytes of an event stream, and says whether that has ended."""


class Connection:
    """Posts to one URL. The proxy and the trusted certificates are read from the environment, once."""

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._owner = object()  # stands for us in `_sessions`, which must not keep us alive
        import aiohttp  # noqa: F401  (here, and not during the first call, on the clock)

        self._url = url
        # Uncompressed, so that the limit on a reply's size is a limit on memory.
        self._headers = {"Content-Type": "application/json", "Accept-Encoding": "identity", **headers}
        # aiohttp's own `trust_env` would take a thread for each call, and send what ~/.netrc holds.
        self._proxy = proxy_for(url)
        secure = "https" in (urlsplit(url).scheme, urlsplit(self._proxy or "").scheme)
        self._tls = trusted_certificates() if secure else None

    async def post(
        self,
        body: bytes,
        url: str = "",
        extra: Mapping[str, str] | None = None,
        listener: Listener | None = None,
    ) -> Response:
        """As much of the response as came. Never raises, as aiohttp's errors hold the request's headers.

        `url` is another one on the same host, and `extra` holds headers for this request alone.
        If a 200 turns out to be an event stream, it goes to the `listener`, and the content is empty.
        """
        session = await self._session()
        status: int | None = None
        headers: Mapping[str, str] = {}
        content, started = bytearray(), monotonic()
        try:
            # With no redirects, the key stays with its own endpoint.
            async with session.post(
                url or self._url, data=body, headers=extra, allow_redirects=False, proxy=self._proxy
            ) as response:
                status, headers = response.status, response.headers
                while chunk := await response.content.readany():
                    content += chunk
                    # Servers mislabel streams and JSON alike, so the first byte decides.
                    if listener and status == 200 and (first := chunk.lstrip(_BLANK)[:1]):
                        if first in _STARTS_OF_EVENTS:
                            content.clear()
                            await _listen(response, chunk.lstrip(_BLANK), listener)
                            break
                        listener = None
                    if len(content) > LARGEST_REPLY:
                        raise TooLargeError(LARGEST_REPLY)
        except TooLargeError as error:
            return Response(status, headers, bytes(content), str(error), oversized=True)
        except Exception as error:
            error.__traceback__ = None  # the response keeps its error, which would hold this frame in a cycle
            cause = _CREDENTIALS_IN_URLS.sub("", f"{type(error).__name__}: {error}").removesuffix(": ")
            from aiohttp import ClientConnectorError, ConnectionTimeoutError

            connected = not isinstance(error, ClientConnectorError | ConnectionTimeoutError)
            taken_up = connected and monotonic() - started > WORKING_SECONDS
            return Response(status, headers, bytes(content), cause, was_taken_up=taken_up)
        return Response(status, headers, bytes(content))

    def close(self) -> None:
        for owner, loop in list(_sessions):
            if owner is self._owner:
                _close_soon(owner, loop)

    __del__ = close

    async def _session(self) -> "ClientSession":
        key = self._owner, asyncio.get_running_loop()
        if kept := _sessions.get(key):
            return kept[0]
        import aiohttp

        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=self._tls or True),
            headers=self._headers,
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

        async def hold() -> AsyncGenerator[None, None]:
            """A loop has no hook for its end, but it does close the generators left open in it."""
            try:
                yield
            finally:
                await _close(key, session)

        holder = hold()
        _sessions[key] = session, holder
        await anext(holder)
        return session


async def _listen(response: "ClientResponse", chunk: bytes, listener: Listener) -> None:
    size = 0
    while chunk and not listener.feed(chunk):
        if (size := size + len(chunk)) > LARGEST_STREAM:
            raise TooLargeError(LARGEST_STREAM)
        chunk = await response.content.readany()
    if not response.content.is_eof():
        # Only a response that is read to its end leaves its connection for the next call.
        with suppress(Exception):
            async with asyncio.timeout(_LAST_BYTES_SECONDS):
                while await response.content.readany():
                    pass


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def is_private(url: str) -> bool:
    """Whether it is on this machine, or on a network of the user's own."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return not ip_address(host).is_global
    return "." not in host or host.endswith((".local", ".localhost", ".internal", ".lan"))


def proxy_for(url: str) -> str | None:
    from urllib.request import getproxies

    proxies = {} if is_local(url) else getproxies()  # a proxy cannot reach our loopback
    proxy = proxies.get(urlsplit(url).scheme) or proxies.get("all")
    if not proxy or any(_exempts(entry.strip(), url) for entry in proxies.get("no", "").lower().split(",")):
        return None
    if "://" not in proxy:
        return f"http://{proxy}"
    if not proxy.lower().startswith(("http://", "https://")):
        kind = proxy.partition("://")[0]
        raise CallError(f"cannot use a {kind} proxy; name an HTTP one, or put the host in NO_PROXY")
    return proxy


def _exempts(entry: str, url: str) -> bool:
    """Whether an entry of NO_PROXY covers the URL: `*`, a domain, a host with its port, or a network."""
    parts, name = urlsplit(url), entry.rpartition("://")[2].lstrip("*.")
    host = parts.hostname or ""
    with suppress(ValueError):
        return ip_address(host) in ip_network(name.strip("[]"), strict=False)
    return entry == "*" or any(
        f".{each}".endswith(f".{name}") for each in (host, parts.netloc.lower()) if name
    )


def trusted_certificates() -> "SSLContext":
    """Those in SSL_CERT_FILE or SSL_CERT_DIR, else the system's, which Python alone misses on macOS."""
    from httpx2 import create_ssl_context

    try:
        return create_ssl_context()
    except OSError as error:
        raise CallError(f"cannot read the certificates; check SSL_CERT_FILE ({described(error)})") from error


async def _close(key: _Key, session: "ClientSession") -> None:
    await session.close()
    if (kept := _sessions.get(key)) and kept[0] is session:
        del _sessions[key]


def _close_soon(owner: object, loop: asyncio.AbstractEventLoop) -> Future[None]:
    """From any thread. If the loop ends first, its end closes the session."""
    closed: Future[None] = Future()

    def start() -> None:
        if kept := _sessions.get((owner, loop)):
            loop.create_task(_close((owner, loop), kept[0])).add_done_callback(
                lambda _: closed.set_result(None)
            )
        else:
            closed.set_result(None)

    with suppress(RuntimeError):  # the loop is closed
        loop.call_soon_threadsafe(start)
    return closed


@atexit.register
def _close_in_background_loops() -> None:
    wait([_close_soon(owner, loop) for owner, loop in list(_sessions) if loop.is_running()], timeout=1)


@in_child
def _leave_to_parent() -> None:
    if _sessions:
        abandon(_sessions.copy())
        _sessions.clear()
