"""`weighin forget`"""

import json
from typing import Annotated

from typer import Option

from weighin.cli import options as o
from weighin.cli.terminal import counted, notice


def forget(
    id: Annotated[str | None, Option("--id", help="The decision with this ref, or all with this id.")] = None,
    user: Annotated[str | None, Option("--user", help="All of this user's decisions.")] = None,
    before: Annotated[
        str | None, Option("--before", metavar="DATE", help="All from before this date, such as 2026-01-31.")
    ] = None,
    config: o.ConfigFile = None,
    store: o.Store = None,
    team_name: o.TeamName = None,
    as_json: o.Json = False,
) -> None:
    """Erase the text of some decisions, for good. Reputation stays as it is."""
    from contextlib import closing

    from weighin.orchestrator import Orchestrator

    settings = o.configure(config, store, team=team_name)
    o.require_store(settings, id)
    with closing(Orchestrator(settings)) as team:
        count = team.forget(id=id, user=user, before=before)
        if count and not team.log.database.is_sqlite:
            notice(
                "PostgreSQL keeps old row versions until"
                " `VACUUM (FULL, ANALYZE) texts, decisions, receipts, search_index`."
            )
    print(
        json.dumps({"forgotten": count}) if as_json else f"Erased the text of {counted(count, 'decision')}."
    )
