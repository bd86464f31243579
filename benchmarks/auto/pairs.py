"""judge-pairs as a two-option `choice` task, from the verdicts given in the task's own order."""

from dataclasses import replace

from benchmarks.auto.setting import Setting
from benchmarks.auto.simulated import lettered
from weighin.bench.datasets.graded import Dataset, GradedReply, GradedTask
from weighin.bench.datasets.labelled import load_labelled
from weighin.core import Task
from weighin.providers.recording import find_rows, read_rows

PAIRS = "judge-pairs"
_OPTIONS = ("The first output is better", "The second output is better")


def load_pairs(setting: Setting) -> Dataset:
    """Its subjects say how each pair was made to fool judges, which no user knows, so they are dropped."""
    folder = setting.folder(PAIRS)
    recording, responses = load_labelled(folder), find_rows(folder, "responses")
    assert responses is not None
    answers: dict[str, dict[str, GradedReply]] = {each: {} for each in recording.ids(setting.split)}
    for row in read_rows(responses, "task", "model", "swapped", "winner"):
        task, model, winner = row["task"], row["model"], row["winner"]
        if task in answers and not row["swapped"]:
            reply = lettered(winner, recording.examples[task].truth) if winner else GradedReply(model, "")
            answers[task][model] = replace(reply, model=model)
    tasks = []
    for id, said in answers.items():
        example = recording.examples[id]
        tasks.append(
            GradedTask(Task(example.task.prompt, "choice", id, choices=_OPTIONS), example.truth, said)
        )
    return Dataset(PAIRS, recording.fingerprint, tasks, recording.groups)
