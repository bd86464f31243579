"""Which teams debate which tasks, and in what order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from weighin.bench.datasets.labelled import Example
from weighin.core import Agent, InputError, seeded
from weighin.core.errors import unknown
from weighin.core.task import DEFAULT_DOMAIN
from weighin.providers import Member, enlist

# Debaters go by plain names, so that none is believed for its model's.
STRONG_SEATS = ("Ann", "Ben", "Cal", "Dan", "Eve", "Fay", "Gus", "Hal")
WEAK_SEATS = ("Ian", "Joy", "Kim", "Lee", "Max", "Ned", "Pam", "Ray")


@dataclass(frozen=True, slots=True)
class Mix:
    """How many strong and weak agents a team has."""

    strong: int
    weak: int

    @classmethod
    def parse(cls, text: str) -> "Mix":
        found = re.fullmatch(r"([0-8]):([0-8])", text)
        if not found or int(found[1]) + int(found[2]) < 2:
            raise InputError(
                f"a team is STRONG:WEAK, each 0 to 8 and 2 or more in all, as in 2:1; not {text!r}"
            )
        return cls(int(found[1]), int(found[2]))

    def __str__(self) -> str:
        return f"{self.strong}:{self.weak}"

    @property
    def seats(self) -> tuple[str, ...]:
        return STRONG_SEATS[: self.strong] + WEAK_SEATS[: self.weak]

    @property
    def left_out(self) -> tuple[str, ...]:
        """One strong and one weak agent, where the team has them."""
        return tuple(seat for seat in (STRONG_SEATS[0], WEAK_SEATS[0]) if seat in self.seats)


@dataclass(frozen=True, slots=True)
class Trial:
    example: Example
    mix: Mix
    seed: int


def strength(seat: str) -> str:
    return "strong" if seat in STRONG_SEATS else "weak"


def trials(examples: Sequence[Example], mixes: Sequence[Mix], seeds: int) -> Iterator[Trial]:
    """Every task with every team and seed, ordered so that a run that stops early is still balanced.

    The first pass gives each task one team and seed, in rotation. Each later pass moves them on by one.
    The tasks share one domain: spread over many, a sample would teach a reputation nothing.
    """
    examples = [replace(example, task=replace(example.task, domain=DEFAULT_DOMAIN)) for example in examples]
    cells = [(mix, seed) for seed in range(seeds) for mix in mixes]
    for shift in range(len(cells)):
        for number, example in enumerate(examples):
            yield Trial(example, *cells[(number + shift) % len(cells)])


def cast(members: Mapping[str, Member], strong: Sequence[str], weak: Sequence[str]) -> dict[str, Agent]:
    """An agent for each seat. Unless told otherwise, the config's first half is strong and the rest weak."""
    for name in (*strong, *weak):
        if name not in members:
            raise unknown("agent", name, members)
    rest = [name for name in members if name not in (*strong, *weak)]
    strong = strong or rest[: None if weak else (len(rest) + 1) // 2] or weak
    weak = weak or [name for name in rest if name not in strong] or strong
    seated = (*zip(STRONG_SEATS, cycle(strong)), *zip(WEAK_SEATS, cycle(weak)))
    return {seat: replace(members[name].agent, name=seat, group=members[name].group) for seat, name in seated}


def seat_members(agents: Mapping[str, Agent], seed: int) -> dict[str, Member]:
    """Each seat samples with a seed of its own, so that copies of one model differ."""
    seeded_agents = (
        replace(agent, settings={**(agent.settings or {}), "seed": seeded(seed, seat).getrandbits(31)})
        for seat, agent in agents.items()
    )
    return {member.name: member for member in enlist(seeded_agents)}
