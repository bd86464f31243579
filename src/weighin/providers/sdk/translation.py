"""A request in Pydantic AI's terms."""

from typing import Any, cast

from pydantic_ai import messages as ai
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from weighin.core import CallError
from weighin.core.chat import Attachment, Text, ToolCall, ToolResult
from weighin.providers.loose import at
from weighin.providers.refusals import Draft

_CLAUDES_CAP = 16_000  # it needs one, and for its largest the library would ask for a stream
_SAME_NAME = frozenset(
    {"max_tokens", "temperature", "top_p", "top_k", "seed", "presence_penalty", "frequency_penalty"}
    | {"parallel_tool_calls", "logit_bias", "service_tier", "extra_body", "extra_headers"}
)
_ONE_MAKERS = ("anthropic_", "bedrock_", "google_", "openai_")
_OPENAIS = {
    "logprobs": "openai_logprobs",
    "top_logprobs": "openai_top_logprobs",
    "verbosity": "openai_text_verbosity",
}
_NO_ARGUMENTS = {"type": "object", "properties": {}}


def as_messages(draft: Draft, fetches_images: bool) -> list[ai.ModelMessage]:
    chat: list[ai.ModelMessage] = []
    called: dict[str, str] = {}  # Gemini pairs a result with its call by the tool's name
    for message in draft.messages:
        parts = message.parts
        if message.role == "assistant":
            calls = [part for part in parts if isinstance(part, ToolCall)]
            called |= {call.id: call.name for call in calls}
            words = [ai.TextPart(message.text)] if message.text else []
            chat.append(
                ai.ModelResponse([*words, *(ai.ToolCallPart(c.name, c.arguments, c.id) for c in calls)])
            )
            continue
        asked: ai.ModelRequestPart
        if message.role in ("system", "developer"):
            asked = ai.SystemPromptPart(message.text)
        elif parts and isinstance(result := parts[0], ToolResult):
            asked = ai.ToolReturnPart(called.get(result.call_id, "tool"), result.text, result.call_id)
        elif any(isinstance(part, Attachment) for part in parts):
            shown = (part for part in parts if isinstance(part, Text | Attachment))
            asked = ai.UserPromptPart(
                [p.text if isinstance(p, Text) else _file(p, fetches_images) for p in shown]
            )
        else:
            asked = ai.UserPromptPart(message.text)
        # The results of parallel calls must come in one turn.
        before = chat.pop().parts if chat and isinstance(chat[-1], ai.ModelRequest) else ()
        chat.append(ai.ModelRequest([*cast(list[ai.ModelRequestPart], before), asked]))
    return chat


def as_settings(draft: Draft, model: Model) -> ModelSettings:
    """Adds a note to the draft for each setting that has no counterpart."""
    settings: dict[str, Any] = {"max_tokens": _CLAUDES_CAP} if "claude" in model.model_name else {}
    for name, value in draft.settings.items():
        if name in _SAME_NAME or name.startswith(_ONE_MAKERS):
            settings[name] = value
        elif name in _OPENAIS:
            settings[_OPENAIS[name]] = value
        elif name == "max_completion_tokens":
            settings["max_tokens"] = value
        elif name == "stop":
            settings["stop_sequences"] = [value] if isinstance(value, str) else list(value)
        elif name == "reasoning_effort":
            settings["thinking"] = value != "none" and value
        elif name == "tool_choice":
            settings[name] = value if isinstance(value, str) else [at(value, "function", "name")]
        elif name not in ("tools", "response_format"):
            draft.notes.append(f"asked without {name}, which this API does not take")
    return cast(ModelSettings, settings)


def as_parameters(draft: Draft, model: Model) -> ModelRequestParameters:
    """The tools, and the form of the reply."""
    tools = [
        ToolDefinition(
            name=function["name"],
            description=function.get("description"),
            parameters_json_schema=function.get("parameters") or _NO_ARGUMENTS,
            strict=bool(function.get("strict")),
        )
        for tool in draft.settings.get("tools", ())
        if (function := at(tool, "function"))
    ]
    is_native = model.profile.get("supports_json_schema_output", False)
    wanted = draft.settings.get("response_format") or (draft.shape if is_native else None)
    if at(wanted, "type") not in ("json_schema", "json_object"):
        return ModelRequestParameters(function_tools=tools)
    schema = at(wanted, "json_schema", "schema")
    output = OutputObjectDefinition(
        schema or {"type": "object"},
        name=at(wanted, "json_schema", "name") or "reply",
        strict=bool(at(wanted, "json_schema", "strict")),
    )
    return ModelRequestParameters(
        function_tools=tools,
        output_object=output,
        output_mode="native" if schema and is_native else "prompted",
    )


def _file(attachment: Attachment, fetches_images: bool) -> ai.BinaryContent | ai.ImageUrl:
    image = at(attachment.data, "image_url", "url")
    source = str(image or at(attachment.data, "file", "file_data"))
    if source.startswith("data:"):
        try:
            return ai.BinaryContent.from_data_uri(source)
        except ValueError:
            raise CallError("an attachment's data: URL is not valid base64", status=400) from None
    # If the provider does not, the library would fetch the address from this machine, for anyone.
    if image and fetches_images:
        return ai.ImageUrl(source)
    raise CallError("this API takes an image or a file only as a data: URL; send it as one", status=400)
