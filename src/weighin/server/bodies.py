"""The bodies of weighin's own requests. None has a field that names an endpoint, a key or a file."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from weighin.core.limits import MAX_AGENTS, MAX_ROUNDS


class Body(BaseModel):
    """A field that is null counts as left out, and an unknown one is refused by name."""

    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class QuestionOptions(Body):
    """How one question is read and decided. What is left out comes from the team's config."""

    format: str | None = None
    """The kind of answer: choice, math, labels, literal, json, code or text. Inferred when left out."""
    choices: list[str] | None = Field(None, max_length=1000)
    """The options for `choice`, or the label set for `labels`."""
    answer_schema: dict[str, Any] | None = Field(None, alias="schema")
    """A JSON Schema, for `json`."""
    domain: str | None = None
    """The subject that reputation is kept under."""
    method: str | None = None
    """How the team decides. /v1/models lists the methods."""
    rounds: int | None = Field(None, ge=0, le=MAX_ROUNDS)
    """Rounds of debate after the opening one."""
    care: float | None = Field(None, ge=0, le=1)
    """From 0, the cheapest, to 1, the most careful."""
    k: int | None = Field(None, ge=1, le=MAX_AGENTS)
    """How many agents to ask, for a method that asks a fixed number."""
    min_confidence: float | None = Field(None, ge=0, le=1)
    """The team abstains below this."""
    budget: float | None = Field(None, ge=0)
    """The most that this question may cost, in US dollars. It can only lower the owner's budgets."""
    seed: int | None = None
    """Seeds the team's own draws, such as ties."""

    def row(self) -> dict[str, Any]:
        """The fields, named as in a file of tasks."""
        return self.model_dump(by_alias=True, exclude_none=True)


class GivenAnswer(Body):
    agent: str
    text: Any = ""
    """The agent's whole reply."""
    group: str | None = None
    """Agents that are likely to share mistakes have the same group."""


class GivenRating(Body):
    rater: str
    agent: str
    score: float | None = Field(None, ge=0, le=1)


class DecideRequest(QuestionOptions):
    prompt: str
    """The question."""
    answers: list[GivenAnswer] | dict[str, Any] = Field(max_length=MAX_AGENTS)
    """The replies to decide among: a list, or an object from agent to reply."""
    ratings: list[GivenRating] | None = None
    """The agents' scores for each other's replies."""
    id: str | int | None = None
    """The decision's id. By default a new one."""
    truth: Any = None
    """The right answer, which is fed back after the decision."""


class FeedbackRequest(Body):
    id: str
    """The id of a completion or decision."""
    truth: Any = None
    """The right answer. Give this or `correct`."""
    correct: bool | None = None
    """Thumbs up or down on the team's answer."""


class ExplainRequest(Body):
    id: str
    """The id of a completion or decision."""
    by: str = "vote"
    """vote and shapley call no model; introspec and exact call the team again."""
    agent: str | None = None
    """Explain only this agent's part."""
