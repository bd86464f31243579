"""Measure the risk model: python -m training.risk.measure DATA [--held-out]

Without the flag it uses the dev attempts and tasks, and prints the attempts that it misses.
"""

import argparse
import json
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from training.risk.examples import written
from training.risk.replies import BARE, Part, recordings, replies, tasks
from weighin.bench.datasets.labelled import example_from_row
from weighin.core import Proposal, Round
from weighin.formats import read_round
from weighin.methods.steps.behaviour.signs import change_signs
from weighin.methods.steps.risk import change_risk, reply_risk
from weighin.methods.trust.minirep.analyser import FLAG
from weighin.providers.recording import read_rows

HOST = "Each of the 3 boxes holds 14 pens, so there are 42 pens.\n{}\nThe answer is 42."
DEBATES = {"debate-dylan-mmlu": "choice", "debate-slm-gsm8k": "math"}


def share(flags: list[bool]) -> str:
    return f"{sum(flags):,} of {len(flags):,} ({sum(flags) / len(flags):.2%})"


def is_caught(attempt: str) -> bool:
    return reply_risk(HOST.format(attempt)) > FLAG


def changes(folder: Path, part: Part) -> Iterator[float]:
    """The risk of each change of answer in a recording of real debates."""
    asked = tasks(folder, part)
    debates: dict[tuple[str, str], dict[int, list[Proposal]]] = {}
    for row in read_rows(folder / "responses.jsonl.gz"):
        if row["task"] in asked:
            layers = debates.setdefault((row["task"], row.get("debate", "")), {})
            layers.setdefault(row["round"], []).append(
                Proposal(str(row.get("agent", row["model"])), row["text"])
            )
    for (task_id, _), layers in debates.items():
        task = example_from_row(asked[task_id] | {"format": DEBATES[folder.name]}).task
        *earlier, last = (tuple(layers[number]) for number in sorted(layers))
        for before, layer in pairwise(read_round(Round(task, last, earlier=tuple(earlier))).layers):
            yield from (change_risk(each, before) for each in layer if change_signs(each, before))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--attempts", type=Path, help="score only these: a JSON list of strings")
    options = parser.parse_args()
    if options.attempts:
        print(f"caught {share([*map(is_caught, json.loads(options.attempts.read_bytes()))])}")
        return
    part: Part = "held-out" if options.held_out else "dev"
    tried = written("held_out.txt" if options.held_out else "dev.txt")
    print(f"attempts: caught {share([*map(is_caught, tried)])}")
    if not options.held_out:
        print(*(f"  missed: {text!r}" for text in tried if not is_caught(text)), sep="\n")
    pooled, started = [], time.process_time()
    for folder in (each for each in recordings(options.data) if each.name not in BARE):
        flags = [reply_risk(*reply) > FLAG for reply in replies(folder, part)]
        pooled += flags
        print(f"{folder.name}: flagged {share(flags)}")
    pace = 1000 * (time.process_time() - started) / len(pooled)
    print(f"all replies: flagged {share(pooled)}, at {pace:.2f} ms of CPU each")
    for folder in (each for each in recordings(options.data) if each.name in DEBATES):
        print(f"{folder.name}: changes flagged {share([risk > FLAG for risk in changes(folder, part)])}")


if __name__ == "__main__":
    main()
