"""`weighin feedback`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from weighin.cli import options as o
from weighin.cli.terminal import complain, counted, notice, one_line, safe
from weighin.core import InputError

if TYPE_CHECKING:
    from weighin.orchestrator import Orchestrator
    from weighin.store.record import Record


def feedback(
    id: Annotated[str | None, Argument(help="The decision's id.")] = None,
    truth: Annotated[str | None, Option("--truth", help="The right answer.")] = None,
    correct: Annotated[
        bool | None, Option("--correct/--wrong", help="Only say whether the team's answer was right.")
    ] = None,
    file: Annotated[
        Path | None, Option("--file", help="Many truths: a file with id and truth columns.")
    ] = None,
    truth_column: o.TruthColumn = None,
    sheet: o.Sheet = None,
    unconfined_code: o.Unconfined = False,
    config: o.ConfigFile = None,
    store: o.Store = None,
    as_json: o.Json = False,
) -> None:
    """Tell the team the right answer. The latest feedback on a decision counts, once."""
    import asyncio
    from contextlib import closing

    from weighin.orchestrator import Orchestrator

    if (id is None) == (file is None) or (file is None) != (truth is not None or correct is not None):
        raise InputError("give an ID with --truth, --correct or --wrong; or give --file alone")
    settings = o.configure(config, store, unconfined_code=unconfined_code)
    o.require_store(settings, id)
    with closing(Orchestrator(settings)) as team:
        if file is not None:
            raise Exit(1 if asyncio.run(_from_file(team, file, truth_column, sheet, as_json)) else 0)
        record = asyncio.run(
            team.feed_back(team.journal.history.find(id or ""), truth=truth, correct=correct)
        )
        _show(team, record, as_json)


async def _from_file(
    team: "Orchestrator", file: Path, column: str | None, sheet: str | None, as_json: bool
) -> int:
    """Feed back every truth in the file, and return the number of problems."""
    from weighin.files.source import FileError, located
    from weighin.files.truths import read_truths

    fed = problems = 0
    earliest: dict[str, Record] = {}  # by method, of those whose feedback changed
    try:
        for source in read_truths(file, column, sheet):
            try:
                if isinstance(source.row, InputError):
                    raise source.row
                before = await team.find(source.row["id"])
                record = await team.feed_back(before, truth=source.row["truth"])
            except InputError as error:
                problems += 1
                complain(f"{located(file, source.line)}: {error}")
                continue
            fed += 1
            if record.feedback != before.feedback:
                first = earliest.get(record.decision.method, record)
                earliest[record.decision.method] = min(first, record, key=lambda each: each.position)
            if as_json:
                print(json.dumps(_outcome(record)))
    except FileError as error:
        problems += 1
        complain(f"{located(file, error.line)}: {error}")
    for name, record in earliest.items():
        team.journal.relearn_if_settled(team.method_named(name), record)
    notice(f"Fed back {counted(fed, 'truth')}.")
    return problems


def _outcome(record: "Record") -> dict[str, object]:
    from weighin.engine.grading import team_grade

    return {"id": record.decision.id, "answer": record.decision.answer, "grade": team_grade(record)}


def _show(team: "Orchestrator", record: "Record", as_json: bool) -> None:
    from weighin.runtime.sandbox import unconfined

    with unconfined(team.config.unconfined_code):
        outcome = _outcome(record)
    if as_json:
        print(json.dumps(outcome))
        return
    decision, method = record.decision, team.method_named(record.decision.method)
    verdict = {0: "wrong", 1: "right"}.get(outcome["grade"], "partly right")  # type: ignore[call-overload]
    said = (
        "gave no answer"
        if decision.answer is None
        else f"said {one_line(decision.answer, 60)}, which was {verdict}"
    )
    print(f"Noted. The team {said}.")
    state = team.journal.state(method)
    for vote in decision.agents:
        reputation = method.standing(state, vote.name, decision.domain).reputation
        print(f"  {safe(vote.name)}: reputation now {reputation:.2f}")
