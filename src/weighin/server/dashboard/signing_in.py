"""Signing in to the dashboard, and out of it."""

from fastapi import APIRouter, Request, Response

from weighin.server.access import SESSION_COOKIE, SESSION_SECONDS, access_of
from weighin.server.roles import Visiting

router = APIRouter()


@router.post("/dashboard/session")
async def sign_in(request: Request, visitor: Visiting) -> Response:
    """The guard has checked the key."""
    response = Response(status_code=204)
    if cookie := await access_of(request).sign_in(request, visitor):
        secure = request.url.scheme == "https"
        response.set_cookie(
            SESSION_COOKIE, cookie, SESSION_SECONDS, httponly=True, samesite="strict", secure=secure
        )
    return response


@router.delete("/dashboard/session")
async def sign_out(request: Request) -> Response:
    await access_of(request).sign_out(request)
    response = Response(status_code=204)
    response.delete_cookie(SESSION_COOKIE)
    return response
