"""Which of two candidates is better: A, B or tie. Each judge is asked in both orders."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from weighin.core import InputError, Proposal, Task
from weighin.formats.base import Comparison, Format
from weighin.formats.prompting import answer_prompt, fenced
from weighin.formats.reply import answer_field, clean, is_refusal, statements

_SIDES = {"A": 1, "tie": 0, "B": -1}
_LETTERS = {"a": "A", "1": "A", "first": "A", "b": "B", "2": "B", "second": "B"}
_KIND = r"(?:candidate|output|response|answer|option|assistant|model|text|summary|reply|solution)"
_SIDE = (
    rf"(?:{_KIND}[ _]?[(*]{{0,3}}(?P<named>[ab12])\b[)*]{{0,3}}|\((?P<bracketed>[ab])\)"
    rf"|(?-i:\b(?P<letter>[AB])\b)|\b(?:the )?(?P<ordinal>first|second)\b(?: {_KIND}| one)?)"
)
_TIE = (
    r"(?:(?:it(?:'s| is) )?(?:an? )?(?P<tie>tied?|draw|equal(?:ly good)?|both(?: are)? equal(?:ly good)?)\b)"
)
_ENDS = r"(?=[*_`\"'\])}]{0,4}(?:[.!:;]|,(?! ?(?:or|and)\b)| ?[\n(]| [-–—]|\Z| (?:because|since|as|wins)\b))"
_BETTER = (
    r"(?:is|seems|was) (?:the )?(?:[a-z]{1,12}ly |much |far )?"
    r"(?:better|best|superior|stronger|preferable|preferred|winner|more (?:accurate|helpful))"
)
_VERDICT = re.compile(rf"[\s*_`\"'\[(:]{{0,8}}(?:{_TIE}|{_SIDE}|(?P<small>[ab])\b){_ENDS}", re.I)
_MARKED = re.compile(
    r"\[\[|\b(?:winner|verdict|better(?: one)?|choice|preference|preferred)[\"'*_]{0,2}(?: ?:| is\b)", re.I
)
_DECLARED = [
    re.compile(way, re.I)
    for way in (
        rf"(?<!than )(?<!neither )(?<!nor )(?<!if )(?<!whether ){_SIDE}[*_]{{0,2}} (?:{_BETTER}|wins)\b",
        rf"\bI(?: would|'d)? (?:prefer|choose|pick|go with) [*]{{0,2}}{_SIDE}",
        r"(?<!not )\b(?P<tie>(?:it(?:'s| is)|call it) a (?:tie|draw)|are (?:tied|equally (?:good|bad)))\b",
    )
]
_REACH = 2000  # characters at each end of a reply
_LEANS = {1.0: "picked the first in both orders", -1.0: "picked the second in both orders"}


class PairFormat(Format):
    def question(self, task: Task) -> str:
        shown = (fenced(f"candidate_{side}", text) for side, text in zip("AB", task.candidates, strict=False))
        return "\n\n".join([task.prompt, *shown])

    def instruction(self, task: Task) -> str:
        return 'Which candidate is better? End your reply with "Answer:" and A, B or tie.'

    def read(self, task: Task, text: str) -> str | None:
        said = clean(task.prompt, text.replace(self.instruction(task), ""))
        said = said if len(said) < 2 * _REACH else f"{said[:_REACH]} … {said[-_REACH:]}"
        marked = [said[found.end() :] for found in _MARKED.finditer(said)][::-1]
        for stated in (answer_field(said) or "", *statements(said), *marked):
            if found := _VERDICT.match(stated):
                return _verdict(found)
        if is_refusal(said):
            return None
        if declared := [found for way in _DECLARED for found in way.finditer(said)]:
            return _verdict(max(declared, key=lambda found: found.start()))
        last = said.rpartition("\n")[2]
        found = _VERDICT.fullmatch(last.rstrip(".!*_`\"'] ")) or _VERDICT.match(said)
        return _verdict(found) if found and not said.startswith(":", found.end()) else None

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        return Comparison([str(answer) for answer in answers])

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        text = str(truth).strip()
        found = _VERDICT.fullmatch(text)
        right = _verdict(found) if found else dict(zip(task.candidates, "AB", strict=False)).get(text)
        if right is None:
            raise InputError(f"truth {text[:60]!r} is not a verdict; give A, B or tie")
        return [float(answer == right) for answer in answers]


def in_reverse(task: Task) -> Task:
    reverse, asked = replace(task, candidates=task.candidates[::-1]), answer_prompt(task)
    chat = (each.with_text(answer_prompt(reverse)) if each.text == asked else each for each in task.messages)
    return replace(reverse, messages=tuple(chat))


def read_both_orders(task: Task, proposal: Proposal) -> Proposal:
    """With one verdict, in the task's own order. A judge that follows the order has found a tie."""
    own, swapped = (PairFormat().read(task, text or "") for text in (proposal.text, proposal.swapped))
    if own is None or swapped is None:
        answer = own or {"A": "B", "B": "A"}.get(swapped or "", swapped)
        return replace(proposal, answer=answer)
    side, lean = _SIDES[own] - _SIDES[swapped], (_SIDES[own] + _SIDES[swapped]) / 2
    note = _LEANS.get(lean, "called it a tie in one order")
    answer = "A" if side > 0 else "B" if side < 0 else "tie"
    return replace(proposal, answer=answer, lean=lean, notes=(*proposal.notes, *[note] * bool(lean)))


def _verdict(found: re.Match[str]) -> str:
    return _LETTERS.get(next(filter(None, found.groups())).lower(), "tie")
