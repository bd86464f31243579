"""A small store with every kind of record in it, written once for each schema version and never again.

python -m tests.compatibility.specimen
"""

import json
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from tests.support.postgres import new_database, postgres_programs, postgres_server
from weighin import Agent, BudgetError, Team
from weighin.config import Config
from weighin.orchestrator import Orchestrator
from weighin.store.keys import KeyBook
from weighin.store.tables import VERSION

STORES = Path(__file__).with_name("stores")
BATCH = [{"id": f"row-{n}", "prompt": f"What is {n} + {42 - n}?", "format": "math"} for n in range(3)]
FEE = 0.01
FIXED_METHODS = ("majority", "drf", "minirep", "debate")
DECISIONS = ("auto", "drf", "minirep", "debate", "json", "row-0", "row-1")


def team_on(store, calls, **options):
    def agent(name, text):
        def answer(request):
            calls.append((name, request.task_id))
            return text

        return Agent(answer, name=name, bid=FEE)

    agents = [agent("a", "Answer: 42"), agent("b", "So it is 42."), agent("ç", "Answer: 41")]
    return Team(agents, store=store, method="majority", **options)


def fill(store):
    """Write the specimen, and return what a later version must find in it."""
    answers, ratings = {"a": "B", "b": "Bern", "ç": "Oslo"}, [{"rater": "a", "agent": "ç", "score": 0.1}]
    with team_on(store, []) as team:
        decisions = [
            team.decide("Which is Swiss?", answers, ratings, choices=["Oslo", "Bern"], id=name, method=name)
            for name in ("auto", "drf", "minirep")
        ]
        decisions.append(team.ask("What is 6 * 7?", id="debate", method="debate", rounds=1, domain="sums"))
        replies = {"a": '{"n": 1}', "b": '{"n": 1}', "ç": ""}
        decisions.append(team.decide("Count.", replies, schema={"type": "object"}, id="json", truth={"n": 1}))
        team.feedback("auto", "Bern")
        team.feedback("drf", "A")
        team.feedback("drf", "B")
        team.feedback("minirep", correct=False)
        explanation = team.explain("debate", "introspec")
    # The budget runs out in the last row, which leaves two replies paid for.
    with team_on(store, [], budget=8.5 * FEE) as team:
        with suppress(BudgetError):
            team.run(BATCH, concurrency=1)
        decisions += team.run(BATCH[:2])
        reputations = {
            method: {each.name: each.reputation for each in team.agents(method=method)}
            for method in FIXED_METHODS
        }
    with team_on(store, [], name="eventful") as team:
        for id in ("kept", "erased"):
            labels = {"a": "x, y", "b": "x, z", "ç": "x, w"}
            team.decide("Which?", labels, format="labels", choices=list("wxyz"), id=id, user="ann", truth="x")
        team.feedback("kept", retract=True)
        team.forget("erased")
        team.rename("ç", "d")
        eventful = {
            "rows": team.export(),
            "reputations": {each.name: each.reputation for each in team.agents()},
        }
    with team_on(store, [], name="audited") as team:
        for n in range(12):
            team.decide(f"Essay {n}?", {"a": "4", "b": "5", "ç": "4"}, scale=(1, 5), id=str(n))
        for row in team.audit(sample=8, seed=0):
            team.feedback(row["ref"], 4)
        audited = team.export(max_error=0.5)
    with closing(Orchestrator(Config(store=store))) as team:
        book = KeyBook(team.log.commits)
        keys = {name: book.add(name, "default", "eventful", "ask", 5.0) for name in ("kept", "revoked")}
        book.revoke("revoked")
    return {
        "keys": keys,
        "audited": audited,
        "eventful": eventful,
        "decisions": {decision.id: decision.to_dict() for decision in decisions},
        "credits": explanation.to_dict()["agents"],
        "reputations": reputations,
    }


def write_sqlite():
    with tempfile.TemporaryDirectory() as folder:
        expected = fill(path := f"{folder}/weighin.db")
        return expected, dump_sqlite(path)


def dump_sqlite(path):
    """Python cannot dump a virtual table, so each leaves the file first, and its entry is put back last."""
    virtual, unlock = "FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'", "PRAGMA writable_schema = ON;"
    with closing(sqlite3.connect(path)) as connection:
        entries = connection.execute(f"SELECT quote(name), quote(sql) {virtual}").fetchall()
        connection.executescript(f"{unlock} DELETE {virtual}")
    again = [f"INSERT INTO sqlite_master VALUES('table', {name}, {name}, 0, {sql});" for name, sql in entries]
    with closing(sqlite3.connect(path)) as connection:
        return [*connection.iterdump(), unlock, *again]


def write_postgresql():
    with postgres_server() as server:
        expected = fill(url := new_database(server))
        dump = [postgres_programs() / "pg_dump", "--inserts", "--no-owner", url]
        lines = subprocess.run(dump, check=True, capture_output=True, text=True).stdout.splitlines()
    return expected, [line for line in lines if line and not line.startswith(("--", "\\"))]


if __name__ == "__main__":
    for database, write in {"sqlite": write_sqlite, "postgresql": write_postgresql}.items():
        expected, statements = write()
        for suffix, text in (("sql", "\n".join(statements)), ("json", json.dumps(expected))):
            with (STORES / f"v{VERSION}-{database}.{suffix}").open("x", encoding="utf-8") as file:
                print(text, file=file)
