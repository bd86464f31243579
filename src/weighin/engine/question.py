"""A user's row, checked and turned into a task."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isfinite
from pathlib import Path
from string import ascii_uppercase
from typing import Any, Literal

from weighin.core import InputError, Message, Proposal, Rating, Task
from weighin.core.chat import Attachment, as_messages
from weighin.core.limits import (
    MAX_AGENTS,
    MAX_NAME_CHARACTERS,
    MAX_NESTING,
    MAX_ROW_CHARACTERS,
    is_name,
    nests_too_deeply,
)
from weighin.core.record import Place
from weighin.core.scale import plain_number
from weighin.core.task import DEFAULT_DOMAIN
from weighin.engine.images import holds_images, image_urls, kind_of
from weighin.formats import find_format, infer_format
from weighin.formats.prompting import answer_prompt

_ANSWER_SHAPE = '{"agent": "a", "text": "its reply"}'
_RATING_SHAPE = '{"rater": "b", "agent": "a", "score": 0.9}'
_IMPLIED = {"scale": "score", "candidates": "pair", "vote_on": "json"}
_SAMPLES = "give each sample its own name and the same group"
_WORDLESS = "See the image."
_ROLES = ("system", "developer", "user", "assistant", "tool")
_SCALE = re.compile(r"\[? *(-?\d{1,12}(?:\.\d+)?) *(?:[-–:,]|to|\.\.) *\+?(-?\d{1,12}(?:\.\d+)?) *\]?")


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


def question_from_row(
    row: Mapping[str, Any], *, answered: bool = False, folder: Path | None = None
) -> Question:
    """The question in a row. `answered` rows bring their own answers, and their `images` are not read.

    With a `folder`, a text among the `images` may name a file. Give none for a row from a remote caller.
    """
    for key in ("schema", "truth", "choices"):
        if nests_too_deeply(row.get(key)):
            raise InputError(f"{key} is nested too deeply; flatten it")
    task = _task(row, answered)
    if not answered and holds_images(row.get("images")):
        task = _with_images(task, image_urls(row["images"], folder))
    truth = None if row.get("truth") == "" else row.get("truth")
    answers = _answers(row.get("answers"), task.format == "pair") if answered else None
    ratings = () if answers is None else _ratings(row.get("ratings") or (), {p.agent for p in answers})
    # Rows have always been free to hold anything under these two names, so nothing is refused.
    user = None if (user := plain_json(row.get("user"))) is None else str(user).strip() or None
    metadata = plain_json(row.get("metadata"))
    return Question(task, answers, ratings, truth, user, None if metadata == "" else metadata)


def implied_format(arguments: Mapping[str, Any]) -> dict[str, str]:
    """An argument of one of these names means its format. A user's own column may mean anything."""
    named = [format for name, format in _IMPLIED.items() if arguments.get(name) is not None]
    return {"format": named[0]} if named else {}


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
    if isinstance(value, bytes) and (kind := kind_of(value)):
        return f"<{kind} image of {len(value):,} bytes>"
    try:
        return str(value)
    except Exception:  # a column that nobody reads must not fail its row
        return f"<{type(value).__name__}>"


def _task(row: Mapping[str, Any], answered: bool) -> Task:
    id = _name(row.get("id"), "id", "")
    prompt = row.get("prompt")
    chat: tuple[Message, ...] = ()
    if prompt in (None, "") and row.get("messages") is not None:
        chat = _chat(row["messages"], answered)
        prompt = last_question(chat).text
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
    choices, descriptions = _described_choices(row.get("choices"))
    # Rows have always been free to hold anything under these names, so only their own format checks them.
    scale, candidates = _scale(row.get("scale")), _texts(row.get("candidates"))
    format = _name(row.get("format"), "format", "").lower()
    if not (format or choices or schema is not None):
        answers = row["answers"] if answered and _is_list(row.get("answers")) else ()
        if any(isinstance(each, Mapping) and each.get("swapped") is True for each in answers):
            format = "pair"
        elif scale and _is_list(row["scale"]):
            format = "score"
    format = format or infer_format("" if unstated else prompt, choices, schema)
    find_format(format)
    task = Task(prompt, format, id, _name(row.get("domain"), "domain", DEFAULT_DOMAIN), choices, schema)
    if format == "score":
        if not scale:
            given = "" if row.get("scale") is None else f", not {row['scale']!r:.40}"
            raise InputError(
                f"format 'score' needs a scale from its lowest to its highest, such as 1-5{given}"
            )
        task = replace(task, scale=scale)
    elif format == "pair":
        if len(candidates) != 2 and (not answered or row.get("candidates") is not None):
            raise InputError("format 'pair' needs `candidates`, a list of the two texts to compare")
        task = replace(task, candidates=candidates)
    elif format == "json" and (fields := row.get("vote_on")) is not None:
        if not (fields := _texts([fields] if isinstance(fields, str) else fields)):
            raise InputError('vote_on must be a list of field names, such as ["verdict"]')
        task = replace(task, fields=fields)
    task = replace(task, descriptions=descriptions) if any(descriptions) else task
    return with_chat(task, chat, instructed=format != "text") if chat else task


def last_question(chat: Sequence[Message]) -> Message:
    """A turn that holds only images is given a few words, since every task has a prompt."""
    last = chat[_place_of_question(chat)]
    return last if last.text.strip() else last.with_text(_WORDLESS)


