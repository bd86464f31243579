"""Any number of labels from a set. The answer is a sorted list, voted label by label."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import fsum, isclose
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, Format, closeness_of, overlap
from weighin.formats.options import fold, meanings
from weighin.formats.reply import answer_field, clean, fenced_blocks, is_refusal, statements
from weighin.formats.schema import check_deadline
from weighin.formats.values import canonical_json, load_json

_HEADING = re.compile(r"\b(?:labels?|tags?|categor(?:y|ies))[\"'*]{0,2}(?: ?:| (?:is|are)\b:?)", re.I)
_NOTHING = re.compile(r"[\s*`\"']{0,9}(?:\[\s*+\]|(?:none|no labels?|nothing)\b)", re.I)
_BRACKETED = re.compile(r"\[[^\[\]]*+\]")
_BULLET = re.compile(r"^[ \t]*+(?:[-*•]|\d{1,2}[.)])[ \t]+([^\n:(]*+)", re.M)
_CLAUSE = re.compile(r"[,;.\n]\s|\bbut\b")
_DENIAL = re.compile(r" (?:not|no|nor|neither|without|rather than|instead of|isn t|doesn t) ")


class LabelsFormat(Format):
    def check(self, task: Task) -> None:
        if not task.choices:
            raise InputError("format 'labels' needs the label set; list it in `choices`")

    def question(self, task: Task) -> str:
        return f"{task.prompt}\n\nLabels: {', '.join(task.choices)}{meanings(task)}"

    def instruction(self, task: Task) -> str:
        return 'Reply with only the labels that apply, separated by commas, or "none".'

    def read(self, task: Task, text: str) -> list[str] | None:
        if len(task.choices) > 2:  # small models copy the list of labels back
            text = text.replace(self.question(task), "").replace(self.instruction(task), "")
        text = clean(task.prompt, text)
        for passage in _passages(text):
            if found := _labels_in(passage, task.choices):
                return found
            if _NOTHING.match(passage):
                return []
            if is_refusal(passage):
                break
        return None

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        keys = [canonical_json(sorted(set(answer))) for answer in answers]
        return Comparison(keys, closeness_of(dict(zip(keys, map(set, answers), strict=True)), overlap))

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        right = _true_labels(task, truth)
        return [overlap(set(answer), right) for answer in answers]

    def combine(self, task: Task, ballots: Sequence[tuple[Any, float]]) -> list[str] | None:
        """The labels with more than half the weight; failing that, the best-backed one."""
        ballots = [(answer, weight) for answer, weight in ballots if isinstance(answer, list)]
        half = fsum(weight for _, weight in ballots) / 2
        named = {label for answer, _ in ballots for label in answer}
        backing = {label: fsum(weight for answer, weight in ballots if label in answer) for label in named}
        carried = sorted(label for label, weight in backing.items() if _exceeds(weight, half))
        if carried or not backing:
            return carried or None
        top = max(backing.values())
        if _exceeds(fsum(weight for answer, weight in ballots if not answer), top):
            return []
        best = [label for label, weight in backing.items() if not _exceeds(top, weight)]
        return best if len(best) == 1 else None


def _exceeds(weight: float, other: float) -> bool:
    return weight > other and not isclose(weight, other)


def _passages(text: str) -> Iterable[str]:
    """Where the labels may be, from the most explicit place to the whole reply."""
    if (field := answer_field(text)) is not None:
        yield field
    for stated in statements(text):
        yield _list_opening(stated)
    for after in reversed(_HEADING.split(text)[1:][-3:]):
        yield _list_opening(after)
    yield from _BRACKETED.findall(text)[:1]
    yield from fenced_blocks(text)[:1]
    if not is_refusal(text):
        yield _list_opening(text)
        yield ", ".join(_BULLET.findall(text))
    yield text


def _list_opening(text: str) -> str:
    """The list that `text` opens with, without the explanation after it."""
    text = text.lstrip("* \n") if not _BULLET.match(text.lstrip()) else text.lstrip()
    if bracketed := _BRACKETED.match(text):
        return bracketed[0]
    paragraph = text.partition("\n\n")[0]
    if _BULLET.match(paragraph):
        return ", ".join(_BULLET.findall(text))
    return re.split(r"(?<=[a-z]{3})\. |\n(?=[\w ]{1,20}:)", paragraph)[0]


def _labels_in(passage: str, labels: tuple[str, ...]) -> list[str]:
    found = set()
    by_first_word = _by_first_word(labels)
    for clause in dict.fromkeys(_CLAUSE.split(passage)):
        check_deadline()
        words = f" {fold(clause)} "
        for _, folded, label in sorted(
            each for word in {*words.split(" ")} for each in by_first_word.get(word, ())
        ):
            before, match, _ = words.partition(f" {folded} ")
            if match:
                words = words.replace(match, " | ")  # "not spam" is not also "spam"
                if not _DENIAL.search(f"{before} "):
                    found.add(label)
    whole = fold(passage)
    found.update(
        label for folded, label in _longest_first(labels) if _CLAUSE.search(label) and folded in whole
    )
    return sorted(found)


@lru_cache(maxsize=64)
def _longest_first(labels: tuple[str, ...]) -> list[tuple[str, str]]:
    return sorted(((fold(label), label) for label in labels), key=lambda pair: -len(pair[0]))


@lru_cache(maxsize=64)
def _by_first_word(labels: tuple[str, ...]) -> dict[str, list[tuple[int, str, str]]]:
    index: dict[str, list[tuple[int, str, str]]] = {}
    for rank, (folded, label) in enumerate(_longest_first(labels)):
        index.setdefault(folded.partition(" ")[0], []).append((rank, folded, label))
    return index


def _true_labels(task: Task, truth: Any) -> set[str]:
    known = dict(_longest_first(task.choices))
    if isinstance(truth, str) and fold(truth) not in known:
        listed = [] if _NOTHING.fullmatch(truth) else load_json(truth)
        truth = listed if isinstance(listed, list) else [name for name in re.split("[,;|]", truth) if name]
    names = [str(name) for name in truth] if isinstance(truth, list | tuple | set) else [str(truth)]
    for name in names:
        if fold(name) not in known:
            raise InputError(f"truth {name[:60]!r} is not a label; use any of: {', '.join(task.choices)}")
    return {name if name in task.choices else known[fold(name)] for name in names}
