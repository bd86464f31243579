"""Which of two candidates is better: A, B or tie. Each judge is asked in both orders."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from weighin.core import InputError, Proposal, Task
from weighin.formats.base import Comparison
from weighin.formats.doubt import DECLINES, WAVERS, CarefulFormat, Doubt, declines, is_refusal
from weighin.formats.language import language_of
from weighin.formats.prompting import answer_prompt, fenced
from weighin.formats.reply import both_ends, clean

_SIDES = {"A": 1, "tie": 0, "B": -1}
_OTHER = {"A": "B", "B": "A", "tie": "tie"}
_LETTERS = dict.fromkeys(("a", "1", "first", "former"), "A") | dict.fromkeys(
    ("b", "2", "second", "latter"), "B"
)
_KIND = r"(?:candidate|output|response|answer|option|assistant|model|text|summary|reply|solution)"
_SIDE = (
    rf"(?:{_KIND}[ _]?[(*]{{0,3}}([ab12])\b[)*]{{0,3}}|\(([ab])\)|(?-i:\b([AB])\b)"
    rf"|\b(?:the )?((?a:first|second|former|latter))\b(?: {_KIND}| one)?)"
)
_TIE = r"(?:it(?:'s| is) )?(?:an? )?(tied?|draw|(?:both(?: are)? )?equal(?:ly good)?|both|neither)\b"
_LEAD = r"[\s*_`\"'\[(<:]{0,8}"
_ENDS = r"(?=[*_`\"'\])}>]{0,4}(?:[.!;<]|,(?! ?(?:or|and)\b)| ?[\n(]| [-–—]|\Z| (?:because|since|as|wins)\b))"
_VERDICT = re.compile(rf"{_LEAD}(?:{_TIE}|{_SIDE}|([ab])\b){_ENDS}", re.I)
_AFTER_A_MARK = re.compile(rf"{_LEAD}(?:([12])\b|(?-i:(C))\b){_ENDS}")  # C is MT-Bench's tie
_RANKED = re.compile(rf"{_LEAD}([AB]) ?(>>?|<<?|=) ?(?!\1)[AB]\b")
# Not "the answer is", since a judge often quotes the answers that it is judging.
_MARK = re.compile(
    r"\[\[|\bfinal answer is\b|\[RESULT\]|<(?:verdict|winner|answer|choice)>"
    r"|\\boxed\{|\bthe (?:winner|better \w{1,12}) is\b|\bverdict is\b"
    r"|(?:(?:^|[.!] |[{,] ?)[#*\"'\- ]{0,6}(?:final[ _])?answer"
    r"|\b(?:winner|verdict|better(?:[ _]\w{1,12})?|overall|choice|preference|preferred))[\"'*_]{0,2} ?:",
    re.I | re.M,
)
_VERY = r"(?:by far )?(?:the )?(?:[a-z]{1,12}ly |much |far )?"
_WINS = (
    rf"(?:is|seems|was) {_VERY}(?:better|best|superior|stronger|preferable|preferred|winner"
    r"|more (?:accurate|helpful|complete))|wins|outperforms|edges (?:out|it)|beats|is the one I"
)
_LOSES = (
    rf"(?:is|seems|was) {_VERY}(?:worse|weaker|inferior|less (?:accurate|helpful)|not as good|outperformed)"
)
_DECLARED = [
    (re.compile(way, re.I), is_praise)
    for way, is_praise in (
        (rf"(?<!than ){_SIDE}[*_]{{0,2}} (?:{_WINS})\b", True),
        (rf"\bI(?: would|'d)? (?:prefer|choose|pick|send|go with|lean towards?) [*]{{0,2}}{_SIDE}", True),
        (rf"\b(?:edge|nod|win|vote) (?:goes )?to [*]{{0,2}}{_SIDE}", True),
        (rf"\bgives {_SIDE} the edge", True),
        (
            r"\b((?:it(?:'s| is)|call it) a (?:tie|draw)|call it even|are tied|(?:are"
            r"|them) equally (?:good|bad)"
            r"|neither(?: A nor B)? is better|(?<!to a )(?<!almost a )(?<!nearly a )tie(?=\W*$))\b",
            True,
        ),
        (rf"(?<!than ){_SIDE}[*_]{{0,2}} {_LOSES}\b", False),
    )
]
_RIGHT = re.compile(r"\b([AB])[)*]{0,3} is (?:right|correct|accurate)\b")
_WRONG = re.compile(r"\b([AB])[)*]{0,3} is (?:wrong|incorrect|inaccurate)\b")
_CLAUSE = re.compile(r"[.;!?]\s|\n|, (?=but|although|though|while|whereas)")
_DOUBTED = re.compile(r"\b(?:not|neither|nor|if|whether|although|though)\b|n['’]t\b", re.I)
_CONCLUDES = re.compile(r"\b(?:overall|therefore|thus|hence|in conclusion|on balance)\b", re.I)
_LEANS = {1.0: "picked the first in both orders", -1.0: "picked the second in both orders"}


class PairFormat(CarefulFormat):
    def question(self, task: Task) -> str:
        shown = (fenced(f"candidate_{side}", text) for side, text in zip("AB", task.candidates, strict=False))
        return "\n\n".join([task.prompt, *shown])

    def instruction(self, task: Task) -> str:
        return 'Which candidate is better? End your reply with "Answer:" and A, B or tie.'

    def find(self, task: Task, text: str) -> str | None:
        said = both_ends(clean(task.prompt, text.replace(self.instruction(task), "")))
        said = language_of(said, task.prompt).glossed(said)
        for mark in reversed(list(_MARK.finditer(said))):
            rest = said[mark.end() : mark.end() + 100]
            if verdict := _stated(rest) or _verdict(_AFTER_A_MARK.match(rest)):
                return verdict
        if is_refusal(said):
            raise Doubt(DECLINES)
        for line in (said.rpartition("\n")[2], said.partition("\n")[0]):
            if len(line) < 25 and (verdict := _stated(line)) and not _declared(line):
                return verdict
        declared = _declared(said)
        if len(declared) > 1:
            raise Doubt(WAVERS)
        if declared:
            return declared.pop()
        if declines(_CLAUSE.split(said)[0]) and not re.search(r"\b[AB]\b", said[:30]):
            raise Doubt(DECLINES)
        if len(right := set(_RIGHT.findall(said))) == 1 and {_OTHER[each] for each in right} == set(
            _WRONG.findall(said)
        ):
            return str(right.pop())
        return _stated(said) or _verdict(re.fullmatch(rf"(?i:the answer is){_LEAD}{_SIDE}[*.]{{0,3}}", said))

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        return Comparison([str(answer) for answer in answers])

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        text = str(truth).strip()
        right = _verdict(_VERDICT.fullmatch(text)) or dict(zip(task.candidates, "AB", strict=False)).get(text)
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
        answer = own or _OTHER.get(swapped or "")
        return replace(proposal, answer=answer)
    side, lean = _SIDES[own] - _SIDES[swapped], (_SIDES[own] + _SIDES[swapped]) / 2
    note = _LEANS.get(lean, "called it a tie in one order")
    answer = "A" if side > 0 else "B" if side < 0 else "tie"
    return replace(proposal, answer=answer, lean=lean, notes=(*proposal.notes, *[note] * bool(lean)))


def _stated(text: str) -> str | None:
    """The verdict that the text opens with."""
    if ranked := _RANKED.match(text):
        return {">": ranked[1], "<": _OTHER[ranked[1]], "=": "tie"}[ranked[2][0]]
    return _verdict(_VERDICT.match(text))


def _declared(said: str) -> set[str]:
    """The verdicts of its concluding clauses, or if it has none, of all that are not in doubt."""
    found: dict[bool, set[str]] = {True: set(), False: set()}
    for clause in _CLAUSE.split(said):
        for way, is_praise in _DECLARED:
            for each in way.finditer(clause):
                if (verdict := _verdict(each)) and not _DOUBTED.search(clause, 0, each.start()):
                    found[bool(_CONCLUDES.search(clause))].add(verdict if is_praise else _OTHER[verdict])
    return found[True] or found[False]


def _verdict(found: re.Match[str] | None) -> str | None:
    return found and _LETTERS.get(next(filter(None, found.groups())).lower(), "tie")
