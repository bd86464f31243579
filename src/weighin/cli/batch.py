"""What `run` and `decide` share: a file in, and decisions out."""

import asyncio
import json
import select
import sys
from collections.abc import AsyncGenerator, Iterator
from contextlib import ExitStack, aclosing, closing, suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from typer import Exit

from weighin.alerts import with_alerts
from weighin.audit.final import final_answer
from weighin.batch.jobs import Job, Outcome, placed
from weighin.batch.runner import run_jobs
from weighin.batch.summary import Summary
from weighin.cli.overwriting import refuse_to_overwrite_truths
from weighin.cli.progress import Progress
from weighin.cli.show import brief_line, describe_usage, show_decision, summary_lines
from weighin.cli.terminal import complain, counted, notice, one_line, safe
from weighin.config import Config
from weighin.core import Decision, InputError, Round
from weighin.core.record import Record, TeamAnswer
from weighin.core.round import causes_of
from weighin.engine.grading import feedback_from_truth
from weighin.engine.question import question_from_row
from weighin.files.columns import candidate_columns, listed, plain
from weighin.files.images import ImageFilter
from weighin.files.results import ResultFile, json_row
from weighin.files.source import FileError, NotARow, located
from weighin.files.tasks import FileRow, Layout, Reading, read_rows
from weighin.orchestrator import Orchestrator
from weighin.runtime.sandbox import unconfined


