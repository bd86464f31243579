"""Signing in to the dashboard, and out of it."""

from fastapi import APIRouter, Request, Response

from weighin.server.access import SESSION_COOKIE, SESSION_SECONDS, new_session
from weighin.server.service import Served

router = APIRouter()


@router.post("/dashboard/session")
async def sign_in(request: Request, service: Served) -> Response:
    """The guard has checked the key. A session cannot renew itself."""
    response = Response(status_code=204)
    if service.settings.key and "authorization" in request.headers:
        session, secure = new_session(service.settings.key), request.url.scheme == "https"
        response.set_cookie(
            SESSION_COOKIE, session, SESSION_SECONDS, httponly=True, samesite="strict", secure=secure
        )
    return response


@router.delete("/dashboard/session")
async def sign_out() -> Response:
    response = Response(status_code=204)
    response.delete_cookie(SESSION_COOKIE)
    return response
