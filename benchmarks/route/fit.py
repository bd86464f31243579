"""Choose the constants of `route` on simulated teams: python -m benchmarks.route.fit

Each is varied in turn. It prints how far the answers fall short of the best member's, in points.
"""

from math import exp
from random import Random
from statistics import fmean

from weighin.core import Proposal, Rating, Round, Seat, Task, Truth
from weighin.methods import with_settings
from weighin.methods.selection.router import Router
from weighin.methods.trust.reviews import Reviews

TEAMS = 300
TRIED = {"optimism": (0.5, 1, 1.5, 2, 3), "borrowed": (1.5, 3, 6), "review": (0.25, 0.5, 1)}


def shortfall(rule, router, seed):
    """Teams differ in size, level and spread, in how much feedback they get, and in how well they rate."""
    world, chance = Random(seed), Random(-seed)
    level, spread = world.uniform(-0.5, 2), world.uniform(0.2, 1.2)
    quality = {f"agent {n}": 1 / (1 + exp(-world.gauss(level, spread))) for n in range(world.randint(3, 8))}
    thumbs, insight = world.choice([0, 0.05, 0.2, 0.5]), world.choice([0, 0.1, 0.3])
    seats, state, earned = [Seat(name) for name in quality], {}, []
    for number in range(world.choice([150, 400, 1000])):
        round = Round(Task(str(number)), seed=seed)
        [name] = router.next_wave(rule, state, round, seats)
        good = {name: chance.random() < quality[name]}
        earned.append(quality[name])
        round = Round(round.task, (Proposal(name, key=name),), seed)
        state = rule.learn(
            state, round, Truth({name: float(good[name])}) if chance.random() < thumbs else None
        )
        if audit := router.audit(rule, state, round, seats):
            good[audit.challenger] = chance.random() < quality[audit.challenger]
            ratings = [Rating(audit.raters[0], a, chance.gauss(0.6 + insight * good[a], 0.15)) for a in good]
            both = tuple(Proposal(agent, key=agent) for agent in good)
            state = rule.learn(state, Round(round.task, both, ratings=tuple(ratings)), None)
    return max(quality.values()) - fmean(earned)


def main():
    for name, values in TRIED.items():
        for value in values:
            rule, router = (with_settings(part, {name: value}) for part in (Reviews(), Router()))
            points = 100 * fmean(shortfall(rule, router, seed) for seed in range(1, TEAMS + 1))
            print(f"{name} = {value}: {points:.2f}", flush=True)


if __name__ == "__main__":
    main()
