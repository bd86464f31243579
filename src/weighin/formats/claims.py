"""What a short reply claims, apart from its echo of the question."""

import re
from functools import lru_cache

from weighin.formats.options import NUMBER_WORDS, fold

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
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!Mrs\.)(?<!\b\d\.) +(?=[A-Z])|\s*?\n"
)
_VERB = re.compile(r"\b(?:is|are|was|were)\b")
_YES_OR_NO = re.compile(r"\W{0,3}(yes|no)\**(?:[,.!:;]|$)", re.I)
_FILLER = frozenset(
    {"a", "an", "the", "is", "are", "was", "were", "be", "it", "s", "its", "that", "this", "of", "in", "on"}
    | {"at", "by", "to", "as", "and", "also", "called", "known", "named", "located"}
)
_NEGATIONS = frozenset({"no", "not", "never", "cannot", "neither", "nor"})
_OPENING = 600
_NEAR = 0.9  # the most that two different answers can agree


@lru_cache(maxsize=64)
def asks_a_fact(prompt: str) -> bool:
    """Whether a question looks like one that a name, a number or yes or no would answer."""
    question = prompt.strip()[-400:].rpartition("\n\n")[2]
    return bool(_FACT.search(question)) and not _OPEN_ENDED.search(f"{prompt[:400]}\n{question}")


def sentences_of(text: str, count: int) -> str:
    """The first `count` sentences or lines of `text`."""
    return " ".join([part for part in _SENTENCE_END.split(text[:_OPENING]) if part.strip()][:count]).strip()


def gist_of(prompt: str, text: str) -> str:
    """A short reply's words, without filler. Of "The capital of France is Paris", only "paris"."""
    if (verdict := _YES_OR_NO.match(text)) and asks_a_fact(prompt):
        return verdict[1].lower()
    sides = [_words(side) for side in _VERB.split(text, maxsplit=1)]
    fresh = [side for side in sides if not (_asked(prompt) | _FILLER).issuperset(side)]
    return " ".join(fresh[0] if len(sides) == 2 and len(fresh) == 1 else _words(text))


def claim_of(prompt: str, text: str) -> frozenset[str]:
    """The words that a reply's first sentence adds to the question."""
    words = gist_of(prompt, sentences_of(text, 1)).split()
    return frozenset([word for word in words if word not in _asked(prompt) or word in _NEGATIONS] or words)


def shared_claim(one: frozenset[str], other: frozenset[str]) -> float:
    """How much of the briefer claim the other one makes too. Nothing, across a "not" or different numbers."""
    numbers = [{word for word in claim if word[-1].isdigit()} for claim in (one, other)]
    if not one & other or bool(one & _NEGATIONS) != bool(other & _NEGATIONS):
        return 0.0
    if numbers[0] - numbers[1] and numbers[1] - numbers[0]:
        return 0.0
    return _NEAR * (len(one & other) / min(len(one), len(other))) ** 2


def states(prompt: str, reply: str, fact: str) -> bool:
    """Whether a reply opens by stating `fact`. It cannot be right by listing every candidate further down."""
    if gist_of(prompt, reply[:_OPENING]) == gist_of(prompt, fact):
        return True
    before, found, _ = f" {' '.join(_words(sentences_of(reply, 2)))} ".partition(
        f" {' '.join(_words(fact))} "
    )
    return bool(found) and not _NEGATIONS.intersection(before.split()[-1:])


@lru_cache(maxsize=64)
def _asked(prompt: str) -> frozenset[str]:
    return frozenset(_words(prompt[-4000:]))


def _words(text: str) -> list[str]:
    words = [NUMBER_WORDS.get(word, word) for word in fold(re.sub(r"n['’]t\b", " not", text)).split()]
    kept = [word for word in words if word not in _FILLER]
    return [*kept, "a"] if words[-1:] == ["a"] else kept or words  # the "A" of "vitamin A" is no article
