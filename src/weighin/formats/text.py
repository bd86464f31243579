"""Free text. Short answers match by their words; long ones are close in meaning."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, Format
from weighin.formats.closeness import closeness_of, overlap
from weighin.formats.math.notation import NUMBER_WORDS
from weighin.formats.meaning import closeness_in_meaning
from weighin.formats.options import fold
from weighin.formats.reply import clean, spoken, without_loop
from weighin.formats.statements import answer_field, first_line, is_refusal

_SHORT_WORDS = 25
_SHORT_CHARACTERS = 200
_LABELLED = re.compile(
    r"^[#* ]{0,6}(?:final )?answer[* ]{0,3}:[* ]{0,3}|\bthe (?:final )?answer is:? ", re.I | re.M
)
_SENTENCE = re.compile(r"(?<=[a-z\d)\"”]{2}[.!?])(?<!\bMrs\.)\s+(?=[A-Z])|\n")
_FILLER = frozenset(
    fold(
        "a an the is are was were be it it's its that this of in on at by to as and called known named"
    ).split()
)
_NEGATIONS = frozenset({"no", "not", "never", "t", "cannot", "neither", "nor"})


class TextFormat(Format):
    blocking = True

    def instruction(self, task: Task) -> str:
        return "If a few words answer this, reply with only those."

    def read(self, task: Task, text: str) -> str | None:
        whole = without_loop(spoken(text)).strip()
        brief = clean(task.prompt, text)
        if brief.startswith(("{", "```")) and not task.messages and (field := answer_field(brief)):
            whole = brief = field.strip()
        *before, last = _LABELLED.split(brief)
        if before and _is_short(last.strip()):
            whole = brief = first_line(last)
        if not _is_short(brief) or task.messages:
            brief = whole
        if not _is_short(brief):
            return brief
        answer = first_line(brief) if "\n" not in brief else brief
        if len(answer.split()) <= 5 and answer.count(".") == 1:
            answer = answer.removesuffix(".")
        return answer if answer and not is_refusal(answer) else None

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        texts = [str(answer) for answer in answers]
        asked = frozenset(_words(task.prompt))
        keys = [_key(text, asked) for text in texts]
        passages = dict(sorted(zip(keys, texts, strict=True)))
        if len(passages) < 2:
            return Comparison(keys)
        claims = {key: frozenset(_claim(text, asked)) for key, text in passages.items()}
        long = {key: text for key, text in passages.items() if not _is_short(text)}
        by_meaning = closeness_in_meaning(long) if len(long) > 1 else {}

        def closeness(key: str, other: str) -> float:
            if key in long and other in long:
                return by_meaning.get(key, {}).get(other, 0.0)
            return _shared_claim(claims[key], claims[other])

        return Comparison(keys, closeness_of({key: key for key in passages}, closeness))

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        aliases = truth if isinstance(truth, list | tuple) else [truth]
        if not aliases or not all(isinstance(a, str | int | float) and str(a).strip() for a in aliases):
            raise InputError("the truth for format 'text' is a string, or a list of strings that all count")
        return [max(_grade(task, str(answer), str(alias)) for alias in aliases) for answer in answers]


def _is_short(text: str) -> bool:
    return len(text) <= _SHORT_CHARACTERS and len(text.split()) <= _SHORT_WORDS


def _words(text: str) -> list[str]:
    words = [NUMBER_WORDS.get(word, word) for word in fold(text).split()]
    # The "A" of "vitamin A" is not an article.
    return [
        w for place, w in enumerate(words, 1) if w not in _FILLER or (w == "a" and place == len(words))
    ] or words


def _claim(text: str, asked: frozenset[str]) -> list[str]:
    """The words that a reply adds to the question: "The capital of France is Paris" claims "paris"."""
    words = _words(text)
    return [word for word in words if word not in asked or word in _NEGATIONS] or words


def _key(text: str, asked: frozenset[str]) -> str:
    if not _is_short(text):
        return blake2b(" ".join(text.split()).encode(errors="replace"), digest_size=8).hexdigest()
    words = _words(text)
    if not re.search(r"\b(?:is|are|was|were)\b", text):
        return " ".join(words)
    # A sentence that echoes the question is keyed by the rest, if the echo is all on one side of its verb.
    sides = re.split(r"\b(?:is|are|was|were)\b", text, maxsplit=1)
    echoes = [bool(side.strip()) and asked.issuperset(_words(side)) for side in sides]
    return " ".join(_words(sides[echoes.index(False)]) if sum(echoes) == 1 else words)


def _shared_claim(one: frozenset[str], other: frozenset[str]) -> float:
    """Word overlap, with more credit when one answer holds all of the other, and none across a "not"."""
    if bool(one & _NEGATIONS) != bool(other & _NEGATIONS) and min(len(one), len(other)) <= 5 >= len(
        one ^ other
    ):
        return 0.0
    shared = overlap(one, other)
    return 0.9 * (max(shared, 0.8) if one <= other or other <= one else shared)


def _grade(task: Task, answer: str, right: str) -> float:
    if not _is_short(right):
        if fold(answer) == fold(right):
            return 1.0
        return closeness_in_meaning({"answer": answer, "truth": right}).get("answer", {}).get("truth", 0.0)
    wanted = " ".join(_words(right))
    # Only the opening counts, so that a reply cannot be right by listing every candidate.
    opening = " ".join(_SENTENCE.split(answer[: 3 * _SHORT_CHARACTERS])[:2])
    before, found, _ = f" {' '.join(_words(opening))} ".partition(f" {wanted} ")
    return float(bool(found) and not _NEGATIONS.intersection(before.split()[-1:]))
