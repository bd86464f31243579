"""Every failure, in the shape and with the status that its client expects."""

import logging
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Literal

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from weighin.core import BudgetError, Decision, InputError, StoreError, WeighinError
from weighin.server.wire import Json
from weighin.store.reader import UnknownDecision

NO_RETRY = {"x-should-retry": "false"}
"""OpenAI's and Anthropic's clients otherwise repeat a request after a 429 or a 5xx."""

is_for_owner: ContextVar[bool] = ContextVar("is_for_owner", default=True)
"""Whether this request is the server's owner's. Nobody else is told where the store is."""

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_ANTHROPIC_TYPES = _TYPES | {404: "not_found_error", 408: "timeout_error", 413: "request_too_large"}
_FAULTS_SHOWN = 3
_UNDER_V1 = ("chat", "responses", "messages", "models")
_NO_DECISION = (
    "this team has no decision with that id; send the `id` of the server's reply or the `ref` of a decision,"
    " and not an id that your client made up"
)


@dataclass(frozen=True, slots=True)
class UnknownField:
    """Stands in for such a field's value, since pydantic's fault does not say what else could be there."""

    absent: Sequence[str]
    required: Sequence[str]  # of those

    def meant(self, name: str) -> str | None:
        return next(iter(get_close_matches(name[:60], self.absent, 1, 0.7) or self.required), None)


@dataclass(frozen=True, slots=True)
class ErrorDetail:
    message: str
    """The cause and the fix, for people."""
    type: str
    """The kind of error, by the name that OpenAI's or Anthropic's clients know."""
    param: str | None
    """The field of the request that is at fault, if one is."""
    code: str
    """A name for the cause that programs can rely on, such as `invalid_value`."""


@dataclass(frozen=True, slots=True)
class ErrorReply:
    error: ErrorDetail
    """What went wrong."""


@dataclass(frozen=True, slots=True)
class AnthropicErrorReply:
    type: Literal["error"]
    """Marks the reply as an error."""
    error: ErrorDetail
    """What went wrong."""


@dataclass(eq=False)
class ApiError(WeighinError):
    status: int
    code: str
    message: str
    param: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    decision: Decision | None = None  # the one that was stored, if it came to that

    def body(self) -> dict[str, Any]:
        return self._body(_TYPES, "server_error")

    def anthropic_body(self) -> dict[str, Any]:
        return {"type": "error"} | self._body(_ANTHROPIC_TYPES, "api_error")

    def response(self, request: Request) -> Json:
        # The list of models serves both makers' clients, and only the header tells them apart.
        is_anthropic = (
            request.scope["path"].startswith("/v1/messages") or "anthropic-version" in request.headers
        )
        return Json(self.anthropic_body() if is_anthropic else self.body(), self.status, self.headers)

    def _body(self, types: Mapping[int, str], our_fault: str) -> dict[str, Any]:
        kind = our_fault if self.status >= 500 else types.get(self.status, "invalid_request_error")
        error = ErrorDetail(self.message, kind, self.param, self.code)
        return {"error": error} | ({"weighin": self.decision} if self.decision else {})


def store_is_down() -> ApiError:
    """For someone who may be a stranger, whom the cause would tell the store's address."""
    return ApiError(503, "store_unavailable", "the store does not answer")


def as_api_error(error: BaseException, path: str = "") -> ApiError:
    match error:
        case ApiError():
            return error
        case UnknownDecision():
            return ApiError(404, "decision_not_found", _NO_DECISION, "id")
        case InputError():
            return ApiError(400, "invalid_value", str(error))
        case BudgetError():
            return ApiError(429, "insufficient_quota", str(error), headers=NO_RETRY)
        case StoreError() if is_for_owner.get():
            return ApiError(503, "store_unavailable", str(error))
        case StoreError():
            logging.getLogger("weighin").warning("%s", error)
            return ApiError(503, "store_unavailable", "the store failed; the server's log has the cause")
        case RequestValidationError():
            return _invalid(error.errors())
        case HTTPException():
            message = f"{error.detail}; {_way_to_route(path)}"
            return ApiError(error.status_code, "invalid_route", message, headers=error.headers or {})
    return ApiError(500, "internal_error", "weighin failed; the server's log has the cause")


def handle_errors(app: FastAPI) -> None:
    async def respond(request: Request, error: Exception) -> Json:
        return as_api_error(error, request.scope["path"]).response(request)

    # Only the last kind is a fault of ours, and only it is logged with its traceback.
    for kind in (WeighinError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, respond)


def _way_to_route(path: str) -> str:
    if path.startswith("/v1/v1/"):
        return "remove /v1 from the base URL, since this client adds it"
    if path.lstrip("/").partition("/")[0] in _UNDER_V1:
        return "add /v1 to the end of the base URL"
    return "/docs lists the routes"


def _invalid(faults: Sequence[Mapping[str, Any]]) -> ApiError:
    for fault in faults:
        if fault["type"] == "too_long":
            return ApiError(413, "request_too_large", _described(fault), _param(fault))
    # Where a text or a list may stand, and a list does, it is no news that it is not a text.
    faults = [fault for fault in faults if fault["loc"][-1] != "str"] or faults
    unsupported = [fault for fault in faults if fault["type"] == "extra_forbidden"]
    shown = (unsupported or faults)[:_FAULTS_SHOWN]
    code = "unsupported_parameter" if unsupported else "invalid_value"
    return ApiError(400, code, "; ".join(map(_described, shown)), _param(shown[0]))


def _described(fault: Mapping[str, Any]) -> str:
    name = _param(fault) or "the body"
    if fault["type"] == "extra_forbidden":
        unknown = fault.get("input")
        if isinstance(unknown, UnknownField) and (meant := unknown.meant(str(fault["loc"][-1]))):
            return f"{name} is not supported, so remove it, or rename it if you meant {meant!r}"
        return f"{name} is not supported, so remove it"
    if fault["type"] == "missing":
        return f"{name} is missing"
    return f"{name}: {fault['msg'].removeprefix('Value error, ')}"


def _param(fault: Mapping[str, Any]) -> str | None:
    """The field's path, without the names that pydantic gives to the sides of a union."""
    steps = [step for step in fault["loc"][1:] if not (step == "str" or "[" in str(step))]
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s:.60}" for s in steps).lstrip(".") or None
