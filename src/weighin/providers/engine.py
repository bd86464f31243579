"""llama.cpp in this process: one loaded instance for each file, and one reply in the making at a time."""

import atexit
import os
import secrets
import threading
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from weighin.core import CallError, InputError

_BATCH_TOKENS = 64  # reading a prompt can be stopped only between batches
_PROMPT_CACHE_MIB = 1024

_loaded: "WeakValueDictionary[tuple[Path, int], Engine]" = WeakValueDictionary()
_cpu = threading.RLock()
_exiting = threading.Event()


def shared_engine(file: Path, context_tokens: int) -> "Engine":
    """The engine for a file. It is unloaded when its last user lets go of it."""
    with _cpu:
        engine = _loaded.get((file, context_tokens))
        if engine is None:
            engine = _loaded[file, context_tokens] = Engine(file, context_tokens)
        return engine


class Engine:
    def __init__(self, file: Path, context_tokens: int) -> None:
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path = str(file)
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
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError as error:
            raise InputError(
                f"cannot load {file}; check that it is a whole GGUF file that fits in memory"
            ) from error

    def chat(self, body: dict[str, Any], stop: threading.Event) -> dict[str, Any]:
        """A chat completion or an error, in OpenAI's shape. Streamed, since only a stream can stop."""
        chunks: list[dict[str, Any]] = []

        def stopped() -> bool:
            return stop.is_set() or _exiting.is_set()

        def collect(chunk: dict[str, Any]) -> bool:
            chunks.append(chunk)
            return stopped()

        streamed = {"stream": True, "return_progress": True, "stream_options": {"include_usage": True}}
        with _cpu:
            if not stopped():
                self._server.handle_chat_completions(body | streamed, collect)
        if stopped():
            raise CallError("stopped")
        return _joined(chunks)


def _joined(chunks: list[dict[str, Any]]) -> dict[str, Any]:
    message = {"content": "", "reasoning_content": ""}
    calls: dict[int, dict[str, Any]] = {}
    choice: dict[str, Any] = {}
    usage = None
    for chunk in chunks:
        if "error" in chunk:
            return chunk
        usage = chunk.get("usage", usage)
        for part in chunk.get("choices", ()):
            for field in message:
                message[field] += part["delta"].get(field) or ""
            for piece in part["delta"].get("tool_calls", ()):
                new = {"id": piece.get("id"), "function": {"name": "", "arguments": ""}}
                function = calls.setdefault(piece["index"], new)["function"]
                for field in function:
                    function[field] += piece.get("function", {}).get(field) or ""
            choice["logprobs"] = choice.get("logprobs") or part.get("logprobs")
            choice["finish_reason"] = part.get("finish_reason")
    return {"choices": [choice | {"message": {**message, "tool_calls": [*calls.values()]}}], "usage": usage}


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
        for engine in list(_loaded.values()):
            del engine._server
