"""The SDKs' HTTP, sent over weighin's own connections."""

import httpx2

from weighin.providers.connection import Connection, Response

_SET_BY_THE_CONNECTION = ("host", "content-length", "content-encoding", "accept-encoding", "connection")


class NoReply(httpx2.TransportError):
    """Nothing came, or not all of it."""

    def __init__(self, origin: str, response: Response) -> None:
        super().__init__(f"no reply from {origin}: {response.broken}")
        self.response = response


class Transport(httpx2.AsyncBaseTransport):
    """So they work from any event loop and after a fork, and keep to the rules on proxies and sizes."""

    def __init__(self) -> None:
        self._connections: dict[str, Connection] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        origin = f"{request.url.scheme}://{request.url.netloc.decode()}"
        if origin not in self._connections:
            self._connections[origin] = Connection(origin, {})
        headers = {name: value for name, value in request.headers.items() if _is_passed_on(name)}
        response = await self._connections[origin].post(await request.aread(), str(request.url), headers)
        if response.status is None or response.broken:
            raise NoReply(origin, response)
        kept = [(name, value) for name, value in response.headers.items() if _is_passed_on(name)]
        return httpx2.Response(response.status, headers=kept, content=response.content)

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()


def _is_passed_on(header: str) -> bool:
    return header.lower() not in _SET_BY_THE_CONNECTION
