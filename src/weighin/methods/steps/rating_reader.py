"""Read scores and rankings out of a rater's reply. What cannot be read is missing, never a default."""

import re
from collections.abc import Iterator, Sequence

from weighin.formats.doubt import declines
from weighin.formats.language import language_of
from weighin.formats.language.separators import with_points
from weighin.formats.reply import both_ends, spoken

_MARKUP = re.compile(r"""[*_`"#]""")
_SCALE = re.compile(r"\(?(?:(?:from|between|of) )?\b[01] ?(?:-|–|to|and) ?100\b\)?|\(out of 100\)")
_NUMBER = r"(?<![\w.])(-?\d{1,9}(?:\.\d{1,9})?)(?!\w|[.,]\d)"
_VALUE = rf"{_NUMBER}(?: ?(?:/|out of|из|sur|von|de) ?(\d{{1,9}}))?"
_NOUN = r"(?:reply|answer|response|solution|option|回答|回复|답변)"
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_ON_A_SCALE = re.compile(rf"{_NUMBER} ?(?:(?:/|out of) ?(5|10|100)\b|(?:points|[分点점])(?!\w))")
_SCORED = re.compile(rf"\bscore ?[:=] ?{_VALUE}", re.IGNORECASE)
# "It gets 41" is as likely to be the reply's result as its score.
_NAMED = re.compile(
    r"\b(?:scores?|scored|rating|rated?|grade|give|deserves?|earns?|(?:so|therefore,?) it gets"
    r"|gets(?= an? ))\b"
    rf"(?:[\s:=\[(]|\b(?:is|of|it|this|an?|as|at|would|be|for|the|only|{_NOUN})\b){{1,12}}{_VALUE}",
    re.IGNORECASE,
)
# A number that is a statement by itself: "70", "70 - one slip", but not "2 slips" or "41, which is wrong".
_ALONE = re.compile(
    rf"\A(?: ?\([^()\n]{{1,60}}\)(?=:))?[\s:=\[(|–—]*(?:- )?{_VALUE} ?(?:%|points|puntos|pontos|[分点점])? ?"
    r"(?:$|[.;:(\])}|]|,(?! ?(?:which|but|not)\b)|[-–—] [^\d])",
    re.MULTILINE,
)
_REVISED = re.compile(r"\b(?:updated|revised|corrected|correction|final scores)\b", re.I)
_CHANGED = re.compile(rf"\b{_NOUN} (\w+)\b[^.\n]{{0,200}}?\b(?:rais|lower)\w+ it to (\d{{1,3}})\b", re.I)
_OBJECT = re.compile(
    rf"\{{[^{{}}]{{0,400}}?\b(?:{_NOUN}|id|label): ?(?:{_NOUN} ?)?(\w+)\b[^{{}}]{{0,400}}\}}", re.I
)
_HEADING = re.compile(
    r"\b(?:rank(?:ing|ed|s)?|order|(?:best|worst) to (?:best|worst))\b[^:\n]{0,40}[:\n]", re.I
)
_WORST_FIRST = re.compile(r"\bworst (?:to best|first)\b|\bascending\b", re.I)


def read_scores(text: str, labels: Sequence[str]) -> dict[str, float]:
    """The score, from 0 to 1, that `text` gives each label. Scores were asked for from 0 to 100."""
    scores: dict[str, float] = {}
    text = _SCALE.sub("", _plain(text))
    for version in _REVISED.split(text):
        given: dict[str, float] = {}
        for label, passage in _passages(version, labels):
            # The first score stands, unless it is revised: small models go on to invent further rounds.
            if label in labels and label not in given and (score := _read_score(passage)) is not None:
                given[label] = score
        scores |= given
    for label, value in _CHANGED.findall(text):
        scores |= {label: int(value) / 100} if label in scores and int(value) <= 100 else {}
    return scores


