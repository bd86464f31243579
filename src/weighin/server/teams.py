"""The teams of one server, and what their keys spend. They share the store's connections and threads."""

import asyncio
from collections.abc import Iterable, Sequence

from weighin.config import Config
from weighin.core import InputError
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.server.service import Service
from weighin.store.database import IN_MEMORY, is_same_store
from weighin.store.keys import Key, KeyBudget


class Teams:
    """A team with none of the `configs` is served with the agents and settings of the server's `own`."""

    def __init__(self, own: Service, configs: Sequence[Config] = ()) -> None:
        self.own = own
        self._configs = _by_name(own.team.config, configs)
        self._ready = {own.team.config.name: own}
        self._guests: dict[str, Service] = {}
        self._preparing: dict[str, asyncio.Task[None]] = {}
        self._budgets: dict[str, KeyBudget] = {}

    async def prepare(self, keys: Iterable[Key]) -> None:
        """Also the teams of revoked keys, whose texts must still expire."""
        for name in dict.fromkeys([*self._configs, *(key.team for key in keys)]):
            await self.service(name)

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
        for budget in self._budgets.values():
            budget.close()
        for service in self._guests.values():
            service.close()
            service.team.close()

    async def _prepare(self, name: str) -> None:
        if name not in self._guests:
            host = self.own.team
            config = self._configs.get(name) or host.config.for_team(name)
            self._guests[name] = Service(Orchestrator(config, host), self.own.settings)
        service = self._guests[name]
        await in_thread(lambda: service.team.log)
        await service.prepare()
        self._ready[name] = service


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
