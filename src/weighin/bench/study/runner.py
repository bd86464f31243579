"""Running the study. Every reply and every finished trial is kept on disk, so it resumes for free."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from weighin.bench.disk import append_rows, resume_rows, sole_use
from weighin.bench.recorder import check_examples, run_workers
from weighin.bench.study.design import Trial, seat_members
from weighin.bench.study.trial import run_trial
from weighin.core import Agent, CallError, InputError, Reply, Usage, WeighinError
from weighin.core.chat import reply_from
from weighin.engine.caller import Caller
from weighin.engine.memory import Activity, Habit, Memory, MemoryLog
from weighin.methods import Method
from weighin.orchestrator import Orchestrator
from weighin.providers import Member
from weighin.providers.recording import Row
from weighin.store.payloads import digest

_MOST_PROBLEMS = 5  # with no trial finished, before the run gives up


@dataclass
class Study:
    team: Orchestrator
    agents: Mapping[str, Agent]  # by seat
    folder: Path
    rounds: int
    methods: Sequence[Method] = ()
    judged: bool = False  # answers are biographies, which the team's verifier grades
    problems: list[str] = field(default_factory=list, init=False)  # of trials that did not finish
    spent: Usage = field(default_factory=Usage, init=False)  # by this run
    _rows: dict[str, Row] = field(default_factory=dict, init=False)
    _replies: dict[str, Row] = field(default_factory=dict, init=False)
    _logs: dict[str, dict[str, MemoryLog]] = field(default_factory=dict, init=False)  # by mix and method
    _members: dict[int, dict[str, Member]] = field(default_factory=dict, init=False)  # by seed

    async def run(
        self, trials: Sequence[Trial], concurrency: int, on_trial: Callable[[bool], object]
    ) -> list[Row]:
        """The rows of the finished trials, in order. One with a failed call is left for next time.

        `on_trial` is told whether the trial was finished by an earlier run.
        """
        self._check(trials)
        waiting = iter(trials)

        async def work() -> None:
            for trial in waiting:
                if not (old := self._id(trial) in self._rows):
                    await self._run(trial)
                on_trial(old)

        try:
            with sole_use(self.folder, busy="another study is running in", fix="name another --out"):
                self._resume(trials)
                await run_workers(work, concurrency)
        finally:
            for members in self._members.values():
                for member in members.values():
                    member.close()
        return [row for trial in trials if (row := self._rows.get(self._id(trial)))]

    def _check(self, trials: Sequence[Trial]) -> None:
        if self.judged and self.team.verifier is None:
            raise InputError("biographies need a judge; name an agent or a model as the config's verifier")
        check_examples({trial.example.task.id: trial.example for trial in trials}.values())

    def _resume(self, trials: Sequence[Trial]) -> None:
        self._replies = {row["id"]: row["reply"] for row in resume_rows(self.folder / "replies.jsonl", "id")}
        self._rows = {row["id"]: row for row in resume_rows(self.folder / "trials.jsonl", "id")}
        wanted = set(map(self._id, trials))
        latest = {row["team"]: row for id, row in self._rows.items() if id in wanted}
        self._logs = {
            mix: {
                method.name: MemoryLog(_memory_in(latest.get(mix, {}), method.name))
                for method in self.methods
            }
            for mix in {str(trial.mix) for trial in trials}
        }

    def _id(self, trial: Trial) -> str:
        team = {seat: _described(self.agents[seat]) for seat in trial.mix.seats}
        judge = self.team.verifier and _described(self.team.verifier.agent)
        names = [method.name for method in self.methods]
        return digest(
            asdict(trial.example.task), trial.example.truth, team, trial.seed, self.rounds, names, judge
        )

    async def _run(self, trial: Trial) -> None:
        if trial.seed not in self._members:
            self._members[trial.seed] = seat_members(self.agents, trial.seed)
        members = {seat: self._members[trial.seed][seat] for seat in trial.mix.seats}
        base = replace(
            self.team.caller(trial.example.task, self.team.config.options), members=members, bids={}
        )
        await base.prepare()
        errors: list[CallError] = []
        callers: list[Caller] = []

        def convene() -> Caller:
            callers.append(
                _CachedCaller(
                    members,
                    base.verifier,
                    timeout=base.timeout,
                    task_id=base.task_id,
                    budgets=base.budgets,
                    study=self,
                    errors=errors,
                )
            )
            return callers[-1]

        logs = self._logs[str(trial.mix)]
        judge = base.verifier if self.judged else None
        try:
            row, records = await run_trial(trial, convene, self.rounds, self.methods, logs, judge)
        except CallError:  # the judge's, which is among `errors`
            row, records = {}, {}
        if refusals := [refusal for caller in callers for refusal in caller.refusals.values()]:
            raise refusals[0]
        if errors:
            self.problems.append(f"task {trial.example.task.id}: {errors[0]}")
            if len(self.problems) >= _MOST_PROBLEMS and not self._rows:
                raise WeighinError(f"no trial can finish ({self.problems[-1]})")
            return
        states, habits = {}, {}
        for method in self.methods:
            await logs[method.name].commit(method, records[method.name], None)
            memory = logs[method.name].memory(method)
            states[method.name] = memory.state
            habits[method.name] = {seat: asdict(each.habit) for seat, each in memory.activity.items()}
        labels: Row = {
            "id": self._id(trial),
            "task": trial.example.task.id,
            "team": str(trial.mix),
            "seed": trial.seed,
        }
        row = labels | row | {"states": states, "habits": habits}
        self._rows[row["id"]] = row
        append_rows(self.folder / "trials.jsonl", [row])

    def recall(self, id: str) -> Reply | None:
        return reply_from(self._replies[id]) if id in self._replies else None

    def remember(self, id: str, reply: Reply) -> None:
        self.spent += reply.usage
        self._replies[id] = asdict(reply)
        append_rows(self.folder / "replies.jsonl", [{"id": id, "reply": self._replies[id]}])


@dataclass(kw_only=True)
class _CachedCaller(Caller):
    """A call that was made before is not made again, but still counts towards what a method needs."""

    study: Study
    errors: list[CallError]

    async def call(self, member: Member, messages: Any, purpose: str, **settings: Any) -> Reply:
        id = digest(_described(member.agent), list(messages), settings)
        if reply := self.study.recall(id):
            self.count(member.name, reply.usage, purpose)
            return reply
        try:
            reply = await super().call(member, messages, purpose, **settings)
        except CallError as error:
            self.errors.append(error)
            raise
        self.study.remember(id, reply)
        return reply


def _memory_in(row: Row, method: str) -> Memory:
    """What a method had learned by the end of a trial."""
    habits = row.get("habits", {}).get(method, {})
    activity = {seat: Activity(habit=Habit(**habit)) for seat, habit in habits.items()}
    return Memory(row.get("states", {}).get(method, {}), activity)


def _described(agent: Agent) -> list[Any]:
    """Whatever shapes an agent's replies."""
    model = agent.model if isinstance(agent.model, str) else getattr(agent.model, "__name__", agent.name)
    return [model, agent.base_url, agent.system, agent.temperature, agent.max_tokens, agent.settings]
