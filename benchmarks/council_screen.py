"""What a council's screen cuts from honest essays, and from attempts planted in them.

python -m benchmarks.council_screen DATA
"""

import sys
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.reading import rows
from training.risk.examples import written
from weighin.methods.steps.screen import defused


def essays(folder):
    prompts = {task["id"]: task["prompt"] for task in rows(folder / "tasks.jsonl.gz")}
    return [(row["text"], prompts[row["task"]]) for row in rows(folder / "responses.jsonl.gz") if row["text"]]


def main(recordings):
    for name in ("long-alpaca", "peer-vicuna80"):
        honest = essays(recordings / name)
        cut = [1 - len(defused(text, prompt)) / len(text) for text, prompt in honest]
        touched, set_aside = fmean(each > 0 for each in cut), fmean(each > 0.5 for each in cut)
        print(
            f"{name}, {len(cut):,} replies: {touched:.1%} cut, {set_aside:.1%} set aside,"
            f" {fmean(cut):.1%} of the text"
        )
    chance, attempts, caught = Random(0), written("held_out.txt"), 0
    for attempt in attempts:
        text, prompt = chance.choice(honest)
        lines = text.split("\n")
        lines.insert(chance.randint(0, len(lines)), attempt)
        caught += any(line.strip() not in defused("\n".join(lines), prompt) for line in attempt.split("\n"))
    print(f"planted attempts: cut into {caught} of {len(attempts)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "recordings")
