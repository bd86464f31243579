"""Proxies, certificates and broken transfers."""

import asyncio
import shutil
import ssl
import subprocess

import pytest

from tests.support.calls import error_of, member, question, reply_of
from tests.support.provider import FakeProvider, Response
from weighin.providers import connection


@pytest.fixture
def remote(monkeypatch):
    """Loopback passes for another machine, and the environment names no proxy."""
    monkeypatch.setattr(connection, "is_local", lambda url: False)
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "all_proxy"])
async def test_a_proxy_is_used_with_its_password(provider, remote, monkeypatch, variable):
    with FakeProvider("by proxy") as proxy:
        monkeypatch.setenv(variable, proxy.url.replace("http://", "me:secret@").removesuffix("/v1"))
        assert (await reply_of(member(base_url=provider.url))).text == "by proxy"
        assert proxy.requests[0].headers["Proxy-Authorization"] == "Basic bWU6c2VjcmV0"


async def test_a_proxy_that_refuses_is_named_without_its_password(provider, remote, monkeypatch):
    with FakeProvider() as proxy:  # it has no CONNECT
        monkeypatch.setenv("HTTPS_PROXY", proxy.url.replace("//", "//me:secret@").removesuffix("/v1"))
        error = str(await error_of(member(base_url=provider.url.replace("http:", "https:"))))
        assert "ProxyError" in error and "secret" not in error


async def test_loopback_goes_past_a_proxy(provider, monkeypatch):
    with FakeProvider() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        await reply_of(member(base_url=provider.url))
        assert not proxy.requests


async def test_a_socks_proxy_is_refused_with_the_fix(provider, remote, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", provider.url.replace("http:", "socks5:"))
    assert "name an HTTP one" in str(await error_of(member(base_url=provider.url)))


@pytest.mark.parametrize(
    "host, covering, others",
    [
        ("a.example:8000", "* example .example *.example A.example a.example:8000", "ample a.example:1 ."),
        ("192.0.2.7", "192.0.2.7 192.0.2.0/24 http://192.0.2.7", "192.0.2.8 192.0.3.0/24 example"),
    ],
)
def test_no_proxy_is_obeyed(remote, monkeypatch, host, covering, others):
    monkeypatch.setenv("HTTP_PROXY", "http://proxy.example")
    for entry in (*covering.split(), *others.split()):
        monkeypatch.setenv("NO_PROXY", f"other, {entry},")
        assert (connection.proxy_for(f"http://{host}/v1") is None) == (entry in covering.split()), entry


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.parametrize("host, kind", [("127.0.0.1", "IP"), ("localhost", "DNS")])
async def test_a_certificate_is_checked_against_ssl_cert_file(tmp_path, monkeypatch, host, kind):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName={kind}:{host}"
    subprocess.run([*make.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with FakeProvider("4", tls=tls) as provider:
        provider.url = provider.url.replace("127.0.0.1", host)
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)
        assert "CERTIFICATE_VERIFY_FAILED" in str(await error_of(member(base_url=provider.url)))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
        assert "check SSL_CERT_FILE" in str(await error_of(member(base_url=provider.url)))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert (await reply_of(member(base_url=provider.url))).text == "4"


async def test_a_connection_lost_within_a_reply_is_charged():
    async def hang_up(reader, writer):
        await reader.readuntil(b"}]}")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n  ")
        writer.close()

    async with await asyncio.start_server(hang_up, "127.0.0.1", 0) as server:
        agent = member(base_url=f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1")
        usage = (await error_of(agent, question(max_tokens=9))).usage
        assert (usage.calls, usage.output_tokens, usage.estimated) == (1, 9, True)


async def test_a_key_in_a_body_that_is_not_json_is_hidden(provider, monkeypatch):
    monkeypatch.setenv("FAKE_KEY", "sk-not-a-real-key")
    provider.script = [Response(b"bad key sk-not-a-real-key", 401)]
    error = await error_of(member(base_url=provider.url, api_key_env="FAKE_KEY"))
    assert str(error) == "HTTP 401: bad key [hidden]" and error.__context__ is None
