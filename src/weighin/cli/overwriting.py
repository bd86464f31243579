"""Files that an output must not replace."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from weighin.core import InputError

if TYPE_CHECKING:
    from weighin.orchestrator import Orchestrator


def refuse_to_overwrite(team: "Orchestrator", file: Path) -> None:
    if file.is_file() and team.log.reader.is_input(str(file.resolve())):
        raise InputError(f"{file} is the input that these rows came from; give the output another name")
    refuse_to_overwrite_truths(team, file)


def refuse_to_overwrite_truths(team: "Orchestrator", file: Path) -> None:
    """A person may have filled in an earlier output there."""
    from weighin.files.truths import read_truths

    unsaved, unlabelled = False, cache(lambda: team.log.reader.unlabelled())
    with suppress(InputError):  # then it is not ours
        rows = (each.row for each in (read_truths(file, None, None) if file.is_file() else ()))
        refs = (row["ref"] for row in rows if isinstance(row, dict) and not row["settled"])
        records = (team.log.reader.find(ref) for ref in refs if ref in unlabelled())
        unsaved = any(not (each.feedback or each.truth_problem) for each in records)
    if unsaved:
        raise InputError(
            f"{file} holds truths that were not fed back; give it to `weighin feedback --file`, or remove it"
        )
