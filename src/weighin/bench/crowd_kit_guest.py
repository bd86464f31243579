"""The script that runs in crowd-kit's Python, which need not have weighin. JSON in, JSON out."""

import json
import sys
import time
from typing import Any

import pandas
from crowdkit import aggregation


def decide(aggregator: str, tasks: list[dict[str, int]]) -> tuple[list[Any], float]:
    """Each task's label with its probability, and the CPU seconds of the fit alone."""
    rows = [(task, agent, label) for task, labels in enumerate(tasks) for agent, label in labels.items()]
    frame = pandas.DataFrame(rows, columns=["task", "worker", "label"])
    start = time.process_time()
    chances = getattr(aggregation, aggregator)().fit_predict_proba(frame)
    seconds = time.process_time() - start
    chances = chances.fillna(0.0)
    labels, tops = chances.idxmax(axis=1), chances.max(axis=1)
    return [(int(labels.get(task, -1)), float(tops.get(task, 0.0))) for task in range(len(tasks))], seconds


if __name__ == "__main__":
    request = json.load(sys.stdin)
    decided = [decide(request["aggregator"], stream) for stream in request["streams"]]
    reply = {"streams": [each for each, _ in decided], "seconds": sum(seconds for _, seconds in decided)}
    json.dump(reply, sys.stdout)
