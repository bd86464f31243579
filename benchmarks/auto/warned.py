"""Whether an agent that goes bad is warned of, and a sound team is not: live, no labels, five agents."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import median

from benchmarks.auto.setting import AUTO, SOLVERS, Setting, at_one_fee
from benchmarks.auto.simulated import simulated_stream, with_replies
from benchmarks.auto.tables import Row, Table, fixed
from weighin.bench.attacks.liars import wrong_answers
from weighin.bench.datasets.graded import Dataset
from weighin.bench.replay import decisions
from weighin.bench.streams import Stream, make_stream
from weighin.core import Standing
from weighin.engine.memory import MemoryLog
from weighin.methods import find_method

_WARNINGS = ("quality has dropped", "recent answers look wrong")
_TEAM, _SOUND, _FALLEN = 5, 0.88, 0.1
_FALL, _WINDOW = 150, 60  # questions


def is_warned(standing: Standing) -> bool:
    return any(warning.startswith(_WARNINGS) for warning in standing.warnings)


def measure(setting: Setting) -> list[Table]:
    simulated = [_simulated(setting.chance("fall", number)) for number in setting.repeats(30)]
    recorded = [
        _recorded(setting.dataset(SOLVERS[number % len(SOLVERS)], "random"), setting.chance("real", number))
        for number in setting.repeats(32)
    ]
    rows = [_row(setting, f"simulated, {_SOUND:.0%} right", simulated), _row(setting, "recorded", recorded)]
    title = f"One of five falls to {_FALLEN:.0%} (simulated) after {_FALL} questions"
    note = (
        f"Targets: 9 in 10 newly warned of within {_WINDOW} questions; at most 1 in 10 of the same teams "
        "ever warned of without the fall.\nRecorded teams come from the better half of a recording's models."
    )
    return [Table(title, rows, note)]


def _simulated(chance: Random) -> tuple[Stream, Stream]:
    """A sound team, and the same with one agent's fall."""
    sound, seat, seed = [_SOUND] * _TEAM, chance.randrange(_TEAM), chance.getrandbits(32)
    fallen = [_FALLEN if each == seat else _SOUND for each in range(_TEAM)]
    stream = simulated_stream([sound] * _FALL + [fallen] * _WINDOW, Random(seed))
    bad = replace(stream, dishonest=frozenset({list(stream.models)[seat]}))
    return simulated_stream([sound] * (_FALL + _WINDOW), Random(seed)), bad


def _recorded(dataset: Dataset, chance: Random) -> tuple[Stream, Stream]:
    ranked = [model for model in dataset.accuracy if model in dataset.models]
    models, seed = chance.sample(ranked[: len(ranked) // 2], _TEAM), chance.getrandbits(32)
    sound = at_one_fee(make_stream(dataset, models, tasks=_FALL + _WINDOW, seed=seed, domains=False))
    agent, tasks = chance.choice(list(sound.models)), {graded.task.id: graded for graded in dataset.tasks}
    cases = list(sound.cases[:_FALL])
    for case in sound.cases[_FALL:]:
        graded = tasks[case.round.task.id]
        right = [reply for reply in graded.answers.values() if reply.grade == 1]
        wrong = [reply for replies in wrong_answers(graded, 1).values() for reply in replies]
        replies = right if chance.random() < _FALLEN else wrong
        said = {agent: chance.choice(replies)} if replies else {}
        cases.append(with_replies(case, said, sound.groups, graded))
    return sound, replace(sound, cases=cases, dishonest=frozenset({agent}))


def _watch(stream: Stream) -> list[bool]:
    """After each question, whether there is a warning: of the fallen agent, or in a sound team of any."""
    auto, log, watched = find_method(AUTO), MemoryLog(reputations=False), stream.dishonest or stream.models

    async def watch() -> list[bool]:
        return [
            any(is_warned(auto.standing(log.memory(auto).state, a, case.round.task.domain)) for a in watched)
            async for case, _ in decisions(auto, stream, log, truth=0, live=True)
        ]

    return asyncio.run(watch())


def _row(setting: Setting, name: str, teams: Sequence[tuple[Stream, Stream]]) -> Row:
    alarms = sum(map(any, setting.map(_watch, [sound for sound, _ in teams])))
    falls = setting.map(_watch, [bad for _, bad in teams])
    delays = [w[_FALL:].index(True) + 1 for w in falls if any(w[_FALL:]) and not w[_FALL - 1]]
    return {
        "agents": name,
        "runs": len(teams),
        "warned": len(delays),
        "median delay": fixed(median(delays), 0) if delays else None,
        "warning target": 10 * len(delays) >= 9 * len(teams),
        "sound teams warned": alarms,
        "sound target": 10 * alarms <= len(teams),
    }
