"""All that is known of one decided question. The `Decision` that users get is a view of it."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import SystemRandom
from typing import Any, Literal

from weighin.core.chat import Usage
from weighin.core.decision import Decision, Vote
from weighin.core.errors import InputError
from weighin.core.round import Proposal, Round, Truth

_FREE = Usage()
_unseeded = SystemRandom()


@dataclass(frozen=True, slots=True)
class TeamAnswer:
    """What the team says. It may be a member's reply, or be composed from the parts of several."""

    value: Any = None
    text: str | None = None
    key: str | None = None  # None when no member gave this answer
    sources: tuple[str, ...] = ()  # the members that it comes from, the nearest first; empty is no answer
    confidence: float = 0.0
    accepted: bool = False  # false when there is no answer, or the team holds it back
    weights: Mapping[str, float] = field(default_factory=dict)  # each voter's share
    reasons: Mapping[str, Sequence[str]] = field(default_factory=dict)  # for those weights
    notes: tuple[str, ...] = ()
    basis: int = 0  # the pieces of feedback that `confidence` rests on
    spread: float | None = None
    field_confidence: Mapping[str, float] | None = None
    dissent: tuple[Mapping[str, Any], ...] = ()  # see `Decision`
    is_track_record: bool = False  # `confidence` says how earlier answers did, and nothing of this one

    @property
    def composed(self) -> bool:
        return bool(self.sources) and self.key is None

    def at_threshold(self, threshold: float) -> "TeamAnswer":
        """Accepted if it is that sure, and held back if not. One that is held back ends on a note of why."""
        if not self.sources:
            return self
        notes = self.notes if self.accepted else self.notes[:-1]
        if self.confidence >= threshold:
            return self if self.accepted else replace(self, accepted=True, notes=notes)
        why = f"abstained: confidence {self.confidence:.3f} is under {threshold:g}"
        return replace(self, accepted=False, notes=(*notes, why))


@dataclass(frozen=True, slots=True)
class Feedback:
    """What a user said of a decision, and the grades that follow from it."""

    grades: Mapping[str, float]  # by answer key
    truth: Any = None
    thumbs: Literal["up", "down"] | None = None
    composed_grade: float | None = None  # of the team's answer, when no key stands for it
    # "row" came with the question. "unknown" was stored by a version that did not say.
    given_by: Literal["person", "row", "unknown"] = "person"
    level: float | None = None  # of a true score

    def as_truth(self) -> Truth:
        return Truth(self.grades, self.composed_grade, self.level)


@dataclass(frozen=True, slots=True)
class Place:
    """Where a row stands in a batch."""

    batch: str
    input: int  # the same for the rows of one file or list
    line: int
    content: str  # the same whenever this row is asked, by any method
    fingerprint: str  # the same only when asking again would be paying twice
    is_asked: bool  # false when it brings its own answers
    cells: Mapping[str, Any] | None = None  # the user's own columns
    former: str | None = None  # its fingerprint under schema 1, where `min_confidence` was part of that
    fills_in: bool = False  # ask it again if it is stored without some agent's reply


@dataclass(frozen=True, slots=True)
class Record:
    ref: str
    id: str
    method: str
    round: Round
    answer: TeamAnswer
    usage: Mapping[str, Usage] = field(default_factory=dict)  # by agent, the verifier included
    openings: Mapping[str, Usage] = field(default_factory=dict)  # the part that first answers took
    feedback: Feedback | None = None  # the latest
    user: str | None = None
    metadata: Any = None
    seen: int = 0  # the position in the log up to which the method had learned when it decided
    truth_problem: str | None = None  # why the truth that came with the question was not used
    # Calls that decided nothing: a check made after a reply, or a question whose asker left. It teaches and
    # costs as a decision does, but has no text and is listed nowhere.
    is_aside: bool = False
    # The log fills these in.
    reputations: Mapping[str, float] = field(default_factory=dict)  # after this decision
    at: float = 0.0  # Unix time
    ledger: int = 0
    position: int = 0
    forgotten: bool = False

    @property
    def speaker(self) -> Proposal | None:
        """The reply that the team's answer is, or is nearest to. None unless it was accepted."""
        name = self.answer.sources[0] if self.answer.accepted else None
        return next((p for p in self.round.proposals if p.agent == name), None)

    @property
    def decision(self) -> Decision:
        answer, round, accepted = self.answer, self.round, self.answer.accepted
        held_back = bool(answer.sources) and not accepted and not self.forgotten
        problem = [f"truth not used: {self.truth_problem}"] if self.truth_problem else []
        author = round.written.agent if round.written else answer.sources[0] if accepted else None
        return Decision(
            id=self.id,
            answer=answer.value if accepted else None,
            text=answer.text if accepted else None,
            agent=author if accepted else None,
            confidence=answer.confidence if accepted else 0.0,
            status="no_answer" if not accepted else "ok" if self.is_whole else "degraded",
            agents=tuple(map(self._vote, round.proposals)),
            usage=sum(self.usage.values(), _FREE),
            method=self.method,
            format=round.task.format,
            domain=round.task.domain,
            notes=(*round.notes, *problem, *answer.notes),
            ref=self.ref,
            suggestion={"answer": answer.value, "confidence": answer.confidence} if held_back else None,
            user=self.user,
            metadata=self.metadata,
            basis=answer.basis,
            spread=answer.spread,
            field_confidence=answer.field_confidence,
            dissent=answer.dissent if accepted else (),
        )

    @property
    def is_whole(self) -> bool:
        """Whether every agent that was asked has a vote, and a chair that should have written did."""
        round = self.round
        return all(p.key is not None and p.error is None for p in round.proposals) and not round.is_unfinished

    @property
    def lacks_replies(self) -> bool:
        """Whether some call failed, and no person has settled the question since."""
        is_settled = self.feedback is not None and self.feedback.given_by != "row"
        has_failure = self.round.is_unfinished or any(proposal.error for proposal in self.round.proposals)
        return has_failure and not is_settled

    def require_text(self) -> None:
        if self.forgotten:
            raise InputError(f"the text of decision {self.id!r} was erased; ask its question again")

    def _vote(self, proposal: Proposal) -> Vote:
        name = proposal.agent
        return Vote(
            name=name,
            answer=proposal.answer,
            weight=self.answer.weights.get(name, 0.0),
            reputation=self.reputations[name],
            notes=(*filter(None, [proposal.error]), *proposal.notes, *self.answer.reasons.get(name, ())),
            text=proposal.text,
            error=proposal.error,
            usage=self.usage.get(name, _FREE),
        )


def is_ref(name: str) -> bool:
    return re.fullmatch("ref_[0-9a-f]{24}", name) is not None


def new_ref() -> str:
    """It starts with the time, so that an index of refs grows at its end."""
    return f"ref_{time.time_ns() // 10**6:011x}{_unseeded.getrandbits(52):013x}"
