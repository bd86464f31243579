"""How many recorded replies are read, and whether they are read rightly.

Usage: python benchmarks/reading.py DATA [RECORDING ...] [--tasks N] [--unread N]
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from weighin.core import Proposal, Round, Task
from weighin.formats import grade_round, read_round

FORMATS = {
    "math-l5": "math",
    "gsm8k": "math",
    "cruxeval": "literal",
    "mmlu-pro": "choice",
    "peer-gsm8k": "math",
    "peer-math": "math",
    "logic-grid-spp": "choice",
    "debate-dylan-mmlu": "choice",
    "goemotions": "labels",
}

# These share no code with the readers, and never look at what was read.
STATES_AN_ANSWER = re.compile(r'(?:answer["*]*\s*(?::|is\b)[\s:"]*|\\boxed\{)(?=([^\s:"}].{0,80}))', re.I)
DECLINES = re.compile(
    r"\b(?:not|cannot|can't|none|unable|insufficient|unknown|indeterminate|n/a)\b|___", re.I
)
NAMES_SEVERAL = re.compile(r"\(?[A-J]\)?(?:,| and| or) ?(?:and )?\(?[A-J]\b")


@dataclass
class Tally:
    replies: Counter = field(default_factory=Counter)  # by model, as are the next two
    right: Counter = field(default_factory=Counter)
    right_upstream: Counter = field(default_factory=Counter)
    read: int = 0
    marked: int = 0  # replies with "answer is", "answer:" or a box, and something after it
    marked_and_read: int = 0
    stating: int = 0  # of those, the ones that neither decline nor name several options
    unread: list = field(default_factory=list)  # of the last

    @property
    def share_read(self):
        return 1 - len(self.unread) / self.stating if self.stating else None

    @property
    def leads(self):
        """Each model's accuracy as read here, less its accuracy by the upstream verdicts, in points."""
        return [100 * (self.right[m] - right) / self.replies[m] for m, right in self.right_upstream.items()]


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def graded_replies(data, name, limit=None):
    """Each recorded reply as (task row, reply row, proposal, grade)."""
    folder = data / "recordings" / name
    tasks = list(rows(folder / "tasks.jsonl.gz"))[:limit]
    replies = defaultdict(list)
    for reply in rows(folder / "responses.jsonl.gz"):
        replies[reply["task"]].append(reply)
    labels = json.loads((data / "tasks/goemotions_labels.json").read_text()) if name == "goemotions" else ()
    for row in tasks:
        task = Task(row["prompt"], FORMATS[name], choices=tuple(row.get("choices", labels)))
        recorded = replies[row["id"]]
        round = read_round(Round(task, tuple(Proposal(r["model"], r["text"] or "") for r in recorded)))
        grades = grade_round(round, row["gold"]).grades
        for reply, proposal in zip(recorded, round.proposals, strict=True):
            yield row, reply, proposal, grades.get(proposal.key, 0.0)


def measure(data, name, limit=None):
    tally = Tally()
    for _, reply, proposal, grade in graded_replies(data, name, limit):
        tally.replies[proposal.agent] += 1
        tally.right[proposal.agent] += grade == 1
        if "upstream_correct" in reply:
            tally.right_upstream[proposal.agent] += reply["upstream_correct"]
        tally.read += proposal.key is not None
        stated = STATES_AN_ANSWER.findall(proposal.text)
        tally.marked += bool(stated)
        tally.marked_and_read += bool(stated) and proposal.key is not None
        if stated and not DECLINES.search(stated[-1]) and not NAMES_SEVERAL.match(stated[-1]):
            tally.stating += 1
            if proposal.key is None:
                tally.unread.append(stated[-1])
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("recordings", nargs="*", help=f"any of: {', '.join(FORMATS)}")
    parser.add_argument("--tasks", type=int, help="read only the first N tasks")
    parser.add_argument("--unread", type=int, default=0, help="show N statements that were not read")
    arguments = parser.parse_args()
    print("| Recording | Replies | Read | Marked, read | One answer, read | Right | Against upstream | CPU |")
    print("|---" * 8 + "|")
    for name in arguments.recordings or FORMATS:
        started = time.process_time()
        tally = measure(arguments.data, name, arguments.tasks)
        replies = tally.replies.total()
        cells = [
            name,
            f"{replies:,}",
            f"{tally.read / replies:.1%}",
            f"{tally.marked_and_read / tally.marked:.2%}" if tally.marked >= 100 else "",
            f"{tally.share_read:.2%} of {tally.stating:,}" if tally.stating >= 100 else "",
            f"{tally.right.total() / replies:.1%}",
            f"{min(tally.leads):+.1f} to {max(tally.leads):+.1f}" if tally.leads else "",
            f"{1000 * (time.process_time() - started) / replies:.2f} ms",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
        for text in tally.unread[: arguments.unread]:
            print(f"    {text!r}")


if __name__ == "__main__":
    main()
