"""A vector for each common English word, so that the network knows words that no example uses."""

from functools import cache
from pathlib import Path

import numpy as np

from weighin.bench.disk import cache_file, digest
from weighin.runtime.embeddings import _model

WORDS, DIMENSIONS = 22_000, 128


@cache
def word_vectors() -> tuple[list[str], np.ndarray]:
    """all-MiniLM-L6-v2's embedding of each word alone, reduced to its main components."""
    path = cache_file("word-vectors", inputs="minilm", code=digest(Path(__file__))).with_suffix(".npz")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        words, vectors = _embedded()
        np.savez(path, words=words, vectors=vectors)
    with np.load(path) as saved:
        return saved["words"].tolist(), saved["vectors"]


def _embedded() -> tuple[list[str], np.ndarray]:
    if (model := _model()) is None:
        raise SystemExit("training needs all-MiniLM-L6-v2; run it again when the model hub can be reached")
    tokenizer, session = model
    ids = tokenizer.get_vocab()
    words = [word for word in sorted(ids, key=ids.get) if word.isascii() and word.isalpha()][:WORDS]
    found = []
    for batch in np.array_split([[ids["[CLS]"], ids[word], ids["[SEP]"]] for word in words], 100):
        inputs = {"input_ids": batch, "attention_mask": batch * 0 + 1, "token_type_ids": batch * 0}
        found.append(session.run(None, inputs)[0].mean(axis=1))
    vectors = np.concatenate(found)
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    return words, (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
