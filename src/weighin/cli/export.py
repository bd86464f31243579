"""`weighin export`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from weighin.cli import options as o
from weighin.cli.terminal import counted, notice, one_line, safe
from weighin.core import InputError


def export(
    batch: Annotated[str | None, Option("--batch", help="Only the rows of this batch.")] = None,
    output: o.Output = None,
    config: o.ConfigFile = None,
    store: o.Store = None,
    as_json: o.Json = False,
) -> None:
    """Write each stored row once, with its final answer: a person's if there is one, or else the team's."""
    from collections import Counter
    from contextlib import ExitStack, closing

    from weighin.batch.export import export as stored_rows
    from weighin.files.results import ResultFile
    from weighin.orchestrator import Orchestrator

    settings = o.configure(config, store)
    o.require_store(settings)
    sources: Counter[str] = Counter()
    with ExitStack() as stack:
        team = stack.enter_context(closing(Orchestrator(settings)))
        results = None
        if output:
            results = stack.enter_context(closing(ResultFile(output, Path(team.log.database.label))))
            if results.is_table:  # several files may have been decided, each with columns of its own
                results.columns = list({name: None for row in stored_rows(team, batch) for name in row.cells})
        for row in stored_rows(team, batch):
            sources[row.source] += 1
            if results:
                results.write(row.record, row.cells, row.outcome)
            if as_json:
                print(json.dumps(row.to_dict()))
            elif not results:
                final = "-" if row.final is None else one_line(row.final, 60)
                print(f"{safe(row.record.id)}  {final}  ({row.source})")
    if not sources and output:
        raise InputError(f"team {settings.name!r} has no rows in this store, so {output} was not written")
    notice(
        f"{counted(sources.total(), 'row')}: {sources['person']:,} from a person,"
        f" {sources['team']:,} from the team, {sources['pending']:,} pending"
    )
