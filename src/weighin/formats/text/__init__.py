"""Free text. Short answers match by what they claim, apart from their echo of the question.

Long ones are close in meaning.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from hashlib import blake2b
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, closeness_of, overlap
from weighin.formats.doubt import CarefulFormat, Doubt
from weighin.formats.language import language_of
from weighin.formats.language.dates import date_in, in_words
from weighin.formats.options import NEGATIONS, changes_the_claim, currencies, fold
from weighin.formats.text.passages import (
    FILLER,
    PARAGRAPH,
    VERB,
    YES_OR_NO,
    asked_in,
    asks_a_fact,
    is_phrase,
    is_short,
    sentences_of,
    words_of,
)
from weighin.formats.text.reading import read_text
from weighin.runtime.embeddings import embedding

# Any two replies to one question are about this similar, so only what lies above counts as agreement.
_EMBEDDING_FLOOR = 0.5
_WORD_FLOOR = 0.2
_NEAR = 0.9  # the most that two different answers can agree


class TextFormat(CarefulFormat):
    blocking = True

    def instruction(self, task: Task) -> str:
        return "Answer in a few words." if asks_a_fact(task.prompt) else ""

    def find(self, task: Task, text: str) -> str | None:
        return read_text(task, text)

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        texts = [str(answer) for answer in answers]
        keys = [_key_of(task.prompt, text) if is_short(text) else _digest(text) for text in texts]
        passages = dict(sorted(zip(keys, texts, strict=True)))
        claims = {key: _claim_of(task.prompt, text) for key, text in passages.items()}
        # Two replies that name different facts are still close in meaning, so facts go by their words.
        longest = PARAGRAPH if asks_a_fact(task.prompt) else 0
        essays = {key: text for key, text in passages.items() if not is_short(text) and len(text) > longest}
        in_meaning = _closeness_in_meaning(essays) if len(essays) > 1 else {}

        def closeness(key: str, other: str) -> float:
            if key in essays and other in essays:
                return in_meaning.get(key, {}).get(other, 0.0)
            if _in_other_currencies(passages[key], passages[other]):
                return 0.0
            return _shared_claim(claims[key], claims[other])

        places = {place for place, key in enumerate(keys) if key in essays}
        return Comparison(keys, closeness_of({key: key for key in passages}, closeness), essays=places)

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        aliases = truth if isinstance(truth, list | tuple) else [truth]
        if not aliases or not all(isinstance(a, str | int | float) and str(a).strip() for a in aliases):
            raise InputError("the truth for format 'text' is a string, or a list of strings that all count")
        return [max(_grade(task, str(answer), str(alias)) for alias in aliases) for answer in answers]


def _key_of(prompt: str, text: str) -> str:
    return f"{currencies(text)} {_gist_of(prompt, text)}".lstrip()


def _in_other_currencies(one: str, other: str) -> bool:
    signs = currencies(one), currencies(other)
    return all(signs) and not set(signs[0]) & set(signs[1])


def _digest(text: str) -> str:
    return blake2b(" ".join(text.split()).encode(errors="replace"), digest_size=8).hexdigest()


def _grade(task: Task, answer: str, right: str) -> float:
    if _in_other_currencies(answer, right):
        return 0.0
    if is_short(right):
        is_stated = _states(task.prompt, answer, right) or _states(task.prompt, _within(task, answer), right)
        return 1.0 if is_stated else _nearly(task.prompt, answer, right)
    if _digest(answer) == _digest(right):
        return 1.0
    return _closeness_in_meaning({"answer": answer, "truth": right}).get("answer", {}).get("truth", 0.0)


def _within(task: Task, answer: str) -> str:
    """The short answer in a reply that was kept whole."""
    with suppress(Doubt):
        return "" if is_phrase(answer) else read_text(task, answer) or ""
    return ""


def _nearly(prompt: str, answer: str, right: str) -> float:
    """Part of the credit for a short answer that has most of the truth's words, or nearly all its letters."""
    if not is_short(answer):
        return 0.0
    said, true = (frozenset(_gist_of(prompt, text).split()) for text in (answer, right))
    if changes_the_claim(said ^ true):
        return 0.0
    words, letters = overlap(said, true), SequenceMatcher(None, fold(answer), fold(right)).ratio()
    return round(_NEAR * max(words * (words >= 0.5), letters * (letters >= 0.9)), 4)


def _closeness_in_meaning(passages: Mapping[str, str]) -> dict[str, dict[str, float]]:
    """The closeness of each pair of passages, by key: by embeddings, or else by the words they share."""
    vectors = {key: embedding(text) for key, text in passages.items()}
    if any(vector is None for vector in vectors.values()):
        return closeness_of({key: set(fold(text).split()) for key, text in passages.items()}, _by_words)
    return closeness_of(vectors, lambda one, other: _above(_EMBEDDING_FLOOR, float(one @ other)))


def _by_words(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return _above(_WORD_FLOOR, shared / math.sqrt(len(one) * len(other))) if shared else 0.0


def _above(floor: float, cosine: float) -> float:
    return min(1.0, (cosine - floor) / (1 - floor))


def _gist_of(prompt: str, text: str) -> str:
    """A short reply's words, without filler. Of "The capital of France is Paris", only "paris"."""
    language = language_of(prompt)
    if day := date_in(text, language):
        return in_words(day)
    text = language.glossed(text)
    if (yes_or_no := YES_OR_NO.match(text)) and asks_a_fact(prompt):
        return yes_or_no[1].lower()
    sides = [words_of(side) for side in VERB.split(text, maxsplit=1)]
    fresh = [side for side in sides if not (asked_in(prompt) | FILLER).issuperset(side)]
    return " ".join(fresh[0] if len(sides) == 2 and len(fresh) == 1 else words_of(text))


def _claim_of(prompt: str, text: str) -> frozenset[str]:
    """The words that a reply's first sentence adds to the question."""
    words = _gist_of(prompt, sentences_of(text, 1)).split()
    return frozenset([word for word in words if word not in asked_in(prompt) or word in NEGATIONS] or words)


def _shared_claim(one: frozenset[str], other: frozenset[str]) -> float:
    """How much of the briefer claim the other one makes too. Nothing, across a "not" or different numbers."""
    numbers = [{word for word in claim if word[-1].isdigit()} for claim in (one, other)]
    if not one & other or bool(one & NEGATIONS) != bool(other & NEGATIONS):
        return 0.0
    if numbers[0] - numbers[1] and numbers[1] - numbers[0]:
        return 0.0
    return _NEAR * (len(one & other) / min(len(one), len(other))) ** 2


def _states(prompt: str, reply: str, fact: str) -> bool:
    """Whether a reply opens by stating `fact`. It cannot be right by listing every candidate further down."""
    if _gist_of(prompt, reply[:PARAGRAPH]) == _gist_of(prompt, fact):
        return True
    before, found, _ = f" {' '.join(words_of(sentences_of(reply, 2)))} ".partition(
        f" {' '.join(words_of(fact))} "
    )
    return bool(found) and not NEGATIONS.intersection(before.split()[-1:])
