"""`weighin feedback`"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from weighin.cli import options as o
from weighin.cli.terminal import complain, counted, notice, one_line, safe
from weighin.core import InputError

if TYPE_CHECKING:
    from weighin.core.record import Record
    from weighin.orchestrator import Orchestrator


def feedback(
    id: Annotated[str | None, Argument(help="The decision's id or ref.")] = None,
    truth: Annotated[str | None, Option("--truth", help="The right answer.")] = None,
    correct: Annotated[
        bool | None, Option("--correct/--wrong", help="Only say whether the team's answer was right.")
    ] = None,
    retract: Annotated[bool, Option("--retract", help="Take back the feedback on this decision.")] = False,
    file: Annotated[
        Path | None, Option("--file", help="Many truths: a file with ref or id, and truth columns.")
    ] = None,
    truth_column: o.TruthColumn = None,
    sheet: o.Sheet = None,
    unconfined_code: o.Unconfined = False,
    config: o.ConfigFile = None,
    store: o.Store = None,
    team_name: o.TeamName = None,
    as_json: o.Json = False,
) -> None:
    """Tell the team the right answer. The latest feedback on a decision counts, once."""
    import asyncio
    from contextlib import closing

    from weighin.alerts import with_alerts
    from weighin.orchestrator import Orchestrator

    if (id is None) == (file is None) or (file is None) != (
        truth is not None or correct is not None or retract
    ):
        raise InputError("give an ID with --truth, --correct, --wrong or --retract; or give --file alone")
    settings = o.configure(config, store, unconfined_code=unconfined_code, team=team_name)
    o.require_store(settings, id)
    with closing(with_alerts(Orchestrator(settings))) as team:
        if file is not None:
            raise Exit(1 if asyncio.run(_from_file(team, file, truth_column, sheet, as_json)) else 0)
        record = asyncio.run(
            team.feed_back(team.log.reader.find(id or ""), truth=truth, correct=correct, retract=retract)
        )
        _show(team, record, as_json)


async def _from_file(
    team: "Orchestrator", file: Path, column: str | None, sheet: str | None, as_json: bool
) -> int:
    """Feed back every truth in the file, and return the number of problems."""
    from weighin.files.source import FileError, located
    from weighin.files.truths import read_truths

    fed = problems = unsure = 0
    methods = set()
    try:
        for source in read_truths(file, column, sheet):
            try:
                if isinstance(source.row, InputError):
                    raise source.row
                record, is_sure = await _find(team, source.row)
                if not _is_superseded(team, record, source.row):
                    record = await team.feed_back(record, truth=source.row["truth"])
            except InputError as error:
                problems += 1
                complain(f"{located(file, source.line)}: {error}")
                continue
            fed, unsure = fed + 1, unsure + (not is_sure)
            methods.add(record.method)
            if as_json:
                print(json.dumps(_outcome(record)))
    except FileError as error:
        problems += 1
        complain(f"{located(file, error.line)}: {error}")
    for name, method in team.stored_methods().items():
        if name in methods:  # or the next process would, beside its decisions
            team.log.reputation(method).exact()
    notice(f"Fed back {counted(fed, 'truth')}.")
    if not fed and not problems:
        notice(
            "Its truth column is empty. Fill that in and save the file, or name another with --truth-column."
        )
    if unsure:
        notice(
            f"{unsure:,} of their ids name several rows, and the latest got it; a ref column would choose."
        )
    return problems


async def _find(team: "Orchestrator", row: Mapping[str, Any]) -> "tuple[Record, bool]":
    """The row's decision, and whether no other could be meant."""
    from weighin.store.reader import UnknownDecision

    if row["ref"]:
        try:
            return await team.find(row["ref"]), True
        except UnknownDecision:
            # A file that was decided into another store, or into none, still has its ids.
            if team.log.reader.namesakes(row["id"]) != 1:
                raise
    return await team.find(row["id"]), team.log.reader.namesakes(row["id"]) <= 1


def _is_superseded(team: "Orchestrator", record: "Record", row: Mapping[str, Any]) -> bool:
    """An export still has the input's truth column beside a later correction, which it must not undo."""
    from weighin.files.columns import as_text

    if not (row["settled"] and record.feedback):
        return False
    history = team.log.reader.feedback(record)
    return any(
        each and each.given_by == "row" and as_text(each.truth) == as_text(row["truth"]) for each in history
    )


def _outcome(record: "Record") -> dict[str, object]:
    from weighin.engine.grading import team_grade

    return {"id": record.id, "answer": record.decision.answer, "grade": team_grade(record), "ref": record.ref}


def _show(team: "Orchestrator", record: "Record", as_json: bool) -> None:
    from weighin.runtime.sandbox import unconfined
    from weighin.store.renames import renamed

    with unconfined(team.config.unconfined_code):
        outcome = _outcome(record)
    if as_json:
        print(json.dumps(outcome))
        return
    decision, method = record.decision, team.method_named(record.method)
    graded = {0: "wrong", 1: "right"}.get(outcome["grade"], "partly right")  # type: ignore[call-overload]
    if record.feedback is None:
        print("Taken back.")
    elif decision.answer is None:
        print("Noted. The team gave no answer.")
    else:
        print(f"Noted. The team said {one_line(decision.answer, 60)}, which was {graded}.")
    reputation = team.log.reputation(method)
    state = reputation.recall().state
    if reputation.behind:
        print("It is an old decision, so reputation takes longer to follow; `weighin agents` waits for that.")
        return
    for vote in renamed(record, team.log.reader.renames(record.ledger)).decision.agents:
        now = method.standing(state, vote.name, decision.domain).reputation
        print(f"  {safe(vote.name)}: reputation now {now:.2f}")
