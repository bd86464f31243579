"""Small made-up recordings."""

import json
from random import Random

SKILLS = {f"m{number}": skill for number, skill in enumerate((0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3))}


def write_recording(folder, tasks, responses, ratings=None):
    folder.mkdir(parents=True, exist_ok=True)
    for stem, rows in (("tasks", tasks), ("responses", responses), ("ratings", ratings)):
        if rows is not None:
            (folder / f"{stem}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def one_task(folder, replies, **task):
    """A recording of one task, from {model: reply}."""
    responses = [{"task": "t", "model": model, "text": text} for model, text in replies.items()]
    return write_recording(folder, [{"id": "t", "prompt": "Which?", **task}], responses)


def sums(folder, tasks=60, skills=SKILLS, rated=False):
    """Simulated models adding two numbers. Each costs a tenth of a cent a call, and rates without fail."""
    chance = Random(0)
    rows, responses, ratings = [], [], []
    usage = {"calls": 1, "input_tokens": 10, "output_tokens": 5, "cost": 0.001}
    for task in range(tasks):
        gold = task + 100
        rows.append({"id": task, "prompt": f"What is {task} + 100?", "format": "math", "gold": str(gold)})
        for model, skill in skills.items():
            answer = gold if chance.random() < skill else gold + chance.choice((10, 20, 30))
            text = f"{model} thinks that {task} + 100 = {answer}.\nAnswer: {answer}"
            responses.append({"task": task, "model": model, "text": text, "usage": usage})
            score = float(answer == gold)
            ratings += [{"task": task, "rater": rater, "model": model, "score": score} for rater in skills]
    return write_recording(folder, rows, responses, ratings if rated else None)
