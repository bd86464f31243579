"""A server's keys. The store holds only digests, which let nobody in."""

import hashlib
import re
import secrets
import time
from dataclasses import asdict, dataclass
from math import inf
from typing import Any, Literal, TypeAlias, get_args

from sqlalchemy import select

from weighin.core import InputError
from weighin.core.errors import unknown
from weighin.core.limits import MAX_NAME_CHARACTERS, is_name
from weighin.core.money import dollars
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.spending import TotalBudget
from weighin.store.tables import api_keys

Role: TypeAlias = Literal["ask", "review", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)

_PREFIX, _RANDOM_BYTES = "weighin_", 24
_SECRET = re.compile(f"{_PREFIX}[0-9a-f]{{{2 * _RANDOM_BYTES}}}")
_NAME = re.compile(r"\w[\w.@-]{0,63}")  # so that a command which names it can be pasted into any shell
_MOST_DOLLARS = 1e15


@dataclass(frozen=True, slots=True)
class Key:
    digest: str
    name: str
    server: str  # the `name` in its server's config, since other servers may share the store
    team: str
    role: Role
    budget: float | None
    created: float
    revoked: float | None = None


class KeyBudget(TotalBudget):
    """What a key has spent, and the most that it may."""

    def __init__(self, commits: CommitQueue, key: Key) -> None:
        super().__init__(commits, f"key\t{key.digest}", inf)  # no team's name has a tab
        self.name = key.name
        self.follow(key)

    @property
    def has_limit(self) -> bool:
        return self.limit < inf

    def follow(self, key: Key) -> None:
        """Its budget may be changed while a server runs."""
        self.limit = inf if key.budget is None else key.budget

    def _refusal(self, shortfall: str) -> str:
        return (
            f"the budget of {dollars(self.limit)} of the key {self.name!r} {shortfall};"
            f" the server's owner can raise it with `weighin keys budget {self.name} USD`"
        )


def is_key_shaped(secret: str) -> bool:
    return _SECRET.fullmatch(secret) is not None


def secret_digest(secret: str) -> str:
    """The secrets are random and far too long to guess, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


class KeyBook:
    """All the keys of a store. Blocks."""

    def __init__(self, commits: CommitQueue) -> None:
        self.label = commits.database.label
        self._commits = commits

    def add(self, name: str, server: str, team: str, role: str, budget: float | None = None) -> str:
        """Returns the key's secret, which is kept nowhere."""
        if not _NAME.fullmatch(name):
            raise InputError(f"a key's name is up to 64 letters, digits and . _ @ -, not {name!r:.80}")
        if not is_name(team) or team != team.strip():
            raise InputError(f"a team's name is one line of at most {MAX_NAME_CHARACTERS} characters")
        if role not in ROLES:
            raise unknown("role", role, ROLES)
        _check_budget(role, budget := 0.0 if role == "review" and budget is None else budget)
        secret = _PREFIX + secrets.token_hex(_RANDOM_BYTES)
        key = Key(secret_digest(secret), name, server, team, role, budget, time.time())

        def write(transaction: Transaction) -> None:
            if _in_use(transaction).get(name, key).digest != key.digest:
                raise InputError(f"there is already a key named {name!r}; revoke it, or choose another name")
            transaction.run(self._commits.database.insert_if_new(api_keys), **asdict(key))

        self._commits.submit(write).result()
        return secret

    def all(self, server: str | None = None) -> list[Key]:
        """The oldest first, and revoked ones too."""
        query = select(api_keys) if server is None else select(api_keys).filter_by(server=server)
        with self._commits.database.read() as connection:
            return [Key(**row._mapping) for row in connection.execute(query.order_by(api_keys.c.created))]

    def spent(self, key: Key) -> float:
        return KeyBudget(self._commits, key).spent()

    def revoke(self, name: str) -> None:
        self._change(self._named(name), revoked=time.time())

    def set_budget(self, name: str, budget: float | None) -> Key:
        _check_budget((key := self._named(name)).role, budget)
        self._change(key, budget=budget)
        return key

    def _named(self, name: str) -> Key:
        keys = self.all()
        in_use = {key.name: key for key in keys if not key.revoked}
        if name in in_use:
            return in_use[name]
        if any(key.name == name for key in keys):
            raise InputError(f"the key {name!r} is revoked already; `weighin keys add` makes a new one")
        if not in_use:
            raise InputError(f"store {self.label} has no key in use; name yours with --store")
        raise unknown("key", name, in_use)

    def _change(self, key: Key, **values: Any) -> None:
        change = api_keys.update().filter_by(digest=key.digest).values(**values)
        self._commits.submit(lambda transaction: transaction.connection.execute(change).close()).result()


def _in_use(transaction: Transaction) -> dict[str, Key]:
    rows = transaction.connection.execute(select(api_keys).filter_by(revoked=None))
    return {row.name: Key(**row._mapping) for row in rows}


def _check_budget(role: str, budget: float | None) -> None:
    if budget is not None and not 0 <= budget < _MOST_DOLLARS:
        raise InputError(f"a key's budget must be US dollars, from 0 up, not {budget:g}")
    if role == "review" and budget != 0:
        raise InputError("a key with the role review spends nothing, so it takes no budget")