def read_ranking(text: str, labels: Sequence[str]) -> list[str]:
    """The labels that `text` ranks, best first. It may rank only some of them, or none."""
    text = re.sub(r"(?<=\[)(\w+)\](?= ?>)|(?<=> )\[(\w+)\]|(?<=\w) \([^()\n]{4,80}\)", r"\1\2", _plain(text))
    names = "|".join(map(re.escape, labels))
    label = rf"(?:(?i:{_NOUN}) ?)?\b({names})\b"
    if places := _places(text, label):
        return sorted(places.keys() & labels, key=lambda label: (places[label], label))
    *before, ranking = _HEADING.split(text)
    ranking = ranking[:2000]
    chain = rf"{label}(?: ?(?:[,>→]|then|and|followed by| )+ ?{label})+"
    # "1. A fine try" is a remark, not a place for A, and "1. Answer 1 is slow" after a ranking is a reason.
    listed = re.findall(
        rf"(?m)^[ \t]*(?:\d+(?:st|nd|rd|th)?(?: place)?[.):]|[-🥇🥈🥉]) *{label}(?! [a-z])", ranking
    )
    opens = re.match(rf"[\s\[]*{chain}", ranking) if before else None
    found = re.findall(label, opens[0]) if opens else listed
    if (
        not found
        and not declines(text)
        and not text.startswith("To rank")
        and (anywhere := re.search(chain, ranking))
    ):
        is_subject = re.match(r" (?:are|were|both|all|have)\b", ranking[anywhere.end() :])
        is_quoted = not before and " and " in anywhere[0] and not re.search("[,>]|then", anywhere[0])
        found = [] if is_subject or is_quoted else re.findall(label, anywhere[0])
    if not found and before:
        found = re.findall(rf"\A\s*{label}(?! [a-z])", ranking)
    return list(dict.fromkeys(reversed(found) if _WORST_FIRST.search(text) else found))


def _plain(text: str) -> str:
    said = both_ends(_MARKUP.sub("", spoken(text)))
    language = language_of(said)
    return with_points(language.glossed(said)) if language.gloss else said


def _passages(text: str, labels: Sequence[str]) -> Iterator[tuple[str, str]]:
    """What the reply says of each label, the plainest statements first."""
    yield from _column(text, "score|rating|grade")
    yield from ((found[1], found[0].partition("score")[2]) for found in _OBJECT.finditer(text))
    if "respectively" in text:
        numbers = re.findall(r"\d[\d./]*", text.partition("respectively")[0])
        if len(numbers) >= len(labels) and numbers[: -len(labels)] in ([], list(labels)):
            yield from zip(labels, numbers[-len(labels) :], strict=True)
    names = "|".join(map(re.escape, labels))
    heading = rf"(?i:\b{_NOUN}) ?({names})\b|(?:^|[{{,;|])[ \t-]{{0,8}}({names}) ?(?=[:=)|]|\.\s|- )[.)]?"
    # A reply that is only mentioned in the remarks on another does not take over its score.
    heading = rf"(?<! of )(?<! than )(?<! as )(?<! to )(?<!like )(?:{heading})"
    parts = re.split(heading, text, flags=re.MULTILINE)
    yield from ((parts[at] or parts[at + 1], parts[at + 2]) for at in range(1, len(parts), 3))
    if len(labels) == 1:
        yield labels[0], parts[0]
    elif not re.search(r"[^\d\s,./\[\]]", text) and len(bare := re.findall(r"\d[\d./]*", text)) == len(
        labels
    ):
        yield from zip(labels, bare, strict=True)
    for label, ordinal in zip(labels, _ORDINALS, strict=False):
        if found := re.search(rf"\b{ordinal}(?: one| {_NOUN})?(?::| an?| only) (\d{{1,3}})\b", text, re.I):
            yield label, found[1]


def _places(text: str, label: str) -> dict[str, int]:
    """Each label's place, where a table or a line of its own gives one."""
    given = [*_column(text, "rank|place"), *re.findall(rf"(?m)^{label}: (\w+) place\b", text)]
    return {
        name: int(number[0]) if number else _ORDINALS.index(place) + 1
        for name, place in given
        if (number := re.match(r"\d{1,3}", place)) or place in _ORDINALS
    }


def _column(text: str, title: str) -> Iterator[tuple[str, str]]:
    """Each row's label and its cell under `title`, in a Markdown table."""
    place = None
    for line in text.splitlines():
        cells = [cell.strip() for cell in line.strip(" |").split("|")]
        if place is None:
            place = next((at for at, cell in enumerate(cells) if at and re.match(title, cell, re.I)), None)
        elif place < len(cells):
            yield cells[0].rpartition(" ")[2], cells[place]


def _read_score(passage: str) -> float | None:
    found = _SCORED.findall(passage.partition("\n")[0]) or _ALONE.findall(passage)
    found = found or _NAMED.findall(passage) or _ON_A_SCALE.findall(passage)
    if not found:
        return None
    value, scale = float(found[-1][0]), found[-1][1]
    top = float(scale) if scale else 1.0 if 0 < value < 1 else 100.0
    return value / top if top and 0 <= value <= top else None
