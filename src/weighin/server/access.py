"""Who may use the server."""

import asyncio
import hmac
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from ipaddress import ip_address
from math import inf
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from weighin.core import StoreError
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.server.errors import ApiError, store_is_down
from weighin.server.roles import OWNER, Visitor
from weighin.server.settings import STORE_SECONDS
from weighin.store.keys import Key, KeyBook, is_key_shaped, secret_digest
from weighin.store.sign_ins import SignIns

SESSION_COOKIE = "weighin_session"
SESSION_SECONDS = 12 * 3600
FRESH_SECONDS = 1.0  # for which a reading of the keys is trusted, and so the longest that revoking takes


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def check_site(request: HTTPConnection, is_guarded: bool) -> None:
    """Refuse what another site's page makes a visitor's browser send."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    # A site can point its own name at 127.0.0.1. With a key, that gains it nothing.
    if not is_guarded and not is_loopback(_host_name(host)):
        raise ApiError(
            403, "host_not_allowed", "with no API key, the server answers only to localhost; give it a key"
        )
    # Pages cannot set Sec-Fetch-Site, and it stays true behind a proxy that rewrites Host.
    if origin is None or request.headers.get("sec-fetch-site") == "same-origin":
        return
    if origin.lower() not in (f"http://{host.lower()}", f"https://{host.lower()}"):
        raise ApiError(403, "origin_not_allowed", "requests from other sites' pages are refused")


class Keyring:
    """This server's stored keys. Requests share one reading, and an idle server makes none."""

    def __init__(self, team: Orchestrator) -> None:
        self.keys: dict[str, Key] = {}  # by digest, revoked ones too
        self._team = team
        self._as_of = self._began = -inf
        self._reading: asyncio.Task[None] | None = None

    async def find(self, digest: str) -> Key | None:
        """The key, unless it is revoked. A new one works at once."""
        now = time.monotonic()
        await self.read_since(now - FRESH_SECONDS if digest in self.keys else now)
        key = self.keys.get(digest)
        return key if key and not key.revoked else None

    async def has_any(self) -> bool:
        """A server that has never had a key goes on without the store, and hardly waits for it."""
        if not self.keys and self._as_of < time.monotonic() - FRESH_SECONDS:
            reading = self._read_once()
            if (patience := self._began + FRESH_SECONDS - time.monotonic()) > 0:
                await asyncio.wait([reading], timeout=patience)
        return bool(self.keys)

    async def read_since(self, moment: float) -> None:
        while self._as_of < moment:
            await asyncio.wait_for(asyncio.shield(self._read_once()), STORE_SECONDS)

    def _read_once(self) -> asyncio.Task[None]:
        if self._reading is None or self._reading.done():
            self._began = time.monotonic()
            self._reading = asyncio.create_task(self._read())
            self._reading.add_done_callback(lambda task: task.cancelled() or task.exception())  # unawaited
        return self._reading

    async def _read(self) -> None:
        commits = self._team.log.commits
        found = await in_thread(
            partial(commits.patiently, partial(KeyBook(commits).all, self._team.config.name))
        )
        # Even if its rows were deleted by hand, a key that was seen keeps the server closed.
        gone = {digest: replace(key, revoked=inf) for digest, key in self.keys.items()}
        self.keys, self._as_of = gone | {key.digest: key for key in found}, self._began


class Access:
    """Tells who sent a request, by its key or its cookie."""

    def __init__(self, team: Orchestrator, owners_key: str | None) -> None:
        self.keyring = Keyring(team)
        self._team = team
        self._owners_key = owners_key

    async def is_guarded(self) -> bool:
        return self._owners_key is not None or await self.keyring.has_any()

    async def identify(self, request: HTTPConnection) -> Visitor | None:
        """None for a stranger. Whoever cannot be checked, since the store is down, gets a 503."""
        sent = _keys_sent(request)
        if self._owners_key and any(_same(each, self._owners_key) for each in sent):
            return OWNER
        with _failing_closed():
            for secret in filter(is_key_shaped, sent):
                if key := await self.keyring.find(secret_digest(secret)):
                    return Visitor(key)
            if not await self.is_guarded():
                return OWNER
            return None if sent else await self._signed_in(request)

    async def sign_in(self, request: HTTPConnection, visitor: Visitor) -> str | None:
        """A cookie that every process accepts. Only a key gets one, so a sign-in cannot renew itself."""
        if not _keys_sent(request) or not (visitor.key or self._owners_key):
            return None
        cookie, expires = secrets.token_urlsafe(), int(time.time()) + SESSION_SECONDS
        if visitor.key:
            with _failing_closed():
                await asyncio.wait_for(self._sign_ins.add(cookie, visitor.key.digest, expires), STORE_SECONDS)
        else:  # with no write, so that the owner can look into a store that is busy or full
            cookie = self._signed(f"{expires}.{cookie}")
        with suppress(ApiError):
            await self.sign_out(request)  # the browser is about to lose its earlier cookie
        return cookie

    async def sign_out(self, request: HTTPConnection) -> None:
        if not (cookie := request.cookies.get(SESSION_COOKIE)):
            return
        expires = self._owners_expiry(cookie)
        ending = self._sign_ins.end_owners(cookie, expires) if expires else self._sign_ins.end(cookie)
        with _failing_closed():
            await asyncio.wait_for(ending, STORE_SECONDS)

    @cached_property
    def _sign_ins(self) -> SignIns:
        return SignIns(self._team.log.commits)

    async def _signed_in(self, request: HTTPConnection) -> Visitor | None:
        """Read each time, so that signing out holds at once in every process."""
        if not (cookie := request.cookies.get(SESSION_COOKIE)):
            return None
        read = self._team.log.read
        async with asyncio.timeout(STORE_SECONDS):
            if self._owners_expiry(cookie) > time.time():
                return None if await read(self._sign_ins.has_owners_ended, cookie) else OWNER
            digest = await read(self._sign_ins.key_of, cookie)
        key = await self.keyring.find(digest) if digest else None
        return Visitor(key) if key else None

    def _owners_expiry(self, cookie: str) -> int:
        """0 unless the owner's key signed it, so changing that key ends its sign-ins."""
        is_signed = self._owners_key and _same(cookie, self._signed(cookie.rpartition(".")[0]))
        return int(cookie.partition(".")[0]) if is_signed else 0

    def _signed(self, claim: str) -> str:
        assert self._owners_key
        signature = hmac.digest(self._owners_key.encode(), f"weighin session {claim}".encode(), "sha256")
        return f"{claim}.{signature.hex()}"


def access_of(request: HTTPConnection) -> Access:
    access: Access = request.app.state.access
    return access


@contextmanager
def _failing_closed() -> Iterator[None]:
    try:
        yield
    except (StoreError, TimeoutError):
        raise store_is_down() from None


def _keys_sent(request: HTTPConnection) -> list[str]:
    """Anthropic's clients send the second header, or both."""
    headers, sent = request.headers, []
    if "authorization" in headers:
        scheme, _, token = headers["authorization"].partition(" ")
        sent.append(token.strip() if scheme.lower() == "bearer" else "")
    if "x-api-key" in headers:
        sent.append(headers["x-api-key"].strip())
    return sent


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
