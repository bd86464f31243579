"""What DRF learns in the paper's 30 tasks: its Figure 3, and how much its choice of agents beats chance."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from weighin.bench.drf import POOL_SIZES, TIERS, Pool, draw_pool, drf_with
from weighin.bench.raters import Raters
from weighin.bench.replay import Run, pooled, replay
from weighin.bench.sheets import Reading
from weighin.bench.stats import Interval, interval, paired
from weighin.methods.selection.lot import ByLot
from weighin.methods.selection.ucb import UpperBound

TASKS = 30

_GAMMAS = (2.0, 0.1, 0.0)
_COLOURS = ("#0072b2", "#999999", "#d55e00")


@dataclass(frozen=True)
class Exploration:
    selection: str
    raters: str
    high_seats: Interval  # the share of seats that went to the high tier
    low_seats: Interval
    accuracy: Interval
    over_random: Interval


def explore(
    reading: Reading, raters: Mapping[str, Raters], k: int, seeds: Sequence[int]
) -> list[Exploration]:
    """The largest pool under each gamma. As in the paper's Figure 3, cost is ignored (delta = 1)."""
    pools = [_short_pool(reading, POOL_SIZES[-1], seed) for seed in seeds]
    selectors: dict[str, UpperBound | ByLot] = {"random": ByLot(k)}
    selectors |= {f"gamma = {g:g}": UpperBound(k, reputation_share=1, exploration=g) for g in _GAMMAS}
    names = [str(seed) for seed in seeds]
    rows = []
    for kind, each in raters.items():
        streams = [each.rate(pool.stream) for pool in pools]
        runs = {
            name: [replay(drf_with(s), one, live=True) for one in streams] for name, s in selectors.items()
        }
        for name, found in runs.items():
            run, shares = pooled(found), list(map(_seat_shares, pools, found))
            high, low = (interval([share[tier] for share in shares], names) for tier in ("high", "low"))
            lead = paired(run.correct, pooled(runs["random"]).correct, run.tasks)
            rows.append(Exploration(name, kind, high, low, interval(run.correct, run.tasks), lead))
    return rows


def _short_pool(reading: Reading, size: int, seed: int) -> Pool:
    return draw_pool(reading, size, seed, min(TASKS, len(reading.sheets)))


def _seat_shares(pool: Pool, run: Run) -> dict[str, float]:
    method, domains = drf_with(ByLot(1)), {turn.round.task.domain for turn in pool.stream.turns}
    seats = Counter[str]()
    for agent, tier in pool.tiers.items():
        seats[tier] += int(sum(method.standing(run.state, agent, domain).rounds for domain in domains))
    return {tier: seats[tier] / max(seats.total(), 1) for tier in TIERS}


def plot_learning(path: Path, reading: Reading, raters: Mapping[str, Raters], k: int, seed: int) -> None:
    """Each agent's reputation, with a column for each size of pool and a row for each kind of rater."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    from weighin.bench.plots import STYLE, save

    colours, method = dict(zip(TIERS, _COLOURS, strict=True)), drf_with(UpperBound(k, reputation_share=1))
    with rc_context(STYLE):
        figure = Figure(figsize=(9, 2.5 * len(raters) + 0.8), layout="constrained")
        grid = figure.subplots(len(raters), len(POOL_SIZES), sharex=True, sharey=True, squeeze=False)
        for row, (kind, each) in zip(grid, raters.items(), strict=True):
            for axes, size in zip(row, POOL_SIZES, strict=True):
                pool = _short_pool(reading, size, seed)
                run = replay(method, each.rate(pool.stream), live=True, track=True)
                for agent, history in run.reputation.items():
                    start = method.standing({}, agent, "").reputation
                    axes.plot([start, *history], color=colours[pool.tiers[agent]], lw=1.2, alpha=0.85)
                axes.set(xlabel="task", ylabel="reputation", ylim=(0, 1))
                axes.set_title(f"{size} agents, {kind} raters", loc="left")
                axes.label_outer()
        handles = [Line2D([], [], color=colour, label=f"{tier} ability") for tier, colour in colours.items()]
        figure.legend(handles=handles, loc="outside lower center", ncols=len(TIERS))
        save(figure, path, f"DRF on {reading.name}, K = {k}; ratings are simulated")
