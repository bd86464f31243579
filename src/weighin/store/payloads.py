"""Events as JSON, in two parts: a skeleton that rules can learn from, and texts that can be erased.

In a skeleton an answer is only its rank among the round's keys, and for a score its level. Stored fields are
kept for good: add, never rename.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2b
from random import Random
from typing import Any

from weighin.core import Proposal, Rating, Round, Task, Usage
from weighin.core.chance import seed_of
from weighin.core.record import Feedback, Record, TeamAnswer
from weighin.core.round import LabelSet

ERASED = "[erased]"

_LOTS = ("tie", "top k")  # every draw that a built-in rule makes
_FLAGS = ("group", "seconds", "status", "truncated", "unreadable", "wave", "late", "lean", "essay", "excused")
_WORDS = ("text", "answer", "error", "notes", "tool_calls", "kept", "swapped", "quantity", "refusal")
_TASK_LISTS = ("choices", "messages", "scale", "candidates", "fields", "descriptions", "briefing")
_TASK_WORDS = ("prompt", "id", "schema", "settings", *_TASK_LISTS)
_BLANK, _NO_TASK = Proposal(""), Task("")
_SHORTEST_REPEAT = 8  # characters

# ASCII only, since PostgreSQL's text refuses NUL and both databases refuse lone surrogates.
to_json: Callable[[Any], str] = json.JSONEncoder(separators=(",", ":"), default=dict).encode
_canonical = json.JSONEncoder(sort_keys=True, default=repr).encode


def digest(*parts: Any) -> str:
    return blake2b(_canonical(parts).encode(), digest_size=16).hexdigest()


@dataclass(frozen=True, slots=True)
class _BareRound(Round):
    """A round without its text, in which lots still fall as they did, and options keep their numbers."""

    lots: Mapping[str, int] = field(default_factory=dict)
    labels: LabelSet | None = None
    scores: Mapping[str, float] = field(default_factory=dict)

    def chance(self, *purpose: object) -> Random:
        if len(purpose) == 1 and purpose[0] in _LOTS:
            return Random(self.lots[str(purpose[0])])
        return Round.chance(self, self.lots["tie"], *purpose)

    def label_set(self) -> LabelSet | None:
        return self.labels and self._as_answered(self.labels)

    def levels(self) -> Mapping[str, float]:
        return self.scores


def keys_of(round: Round) -> list[str]:
    """Sorted, so that ranks break a tie as the keys would."""
    return sorted(
        {p.key for layer in round.layers for p in layer if p.key is not None} | set(round.closeness)
    )


def encode_decision(record: Record) -> tuple[str, str]:
    """The skeleton and the texts."""
    answer = record.answer
    skeleton, words = split_round(record.round)
    usage = {agent: _usage_list(each) for agent, each in record.usage.items()}
    openings = {agent: _usage_list(each) for agent, each in record.openings.items()}
    skeleton |= {
        "ref": record.ref,
        "id": record.id,
        "method": record.method,
        "seen": record.seen,
        "key": None if answer.key is None else words["keys"].index(answer.key),
        "sources": answer.sources,
        "confidence": answer.confidence,
        "basis": answer.basis,
        "accepted": answer.accepted,
        "weights": answer.weights,
        "reputations": record.reputations,
        "usage": usage,
    } | ({} if openings == usage else {"openings": openings})
    if record.is_aside:
        skeleton["aside"] = True
    said = {
        "composed": [answer.value, answer.text] if answer.composed else None,
        "dissent": answer.dissent or None,
        "is_track_record": answer.is_track_record or None,
        "reasons": answer.reasons,
        "answer_notes": answer.notes,
        "truth_problem": record.truth_problem,
        "user": record.user,
        "metadata": record.metadata,
        "spread": answer.spread,
        "field_confidence": answer.field_confidence,
    }
    return to_json(skeleton), to_json(words | {name: each for name, each in said.items() if each is not None})


def decode_decision(skeleton: str, texts: str | None, **stored: Any) -> Record:
    """With no `texts`, the record has a stand-in for each key and no words."""
    data, words = json.loads(skeleton), json.loads(texts) if texts else {}
    round = join_round(data, words)
    sources, key = tuple(data["sources"]), None
    value, text = words.get("composed", (None, None))
    if data["key"] is not None:
        speaker = next(p for p in round.proposals if p.agent == sources[0])
        value, text, key = speaker.answer, speaker.text, speaker.key
    reasons = {agent: tuple(each) for agent, each in words.get("reasons", {}).items()}
    notes = tuple(words["answer_notes"]) if words else ("its text was erased",)
    confidence, basis = data["confidence"], data.get("basis", 0)
    answer = TeamAnswer(
        value,
        text,
        key,
        sources,
        confidence,
        data["accepted"],
        data["weights"],
        reasons,
        notes,
        basis,
        words.get("spread"),
        words.get("field_confidence"),
        tuple(words.get("dissent", ())),
        "is_track_record" in words,
    )
    usage = _usages(data["usage"])
    return Record(
        ref=data["ref"],
        id=data["id"],
        method=data["method"],
        round=round,
        answer=answer,
        usage=usage,
        openings=_usages(data["openings"]) if "openings" in data else usage,
        user=words.get("user"),
        metadata=words.get("metadata"),
        seen=data["seen"],
        truth_problem=words.get("truth_problem"),
        reputations=data["reputations"],
        is_aside="aside" in data,
        forgotten=not words,
        **stored,
    )


def encode_feedback(feedback: Feedback | None, round: Round) -> tuple[str, str | None]:
    """None takes earlier feedback back."""
    if feedback is None:
        return "null", None
    grades = [feedback.grades.get(key) for key in keys_of(round)]
    skeleton: dict[str, Any] = {"grades": grades, "given_by": feedback.given_by}
    extras = {"thumbs": feedback.thumbs, "composed_grade": feedback.composed_grade, "level": feedback.level}
    skeleton |= {name: each for name, each in extras.items() if each is not None}
    return to_json(skeleton), None if feedback.truth is None else to_json(feedback.truth)


def decode_feedback(skeleton: str, truth: str | None, round: Round) -> Feedback | None:
    if (data := json.loads(skeleton)) is None:
        return None
    ranked = zip(keys_of(round), data.pop("grades"), strict=True)
    grades = {key: grade for key, grade in ranked if grade is not None}
    return Feedback(grades, None if truth is None else json.loads(truth), **data)


def split_round(round: Round) -> tuple[dict[str, Any], dict[str, Any]]:
    task, keys, labels = round.task, keys_of(round), round.label_set()
    rank = {key: number for number, key in enumerate(keys)}

    def bare(proposal: Proposal) -> dict[str, Any]:
        found = {"agent": proposal.agent, **_filled(proposal, _BLANK, _FLAGS)}
        if proposal.key is not None:
            found["key"] = rank[proposal.key]
        return found if proposal.error is None else found | {"failed": True}

    skeleton = {
        "format": task.format,
        "domain": task.domain,
        "choices": len(task.choices),
        "seed": round.seed,
        "lots": {purpose: seed_of(round.seed, task.prompt, purpose) for purpose in _LOTS},
        "keys": len(keys),
        "layers": [[bare(proposal) for proposal in layer] for layer in round.layers],
    }
    evidence = {
        "ratings": [[r.rater, r.agent, r.score, r.layer] for r in round.ratings],
        "closeness": {rank[k]: {rank[o]: v for o, v in near.items()} for k, near in round.closeness.items()},
        "signals": round.signals,
        "unfinished": round.is_unfinished,
        "revision": round.rounds and [round.rounds, round.debate],
        "labels": labels and [labels.name, labels.size, [labels.numbers.get(key) for key in keys]],
        "levels": (levels := round.levels()) and [levels.get(key) for key in keys],
    }
    words = {
        "task": _filled(task, _NO_TASK, _TASK_WORDS),
        "keys": keys,
        "layers": [[_filled(proposal, _BLANK, _WORDS) for proposal in layer] for layer in round.layers],
        "notes": round.notes,
    }
    if round.objections:
        words["objections"] = round.objections
    if round.written:
        words["written"] = _filled(round.written, _BLANK, ("agent", "key", *_FLAGS, *_WORDS))
    return skeleton | {name: each for name, each in evidence.items() if each}, words


def join_round(data: Mapping[str, Any], words: Mapping[str, Any]) -> Round:
    keys = words["keys"] if words else [f"#{rank:06}" for rank in range(data["keys"])]

    def proposal(bare: dict[str, Any], said: dict[str, Any] | None = None) -> Proposal:
        if "key" in bare:
            bare["key"] = keys[bare["key"]]
        if bare.pop("failed", False) and said is None:
            bare["error"] = ERASED
        return Proposal(**bare, **with_tuples(said, "notes", "tool_calls")) if said else Proposal(**bare)

    make: Callable[..., Round]
    if words:
        make, asked = Round, {"prompt": "", **with_tuples(words["task"], *_TASK_LISTS)}
        layers = [tuple(map(proposal, *each)) for each in zip(data["layers"], words["layers"], strict=True)]
    else:
        scores = {
            key: each for key, each in zip(keys, data.get("levels", ()), strict=False) if each is not None
        }
        make = partial(
            _BareRound, lots=data["lots"], labels=_label_set(data.get("labels"), keys), scores=scores
        )
        asked = {"prompt": ERASED, "choices": (ERASED,) * data["choices"]}
        layers = [tuple(map(proposal, layer)) for layer in data["layers"]]
    closeness = {
        keys[int(one)]: {keys[int(other)]: value for other, value in near.items()}
        for one, near in data.get("closeness", {}).items()
    }
    council: dict[str, Any] = {
        "objections": words.get("objections", {}),
        "is_unfinished": "unfinished" in data,
    }
    if "written" in words:
        council["written"] = Proposal(**with_tuples(words["written"], "notes"))
    return make(
        Task(format=data["format"], domain=data["domain"], **asked),
        layers[-1],
        data["seed"],
        tuple(layers[:-1]),
        tuple(Rating(*rating) for rating in data.get("ratings", ())),
        closeness,
        data.get("signals", {}),
        tuple(words.get("notes", ())),
        *data.get("revision", ()),
        **council,
    )


def encode_cells(cells: Mapping[str, Any] | None, round: Round) -> str | None:
    """A cell that repeats the prompt or a reply only points to it."""
    if cells is None:
        return None
    known = {text: place for place, text in enumerate(_quotable(round)) if len(text) >= _SHORTEST_REPEAT}

    def shortened(text: str) -> str:
        return f"\0{known[text]}" if text in known else f"\0{text}" if text.startswith("\0") else text

    return to_json(_with_each_text(cells, shortened))


def decode_cells(cells: str, round: Round) -> dict[str, Any]:
    known = _quotable(round)

    def whole(text: str) -> str:
        return text if text[:1] != "\0" else text[1:] if text[1] == "\0" else known[int(text[1:])]

    return dict(_with_each_text(json.loads(cells), whole))


def with_tuples(data: dict[str, Any], *names: str) -> dict[str, Any]:
    for name in names:
        if name in data:
            data[name] = tuple(data[name])
    return data


def _label_set(stored: Sequence[Any] | None, keys: Sequence[str]) -> LabelSet | None:
    if stored is None:
        return None
    name, size, numbers = stored
    return LabelSet(name, size, {key: n for key, n in zip(keys, numbers, strict=True) if n is not None})


def _quotable(round: Round) -> list[str]:
    return [round.task.prompt, *(proposal.text for proposal in round.layers[0])]


def _with_each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, Mapping):
        return {name: _with_each_text(each, change) for name, each in value.items()}
    return [_with_each_text(each, change) for each in value] if isinstance(value, list) else value


def _filled(value: object, blank: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: found for name in names if (found := getattr(value, name)) != getattr(blank, name)}


def _usage_list(usage: Usage) -> list[Any]:
    counts = [usage.calls, usage.input_tokens, usage.output_tokens, usage.cost]
    return (
        [*counts, usage.cached_tokens, usage.estimated] if usage.cached_tokens or usage.estimated else counts
    )


def _usages(by_agent: Mapping[str, Sequence[Any]]) -> dict[str, Usage]:
    return {agent: Usage(*each) for agent, each in by_agent.items()}


def input_id(file: str, first_row: str) -> int:
    """From a file's path, and the `content` of its first row."""
    return int(digest(file, int(first_row.partition(".")[0], 16))[:15], 16)
