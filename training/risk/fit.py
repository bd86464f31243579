"""Fitting the network of weighin.methods.steps.behaviour.network, by Adam on the cross-entropy."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from weighin.methods.steps.behaviour.network import BLANK, word_rows
from weighin.methods.steps.behaviour.signs import SPAN, Sentence, sign_bits

FEATURES, HIDDEN = 64, 48
STEPS, RATE, DECAY = 3000, 0.01, 3e-4
# Words are dropped and blurred, and signs dropped, as by wording that no example has.
WORD_DROP, WORD_NOISE, SIGN_DROP = 0.15, 0.25, 0.2
HARDEST, MINING_STEPS = 4000, 500


class Examples(NamedTuple):
    words: np.ndarray  # rows of the table, padded with blanks
    signs: np.ndarray
    labels: np.ndarray

    def pick(self, which: np.ndarray) -> "Examples":
        return Examples(*(each[which] for each in self))


class Network(NamedTuple):
    from_vectors: np.ndarray
    feature_bias: np.ndarray
    from_words: np.ndarray
    from_signs: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def table(self, vectors: np.ndarray) -> np.ndarray:
        table = np.maximum(0, vectors @ self.from_vectors + self.feature_bias)
        table[BLANK] = 0
        return table

    def hidden(self, features: np.ndarray, signs: np.ndarray) -> np.ndarray:
        return np.maximum(0, features @ self.from_words + signs @ self.from_signs + self.hidden_bias)

    def logits(self, vectors: np.ndarray, examples: Examples) -> np.ndarray:
        table = self.table(vectors)
        features = np.concatenate([table[part].max(axis=1) for part in np.array_split(examples.words, 200)])
        return self.hidden(features, examples.signs) @ self.output + self.output_bias


def encode(passages: Sequence[Sentence], labels: Sequence[bool] | bool, rows: Mapping[str, int]) -> Examples:
    words = np.full((len(passages), SPAN), BLANK, np.int32)
    for padded, passage in zip(words, passages, strict=True):
        found = list(dict.fromkeys(word_rows(passage.words, rows)))[:SPAN]
        padded[: len(found)] = found
    signs = np.array([[passage.signs] for passage in passages]) >> np.arange(len(sign_bits())) & 1
    return Examples(words, signs.astype(np.float32), np.broadcast_to(np.float32(labels), len(passages)))


def fit(vectors: np.ndarray, real: Examples, others: Sequence[tuple[Examples, int]]) -> Network:
    """Each batch has real passages, some of the hardest of them, and so many of each of the `others`."""
    chance = np.random.default_rng(0)
    shapes = (vectors.shape[1], FEATURES), FEATURES, (FEATURES, HIDDEN), (len(sign_bits()), HIDDEN)
    net = Network(*(np.float32(chance.normal(0, 0.1, shape)) for shape in (*shapes, HIDDEN, HIDDEN, 1)))
    means, squares = ([np.zeros_like(part) for part in net] for _ in range(2))
    hard = real
    for step in range(STEPS):
        if step and step % MINING_STEPS == 0:
            hard = real.pick(np.argsort(-net.logits(vectors, real))[:HARDEST])
        sources = [(real, 136), (hard, 24), *others]
        drawn = [each.pick(chance.integers(len(each.labels), size=size)) for each, size in sources]
        slopes = _slopes(net, vectors, Examples(*map(np.concatenate, zip(*drawn, strict=True))), chance)
        for part, slope, mean, square in zip(net, slopes, means, squares, strict=True):
            slope = slope + DECAY * part
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-8)
    return net


def _slopes(net: Network, vectors: np.ndarray, batch: Examples, chance: np.random.Generator) -> Network:
    kept = (batch.words != BLANK) & (chance.random(batch.words.shape) > WORD_DROP)
    known = (chance.random(batch.signs.shape) > SIGN_DROP) & (chance.random((len(kept), 1)) > SIGN_DROP)
    signs = batch.signs * (known | (batch.words[:, :1] == BLANK))  # a change of answer has no wording
    inputs = vectors[batch.words[kept]]
    inputs += WORD_NOISE * chance.standard_normal(inputs.shape, np.float32)
    by_word = np.zeros((*kept.shape, FEATURES), np.float32)
    by_word[kept] = np.maximum(0, inputs @ net.from_vectors + net.feature_bias)
    features = by_word.max(axis=1)
    hidden = net.hidden(features, signs)
    risks = (1 + np.tanh((hidden @ net.output + net.output_bias) / 2)) / 2
    error = (risks - batch.labels) / len(risks)
    at_hidden = np.outer(error, net.output) * (hidden > 0)
    largest = (by_word == features[:, None]) & (by_word > 0)
    at_words = (largest * (at_hidden @ net.from_words.T)[:, None])[kept]
    return Network(
        inputs.T @ at_words,
        at_words.sum(axis=0),
        features.T @ at_hidden,
        signs.T @ at_hidden,
        at_hidden.sum(axis=0),
        hidden.T @ error,
        error.sum(keepdims=True),
    )
