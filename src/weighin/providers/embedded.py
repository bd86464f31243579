"""A model that runs in this process, on llama.cpp: one instance for each file, and one reply at a time."""

import atexit
import os
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath
from types import MappingProxyType
from typing import Any
from weakref import WeakValueDictionary

from weighin.core import CallError, InputError, Reply, Request
from weighin.providers.base import Backend, described, from_thread
from weighin.providers.completion import read_completion, wire_settings
from weighin.providers.deltas import Deltas
from weighin.providers.forks import abandon, in_child
from weighin.providers.prices import FREE, Price
from weighin.providers.relay import Relay
from weighin.providers.weights import gguf_file

CONTEXT_TOKENS = 4096

_BATCH_TOKENS = 64  # reading a prompt can be stopped only between batches
_PROMPT_CACHE_MIB = 1024

_loaded: "WeakValueDictionary[tuple[Path, int], Llama]" = WeakValueDictionary()
_cpu = threading.RLock()
_exiting = threading.Event()


class Embedded(Backend):
    endpoint = "cpu"
    timeout = 600.0  # a busy laptop writes a few tokens a second
    context_tokens: int
    provider = "embedded"
    is_embedded = True
    sees_images = False
    system = "You are a helpful assistant."  # SmolLM2's template would put in a longer one
    settings = MappingProxyType({"temperature": 0, "max_tokens": 200})

    def __init__(self, model: str, context_tokens: int | None) -> None:
        self._model = model
        self._llama: Llama | None = None
        self.name = self.identity = PurePath(model.partition("#")[0]).name.removesuffix(".gguf") or model
        self.context_tokens = context_tokens or CONTEXT_TOKENS

    def list_price(self) -> Price:
        return FREE

    def is_on_disk(self) -> bool:
        """Whether `load` would neither download nor convert."""
        _require_llama_cpp()
        return gguf_file(self._model, build=False).is_file()

    def load(self) -> None:
        _require_llama_cpp()  # before gigabytes are downloaded for it
        self._llama = _shared(gguf_file(self._model), self.context_tokens)

    async def complete(self, request: Request) -> Reply:
        return await self.stream(request, Relay(lambda _: None))

    async def stream(self, request: Request, on_text: Relay) -> Reply:
        llama, stop = self._llama, threading.Event()
        if llama is None:
            raise CallError("the model was closed")
        body = {**wire_settings(request), "messages": [dict(message) for message in request.messages]}
        deltas, on_text.is_live = Deltas(on_text, on_text.aside), True
        try:
            await from_thread(partial(llama.chat, body, stop), deltas.add)
        except ValueError as error:  # llama.cpp's word for a request that it cannot take
            raise CallError(described(error), status=400) from error
        finally:
            stop.set()
        return read_completion(deltas.completion(), request)

    def close(self) -> None:
        self._llama = None


def _require_llama_cpp() -> None:
    try:
        import xllamacpp  # noqa: F401
    except ImportError as error:
        raise InputError(
            f"embedded models need xllamacpp ({described(error)}); name API models in weighin.toml with "
            "`weighin init`, or run pip install xllamacpp gguf huggingface-hub, which may need a C++ compiler"
        ) from error


def _shared(file: Path, context_tokens: int) -> "Llama":
    """The instance for a file. It is unloaded when its last user lets go of it."""
    with _cpu:
        llama = _loaded.get((file, context_tokens))
        if llama is None:
            llama = _loaded[file, context_tokens] = Llama(file, context_tokens)
        return llama


class Llama:
    def __init__(self, file: Path, context_tokens: int) -> None:
        try:
            self._server = _server(str(file), context_tokens)
        except RuntimeError as error:
            raise InputError(
                f"cannot load {file}; check that it is a whole GGUF file that fits in memory"
            ) from error
        # All servers share a thread that sweeps resumable streams, which we never use. A forked child lacks
        # it, and would wait for it for ever at exit. Any server's end stops it, so start one that fails.
        with suppress(RuntimeError):
            _server(os.devnull, context_tokens)

    def chat(self, body: dict[str, Any], stop: threading.Event, send: Callable[[Any], bool]) -> None:
        """Sends the chunks of a completion or an error, in OpenAI's shape. Only a stream can be stopped."""

        def stopped() -> bool:
            return stop.is_set() or _exiting.is_set()

        streamed = {"stream": True, "return_progress": True, "stream_options": {"include_usage": True}}
        with _cpu:
            if not stopped():
                self._server.handle_chat_completions(body | streamed, lambda chunk: send(chunk) or stopped())
        if stopped():
            raise CallError("stopped")


def _server(path: str, context_tokens: int) -> Any:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.n_ctx = context_tokens
    params.n_parallel = 1  # slots would divide the context among them
    params.n_batch = params.n_ubatch = _BATCH_TOKENS
    params.cache_prompt = True
    params.cache_ram_mib = _PROMPT_CACHE_MIB
    params.slot_prompt_similarity = 0  # or a chat that starts like the last one overwrites it unsaved
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    params.warmup = params.fit_params = False
    params.verbosity = -1
    # It always opens a port. We never use it, and nobody else may.
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [secrets.token_urlsafe()]
    params.ui = params.endpoint_slots = False
    params.n_threads_http = 1
    return xllamacpp.Server(params)


def _threads() -> int:
    if asked := os.environ.get("WEIGHIN_THREADS"):
        if not asked.isdecimal() or int(asked) < 1:
            raise InputError(f"WEIGHIN_THREADS must be a whole number from 1 up, not {asked!r}")
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # On larger machines half of the count is hyperthreads, which slow generation down.
    return min(cores, max(4, cores // 2), 16)


@atexit.register
def _shut_down() -> None:
    """Native code must be done before the interpreter is, or it calls back into a dead one."""
    _exiting.set()
    with _cpu:
        for llama in list(_loaded.values()):
            del llama._server


@in_child
def _leave_to_parent() -> None:
    """An instance's threads stay with the parent, so using or freeing it here would wait for ever."""
    global _cpu
    _cpu = threading.RLock()
    for llama in list(_loaded.values()):
        abandon(llama._server)
    _loaded.clear()
