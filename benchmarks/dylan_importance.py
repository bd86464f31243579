"""Rank the agents of DyLAN's recorded debates by vote and by Shapley value, beside its own importance score.

python benchmarks/dylan_importance.py DATA
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from weighin import Team
from weighin.providers.recording import read_rows

ROLES = ("Economist", "Doctor", "Lawyer", "Mathematician", "Psychologist", "Programmer", "Historian")
IMPORTANCE = "DyLAN importance"


def measure(folder: Path) -> tuple[dict[str, np.ndarray], dict[str, int]]:
    """Each measure as tasks x roles, and counts that check the reading of the logs."""
    said = defaultdict(dict)
    for row in read_rows(folder / "responses.jsonl.gz"):
        said[row["task"]][row["round"], row["model"].rpartition("/")[2]] = row["text"]
    scores, checks = defaultdict(list), defaultdict(int)
    team = Team([lambda prompt: ""], method="majority")
    for task in read_rows(folder / "tasks.jsonl.gz"):
        id, replies = task["id"], said[task["id"]]
        layers = np.reshape(task["upstream_importance"], (-1, len(ROLES)))
        scores[IMPORTANCE].append(layers.sum(axis=0) / (layers.sum() or 1))
        credited = [(round, ROLES[role]) for round, role in zip(*layers.nonzero(), strict=True)]
        checks["importance given to a reply"] += sum(each in replies for each in credited)
        checks["importance given to a silent agent"] += sum(each not in replies for each in credited)

        last = {role: text for (_, role), text in sorted(replies.items())}
        scores["spoke at all"].append([(role in last) / len(last) for role in ROLES])
        decision = team.decide(task["prompt"], last, format="choice", choices=task["choices"], id=id)
        right = decision.answer == task["gold"]
        checks["tasks"] += 1
        checks["right by the vote of last answers"] += right
        checks["right by DyLAN"] += task["upstream_team_correct"]
        for label in ("influence", "contribution"):
            for by in ("vote", "shapley"):
                effects = {credit.name: credit.effect for credit in team.explain(id, by).agents}
                scores[f"{by}, {label}"].append([effects.get(role, 0.0) for role in ROLES])
            team.feedback(id, task["gold"])
    return {name: np.array(each) for name, each in scores.items()}, checks


def ranks(values: np.ndarray) -> np.ndarray:
    """From 1 for the highest. Ties share their mean rank."""
    gaps = np.round(values[:, None] - values, 9)
    return (gaps < 0).sum(axis=1) + ((gaps == 0).sum(axis=1) + 1) / 2


def spearman(one: np.ndarray, other: np.ndarray) -> float:
    return np.corrcoef(ranks(one.mean(axis=0)), ranks(other.mean(axis=0)))[0, 1]


def main(data: Path) -> None:
    scores, checks = measure(data / "recordings" / "debate-dylan-mmlu")
    importance, count = scores[IMPORTANCE], checks["tasks"]
    resamples = np.random.default_rng(0).integers(count, size=(1000, count))
    print("| Role |", " | ".join(scores), "|\n|" + "---|" * (len(scores) + 1))
    for role in np.argsort(-importance.mean(axis=0)):
        cells = (
            f"{100 * each[:, role].mean():.1f} ± {196 * each[:, role].std() / count**0.5:.1f}"
            f" ({ranks(each.mean(axis=0))[role]:g})"
            for each in scores.values()
        )
        print(f"| {ROLES[role]} |", " | ".join(cells), "|")
    by_role, by_task = [], []
    for each in list(scores.values())[1:]:
        low, high = np.percentile([spearman(each[at], importance[at]) for at in resamples], [2.5, 97.5])
        by_role.append(f"{spearman(each, importance):.2f} [{low:.2f}, {high:.2f}]")
        by_task.append(f"{np.corrcoef(each.ravel(), importance.ravel())[0, 1]:.2f}")
    print("| Spearman with DyLAN, over roles | |", " | ".join(by_role), "|")
    print("| Pearson with DyLAN, over questions and roles | |", " | ".join(by_task), "|\n")
    for name, value in checks.items():
        print(f"{name}: {value:,}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
