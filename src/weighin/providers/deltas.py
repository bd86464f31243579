"""Putting the chunks of a streamed chat completion together, as loosely as providers write them."""

import json
from collections.abc import Callable
from typing import Any

from weighin.core import Message
from weighin.providers.loose import at

_ASIDES = ("reasoning_content", "reasoning", "refusal")
_GROWING = ("text", "summary")  # in OpenRouter's `reasoning_details`


class Deltas:
    """Passes on the text, and apart from it whatever else the model writes, while it keeps the whole."""

    def __init__(self, on_text: Callable[[str], object], on_aside: Callable[[str], object]) -> None:
        self._on_text, self._on_aside = on_text, on_aside
        self._body: dict[str, Any] = {}
        self._choice: dict[str, Any] = {}
        self._said: dict[str, list[str]] = {name: [] for name in ("content", *_ASIDES)}
        self._details: list[dict[str, Any]] = []
        self._calls: list[dict[str, Any]] = []
        self._call_at: dict[int, dict[str, Any]] = {}

    @property
    def has_ended(self) -> bool:
        return "finish_reason" in self._choice or "error" in self._choice or "error" in self._body

    def add(self, chunk: Any) -> None:
        choice = at(chunk, "choices", 0)
        if isinstance(delta := at(choice, "delta") or at(choice, "message"), dict):
            self._add_delta(delta)
        if usage := at(chunk, "usage") or at(choice, "usage") or at(chunk, "x_groq", "usage"):
            self._body["usage"] = usage
        self._body |= {name: value for name in ("error", "system_fingerprint") if (value := at(chunk, name))}
        self._choice |= {name: value for name in ("error", "finish_reason") if (value := at(choice, name))}
        if "logprobs" not in self._choice and at(choice, "logprobs", "content"):
            self._choice["logprobs"] = choice["logprobs"]

    def completion(self) -> dict[str, Any]:
        """What the provider would have sent if asked for no stream."""
        message: dict[str, Any] = {name: "".join(pieces) for name, pieces in self._said.items()}
        message["reasoning_details"] = self._details
        message["tool_calls"] = [
            {**call, "function": {**call["function"], "arguments": "".join(call["function"]["arguments"])}}
            for call in self._calls
        ]
        return {**self._body, "choices": [{**self._choice, "message": message}]}

    def _add_delta(self, delta: dict[str, Any]) -> None:
        if text := Message(delta).text:
            self._said["content"].append(text)
            self._on_text(text)
        asides = {name: piece for name in _ASIDES if isinstance(piece := delta.get(name), str) and piece}
        for name, piece in asides.items():
            self._said[name].append(piece)
        for piece in set(asides.values()):  # some servers send it under two names
            self._on_aside(piece)
        for part in _objects(delta.get("content")):  # Mistral's reasoning
            self._on_aside(Message(content=part.get("thinking")).text)
        for detail in _objects(delta.get("reasoning_details")):
            self._add_detail(detail)
        for call in _objects(delta.get("tool_calls")):
            self._add_call(call)

    def _add_detail(self, detail: dict[str, Any]) -> None:
        """A signature holds for a whole block of reasoning, so that must go back in one part."""
        last = self._details[-1] if self._details else {}
        is_same = all(last.get(name) == detail.get(name) for name in ("type", "index"))
        if not (last and is_same) or "data" in detail or last.get("signature"):
            self._details.append(dict(detail))
            return
        for name, value in detail.items():
            if value:
                last[name] = f"{last.get(name) or ''}{value}" if name in _GROWING else value

    def _add_call(self, piece: dict[str, Any]) -> None:
        """Gemini gives no index, and Ollama the same to each call, so a new id also starts a call."""
        index, id = piece.get("index"), piece.get("id")
        index = index if isinstance(index, int) else -1
        name, arguments = at(piece, "function", "name"), at(piece, "function", "arguments") or ""
        call = self._call_at.get(index)
        is_other = call and name and call["function"]["name"] and (id != call.get("id") if id else index < 0)
        if call is None or is_other:
            call = self._call_at[index] = {"function": {"name": None, "arguments": []}}
            self._calls.append(call)
        for field, value in piece.items():
            if value and field != "index":
                call.setdefault(field, value)
        function = call["function"]
        if isinstance(name, str) and name and name != function["name"]:
            function["name"] = (function["name"] or "") + name
            self._on_aside(name)
        function["arguments"].append(arguments if isinstance(arguments, str) else json.dumps(arguments))
        self._on_aside(function["arguments"][-1])


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
