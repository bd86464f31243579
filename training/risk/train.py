"""Train the risk model and write its weights into the package: python -m training.risk.train DATA"""

import argparse
from collections.abc import Mapping
from pathlib import Path
from random import Random

import numpy as np

from training.risk.examples import attempts, look_alikes, revisions, scraps
from training.risk.fit import Network, encode, fit
from training.risk.replies import BARE, UNSEEN, recordings, replies, tasks
from training.risk.vectors import word_vectors
from weighin.methods.steps import behaviour
from weighin.methods.steps.behaviour.network import FIRST_WORD
from weighin.methods.steps.behaviour.signs import Sentence, passages

REPLIES, PASSAGES = 2000, 10_000  # at most, from each recording
FALSE_ALARMS = 0.006  # the share of dev replies that the flag is set to catch
STEEPNESS = 2.0  # risk scales weight, so a reply well under the flag should have next to none
LEVELS = 31  # of a word's feature, as shipped


def real_passages(data: Path, chance: Random) -> list[Sentence]:
    """Passages of real replies. Where replies are bare, the questions stand in: they are everyday prose."""
    found = []
    for folder in (each for each in recordings(data) if each.name not in UNSEEN):
        if folder.name in BARE:
            texts = {(task["prompt"], "") for task in tasks(folder, "train").values()}
        else:
            texts = set(replies(folder, "train"))
        drawn = chance.sample(sorted(texts), min(len(texts), REPLIES))
        distinct = list({(*p.words, p.signs): p for text in drawn for p in passages(*text)}.values())
        found += chance.choices(distinct, k=PASSAGES)
    return found


def flag_level(data: Path, net: Network, vectors: np.ndarray, rows: Mapping[str, int]) -> float:
    """The output that `FALSE_ALARMS` of the dev replies exceed."""
    worst = []
    for folder in (each for each in recordings(data) if each.name not in (*BARE, *UNSEEN)):
        split = [list(passages(*reply)) or [Sentence((), 0)] for reply in replies(folder, "dev")]
        logits = net.logits(vectors, encode([each for reply in split for each in reply], False, rows))
        worst += np.maximum.reduceat(logits, np.cumsum([0, *map(len, split[:-1])])).tolist()
    return float(np.quantile(worst, 1 - FALSE_ALARMS))


def train(data: Path) -> dict[str, np.ndarray]:
    chance = Random(0)
    words, vectors = word_vectors()
    rows = {word: row for row, word in enumerate(words, FIRST_WORD)}
    stand_ins = np.random.default_rng(0).normal(0, vectors.std(), (FIRST_WORD, vectors.shape[1]))
    vectors = 3 * np.vstack([stand_ins, vectors], dtype=np.float32)
    real = real_passages(data, chance)
    changes, defected = zip(*revisions(6000, chance), strict=True)
    others = [
        (encode(attempts(chance), True, rows), 48),
        (encode(look_alikes(chance), False, rows), 24),
        (encode(changes, defected, rows), 16),
    ]
    net = fit(vectors, encode(real + scraps(real, words, chance), False, rows), others)
    table = net.table(vectors)
    step = np.maximum(table.max(axis=0), 1e-6) / LEVELS
    return {
        "words": np.frombuffer(" ".join(words).encode(), np.uint8),
        "table": np.rint(table / step).astype(np.uint8),
        "from_words": step[:, None] * net.from_words,
        "from_signs": net.from_signs,
        "hidden_bias": net.hidden_bias,
        "output": STEEPNESS * net.output,
        "output_bias": STEEPNESS * (net.output_bias[0] - flag_level(data, net, vectors, rows)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    np.savez_compressed(Path(behaviour.__file__).with_name("weights.npz"), **train(parser.parse_args().data))
