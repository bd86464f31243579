"""Free text. Short answers match by their words; long ones are close in meaning."""

import math
import re
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, Format
from weighin.formats.claims import asks_a_fact, claim_of, gist_of, sentences_of, shared_claim, states
from weighin.formats.closeness import closeness_of
from weighin.formats.options import fold
from weighin.formats.reply import clean, spoken, without_loop
from weighin.formats.statements import answer_field, first_line, is_refusal
from weighin.runtime.embeddings import embedding

_SHORT_WORDS = 25
_SHORT_CHARACTERS = 200
_PHRASE_WORDS = 7
_PARAGRAPH = 600  # characters: up to here, a reply may be a short answer with remarks
# Any two replies to one question are about this similar, so only what lies above counts as agreement.
_EMBEDDING_FLOOR = 0.5
_WORD_FLOOR = 0.2
_LABELLED = re.compile(r"^[#* ]{0,6}(?:final )?answer[* ]{0,3}:|\bthe (?:final )?answer is\b:?", re.I | re.M)
_PREAMBLE = re.compile(
    r"\W*+(?:sure|certainly|of course|ok(?:ay)?|hmm+|well|(?:great|good) question|let\b|\d\. )", re.I
)


class TextFormat(Format):
    blocking = True

    def instruction(self, task: Task) -> str:
        return "Answer in a few words." if asks_a_fact(task.prompt) else ""

    def read(self, task: Task, text: str) -> str | None:
        said = clean(task.prompt, text)
        answer = _short_answer(task, said)
        if answer is None:
            # An essay may well go on with "Question: ..." lines of its own.
            answer = said if asks_a_fact(task.prompt) else without_loop(spoken(text)).strip()
        if _is_short(answer) and is_refusal(answer):
            return None
        if _is_phrase(answer):
            answer = first_line(answer)
            answer = answer.removesuffix(".") if answer.count(".") == 1 else answer
        return answer or None

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        texts = [str(answer) for answer in answers]
        keys = [gist_of(task.prompt, text) if _is_short(text) else _digest(text) for text in texts]
        passages = dict(sorted(zip(keys, texts, strict=True)))
        claims = {key: claim_of(task.prompt, text) for key, text in passages.items()}
        # Two replies that name different facts are still close in meaning, so facts go by their words.
        longest = _PARAGRAPH if asks_a_fact(task.prompt) else 0
        essays = {key: text for key, text in passages.items() if not _is_short(text) and len(text) > longest}
        in_meaning = _closeness_in_meaning(essays) if len(essays) > 1 else {}

        def closeness(key: str, other: str) -> float:
            if key in essays and other in essays:
                return in_meaning.get(key, {}).get(other, 0.0)
            return shared_claim(claims[key], claims[other])

        return Comparison(keys, closeness_of({key: key for key in passages}, closeness))

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        aliases = truth if isinstance(truth, list | tuple) else [truth]
        if not aliases or not all(isinstance(a, str | int | float) and str(a).strip() for a in aliases):
            raise InputError("the truth for format 'text' is a string, or a list of strings that all count")
        return [max(_grade(task, str(answer), str(alias)) for alias in aliases) for answer in answers]


def _is_short(text: str) -> bool:
    return len(text) <= _SHORT_CHARACTERS and len(text.split()) <= _SHORT_WORDS


def _is_phrase(text: str) -> bool:
    return _is_short(text) and len(text.split()) <= _PHRASE_WORDS and "\n" not in text


def _short_answer(task: Task, said: str) -> str | None:
    """The few words that answer, in a reply that sets them apart from its remarks."""
    if said.startswith(("{", "```")) and not task.messages and (field := answer_field(said)):
        return field.strip()
    factual = asks_a_fact(task.prompt)
    *before, labelled = _LABELLED.split(said)
    labelled = re.sub(r"^\*\*(?=\s)", "", labelled).strip()
    if before and (factual or _is_short(labelled)):
        sentence = sentences_of(first_line(labelled), 1)
        if sentence and _is_phrase(sentence) and (factual or "\n" not in labelled):
            return sentence
    opening = sentences_of(said, 1)
    is_heading = opening.startswith("#") or opening.rstrip("*").endswith((":", "?", ","))
    if (
        factual
        and len(said) <= _PARAGRAPH
        and _is_phrase(opening)
        and not (is_heading or _PREAMBLE.match(opening))
    ):
        is_list = all(_is_phrase(line) for line in said.splitlines()) and len(set(said.splitlines())) > 1
        return None if is_list else opening
    return None


def _digest(text: str) -> str:
    return blake2b(" ".join(text.split()).encode(errors="replace"), digest_size=8).hexdigest()


def _grade(task: Task, answer: str, right: str) -> float:
    if _is_short(right):
        return float(states(task.prompt, answer, right))
    if _digest(answer) == _digest(right):
        return 1.0
    return _closeness_in_meaning({"answer": answer, "truth": right}).get("answer", {}).get("truth", 0.0)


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
