"""Fetching public task sets and recordings into a data folder."""

import csv
import json
import zlib
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from weighin.bench.rows import write_rows, write_whole
from weighin.bench.sources import SOURCES
from weighin.core import InputError

_TIMEOUT_SECONDS = 60


def download_source(name: str, data: Path, mirror: str) -> bool:
    """Fetch one source unless it is there already. Nothing is written until all of it has arrived."""
    if not mirror.startswith(("http://", "https://")):
        raise InputError(f"the mirror {mirror!r} is not a web address; start it with https://")
    last_file, gather = SOURCES[name]
    if (data / last_file).is_file():
        return False
    try:
        files = gather(partial(_fetch, mirror))
        if not all(files.values()):
            raise ValueError("it is empty")
    except InputError:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        EOFError,
        OSError,
        csv.Error,
        zlib.error,
    ) as error:
        raise InputError(f"{mirror} sent something other than {name} ({error}); check the mirror") from error
    for path, content in files.items():
        if path.endswith(".json"):
            write_whole(data / path, json.dumps(content).encode())
        else:
            write_rows(data / path, content)
    return True


def _fetch(mirror: str, path: str) -> bytes:
    url = f"{mirror.rstrip('/')}/{quote(path)}"
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            body: bytes = response.read()
    except HTTPError as error:
        error.close()
        raise InputError(f"{url} gave status {error.code}; try later, or name another --mirror") from error
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", None) or repr(error)
        raise InputError(f"cannot fetch {url}: {reason}; check the connection and run it again") from error
    return body
