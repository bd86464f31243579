"""Reaching a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from weighin.core import InputError, WeighinError

_CONNECT_SECONDS = 10


@contextmanager
def dask_client(address: str) -> Iterator[Any]:
    """A client of the scheduler at `address`. The cluster's own failures come out as one-line errors."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            "--cluster needs the dask extra: in weighin's folder, run pip install '.[dask]'"
        ) from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at {address}: {error}; check the address") from error
    with client:
        if not client.nthreads():
            logging.getLogger("weighin").warning("waiting for a worker to join %s", address)
        try:
            yield client
        except (KilledWorker, CancelledError, ImportError, OSError) as error:
            fix = "check that it is up, with this version of weighin on every machine"
            raise WeighinError(f"the cluster at {address} failed ({type(error).__name__}); {fix}") from error
