"""`weighin export`"""

import json

from weighin.cli import options as o
from weighin.cli.overwriting import refuse_to_overwrite
from weighin.cli.terminal import counted, notice, one_line, safe
from weighin.core import InputError


def export(
    batch: o.OneBatch = None,
    max_error: o.MaxError = None,
    output: o.Output = None,
    config: o.ConfigFile = None,
    store: o.Store = None,
    team_name: o.TeamName = None,
    as_json: o.Json = False,
) -> None:
    """Write each stored row once, with its final answer: a person's if there is one, or else the team's.

    With --max-error, the team's answers are taken only as far as `weighin audit` proves that error.
    """
    from contextlib import closing

    from weighin.audit.export import Export
    from weighin.cli.audit import verdict_lines
    from weighin.orchestrator import Orchestrator

    settings = o.configure(config, store, team=team_name)
    o.require_store(settings)
    with closing(Orchestrator(settings)) as team:
        rows = Export(team, batch, max_error)
        if output and not rows:
            raise InputError(f"team {settings.name!r} has no rows in this store, so {output} was not written")
        if output:
            refuse_to_overwrite(team, output)
            rows.write(output)
        for row in rows if as_json or not output else ():
            final = "-" if row.final is None else one_line(row.final, 60)
            print(json.dumps(row.to_dict()) if as_json else f"{safe(row.record.id)}  {final}  ({row.source})")
        notes, sources = rows.notes(), rows.sources
    notice(
        f"{counted(sources.total(), 'row')}: {sources['person']:,} from a person,"
        f" {sources['team']:,} from the team, {sources['pending']:,} pending"
    )
    for line in (*(verdict_lines(rows.guarantee) if rows.guarantee else ()), *notes):
        notice(line)
