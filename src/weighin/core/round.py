"""The evidence about one task. Steps gather it; rules decide and learn from it."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import blake2b
from random import Random
from typing import Any

from weighin.core.chance import seeded
from weighin.core.lettering import options_of
from weighin.core.pickling import unpickle
from weighin.core.scale import level_of
from weighin.core.task import Task

_MOST_LABELS = 16


@dataclass(frozen=True, slots=True)
class Proposal:
    """One agent's reply, as read. Proposals with equal keys give the same answer."""

    agent: str
    text: str = ""
    group: str = ""  # the declared clone group; empty means a group of its own
    answer: Any = None  # a JSON value; None when the reply is unreadable
    key: str | None = None  # None is no vote
    error: str | None = None  # why a call failed; mid-debate the last answer stands beside it
    notes: tuple[str, ...] = ()
    seconds: float = 0.0
    tool_calls: tuple[Mapping[str, Any], ...] = ()
    status: int | None = None  # the HTTP status of a failed call
    truncated: bool = False  # stopped by its token limit
    unreadable: bool = False  # it was read, and states no answer
    kept: str | None = None  # the note on why it is carried over from the layer before
    wave: int = 0  # in which its agent was first asked, counted from 0
    late: bool = False  # its call failed only because the question's deadline passed
    swapped: str | None = None  # of a `pair`: its reply to the candidates in reverse
    lean: float | None = (
        None  # over both orders: 1 if it picked the first each time, -1 the second, 0 if steady
    )
    quantity: str | None = None  # of a number: as the reply gave it, with its unit, such as "5 centimeter"
    refusal: str | None = None  # beside `error`, if the model or a content filter would not answer
    essay: bool = False  # its answer is long free text, which says little by being like another
    excused: bool = False  # its call failed for a reason that lies in this question, such as its budget

    __setstate__ = unpickle

    @property
    def steadiness(self) -> float:
        """The part of its vote that does not come from the order of the candidates."""
        return 1 - abs(self.lean or 0)

    @property
    def clone_group(self) -> str:
        return self.group or self.agent


@dataclass(frozen=True, slots=True)
class Rating:
    """One agent's score, from 0 to 1, for another's answer in one layer of a debate."""

    rater: str
    """The agent that gave the score."""
    agent: str
    """The agent whose answer was rated."""
    score: float
    """From 0 for the worst to 1 for the best."""
    layer: int = 0
    """The round of the answer that was rated; 0 is the first."""


@dataclass(frozen=True, slots=True)
class LabelSet:
    """A task's options, known without their text. Tasks with the same options, in any order, share a name."""

    name: str  # a digest of the sorted texts
    size: int
    numbers: Mapping[str, int]  # by answer key, for those given: its option's place among the sorted texts


@dataclass(frozen=True, slots=True)
class Round:
    """Everything known about a task before it is decided."""

    task: Task
    proposals: tuple[Proposal, ...] = ()  # each asked agent's last word
    seed: int = 0
    earlier: tuple[tuple[Proposal, ...], ...] = ()  # a debate's layers before that, oldest first
    ratings: tuple[Rating, ...] = ()
    # Partial agreement of different answers, from 0 to 1, stored both ways: closeness[key][other key].
    closeness: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    # What a step measured, by the step's name for it and then by agent: signals["verifier"]["a"].
    signals: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    rounds: int = 0  # of revision that were allowed; kept, with `debate`, so that it can be run again
    debate: str = "always"
    # What each reviewer holds against the others' replies; "" is nothing. One that did not say is left out.
    objections: Mapping[str, str] = field(default_factory=dict)
    written: Proposal | None = None  # the team's answer, if a chair wrote it from the replies
    is_unfinished: bool = False  # a chair should have, and none could

    @property
    def votes(self) -> dict[str, str]:
        """The answer key of each agent that has one."""
        return {p.agent: p.key for p in self.proposals if p.key is not None}

    @property
    def layers(self) -> tuple[tuple[Proposal, ...], ...]:
        return (*self.earlier, self.proposals)

    @property
    def nobody_replied(self) -> bool:
        return all(proposal.error for proposal in self.layers[0])

    def agreement(self, key: str, other: str) -> float:
        """1 for the same answer, 0 for unrelated ones, and in between for overlapping ones."""
        if key == other:
            return 1.0
        near = self.closeness.get(key)
        return near.get(other, 0.0) if near else 0.0

    def chance(self, *purpose: object) -> Random:
        """Randomness that depends only on the seed, the task and `purpose`."""
        return seeded(self.seed, self.task.prompt, *purpose)

    def label_set(self) -> LabelSet | None:
        """The options of a `choice` task that has from 2 to 16, and which of them each answer is."""
        if self.task.format != "choice" or len(self.task.choices) > _MOST_LABELS:
            return None
        options = options_of(self.task)
        if not 2 <= len(options) <= _MOST_LABELS:
            return None
        return self._as_answered(_numbered(tuple(options.items())))

    def levels(self) -> Mapping[str, float]:
        """For a `score` task: where each answer key lies on the scale, from 0 to 1."""
        scale, said = self.task.scale, (p for layer in self.layers for p in layer if not p.tool_calls)
        return {p.key: level_of(p.answer, scale) for p in said if p.key is not None} if scale else {}

    def _as_answered(self, labels: LabelSet) -> LabelSet:
        known = labels.numbers
        numbers = {p.key: known[p.key] for layer in self.layers for p in layer if p.key and p.key in known}
        return LabelSet(labels.name, labels.size, numbers)

    def with_signal(self, name: str, values: Mapping[str, float]) -> "Round":
        return replace(self, signals={**self.signals, name: values})

    def with_note(self, note: str) -> "Round":
        return replace(self, notes=(*self.notes, note))

    def among(self, agents: Collection[str]) -> "Round":
        """The evidence that `agents` gave, as if the others had not been there."""
        return replace(
            self,
            proposals=tuple(p for p in self.proposals if p.agent in agents),
            earlier=tuple(tuple(p for p in layer if p.agent in agents) for layer in self.earlier),
            ratings=tuple(r for r in self.ratings if r.rater in agents and r.agent in agents),
            objections={agent: each for agent, each in self.objections.items() if agent in agents},
            written=None,
        )


@dataclass(frozen=True, slots=True)
class Truth:
    """Feedback on a decided round: how right each answer key was, from 0 to 1.

    A key that is left out is still unknown: a thumbs down grades only the team's answer.
    """

    grades: Mapping[str, float]
    composed: float | None = None  # the grade of the team's answer, if it was voted in parts and has no key
    level: float | None = None  # where a true `score` lies on its scale, from 0 to 1

    __setstate__ = unpickle


@lru_cache(maxsize=256)
def _numbered(options: tuple[tuple[str, str], ...]) -> LabelSet:
    """Every option by its letter, which is the key of a `choice` answer."""
    ordered = sorted(options, key=lambda option: option[1])
    name = blake2b(json.dumps([text for _, text in ordered]).encode(), digest_size=8).hexdigest()
    return LabelSet(name, len(ordered), {letter: number for number, (letter, _) in enumerate(ordered)})


def causes_of(proposals: Iterable[Proposal]) -> str:
    """Why calls failed, with each cause once."""
    agents: dict[str, list[str]] = {}
    for proposal in proposals:
        if proposal.error:
            agents.setdefault(proposal.error, []).append(proposal.agent)
    return "; ".join(f"{', '.join(names)}: {cause}" for cause, names in agents.items())
