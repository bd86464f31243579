"""Who is calling, and what each role may do."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, TypeAlias

from fastapi import Depends, Request

from weighin.server.errors import ApiError
from weighin.store.keys import ROLES, Key, Role

Roles: TypeAlias = tuple[Role, ...]

EVERY_ROLE: Roles = ROLES
ASKING: Roles = ("ask", "admin")
REVIEWING: Roles = ("review", "admin")
ADMIN: Roles = ("admin",)

NEEDS_NO_KEY = ("/healthz", "/", "/docs")  # the pages check for themselves, so as to show a sign-in form

_ROUTES_BY_ROLES: Mapping[Roles, tuple[str, ...]] = {
    EVERY_ROLE: (
        "GET /v1/models",
        "GET /v1/models/{model}",
        "GET /v1/responses/{id}",
        "GET /v1/decisions/{id}",
        "POST /v1/feedback",
        "POST /v1/explain",  # the kinds that call models are for ASKING
        "POST /mcp",  # each tool has roles of its own
        "GET /dashboard/team",
        "POST /dashboard/render",
        "POST /dashboard/session",
        "DELETE /dashboard/session",
    ),
    ASKING: (
        "POST /v1/chat/completions",
        "POST /v1/responses",
        "POST /v1/messages",
        "POST /v1/messages/count_tokens",
        "POST /v1/decide",
        "POST /dashboard/ask",
    ),
    REVIEWING: (
        "GET /v1/decisions",
        "GET /v1/agents",
        "GET /v1/audit",
        "POST /v1/audit",
        "GET /v1/export",
        "GET /dashboard/batches",
        "GET /dashboard/overview",
        "GET /dashboard/review",
        "GET /dashboard/review/guarantee",
        "POST /dashboard/review/next",
        "POST /dashboard/review/label",
    ),
    ADMIN: ("POST /v1/forget", "GET /metrics"),
}
ROUTES = {route: roles for roles, routes in _ROUTES_BY_ROLES.items() for route in routes}


@dataclass(frozen=True, slots=True)
class Visitor:
    """Whoever holds a stored key, or else the server's owner."""

    key: Key | None = None

    @property
    def role(self) -> Role:
        return self.key.role if self.key else "admin"

    def require(self, roles: Roles, action: str) -> None:
        if self.key and self.role not in roles:
            raise ApiError(
                403,
                "role_not_allowed",
                f"the key {self.key.name!r} has the role {self.role}, which may not {action};"
                f" use a key with the role {' or '.join(roles)}",
            )


OWNER = Visitor()


async def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


Visiting = Annotated[Visitor, Depends(_visitor)]


async def check_role(request: Request) -> None:
    """Every route depends on this. One that `ROUTES` leaves out is closed to all but admins."""
    if (path := request.scope["route"].path_format) not in NEEDS_NO_KEY:
        route = f"{request.method} {path}"
        request.state.visitor.require(ROUTES.get(route, ADMIN), f"use {route}")
