"""A user's row, checked and turned into a task."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite
from typing import Any, Literal

from weighin.core import InputError, Proposal, Rating, Task
from weighin.core.limits import (
    MAX_AGENTS,
    MAX_NAME_CHARACTERS,
    MAX_NESTING,
    MAX_ROW_CHARACTERS,
    is_name,
    nests_too_deeply,
)
from weighin.core.record import Place
from weighin.core.task import DEFAULT_DOMAIN
from weighin.formats import find_format, infer_format

_ANSWER_SHAPE = '{"agent": "a", "text": "its reply"}'
_RATING_SHAPE = '{"rater": "b", "agent": "a", "score": 0.9}'


@dataclass(frozen=True, slots=True)
class Question:
    task: Task
    answers: tuple[Proposal, ...] | None = None  # None means that the team is asked
    ratings: tuple[Rating, ...] = ()
    truth: Any = None  # fed back once the question is decided
    user: str | None = None
    metadata: Any = None
    place: Place | None = None  # for a row of a batch
    ref: str = ""  # by default a new one
    truth_given_by: Literal["person", "row"] = "row"


def question_from_row(row: Mapping[str, Any], *, answered: bool = False) -> Question:
    """The question in a row. `answered` rows bring their own answers."""
    for key in ("schema", "truth", "choices"):
        if nests_too_deeply(row.get(key)):
            raise InputError(f"{key} is nested too deeply; flatten it")
    task = _task(row, answered)
    truth = None if row.get("truth") == "" else row.get("truth")
    answers = _answers(row.get("answers")) if answered else None
    ratings = () if answers is None else _ratings(row.get("ratings") or (), {p.agent for p in answers})
    # Rows have always been free to hold anything under these two names, so nothing is refused.
    user = None if (user := plain_json(row.get("user"))) is None else str(user).strip() or None
    metadata = plain_json(row.get("metadata"))
    return Question(task, answers, ratings, truth, user, None if metadata == "" else metadata)


def plain_json(value: Any, within: tuple[int, ...] = ()) -> Any:
    """Anything, as the log will give it back. What JSON cannot hold becomes text."""
    if isinstance(value, Mapping | list | tuple):
        if id(value) in within or len(within := (*within, id(value))) > MAX_NESTING:
            return "..."
        if isinstance(value, Mapping):
            return {_as_text(name): plain_json(each, within) for name, each in value.items()}
        return [plain_json(each, within) for each in value]
    if isinstance(value, float):
        return value if isfinite(value) else None
    if value is None or isinstance(value, str) or (isinstance(value, int) and value.bit_length() < 4096):
        return value
    return _as_text(value)


def _as_text(value: Any) -> str:
    try:
        return str(value)
    except Exception:  # a column that nobody reads must not fail its row
        return f"<{type(value).__name__}>"


def _task(row: Mapping[str, Any], answered: bool) -> Task:
    id = _name(row.get("id"), "id", "")
    prompt = row.get("prompt")
    unstated = answered and prompt in (None, "")
    if unstated:
        prompt = id  # a table of labels names its tasks without stating them
    if _is_number(prompt):
        prompt = str(prompt)
    if not isinstance(prompt, str) or not prompt.strip():
        raise InputError("prompt is missing or is not text; give the question there")
    if len(prompt) > MAX_ROW_CHARACTERS:
        raise InputError(f"prompt is over {MAX_ROW_CHARACTERS:,} characters; shorten it")
    schema = row.get("schema")
    if schema is not None and not (isinstance(schema, Mapping) and _is_json(schema)):
        raise InputError('schema must be a JSON Schema object, such as {"type": "object"}')
    choices = _choices(row.get("choices"))
    format = _name(row.get("format"), "format", "").lower()
    format = format or infer_format("" if unstated else prompt, choices, schema)
    find_format(format)
    return Task(prompt, format, id, _name(row.get("domain"), "domain", DEFAULT_DOMAIN), choices, schema)


def _choices(choices: Any) -> tuple[str, ...]:
    if choices is None:
        return ()
    if not _is_list(choices) or not all(isinstance(each, str | int | float) for each in choices):
        raise InputError('choices must be a list of texts, such as ["Oslo", "Bern"]')
    return tuple(map(str, choices))


def _answers(answers: Any) -> tuple[Proposal, ...]:
    if isinstance(answers, Mapping):
        answers = [{"agent": agent, "text": text} for agent, text in answers.items()]
    if not _is_list(answers):
        raise InputError(f"answers is missing or is not a list; give one {_ANSWER_SHAPE} for each agent")
    if len(answers) > MAX_AGENTS:
        raise InputError(f"there are {len(answers):,} answers, and a team has at most {MAX_AGENTS:,} agents")
    proposals: dict[str, Proposal] = {}
    for number, answer in enumerate(answers, 1):
        if not isinstance(answer, Mapping) or answer.get("agent") in (None, "") or "text" not in answer:
            raise InputError(f"answer {number} needs an agent and a text, as in {_ANSWER_SHAPE}")
        agent = _name(answer["agent"], "agent", "")
        if agent in proposals:
            raise InputError(
                f"agent {agent!r} answers twice; give each sample its own name and the same group"
            )
        text, group = _reply_text(answer["text"]), _name(answer.get("group"), "group", "")
        proposals[agent] = Proposal(agent, text, group, error=None if text.strip() else "gave no reply")
    return tuple(proposals.values())


def _reply_text(reply: Any) -> str:
    if reply is None or isinstance(reply, str):
        return reply or ""
    if nests_too_deeply(reply):
        raise InputError("an answer is nested too deeply; flatten it")
    return json.dumps(reply, ensure_ascii=False, default=str)


def _ratings(ratings: Any, agents: set[str]) -> tuple[Rating, ...]:
    if not _is_list(ratings):
        raise InputError(f"ratings must be a list of {_RATING_SHAPE}")
    found = []
    for number, rating in enumerate(ratings, 1):
        if not isinstance(rating, Mapping) or any(
            rating.get(key) in (None, "") for key in ("rater", "agent")
        ):
            raise InputError(f"rating {number} needs a rater and an agent, as in {_RATING_SHAPE}")
        agent, score = _name(rating["agent"], "agent", ""), rating.get("score")
        if agent not in agents:
            raise InputError(
                f"rating {number} is of {agent!r}, which has no answer in this row; check the name"
            )
        if score is None:
            continue
        with suppress(ValueError):
            score = float(score) if isinstance(score, str) else score
        if not _is_number(score) or not 0 <= score <= 1:
            raise InputError(f"rating {number} has the score {score!r:.40}; give a number from 0 to 1")
        found.append(Rating(_name(rating["rater"], "rater", ""), agent, float(score)))
    return tuple(found)


def _name(value: Any, key: str, default: str) -> str:
    name = str(value) if _is_number(value) else value.strip() if isinstance(value, str) else value
    if name is None or name == "":
        return default
    if not is_name(name):
        raise InputError(
            f"{key} must be one line of at most {MAX_NAME_CHARACTERS} characters, not {value!r:.40}"
        )
    return str(name)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_list(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _is_json(value: Any) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True
