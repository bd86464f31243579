"""Images in a chat."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from weighin.core import InputError, Message
from weighin.core.chat import Attachment, Text
from weighin.server.errors import ApiError

_INLINE = re.compile(r"data:image/[\w.+-]{1,40};base64,.")
_FROM_A_TOOL = Text("The images in the tools' results:")


def image(url: str, detail: str | None = None) -> Attachment:
    hint = {"detail": detail} if detail in ("low", "high") else {}  # the two that every provider knows
    return Attachment({"type": "image_url", "image_url": {"url": url, **hint}})


def url_of(image: Attachment) -> str:
    match image.data:
        case {"image_url": {"url": str(url)}}:
            return url
    return ""  # a decision that was made outside the server may hold any shape


def check_images(message: Message, *, allow_urls: bool) -> None:
    for url in map(url_of, message.images):
        if message.role not in ("user", "tool"):
            raise InputError(f"the {message.role}'s turn cannot hold an image; put it in the user's")
        if _INLINE.match(url):
            continue
        if not url[:8].lower().startswith(("http://", "https://")):
            raise InputError(f"{url!r:.40} is not an image; send it as data:image/png;base64,...")
        if not allow_urls:
            raise ApiError(
                400,
                "image_url_not_allowed",
                "a provider would fetch that image's address on your behalf, which is off;"
                " send the image in base64, or start the server with --allow-image-urls",
            )


def with_tools_images_apart(chat: Iterable[Message]) -> Iterator[Message]:
    """Providers take images only from the user, and allow no turn between the results of parallel calls."""
    for are_results, turns in groupby(chat, lambda message: message.role == "tool"):
        moved: list[Attachment] = []
        for message in turns:
            images = message.images if are_results else ()
            moved += images
            yield Message(message, content=message.text or "An image, which follows.") if images else message
        if moved:
            yield Message.of("user", _FROM_A_TOOL, *moved)
