"""Reading and grading a whole round. Answers are compared here, once; rules see only their keys."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

from weighin.core import Proposal, Round, Task, Truth
from weighin.formats.base import Comparison, Format
from weighin.formats.doubt import INFERRED, UNREADABLE, Reading, reading_of
from weighin.formats.reply import spoken
from weighin.formats.schema import deadline
from weighin.formats.table import find_format
from weighin.formats.text.passages import is_phrase
from weighin.formats.tool_calls import calls_as_answer, key_of_calls, misuse_of_tools, with_courses
from weighin.formats.values import canonical_json
from weighin.runtime.blocking import WouldBlock, without_blocking

_CONVERTED = "converted from"
_UNIT = "the replies use different units; the common one is"
_SAY_WHEN_THEY_BLOCK = ("math", "text")  # by `about_to_block`; of other formats, only `blocking` is known
_QUICK_CHARACTERS = 50_000
_QUICK_PROPOSALS = 40


class _Reading(NamedTuple):
    proposal: Proposal
    answer: Any
    spelling: tuple[bool, str] | None  # whether the answer is more than a string, and its text


async def read_round_soon(round: Round, *, whole: bool = False) -> Round:
    """`read_round` for an event loop: at once if that is sure to be quick, or else in a thread."""
    name = round.task.format
    if (name in _SAY_WHEN_THEY_BLOCK or not find_format(name).blocking) and _is_small(round):
        with suppress(WouldBlock), without_blocking():
            return read_round(round, whole=whole)
    return await asyncio.to_thread(partial(read_round, round, whole=whole))


@deadline()
def read_round(round: Round, *, whole: bool = False) -> Round:
    """Fill in each proposal's answer and key, in every layer. May be called again as proposals are added.

    Free texts that are read `whole` are their own answers, and are not compared by meaning.
    Raises `TooSlow` if checking and comparing the answers passes the deadline.
    """
    task = round.task
    format = find_format(task.format)
    whole = whole and task.format == "text"
    # Agents often write the very same reply.
    read = cache(partial(_read_whole if whole else reading_of, format, task))
    readings = [_read(read, task, proposal) for layer in round.layers for proposal in layer]
    if len({r.proposal.quantity.partition(" ")[2] for r in readings if r.proposal.quantity}) > 1:
        round, readings = _in_one_unit(round, readings)
    answers = {r.spelling: r.answer for r in readings if r.spelling and not r.proposal.tool_calls}
    compare = partial(_compare_apart, format) if whole else format.compare
    comparison = compare(task, list(answers.values()))
    essays = {each for i, each in enumerate(answers) if i in comparison.essays} if comparison.essays else ()
    by_spelling = dict(zip(answers, comparison.keys, strict=True))
    reasons = {each: comparison.reasons[i] for i, each in enumerate(answers) if i in comparison.reasons}
    keys = [
        r.spelling and (canonical_json(r.answer) if r.proposal.tool_calls else by_spelling[r.spelling])
        for r in readings
    ]
    shown = _usual_spellings(keys, readings)

    def keyed(reading: _Reading, key: str | None) -> Proposal:
        proposal, answer, spelling = reading
        if reasons and spelling in reasons:
            proposal = _noted(proposal, reasons[spelling])
        if spelling in essays:
            proposal = replace(proposal, essay=True)
        answer = answer if key is None or task.fields else shown[key]  # fields outside the vote stay its own
        if proposal.key == key and proposal.answer is answer:
            return proposal
        return replace(proposal, key=key, answer=answer)

    proposals = map(keyed, readings, keys)
    *earlier, last = (tuple(islice(proposals, len(layer))) for layer in round.layers)
    closeness = with_courses(comparison.closeness, chain(*earlier, last))
    return replace(round, proposals=last, earlier=tuple(earlier), closeness=closeness)


@deadline()
def grade_round(round: Round, truth_value: Any) -> Truth:
    """How right each answer key of a read round is, in every layer."""
    voters = [(p.key, p) for layer in round.layers for p in layer if p.key is not None]
    answers = {key: p.answer for key, p in voters if not p.tool_calls}
    right_calls = key_of_calls(truth_value)
    calls = {key: float(key == right_calls) for key, p in voters if p.tool_calls}
    if (calls and not answers) or (right_calls and (calls or round.task.settings.get("tools"))):
        return Truth(dict.fromkeys(answers, 0.0) | calls)
    graded = [*answers.items(), *_as_given(round.task, voters)]
    grades = find_format(round.task.format).grade(round.task, [answer for _, answer in graded], truth_value)
    best: dict[str, float] = {}
    for (key, _), grade in zip(graded, grades, strict=True):
        best[key] = max(grade, best.get(key, grade))
    return Truth(best | calls)


def _read_whole(format: Format, task: Task, text: str) -> Reading:
    """Even "I don't know" is a reply here. Only a phrase is tidied, as in any other reading."""
    said = spoken(text).strip()
    return Reading((is_phrase(said) and reading_of(format, task, text).answer) or said or None)


def _compare_apart(format: Format, task: Task, answers: Sequence[Any]) -> Comparison:
    alone = [format.compare(task, [answer]) for answer in answers]
    return Comparison(
        [each.keys[0] for each in alone], essays={i for i, each in enumerate(alone) if each.essays}
    )


def _is_small(round: Round) -> bool:
    task = round.task
    proposals = list(chain(*round.layers))
    if len(proposals) > _QUICK_PROPOSALS or any(p.tool_calls for p in proposals):
        return False
    replies = sum(len(p.text) or len(str(p.answer)) for p in proposals)
    # Each option may be looked for in each reply, and each answer is compared with each other one.
    passes = 1 + len(task.choices) // 10 + len(proposals) // 10
    return len(task.prompt) + sum(map(len, task.choices)) + passes * replies <= _QUICK_CHARACTERS


def _read(read: Callable[[str], Reading], task: Task, proposal: Proposal) -> _Reading:
    if proposal.swapped and proposal.answer is None and not proposal.unreadable:
        from weighin.formats.pair import read_both_orders

        proposal = read_both_orders(task, proposal)
    answer = proposal.answer
    if (
        answer is None
        and not proposal.unreadable
        and (proposal.text or proposal.swapped or proposal.tool_calls)
    ):
        if misuse := misuse_of_tools(task, proposal):
            proposal = _noted(proposal, misuse)
        elif proposal.tool_calls:
            answer = calls_as_answer(proposal.tool_calls)
        else:
            answer, doubt, quantity = read(proposal.text)
            if proposal.truncated and doubt == INFERRED:  # it only seems to conclude
                answer = doubt = None
            if answer is None:
                notes = (*proposal.notes, UNREADABLE, *filter(None, [doubt]))
                proposal = replace(proposal, notes=notes, unreadable=True)
            elif doubt or quantity:
                proposal = replace(_noted(proposal, doubt) if doubt else proposal, quantity=quantity)
    if answer is None:
        return _Reading(proposal, None, None)
    return _Reading(
        proposal, answer, (False, answer) if isinstance(answer, str) else (True, json.dumps(answer))
    )


def _in_one_unit(round: Round, readings: list[_Reading]) -> tuple[Round, list[_Reading]]:
    """Always from the quantities as they were given, since a later answer may change the unit."""
    from weighin.formats.math.units import in_one_unit

    given = {at: r.proposal.quantity for at, r in enumerate(readings) if r.proposal.quantity and r.spelling}
    if not given:
        return round, readings
    bare = [r.answer for at, r in enumerate(readings) if at not in given]
    unit, values = in_one_unit(round.task.prompt, list(given.values()), bare)
    readings = list(readings)
    for (place, quantity), value in zip(given.items(), values, strict=True):
        proposal = readings[place].proposal
        notes = tuple(note for note in proposal.notes if not note.startswith(_CONVERTED))
        if value not in (quantity, quantity.partition(" ")[0]):
            notes += (f"{_CONVERTED} {quantity} to {unit}",)
        readings[place] = _Reading(replace(proposal, notes=notes), value, (False, value))
    notes = (*(note for note in round.notes if not note.startswith(_UNIT)), f"{_UNIT} {unit}")
    return replace(round, notes=notes), readings


def _as_given(task: Task, voters: list[tuple[str, Proposal]]) -> list[tuple[str, str]]:
    """Converted results in their own units: a truth may be in any unit that the question leaves open."""
    own = [
        (key, p.quantity.partition(" ")[0])
        for key, p in voters
        if p.quantity and not p.quantity.startswith(f"{p.answer} ")
    ]
    if not own:
        return []
    from weighin.formats.math.units import units_asked

    return [] if units_asked(task.prompt) else own


def _noted(proposal: Proposal, note: str) -> Proposal:
    return proposal if note in proposal.notes else replace(proposal, notes=(*proposal.notes, note))


def _usual_spellings(keys: Iterable[str | None], readings: Iterable[_Reading]) -> dict[str | None, Any]:
    """For each key, its commonest spelling; among equals, the shortest."""
    spelled = [(key, r.spelling, r.answer) for key, r in zip(keys, readings, strict=True) if r.spelling]
    uses = Counter(spelling for _, spelling, _ in spelled)
    spelled.sort(key=lambda each: (-uses[each[1]], len(each[1][1]), each[1]))
    shown: dict[str | None, Any] = {}
    for key, _, answer in spelled:
        shown.setdefault(key, answer)  # the earliest, so that what was read before stays as it is
    return shown
