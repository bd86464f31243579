"""The images that a user gives, checked and put in the form that providers take."""

import os
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from weighin.core import InputError

MAX_IMAGES = 100
MAX_IMAGE_BYTES = 20 * 2**20
MAX_BYTES_IN_ALL = 50 * 2**20

# Those that are not taken count too, so that they are refused and not passed over.
IMAGE_SUFFIX = r"\.(?:png|jpe?g|jfif|gif|webp|bmp|tiff?|heic|heif|avif|svg)"

_KINDS = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF.{4}WEBP",
}
_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.I)
_DATA = re.compile(r"data:([\w.+-]+/[\w.+-]+)?[;,]", re.I)
_FILE_NAME = re.compile(rf".{IMAGE_SUFFIX}$", re.I)
_LONGEST_PATH = 4096


def holds_images(value: Any) -> bool:
    """Rows have always been free to hold anything under `images`, such as a count or captions."""
    return any(map(_is_image, _items(value)))


def image_urls(images: Any, folder: Path | None = None) -> list[str]:
    """One image or a list, as `data:` URLs and web addresses. An address is never fetched.

    A text is read as a path only with a `folder` to start from, so give none for a remote caller.
    """
    items = _items(images)
    if len(items) > MAX_IMAGES:
        raise InputError(f"there are {len(items):,} images; give at most {MAX_IMAGES}")
    urls, size = [], 0
    for number, item in enumerate(items, 1):
        try:
            urls.append(_url(item, folder))
        except InputError as error:
            raise InputError(f"image {number}: {error}") from None
        if (size := size + len(urls[-1]) * 3 // 4) > MAX_BYTES_IN_ALL:
            raise InputError(f"the images are over {MAX_BYTES_IN_ALL // 2**20} MiB in all; scale them down")
    return urls


def stray_item(images: Any, folder: Path, has_image: Callable[[Path], bool]) -> str | None:
    """The first item that is no file, bytes or URL, unless something shows that real images are meant.

    `has_image` is `folder_has_image`, which a batch remembers.
    """
    stray = []
    for item in _items(images):
        if isinstance(item, bytes) or (isinstance(item, str) and is_url(item)):
            if _is_image(item) and not (isinstance(item, str) and _ADDRESS.fullmatch(item)):
                return None
            continue
        if isinstance(item, str | PathLike):
            # Unlike Path's, these two never raise for a name that no file can have.
            path = folder / os.path.expanduser(item)  # noqa: PTH111
            if os.path.isfile(path) or has_image(path.parent):  # noqa: PTH113
                return None
        stray.append(item)
    return str(stray[0]) if stray else None


def folder_has_image(folder: Path) -> bool:
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        return any(_FILE_NAME.search(entry.name) for entry in entries)
    return False


def is_url(text: str) -> bool:
    return bool(_DATA.match(text) or _ADDRESS.fullmatch(text))


def kind_of(content: bytes) -> str | None:
    return next((kind for kind, start in _KINDS.items() if re.match(start, content, re.S)), None)


def _items(value: Any) -> list[Any]:
    items = (_unwrapped(each) for each in (value if isinstance(value, list | tuple) else [value]))
    return [each for each in items if not (each is None or (isinstance(each, str) and not each))]


def _unwrapped(item: Any) -> Any:
    if isinstance(item, Mapping) and item.get("type") == "image_url":  # a content part in OpenAI's shape
        inner = item.get("image_url")
        item = inner.get("url") if isinstance(inner, Mapping) else inner
    if isinstance(item, bytearray | memoryview):
        return bytes(item)
    return item.strip() if isinstance(item, str) else item


def _is_image(item: Any) -> bool:
    if isinstance(item, bytes):
        return kind_of(item) is not None
    if isinstance(item, str):
        return is_url(item) or (len(item) < _LONGEST_PATH and bool(_FILE_NAME.search(item)))
    return isinstance(item, PathLike)


def _url(item: Any, folder: Path | None) -> str:
    if isinstance(item, bytes):
        return _inline(item, "it")
    if isinstance(item, PathLike):  # which JSON cannot hold, so the caller is local
        return _from_file((folder or Path()), item)
    if not isinstance(item, str):
        raise InputError(f"{item!r:.40} is no image; give a path, bytes, a data: URL or a web address")
    if _ADDRESS.fullmatch(item):
        return item
    if _DATA.match(item):
        return _inline(_decoded(item), "the data: URL")
    if folder is None:
        raise InputError(f"{item!r:.60} is not a URL, and no file is read here; send a data: URL")
    return _from_file(folder, item)


def _decoded(url: str) -> bytes:
    head, _, content = url.partition(",")
    content = "".join(content.split())
    with suppress(ValueError):
        if head.lower().endswith(";base64"):
            return b64decode(content + "=" * (-len(content) % 4), validate=True)
    raise InputError("the data: URL is not valid base64; write it as data:image/png;base64,...")


def _from_file(folder: Path, name: str | PathLike[str]) -> str:
    shown = f"{str(name)!r:.200}"
    try:
        path = folder / Path(name).expanduser()
        if path.exists() and not path.is_file():  # a pipe or a device might never end
            raise OSError(0, "it is not a file")
        with path.open("rb") as file:
            content = file.read(MAX_IMAGE_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"cannot read {shown}: {getattr(error, 'strerror', error)}; check the path"
        ) from None
    return _inline(content, shown)


def _inline(content: bytes, what: str) -> str:
    if len(content) > MAX_IMAGE_BYTES:
        raise InputError(f"{what} is over {MAX_IMAGE_BYTES // 2**20} MiB; scale it down")
    if not (kind := kind_of(content)):
        raise InputError(f"{what} is not a PNG, JPEG, GIF or WebP image; convert it to one")
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
