"""Rows a second of `weighin decide` in each format, on ten recorded raw replies a row.

python -m benchmarks.speed.formats DATA

A recording of fewer than ten models has some of them twice. Start-up is included.
"""

import sys
import tempfile
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed.measure import WEIGHIN, measure, write_rows
from weighin.bench.datasets.labelled import find_recording
from weighin.core import seeded
from weighin.providers.recording import find_rows, read_rows

AGENTS = 10
SCHEMA = {"type": "object", "properties": {"answer": {"type": ["string", "number"]}}, "required": ["answer"]}
CASES = [
    ("choice", "mmlu-pro"),
    ("math", "gsm8k"),
    ("math", "math-l5"),
    ("literal", "cruxeval"),
    ("json", "gsm8k"),
    ("labels", "goemotions"),
    ("text", "peer-triviaqa"),
    ("text", "peer-vicuna80"),
    ("code", "humaneval-2025"),
]


def rows_of(folder, format):
    replies = defaultdict(dict)
    for row in read_rows(find_rows(folder, "responses"), "task", "model", "text"):
        replies[row["task"]][row["model"]] = row["text"]
    tasks = list(read_rows(find_rows(folder, "tasks"), "id", "prompt"))
    labels = sorted({label for task in tasks for label in task["gold"]}) if format == "labels" else None
    for task in tasks:
        given = replies[task["id"]]
        seated = islice(cycle(sorted(given, key=lambda model: seeded(model).random())), AGENTS)
        yield {
            "prompt": task["prompt"],
            "format": format,
            "choices": labels or task.get("choices"),
            "schema": SCHEMA if format == "json" else None,
            "answers": {f"agent-{seat}": given[model] for seat, model in enumerate(seated)},
        }


def main(data):
    print(f"{'format':9}{'recording':16}{'rows':>6}{'KB a row':>10}{'rows a second':>15}")
    for format, name in CASES:
        rows = list(rows_of(find_recording(name, data), format))
        with tempfile.TemporaryDirectory() as folder:
            source = write_rows(Path(folder) / "rows.jsonl", rows)
            size = source.stat().st_size / len(rows) / 1000
            seconds = measure([*WEIGHIN, "decide", source, "--json"], cwd=folder).seconds
        print(f"{format:9}{name:16}{len(rows):6}{size:10.1f}{len(rows) / seconds:15.1f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
