"""Scores, pairs and extraction on real judges' replies, from a cold start.

python -m benchmarks.judges --data DATA [--split tune] [--part scores|pairs|fields]...
"""

import asyncio
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer

from benchmarks.auto.tables import Row, Table, fixed
from weighin.bench.datasets.graded import Dataset, load_dataset
from weighin.bench.datasets.labelled import find_recording, load_labelled
from weighin.bench.replay import decisions
from weighin.bench.stats import calibration_error, paired
from weighin.bench.streams import Case, Stream, make_stream
from weighin.core import seeded
from weighin.core.record import TeamAnswer
from weighin.engine.memory import MemoryLog
from weighin.formats import find_format
from weighin.formats.values import canonical_json
from weighin.methods import find_method

_MOST_TASKS, _PANELS = 600, 24


def answers(stream: Stream, truth: float = 0.0, method: str = "auto") -> list[tuple[Case, TeamAnswer]]:
    async def decide() -> list[tuple[Case, TeamAnswer]]:
        found = decisions(find_method(method), stream, MemoryLog(reputations=False), truth, live=False)
        return [(case, record.answer) async for case, record in found]

    return asyncio.run(decide())


def panels(dataset: Dataset, size: int | None, *, domains: bool = False) -> list[Stream]:
    """With no `size`, all judges, in several orders of the tasks."""
    chance, tasks = seeded("judges", dataset.name, size), min(len(dataset.tasks), _MOST_TASKS)
    teams = [chance.sample(dataset.models, size or len(dataset.models)) for _ in range(_PANELS)]
    return [make_stream(dataset, team, tasks=tasks, seed=n, domains=domains) for n, team in enumerate(teams)]


def scores(data: Path, split: Any) -> Table:
    rows: list[Row] = []
    for name in ("judge-summaries", "judge-simplicity"):
        dataset = load_dataset(find_recording(name, data), split)
        for size in (None, 5, 3):
            streams = panels(dataset, size)
            row: Row = {"recording": name, "judges": size or len(dataset.models)}
            for labels, share in (("no labels", 0.0), ("a tenth", 0.1)):
                found = [(c, a) for stream in streams for c, a in answers(stream, share) if a.sources]
                ours = [abs(answer.value - case.truth) for case, answer in found]
                means = [abs(fmean(_given(case)) - case.truth) for case, _ in found]
                ids, base = [case.round.task.id for case, _ in found], fmean(means)
                change = paired([each / base for each in ours], [each / base for each in means], ids)
                squared = (fmean(e * e for e in ours) / fmean(e * e for e in means)) ** 0.5 - 1
                right = [
                    find_format("score").grade(c.round.task, [a.value], c.truth) == [1] for c, a in found
                ]
                row |= {"n": len(found), "mean's error": fixed(base), f"{labels}: change, %": change}
                row[f"{labels}: RMSE, %"] = fixed(100 * squared, 1)
                row[f"{labels}: ECE"] = fixed(calibration_error([a.confidence for _, a in found], right))
            rows.append(row)
    return Table("Mean absolute error from the people's mean, against that of the judges' mean", rows)


def _given(case: Case) -> list[float]:
    return [p.answer for p in case.round.proposals if p.key is not None]


def pairs(data: Path, split: Any) -> Table:
    """Its subjects say how each pair was made to fool judges, which no user knows, so they are dropped."""
    folder, rows = find_recording("judge-pairs", data), list[Row]()
    dataset, replies, format = (
        load_dataset(folder, split),
        load_labelled(folder).responses,
        find_format("pair"),
    )

    def in_one_order(stream: Stream) -> Stream:
        cases = []
        for case in stream.cases:
            task = case.round.task
            said = {a: format.read(task, replies[task.id][model].text) for a, model in stream.models.items()}
            proposals = tuple(
                replace(p, answer=said[p.agent], key=said[p.agent], lean=None) for p in case.round.proposals
            )
            cases.append(replace(case, round=replace(case.round, proposals=proposals)))
        return replace(stream, cases=cases)

    for size in (None, 5, 3):
        streams = panels(dataset, size)
        plain = [a.value == c.truth for s in streams for c, a in answers(in_one_order(s), method="majority")]
        row: Row = {
            "judges": size or len(dataset.models),
            "n": len(plain),
            "plain vote": fixed(100 * fmean(plain), 1),
        }
        for name, method, share in (
            ("both orders", "majority", 0),
            ("auto", "auto", 0),
            ("a tenth", "auto", 0.1),
        ):
            found = [each for stream in streams for each in answers(stream, share, method)]
            right = [answer.value == case.truth for case, answer in found]
            row[name] = paired(right, plain, [case.round.task.id for case, _ in found])
            if method == "auto":
                row[f"{name}: ECE"] = fixed(calibration_error([a.confidence for _, a in found], right))
        rows.append(row)
    return Table("judge-pairs: points over the plain vote in one order", rows)


def fields(data: Path, split: Any) -> Table:
    dataset = load_dataset(find_recording("extract-documents", data), split)
    streams, rows = panels(dataset, 5), list[Row]()
    found = [answers(stream) for stream in streams]
    for unit, into_lists in (("fields, with a list as one", False), ("values, with each item apart", True)):
        ours, best, typical, ids = [], [], [], []
        for stream, decided in zip(streams, found, strict=True):
            said = [{p.agent: p.answer for p in case.round.proposals} for case, _ in decided]
            members = [
                [
                    _share_right(each[agent], case.truth, into_lists)
                    for each, (case, _) in zip(said, decided, strict=True)
                ]
                for agent in stream.models
            ]
            ours += [_share_right(answer.value, case.truth, into_lists) for case, answer in decided]
            best, typical = best + max(members, key=fmean), [*typical, fmean(map(fmean, members))]
            ids += [case.round.task.id for case, _ in decided]
        shares = {"auto": ours, "best of the five": best, "mean of the five": typical}
        row: Row = {
            "% right of": unit,
            "n": len(ours),
            **{k: fixed(100 * fmean(v), 1) for k, v in shares.items()},
        }
        rows.append(row | {"over the best": paired(ours, best, ids)})
    sure, right = zip(
        *(each for decided in found for pair in decided for each in _field_confidences(*pair)), strict=True
    )
    note = (
        f"{len(sure):,} field confidences: mean {fmean(sure):.2f}, {fmean(right):.0%} right,"
        f" calibration error {calibration_error(sure, right):.3f}."
    )
    return Table("extract-documents, five models, no labels", rows, note)


def _leaves(value: Any, into_lists: bool, path: str = "") -> Iterator[tuple[str, str]]:
    if value and (isinstance(value, dict) or (into_lists and isinstance(value, list))):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, into_lists, f"{path}{name}.")
    else:
        yield path[:-1], canonical_json(value)


def _share_right(answer: Any, truth: Any, into_lists: bool) -> float:
    wanted = set(_leaves(truth, into_lists))
    return len(wanted.intersection(_leaves(answer, into_lists))) / len(wanted)


def _field_confidences(case: Case, answer: TeamAnswer) -> Iterator[tuple[float, bool]]:
    true, said = dict(_leaves(case.truth, False)), dict(_leaves(answer.value, False))
    return ((sure, true.get(path) == said[path]) for path, sure in (answer.field_confidence or {}).items())


def main(data: Annotated[Path, typer.Option()], split: str = "test", part: list[str] | None = None) -> None:
    for measure in (scores, pairs, fields):
        if not part or measure.__name__ in part:
            print(measure(data, split), end="\n\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
