"""Which options or labels a passage names, and whether it is for or against each."""

import re
from collections.abc import Iterator
from functools import lru_cache

from weighin.formats.options import fold
from weighin.formats.schema import check_deadline

_CLAUSE = re.compile(r"[,;.!?]\s|\n|\bbut\b|(?=\b(?:because|since|so|therefore)\b)")
_DETERMINER = re.compile(r"\bno(?= [^\W\d])(?! (?:because|since|as)\b)", re.I)
_ARABIC_AND = re.compile(r"\bو(?=\w\w)")  # it is joined to the next word
_CONTRACTED = re.compile(r"n't\b|(?<=\bcan)not\b")
_DENIED_BEFORE = re.compile(
    r" (?:not|no|nor|neither|without|never|nothing|hardly|rather than|instead of|far from|short of"
    r"|except|unlike|beyond) "
    r"(?!(?:doubt|question|only|just) )| (?:non|anti|rules? out) $"
)
_DENIED_AFTER = re.compile(
    r"(?:(?:\||and|or) )*+(?:(?:is|are|was|were|do|does|did|would|can|has|have) (?:\w+ly |also |all |both )?"
    r"(?:not|wrong|incorrect|out|ruled out|absent|false)|not $|is not )"
)
_REACH = 6


def stances(passage: str, names: tuple[str, ...]) -> Iterator[tuple[int, bool]]:
    """The place in `names` of each one that a glossed passage holds, and whether it is affirmed there."""
    by_first_word = _by_first_word(names)
    for clause in dict.fromkeys(_CLAUSE.split(passage)):
        check_deadline()
        words = f" {_words(clause)} "
        held = sorted(each for word in {*words.split(" ")} for each in by_first_word.get(word, ()))
        found = []
        for _, folded, place in held:
            if f" {folded} " in words:
                words = words.replace(f" {folded} ", f" |{place} ")  # "not spam" is not also "spam"
                found.append(place)
        for place in found:
            before, _, after = words.partition(f" |{place} ")
            # A denial reaches a few words, and on through a list.
            reach = [word for word in before[-400:].split() if word[0] != "|" and word not in ("and", "or")]
            before = " " + " ".join(reach[-(_REACH if before.isascii() else 4 * _REACH) :])
            after = re.sub(r"\|\d+", "|", after[:200])
            yield place, not (_DENIED_BEFORE.search(f"{before} ") or _DENIED_AFTER.match(after))
    whole = f" {_words(passage)} "
    for place, folded in _with_clauses(names):
        if f" {folded} " in whole:
            yield place, True


def _words(text: str) -> str:
    """The "no" of "no errors" is not the option "No"."""
    text = text if text.isascii() else _ARABIC_AND.sub("and ", text)
    return fold(_CONTRACTED.sub(" not", _DETERMINER.sub("not", text))).replace("ca not", "can not")


@lru_cache(maxsize=64)
def _by_first_word(names: tuple[str, ...]) -> dict[str, list[tuple[int, str, int]]]:
    index: dict[str, list[tuple[int, str, int]]] = {}
    for place, folded in enumerate(map(_words, names)):
        if folded:
            index.setdefault(folded.partition(" ")[0], []).append((-len(folded), folded, place))
    return index


@lru_cache(maxsize=64)
def _with_clauses(names: tuple[str, ...]) -> list[tuple[int, str]]:
    return [(place, _words(name)) for place, name in enumerate(names) if _CLAUSE.search(name)]
