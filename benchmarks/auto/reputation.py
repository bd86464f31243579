"""Whether `reputation` is the share of right answers to expect of an agent in a domain."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from benchmarks.auto.setting import AUTO, SOLVERS, TENTH, Setting, at_one_fee
from benchmarks.auto.simulated import lettered, simulated_stream, with_replies
from benchmarks.auto.tables import Row, Table, fixed
from weighin.bench.replay import replay
from weighin.bench.streams import Stream, make_stream
from weighin.core import Standing
from weighin.core.task import DEFAULT_DOMAIN
from weighin.methods import find_method

LABELS = {"none": 0.0, "a tenth": TENTH, "all": 1.0}
_TASKS = 200
_ORDINARY, _STRONG, _WEAK = 0.75, 0.94, 0.2
_FIRST, _SECOND = "agent-1", "agent-2"
_HOME, _AWAY = "home", "away"  # domains


def measure(setting: Setting) -> list[Table]:
    teams = []
    for name in SOLVERS:
        dataset = setting.dataset(name)
        for number in setting.repeats(1):
            chance = setting.chance("reputation", name, number)
            models, seed = chance.sample(dataset.models, chance.randint(3, 10)), chance.getrandbits(32)
            teams.append(at_one_fee(make_stream(dataset, models, tasks=_TASKS, seed=seed, domains=False)))
    return [
        Table(
            f"Reputation less the share right, after {_TASKS} tasks: {len(teams)} recorded teams of 3 to 10",
            [_gaps(setting, teams, labels, live) for live in (False, True) for labels in LABELS],
        ),
        Table(
            f"Two honest copies of a simulated {_ORDINARY:.0%} model, among others as good: no labels",
            [_copies(setting, size, declared) for size in (2, 3, 5) for declared in (False, True)],
        ),
        Table(
            f"A simulated agent is {_STRONG:.0%} right on {_TASKS} tasks of one domain, then {_WEAK:.0%} on "
            f"{_TASKS} of another; four others are {_ORDINARY:.0%} right",
            [_specialist(setting, labels) for labels in LABELS],
        ),
    ]


def _standings(
    stream: Stream, truth: float = 0.0, live: bool = False, domains: Sequence[str] = (DEFAULT_DOMAIN,)
) -> list[Mapping[str, Standing]]:
    """Each agent's standing at the end, in each of the domains."""
    auto = find_method(AUTO)
    state = replay(auto, stream, truth=truth, live=live).state
    return [{agent: auto.standing(state, agent, domain) for agent in stream.models} for domain in domains]


def _share_right(stream: Stream, agent: str) -> float:
    return fmean(case.grades[agent] == 1 for case in stream.cases)


def _gaps(setting: Setting, teams: Sequence[Stream], labels: str, live: bool) -> Row:
    found = setting.map(partial(_standings, truth=LABELS[labels], live=live), teams)
    gaps = [
        standing.reputation - _share_right(stream, agent)
        for stream, (standings,) in zip(teams, found, strict=True)
        for agent, standing in standings.items()
    ]
    return {
        "answers": "live" if live else "all heard",
        "labels": labels,
        "agents": len(gaps),
        "mean gap": fixed(fmean(map(abs, gaps))),
        "bias": fixed(fmean(gaps)),
        "largest": fixed(max(map(abs, gaps))),
    }


def _copies(setting: Setting, size: int, declared: bool) -> Row:
    streams = []
    for number in setting.repeats(2):
        stream = simulated_stream([[_ORDINARY] * size] * _TASKS, setting.chance("copies", size, number))
        groups = {**stream.groups, _SECOND: stream.groups[_FIRST if declared else _SECOND]}
        cases = [
            with_replies(case, {_SECOND: lettered(case.round.votes[_FIRST], case.truth)}, groups)
            for case in stream.cases
        ]
        streams.append(replace(stream, groups=groups, cases=cases))
    copies = [(each[_FIRST], each[_SECOND]) for (each,) in setting.map(_standings, streams)]
    return {
        "team": f"{size}, {'one clone group' if declared else 'undeclared'}",
        "runs": len(streams),
        "share right": fixed(fmean(_share_right(stream, _FIRST) for stream in streams), 2),
        "reputation": fixed(fmean(copy.reputation for pair in copies for copy in pair), 2),
    }


def _specialist(setting: Setting, labels: str) -> Row:
    skills = [[share, *[_ORDINARY] * 4] for share in (_STRONG, _WEAK) for _ in range(_TASKS)]
    domains = [_HOME] * _TASKS + [_AWAY] * _TASKS
    streams = [simulated_stream(skills, setting.chance("domains", n), domains) for n in setting.repeats(2)]
    found = setting.map(partial(_standings, truth=LABELS[labels], domains=(_HOME, _AWAY)), streams)
    ranks = [1 + sum(s.reputation > home[_FIRST].reputation for s in home.values()) for home, _ in found]
    return {
        "labels": labels,
        "runs": len(streams),
        "reputation in the first": fixed(fmean(home[_FIRST].reputation for home, _ in found), 2),
        "rank there": fixed(fmean(ranks), 1),
        "in the second": fixed(fmean(away[_FIRST].reputation for _, away in found), 2),
    }
