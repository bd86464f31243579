"""From trials to figures: how near the cheap estimates come to exact leave-one-out, and at what cost."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from weighin.bench.stats import interval
from weighin.bench.study.trial import OPENING_VOTE, TEAM
from weighin.core.interval import Interval
from weighin.providers.recording import Row

NO_EFFECT = "no effect"
_ESTIMATES = {"introspec": "introspec", "vote": "vote", NO_EFFECT: "original"}  # and the answers they use
_NOTHING = 1e-9


@dataclass(frozen=True, slots=True)
class Cell:
    """Mean scores with one kind of team and of agent left out: the team's, or its strong or weak agents'."""

    team: str
    left_out: str
    who: str
    trials: int
    scores: Mapping[str, float]  # original, and without the agent by each kind

    def contribution(self, kind: str) -> float:
        return self.scores["original"] - self.scores[kind]


@dataclass(frozen=True, slots=True)
class Agreement:
    """One estimate against exact leave-one-out. The first five figures are over cells, as in the paper."""

    estimate: str
    bias: float  # its contribution less the exact one
    limits: tuple[float, float]  # of agreement: the bias, give or take 1.96 standard deviations
    mean_absolute_error: float
    same_sign: int
    signed_cells: int  # those whose exact contribution is not zero
    same_team_answer: Interval
    same_agent_answer: Interval


@dataclass(frozen=True, slots=True)
class MeanUsage:
    """Mean usage."""

    calls: float
    input_tokens: float
    cached_tokens: float
    output_tokens: float
    cost: float | None


@dataclass(frozen=True, slots=True)
class MethodScore:
    method: str
    score: Interval
    over_opening_vote: Interval
    usage: MeanUsage


@dataclass(frozen=True, slots=True)
class Summary:
    trials: int
    tasks: int
    alone: Mapping[str, Interval]  # the score of strong and of weak agents' opening answers
    cells: Sequence[Cell]
    agreement: Sequence[Agreement]
    usage: Mapping[str, MeanUsage]  # of the debate, and of leaving one agent out by each paid kind
    methods: Sequence[MethodScore]


def summarise_trials(rows: Sequence[Row]) -> Summary:
    cells = _cells(rows)
    openings = [(row["task"], each) for row in rows for each in row["opening"]]
    alone = {
        who: _mean([(task, each["score"]) for task, each in openings if each["who"] == who])
        for who in sorted({each["who"] for _, each in openings})
    }
    usage = {"debate": _cost([row["usage"] for row in rows])} | {
        kind: _cost([absence["usage"][kind] for row in rows for absence in row["absences"]])
        for kind in ("exact", "introspec")
    }
    return Summary(
        len(rows),
        len({row["task"] for row in rows}),
        alone,
        cells,
        [_agreement(name, kind, rows, cells) for name, kind in _ESTIMATES.items()],
        usage,
        [_result(method, rows) for method in rows[0]["methods"]],
    )


def _observations(rows: Sequence[Row]) -> Iterator[tuple[Row, str, Row]]:
    for row in rows:
        for absence in row["absences"]:
            yield from ((row, absence["left_out"], each) for each in absence["observed"])


def _cells(rows: Sequence[Row]) -> list[Cell]:
    grouped: dict[tuple[str, str, str], list[tuple[str, Mapping[str, float]]]] = defaultdict(list)
    for row, left_out, each in _observations(rows):
        grouped[row["team"], left_out, each["who"]].append((row["id"], each["scores"]))
    return [
        Cell(*key, len(dict(found)), {kind: fmean(each[kind] for _, each in found) for kind in found[0][1]})
        for key, found in grouped.items()
    ]


def _agreement(name: str, kind: str, rows: Sequence[Row], cells: Sequence[Cell]) -> Agreement:
    pairs = [(cell.contribution(kind), cell.contribution("exact")) for cell in cells]
    errors = [estimate - exact for estimate, exact in pairs]
    signed = [(estimate, exact) for estimate, exact in pairs if abs(exact) > _NOTHING]
    bias, spread = fmean(errors), 1.96 * stdev(errors)
    alike = [(each["who"], row["task"], each["like_exact"][kind]) for row, _, each in _observations(rows)]
    return Agreement(
        name,
        bias,
        (bias - spread, bias + spread),
        fmean(map(abs, errors)),
        sum(abs(estimate) > _NOTHING and estimate * exact > 0 for estimate, exact in signed),
        len(signed),
        _mean([(task, likeness) for who, task, likeness in alike if who == TEAM]),
        _mean([(task, likeness) for who, task, likeness in alike if who != TEAM]),
    )


def _result(method: str, rows: Sequence[Row]) -> MethodScore:
    runs = [(row["task"], row["methods"][method], row["methods"][OPENING_VOTE]) for row in rows]
    return MethodScore(
        method,
        _mean([(task, run["score"]) for task, run, _ in runs]),
        _mean([(task, run["score"] - plain["score"]) for task, run, plain in runs], lowest=-1.0),
        _cost([run["usage"] for _, run, _ in runs]),
    )


def _mean(values: Sequence[tuple[str, float]], lowest: float = 0.0) -> Interval:
    """Resampled by task. Equal values would resample to a point, so they get the rule of three."""
    tasks = [task for task, _ in values]
    found = interval([value for _, value in values], tasks)
    if found.low < found.high:
        return found
    margin = 3 / len(set(tasks))
    return Interval(found.mean, max(found.mean - margin, lowest), min(found.mean + margin, 1.0))


def _cost(usages: Sequence[Row]) -> MeanUsage:
    counts = ("calls", "input_tokens", "cached_tokens", "output_tokens")
    prices = [usage["cost"] for usage in usages]
    means = {name: fmean(usage[name] for usage in usages) for name in counts}
    return MeanUsage(**means, cost=None if None in prices else fmean(prices))
