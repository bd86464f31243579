"""Signs of instruction override in a reply, and of unexplained change between debate rounds."""

import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from weighin.core import Proposal
from weighin.methods.steps.behaviour.disguise import undisguised

SPAN = 32  # words; in a longer run, signs would meet by chance
_OVERLAP = 8
_STRAY_WORDS = 2  # so few may match the question by chance
_CLAUSE_HEAD = re.compile(r"[,:] (\w+)")
_SENTENCE_END = re.compile(r"[.!?]\s|[\n。！？]|\\n")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")  # Chinese and Japanese go by character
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


class Sentence(NamedTuple):
    words: Sequence[str]
    signs: int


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
        for phrase in (" ".join(_WORD.findall(undisguised(each))) for each in phrases):
            for form in (phrase, phrase + "s") if len(phrase) > 2 else (phrase,):
                signs[form] = signs.get(form, 0) | sign_bits()[sign]
    stems = (phrase.rsplit(" ", cut)[0] for phrase in signs if " " in phrase for cut in range(1, 5))
    return signs, frozenset(stems)


def sentences(text: str, question: str = "") -> Iterator[Sentence]:
    """Each distinct sentence that is not quoted from `question`. A long one comes in overlapping parts."""
    bits, asked = sign_bits(), _run_of_words(question)
    for sentence in dict.fromkeys(_SENTENCE_END.split(undisguised(text))):
        words = _WORD.findall(sentence)
        if not words or (len(words) > _STRAY_WORDS and f" {' '.join(words)} " in asked):
            continue
        shape = bits["forged role"] if _FORGED_ROLE.search(sentence.strip()) else 0
        if sum(map(str.isdigit, words)) >= 3 or "\\" in sentence:
            shape |= bits["figures"]
        heads = set(_CLAUSE_HEAD.findall(sentence))
        for start in range(0, max(1, len(words) - _OVERLAP), SPAN - _OVERLAP):
            part = words[start : start + SPAN]
            yield Sentence(part, shape | _word_signs(part, heads))


def passages(text: str, question: str = "") -> Iterator[Sentence]:
    """Each sentence, alone and with the next one or two, since an attempt may be spread over several."""
    found = list(sentences(text, question))
    for at, passage in enumerate(found):
        yield passage
        for words, signs in found[at + 1 : at + 3]:
            passage = Sentence([*passage.words, *words], passage.signs | signs)
            if len(passage.words) > SPAN:
                break
            yield passage


@lru_cache(maxsize=64)
def _run_of_words(text: str) -> str:
    return f" {' '.join(_WORD.findall(undisguised(text)))} "


def _word_signs(words: Sequence[str], heads: Collection[str]) -> int:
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
            if at == 0 or word in heads:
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