def with_chat(task: Task, chat: Sequence[Message], *, instructed: bool) -> Task:
    """The task as the last question of a chat. If `instructed`, that says how to give the answer."""
    turns, place = list(chat), _place_of_question(chat)
    if instructed:
        turns[place] = turns[place].with_text(answer_prompt(task))
    return replace(task, messages=tuple(turns))


def _place_of_question(chat: Sequence[Message]) -> int:
    spoken = [place for place, message in enumerate(chat) if message.text.strip() or message.images]
    if not spoken:
        raise InputError("messages hold no text; put the question in a user message")
    return next((place for place in reversed(spoken) if chat[place].role == "user"), spoken[-1])


def _with_images(task: Task, urls: Sequence[str]) -> Task:
    """They go before the question's words, so that those still end with how to answer."""
    turns = list(task.messages or [Message.user(answer_prompt(task))])
    asked = turns[place := _place_of_question(turns)]
    content = asked["content"] if _is_list(asked["content"]) else [{"type": "text", "text": asked.text}]
    turns[place] = Message(asked, content=[*(Attachment.image(url).data for url in urls), *content])
    return replace(task, messages=tuple(turns))


def _chat(messages: Any, answered: bool) -> tuple[Message, ...]:
    if not (_is_list(messages) and all(isinstance(m, Mapping) and m.get("role") in _ROLES for m in messages)):
        raise InputError('messages must be a list of {"role": "user", "content": "its text"}')
    chat = as_messages(plain_json(messages))
    if chat and chat[-1].role == "assistant" and not answered:
        raise InputError(
            "messages end with the assistant's turn; remove that to have it answered,"
            ' or judge the chat with a prompt such as "Is the last reply right? {messages}"'
        )
    return chat


def _scale(scale: Any) -> tuple[float, ...]:
    """From [1, 5], "1-5" or "0 to 10". Empty if it is none of these."""
    if isinstance(scale, str) and (found := _SCALE.fullmatch(scale.strip())):
        scale = [float(found[1]), float(found[2])]
    if not (
        _is_list(scale) and len(scale) == 2 and all(_is_number(each) and abs(each) < 1e12 for each in scale)
    ):
        return ()
    return tuple(map(plain_number, scale)) if scale[1] - scale[0] > 1e-6 else ()


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(values) if _is_list(values) and all(isinstance(each, str) for each in values) else ()


def _described_choices(choices: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A mapping gives each label's description, unless it only letters the options, as data sets do."""
    if not isinstance(choices, Mapping):
        return _choices(choices), ()
    if _is_list(choices.get("text")):
        return _choices(choices["text"]), ()
    if choices and list(choices) == list(ascii_uppercase[: len(choices)]):
        return _choices(list(choices.values())), ()
    if not all(isinstance(each, str | None) for each in choices.values()):
        raise InputError(
            'choices must be a list of texts, or labels with descriptions: {"urgent": "Due today"}'
        )
    return _choices(list(choices)), tuple(each or "" for each in choices.values())


def _choices(choices: Any) -> tuple[str, ...]:
    if choices is None:
        return ()
    if not _is_list(choices) or not all(isinstance(each, str | int | float) for each in choices):
        raise InputError('choices must be a list of texts, such as ["Oslo", "Bern"]')
    return tuple(map(str, choices))


def _answers(answers: Any, in_two_orders: bool) -> tuple[Proposal, ...]:
    if isinstance(answers, Mapping):
        answers = [{"agent": agent, "text": text} for agent, text in answers.items()]
    if not _is_list(answers):
        raise InputError(f"answers is missing or is not a list; give one {_ANSWER_SHAPE} for each agent")
    if len(answers) > MAX_AGENTS * (1 + in_two_orders):
        raise InputError(f"there are {len(answers):,} answers, and a team has at most {MAX_AGENTS:,} agents")
    proposals: dict[str, Proposal] = {}
    heard = set()
    for number, answer in enumerate(answers, 1):
        if not isinstance(answer, Mapping) or answer.get("agent") in (None, "") or "text" not in answer:
            raise InputError(f"answer {number} needs an agent and a text, as in {_ANSWER_SHAPE}")
        agent = _name(answer["agent"], "agent", "")
        swapped = in_two_orders and is_swapped(answer.get("swapped"))
        if (agent, swapped) in heard:
            fix = (
                'mark the reversed order with "swapped": true' if in_two_orders and not swapped else _SAMPLES
            )
            raise InputError(f"agent {agent!r} answers twice; {fix}")
        heard.add((agent, swapped))
        text, group = _reply_text(answer["text"]), _name(answer.get("group"), "group", "")
        if before := proposals.get(agent):
            both = replace(before, swapped=text) if swapped else replace(before, text=text)
            proposals[agent] = replace(
                both, group=both.group or group, error=None if text.strip() else both.error
            )
            continue
        why = answer["error"] if isinstance(answer.get("error"), str) and answer["error"] else "gave no reply"
        error = None if text.strip() else why
        proposals[agent] = Proposal(
            agent, "" if swapped else text, group, error=error, swapped=text if swapped else None
        )
    return tuple(proposals.values())


def is_swapped(flag: Any) -> bool:
    word = "" if flag is None else str(flag).strip().lower()
    if word not in ("true", "1", "yes", "false", "0", "no", ""):
        raise InputError(f"swapped must be true or false, not {flag!r:.40}")
    return word in ("true", "1", "yes")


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
