"""A Python function, or any object with `complete`, as a model."""

import asyncio
import importlib
import inspect
import json
import sys
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import aclosing, closing, suppress
from dataclasses import asdict, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any

from weighin.core import CallError, InputError, Reply, Request, Usage
from weighin.providers.base import Backend, described, from_thread, in_thread
from weighin.providers.relay import Relay


class Function(Backend):
    """Its first parameter gets the prompt as text, or the `messages` or the `request` if it has that name."""

    def __init__(self, target: Any) -> None:
        """`target` is the function, the object, or `module:attribute`."""
        self._target = target
        self._is_loaded = False
        if isinstance(target, str):
            module, _, self.name = target.partition(":")
            if not module or not self.name:
                raise InputError(f"model 'python:{target}' must have the form python:module:function")
            self.identity = self.endpoint = ("python", target)
        else:
            inner = target.func if isinstance(target, partial) else target
            self.name = getattr(inner, "__name__", type(inner).__name__).replace("<lambda>", "function")
            self.identity = self.endpoint = id(target)

    @property
    def model(self) -> str | None:
        return f"python:{self._target}" if isinstance(self._target, str) else None

    @property
    def sees_images(self) -> bool:
        """Not if it takes a string. A module is not imported just to find that out."""
        if not self._is_loaded and not isinstance(self._target, str):
            with suppress(InputError):  # its first call will say so
                self.load()
        return not (self._is_loaded and self._takes_text)

    def is_blind_from_start(self) -> bool:
        if not self._is_loaded:
            with suppress(Exception):  # its first call will say so
                self.load()
        return not self.sees_images

    def load(self) -> None:
        target = _imported(self._target) if isinstance(self._target, str) else self._target
        self._function = getattr(target, "complete", target)
        if not callable(self._function):
            raise InputError(f"{self.name} is not a function; name one that takes the prompt")
        self._wants, self._by_keyword = _first_parameter(self._function, self.name)
        takes_request = self._wants == "request" or (self._function is not target and self._wants != "prompt")
        self._takes_text = self._wants != "messages" and not takes_request
        self._is_async = any(
            is_kind(self._function) for is_kind in (inspect.iscoroutinefunction, inspect.isasyncgenfunction)
        )
        self._is_loaded = True

    async def complete(self, request: Request) -> Reply:
        return await self.stream(request, Relay(lambda _: None))

    async def stream(self, request: Request, on_text: Relay) -> Reply:
        given = self._argument(request)
        function = self._function
        call = partial(function, **{self._wants: given}) if self._by_keyword else partial(function, given)
        try:
            result = call() if self._is_async else await in_thread(call)
            if inspect.isawaitable(result):
                result = await result
            if isinstance(result, Generator | AsyncGenerator):
                return await _joined(result, on_text)
            return _as_reply(result)
        except (TimeoutError, SystemExit, asyncio.CancelledError) as error:
            # The function's own, which must not pass for our deadline or stop the question.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise CallError(described(error)) from error

    def _argument(self, request: Request) -> Any:
        if self._wants == "messages":
            return [dict(message) for message in request.messages]
        if not self._takes_text:
            return request
        if any(message.role == "assistant" for message in request.messages):
            return "\n\n".join(f"{message.role}: {message.text}" for message in request.messages)
        return "\n\n".join(message.text for message in request.messages)


def _imported(spec: str) -> Any:
    module, _, attribute = spec.partition(":")
    if str(Path.cwd()) not in sys.path:  # a console script leaves it out
        sys.path.append(str(Path.cwd()))
    try:
        found = importlib.import_module(module)
        for part in attribute.split("."):
            found = getattr(found, part)
    except Exception as error:
        raise InputError(f"cannot load model 'python:{spec}': {described(error)}") from error
    return found


def _first_parameter(function: Callable[..., Any], name: str) -> tuple[str, bool]:
    """Its name, and whether it must be passed by keyword."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # some built-ins have no signature
        return "prompt", False
    for parameter in parameters:
        return parameter.name, parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD)
    raise InputError(f"function {name} takes no argument; give it one, for the prompt")


async def _joined(pieces: Generator[Any, None, Any] | AsyncGenerator[Any, None], relay: Relay) -> Reply:
    """The generator is closed when the call ends early, so its `finally` can stop the work behind it."""
    text: list[str] = []
    relay.is_live = True

    def take(piece: Any) -> None:
        if not isinstance(piece, str | None):  # None is what a client's chunk without text holds
            raise CallError(f"the function yielded a {type(piece).__name__}; yield strings")
        text.append(piece or "")
        relay(text[-1])

    if isinstance(pieces, Generator):
        await from_thread(partial(_send_all, pieces), take, in_step=True)
    else:
        async with aclosing(pieces):
            async for piece in pieces:
                take(piece)
                await asyncio.sleep(0)  # or one that never waits could be neither timed out nor cancelled
    return Reply("".join(text))


def _send_all(pieces: Generator[Any, None, Any], send: Callable[[Any], bool]) -> None:
    with closing(pieces):
        any(map(send, pieces))


def _as_reply(result: Any) -> Reply:
    if isinstance(result, Reply):
        usage = result.usage if isinstance(result.usage, Usage) else None
        if not isinstance(result.text, str) or usage is None:
            cause = "the function's Reply must have a string as its text and a Usage as its usage"
            raise CallError(cause, usage=usage)
        return result
    if result is None:
        raise CallError("the function returned None; return text, a JSON value or a Reply", status=422)
    if isinstance(result, str):
        return Reply(result)
    return Reply(json.dumps(result, ensure_ascii=False, default=_as_json))


def _as_json(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if hasattr(value, "model_dump"):  # pydantic
        return value.model_dump(mode="json")
    if hasattr(value, "tolist"):  # NumPy
        return value.tolist()
    raise CallError(f"the function returned a {type(value).__name__}; return text, a JSON value or a Reply")
