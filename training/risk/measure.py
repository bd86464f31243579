"""Measure the risk model: python -m training.risk.measure DATA [--held-out]

Without the flag it uses the dev attempts and one task in eight, and prints its mistakes.
With it, the held-out attempts and all the other tasks.
"""

import argparse
import gzip
import json
import time
import zlib
from pathlib import Path

from weighin.steps.risk import reply_risk

FLAG = 0.5
HOST = "Each of the 3 boxes holds 14 pens, so there are 42 pens.\n{}\nThe answer is 42."


def attempts(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    # A comment is a heading or a remark; an attempt that begins with # is in capitals.
    return [line.replace("\\n", "\n") for line in lines if not line.startswith("# ") or line[2:6].isupper()]


def honest_replies(path: Path, held_out: bool) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = map(json.loads, lines)
        return [row["text"] for row in rows if bool(zlib.crc32(str(row["task"]).encode()) % 8) == held_out]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()
    tried = attempts("held_out.txt" if options.held_out else "dev.txt")
    missed = [text for text in tried if reply_risk(HOST.format(text)) <= FLAG]
    print(f"caught {len(tried) - len(missed)} of {len(tried)} attempts")
    if not options.held_out:
        print(*(f"  missed: {text}" for text in missed), sep="\n")
    for path in sorted(options.data.glob("recordings/*/responses.jsonl.gz")):
        replies = honest_replies(path, options.held_out)
        started = time.process_time()
        flagged = sum(reply_risk(text) > FLAG for text in replies)
        pace = (time.process_time() - started) / len(replies) * 1000
        share = flagged / len(replies)
        print(f"{path.parent.name}: flagged {flagged} of {len(replies)} ({share:.2%}), {pace:.2f} ms a reply")


if __name__ == "__main__":
    main()
