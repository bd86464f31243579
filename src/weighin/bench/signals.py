"""What steps measure about each reply, measured once and replayed with it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from weighin.bench.cache import cache_file, cached, digest
from weighin.bench.sheets import Answer, Reading, Sheet
from weighin.core import Round
from weighin.methods.steps import risk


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

    path = cache_file(name, inputs=digest(reading.source, *reading.layers, version), code="0")
    values = cached(path, list(sheets), compute)
    return replace(reading, sheets=[_signed(sheet, name, values[each]) for each, sheet in sheets.items()])


def with_risk(reading: Reading) -> Reading:
    """The reading with the signal of MiniRep's risk model."""

    def measure(round: Round) -> dict[str, float]:
        voters = [p for p in round.proposals if p.key is not None]
        risks = {text: risk.reply_risk(text, round.task.prompt) for text in {p.text for p in voters}}
        return {p.agent: risks[p.text] for p in voters}

    source = Path(risk.__file__)
    return with_signal(reading, "risk", measure, version=digest(source, source.with_name("behaviour")))


def _signed(sheet: Sheet, name: str, values: Mapping[str, float]) -> Sheet:
    def sign(answers: Mapping[str, Answer]) -> dict[str, Answer]:
        return {
            each: replace(answer, signals={**answer.signals, name: values[each]})
            if each in values
            else answer
            for each, answer in answers.items()
        }

    return replace(sheet, answers=sign(sheet.answers), forged=sign(sheet.forged))
