"""What a council's screen cuts from honest essays, and from attempts planted in them; and how often
dissent is found in essays by their words alone.

python -m benchmarks.council DATA
"""

import sys
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.reading import rows
from training.risk.examples import written
from weighin.core import Proposal, Round, Task
from weighin.engine.answer import team_answer
from weighin.engine.dissent import with_dissent
from weighin.formats import read_round
from weighin.methods import find_method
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
    print_dissent(essays(recordings / "long-alpaca"), chance)


def print_dissent(replies, chance):
    by_prompt, vote, found = defaultdict(list), find_method("majority"), []
    for text, prompt in replies:
        by_prompt[prompt].append(text)
    for prompt, texts in by_prompt.items():
        three = tuple(map(Proposal, "abc", chance.sample(texts, 3)))
        round = read_round(Round(Task(prompt), three))
        found.append(bool(with_dissent(vote, team_answer(vote, {}, round), round).dissent))
    print(f"votes among three long-alpaca replies: {fmean(found):.0%} of {len(found)} have some dissent")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "recordings")
