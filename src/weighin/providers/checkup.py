"""One tiny call to each agent: whether it works, what it supports, and what to do if it fails."""

import asyncio
import json
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Literal

from weighin.core import CallError, InputError, Message, Reply, Request, Usage
from weighin.providers.base import CutOffError, DeclinedError
from weighin.providers.connection import is_private
from weighin.providers.embedded import Embedded
from weighin.providers.endpoint import Endpoint
from weighin.providers.member import Member
from weighin.providers.recording import Playback
from weighin.providers.refusals import Adaptable
from weighin.providers.remote import RemoteAgent
from weighin.providers.sdk import SdkModel

_CAP = 1024  # room for a model that thinks first
# The question names no field, so a reply with this one has kept to the schema.
_QUESTION = "What is 2 + 2? Reply briefly."
_SCHEMA = {
    "type": "object",
    "properties": {"checked_total": {"type": "integer"}},
    "required": ["checked_total"],
    "additionalProperties": False,
}
_FEATURES = {
    "response_format": {
        "type": "json_schema",
        "json_schema": {"name": "sum", "schema": _SCHEMA, "strict": True},
    },
    "top_logprobs": 2,
}
_TOOL = {"name": "add", "description": "Works out a sum.", "parameters": _SCHEMA}
_TOOL_USE = {"tools": [{"type": "function", "function": _TOOL}], "tool_choice": "required"}
_NAME_A_KEY = "put the server's key in an environment variable, and name that in api_key_env"


@dataclass
class Checkup:
    name: str
    status: Literal["ok", "failed", "not_called"] = "not_called"
    key: str | None = None  # where it comes from; never the key itself
    price: dict[str, float] | None = None
    context_tokens: int | None = None
    seconds: float | None = None
    cost: float | None = 0.0
    supports: dict[str, bool] = field(default_factory=dict)  # only what was tried
    problem: str | None = None
    fix: str | None = None
    notes: list[str] = field(default_factory=list)

    def charge(self, usage: Usage | None) -> None:
        if usage and self.cost is not None:
            self.cost = None if usage.cost is None else self.cost + usage.cost

    def fail(self, problem: str, fix: str | None) -> None:
        self.status, self.problem, self.fix = "failed", problem, fix


async def check(members: Sequence[Member], timeout: float | None, *, tools: bool) -> list[Checkup]:
    """With `tools`, a second call offers each agent a tool."""
    checkups = [Checkup(member.name) for member in members]
    # Neither loading nor another agent's turn may count as latency.
    ready = [
        (member, each) for member, each in zip(members, checkups, strict=True) if await _load(member, each)
    ]
    turns: dict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
    narrow = {
        member.backend.endpoint
        for member in members
        if member.is_embedded or (member.agent.concurrency or member.backend.concurrency) < len(members)
    }

    async def call(member: Member, checkup: Checkup) -> None:
        async with turns[member.backend.endpoint] if member.backend.endpoint in narrow else nullcontext():
            await _Examination(member, checkup, timeout or member.timeout).run(tools=tools)

    await asyncio.gather(*(call(*each) for each in ready))
    return checkups


async def _load(member: Member, checkup: Checkup) -> bool:
    """Whether it can now be called."""
    backend = member.backend
    if isinstance(backend, Endpoint | SdkModel):
        checkup.key = backend.key_variable or backend.login
    elif isinstance(backend, RemoteAgent):
        checkup.key = backend.key_variable
    if price := member.price:
        checkup.price = {"input": price.input, "output": price.output}
    elif member.agent.bid is None:
        checkup.notes.append(
            "its price is unknown, so a budget refuses it; declare its price, or 0 if it is free"
        )
    checkup.context_tokens = member.context_tokens
    try:
        if isinstance(backend, Embedded) and not backend.is_on_disk():
            checkup.notes.append("its weights are downloaded or converted at the first question")
            return False
        await member.prepare()
    except (InputError, CallError) as error:
        checkup.fail(str(error), None)  # these name their own fix
        return False
    if isinstance(backend, Playback):
        checkup.notes.append("its recording can be read, and answers only the questions in it")
        return False
    return True


