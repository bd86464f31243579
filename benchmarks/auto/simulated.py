"""Simulated agents on four-option questions, and cases with some replies changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from weighin.bench.datasets.graded import GradedReply, GradedTask
from weighin.bench.streams import Case, Stream, closeness_among
from weighin.core import Round, Task, Usage
from weighin.core.task import DEFAULT_DOMAIN

_LETTERS = "ABCD"
_CALL = Usage(calls=1)


def simulated_stream(
    skills: Sequence[Sequence[float]], chance: Random, domains: Sequence[str] | None = None
) -> Stream:
    """`skills` holds each agent's chance of being right on each task. Mistakes are independent."""
    seed = chance.getrandbits(32)
    groups = {f"agent-{seat}": f"group-{seat}" for seat in range(1, len(skills[0]) + 1)}
    cases = []
    for position, shares in enumerate(skills):
        id, domain = f"{seed}-{position}", domains[position] if domains else DEFAULT_DOMAIN
        choices = tuple(f"option {letter} of {id}" for letter in _LETTERS)
        task = Task(f"Simulated question {id}", "choice", id, domain, choices)
        truth, *wrong = chance.sample(_LETTERS, len(_LETTERS))
        said = {
            agent: lettered(truth if chance.random() < share else chance.choice(wrong), truth)
            for agent, share in zip(groups, shares, strict=True)
        }
        blank = Case(Round(task, seed=seed), truth, {}, dict.fromkeys(groups, _CALL), 0)
        cases.append(with_replies(blank, said, groups))
    models, fees = {agent: agent for agent in groups}, dict.fromkeys(groups, 1.0)
    return Stream("simulated", seed, groups, models, frozenset(), cases, dict.fromkeys(groups), fees)


def lettered(letter: str, truth: str) -> GradedReply:
    return GradedReply("simulated", letter, letter, letter, float(letter == truth), usage=_CALL)


def with_replies(
    case: Case, said: Mapping[str, GradedReply], groups: Mapping[str, str], graded: GradedTask | None = None
) -> Case:
    """The case in which the agents of `said` give those replies, and the others keep theirs."""
    proposals = {p.agent: p for p in case.round.proposals}
    proposals |= {agent: reply.proposal(agent, groups[agent]) for agent, reply in said.items()}
    keys = dict.fromkeys(p.key for p in proposals.values() if p.key is not None)
    closeness = closeness_among(graded.closeness, keys) if graded else {}
    return replace(
        case,
        round=replace(case.round, proposals=tuple(proposals.values()), closeness=closeness),
        grades={**case.grades, **{agent: reply.grade for agent, reply in said.items()}},
    )
