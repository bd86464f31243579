"""What each part of `auto` is worth, and how many dishonest agents it can bear."""

from dataclasses import replace

from weighin.bench.targets.arena import Arena, Played, Setting, merged
from weighin.bench.targets.scores import TENTH, Scores, measure
from weighin.methods import find_method
from weighin.methods.trust.auto import Auto

PARTS = ("skill", "domains", "lockstep", "jury", "turning")
MOST_LIARS = 7

_ABLATED = (Setting(attacked=True), Setting(attacked=False), Setting(attacked=False, truth=1.0))


def ablate(arena: Arena) -> Scores:
    auto = find_method("auto")
    without = {f"without {part}": replace(auto, trust=Auto(**{part: False})) for part in PARTS}
    return measure(arena, {"auto": auto} | without, _ABLATED)


def outnumber(arena: Arena) -> list[Played]:
    """The runs with none, one, two ... of the ten dishonest. Teams and tasks are the same in each."""
    methods = {"auto": find_method("auto")}
    settings = [Setting(True, truth) for truth in (0.0, TENTH, 1.0)]
    return [
        merged(
            played
            for reading in arena.readings
            for played in arena.play(arena.draw(reading, True, liars), methods, settings)
        )
        for liars in range(MOST_LIARS + 1)
    ]
