"""The one thing that weighin needs from a model, and what the built-in kinds add to it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from types import MappingProxyType
from typing import Any, Protocol

from weighin.core import CallError, Reply, Request
from weighin.providers.prices import Price


class Model(Protocol):
    async def complete(self, request: Request) -> Reply:
        """Answer one request, or raise `CallError`. May be cancelled, and called from any event loop."""


class DeclinedError(CallError):
    """The model works, but gave this request no answer. It does not count toward the circuit breaker."""


class Backend(ABC):
    """A kind of model. Making one is cheap; slow work waits for `load`."""

    name: str  # for an agent that was given none
    identity: Hashable  # equal for clones
    endpoint: Hashable  # equal for backends that share a limit on calls in flight
    concurrency = 64
    timeout = 60.0  # seconds, for a team that sets none
    context_tokens: int | None = None
    system: str | None = None  # for a chat that has no system prompt
    settings: Mapping[str, Any] = MappingProxyType({})

    @property
    def model(self) -> str | None:
        """The identity as text that holds in any process, if there is such a text."""
        return self.identity if isinstance(self.identity, str) else None

    @abstractmethod
    def load(self) -> None:
        """Get ready for calls. Blocks, and runs in a thread."""

    @abstractmethod
    async def complete(self, request: Request) -> Reply:
        """See `Model`."""

    def list_price(self) -> Price | None:
        return None

    def close(self) -> None:  # noqa: B027
        """Give back what `load` and calls took."""
