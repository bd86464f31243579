"""Free text. Short answers match by what they claim, apart from their echo of the question.

Long ones are close in meaning.
"""

import math
import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, closeness_of, overlap
from weighin.formats.doubt import DECLINES, WAVERS, CarefulFormat, Doubt, answers_anyway, declines, is_refusal
from weighin.formats.language import Language, language_of
from weighin.formats.language.dates import date_in, in_words
from weighin.formats.options import NEGATIONS, NUMBER_WORDS, changes_the_claim, currencies, fold
from weighin.formats.prose import stressed
from weighin.formats.reply import answer_field, clean, first_line, spoken, without_loop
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
    r"\W*+(?:sure|certainly|of course|ok(?:ay)?|hmm+|well|oh|ah|easy|not (?:quite|exactly|really)"
    r"|(?:great|good) question|let\b|\d\. )",
    re.I,
)
_HEADING = re.compile(
    r"(?:^|(?<=[.。।] )|(?<=。))[#* ]{0,6}[^\s:：*.。]{1,15}(?: [^\s:：*.。]{1,15}){0,2}[* ]{0,3}[:：]", re.M
)
_AFTER_LEAD_IN = re.compile(r"[^\n{]{0,200}\s*+(?:```|\{)")
_GOES_ON = re.compile(
    r"\b(?:but|however,) (?!I\b|you|if|please)[^.]{0,99}\b(?:is|was|are)\b(?! never| not)", re.I
)
_APOLOGY = re.compile(r"\W*+(?:I'm |I am )?(?:sorry|apolog)[^.]{0,20}[.!]", re.I)
_TAKEN_BACK = re.compile(
    r"[.!…] (?:sorry|wait|no,? wait|oops|actually,? no|correction|scratch that)\b[,:.!—]"
    r"|\A(?:maybe|possibly|(?:it )?(?:could|might) be|(?:it's |it is )?either)\b[^.]{1,60}\b(?:maybe|or)\b",
    re.I,
)

_FACT = re.compile(
    r"\b(?:who(?:m|se)?|which|what|where|when|how (?:many|much|old|long|far|tall|high))\b"
    r"|^(?:name|is|are|was|were|does|did|has|have)\b",
    re.I,
)
_OPEN_ENDED = re.compile(
    r"\b(?:why|how (?!many|much|old|long|far|tall|high)|what (?:if|are|would|should|can|happens)"
    r"|(?:do|would) you|explain|describe|discuss|compare"
    r"|summari[sz]e|translate|rewrite|suggest|recommend|differences?|should i)\b"
    r"|(?:^|[.?!] |please |you )(?:write|draft|compose|list|give|tell|create|generate)\b|```",
    re.I | re.M,
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!Mrs\.)(?<!\b\d\.) +"
    r"(?=[A-ZÀ-ÞА-Я\u0620-\u064a\uac00-\ud7af])|(?<=[。！？।]) *+|\s*?\n"
)
_VERB = re.compile(r"\b(?:is|are|was|were)\b")
_YES_OR_NO = re.compile(r"\W{0,3}(yes|no)\**(?:[,.!:;]|$)", re.I)
_FILLER = frozenset(
    {"a", "an", "the", "is", "are", "was", "were", "be", "it", "s", "its", "that", "this", "of", "in", "on"}
    | {"at", "by", "to", "as", "and", "also", "called", "known", "named", "located"}
)
_OPENING = 600
_NEAR = 0.9  # the most that two different answers can agree


class TextFormat(CarefulFormat):
    blocking = True

    def instruction(self, task: Task) -> str:
        return "Answer in a few words." if _asks_a_fact(task.prompt) else ""

    def find(self, task: Task, text: str) -> str | None:
        said = clean(task.prompt, text)
        language = language_of(said, task.prompt)
        answer = _short_answer(task, said, language)
        if answer is None:
            # An essay may well go on with "Question: ..." lines of its own.
            answer = said if _asks_a_fact(task.prompt) else without_loop(spoken(text)).strip()
        if _declines(task.prompt, answer, language):
            raise Doubt(DECLINES)
        if _is_phrase(answer):
            answer = first_line(answer)
            answer = answer.removesuffix(".") if answer.count(".") == 1 else answer.rstrip("。।")
        return answer or None

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        texts = [str(answer) for answer in answers]
        keys = [_key_of(task.prompt, text) if _is_short(text) else _digest(text) for text in texts]
        passages = dict(sorted(zip(keys, texts, strict=True)))
        claims = {key: _claim_of(task.prompt, text) for key, text in passages.items()}
        # Two replies that name different facts are still close in meaning, so facts go by their words.
        longest = _PARAGRAPH if _asks_a_fact(task.prompt) else 0
        essays = {key: text for key, text in passages.items() if not _is_short(text) and len(text) > longest}
        in_meaning = _closeness_in_meaning(essays) if len(essays) > 1 else {}

        def closeness(key: str, other: str) -> float:
            if key in essays and other in essays:
                return in_meaning.get(key, {}).get(other, 0.0)
            if _in_other_currencies(passages[key], passages[other]):
                return 0.0
            return _shared_claim(claims[key], claims[other])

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


def _declines(prompt: str, answer: str, language: Language) -> bool:
    """Only to a question of fact is "Sorry, I can't" surely a refusal, and not the text that was wanted."""
    if len(answer) > _PARAGRAPH:
        return False
    glossed = language.glossed(answer)
    if not _asks_a_fact(prompt):
        return _is_short(answer) and is_refusal(glossed)
    first = _sentences_of(glossed, 1 + bool(_APOLOGY.match(glossed)))
    if _GOES_ON.search(glossed) or answers_anyway(glossed) or "**" in glossed:
        return False
    if declines(first):
        return True
    if declines(glossed) and (", but " in first or not _VERB.search(first[:60])):
        raise Doubt(WAVERS)
    return False


