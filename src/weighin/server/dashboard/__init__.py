"""The pages, and the routes that only they use. These are no part of the API, and may change."""

from fastapi import APIRouter

from weighin.server.dashboard import asking, overview, pages, replies, review, signing_in

router = APIRouter(include_in_schema=False)
for _part in (pages, signing_in, overview, asking, replies, review):
    router.include_router(_part.router)
