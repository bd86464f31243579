"""`weighin keys`"""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from weighin.cli import options as o
from weighin.cli.terminal import notice, print_table
from weighin.core import InputError
from weighin.core.money import dollars

if TYPE_CHECKING:
    from weighin.config import Config
    from weighin.store.keys import KeyBook

app = Typer(no_args_is_help=True, help="Make, list and revoke the server's keys.", rich_markup_mode=None)

Name = Annotated[str, Argument(help="The key's name, such as support-bot.")]


@app.command()
def add(
    name: Name,
    team: Annotated[
        str | None, Option("--team", help="The team whose decisions it sees. [default: the config's name]")
    ] = None,
    role: Annotated[str, Option("--role", help="ask, review or admin.")] = "ask",
    budget: Annotated[
        float | None, Option("--budget", help="The most that this key may spend in all, in USD.")
    ] = None,
    config: o.ConfigFile = None,
    store: o.Store = None,
) -> None:
    """Make a key for the server of this config, and print it. It is never shown again."""
    settings = o.configure(config, store)
    team = settings.name if team is None else team
    with _key_book(settings) as book:
        is_first = not book.all(settings.name)
        print(book.add(name, settings.name, team, role, budget))
        notice(f"Made the {role} key {name!r} for team {team!r}, in store {book.label}.")
    notice("Copy it now, since the store keeps only its hash.")
    if is_first:
        notice(
            f"From now on, a server on this store whose config has the name {settings.name!r} needs a key."
        )


@app.command("list")
def list_keys(config: o.ConfigFile = None, store: o.Store = None, as_json: o.Json = False) -> None:
    """Show each key of the store, with what it has spent."""
    settings = o.configure(config, store)
    o.require_store(settings)
    with _key_book(settings) as book:
        keys = {key: book.spent(key) for key in book.all()}
    if as_json:
        for key, spent in keys.items():
            shown = ("name", "server", "team", "role", "budget", "created", "revoked")
            print(json.dumps({name: getattr(key, name) for name in shown} | {"spent": spent}))
    elif keys:
        rows = [
            (
                key.name,
                key.team if key.server == settings.name else f"{key.team} (on server {key.server})",
                key.role,
                dollars(spent),
                "none" if key.budget is None else dollars(key.budget),
                _day(key.created),
                _day(key.revoked),
            )
            for key, spent in keys.items()
        ]
        header = ("name", "team", "role", "spent", "budget", "created", "revoked")
        print_table(header, rows, numbers=("spent", "budget"))
    else:
        notice("There are no keys. `weighin keys add NAME` makes one.")


@app.command()
def revoke(name: Name, config: o.ConfigFile = None, store: o.Store = None) -> None:
    """End a key and its sign-ins, for good. Every server refuses them within a second."""
    settings = o.configure(config, store)
    o.require_store(settings)
    with _key_book(settings) as book:
        book.revoke(name)
    print(f"Revoked the key {name!r}.")


@app.command()
def budget(
    name: Name,
    usd: Annotated[
        str, Argument(help='The most that it may spend in all, or "none" for no limit of its own.')
    ],
    config: o.ConfigFile = None,
    store: o.Store = None,
) -> None:
    """Change a key's budget. What it has already spent still counts."""
    try:
        limit = None if usd.lower() == "none" else float(usd.removeprefix("$"))
    except ValueError:
        raise InputError(
            f'a key\'s budget must be US dollars, such as 25, or "none", not {usd!r:.40}'
        ) from None
    settings = o.configure(config, store)
    o.require_store(settings)
    with _key_book(settings) as book:
        spent = dollars(book.spent(book.set_budget(name, limit)))
    of = ", and has no budget of its own" if limit is None else f" of {dollars(limit)}"
    print(f"The key {name!r} has spent {spent}{of}.")


@contextmanager
def _key_book(config: "Config") -> "Iterator[KeyBook]":
    from weighin.store.commits import CommitQueue
    from weighin.store.database import IN_MEMORY, Database
    from weighin.store.keys import KeyBook

    with closing(Database(config.store or IN_MEMORY)) as database:
        if database.in_memory:
            raise InputError("a store in memory cannot keep keys; name a file or a database with --store")
        commits = CommitQueue(database)
        try:
            yield KeyBook(commits)
        finally:
            commits.drain()


def _day(moment: float | None) -> str:
    return "" if moment is None else datetime.fromtimestamp(moment).astimezone().date().isoformat()
