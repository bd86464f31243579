"""What a step is, and what it may do."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from weighin.core import Message, Proposal, Reply, Round, Task, Weighing
from weighin.providers import Member


class Asker(Protocol):
    """A step's only way to models. The engine's caller is one."""

    members: Mapping[str, Member]  # empty when the answers were given
    verifier: Member | None
    chair: Member | None
    pieces_said: int  # of the team's answer

    def too_late(self) -> bool:
        """Whether the question's deadline has passed, so that every further call would fail."""

    def opening(self, task: Task) -> tuple[Message, ...]:
        """The messages that put the task to an agent."""

    async def propose(
        self,
        member: Member,
        task: Task,
        messages: Sequence[Message],
        purpose: str = "answer",
        *,
        aloud: bool = False,
    ) -> Proposal:
        """Ask one agent for an answer. A failure comes back as a proposal with an error.

        A reply that is asked for `aloud` is the team's answer, and streams if the question does.
        """

    def say(self, text: str) -> None:
        """Pass on a piece of the team's answer."""

    async def read(self, round: Round) -> Round:
        """Read and compare the round's replies."""

    async def call(self, member: Member, messages: Sequence[Message], purpose: str, **settings: Any) -> Reply:
        """One call to one model. Raises `CallError`, also when a budget cannot pay, or it is too late."""


class Step(Protocol):
    async def __call__(self, round: Round, caller: Asker) -> Round:
        """The round with more evidence in it."""


class Composer(Protocol):
    async def __call__(
        self, round: Round, caller: Asker, trust: Mapping[str, float], weighing: Weighing
    ) -> Round:
        """The round with the team's answer `written`, or with a note on why it is not."""
