"""From a chat request to the team's task."""

from dataclasses import replace
from typing import Any

from weighin.core import InputError, Task
from weighin.engine.question import question_from_row
from weighin.formats.prompting import answer_prompt
from weighin.server.chat_request import ChatRequest, Tool


def task_from_chat(chat: ChatRequest, *, allow_code: bool) -> Task:
    """The chat goes to the agents as it is, unless the request asks for a kind of answer."""
    _check_tool_choice(chat)
    messages = [message.message() for message in chat.messages]
    spoken = [message for message in messages if message.text.strip()]
    if not spoken:
        raise InputError("messages hold no text; put the question in a user message")
    last = next((message for message in reversed(spoken) if message.role == "user"), spoken[-1])
    row = chat.weighin.row() | _json_wanted(chat) | {"prompt": last.text}
    task = question_from_row(row).task
    if not names_format(chat):
        # A chat about code is still a chat, with nothing run; and any text must be able to outvote a call.
        if chat.tools or (task.format == "code" and not allow_code):
            task = replace(task, format="text")
    elif task.format != "text" and not chat.tools:  # an instruction to answer would talk them out of a call
        messages = [last.with_text(answer_prompt(task)) if each is last else each for each in messages]
    return replace(task, messages=tuple(messages), settings=chat.agent_settings())


def names_format(chat: ChatRequest) -> bool:
    options = chat.weighin
    return bool(options.format or options.choices or options.answer_schema is not None or _json_wanted(chat))


def _json_wanted(chat: ChatRequest) -> dict[str, Any]:
    wanted, options = chat.response_format, chat.weighin
    if wanted is None or wanted.type == "text":
        return {}
    if options.format not in (None, "json") or options.answer_schema is not None:
        raise InputError("response_format sets the format and schema; remove them from `weighin`")
    schema = wanted.json_schema.definition if wanted.json_schema else {"type": "object"}
    return {"format": "json", "schema": schema}


def _check_tool_choice(chat: ChatRequest) -> None:
    choice, offered = chat.tool_choice, {tool.function.name for tool in chat.tools or ()}
    if isinstance(choice, Tool) and choice.function.name not in offered:
        raise InputError(f"tool_choice names {choice.function.name!r:.80}, which is not in tools; add it")
    if choice == "required" and not offered:
        raise InputError("tool_choice is 'required' and there are no tools; add some")