@dataclass
class FileBatch:
    config: Config
    file: Path
    reading: Reading
    name: str
    limit: int | None
    output: Path | None
    as_json: bool
    verbose: bool
    fill_in: bool = False
    problems: int = 0

    def run(self, concurrency: int, cluster: str | None = None) -> None:
        summary = Summary()
        with ExitStack() as stack:
            results = (
                stack.enter_context(closing(ResultFile(self.output, self.file))) if self.output else None
            )
            team = stack.enter_context(closing(with_alerts(Orchestrator(self.config))))
            if self.output and self.config.store and self.reading.truth_column is None:
                refuse_to_overwrite_truths(team, self.output)
            stack.enter_context(unconfined(self.config.unconfined_code))
            try:
                with Progress(self._count_rows) as progress:
                    outcomes = self._outcomes(team, concurrency, cluster)
                    asyncio.run(self._report(outcomes, results, summary, progress))
                if summary.rows:
                    summary.bring_up_to_date(method := self.config.options.tuned_method, team.memory(method))
            except KeyboardInterrupt:
                complain(f"interrupted{'; run the same command to resume' if self.config.store else ''}")
                raise Exit(130) from None
            finally:
                for line in summary_lines(summary):
                    notice(line)
        if self.problems:
            raise Exit(1)
        if not summary.rows:
            raise InputError(f"{located(self.file)}: there are no rows; add one, with a prompt")

    def estimate(self) -> None:
        from weighin.batch.dry_run import estimate
        from weighin.store.database import missing_file

        if self.fill_in:
            raise InputError("--dry-run cannot tell what --fill-in would cost; bound that with --budget")
        config = self.config.but(store="sqlite://") if missing_file(self.config.store or "") else self.config
        if self.output:
            ResultFile(self.output, self.file)  # which checks its name, and writes nothing
        with closing(Orchestrator(config)) as team, unconfined(config.unconfined_code):
            found = asyncio.run(
                estimate(team, filter(self._is_good, placed(self._jobs(team), config, self.name)))
            )
        if self.as_json:
            print(json.dumps(asdict(found)))
        else:
            for message in found.messages:
                images = f", with {counted(len(message.images), 'image')}" if message.images else ""
                print(safe(f"── {message.role}{images}\n{message.text}"))
            if found.messages:
                print("── That is the first row's prompt.\n")
            print(f"{counted(found.rows, 'row')} to ask, {found.finished:,} finished. Nothing was called.")
            print(f"The team is {', '.join(map(safe, team.members))}.")
            print(f"If the agents always agree: {describe_usage(found.agreeing)}")
            print(f"If they never do: {describe_usage(found.disagreeing)}")
            print("Replies are taken to be as long as each agent's have been; a new agent's, 300 tokens.")
        if found.unpriced:
            notice(f"No price is known for {', '.join(found.unpriced)}; set `price` in the config.")
        for warning in found.warnings:
            notice(f"A real run would stop: {warning}.")
        if self.problems:
            raise Exit(1)
        if not found.rows + found.finished:
            raise InputError(f"{located(self.file)}: there are no rows; add one, with a prompt")

    def _outcomes(self, team: Orchestrator, concurrency: int, cluster: str | None) -> AsyncGenerator[Outcome]:
        jobs = placed(
            self._jobs(team), self.config, self.name, str(self.file.resolve()), fill_in=self.fill_in
        )
        if cluster:
            from weighin.batch.cluster import run_on_cluster

            return run_on_cluster(team, jobs, concurrency, cluster)
        # A pipe may wait for each result before it sends the next row.
        return run_jobs(team, jobs, concurrency, read_ahead=64 if self.file.is_file() else 1)

    def _jobs(self, team: Orchestrator) -> Iterator[Job]:
        announced, to_ask = False, ImageFilter(team.members.values(), Path())
        try:
            for source in islice(read_rows(self.file, self.reading), self.limit):
                if source.layout and not announced:
                    announced = True
                    _announce(source.layout, self.reading.answered)
                if isinstance(source.row, NotARow):
                    notice(f"{located(self.file, source.line)}: {source.row}")
                else:
                    yield self._job(source, to_ask)
        except FileError as error:
            yield Job(error, FileRow(error.line or 0, error))

    def _job(self, source: FileRow, to_ask: ImageFilter) -> Job:
        if isinstance(source.row, InputError):
            return Job(source.row, source)
        # These two stay the user's own columns as well, so they are taken here.
        unused = {
            name: value
            for name, value in source.cells.items()
            if source.layout and name not in source.layout.agents
        }
        about = {plain(name): value for name, value in unused.items() if plain(name) in ("user", "metadata")}
        try:
            question = question_from_row(to_ask(about | source.row), answered=self.reading.answered)
        except InputError as error:
            return Job(error, source)
        assert source.layout
        truth = source.layout.fields.get("truth")
        subject = {name: value for name, value in source.cells.items() if name != truth}
        return Job(question, source, source.cells, subject if self.reading.template else None)

    def _count_rows(self) -> int | None:
        with suppress(FileError):
            if self.file.is_file():
                return sum(1 for _ in islice(read_rows(self.file, self.reading), self.limit))
        return None

    async def _report(
        self,
        outcomes: AsyncGenerator[Outcome],
        results: ResultFile | None,
        summary: Summary,
        progress: Progress,
    ) -> None:
        async with aclosing(outcomes):
            async for outcome in outcomes:
                source, record = outcome.job.source, outcome.result
                if isinstance(record, InputError):
                    self._problem(source, str(record))
                else:
                    await _room_on_stdout()
                    self._write(source, record, decision := record.decision, outcome.settling, results)
                    summary.add(record, decision, outcome.settling, resumed=outcome.resumed)
                    self._check(source, record)
                progress.advance(summary.usage.cost, quick=outcome.resumed)

    def _write(
        self,
        source: FileRow,
        record: Record,
        decision: Decision,
        settling: Record,
        results: ResultFile | None,
    ) -> None:
        assert source.layout
        final, whose = final_answer(settling)
        outcome = {"final": final, "source": whose}
        if results:
            results.write(record, source.cells, outcome, ragged=source.layout.typed)
        if self.as_json:
            used = source.layout.used
            cells = {name: value for name, value in source.cells.items() if name not in used}
            print(json.dumps(json_row(decision, cells, outcome)))
        elif self.verbose:
            print(f"── {one_line(record.round.task.prompt)}")
            show_decision(record, with_basis=False)  # the summary says it once
            print()
        elif not results:
            is_corrected = (
                settling.feedback and settling.feedback.given_by == "person" and final != decision.answer
            )
            print(
                brief_line(record) + (f"  corrected to {one_line(final, 60) or '-'}" if is_corrected else "")
            )
        sys.stdout.flush()

    def _check(self, source: FileRow, record: Record) -> None:
        round = record.round
        if round.nobody_replied and round.proposals and not self.reading.answered:
            causes = causes_of(round.proposals)
            self._problem(source, f"every agent failed ({causes}); run the same command to ask it again")
        if record.truth_problem and record.feedback is None:
            self._problem(source, f"truth not used: {record.truth_problem}")

    def _is_good(self, job: Job) -> bool:
        if isinstance(job.question, InputError):
            self._problem(job.source, str(job.question))
            return False
        if (truth := job.question.truth) is not None:
            try:
                feedback_from_truth(Round(job.question.task), TeamAnswer(), truth)
            except InputError as error:
                self._problem(job.source, f"truth would not be used: {error}")
        return True

    def _problem(self, source: FileRow, message: str) -> None:
        self.problems += 1
        complain(f"{located(self.file, source.line)}: {message}")


async def _room_on_stdout() -> None:
    """Writing to a full pipe would freeze the calls in flight, and any run that waits for their rows."""
    with suppress(OSError, ValueError):  # not everything can be polled
        while not select.select([], [sys.stdout], [], 0)[1]:
            await asyncio.sleep(0.005)


def _announce(layout: Layout, answered: bool) -> None:
    """Say which columns were taken for what, wherever that was a guess."""
    guesses = [f"{field} from {name!r}" for field, name in layout.fields.items() if name.lower() != field]
    guesses += [f"choices from {', '.join(layout.options)}"] if layout.options else []
    guesses += [f"candidates from {', '.join(layout.candidates)}"] if layout.candidates else []
    guesses += [f"answers from {', '.join(layout.agents)}"] if layout.agents else []
    if guesses:
        notice(f"Reading {'; '.join(guesses)}.")
    if layout.unread and answered:
        notice(f"Not taken for agents: {listed(layout.unread)}. --agent names them yourself.")
    elif layout.unread:
        is_pair = "candidates" in map(plain, layout.unread) or candidate_columns(layout.unread)
        fix = "To compare a pair, add --format pair" if is_pair else "A column in braces in --prompt is sent"
        notice(f"The models will not see {listed(layout.unread)}. {fix}.")
