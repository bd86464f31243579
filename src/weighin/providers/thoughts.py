"""What a thinking model must be given back in a tool loop.

Clients drop those fields, and the call that won may be another member's. So each agent keeps its own
thoughts, and where it has none for a turn, a stand-in is sent.
"""

import json
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from weighin.core import Message, Request
from weighin.core.chat import Attachment
from weighin.providers.forks import renew_in_child
from weighin.providers.loose import at
from weighin.providers.quirks import NO_REASONING, NO_SIGNATURE

FIELDS = ("thought_signature", "reasoning_content")

_MOST_CHARACTERS = 8_000_000  # for one agent; the oldest thoughts go first


class Thoughts:
    """One agent's, by the chat and the tools that led to them. So no other chat can be given them."""

    def __init__(self) -> None:
        self._start()
        renew_in_child(self._start)

    def keep(self, request: Request, said: Mapping[str, Any]) -> None:
        """`said` is the reply to `request` as the provider wrote it, with its tool calls."""
        found = {name: said[name] for name in ("reasoning_content", "reasoning_details") if said.get(name)}
        signed = {_name(call): each for call in _calls(said) if (each := call.get("extra_content"))}
        if not (found or signed):
            return
        *_, key = _keys(request, Message(said, role="assistant"))
        text = json.dumps(found | {"signed": signed})
        with self._lock:
            self._characters += len(text) - len(self._kept.pop(key, ""))
            self._kept[key] = text
            while self._characters > _MOST_CHARACTERS:
                self._characters -= len(self._kept.pop(next(iter(self._kept))))

    def size(self, request: Request) -> int:
        """In bytes, of all that is kept for this chat."""
        return sum(len(self._kept.get(key, "")) for key in _keys(request)) if self._kept else 0

    def restored(self, request: Request, needed: Collection[str]) -> Sequence[Message]:
        """The chat with the agent's thoughts, and with a stand-in wherever a `needed` field has none."""
        if not (needed or self._kept):
            return request.messages
        return [
            _restored(message, json.loads(self._kept.get(key, "{}")), needed)
            if message.role == "assistant"
            else message
            for message, key in zip(request.messages, _keys(request), strict=True)
        ]

    def forget(self) -> None:
        with self._lock:
            self._kept.clear()
            self._characters = 0

    def _start(self) -> None:
        self._kept: dict[bytes, str] = {}
        self._characters = 0
        self._lock: threading.Lock = threading.Lock()


def _restored(message: Message, own: Mapping[str, Any], needed: Collection[str]) -> Message:
    message = Message(message)
    if "reasoning_details" in own:
        message.setdefault("reasoning_details", own["reasoning_details"])
    # Some providers that write this field refuse to be sent it.
    if "reasoning_content" in needed and not message.get("reasoning_content"):
        message["reasoning_content"] = own.get("reasoning_content", NO_REASONING)
    signed = own.get("signed", {})
    if (calls := _calls(message)) and (signed or "thought_signature" in needed):
        # Of parallel calls only the first is signed, and it must be, whichever that is now.
        message["tool_calls"] = [
            {"extra_content": signature, **call}
            if (signature := signed.get(_name(call), None if signed and place else NO_SIGNATURE))
            else call
            for place, call in enumerate(calls)
        ]
    return message


def _keys(request: Request, *more: Message) -> Iterator[bytes]:
    """For each turn, a digest of its calls and of all that the model had been shown before it."""
    digest = blake2b(_written(request.settings.get("tools")), digest_size=16)
    for message in (*request.messages, *more):
        calls = sorted(map(_name, _calls(message)))
        digest.update(_written([message.role, calls, "" if calls else message.text]))
        yield digest.digest()
        # Words beside a call differ between members, so they count only for later turns. Ids never do.
        files = [part.data for part in message.parts if isinstance(part, Attachment)]
        digest.update(_written([message.get("name"), message.text, files]))


def _written(value: Any) -> bytes:
    return json.dumps(value, default=dict).encode()


def _calls(message: Mapping[str, Any]) -> list[dict[str, Any]]:
    calls = message.get("tool_calls")
    return [call for call in calls if isinstance(call, dict)] if isinstance(calls, list | tuple) else []


def _name(call: Mapping[str, Any]) -> str:
    """The same for equal calls, however their arguments are spaced and ordered."""
    arguments = at(call, "function", "arguments") or "{}"
    with suppress(TypeError, ValueError, RecursionError):
        arguments = json.loads(arguments)
    return json.dumps([at(call, "function", "name"), arguments], sort_keys=True)
