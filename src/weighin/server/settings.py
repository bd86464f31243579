"""What the server's owner decides, and the limits that every request meets."""

from dataclasses import dataclass, field

TEAM_MODEL = "weighin"

MAX_BODY_BYTES = 4 * 2**20
MAX_CHAT_BYTES = 32 * 2**20  # of a chat's body, which may hold several photos in base64
BODY_SECONDS = 30.0  # for a body to arrive, so that a stalled upload gives up its place
STORE_SECONDS = 5.0  # that a request waits for a store which does not answer
MAX_MESSAGES = 1000
MAX_ITEMS = 2 * MAX_MESSAGES  # of a response's input, where each call is one
MAX_TOOLS = 128
MAX_PAGE = 200


@dataclass(frozen=True, slots=True)
class Settings:
    key: str | None = field(repr=False)  # the owner's, who is an admin of the server's own team
    concurrency: int  # requests in flight
    allow_code: bool
    aliases: tuple[str, ...]  # more model names that mean the team
    allow_image_urls: bool = False
