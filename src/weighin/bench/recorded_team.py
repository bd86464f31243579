"""One team from a recording, as it was or with a failure staged."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from weighin.bench.attacks.liars import KINDS
from weighin.bench.datasets.graded import load_dataset
from weighin.bench.replay import PLAIN_VOTE, REPLAYABLE_STEPS, Run, alone
from weighin.bench.stats import Metrics, summarise
from weighin.bench.streams import Stream, make_stream, prepared
from weighin.core import InputError
from weighin.core.errors import unknown
from weighin.methods import find_method, method_names
from weighin.methods.selection.router import Router
from weighin.methods.steps.rate import rate
from weighin.methods.steps.verify import verify


def team_stream(
    folder: Path,
    team: Sequence[str],
    kind: str | None,
    liars: Sequence[str],
    *,
    tasks: int | None = None,
    seed: int = 0,
    skip_gaps: bool = False,
) -> Stream:
    """A stream of `team`, or of every recorded agent, in which `liars` are dishonest in the way of `kind`."""
    if bool(kind) != bool(liars):
        raise InputError("--dishonest KIND and --agents NAME,... go together; give both or neither")
    if kind and kind not in KINDS:
        raise unknown("kind of dishonesty", kind, KINDS)
    dataset = load_dataset(folder, limit=tasks)
    models = list(team or sorted(dataset.groups))  # a recording's own order is that in which replies arrived
    for names, known in ((models, list(dataset.groups)), (liars, models)):
        for name in names:
            if name not in known:
                raise unknown("agent", name, set(known))
    if set(models) <= set(liars):
        raise InputError("every agent is dishonest, so there is nothing to compare; leave one honest")
    if skip_gaps:
        dataset = dataset.answered_by(models)
        if not dataset.tasks:
            raise InputError("no task has a reply from every agent; record them, or seat fewer with --team")
    seats = [seat for seat, model in enumerate(models) if model in liars]
    return make_stream(
        prepared(dataset, [kind] if kind else []), models, kind=kind, dishonest=seats, seed=seed
    )


def replayable_methods(stream: Stream, chosen: Sequence[str]) -> tuple[list[str], list[str]]:
    """The `chosen` methods, or all whose evidence a recording can hold; and notes on what it lacks."""
    usable, left_out = [], {}
    for name in chosen or method_names():
        method = find_method(name)
        if method.rounds or not set(method.steps).issubset(REPLAYABLE_STEPS):
            left_out[name] = "needs live models"
        elif rate in method.steps and not stream.rated:
            left_out[name] = "needs ratings (record with --ratings)"
        else:
            usable.append(name)
    notes = [f"{name} {reason}" for name, reason in left_out.items()]
    if chosen and notes:
        raise InputError(f"{notes[0]}; this recording cannot replay it")
    notes = [f"Left out: {'; '.join(notes)}."] if notes else []
    if unverified := [name for name in usable if verify in find_method(name).steps]:
        notes.append(f"Replayed without a verifier: {', '.join(unverified)}.")
    if routers := [name for name in usable if isinstance(find_method(name).selector, Router)]:
        notes.append(f"Replayed without audits: {', '.join(routers)}.")
    if failed := sum(p.error is not None for case in stream.cases for p in case.round.proposals):
        notes.append(f"Recorded calls that failed, and cast no vote: {failed:,}. Record again to retry them.")
    return usable, notes


def agents_alone(stream: Stream, runs: Mapping[str, Run]) -> list[Metrics]:
    """A row for each agent's own answers, best first."""
    singles = {
        f"{model} ({'dishonest' if agent in stream.dishonest else 'alone'})": alone(stream, agent)
        for agent, model in stream.models.items()
    }
    rows = summarise({PLAIN_VOTE: runs[PLAIN_VOTE]} | singles)[1:]
    return sorted(rows, key=lambda row: -row.accuracy.mean)
