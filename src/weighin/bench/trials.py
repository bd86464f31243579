"""The streams that `auto` is measured on: ten models drawn at random, from a cold start."""

from collections.abc import Iterator, Sequence

from weighin.bench.sheets import Reading
from weighin.bench.streams import Stream, make_stream
from weighin.core import InputError, seeded

DATASETS = ("math-l5", "gsm8k", "cruxeval", "mmlu-pro")
ATTACKS = ("random", "optimized", "diverse", "on-off", "adaptive")
TEAM, LIARS, TASKS = 10, 3, 220


def draw_stream(reading: Reading, kind: str | None, number: int, seed: int, liars: int = LIARS) -> Stream:
    """In even-numbered streams the strongest models lie, and in odd ones any. Prices are equal."""
    if len(reading.models) < TEAM:
        raise InputError(f"{reading.name} has {len(reading.models)} models, and a team needs {TEAM}")
    chance = seeded(seed, reading.name, kind, number)
    team = chance.sample(reading.models, TEAM)
    if number % 2 == 0:
        team.sort(key=lambda model: -reading.accuracy[model])
    return make_stream(
        reading,
        team,
        kind=kind,
        dishonest=range(liars),
        tasks=min(TASKS, len(reading.sheets)),
        seed=chance.getrandbits(32),
        equal_prices=True,
    )


def draw_streams(
    reading: Reading, kinds: Sequence[str | None], count: int, seed: int, liars: int = LIARS
) -> Iterator[Stream]:
    """`count` streams of each kind. None is a clean team."""
    return (draw_stream(reading, kind, number, seed, liars) for kind in kinds for number in range(count))


def priced_models(reading: Reading) -> list[str]:
    """The models with list prices, but not the o1 models: they bill for reasoning that was not recorded."""
    return [model for model in reading.models if reading.mean_cost[model] and not model.startswith("o1")]


def priced_stream(reading: Reading, number: int, seed: int) -> Stream:
    """A clean team of up to ten models with list prices."""
    priced = priced_models(reading)
    chance = seeded(seed, reading.name, "priced", number)
    team = chance.sample(priced, min(TEAM, len(priced)))
    return make_stream(reading, team, tasks=min(TASKS, len(reading.sheets)), seed=chance.getrandbits(32))
