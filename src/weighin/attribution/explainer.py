"""Why one stored decision came out as it did. It uses the reputation of the time, and teaches nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from weighin.attribution.counterfactual import answer_of, with_only, without
from weighin.attribution.explanation import Credit, Explanation, Shift
from weighin.attribution.reruns import Rerun, reruns
from weighin.attribution.shapley import Shapley
from weighin.attribution.yardstick import Yardstick
from weighin.core import InputError, Proposal, State, Usage
from weighin.core.errors import unknown
from weighin.core.record import Record
from weighin.formats.text.points import Points, quoted
from weighin.methods import Method
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.runtime.sandbox import unconfined

FREE_KINDS = ("vote", "shapley")
KINDS = (*FREE_KINDS, "introspec", "exact")


async def explain(
    team: Orchestrator, record: Record, by: str | None = None, agent: str | None = None
) -> Explanation:
    """The effect of every agent on a stored decision, or of one.

    By default it is by vote, but a chair's answer is written again.
    """
    by = default_kind(record) if by is None else by
    if by not in KINDS:
        raise unknown("kind of explanation", str(by), KINDS)
    from weighin.store.renames import present_names, renamed

    record.require_text()
    method, log = team.method_named(record.method), team.log
    renames = await log.read(log.reader.renames, record.ledger)
    record, new_names = renamed(record, renames), present_names(record, renames)
    names = _to_leave_out(record, agent)
    state = await in_thread(lambda: log.reputation(method).state_at(record.seen))
    with unconfined(team.config.unconfined_code):
        if _asks_again(record, by):
            absences = await reruns(team, method, state, record, by, names, new_names)
        else:
            absences = {name: Rerun(without(record.round, name)) for name in names}
        return await in_thread(partial(_weigh_up, method, state, record, by, absences))


def default_kind(record: Record) -> str:
    return "exact" if record.round.written else "vote"


def _to_leave_out(record: Record, agent: str | None) -> list[str]:
    names = [proposal.agent for proposal in record.round.proposals]
    if len(names) < 2:
        who = f"only {names[0]!r}" if names else "no agent"
        raise InputError(
            f"{who} took part in decision {record.id!r}, so nobody can be left out;"
            " explaining takes a decision that two or more agents were asked for"
        )
    if agent is not None and agent not in names:
        raise InputError(f"in decision {record.id!r}: {unknown('agent', str(agent), names)}")
    return names if agent is None else [agent]


def _asks_again(record: Record, by: str) -> bool:
    """A debate that stopped at once has nothing to rethink, but might have gone on without an agent."""
    if record.round.written:
        return by not in FREE_KINDS
    return bool(record.round.rounds if by == "exact" else by == "introspec" and record.round.earlier)


def _weigh_up(
    method: Method, state: State, record: Record, by: str, absences: Mapping[str, Rerun]
) -> Explanation:
    round = record.round if _asks_again(record, by) else replace(record.round, written=None)
    own = {proposal.agent: proposal for proposal in round.proposals}
    given = answer_of(method, state, round)
    instead = {name: answer_of(method, state, rerun.round) for name, rerun in absences.items()}
    revised = {
        name: each.round.proposals
        for name, each in absences.items()
        if _asks_again(record, by) and round.rounds
    }
    game = Shapley(list(own), round.chance("shapley")) if by == "shapley" else None
    outcomes = {c: answer_of(method, state, with_only(round, c)) for c in (game.coalitions if game else ())}
    answers = [*own.values(), *instead.values(), *(p for each in revised.values() for p in each)]
    yardstick = Yardstick(round, record.feedback, given, [*answers, *outcomes.values()])

    def shift(after: Proposal) -> Shift:
        before = own[after.agent]
        return Shift(after.agent, before.answer, after.answer, yardstick.effect(before, after))

    credits = [
        Credit(
            name,
            own[name].answer,
            instead[name].answer,
            yardstick.effect(given, instead[name]),
            others=tuple(map(shift, revised.get(name, ()))),
            usage=rerun.usage,
        )
        for name, rerun in absences.items()
    ]
    if game:
        values = game.values({coalition: yardstick.score(answer) for coalition, answer in outcomes.items()})
        credits = [
            replace(each, effect=values[each.name][0], margin=values[each.name][1]) for each in credits
        ]
    return Explanation(
        record.id,
        by,
        yardstick.measure,
        given.answer,
        yardstick.score(given) if yardstick.measure == "contribution" else None,
        tuple(credits),
        sum((rerun.spent for rerun in absences.values()), Usage()),
        tuple(_caveats(record, by, given, absences)),
    )


def _caveats(record: Record, by: str, given: Proposal, absences: Mapping[str, Rerun]) -> Iterator[str]:
    if by in FREE_KINDS and record.round.earlier:
        yield f"{by} keeps the others' last answers, so it misses who persuaded whom; introspec and exact ask"
    if by not in FREE_KINDS and not _asks_again(record, by):
        yield "there was no debate, so nobody is asked again and this is the same as vote"
    if record.round.written:
        yield from _on_writing(record, by, given, absences)
    elif given.answer is not None and not record.answer.accepted:
        yield "the team abstained; this explains the answer that it held back"
    elif given.answer != record.answer.value:
        yield "the method has changed since, and now gives this answer on the same evidence"
    for name, rerun in absences.items():
        what = "failed" if record.round.written else "kept its last answer"
        for agent, error in {p.agent: p.error for p in rerun.failures}.items():
            yield f"without {name}, {agent} {what} ({error}); explain again to retry"


def _on_writing(record: Record, by: str, given: Proposal, absences: Mapping[str, Rerun]) -> Iterator[str]:
    if by in FREE_KINDS:
        yield f"{by} weighs the replies as if no chair had written; exact has the answer written again"
        return
    if record.round.task.format != "text":
        return
    yield "no chair writes the same words twice, so compare the effects with each other and not with 0"
    for name, rerun in absences.items():
        replies = [p.text for p in rerun.round.proposals if not rerun.round.written]
        again = Points(rerun.round.written.text if rerun.round.written else "\n".join(replies))
        own = Points(next(p.text for p in record.round.proposals if p.agent == name))
        if lost := [point for point in Points(str(given.answer)).unsaid_in(again) if own.warns_of(point)]:
            yield f"without {name}, the answer no longer says: {quoted(lost, 2)}"
