"""A schema 1 store full of work left half done. It was written once, by that release:

PYTHONPATH=RELEASE/src python -m tests.compatibility.unfinished
"""

import asyncio
import json
from contextlib import suppress

from tests.compatibility import specimen
from tests.compatibility.specimen import FEE, STORES
from weighin import Agent, BudgetError, Team

UNFINISHED = STORES / "unfinished"
ROW = {"id": "half", "prompt": "What is 6 * 7?", "format": "math"}
PAID = {"drf": 4, "debate": 4, "explained": 8}  # the calls that each team's budget allowed
FAILING = [{"id": "rerun", "prompt": "One?", "truth": "42"}, {"id": "not rerun", "prompt": "Two?"}]
FAILING += [{"prompt": "Twice?"}] * 2
RESERVED = 0.25


def team_on(store, name, calls, fails=lambda prompt: False, **options):
    def agent(name, text):
        def answer(request):
            calls.append([name, request.purpose, [dict(each) for each in request.messages]])
            if fails(request.messages[-1]["content"]):
                raise RuntimeError("down")
            return text

        return Agent(answer, name=name, bid=FEE)

    agents = [
        agent("a", "Score: 9\nAnswer: 42"),
        agent("b", "Score: 8\nSo it is 42."),
        agent("c", "Answer: 41"),
    ]
    method = {"explained": "debate", "failed": "majority"}.get(name, name)
    return Team(agents, store=store, name=name, method=method, **options)


def finish(store, name, calls, **options):
    """The work of one of the teams in `PAID`."""
    with team_on(store, name, calls, rounds=int(name != "drf"), **options) as team:
        [decision] = team.run([ROW])
        return team.explain("half", "introspec") if name == "explained" else decision


def fill(store):
    """Returns the calls that were paid for."""
    calls = {name: [] for name in PAID}
    for name, count in PAID.items():
        with suppress(BudgetError):
            finish(store, name, calls[name], budget=(count + 0.5) * FEE)
    with team_on(store, "failed", [], lambda prompt: True) as team:
        team.run(FAILING[:2])
    with team_on(store, "failed", [], lambda prompt: "Two" in prompt) as team:
        team.run(FAILING[:2])
    with team_on(store, "failed", made := [], lambda prompt: len(made) <= 3, budget=1) as team:
        team.run(FAILING[2:], concurrency=1)
        asyncio.run(team._team.total_budget.reserve(RESERVED))
    return calls


if __name__ == "__main__":
    specimen.fill = fill
    UNFINISHED.mkdir()
    for database, write in {"sqlite": specimen.write_sqlite, "postgresql": specimen.write_postgresql}.items():
        expected, statements = write()
        for suffix, text in (("sql", "\n".join(statements)), ("json", json.dumps(expected))):
            (UNFINISHED / f"v1-{database}.{suffix}").write_text(text + "\n", encoding="utf-8")
