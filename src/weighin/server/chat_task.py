"""From a chat request to the team's task."""

from dataclasses import replace
from typing import Any

from weighin.core import InputError, Task
from weighin.engine.question import last_question, question_from_row, with_chat
from weighin.server.chat_request import ChatRequest, Tool


def task_from_chat(chat: ChatRequest, *, allow_code: bool) -> Task:
    """The chat goes to the agents as it is, unless the request asks for a kind of answer."""
    _check_tool_choice(chat)
    messages = [message.message() for message in chat.messages]
    row = chat.weighin.row() | _json_wanted(chat) | {"prompt": last_question(messages).text}
    task = question_from_row(row).task
    # A chat about code is still a chat, with nothing run; and any text must be able to outvote a call.
    if not names_format(chat) and (chat.tools or (task.format == "code" and not allow_code)):
        task = replace(task, format="text")
    if task.format == "pair" and chat.tools:
        raise InputError("format 'pair' cannot be asked with tools; remove them")
    # An instruction to answer would talk them out of a call.
    instructed = names_format(chat) and task.format != "text" and not chat.tools
    return replace(with_chat(task, messages, instructed=instructed), settings=chat.agent_settings())


def names_format(chat: ChatRequest) -> bool:
    options = chat.weighin
    named = options.format or options.choices or options.scale or options.candidates or options.vote_on
    return bool(named or options.answer_schema is not None or _json_wanted(chat))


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
