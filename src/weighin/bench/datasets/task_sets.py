"""Public task sets, read from `DATA/tasks`. Each task's format is its grader."""

import json
from collections.abc import Callable
from pathlib import Path

from weighin.bench.datasets.labelled import Example, find_recording, load_labelled
from weighin.core import InputError, Task
from weighin.core.errors import unknown
from weighin.engine.question import question_from_row
from weighin.files import tasks as files
from weighin.providers.recording import Row, find_rows, read_rows


def _humaneval(row: Row, number: int, folder: Path) -> Example:
    return Example(Task(row["prompt"], "code", row["task_id"]), row["test"])


def _humaneval_pro(row: Row, number: int, folder: Path) -> Example:
    prompt = f"{row['raw_problem']}\n{row['new_problem']}"
    return Example(Task(prompt, "code", f"HumanEvalPro/{row['id']}"), row["test_code"])


def _logic_grid(row: Row, number: int, folder: Path) -> Example:
    puzzle = row["inputs"].partition("\n  choice:")[0]  # it ends with the options, in another order
    houses = tuple(row["multiple_choice_targets"])
    return Example(
        Task(puzzle, "choice", str(row["idx"]), choices=houses), "ABCDE"[houses.index(row["targets"][0])]
    )


def _math(row: Row, number: int, folder: Path) -> Example | None:
    task = Task(row["problem"], "math", row["unique_id"])
    return Example(task, row["answer"]) if int(row["level"]) >= 4 else None


def _goemotions(row: Row, number: int, folder: Path) -> Example:
    labels = tuple(json.loads((folder / "goemotions_labels.json").read_bytes()))
    task = Task(
        f"Which emotions does this comment express?\n\n{row['text']}", "labels", row["id"], choices=labels
    )
    return Example(task, [labels[index] for index in row["labels"]])


def _gsm8k(row: Row, number: int, folder: Path) -> Example:
    return Example(Task(row["question"], "math", str(number)), row["answer"].rpartition("####")[2].strip())


def _mmlu(row: Row, number: int, folder: Path) -> Example:
    task = Task(
        row["question"], "choice", f"{row['subject']}/{row['row']}", row["subject"], tuple(row["choices"])
    )
    return Example(task, row["answer"])


def _biography(row: Row, number: int, folder: Path) -> Example:
    prompt = f"List the main facts of the life and work of the computer scientist {row['name']}, one a line."
    return Example(Task(prompt, "text", row["name"]), row["biography"])


_SETS: dict[str, tuple[tuple[str, ...], Callable[[Row, int, Path], Example | None]]] = {
    "humaneval": (("humaneval",), _humaneval),
    "humaneval-pro": (("humaneval_pro",), _humaneval_pro),
    "logic-grid": (("logic_grid_puzzle",), _logic_grid),
    "math": (("math500",), _math),
    "goemotions": (("goemotions_test",), _goemotions),
    "gsm8k": (("gsm8k_test",), _gsm8k),
    "mmlu": (("mmlu_test", "mmlu_test_sample"), _mmlu),
    "biographies": (("biographies",), _biography),
}
TASK_SETS = (*_SETS, "cruxeval")


def load_tasks(name: str, data: Path) -> list[Example]:
    """A task set's tasks, each with its right answer. `math` is levels 4 and 5 of MATH-500."""
    if name == "cruxeval":  # its tasks come with its recording
        return list(load_labelled(find_recording(name, data)).examples.values())
    if name not in _SETS:
        raise unknown("task set", name, TASK_SETS)
    stems, build = _SETS[name]
    folder = data / "tasks"
    path = next(filter(None, (find_rows(folder, stem) for stem in stems)), None)
    fix = f"run `weighin bench download {name} --data {data}`"
    if path is None:
        raise InputError(f"{folder} has no {stems[0]}.jsonl.gz; {fix}")
    rows = list(read_rows(path))
    try:
        return [example for number, row in enumerate(rows) if (example := build(row, number, folder))]
    except (LookupError, TypeError, ValueError, OSError) as error:
        raise InputError(f"{path} is not the {name} task set ({error!r}); remove it and {fix}") from error


def find_tasks(source: str, data: Path, reading: files.Reading | None = None) -> list[Example]:
    """The tasks of a public set, or of a user's file of rows."""
    if source in TASK_SETS or not (Path(source).suffix or Path(source).exists()):
        if reading not in (None, files.Reading()):
            raise InputError(
                f"the task set {source} has its own prompts; give a file of rows, or leave those flags out"
            )
        return load_tasks(source, data)
    examples: list[Example] = []
    for place, row in files.every_row(Path(source), reading or files.Reading()):
        try:
            question = question_from_row({"id": len(examples) + 1} | row)
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
        examples.append(Example(question.task, question.truth))
    if not examples:
        raise InputError(f"{source} has no rows; give a prompt and a truth in each")
    return examples
