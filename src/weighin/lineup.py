"""Who is on a team, and who has which role."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, Self

from weighin.config import AGENT_ROLES, Config
from weighin.core import Agent, InputError
from weighin.providers import Member, enlist


class Lineup(NamedTuple):
    members: dict[str, Member]
    verifier: Member | None
    reader: Member | None
    chair: Member | None

    @classmethod
    def of(cls, config: Config) -> Self:
        members = {member.name: member for member in enlist(config.agents)}
        return cls(members, **{role: enlist_as(role, getattr(config, role), members) for role in AGENT_ROLES})

    @property
    def everyone(self) -> list[Member]:
        """The members, and then those with only a role."""
        roles = filter(None, [self.verifier, self.reader, self.chair])
        return list(dict.fromkeys([*self.members.values(), *roles]))

    def twin(self) -> "Lineup":
        """The same models, for another team."""
        twins = {member: member.twin() for member in self.everyone}
        members = {name: twins[member] for name, member in self.members.items()}
        return Lineup(members, **{role: twins.get(getattr(self, role)) for role in AGENT_ROLES})


def has_same_agents(one: Config, other: Config) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in ("agents", *AGENT_ROLES))


def enlist_as(role: str, wanted: Agent | str | None, members: Mapping[str, Member]) -> Member | None:
    """A member by its name, or else a model of its own."""
    if wanted is None:
        return None
    for member in members.values():
        if wanted in (member.name, member.agent):
            return member
    agent = Agent(wanted) if isinstance(wanted, str) else wanted
    try:
        return enlist([replace(agent, name=agent.name or role)])[0]
    except InputError as error:
        if not isinstance(wanted, str):
            raise
        raise InputError(
            f"the {role} {wanted!r:.80} is none of the agents ({', '.join(members):.200}), and {error}"
        ) from None


def blind_among(members: Mapping[str, Member]) -> dict[str, str]:
    """Those who sit out a task with images, each with the reason."""
    blind = {name: "cannot see images" for name, member in members.items() if not member.sees_images}
    if len(blind) == len(members):
        raise InputError(
            "no agent of this team can see images; add one that can, or set vision = true on one."
            " If a batch's `images` column is not meant for the models, rename it"
        )
    return blind
