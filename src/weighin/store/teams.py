"""The teams of a store, and which have a config of their own. No other config may stand in for that one."""

from sqlalchemy import Connection, select

from weighin.store.database import Database
from weighin.store.tables import api_keys, ledgers, teams


def team_names(database: Database) -> set[str]:
    """Those that have a key or a log."""
    with database.read() as connection:
        return set(connection.scalars(select(api_keys.c.team).union(select(ledgers.c.team))))


def may_borrow_config(database: Database, team: str) -> bool:
    """Whether a server's agents and settings may serve it. Ask before its log is first opened. Blocks."""
    with database.read() as connection:
        has_config = _has_config(connection, team)
    if has_config is None:
        with database.write() as transaction:
            if (has_config := _has_config(transaction.connection, team)) is None:
                transaction.connection.execute(teams.insert().values(name=team, has_config=False))
    return not has_config


def note_own_config(database: Database, team: str) -> None:
    """For good. Blocks."""
    with database.read() as connection:
        if _has_config(connection, team):
            return
    with database.write() as transaction:
        transaction.connection.execute(teams.delete().filter_by(name=team))
        transaction.connection.execute(teams.insert().values(name=team, has_config=True))


def _has_config(connection: Connection, team: str) -> bool | None:
    """None for a new team. A log that no server began was written under the team's own config."""
    # In this order, since another process notes a team before it opens its log.
    has_log = connection.scalar(select(ledgers.c.id).filter_by(team=team).limit(1)) is not None
    noted: bool | None = connection.scalar(select(teams.c.has_config).filter_by(name=team))
    return True if noted is None and has_log else noted
