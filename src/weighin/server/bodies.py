"""The bodies of weighin's own requests. None has a field that names an endpoint, a key or a file."""

from math import isfinite
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model, field_validator, model_validator

from weighin.core.limits import MAX_AGENTS
from weighin.engine.question import implied_format
from weighin.options import Options, Spec
from weighin.server.errors import UnknownField


class Body(BaseModel):
    """A field that is null counts as left out, and an unknown one is refused by name."""

    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _as_given(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        given = {name: value for name, value in data.items() if value is not None}
        if cls.model_config.get("extra") != "forbid" or given.keys() <= cls.model_fields.keys():
            return given
        known = {field.alias or name: field.is_required() for name, field in cls.model_fields.items()}
        absent = [name for name in known if name not in given]
        unknown = UnknownField(absent, [name for name in absent if known[name]])
        return {name: value if name in known else unknown for name, value in given.items()}


def _field(spec: Spec) -> Any:
    limits = {name: limit for name, limit in (("ge", spec.low), ("le", spec.high)) if isfinite(limit)}
    kind: Any = Literal[spec.among] if spec.among else spec.kind
    return kind | None, Field(None, description=spec.meaning, **limits)  # type: ignore[call-overload]


# A request calls `budget_per_question` its `budget`.
REQUEST_OPTIONS = {
    name: _field(spec) for name, spec in Options.specs().items() if name != "budget_per_question"
}

if TYPE_CHECKING:
    _WithOptions = Body
else:
    _WithOptions = create_model("_WithOptions", __base__=Body, **REQUEST_OPTIONS)


class QuestionOptions(_WithOptions):
    """How one question is read and decided. What is left out comes from the team's config."""

    format: str | None = None
    """One of choice, math, labels, literal, json, score, pair, code or text. By default inferred."""
    choices: list[str] | dict[str, str] | None = Field(None, max_length=1000)
    """The options for `choice`, or the label set for `labels`: a list, or each with its description."""
    scale: list[float] | None = Field(None, min_length=2, max_length=2)
    """The lowest and the highest `score`."""
    candidates: list[str] | None = Field(None, min_length=2, max_length=2)
    """The two texts of a `pair`."""
    vote_on: list[str] | None = Field(None, max_length=1000)
    """The fields of a `json` answer that are voted on. By default all."""
    answer_schema: dict[str, Any] | None = Field(None, alias="schema")
    """A JSON Schema, for `json`."""
    domain: str | None = None
    """The subject that reputation is kept under."""
    budget: float | None = Field(None, ge=0)
    """The most that this question may cost, in US dollars. It can only lower the owner's budgets."""

    def row(self) -> dict[str, Any]:
        """The fields, named as in a file of tasks."""
        given = self.model_dump(by_alias=True, exclude_none=True)
        return implied_format(given) | given


class GivenAnswer(Body):
    agent: str
    """The name of the agent that gave this reply."""
    text: Any = ""
    """The agent's whole reply."""
    group: str | None = None
    """Agents that are likely to share mistakes have the same group."""
    swapped: bool = False
    """For `pair`: this judge saw the candidates in reverse, and its text uses the letters as it saw them."""


class GivenRating(Body):
    rater: str
    """The agent that gave the score."""
    agent: str
    """The agent whose reply was rated."""
    score: float | None = Field(None, ge=0, le=1)
    """From 0 for the worst to 1 for the best; null is a missing rating."""


class DecideRequest(QuestionOptions):
    prompt: str
    """The question."""
    answers: list[GivenAnswer] | dict[str, Any] = Field(max_length=MAX_AGENTS)
    """The replies: a list of {"agent": ..., "text": ...}, or an object from agent to reply."""
    ratings: list[GivenRating] | None = None
    """The agents' scores for each other's replies."""
    id: str | int | None = None
    """The decision's id. By default a new one."""
    truth: Any = None
    """The right answer, which is fed back after the decision."""
    user: str | int | None = None
    """Whose question it is, for /v1/forget."""
    metadata: Any = None
    """Kept with the decision."""

    @field_validator("answers", mode="before")
    @classmethod
    def _with_authors(cls, answers: Any) -> Any:
        if isinstance(answers, dict) or _lists_objects(answers, "agent"):
            return answers
        raise ValueError(
            'name the author of each, as in {"a": "4", "b": "5"} or [{"agent": "a", "text": "4"}, ...]'
        )

    @field_validator("ratings", mode="before")
    @classmethod
    def _with_raters(cls, ratings: Any) -> Any:
        if _lists_objects(ratings, "rater"):
            return ratings
        raise ValueError('give a list of {"rater": "b", "agent": "a", "score": 0.9}')


def _lists_objects(value: Any, key: str) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) and key in each for each in value)


class FeedbackRequest(Body):
    id: str
    """The ref or the id of a completion or decision."""
    truth: Any = None
    """The right answer. Give this or `correct`."""
    correct: bool | None = None
    """Thumbs up or down on the team's answer."""
    retract: bool = False
    """Only take back the feedback on this decision."""


class ForgetRequest(Body):
    """Give exactly one field."""

    id: str | None = None
    """The decision with this ref, or all with this id."""
    user: str | None = None
    """All of this user's decisions."""
    before: str | None = None
    """All decisions from before this date or time, such as 2026-01-31."""


class SampleRequest(Body):
    sample: int = Field(ge=1)
    """How many rows to label. Drawn rows that have no label yet come first."""
    batch: str | None = None
    """Only the rows of this batch."""
    restart: bool = False
    """Begin a new sample, of the rows that have no label now."""
    seed: int | None = None
    """Fixes a new sample. By default it is drawn afresh."""


class ExplainRequest(Body):
    id: str
    """The ref or the id of a completion or decision."""
    by: str | None = None
    """vote and shapley call no model; introspec and exact call the team again. By default vote, or exact
    for an answer that a chair wrote."""
    agent: str | None = None
    """Explain only this agent's part."""
