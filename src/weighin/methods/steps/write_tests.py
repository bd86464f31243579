"""CodeT's evidence: agents write tests without seeing any answer, and every answer is run on them."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from weighin.core import CallError, Message, Round
from weighin.methods.steps.base import Asker
from weighin.methods.trust.codet import PASSED, TEST_GROUP

if TYPE_CHECKING:
    from weighin.formats.code.examples import Example
    from weighin.formats.code.spec import Spec

_TESTS_EACH = 5
_UNNAMED = "solution"
_PROMPT = """{question}

Do not solve this. Write {count} tests for it: ordinary cases, and edge cases that the description settles.
Put each on one line, in exactly this form, with literal values only:

assert {name}(<arguments>) == <expected result>"""


async def write_tests(round: Round, caller: Asker) -> Round:
    """Record how many tests each answer passes, and which answers pass the same ones."""
    if round.task.format != "code":
        return round.with_note("codet tests only code answers, so this is a plain vote")
    if len({p.key for p in round.proposals if p.key is not None and not p.tool_calls}) < 2:
        return round
    from weighin.formats.code.spec import read_spec

    spec = read_spec(round.task.prompt)
    authors = [p.agent for p in round.proposals if p.agent in caller.members and p.error is None]
    replies = await asyncio.gather(*(_ask(round, caller, agent, spec) for agent in authors))
    written = [test for tests in replies for test in tests]
    if not written:
        round = round.with_note("no agent wrote tests, so the prompt's examples serve")
    return await asyncio.to_thread(_tested, round, spec, suite(spec, written))


def _tested(round: Round, spec: "Spec", tests: Sequence["Example"]) -> Round:
    """Each agent's own program is run, since programs that behaved alike may still differ on the tests."""
    from weighin.formats import find_format
    from weighin.formats.code.behaviour import observe

    voters = [p for p in round.proposals if p.key is not None and not p.tool_calls]
    own = {p.agent: find_format("code").read(round.task, p.text) or p.answer for p in voters}
    programs = sorted({*own.values(), *(p.answer for p in voters)})
    seen = zip(programs, observe(spec, programs, tests), strict=True)
    passed = {program: sorted(each.passed) if each else [] for program, each in seen}
    # Reading let one program stand for each behaviour. It gives way to one that passes more.
    best = {p.key: p.answer for p in voters}
    for voter in sorted(voters, key=lambda p: own[p.agent]):
        best[voter.key] = max(best[voter.key], own[voter.agent], key=lambda each: len(passed[each]))
    round = replace(
        round, proposals=tuple(replace(p, answer=best.get(p.key, p.answer)) for p in round.proposals)
    )
    groups = sorted(passed.values())
    round = round.with_signal(PASSED, {agent: len(passed[each]) for agent, each in own.items()})
    return round.with_signal(TEST_GROUP, {agent: groups.index(passed[each]) for agent, each in own.items()})


def suite(spec: "Spec", written: Iterable["Example"]) -> list["Example"]:
    """The prompt's examples and the written tests, each once."""
    distinct = {repr(test): test for test in (*spec.examples, *written) if test.expected}
    return sorted(distinct.values(), key=repr)


def read_tests(spec: "Spec", reply: str) -> list["Example"]:
    """One agent's tests. They are read as data and never run, so they cannot favour their author's code."""
    from weighin.formats.code.examples import called_examples
    from weighin.formats.code.spec import parameters
    from weighin.formats.code.syntax import Function
    from weighin.formats.reply import spoken

    function = spec.stub and spec.stub.node
    names = [arg.arg for arg in parameters(function)] if isinstance(function, Function) else []
    calls = called_examples(spoken(reply), names)
    tests = [test for called, test in calls if called == (spec.entry or _UNNAMED) and test.expected]
    return tests[:_TESTS_EACH]  # or one agent could outvote the others by writing more


async def _ask(round: Round, caller: Asker, agent: str, spec: "Spec") -> list["Example"]:
    prompt = _PROMPT.format(question=round.task.prompt, count=_TESTS_EACH, name=spec.entry or _UNNAMED)
    try:
        reply = await caller.call(caller.members[agent], (Message.user(prompt),), "test")
    except CallError:
        return []
    return read_tests(spec, reply.text)
