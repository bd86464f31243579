"""What was spent before a store kept totals."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.compatibility.specimen import STORES, team_on


@pytest.mark.parametrize("specimen", ["v3-sqlite", "v3-postgresql"])
def test_a_store_of_a_release_starts_with_what_its_log_shows(restore, specimen):
    address, _ = restore(STORES / f"{specimen}.sql")
    with closing(sqlite3.connect(":memory:")) as old:
        old.executescript((STORES / "v3-sqlite.sql").read_text(encoding="utf-8"))
        query = "SELECT kind, events.body, texts.body FROM events LEFT JOIN texts USING (seq)"
        events = old.execute(query).fetchall()
    decided = [json.loads(body)["usage"] for kind, body, _ in events if kind in ("decision", "aside")]
    explained = [json.loads(words)["usage"] for kind, _, words in events if kind == "explanation" and words]
    with team_on(address, []) as team:
        paid_for = team.spending().by_purpose
    assert paid_for["explanations"] == pytest.approx(sum(usage["cost"] for usage in explained))
    assert paid_for["answers"] + paid_for.get("roles", 0) + paid_for.get("asides", 0) == pytest.approx(
        sum(usage[3] or 0 for each in decided for usage in each.values())
    )
