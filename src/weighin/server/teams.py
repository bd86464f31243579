"""The teams of one server, and what their keys spend. They share the store's connections and threads."""

import asyncio
import logging
from collections.abc import Collection, Sequence

from weighin.config import Config
from weighin.core import InputError
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.server.errors import ApiError
from weighin.server.service import Service
from weighin.store.database import IN_MEMORY, is_same_store
from weighin.store.keys import Key, KeyBudget
from weighin.store.teams import may_borrow_config, note_own_config


class Teams:
    """A team that has never had a config is served with the agents and settings of the server's `own`."""

    def __init__(self, own: Service, configs: Sequence[Config] = ()) -> None:
        self.own = own
        self._configs = _by_name(own.team.config, configs)
        self._ready = {own.team.config.name: own}
        self._guests: dict[str, Service] = {}
        self._preparing: dict[str, asyncio.Task[None]] = {}
        self._budgets: dict[str, KeyBudget] = {}

    async def prepare(self, keys: Collection[Key]) -> None:
        """Also the teams of revoked keys, whose texts must still expire."""
        for name in dict.fromkeys([*self._configs, *(key.team for key in keys)]):
            try:
                await self.service(name)
            except ApiError as refusal:
                if any(key.team == name and not key.revoked for key in keys):
                    logging.getLogger("weighin").warning(refusal.message)

    async def service(self, name: str) -> Service:
        if name not in self._ready:
            if name not in self._preparing or self._preparing[name].done():
                self._preparing[name] = asyncio.create_task(self._prepare(name))
            await asyncio.shield(self._preparing[name])
        return self._ready[name]

    def budget(self, key: Key) -> KeyBudget:
        if key.digest not in self._budgets:
            self._budgets[key.digest] = KeyBudget(self.own.team.log.commits, key)
        budget = self._budgets[key.digest]
        budget.follow(key)
        return budget

    def close(self) -> None:
        """The server's own team is left to whoever made it."""
        for service in (self.own, *self._guests.values()):
            if service.team.watcher:  # all at once, or a receiver that hangs would be waited for by each
                service.team.watcher.wind_down()
        for budget in self._budgets.values():
            budget.close()
        for service in self._guests.values():
            service.close()
            service.team.close()

    async def _prepare(self, name: str) -> None:
        if name not in self._guests:
            config = await in_thread(lambda: self._config_of(name))
            self._guests[name] = Service(Orchestrator(config, self.own.team), self.own.settings)
        service = self._guests[name]
        await in_thread(lambda: service.team.log)
        await service.prepare()
        self._ready[name] = service

    def _config_of(self, name: str) -> Config:
        """The server's could erase a team's texts, or send its prompts to providers that it never chose."""
        database = self.own.team.log.database
        if name in self._configs:
            note_own_config(database, name)
            return self._configs[name]
        if may_borrow_config(database, name):
            return self.own.team.config.for_team(name)
        raise ApiError(
            503,
            "team_not_served",
            f"team {name!r} has a config of its own, which this server was not given,"
            " so its keys are refused; start the server with --team-config and that file",
        )


def _by_name(own: Config, configs: Sequence[Config]) -> dict[str, Config]:
    """One that sets no budget draws on the server's, so that no team spends without limit beside it."""
    found: dict[str, Config] = {}
    for config in configs:
        if config.name in (own.name, *found):
            raise InputError(f"two configs have the name {config.name!r}; give each team's its own `name`")
        if config.store and not is_same_store(config.store, own.store or IN_MEMORY):
            raise InputError(
                f"team {config.name!r} names another store than the server's; remove `store` from its config"
            )
        shared = {"budget": own.budget, "payer": own.name} if config.budget is None else {}
        webhook = config.webhook_settings or own.webhook_settings
        found[config.name] = config.but(store=own.store, **shared, **webhook)
    return found
