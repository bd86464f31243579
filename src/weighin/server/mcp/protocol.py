"""The tools on the SDK's server: their listing, their errors, progress and cancellation."""

import asyncio
import json
from collections.abc import Callable, Coroutine, Mapping
from functools import partial
from importlib.metadata import version
from itertools import count
from typing import Any, TypeVar

import anyio
from fastapi.exceptions import RequestValidationError
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from pydantic import TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from weighin.core import WeighinError
from weighin.core.errors import unknown
from weighin.core.events import Asked, Event, Listener, Replied
from weighin.server.errors import as_api_error
from weighin.server.mcp.tools import INSTRUCTIONS, TOOLS, Tool
from weighin.server.roles import OWNER, Visitor
from weighin.server.service import Service
from weighin.server.wire import checked_json, encode, fields_of

T = TypeVar("T")

HEARTBEAT_SECONDS = 5.0  # many clients give up on a call that has been silent for a minute


def create_server(
    service: Service, tools: Mapping[str, Tool] = TOOLS, visitor: Visitor = OWNER
) -> Server[Any]:
    listing = [_described(name, tool) for name, tool in tools.items() if visitor.role in tool.roles]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listing)

    async def call_tool(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if (tool := tools.get(call.name)) is None:
            raise MCPError(types.INVALID_PARAMS, str(unknown("tool", call.name[:80], tools)))
        try:
            visitor.require(tool.roles, f"use the tool {call.name}")
            given = _read(tool, call.arguments or {})
            result, text = await _with_progress(partial(tool.run, service, given), context)
        except (WeighinError, RequestValidationError) as error:
            return types.CallToolResult(content=_content(as_api_error(error).message), is_error=True)
        structured = json.loads(_sendable(json.dumps(result, ensure_ascii=False, default=fields_of)))
        return types.CallToolResult(content=_content(text), structured_content=structured)

    return Server(
        "weighin",
        version=version("weighin"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


class _LeanSchema(GenerateJsonSchema):
    """A model reads it on every turn, so it has no titles, and an optional field is only left out."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def _described(name: str, tool: Tool) -> types.Tool:
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema=tool.takes.model_json_schema(schema_generator=_LeanSchema),
        output_schema=TypeAdapter(tool.gives).json_schema(mode="serialization"),
        annotations=types.ToolAnnotations(destructive_hint=False, open_world_hint=tool.calls_models),
    )


def _read(tool: Tool, arguments: Mapping[str, Any]) -> Any:
    try:
        return tool.takes.model_validate(json.loads(checked_json(encode(arguments))))
    except ValidationError as error:
        faults = [{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None


async def _with_progress(
    run: Callable[[Listener], Coroutine[Any, Any, T]], context: ServerRequestContext[Any]
) -> T:
    news: asyncio.Queue[str | None] = asyncio.Queue()

    def hear(event: Event) -> None:
        if isinstance(event, Asked):
            news.put_nowait(f"Asking {event.agent}")
        elif isinstance(event, Replied):
            news.put_nowait(f"{event.proposal.agent} {'failed' if event.proposal.error else 'replied'}")

    # In a task of its own: the SDK cancels at every await, which would cut short the charging of calls.
    work = asyncio.create_task(run(hear))
    work.add_done_callback(lambda _: news.put_nowait(None))
    steps = count(1)
    try:
        while message := await _next(news):
            await context.session.report_progress(next(steps), message=message)
    finally:
        if work.cancel():
            with anyio.CancelScope(shield=True):
                await asyncio.wait([work])
    return work.result()


async def _next(news: asyncio.Queue[str | None]) -> str | None:
    with anyio.move_on_after(HEARTBEAT_SECONDS):
        return await news.get()
    return "Still working"


def _content(text: str) -> list[types.ContentBlock]:
    return [types.TextContent(text=_sendable(text))]


def _sendable(text: str) -> str:
    """Half of a surrogate pair, which a JSON answer may hold, would end the SDK's writer."""
    return text.encode(errors="replace").decode()
