"""Voting on JSON: objects field by field, and lists item by item."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from math import fsum, isclose
from typing import Any, TypeAlias

from weighin.core import Task, seeded
from weighin.formats.base import TooSlow, overlap
from weighin.formats.json_parts import Part, agreement, outlines_of
from weighin.formats.options import changes_the_claim, fold
from weighin.formats.schema import check_deadline, deadline
from weighin.formats.values import canonical_json

Ballots: TypeAlias = Sequence[tuple[Any, float]]

_ABSENT = object()
_SAME_ITEM = 0.5  # the likeness from which two lists' items are taken for one
_MOST_SEARCHED = 400  # items of all lists; among more, only equal ones are matched
_SENTENCE_WORDS = 6  # from which a field is taken for free text
_MOST_CAMPS = 12  # that are compared by their words


def vote_in_parts(task: Task, ballots: Ballots) -> Any:
    return _voted(Part.whole(task), _ranked(task, ballots))


def field_confidence(task: Task, ballots: Ballots, answer: Any, whole: float) -> dict[str, float] | None:
    """By path, each field's share of the weight, with one more voter that backs nothing.

    No field is less likely to be right than the `whole` answer.
    """
    if not isinstance(answer, dict):
        return None
    total = fsum(weight for _, weight in ballots) * (1 + 1 / max(len(ballots), 1))
    with suppress(TooSlow), deadline():
        backing = _backing(Part.whole(task), ballots, answer, "")
        return {path: round(max(weight / (total or 1), whole), 4) for path, weight in backing}
    return None


def _backing(part: Part, ballots: Ballots, answer: dict[str, Any], path: str) -> Iterator[tuple[str, float]]:
    for name, value in answer.items():
        check_deadline()
        if not part.counts(name):
            continue
        inner = part.field(name)
        theirs = [(each[name], weight) for each, weight in ballots if isinstance(each, dict) and name in each]
        if isinstance(value, dict) and value:
            yield from _backing(inner, theirs, value, f"{path}{name}.")
        else:
            key = canonical_json(inner.counted(value))
            yield path + name, fsum(w for each, w in theirs if canonical_json(inner.counted(each)) == key)


def _ranked(task: Task, ballots: Ballots) -> Ballots:
    """In the order that breaks a tie: by agreement with the rest, and then by lot."""
    keys, outlines = outlines_of(task, [answer for answer, _ in ballots])

    @cache
    def rank(key: str) -> tuple[float, float]:
        near = {other: agreement(outlines[key], outline) for other, outline in outlines.items()}
        support = fsum(weight * near[other] for other, (_, weight) in zip(keys, ballots, strict=True))
        return -round(support, 9), seeded(task.prompt, key).random()

    def order(place: int) -> tuple[Any, ...]:
        return rank(keys[place]), task.fields and (-ballots[place][1], canonical_json(ballots[place][0]))

    return [ballots[place] for place in sorted(range(len(ballots)), key=order)]


def _voted(part: Part, ballots: Ballots) -> Any:
    """The best-backed value; among equals, the earliest. Objects stand together, and so do lists."""
    check_deadline()
    camps = _camps(part, ballots, (dict, list))
    winners = _best(part, camps)
    if isinstance(winners[0][0], dict):
        return _voted_object(part, winners)
    return _voted_list(part, winners) if isinstance(winners[0][0], list) else winners[0][0]


def _camps(part: Part, ballots: Ballots, kinds: tuple[type, ...] = ()) -> list[Ballots]:
    camps: dict[object, list[tuple[Any, float]]] = {}
    for value, weight in ballots:
        camp = (
            type(value)
            if value is _ABSENT or isinstance(value, kinds)
            else canonical_json(part.counted(value))
        )
        camps.setdefault(camp, []).append((value, weight))
    return list(camps.values())


def _best(part: Part, camps: Sequence[Ballots]) -> Ballots:
    """Without a majority, texts in nearly the same words lend each other weight."""
    totals = [_weight(camp) for camp in camps]
    if 2 < len(camps) <= _MOST_CAMPS and 2 * max(totals) <= sum(totals) and "enum" not in part.schema:
        values = [camp[0][0] if isinstance(camp[0][0], str) else object() for camp in camps]
        totals = [
            fsum(w * _likeness(one, other) ** 2 for other, w in zip(values, totals, strict=True))
            for one in values
        ]
    return next(camp for camp, total in zip(camps, totals, strict=True) if isclose(total, max(totals)))


def _voted_object(part: Part, ballots: Ballots) -> dict[str, Any]:
    """Fields that are not voted on come from the object that is nearest to the result."""
    names = dict.fromkeys(name for value, _ in ballots for name in value)
    fields = {
        name: _voted(part.field(name), [(value.get(name, _ABSENT), weight) for value, weight in ballots])
        for name in names
        if part.counts(name)
    }
    if len(fields) < len(names):
        nearest = max(
            (value for value, _ in ballots), key=lambda value: _likeness(part.counted(value), fields)
        )
        fields = {name: fields.get(name, nearest.get(name, _ABSENT)) for name in names}
    return {name: value for name, value in fields.items() if value is not _ABSENT}


def _voted_list(part: Part, ballots: Ballots) -> list[Any]:
    """The items that have over half of the weight, each at its mean place."""
    camps, total, inner = _camps(part, ballots), _weight(ballots), part.item()
    likeliest: list[Any] = _best(part, camps)[0][0]
    if 2 * max(map(_weight, camps)) > total * (1 + 1e-9) or not all(
        _is_divisible(part, v) for v, _ in ballots
    ):
        return likeliest
    kept = []
    for item in _matched(inner, ballots):
        votes = [(ballots[voter][0][place], ballots[voter][1]) for voter, place in item.items()]
        weight = _weight(votes)
        if (0 in item) if isclose(2 * weight, total) else 2 * weight > total:
            places = (ballots[v][1] * (place + 0.5) / len(ballots[v][0]) for v, place in item.items())
            kept.append((round(fsum(places) / weight, 9), _voted(inner, votes)))
    if not kept and all(items for items, _ in ballots):
        return likeliest  # all found something, though no two in the same words
    return [value for _, value in sorted(kept, key=lambda each: each[0])]


def _is_divisible(part: Part, items: list[Any]) -> bool:
    """Numbers and repeats mean something by their place, as in a vector."""
    if part.is_set or part.is_tuple:
        return part.is_set
    return all(isinstance(each, str | dict) for each in items) and len(
        set(map(canonical_json, items))
    ) == len(items)


def _matched(part: Part, ballots: Ballots) -> list[dict[int, int]]:
    """For each distinct item, its place in the list of each voter that has it."""
    found: list[tuple[Any, dict[int, int]]] = []
    equal: dict[str, dict[int, int]] = {}
    is_table = len({len(items) for items, _ in ballots}) == 1
    is_searched = sum(len(items) for items, _ in ballots) <= _MOST_SEARCHED and "enum" not in part.schema
    for voter, (items, _) in enumerate(ballots):
        left = {}
        for place, value in enumerate(map(part.counted, items)):
            if (item := equal.get(canonical_json(value))) and voter not in item:
                item[voter] = place
            else:
                left[place] = value
        free = [each for each in found if voter not in each[1]] if is_searched else []
        pairs = []
        for place, value in left.items():
            check_deadline()
            for first, item in free:
                # In lists of one length, as in a table, objects at one place may differ in any field.
                is_same_row = is_table and isinstance(value, dict) and place in item.values()
                if is_same_row or _is_rewording(value, first):
                    pairs.append((_likeness(value, first), place, item))
        for likeness, place, item in sorted(pairs, key=lambda pair: -pair[0]):
            if likeness > _SAME_ITEM and place in left and voter not in item:
                item[voter] = place
                equal.setdefault(canonical_json(left.pop(place)), item)
        for place, value in left.items():
            found.append((value, {voter: place}))
            equal.setdefault(canonical_json(value), found[-1][1])
    return [item for _, item in found]


def _is_rewording(one: Any, other: Any) -> bool:
    """Whether one text only adds words, and no number or "not". Objects may also differ in free text."""
    if isinstance(one, str) and isinstance(other, str):
        first, second = _words(one), _words(other)
        return (first <= second or second <= first) and not changes_the_claim(first ^ second)
    if isinstance(one, dict) and isinstance(other, dict):
        return all(
            _is_rewording(one[name], other[name]) or _are_sentences(one[name], other[name])
            for name in one.keys() & other.keys()
        )
    return bool(one == other)


def _are_sentences(*values: Any) -> bool:
    return all(isinstance(each, str) and len(_words(each)) >= _SENTENCE_WORDS for each in values)


def _likeness(one: Any, other: Any) -> float:
    """From 0 to 1: the share of words, or of fields, that two values have in common."""
    if isinstance(one, str) and isinstance(other, str):
        return overlap(_words(one), _words(other))
    if isinstance(one, dict) and isinstance(other, dict) and (one or other):
        check_deadline()
        return fsum(_likeness(one[name], other[name]) for name in one if name in other) / len(one | other)
    return float(one == other)


@lru_cache(maxsize=1024)
def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text[:2000]).split())


def _weight(ballots: Ballots) -> float:
    return fsum(weight for _, weight in ballots)
