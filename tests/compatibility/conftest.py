import json
import sqlite3
from contextlib import closing

import pytest


@pytest.fixture
def restore(request, tmp_path):
    """From a specimen's SQL file to a store's address, and what was put in it."""

    def restore(path):
        statements = path.read_text(encoding="utf-8")
        if path.stem.endswith("sqlite"):
            address = str(tmp_path / "old.db")
            with closing(sqlite3.connect(address)) as connection:
                connection.executescript(statements)
        else:
            address = request.getfixturevalue("postgres_url")
            import psycopg

            with psycopg.connect(address) as connection:
                connection.execute(statements)
        return address, json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))

    return restore
