"""One task, one team and one seed: the debate, both kinds of leave-one-out, and other methods."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any, TypeAlias

from weighin.attribution.counterfactual import answer_of, debate_again, introspect, without
from weighin.attribution.yardstick import Yardstick, as_proposal
from weighin.bench.study.design import Trial, strength
from weighin.core import Proposal, Round, Usage
from weighin.core.record import Record
from weighin.engine.caller import Caller
from weighin.engine.loop import decide
from weighin.engine.memory import Memory, MemoryLog
from weighin.engine.question import Question
from weighin.formats.prompting import fenced
from weighin.methods import Method, find_method
from weighin.methods.steps.judging import chance_of_yes
from weighin.options import Options
from weighin.providers import Member

TEAM = "team"
OPENING_VOTE = "opening vote"

Answers: TypeAlias = dict[str, Proposal]  # by seat, and the team's
_MOST_FACTS = 20
_FACT_ENDS = re.compile(r"\n|(?<=[a-z\d)]{2}[.!])\s+(?=[A-Z])")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s*")


async def run_trial(
    trial: Trial,
    convene: Callable[[], Caller],
    rounds: int,
    methods: Sequence[Method],
    logs: Mapping[str, MemoryLog],
    judge: Member | None,
) -> tuple[dict[str, Any], dict[str, Record]]:
    """The trial's row, and each method's record. `convene` gives a caller that has spent nothing.

    A trial may fail half way, so it decides on copies of the methods' `logs`.
    """
    debate = find_method("debate")

    async def ask(method: Method, rounds: int, memory: Memory | None = None) -> Record:
        options = Options(method, rounds=rounds, seed=trial.seed)
        return await decide(Question(trial.example.task), options, convene(), MemoryLog(memory))

    def answers(round: Round) -> Answers:
        return {TEAM: answer_of(debate, {}, round)} | {p.agent: p for p in round.proposals}

    debated = await ask(debate, rounds)
    original = debated.round
    # Introspection comes first, while caches still hold the debate.
    absences: dict[str, dict[str, tuple[Answers, Usage]]] = {seat: {} for seat in trial.mix.left_out}
    for seat, kinds in absences.items():
        kinds["vote"] = answers(without(original, seat)), Usage()
        kinds["introspec"] = answers(await introspect(original, caller := convene(), seat)), caller.usage
    for seat, kinds in absences.items():
        kinds["exact"] = (
            answers(await debate_again(debate, original, caller := convene(), seat)),
            caller.usage,
        )

    records = {OPENING_VOTE: await ask(debate, 0)}
    for method in methods:
        records[method.name] = await ask(method, method.rounds and rounds, logs[method.name].memory(method))
    decided = {name: as_proposal(record.answer, record.round) for name, record in records.items()}

    before = answers(original)
    after = [p for kinds in absences.values() for each, _ in kinds.values() for p in each.values()]
    everything = [*before.values(), *after, *decided.values(), *original.layers[0]]
    feedback = None if judge else await convene().grade(original, debated.answer, trial.example.truth)
    yardstick = await asyncio.to_thread(Yardstick, original, feedback, before[TEAM], everything)
    score = await _judged(convene(), judge, trial.example.truth, everything) if judge else yardstick.score

    def observed(who: str, kinds: Mapping[str, tuple[Answers, Usage]]) -> dict[str, Any]:
        said = {"original": before[who]} | {kind: each[who] for kind, (each, _) in kinds.items()}
        return {
            "who": who if who == TEAM else strength(who),
            "answers": {kind: p.answer for kind, p in said.items()},
            "scores": {kind: score(p) for kind, p in said.items()},
            "like_exact": {kind: yardstick.likeness(p, said["exact"]) for kind, p in said.items()},
        }

    row = {
        "usage": asdict(debated.decision.usage),
        "opening": [{"who": strength(p.agent), "score": score(p)} for p in original.layers[0]],
        "absences": [
            {
                "left_out": strength(seat),
                "usage": {kind: asdict(spent) for kind, (_, spent) in kinds.items()},
                "observed": [observed(who, kinds) for who in kinds["exact"][0]],
            }
            for seat, kinds in absences.items()
        ],
        "methods": {
            name: {"score": score(decided[name]), "usage": asdict(record.decision.usage)}
            for name, record in records.items()
        },
    }
    return row, records


async def _judged(
    caller: Caller, judge: Member, reference: str, answers: Sequence[Proposal]
) -> Callable[[Proposal], float]:
    texts = dict.fromkeys(str(p.answer) for p in answers if p.answer is not None)
    shares = {text: await supported_share(caller, judge, reference, text) for text in texts}
    return lambda p: 0.0 if p.answer is None else shares[str(p.answer)]


def facts_of(biography: str) -> list[str]:
    """Its distinct lines and sentences, less headings."""
    parts = (_BULLET.sub("", part).strip() for part in _FACT_ENDS.split(biography))
    facts = (part for part in parts if len(part.split()) > 1 and not part.endswith(":"))
    return list(dict.fromkeys(facts))[:_MOST_FACTS]


async def supported_share(caller: Caller, judge: Member, reference: str, biography: str) -> float:
    """The mean chance that the judge gives a fact of being in `reference`. Raises `CallError`."""
    chances = []
    for fact in facts_of(biography):
        # The reference comes first, so that a prefix cache reads it once.
        prompt = (
            f"{reference.strip()}\n\n{fenced('claim', fact)}\nDoes the text support the claim? Say Yes or No."
        )
        chances.append(await chance_of_yes(caller, judge, prompt, "judge"))
    return fmean([chance for chance in chances if chance is not None] or [0.0])
