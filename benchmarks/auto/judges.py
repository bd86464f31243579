"""Real panels of judges under five schedules of feedback, and whether labels ever do harm."""

from collections.abc import Sequence

from benchmarks.auto.pairs import PAIRS, load_pairs
from benchmarks.auto.setting import AUTO, TENTH, Setting
from benchmarks.auto.tables import (
    Row,
    Runs,
    Table,
    accuracy,
    confidence,
    decided,
    fixed,
    joined,
    lead,
    miscalibration,
    since,
)
from weighin.bench.replay import PLAIN_VOTE, replay
from weighin.bench.streams import Stream, make_stream
from weighin.methods import find_method

HELD_OUT = ("judge-aspects", "judge-framing", PAIRS)
IN_TRAINING = ("judge-toxicity", "goemotions")
OTHERS = ("goemotions", "peer-triviaqa", "extract-documents")
NONE, SOME, ALL, STOPPED, DOUBTFUL = FEEDBACK = ("none", "a tenth", "all", "first third", "doubtful")

_SIZES = (5, 3, 5, 10, 5, 5, 7, 5, 4, 5, 8, 5)  # in turn, as far as a recording has the models
_TASKS, _TAUGHT = 600, 200
_LEAST_LEAD, _MOST_ERROR, _MOST_HARM = {NONE: 0.005, ALL: 0.03}, {NONE: 0.12, SOME: 0.08}, 0.01


def measure(setting: Setting) -> list[Table]:
    names = dict.fromkeys((*HELD_OUT, *IN_TRAINING, *OTHERS))
    found = {name: joined(setting.map(_run, _panels(setting, name))) for name in names}
    held_out = [found[name] for name in HELD_OUT]
    return [
        Table(
            f"Judge panels, held out: the mean of {', '.join(HELD_OUT)}",
            [_against_targets(held_out, feedback) for feedback in FEEDBACK],
            "Targets: +0.5 with no labels and +3 with all; ECE at most 0.12 with none and 0.08 with a tenth.",
        ),
        Table("Each recording", [_recording(name, runs) for name, runs in found.items()]),
        Table(
            "What labels gain over no labels",
            [_harm(name, runs) for name, runs in found.items()],
            "Target: never under -1. Doubtful rows are under the 25th percentile of the confidence so far.",
        ),
        _after_teaching(setting),
    ]


def _panels(setting: Setting, name: str) -> list[Stream]:
    dataset = load_pairs(setting) if name == PAIRS else setting.dataset(name)
    length = min(len(dataset.tasks), 300 if name in OTHERS else _TASKS)
    streams = []
    # judge-pairs is short, and its judges differ widely.
    for number in setting.repeats(2 if name in OTHERS else 12 if name == PAIRS else 4):
        chance = setting.chance("panel", name, number)
        models = chance.sample(dataset.models, min(_SIZES[number % len(_SIZES)], len(dataset.models)))
        streams.append(make_stream(dataset, models, tasks=length, seed=chance.getrandbits(32)))
    return streams


def _is_doubtful(sure: Sequence[float]) -> bool:
    return sure[-1] < sorted(sure)[len(sure) // 4]


def _run(stream: Stream) -> Runs:
    auto, third = find_method(AUTO), len(stream.cases) // 3
    return {
        PLAIN_VOTE: replay(find_method(PLAIN_VOTE), stream),
        NONE: replay(auto, stream),
        SOME: replay(auto, stream, truth=TENTH),
        ALL: replay(auto, stream, truth=1),
        STOPPED: replay(auto, stream, truth=1, schedule=lambda sure: len(sure) <= third),
        DOUBTFUL: replay(auto, stream, truth=1, schedule=_is_doubtful),
    }


def _against_targets(runs: Sequence[Runs], feedback: str) -> Row:
    gap, error = lead(runs, feedback, PLAIN_VOTE), miscalibration(runs, feedback)
    return {
        "labels": feedback,
        "n": decided(runs, feedback),
        "auto": accuracy(runs, feedback),
        "plain": accuracy(runs, PLAIN_VOTE),
        "over plain": gap,
        "lead target": gap.mean >= _LEAST_LEAD[feedback] if feedback in _LEAST_LEAD else None,
        "ECE": fixed(error),
        "ECE target": error <= _MOST_ERROR[feedback] if feedback in _MOST_ERROR else None,
    }


def _label(name: str) -> str:
    return f"{name} (in training)" if name in IN_TRAINING else name


def _recording(name: str, runs: Runs) -> Row:
    return {
        "recording": _label(name),
        "n": decided([runs], NONE),
        "tasks": len(set(runs[NONE].tasks)),
        "plain": accuracy([runs], PLAIN_VOTE),
        "no labels": accuracy([runs], NONE),
        "confidence": confidence([runs], NONE),
        **{f"over plain: {each}": lead([runs], each, PLAIN_VOTE) for each in (NONE, ALL)},
        **{f"ECE: {each}": fixed(miscalibration([runs], each)) for each in (NONE, SOME, ALL)},
    }


def _harm(name: str, runs: Runs) -> Row:
    gains = {feedback: lead([runs], feedback, NONE) for feedback in FEEDBACK[1:]}
    worst = min(gain.mean for gain in gains.values())
    return {
        "recording": _label(name),
        **gains,
        "worst": fixed(100 * worst, 1),
        "target": worst >= -_MOST_HARM,
    }


def _after_teaching(setting: Setting) -> Table:
    dataset, streams = setting.dataset("goemotions"), []
    for number in setting.repeats(3):
        chance = setting.chance("taught", number)
        models = chance.sample(dataset.models, 5)
        streams.append(make_stream(dataset, models, tasks=2 * _TAUGHT, seed=chance.getrandbits(32)))
    teams = setting.map(_run_taught, streams)
    runs = [joined(teams)]
    gain = lead(runs, STOPPED, NONE)
    row: Row = {
        "teams": len(teams),
        "n": decided(runs, NONE),
        "plain": accuracy(runs, PLAIN_VOTE),
        "no labels": accuracy(runs, NONE),
        "taught": accuracy(runs, STOPPED),
        "gain": gain,
        "worst team": fixed(100 * min(each[STOPPED].accuracy - each[NONE].accuracy for each in teams), 1),
        "target": gain.mean >= -_MOST_HARM,
    }
    return Table(f"goemotions, five models: the {_TAUGHT} rows after truth for the first {_TAUGHT}", [row])


def _run_taught(stream: Stream) -> Runs:
    auto = find_method(AUTO)
    runs = {
        PLAIN_VOTE: replay(find_method(PLAIN_VOTE), stream),
        NONE: replay(auto, stream),
        STOPPED: replay(auto, stream, truth=1, schedule=lambda sure: len(sure) <= _TAUGHT),
    }
    return {name: since(run, _TAUGHT) for name, run in runs.items()}
