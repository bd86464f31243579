"""The `images` column of a batch."""

import logging
import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from os.path import expanduser
from pathlib import Path
from typing import Any

from weighin.core import InputError
from weighin.engine.images import IMAGE_SUFFIX, folder_has_image, holds_images, image_urls, is_url, stray_item
from weighin.files.columns import as_list, plain
from weighin.providers import Member

# Names and URLs may hold commas and semicolons, so those part two images only after a suffix or before a URL.
_BETWEEN = re.compile(rf"({IMAGE_SUFFIX}) *[,;]|[|\n]|[,; ](?=https?://|data:image/)", re.I)


class ImageFilter:
    """For one batch. Rows have always been free to have a column `images` that no model is sent."""

    def __init__(self, members: Iterable[Member], folder: Path | None) -> None:
        self._members = list(members)
        self._folder = folder
        self._has_image = cache(folder_has_image)
        self._has_warned = False

    def __call__(self, row: Mapping[str, Any]) -> Mapping[str, Any]:
        """The row to ask: without `images`, where those are the user's own."""
        if not holds_images(images := row.get("images")) or not (why := self._why_not(images)):
            return row
        if not self._has_warned:
            self._has_warned = True
            logging.getLogger("weighin").warning(f"`images` was not sent{why}")
        return {name: value for name, value in row.items() if name != "images"}

    def _why_not(self, images: Any) -> str | None:
        if self._is_blind:
            return ", since no agent of this team can see images; to send it, add one that can"
        if self._folder and (stray := stray_item(images, self._folder, self._has_image)):
            return f" for rows in which it names no file, as with {stray!r:.200}; to send it, check the paths"
        return None

    @cached_property
    def _is_blind(self) -> bool:
        return all(member.is_blind_from_start() for member in self._members)


def image_column(cells: Mapping[str, Any]) -> str | None:
    """None if the row has no such column, or if that holds something else, such as a count."""
    for column in _named_images(tuple(cells)):
        if not (items := _listed(cells[column])) or holds_images(items):
            return column
    return None


def images_in(cell: Any, folder: Path) -> list[Any]:
    """With each file's name as a path, which is read when the question is made."""
    items = (each.strip() if isinstance(each, str) else each for each in _listed(cell))
    return [
        _path(each, folder) if each and isinstance(each, str) and not is_url(each) else each for each in items
    ]


def with_images_read(row: dict[str, Any], place: str) -> dict[str, Any]:
    """For a row that is kept, as an example is, and may be used on a machine that lacks the files."""
    try:
        return row | {"images": image_urls(row["images"])} if "images" in row else row
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@lru_cache(maxsize=64)
def _named_images(columns: tuple[str, ...]) -> list[str]:
    return [column for column in columns if plain(column) == "images"]


def _path(name: str, folder: Path) -> Path:
    """The table may have been written on Windows."""
    return folder / expanduser(name.replace("\\", "/"))  # noqa: PTH111  (Path's raises for a name like ~x.png)


def _listed(cell: Any) -> list[Any]:
    if isinstance(cell, str) and cell.startswith("[") and cell.endswith("]"):
        cell = as_list(cell)
    elif isinstance(cell, str):
        parted = _BETWEEN.sub(r"\1\n", cell).split("\n")
        cell = list(filter(None, (each.strip().rstrip(",;") for each in parted)))
    return cell if isinstance(cell, list) else [] if cell is None else [cell]