@dataclass
class _Examination:
    member: Member
    checkup: Checkup
    timeout: float

    async def run(self, *, tools: bool) -> None:
        checkup = self.checkup
        is_model = isinstance(self.member.backend, Adaptable | Embedded)
        try:
            reply = await self._first_reply(_FEATURES if is_model else {})
        except TimeoutError:
            checkup.fail(f"no reply in {self.timeout:g} s", "raise timeout in the config, or try again later")
            return
        except CallError as error:
            if isinstance(error, CutOffError) and not self.member.max_tokens(Request(())):
                checkup.status = "ok"
                checkup.notes.append(
                    f"it thought for over {_CAP:,} tokens; a low reasoning_effort costs less"
                )
            else:
                checkup.fail(str(error), _fix(error, self.member, checkup.key))
            return
        checkup.status = "ok"
        if reply.truncated and self.member.max_tokens(Request(())):
            checkup.notes.append("even this short reply was cut off; raise max_tokens")
        if is_model:
            checkup.supports["schema"] = _fits_schema(reply.text)
            checkup.supports["logprobs"] = bool(reply.logprobs)
            checkup.supports["usage"] = not reply.usage.estimated
        if isinstance(backend := self.member.backend, RemoteAgent) and backend.client:
            checkup.supports |= backend.client.features
        checkup.notes += reply.notes
        if tools:
            checkup.supports["tools"] = False
            with suppress(CallError, TimeoutError):
                checkup.supports["tools"] = bool((await self._ask(_TOOL_USE)).tool_calls)

    async def _first_reply(self, features: dict[str, Any]) -> Reply:
        """An agent that can answer must not fail for what only this check asks of it."""
        started = monotonic()
        try:
            reply = await self._ask(features)
        except CallError as error:
            if not features or error.status not in (400, 422, 500, 501):
                raise
            return await self._first_reply({})
        self.checkup.seconds = monotonic() - started
        return reply

    async def _ask(self, settings: dict[str, Any]) -> Reply:
        cap = self.member.max_tokens(Request(())) or _CAP
        request = Request((Message.user(_QUESTION),), {**settings, "max_tokens": cap}, "check")
        try:
            async with asyncio.timeout(self.timeout):
                reply = await self.member.complete(
                    request, timeout=None, on_cancel=self.checkup.charge, retry_until=0
                )
        except CallError as error:
            self.checkup.charge(error.usage)
            raise
        self.checkup.charge(reply.usage)
        return reply


def _fits_schema(text: str) -> bool:
    try:
        return set(json.loads(text).keys()) == {"checked_total"}
    except (ValueError, AttributeError, RecursionError):
        return False


def _fix(error: CallError, member: Member, key: str | None) -> str | None:
    status, said, backend = error.status, str(error), member.backend
    if isinstance(error, DeclinedError):
        return None if isinstance(error, CutOffError) else "check the agent's system prompt"
    if isinstance(backend, RemoteAgent) and status not in (401, 403):
        return f"check that {backend.card_url} is the card of an A2A agent, and that the agent is running"
    if not isinstance(backend, Adaptable | RemoteAgent):
        return "check its settings" if member.is_embedded else "fix the function, or what it calls"
    if status == 401 or (status == 400 and re.search("api.?key", said, re.I)):  # Gemini's is a 400
        return f"check that {key} is current, and meant for this provider" if key else _NAME_A_KEY
    if status == 403:
        return f"let the account behind {key} use this model, or choose another" if key else _NAME_A_KEY
    if status == 402 or (status == 400 and re.search("credit|billing", said, re.I)):
        return "add credit to the account"
    if status in (400, 404) and "v1/responses" in said:
        return f'write the model as "openai-responses:{backend.name}"'
    if status == 404 and isinstance(backend, Endpoint) and "pull" in said:
        return f"run `ollama pull {backend.name}`"
    if status in (404, 405) and isinstance(backend, Endpoint) and backend.with_v1:
        return f"base_url has no /v1, which most servers need; try {backend.with_v1}"
    if status in (404, 405) or (status and 300 <= status < 400):
        return "check the model's name and base_url; the model may have been retired"
    if status == 429:
        fix = "raise the account's limit"
        return f"wait and try again; if that does not help, {fix}" if error.retryable else fix
    if status and status >= 500:
        return "the fault is the provider's; try again later"
    if status:
        return "check the model's name and the agent's settings against this message"
    if is_private(str(backend.endpoint)):
        return f"check that a server of this API is running at {backend.endpoint}"
    return "check base_url, the network, and HTTPS_PROXY if you need a proxy"
