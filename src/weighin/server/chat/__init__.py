"""The routes that OpenAI's and Anthropic's clients know.

Each protocol parses its body into one `Chat` (request.py), and renders one `ChatReply` (reply.py).
"""

from fastapi import APIRouter

from weighin.server.chat import completions, messages, models, responses

router = APIRouter(tags=["Chat"])
for part in (completions, responses, messages, models):
    router.include_router(part.router)
