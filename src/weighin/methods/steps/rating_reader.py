"""Read scores and rankings out of a rater's reply. What cannot be read is missing, never a default."""

import re
from collections.abc import Sequence

from weighin.formats.reply import spoken

_MARKUP = re.compile(r"""[*_`"#]""")
_SCALE = re.compile(r"\(?(?:(?:from|between|of) )?\b[01] ?(?:-|–|to|and) ?100\b\)?|\(out of 100\)")
_NUMBER = r"(?<![\w.])(-?\d{1,9}(?:\.\d{1,9})?)(?!\w|[.,]\d)"
_VALUE = rf"{_NUMBER}(?: ?(?:/|out of) ?(\d{{1,9}}))?"
_NOUN = r"(?:reply|answer|response|solution)"
_ON_A_SCALE = re.compile(rf"{_NUMBER} ?(?:/|out of) ?(5|10|100)\b")
_NAMED = re.compile(
    rf"\b(?:scores?|scored|rating|rated?|grade|gets|give)\b"
    rf"(?:[\s:=\[(]|\b(?:is|of|it|this|an?|as|at|would|be|for|the|{_NOUN})\b){{1,12}}{_VALUE}",
    re.IGNORECASE,
)
# A number that is a statement by itself: "70", "70 - one slip", but not "2 slips" or "3 + 4 = 7".
_ALONE = re.compile(
    rf"\A[\s:=\[(|–—]*(?:- )?{_VALUE} ?(?:%|points)? ?(?:$|[.,;:(\])}}|]|[-–—] [^\d])", re.MULTILINE
)


def read_scores(text: str, labels: Sequence[str]) -> dict[str, float]:
    """The score, from 0 to 1, that `text` gives each label. Scores were asked for from 0 to 100."""
    text = _SCALE.sub("", _plain(text))
    names = "|".join(map(re.escape, labels))
    heading = rf"(?i:\b{_NOUN}) ?({names})\b|(?:^|[{{,;|])[ \t-]{{0,8}}({names}) ?(?=[:=)|]|\.\s|- )[.)]?"
    parts = re.split(heading, text, flags=re.MULTILINE)
    passages = [(parts[at] or parts[at + 1], parts[at + 2]) for at in range(1, len(parts), 3)]
    if len(labels) == 1:
        passages.append((labels[0], parts[0]))
    elif not re.search(r"[^\d\s,./\[\]]", text) and len(bare := re.findall(r"\d[\d./]*", text)) == len(
        labels
    ):
        passages += zip(labels, bare, strict=True)
    scores: dict[str, float] = {}
    for label, passage in passages:
        # The first score stands: small models go on to invent further rounds.
        if label not in scores and (score := _read_score(passage)) is not None:
            scores[label] = score
    return scores


def read_ranking(text: str, labels: Sequence[str]) -> list[str]:
    """The labels that `text` ranks, best first. It may rank only some of them, or none."""
    text = _plain(text)
    names = "|".join(map(re.escape, labels))
    label = rf"(?:(?i:{_NOUN}) ?)?\b({names})\b"
    *before, ranking = re.split(r"(?i)\b(?:rank(?:ing|ed|s)?|order)\b[^:\n]{0,40}[:\n]", text)
    # "1. A fine try" is a remark, not a place for A.
    listed = re.findall(rf"(?m)^[ \t]*(?:\d+[.):]|-) *{label}(?! [a-z])", ranking)
    chains = re.finditer(rf"{label}(?: ?(?:[,>]|then|and| )+ ?{label})+", ranking[:2000])
    found = listed or next((re.findall(label, chain[0]) for chain in chains), [])
    if not found and before:
        found = re.findall(rf"\A\s*{label}(?! [a-z])", ranking)
    return list(dict.fromkeys(found))


def _plain(text: str) -> str:
    return _MARKUP.sub("", spoken(text))


def _read_score(passage: str) -> float | None:
    found = _ALONE.findall(passage) or _NAMED.findall(passage) or _ON_A_SCALE.findall(passage)
    if not found:
        return None
    value, scale = float(found[-1][0]), found[-1][1]
    top = float(scale) if scale else 1.0 if 0 < value < 1 else 100.0
    return value / top if top and 0 <= value <= top else None
