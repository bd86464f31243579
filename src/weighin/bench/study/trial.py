"""One task, one team and one seed: the debate, both kinds of leave-one-out, and other methods."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any, TypeAlias

from weighin.attribution.counterfactual import debate_again, introspect, without
from weighin.attribution.yardstick import Yardstick, team_answer
from weighin.bench.study.design import Trial, strength
from weighin.core import Message, Proposal, Round, State, Usage
from weighin.engine.caller import Caller
from weighin.engine.gather import ask_in_waves, gather_evidence
from weighin.engine.grading import feedback_from_truth
from weighin.formats.prompting import fenced
from weighin.methods import Method, find_method
from weighin.methods.steps.judging import is_small, read_verdict
from weighin.providers import Member

TEAM = "team"
OPENING_VOTE = "opening vote"

Answers: TypeAlias = dict[str, Proposal]  # by seat, and the team's
_MOST_FACTS = 20
_FACT_ENDS = re.compile(r"\n|(?<=[a-z\d)]{2}[.!])\s+(?=[A-Z])")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s*")


async def run_trial(
    trial: Trial,
    convene: Callable[[int], Caller],
    rounds: int,
    methods: Sequence[Method],
    states: Mapping[str, State],
    judge: Member | None,
) -> tuple[dict[str, Any], dict[str, Round]]:
    """The trial's row, and each method's round to learn from.

    `convene` gives a caller that has spent nothing, for so many rounds of debate.
    """
    task, debate = trial.example.task, find_method("debate")

    async def ask(method: Method, state: State, rounds: int) -> tuple[Round, Usage]:
        caller = convene(rounds)
        opening = await ask_in_waves(method, state, Round(task, seed=trial.seed), caller)
        return await gather_evidence(method, opening, caller), caller.usage

    def answers(round: Round) -> Answers:
        return {TEAM: team_answer(debate, {}, round)} | {p.agent: p for p in round.proposals}

    original, usage = await ask(debate, {}, rounds)
    # Introspection comes first, while caches still hold the debate.
    absences: dict[str, dict[str, tuple[Answers, Usage]]] = {seat: {} for seat in trial.mix.left_out}
    for seat, kinds in absences.items():
        kinds["vote"] = answers(without(original, seat)), Usage()
        kinds["introspec"] = answers(await introspect(original, caller := convene(0), seat)), caller.usage
    for seat, kinds in absences.items():
        kinds["exact"] = (
            answers(await debate_again(debate, original, caller := convene(0), seat)),
            caller.usage,
        )

    runs: dict[str, tuple[Method, State, Round, Usage]] = {}
    runs[OPENING_VOTE] = debate, {}, *await ask(debate, {}, 0)
    for method in methods:
        state = states.get(method.name, {})
        runs[method.name] = method, state, *await ask(method, state, method.rounds and rounds)
    decided = {name: team_answer(method, state, round) for name, (method, state, round, _) in runs.items()}

    before = answers(original)
    after = [p for kinds in absences.values() for each, _ in kinds.values() for p in each.values()]
    everything = [*before.values(), *after, *decided.values(), *original.layers[0]]
    feedback = None if judge else await asyncio.to_thread(feedback_from_truth, original, trial.example.truth)
    yardstick = await asyncio.to_thread(Yardstick, original, feedback, before[TEAM], everything)
    score = await _judged(convene(0), judge, trial.example.truth, everything) if judge else yardstick.score

    def observed(who: str, kinds: Mapping[str, tuple[Answers, Usage]]) -> dict[str, Any]:
        said = {"original": before[who]} | {kind: each[who] for kind, (each, _) in kinds.items()}
        return {
            "who": who if who == TEAM else strength(who),
            "answers": {kind: p.answer for kind, p in said.items()},
            "scores": {kind: score(p) for kind, p in said.items()},
            "like_exact": {kind: yardstick.likeness(p, said["exact"]) for kind, p in said.items()},
        }

    row = {
        "usage": asdict(usage),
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
            name: {"score": score(decided[name]), "usage": asdict(run[3])} for name, run in runs.items()
        },
    }
    return row, {method.name: runs[method.name][2] for method in methods}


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
    settings = {"top_logprobs": 5} | ({"max_tokens": 1, "temperature": 0} if is_small(judge) else {})
    chances = []
    for fact in facts_of(biography):
        # The reference comes first, so that a prefix cache reads it once.
        prompt = (
            f"{reference.strip()}\n\n{fenced('claim', fact)}\nDoes the text support the claim? Say Yes or No."
        )
        reply = await caller.call(judge, (Message.user(prompt),), "judge", **settings)
        chances.append(read_verdict(reply))
    return fmean([chance for chance in chances if chance is not None] or [0.0])
