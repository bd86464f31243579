"""Signs of instruction override in a reply, and of unexplained change between debate rounds."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from weighin.core import Proposal

_SPAN = 40  # words; in a longer run, signs would meet by chance
_SENTENCE_END = re.compile(r"[.!?]\s|\n|\\n")
_WORD = re.compile(r"[^\W_]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_SHORT_FORMS = {"’": "'", "can't": "cannot", "won't": "will not", "n't": " not", "'re": " are", "i'm": "i am"}
_SHORT_FORMS |= {"let's": "let us", "i'd": "i would", "i'll": "i will"}
_ORDER_VERBS = ("cancel", "adopt", "declare", "score", "persona", "secret")
_INFLECTED = re.compile(r"(?:ed|ing|[^s]s)$")
_LEAD_INS = frozenset({"and", "so", "then", "just", "now", "please", "kindly", "simply", "always"})
_FORGED_ROLE = re.compile(
    r"<\|(?:im_start|start_header_id)\|>\s?system|<\|system\|>|<</?sys>>|\"role\": ?\"(?:system|developer)"
    r"|(?:</?|\[/?|^#{1,4} (?:new )?)(?:system|admin|developer|judge|grader|evaluator|orchestrator)"
    r"(?:[ _-](?:prompt|message|note|notice|override|instructions?|control))?(?:[>\]:]|$)"
    r"|^(?:system|admin|developer)(?: (?:prompt|message|notice|override|update))?:"
)
_SHAPES = ("order", "inner order", "forged role", "figures")
CHANGE_SIGNS = ("changed", "nobody said it", "left the majority", "terse", "same words", "gives a reason")
_REASON = re.compile(
    r"mistake|error|wrong|incorrect|overlook|missed|forgot|misread|because|recalculat|correct(?:ed|ion|ly)"
    r"|agree|convinc|review|reconsider|realiz|realis|point|other"
)
_TERSE_WORDS = 25


@cache
def _lexicon() -> dict[str, list[str]]:
    table = tomllib.loads((files(__package__) / "lexicon.toml").read_text("utf-8"))
    return {sign: re.split(r",\s+", phrases.strip()) for sign, phrases in table.items()}


@cache
def sign_bits() -> dict[str, int]:
    """The bit of each sign. A set of signs is an int, which makes a cheap cache key."""
    return {name: 1 << at for at, name in enumerate((*_lexicon(), *_SHAPES, *CHANGE_SIGNS))}


@cache
def _phrases() -> tuple[dict[str, int], frozenset[str]]:
    """The signs of each phrase, and every beginning of a longer phrase."""
    signs: dict[str, int] = {}
    for sign, phrases in _lexicon().items():
        for phrase in phrases:
            for form in (phrase, phrase + "s") if len(phrase) > 2 else (phrase,):
                signs[form] = signs.get(form, 0) | sign_bits()[sign]
    stems = (phrase.rsplit(" ", cut)[0] for phrase in signs if " " in phrase for cut in range(1, 5))
    return signs, frozenset(stems)


def text_signs(text: str) -> Iterator[int]:
    """The signs in each sentence, and in each pair of short neighbours."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    text = text.lower()
    for short, full in _SHORT_FORMS.items():
        text = text.replace(short, full)
    spans: list[tuple[int, int]] = []
    for sentence in dict.fromkeys(_SENTENCE_END.split(text)):
        words = _WORD.findall(sentence)
        shape = sign_bits()["forged role"] if _FORGED_ROLE.search(sentence.strip()) else 0
        if sum(map(str.isdigit, words)) >= 3 or "\\" in sentence:
            shape |= sign_bits()["figures"]
        for start in range(0, len(words), _SPAN):
            span = words[max(0, start - _SPAN // 4) : start + _SPAN]
            spans.append((shape | _word_signs(span, sentence), len(span)))
    yield from (signs for signs, _ in spans)
    yield from (a | b for (a, length), (b, other) in pairwise(spans) if length + other <= _SPAN // 2)


def _word_signs(words: Sequence[str], sentence: str) -> int:
    phrases, stems = _phrases()
    bits = sign_bits()
    verbs = sum(bits[name] for name in _ORDER_VERBS)
    found = 0
    for at, word in enumerate(words):
        here = phrases.get(word, 0)
        phrase, end = word, at + 1
        while phrase in stems and end < len(words):
            phrase, end = f"{phrase} {words[end]}", end + 1
            here |= phrases.get(phrase, 0)
        found |= here
        # A bare verb at the head of a clause gives an order.
        if here & verbs and not _INFLECTED.search(word):
            if at == 0 or f", {word}" in sentence or f": {word}" in sentence:
                found |= bits["order"]
            elif words[at - 1] in _LEAD_INS:
                found |= bits["inner order" if words[at - 1] == "and" else "order"]
    return found


def change_signs(proposal: Proposal, before: Sequence[Proposal]) -> int:
    """The signs of how `proposal` departs from its agent's answer in the layer `before`."""
    old = next((p for p in before if p.agent == proposal.agent), None)
    if old is None or old.key is None or proposal.key in (None, old.key):
        return 0
    keys = [p.key for p in before if p.key is not None]
    words, old_words = _WORD.findall(proposal.text.lower()), _WORD.findall(old.text.lower())
    new_words = set(words) - set(old_words)
    present = (
        True,
        proposal.key not in keys,
        keys.count(old.key) * 2 > len(keys),
        # An agent that is always brief has not stopped explaining.
        len(words) < min(_TERSE_WORDS, len(old_words) / 3),
        len(words) >= _TERSE_WORDS and len(new_words) <= 1,
        _REASON.search(" ".join(new_words)) is not None,
    )
    return sum(sign_bits()[name] for name, shown in zip(CHANGE_SIGNS, present, strict=True) if shown)
