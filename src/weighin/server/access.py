"""Who may use the server."""

import hmac
import time
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from weighin.server.errors import ApiError

SESSION_COOKIE = "weighin_session"
SESSION_SECONDS = 12 * 3600


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def check_site(request: HTTPConnection, key: str | None) -> None:
    """Refuse what another site's page makes a visitor's browser send."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    # A site can point its own name at 127.0.0.1. With a key, that gains it nothing.
    if key is None and not is_loopback(_host_name(host)):
        raise ApiError(
            403, "host_not_allowed", "with no API key, the server answers only to localhost; give it a key"
        )
    # Pages cannot set Sec-Fetch-Site, and it stays true behind a proxy that rewrites Host.
    if origin is None or request.headers.get("sec-fetch-site") == "same-origin":
        return
    if origin.lower() not in (f"http://{host.lower()}", f"https://{host.lower()}"):
        raise ApiError(403, "origin_not_allowed", "requests from other sites' pages are refused")


def is_signed_in(request: HTTPConnection, key: str | None) -> bool:
    if key is None:
        return True
    if "authorization" in request.headers or "x-api-key" in request.headers:
        # Anthropic's clients send the second, or both.
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer" and _same(token.strip(), key)
        return is_bearer or _same(request.headers.get("x-api-key", "").strip(), key)
    session = request.cookies.get(SESSION_COOKIE, "")
    expires = session.partition(".")[0]
    return _same(session, _session(key, expires)) and int(expires) > time.time()


def new_session(key: str) -> str:
    """A cookie that every process with this key accepts until it expires. It does not hold the key."""
    return _session(key, str(int(time.time()) + SESSION_SECONDS))


def _session(key: str, expires: str) -> str:
    return f"{expires}.{hmac.new(key.encode(), f'weighin session {expires}'.encode(), 'sha256').hexdigest()}"


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
