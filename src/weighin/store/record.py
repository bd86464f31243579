"""What the log holds, and its form as JSON. Stored fields are kept for good: add, never rename."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from hashlib import blake2b
from typing import Any, Literal

from weighin.core import Decision, Proposal, Rating, Round, Task, Truth


@dataclass(frozen=True, slots=True)
class Feedback:
    """What a user said of a decision, and the grades that follow from it."""

    grades: Mapping[str, float]
    truth: Any = None
    thumbs: Literal["up", "down"] | None = None

    def as_truth(self) -> Truth:
        return Truth(self.grades)

    def encode(self) -> str:
        return to_json(asdict(self))


@dataclass(frozen=True, slots=True)
class Record:
    """A decision with its evidence, and the latest feedback on it."""

    decision: Decision
    round: Round
    feedback: Feedback | None = None
    at: float = 0.0  # Unix time
    ledger: int = 0
    position: int = 0


def to_json(value: Any) -> str:
    # ASCII only, since PostgreSQL's text refuses NUL and both databases refuse lone surrogates.
    return json.dumps(value, separators=(",", ":"))


def digest(*parts: Any) -> str:
    return blake2b(json.dumps(parts, sort_keys=True, default=repr).encode(), digest_size=16).hexdigest()


def encode_decision(decision: Decision, round: Round) -> str:
    outcome = decision.to_dict()
    # Replies are most of the size, and the round has them.
    del outcome["text"]
    for vote in outcome["agents"]:
        del vote["text"]
    return to_json({"decision": outcome, "round": round_to_dict(round)})


def round_to_dict(round: Round) -> dict[str, Any]:
    evidence = {
        "task": _filled(round.task),
        "layers": [[_filled(proposal) for proposal in layer] for layer in round.layers],
        "seed": round.seed,
        "ratings": [[r.rater, r.agent, r.score, r.layer] for r in round.ratings],
        "closeness": round.closeness,
        "signals": round.signals,
        "notes": round.notes,
    }
    return evidence | {"rounds": round.rounds, "debate": round.debate} if round.rounds else evidence


def decode_decision(body: str) -> tuple[Decision, Round]:
    data = json.loads(body)
    round = round_from_dict(data["round"])
    texts = {proposal.agent: proposal.text for proposal in round.proposals}
    outcome = data["decision"]
    for vote in outcome["agents"]:
        vote["text"] = texts[vote["name"]]
    return replace(Decision.from_dict(outcome | {"text": None}), text=texts.get(outcome["agent"])), round


def decode_round(body: str) -> Round:
    return round_from_dict(json.loads(body)["round"])


def decode_feedback(body: str) -> Feedback:
    return Feedback(**json.loads(body))


def round_from_dict(data: Mapping[str, Any]) -> Round:
    *earlier, last = (
        tuple(Proposal(**_with_tuples(proposal, "notes", "tool_calls")) for proposal in layer)
        for layer in data["layers"]
    )
    return Round(
        Task(**_with_tuples(data["task"], "choices", "messages")),
        last,
        data["seed"],
        tuple(earlier),
        tuple(Rating(*rating) for rating in data["ratings"]),
        data["closeness"],
        data["signals"],
        tuple(data["notes"]),
        data.get("rounds", 0),
        data.get("debate", "always"),
    )


def _filled(value: Task | Proposal) -> dict[str, Any]:
    fields = ((name, getattr(value, name)) for name in value.__slots__)
    return {name: field for name, field in fields if field is not None and field != ()}


def _with_tuples(data: dict[str, Any], *names: str) -> dict[str, Any]:
    for name in names:
        if name in data:
            data[name] = tuple(data[name])
    return data
