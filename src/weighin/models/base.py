"""The one thing that weighin needs from a model."""

from typing import Protocol

from weighin.core import Reply, Request


class Model(Protocol):
    async def complete(self, request: Request) -> Reply:
        """Answer one request, or raise `CallError`. May be cancelled, and called from any event loop."""
