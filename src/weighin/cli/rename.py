"""`weighin rename`"""

from typing import Annotated

from typer import Argument

from weighin.cli import options as o
from weighin.cli.terminal import safe


def rename(
    old: Annotated[str, Argument(help="The agent's name in the store.")],
    new: Annotated[str, Argument(help="Its name from now on.")],
    config: o.ConfigFile = None,
    store: o.Store = None,
    team_name: o.TeamName = None,
) -> None:
    """Give an agent's history to a new name."""
    from contextlib import closing

    from weighin.orchestrator import Orchestrator

    settings = o.configure(config, store, team=team_name)
    o.require_store(settings)
    with closing(Orchestrator(settings)) as team:
        team.rename(old, new)
        reminder = " Change its name in the config too." if old in team.members else ""
    print(safe(f"{new} now has the history of {old}.{reminder}"))
