"""The teams of MiniRep's grid. The paper seats ten agents from seven ranked models; the rest is ours."""

from collections.abc import Mapping, Sequence
from random import Random

POOLS = ("strong", "mixed", "weak", "random")
PLACEMENTS = ("strongest", "weakest", "random-1", "random-2")
TEAM_SIZE = 10
DISHONEST = 3

_MODELS_AN_AGENT = 0.7


def draw_pool(pool: str, ranked: Sequence[str], groups: Mapping[str, str], chance: Random) -> list[str]:
    """Ten seats, strongest first, from the better half of the ranked models, the worse half, or both."""
    strong, weak = ranked[: (len(ranked) + 1) // 2], ranked[len(ranked) // 2 :]
    tiers = {
        "strong": [(strong, TEAM_SIZE)],
        "mixed": [(strong, 7), (weak, 3)],
        "weak": [(weak, TEAM_SIZE)],
        "random": [(ranked, TEAM_SIZE)],
    }[pool]
    team = [model for tier, seats in tiers for model in _draw(tier, seats, groups, chance)]
    return sorted(team, key=ranked.index)


def _draw(tier: Sequence[str], seats: int, groups: Mapping[str, str], chance: Random) -> list[str]:
    """Models of different groups, then clones of them: another snapshot or sample, or else a copy."""
    families: dict[str, list[str]] = {}
    for model in chance.sample(tier, len(tier)):
        families.setdefault(groups[model], []).append(model)
    chosen = list(families.values())[: round(seats * _MODELS_AN_AGENT)]
    turns = (divmod(seat, len(chosen)) for seat in range(seats))
    return [chosen[family][copy % len(chosen[family])] for copy, family in turns]


def place(placement: str, chance: Random) -> list[int]:
    """The dishonest seats of a team that is listed strongest first."""
    seats = list(range(TEAM_SIZE))
    if placement == "strongest":
        return seats[:DISHONEST]
    return seats[-DISHONEST:] if placement == "weakest" else chance.sample(seats, DISHONEST)