def _short_answer(task: Task, said: str, language: Language) -> str | None:
    """The few words that answer, in a reply that sets them apart from its remarks."""
    factual = _asks_a_fact(task.prompt)
    is_json = said.startswith(("{", "```")) or (factual and _AFTER_LEAD_IN.match(said))
    if is_json and not task.messages and (field := answer_field(said)):
        return field.strip()
    if language.gloss:
        said = _HEADING.sub(lambda found: _in_english(found[0], language), said)
    *before, labelled = _LABELLED.split(said)
    labelled = re.sub(r"^\*\*(?=\s)", "", labelled).strip()
    if before and (factual or _is_short(labelled)):
        sentence = _sentences_of(first_line(labelled), 1)
        if sentence and _is_phrase(sentence) and (factual or "\n" not in labelled):
            return sentence
    if factual and len(said) <= _PARAGRAPH and (phrase := _in_bold(task.prompt, said)):
        return phrase
    if factual and len(said) <= _PARAGRAPH and _TAKEN_BACK.search(said):
        raise Doubt(WAVERS)
    opening = _sentences_of(said, 1)
    is_heading = opening.startswith(("#", "|")) or opening.rstrip("*").endswith((":", "?", "？", ","))
    is_heading |= opening.endswith(("!", "！")) and opening != said and len(opening.split()) > 1
    if (
        factual
        and len(said) <= _PARAGRAPH
        and _is_phrase(opening)
        and not (is_heading or _PREAMBLE.match(opening))
    ):
        is_list = all(_is_phrase(line) for line in said.splitlines()) and len(set(said.splitlines())) > 1
        return None if is_list else opening
    return None


def _in_bold(prompt: str, said: str) -> str | None:
    """The one new phrase that a reply stresses, unless it does so to correct or refine it."""
    fresh = {span for span in stressed(said) if not _asked(prompt).issuperset(_words(span))}
    if len(fresh) != 1 or _YES_OR_NO.match(said) or re.search(r"\*\*, but\b|specifically", said):
        return None
    return next(filter(_is_phrase, fresh), None)


def _in_english(heading: str, language: Language) -> str:
    glossed = language.glossed(heading)
    return "\nAnswer: " if _LABELLED.match(glossed) else heading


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
    if _is_short(right):
        return 1.0 if _states(task.prompt, answer, right) else _nearly(task.prompt, answer, right)
    if _digest(answer) == _digest(right):
        return 1.0
    return _closeness_in_meaning({"answer": answer, "truth": right}).get("answer", {}).get("truth", 0.0)


def _nearly(prompt: str, answer: str, right: str) -> float:
    """Part of the credit for a short answer that has most of the truth's words, or nearly all its letters."""
    if not _is_short(answer):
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


@lru_cache(maxsize=64)
def _asks_a_fact(prompt: str) -> bool:
    """Whether a question looks like one that a name, a number or yes or no would answer."""
    language = language_of(prompt)
    glossed = language.glossed
    question = glossed(prompt.strip()[-400:].rpartition("\n\n")[2])
    # The gloss knows only the usual words that ask.
    asks = _FACT.search(question) or (language.gloss and question.rstrip().endswith("?"))
    return bool(asks) and not _OPEN_ENDED.search(f"{glossed(prompt[:400])}\n{question}")


def _sentences_of(text: str, count: int) -> str:
    """The first `count` sentences or lines of `text`."""
    return " ".join([part for part in _SENTENCE_END.split(text[:_OPENING]) if part.strip()][:count]).strip()


def _gist_of(prompt: str, text: str) -> str:
    """A short reply's words, without filler. Of "The capital of France is Paris", only "paris"."""
    language = language_of(prompt)
    if day := date_in(text, language):
        return in_words(day)
    text = language.glossed(text)
    if (yes_or_no := _YES_OR_NO.match(text)) and _asks_a_fact(prompt):
        return yes_or_no[1].lower()
    sides = [_words(side) for side in _VERB.split(text, maxsplit=1)]
    fresh = [side for side in sides if not (_asked(prompt) | _FILLER).issuperset(side)]
    return " ".join(fresh[0] if len(sides) == 2 and len(fresh) == 1 else _words(text))


def _claim_of(prompt: str, text: str) -> frozenset[str]:
    """The words that a reply's first sentence adds to the question."""
    words = _gist_of(prompt, _sentences_of(text, 1)).split()
    return frozenset([word for word in words if word not in _asked(prompt) or word in NEGATIONS] or words)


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
    if _gist_of(prompt, reply[:_OPENING]) == _gist_of(prompt, fact):
        return True
    before, found, _ = f" {' '.join(_words(_sentences_of(reply, 2)))} ".partition(
        f" {' '.join(_words(fact))} "
    )
    return bool(found) and not NEGATIONS.intersection(before.split()[-1:])


@lru_cache(maxsize=64)
def _asked(prompt: str) -> frozenset[str]:
    return frozenset(_words(language_of(prompt).glossed(prompt[-4000:])))


def _words(text: str) -> list[str]:
    words = [NUMBER_WORDS.get(word, word) for word in fold(re.sub(r"n['’]t\b", " not", text)).split()]
    kept = [word for word in words if word not in _FILLER]
    return [*kept, "a"] if words[-1:] == ["a"] else kept or words  # the "A" of "vitamin A" is no article
