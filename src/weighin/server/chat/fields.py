"""What the bodies of the three protocols are built from."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, get_args

from pydantic import BeforeValidator, ConfigDict, Field, GetCoreSchemaHandler, model_validator
from pydantic_core import CoreSchema, core_schema

from weighin.server.bodies import Body, QuestionOptions
from weighin.server.errors import ApiError

TokenCap = Annotated[int, Field(ge=1, le=10_000_000)]


def only(*allowed: Any, but: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        if value not in allowed:
            raise ValueError(f"{value!r:.40} is not supported, {but}")
        return value

    return BeforeValidator(check)


@dataclass(frozen=True, slots=True)
class ByType:
    """Reads a union of models by their `type`, so that an error is about the one that was meant."""

    default: str | None = None

    def __get_pydantic_core_schema__(self, union: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        models = {kind: m for m in get_args(union) for kind in get_args(m.model_fields["type"].annotation)}

        def kind_of(value: Any) -> Any:
            return value.get("type") or self.default

        def check(value: Any) -> Any:
            if not isinstance(value, dict):
                raise ValueError("it must be an object")
            if not isinstance(kind := kind_of(value), str) or kind not in models:
                raise ValueError(f"the type {kind!r:.40} is not supported; use {' or '.join(models)}")
            return value

        # Errors leave a step in brackets out of a field's path.
        choices = {f"[{kind}]": handler.generate_schema(model) for kind, model in models.items()}
        tagged = core_schema.tagged_union_schema(choices, lambda value: f"[{kind_of(value)}]")
        return core_schema.no_info_before_validator_function(check, tagged)


class Part(Body):
    """Clients hand earlier replies back with fields of their own, which are dropped."""

    model_config = ConfigDict(extra="ignore")


class Asking(Body):
    """The fields that every protocol has."""

    model: str
    """`weighin` for the team with its own method, or the name of a method."""
    stream: bool = False
    """Send the reply as events: token by token under `route` and `council`, and otherwise once decided."""
    weighin: QuestionOptions = Field(default_factory=lambda: QuestionOptions.model_validate({}))
    """How this one question is read and decided."""


class OpenAsking(Asking):
    """Coding assistants add hints with each release, and their users cannot remove them.

    So an unknown field is ignored, and those that a reply would be wrong without are refused by name.
    """

    model_config = ConfigDict(extra="ignore")
    refused: ClassVar[dict[str, str]] = {}  # each with its fix

    temperature: float | None = Field(None, ge=0, le=2)
    """How much at random each agent samples."""
    top_p: float | None = Field(None, ge=0, le=1)
    """The share of the likeliest tokens, by probability, that each agent samples from."""

    @model_validator(mode="before")
    @classmethod
    def _honourable(cls, data: Any) -> Any:
        for name, fix in cls.refused.items():
            if isinstance(data, dict) and data.get(name):
                raise ApiError(400, "unsupported_parameter", f"{name} is not supported; {fix}", name)
        return data


class Function(Part):
    name: str = Field(min_length=1)
    """The name by which an agent calls the function."""
    description: str | None = None
    """What the function does, for the agents."""
    parameters: dict[str, Any] | None = None
    """A JSON Schema for its arguments; a call that does not fit it has no vote."""
    strict: bool | None = None
    """Asks the agents' providers to keep to the schema exactly."""


class JsonSchema(Part):
    name: str = "reply"
    """A name for the schema, which is sent to every agent."""
    description: str | None = None
    """What the reply is for, which is sent to every agent."""
    definition: dict[str, Any] = Field(alias="schema")
    """The JSON Schema under which the reply must be valid."""
    strict: bool | None = None
    """Asks the agents' providers to keep to the schema exactly."""

    def response_format(self) -> dict[str, Any]:
        described = self.model_dump(include=set(JsonSchema.model_fields), by_alias=True, exclude_none=True)
        return {"type": "json_schema", "json_schema": described}


def function_tool(name: str, **described: Any) -> dict[str, Any]:
    """A tool, or the choice of one, as agents are sent it."""
    return {"type": "function", "function": given(name=name, **described)}


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
