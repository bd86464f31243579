"""One remote agent. Who it is comes from its URL alone, and never from what its card claims."""

import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from weighin.core import Agent, InputError, Reply, Request
from weighin.core.agent import is_url
from weighin.core.limits import MAX_NAME_CHARACTERS
from weighin.providers.base import Backend, described
from weighin.providers.credentials import Credentials
from weighin.providers.relay import Relay

if TYPE_CHECKING:
    from weighin.providers.remote.calls import Client

_USUAL_CARD = "/.well-known/agent-card.json"


class RemoteAgent(Backend):
    provider, is_remote = "a2a", True

    def __init__(self, url: str, agent: Agent) -> None:
        if not is_url(url):
            raise InputError("a2a: must be followed by the agent's URL, as in a2a:https://agent.example")
        if re.search("[@?#]", url + (agent.base_url or "")):
            raise InputError("a remote agent's URL takes no login or query; name a key in api_key_env")
        parts = urlsplit(url)
        path = parts.path.rstrip("/").removesuffix(_USUAL_CARD)
        address = f"{parts.scheme}://{parts.netloc.lower()}{path}"
        self.card_url = address if path.endswith(".json") else address + _USUAL_CARD
        self.name = address.partition("://")[2][:MAX_NAME_CHARACTERS]
        self.endpoint = self.url = agent.base_url or address
        self.identity = f"a2a:{self.endpoint}"
        self.key_variable = agent.api_key_env
        self._base_url = agent.base_url
        self.client: Client | None = None

    @property
    def sees_images(self) -> bool:
        return self.client is None or self.client.features.get("images", True)

    def is_blind_from_start(self) -> bool:
        return False  # only its card tells

    def load(self) -> None:
        try:
            from weighin.providers.remote.calls import Client
        except ImportError as error:
            raise InputError(
                f"model {self.identity!r} needs the a2a extra: in weighin's folder, "
                f"run pip install '.[a2a]' ({described(error)})"
            ) from error
        credentials = Credentials("", self.key_variable, str(self.identity))
        self.client = Client(self.card_url, self._base_url, credentials)

    async def complete(self, request: Request) -> Reply:
        assert self.client is not None
        return await self.client.call(request, None)

    async def stream(self, request: Request, on_text: Relay) -> Reply:
        assert self.client is not None
        return await self.client.call(request, on_text)

    def close(self) -> None:
        if self.client:
            self.client.close()
