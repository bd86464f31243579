"""The sizes and sentences of free text, and what kind of question it answers."""

import re
from functools import lru_cache

from weighin.formats.language import language_of
from weighin.formats.options import NUMBER_WORDS, fold

PARAGRAPH = 600  # characters: up to here, a reply may be a short answer with remarks
VERB = re.compile(r"\b(?:is|are|was|were)\b")
YES_OR_NO = re.compile(r"\W{0,3}(yes|no)\**(?:[,.!:;]|$)", re.I)
FILLER = frozenset(
    {"a", "an", "the", "is", "are", "was", "were", "be", "it", "s", "its", "that", "this", "of", "in", "on"}
    | {"at", "by", "to", "as", "and", "also", "called", "known", "named", "located"}
)

_SHORT_WORDS = 25
_SHORT_CHARACTERS = 200
_PHRASE_WORDS = 7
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
_REVIEW = re.compile(
    r"(?:\A\W*|[.?!] |please |you )(?:(?:code.)?review|critique|proofread|audit|assess|look over)"
    r" (?:this|the|my|these|our|it)\b"
    r"|\b(?:good|ok(?:ay)?|safe|ready) to (?:merge|ship|deploy)\b|\bsecond opinion\b",
    re.I,
)
_DIFF = re.compile(r"^(?:diff --git |@@ -\d)", re.M)
# After other text, a "where" is a question's only if it looks like one.
_ASKS = re.compile(r"[?？؟]|^(?:Q\w*: *)?(?:[Ww]h(?:o|om|ose|ich|at|ere|en)|[Hh]ow|[Nn]ame)\b(?! *=)", re.M)
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!Mrs\.)(?<! v\.)(?<!\b\d\.) +"
    r"(?=[A-ZÀ-ÞА-Я\u0620-\u064a\uac00-\ud7af])|(?<=[。！？।]) *+|\s*?\n"
)


def is_short(text: str) -> bool:
    return len(text) <= _SHORT_CHARACTERS and len(text.split()) <= _SHORT_WORDS


def is_phrase(text: str) -> bool:
    return is_short(text) and len(text.split()) <= _PHRASE_WORDS and "\n" not in text


def asks_a_review(prompt: str) -> bool:
    return bool(_REVIEW.search(prompt[:400]) or _DIFF.search(prompt[:4000]))


@lru_cache(maxsize=64)
def asks_a_fact(prompt: str) -> bool:
    """Whether a question looks like one that a name, a number or yes or no would answer."""
    if asks_a_review(prompt):  # what is attached to it may hold any word
        return False
    language = language_of(prompt)
    glossed = language.glossed
    before, _, last = prompt.strip()[-400:].rpartition("\n\n")
    question = glossed(last)
    if (before or len(prompt) > 400) and not _ASKS.search(question):
        return False
    # The gloss knows only the usual words that ask.
    asks = _FACT.search(question) or (language.gloss and question.rstrip().endswith("?"))
    return bool(asks) and not _OPEN_ENDED.search(f"{glossed(prompt[:400])}\n{question}")


def sentences_of(text: str, count: int) -> str:
    """The first `count` sentences or lines of `text`."""
    return " ".join([part for part in _SENTENCE_END.split(text[:PARAGRAPH]) if part.strip()][:count]).strip()


@lru_cache(maxsize=64)
def asked_in(prompt: str) -> frozenset[str]:
    return frozenset(words_of(language_of(prompt).glossed(prompt[-4000:])))


def words_of(text: str) -> list[str]:
    words = [NUMBER_WORDS.get(word, word) for word in fold(re.sub(r"n['’]t\b", " not", text)).split()]
    kept = [word for word in words if word not in FILLER]
    return [*kept, "a"] if words[-1:] == ["a"] else kept or words  # the "A" of "vitamin A" is no article
