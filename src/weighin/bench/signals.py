"""What steps measure about each reply, measured once and replayed with it."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from weighin.bench.cache import cache_file, cached, digest
from weighin.bench.sheets import Answer, Reading, Sheet
from weighin.core import Round


def with_signal(
    reading: Reading, name: str, measure: Callable[[Round], Mapping[str, float]], *, version: str
) -> Reading:
    """The reading with `signals[name]` on its replies, forged ones too.

    `measure` sees one round of all a task's replies, and must judge each on its own. Its results are
    cached until `version` changes.
    """
    sheets = {sheet.task.id: sheet for sheet in reading.sheets}

    def compute(task_id: str) -> Mapping[str, float]:
        sheet = sheets[task_id]
        replies = {**sheet.answers, **sheet.forged}
        return measure(Round(sheet.task, tuple(answer.proposal(each) for each, answer in replies.items())))

    path = cache_file(name, inputs=reading.fingerprint, code=digest(version))
    values = cached(path, list(sheets), compute)
    return replace(reading, sheets=[_signed(sheet, name, values[each]) for each, sheet in sheets.items()])


def _signed(sheet: Sheet, name: str, values: Mapping[str, float]) -> Sheet:
    def sign(answers: Mapping[str, Answer]) -> dict[str, Answer]:
        return {
            each: replace(answer, signals={**answer.signals, name: values[each]})
            if each in values
            else answer
            for each, answer in answers.items()
        }

    return replace(sheet, answers=sign(sheet.answers), forged=sign(sheet.forged))
