"""Rows a second of `weighin decide` in each format, on ten recorded raw replies a row.

python -m benchmarks.speed.formats DATA

A recording of fewer than ten models has some of them twice. Start-up is included.
"""

import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed.measure import WEIGHIN, measure, write_rows
from weighin.bench.recording import find_recording, load_recording
from weighin.core import seeded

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


def rows_of(recording, format):
    models = sorted(recording.groups)
    seeded(recording.name).shuffle(models)
    for id, item in recording.items.items():
        replies = recording.responses[id]
        seated = islice(cycle([model for model in models if model in replies]), AGENTS)
        yield {
            "prompt": item.task.prompt,
            "format": format,
            "choices": item.task.choices,
            "schema": SCHEMA if format == "json" else None,
            "answers": {f"agent-{seat}": replies[model].text for seat, model in enumerate(seated)},
        }


def main(data):
    print(f"{'format':9}{'recording':16}{'rows':>6}{'KB a row':>10}{'auto':>8}{'majority':>10}")
    for format, name in CASES:
        rows = list(rows_of(load_recording(find_recording(name, data)), format))
        with tempfile.TemporaryDirectory() as folder:
            source = write_rows(Path(folder) / "rows.jsonl", rows)
            size = source.stat().st_size / len(rows) / 1000
            auto, majority = (
                len(rows) / measure([*WEIGHIN, "decide", source, "--json", "--method", m], cwd=folder).seconds
                for m in ("auto", "majority")
            )
        print(f"{format:9}{name:16}{len(rows):6}{size:10.1f}{auto:8.1f}{majority:10.1f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
