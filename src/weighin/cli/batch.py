"""What `run` and `decide` share: a file in, and decisions out."""

import asyncio
import json
import sys
from collections.abc import AsyncGenerator, Iterator
from contextlib import ExitStack, aclosing, closing, suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from typer import Exit

from weighin.batch.runner import Job, Outcome, fingerprinted, run_jobs
from weighin.batch.summary import Summary
from weighin.cli.progress import Progress
from weighin.cli.show import brief_line, describe_usage, show_decision, summary_lines
from weighin.cli.terminal import complain, counted, notice, one_line
from weighin.config import Config
from weighin.core import InputError
from weighin.engine.question import question_from_row
from weighin.files.results import ResultFile, json_line
from weighin.files.source import FileError, located
from weighin.files.tasks import FileRow, Layout, Reading, read_rows
from weighin.orchestrator import TRUTH_NOT_USED, Orchestrator
from weighin.runtime.sandbox import unconfined
from weighin.store.record import Record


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
    problems: int = 0

    def run(self, concurrency: int, cluster: str | None = None) -> None:
        summary = Summary()
        with ExitStack() as stack:
            results = (
                stack.enter_context(closing(ResultFile(self.output, self.file))) if self.output else None
            )
            team = stack.enter_context(closing(Orchestrator(self.config)))
            stack.enter_context(unconfined(self.config.unconfined_code))
            try:
                with Progress(self._count_rows) as progress:
                    outcomes = self._outcomes(team, concurrency, cluster)
                    asyncio.run(self._report(outcomes, results, summary, progress))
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
        from weighin.batch.estimate import estimate
        from weighin.store.database import missing_file

        config = self.config.but(store="sqlite://") if missing_file(self.config.store or "") else self.config
        with closing(Orchestrator(config)) as team:
            found = asyncio.run(
                estimate(team, fingerprinted(filter(self._is_good, self._jobs()), team, self.name))
            )
        if self.as_json:
            print(json.dumps(asdict(found)))
        else:
            print(f"{counted(found.rows, 'row')} to ask, {found.finished:,} finished. Nothing was called.")
            print(f"If the agents always agree: {describe_usage(found.agreeing)}")
            print(f"If they never do: {describe_usage(found.disagreeing)}")
            print("Replies are taken to be 300 tokens long, or max_tokens. Reasoning models write far more.")
        if found.unpriced:
            notice(f"No price is known for {', '.join(found.unpriced)}; set `price` in the config.")
        if self.problems:
            raise Exit(1)

    def _outcomes(self, team: Orchestrator, concurrency: int, cluster: str | None) -> AsyncGenerator[Outcome]:
        jobs = fingerprinted(self._jobs(), team, self.name)
        if cluster:
            from weighin.batch.cluster import run_on_cluster

            return run_on_cluster(team, jobs, concurrency, cluster)
        # A pipe may wait for each result before it sends the next row.
        return run_jobs(team, jobs, concurrency, read_ahead=64 if self.file.is_file() else 1)

    def _jobs(self) -> Iterator[Job]:
        announced = False
        try:
            for source in islice(read_rows(self.file, self.reading), self.limit):
                if source.layout and not announced:
                    announced = True
                    _announce(source.layout)
                yield self._job(source)
        except FileError as error:
            yield Job(error, FileRow(error.line or 0, error))

    def _job(self, source: FileRow) -> Job:
        if isinstance(source.row, InputError):
            return Job(source.row, source)
        try:
            return Job(question_from_row(source.row, answered=self.reading.answered), source)
        except InputError as error:
            return Job(error, source)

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
                    self._write(source, record, results)
                    summary.add(record, resumed=outcome.resumed)
                    self._check(source, record)
                progress.advance(summary.usage.cost, quick=outcome.resumed)

    def _write(self, source: FileRow, record: Record, results: ResultFile | None) -> None:
        assert source.layout
        if results:
            results.write(record, source.cells, ragged=source.layout.typed)
        if self.as_json:
            used = source.layout.used
            print(
                json_line(record.decision, {name: v for name, v in source.cells.items() if name not in used})
            )
        elif self.verbose:
            print(f"── {one_line(record.round.task.prompt)}")
            show_decision(record)
            print()
        elif not results:
            print(brief_line(record))
        sys.stdout.flush()

    def _check(self, source: FileRow, record: Record) -> None:
        decision = record.decision
        if record.round.nobody_replied and decision.agents and not self.reading.answered:
            causes = "; ".join(f"{vote.name}: {vote.error}" for vote in decision.agents)
            self._problem(source, f"every agent failed ({causes}); run the same command to ask it again")
        for note in decision.notes:
            if note.startswith(TRUTH_NOT_USED) and record.feedback is None:
                self._problem(source, note)

    def _is_good(self, job: Job) -> bool:
        if isinstance(job.question, InputError):
            self._problem(job.source, str(job.question))
        return not isinstance(job.question, InputError)

    def _problem(self, source: FileRow, message: str) -> None:
        self.problems += 1
        complain(f"{located(self.file, source.line)}: {message}")


def _announce(layout: Layout) -> None:
    """Say which columns were taken for what, wherever that was a guess."""
    guesses = [f"{field} from {name!r}" for field, name in layout.fields.items() if name.lower() != field]
    guesses += [f"choices from {', '.join(layout.options)}"] if layout.options else []
    guesses += [f"answers from {', '.join(layout.agents)}"] if layout.agents else []
    if guesses:
        notice(f"Reading {'; '.join(guesses)}.")
