"""The Python API."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import asdict, dataclass, replace
from datetime import date
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self, TypeAlias, TypedDict, Unpack, overload

from weighin._loop import wait_for
from weighin.alerts import with_alerts
from weighin.attribution import Explanation, explain
from weighin.batch.jobs import DEFAULT_CONCURRENCY
from weighin.batch.rows import run_rows
from weighin.config import DEFAULT_STORE, Config, load_config
from weighin.core import Agent, Decision, InputError
from weighin.core.errors import unknown
from weighin.core.events import Decided, Event, Token
from weighin.engine.images import image_urls
from weighin.engine.question import implied_format, question_from_row
from weighin.engine.tracer import OnText
from weighin.methods import Method
from weighin.options import Options
from weighin.orchestrator import Orchestrator
from weighin.providers import EMBEDDED_TEAM
from weighin.report import AgentReport, report_agents, reporting_method
from weighin.report.spending import Spending, report_spending

Row: TypeAlias = Mapping[str, Any]


class OptionArguments(TypedDict, total=False):
    """`Options` as keyword arguments, for editors and type checkers. A test keeps the two alike."""

    method: str | Method | None
    rounds: int | None
    debate: str | None
    care: float | None
    k: int | None
    min_confidence: float | None
    budget_per_question: float | None
    seed: int | None
    deadline: float | None


class QuestionArguments(OptionArguments, total=False):
    """The fields of a row, and the options."""

    id: str | None
    format: str | None
    choices: Sequence[str] | Mapping[str, str] | None
    scale: Sequence[float] | None
    candidates: Sequence[str] | None
    vote_on: Sequence[str] | None
    schema: Mapping[str, Any] | None
    images: Sequence[str | PathLike[str] | bytes] | None
    domain: str | None
    truth: Any
    user: str | None
    metadata: Any


class Team:
    """Agents that answer together, and what has been learned about them.

    >>> team = Team([lambda prompt: "42", lambda prompt: "It is 42.", lambda prompt: "41"], method="majority")
    >>> team.ask("What is 12 + 30?", format="math").answer
    '42'

    With no `agents`, the team is three small local models. With no `store`, its memory ends with the object.
    Every method that calls models has an async twin whose name starts with `a`.
    """

    def __init__(
        self,
        agents: Iterable[Agent | str | Callable[..., Any]] | None = None,
        *,
        store: str | PathLike[str] | None = None,
        name: str = "default",
        timeout: float | None = None,
        budget: float | None = None,
        verifier: Agent | str | None = None,
        unconfined_code: bool = False,
        retain_days: float | None = None,
        system: str | None = None,
        examples: Iterable[Row] = (),
        ask_again: bool = True,
        reader: Agent | str | None = None,
        chair: Agent | str | None = None,
        tracing: bool = False,
        trace_text: bool = False,
        webhook: str | None = None,
        webhook_env: str | None = None,
        webhook_secret_env: str | None = None,
        **options: Unpack[OptionArguments],
    ) -> None:
        if isinstance(agents, str | Agent) or callable(agents):
            raise InputError("agents must be a list, such as Team([Agent('gpt-6-luna'), ...])")
        _check_names(options, OptionArguments)
        members = tuple(
            a if isinstance(a, Agent) else Agent(a) for a in (EMBEDDED_TEAM if agents is None else agents)
        )
        address = "sqlite://" if store is None else fspath(store)
        config = Config(
            agents=members,
            options=Options().but(**options),
            name=name,
            store=address,
            timeout=timeout,
            budget=budget,
            verifier=verifier,
            unconfined_code=unconfined_code,
            retain_days=retain_days,
            system=system,
            examples=tuple(examples),
            ask_again=ask_again,
            reader=reader,
            chair=chair,
            tracing=tracing,
            trace_text=trace_text,
            webhook=webhook,
            webhook_env=webhook_env,
            webhook_secret_env=webhook_secret_env,
        )
        self._team = with_alerts(Orchestrator(config))

    @classmethod
    def from_config(cls, path: str | PathLike[str] = "weighin.toml") -> Self:
        """The team that the CLI would use with this config, on the store that the config names."""
        config = load_config(Path(path))
        team = cls.__new__(cls)
        team._team = with_alerts(Orchestrator(config.but(store=config.store or DEFAULT_STORE)))
        return team

    def ask(self, prompt: str, *, on_text: OnText = None, **arguments: Unpack[QuestionArguments]) -> Decision:
        """Put one question to the team.

        `on_text` is given the answer's text: as `route` or `council` writes it, or else at the end.
        """
        return wait_for(self.aask(prompt, on_text=on_text, **arguments))

    async def aask(
        self, prompt: str, *, on_text: OnText = None, **arguments: Unpack[QuestionArguments]
    ) -> Decision:
        return await self._answer({"prompt": prompt}, arguments, answered=False, on_text=on_text)

    def decide(
        self,
        prompt: str | Row,
        answers: Sequence[Row] | Row | None = None,
        ratings: Sequence[Row] | None = None,
        **arguments: Unpack[QuestionArguments],
    ) -> Decision:
        """Decide among answers that you already have: `{agent: reply}`, or a list as in a row.

        A whole row may be passed in place of `prompt`.
        """
        return wait_for(self.adecide(prompt, answers, ratings, **arguments))

    async def adecide(
        self,
        prompt: str | Row,
        answers: Sequence[Row] | Row | None = None,
        ratings: Sequence[Row] | None = None,
        **arguments: Unpack[QuestionArguments],
    ) -> Decision:
        row = _as_row(prompt) | _given({"answers": answers, "ratings": ratings})
        return await self._answer(row, arguments, answered=True)

    def run(
        self,
        rows: Iterable[Row | str],
        *,
        concurrency: int = DEFAULT_CONCURRENCY,
        batch: str = "",
        fill_in: bool = False,
    ) -> list[Decision]:
        """Ask many questions, and return their decisions in order.

        Rows that this store has already decided under the same `batch` name are not asked again.
        With `fill_in`, the agents whose calls failed in them are.
        """
        return wait_for(self.arun(rows, concurrency=concurrency, batch=batch, fill_in=fill_in))

    async def arun(
        self,
        rows: Iterable[Row | str],
        *,
        concurrency: int = DEFAULT_CONCURRENCY,
        batch: str = "",
        fill_in: bool = False,
    ) -> list[Decision]:
        if isinstance(rows, str | Mapping | PathLike):
            raise InputError("rows must be a list of prompts or of dicts; for a file, use `weighin run`")
        records = run_rows(self._team, map(_as_row, rows), concurrency, batch, folder=Path(), fill_in=fill_in)
        async with aclosing(records):
            return [record.decision async for record in records]

    def feedback(
        self, id: str, truth: Any = None, *, correct: bool | None = None, retract: bool = False
    ) -> None:
        """Give a decision's `truth`, or say whether it was `correct`; or `retract` what it was told.

        `id` may be a ref. The latest feedback counts, once.
        """
        wait_for(self.afeedback(id, truth, correct=correct, retract=retract))

    async def afeedback(
        self, id: str, truth: Any = None, *, correct: bool | None = None, retract: bool = False
    ) -> None:
        await self._team.feed_back(await self._team.find(id), truth=truth, correct=correct, retract=retract)

    def explain(self, id: str, by: str | None = None, *, agent: str | None = None) -> Explanation:
        """Each agent's effect on a stored decision, or one `agent`'s.

        `vote` and `shapley` are free. `introspec` and `exact` call models, once: their results are stored.
        The default is `vote`, or `exact` for an answer that a chair wrote.
        """
        return wait_for(self.aexplain(id, by, agent=agent))

    async def aexplain(self, id: str, by: str | None = None, *, agent: str | None = None) -> Explanation:
        return await explain(self._team, await self._team.find(id), by, agent)

    def agents(self, *, method: str | None = None, domain: str | None = None) -> list[AgentReport]:
        """Each agent's reputation, cost and availability, the most trusted first."""
        reports = report_agents(self._team, reporting_method(self._team, method), domain)
        # Some serialisers, such as YAML's, refuse a subclass of `str`.
        return [replace(each, warnings=tuple(map(str, each.warnings))) for each in reports]

    def spending(self, *, method: str | None = None, domain: str | None = None) -> Spending:
        """All that the team has paid under every method, the use of its budget, and what `method` saved."""
        # Receipts and some bills are written in the background, and this waits its turn behind them.
        self._team.log.commits.submit(lambda _: None).result()
        return report_spending(self._team, reporting_method(self._team, method), domain)

    @overload
    def audit(
        self, *, sample: int, batch: str | None = None, restart: bool = False, seed: int | None = None
    ) -> list[dict[str, Any]]: ...

    @overload
    def audit(self, *, max_error: float, batch: str | None = None) -> dict[str, Any]: ...

    def audit(
        self,
        *,
        sample: int | None = None,
        max_error: float | None = None,
        batch: str | None = None,
        restart: bool = False,
        seed: int | None = None,
    ) -> list[dict[str, Any]] | dict[str, Any]:
        """Draw a `sample` of stored rows to label; then find the threshold that keeps within `max_error`."""
        from weighin.audit.findings import examine
        from weighin.audit.sample import draw

        if sample is not None and max_error is None:
            return draw(self._team, sample, batch, restart=restart, seed=seed)
        if sample is not None or max_error is None or restart:
            raise InputError("give sample to draw rows, or max_error once they are labelled")
        return asdict(examine(self._team, max_error, batch))

    def export(self, *, batch: str | None = None, max_error: float | None = None) -> list[dict[str, Any]]:
        """Each stored row once, in input order: its decision, `final` and `source`, and your columns.

        With `max_error`, the team's answers are taken only as far as the audit proves that error.
        """
        from weighin.audit.export import Export

        return [row.to_dict() for row in Export(self._team, batch, max_error)]

    def forget(
        self, id: str | None = None, *, user: str | None = None, before: date | str | None = None
    ) -> int:
        """Erase the text of the decisions with this `id` or ref, of this `user`, or from `before` a date.

        Returns how many were erased. Reputation stays as it is.
        """
        return self._team.forget(id=id, user=user, before=before)

    def rename(self, old: str, new: str) -> None:
        """Give the stored history of agent `old` to the name `new`."""
        self._team.rename(old, new)

    def close(self) -> None:
        """Free the store's connections and any loaded models."""
        self._team.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Team of {', '.join(self._team.members)}>"

    async def _answer(
        self, row: dict[str, Any], arguments: Row, *, answered: bool, on_text: OnText = None
    ) -> Decision:
        _check_names(arguments, QuestionArguments)
        options = {key: value for key, value in arguments.items() if key in Options.specs()}
        row = implied_format(arguments) | row | _given(arguments)
        if arguments.get("images") is not None:
            row["images"] = image_urls(row["images"], Path())
        question = question_from_row(row, answered=answered)
        relay = _Relay(on_text) if on_text else None
        chosen = self._team.config.options.but(**options)
        decision = (await self._team.answer(question, chosen, listener=relay, stream=bool(relay))).decision
        if relay and relay.failure:
            raise relay.failure
        return decision


@dataclass
class _Relay:
    """A fault in the user's function is raised at the end, so that it is not held against an agent."""

    on_text: Callable[[str], object]
    has_spoken: bool = False
    failure: Exception | None = None

    def __call__(self, event: Event) -> None:
        text = event.text if isinstance(event, Token) else None
        if isinstance(event, Decided) and not self.has_spoken:
            text = event.record.decision.text
        if text and not self.failure:
            self.has_spoken = True
            try:
                self.on_text(text)
            except Exception as error:
                self.failure = error


def _as_row(row: Row | str) -> dict[str, Any]:
    return dict(row) if isinstance(row, Mapping) else {"prompt": row}


def _given(values: Row) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _check_names(arguments: Row, allowed: type) -> None:
    for name in arguments.keys() - allowed.__annotations__.keys():
        raise unknown("argument", name, allowed.__annotations__)
