"""A model that runs in this process."""

import threading
from pathlib import PurePath
from types import MappingProxyType

from weighin.core import CallError, Reply, Request
from weighin.providers.base import Backend
from weighin.providers.completion import read_completion, wire_settings
from weighin.providers.engine import Engine, shared_engine
from weighin.providers.messages import described
from weighin.providers.prices import FREE, Price
from weighin.providers.threads import in_thread
from weighin.providers.weights import gguf_file

CONTEXT_TOKENS = 4096


class Embedded(Backend):
    endpoint = "cpu"
    timeout = 600.0  # a busy laptop writes a few tokens a second
    context_tokens: int
    system = "You are a helpful assistant."  # SmolLM2's template would put in a longer one
    settings = MappingProxyType({"temperature": 0, "max_tokens": 200})

    def __init__(self, model: str, context_tokens: int | None) -> None:
        self._model = model
        self._engine: Engine | None = None
        self.name = self.identity = PurePath(model.partition("#")[0]).name.removesuffix(".gguf") or model
        self.context_tokens = context_tokens or CONTEXT_TOKENS

    def list_price(self) -> Price:
        return FREE

    def load(self) -> None:
        self._engine = shared_engine(gguf_file(self._model), self.context_tokens)

    async def complete(self, request: Request) -> Reply:
        engine, stop = self._engine, threading.Event()
        if engine is None:
            raise CallError("the model was closed")
        body = {**wire_settings(request), "messages": [dict(message) for message in request.messages]}
        try:
            return read_completion(await in_thread(lambda: engine.chat(body, stop)), request)
        except ValueError as error:  # llama.cpp's word for a request that it cannot take
            raise CallError(described(error), status=400) from error
        finally:
            stop.set()

    def close(self) -> None:
        self._engine = None
