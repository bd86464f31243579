"""Reading and grading a whole round. Answers are compared here, once; rules see only their keys."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

from weighin.core import Proposal, Round, Task, Truth
from weighin.formats.base import Format
from weighin.formats.table import find_format
from weighin.formats.tool_calls import calls_as_answer, key_of_calls, misuse_of_tools, with_courses
from weighin.formats.values import canonical_json

UNREADABLE = "no answer could be read from its reply"


def read_round(round: Round) -> Round:
    """Fill in each proposal's answer and key, in every layer. May be called again as proposals are added."""
    task = round.task
    format = find_format(task.format)
    layers = [[_read(format, task, proposal) for proposal in layer] for layer in round.layers]
    answered = [p for layer in layers for p in layer if p.answer is not None]
    answers = {_spelling(p.answer): p.answer for p in answered if not p.tool_calls}
    comparison = format.compare(task, list(answers.values()))
    keys = dict(zip(answers, comparison.keys, strict=True))
    reasons = {each: comparison.reasons[i] for i, each in enumerate(answers) if i in comparison.reasons}

    def key_of(proposal: Proposal) -> str | None:
        if proposal.answer is None:
            return None
        return canonical_json(proposal.answer) if proposal.tool_calls else keys[_spelling(proposal.answer)]

    shown = _usual_spellings((key_of(p), p.answer) for p in answered)

    def keyed(proposal: Proposal) -> Proposal:
        key = key_of(proposal)
        if reasons and (reason := reasons.get(_spelling(proposal.answer))) and reason not in proposal.notes:
            proposal = replace(proposal, notes=(*proposal.notes, reason))
        return replace(proposal, key=key, answer=proposal.answer if key is None else shown[key])

    *earlier, last = (tuple(map(keyed, layer)) for layer in layers)
    closeness = with_courses(comparison.closeness, chain(*earlier, last))
    return replace(round, proposals=last, earlier=tuple(earlier), closeness=closeness)


def grade_round(round: Round, truth_value: Any) -> Truth:
    """How right each answer key of a read round is, in every layer."""
    voters = [(p.key, p) for layer in round.layers for p in layer if p.key is not None]
    answers = {key: p.answer for key, p in voters if not p.tool_calls}
    right_calls = key_of_calls(truth_value)
    calls = {key: float(key == right_calls) for key, p in voters if p.tool_calls}
    if (calls and not answers) or (right_calls and (calls or round.task.settings.get("tools"))):
        return Truth(dict.fromkeys(answers, 0.0) | calls)
    grades = find_format(round.task.format).grade(round.task, list(answers.values()), truth_value)
    return Truth(dict(zip(answers, grades, strict=True)) | calls)


def _read(format: Format, task: Task, proposal: Proposal) -> Proposal:
    if proposal.answer is not None or proposal.unreadable:
        return proposal
    if not proposal.text and not proposal.tool_calls:
        return proposal
    if misuse := misuse_of_tools(task, proposal):
        return proposal if misuse in proposal.notes else replace(proposal, notes=(*proposal.notes, misuse))
    if proposal.tool_calls:
        return replace(proposal, answer=calls_as_answer(proposal.tool_calls))
    answer = format.read(task, proposal.text)
    if answer is None:
        return replace(proposal, notes=(*proposal.notes, UNREADABLE), unreadable=True)
    return replace(proposal, answer=answer)


def _spelling(answer: Any) -> tuple[bool, str]:
    return (False, answer) if isinstance(answer, str) else (True, json.dumps(answer))


def _usual_spellings(keyed: Iterable[tuple[str | None, Any]]) -> dict[str | None, Any]:
    """For each key, its commonest spelling; among equals, the shortest."""
    spelled = [(key, _spelling(answer), answer) for key, answer in keyed]
    uses = Counter(spelling for _, spelling, _ in spelled)
    spelled.sort(key=lambda each: (-uses[each[1]], len(each[1][1]), each[1]), reverse=True)
    return {key: answer for key, _, answer in spelled}
