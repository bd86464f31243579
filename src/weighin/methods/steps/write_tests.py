"""CodeT's evidence: agents write tests without seeing any answer, and every answer is run on them."""

import asyncio
from typing import TYPE_CHECKING

from weighin.core import CallError, Message, Round
from weighin.methods.steps.base import Asker
from weighin.methods.trust.codet import PASSED, TEST_GROUP

if TYPE_CHECKING:
    from weighin.formats.code.examples import Example

_TESTS_EACH = 5
_PROMPT = """{question}

Do not solve this. Write {count} tests for it: ordinary cases, and edge cases that the description settles.
Put each on one line, in exactly this form, with literal values only:

assert {name}(<arguments>) == <expected result>"""


async def write_tests(round: Round, caller: Asker) -> Round:
    """Record how many tests each answer passes, and which answers pass the same ones."""
    if round.task.format != "code":
        return round.with_note("codet tests only code answers, so this is a plain vote")
    programs = {p.key: p.answer for p in round.proposals if p.key is not None and not p.tool_calls}
    if len(programs) < 2:
        return round
    from weighin.formats.code.behaviour import observe
    from weighin.formats.code.spec import read_spec

    spec = read_spec(round.task.prompt)
    authors = [p.agent for p in round.proposals if p.agent in caller.members and p.error is None]
    replies = await asyncio.gather(
        *(_ask(round, caller, agent, spec.entry or "solution") for agent in authors)
    )
    written = [test for tests in replies for test in tests]
    if not written:
        round = round.with_note("no agent wrote tests, so the prompt's examples serve")
    tests = sorted(
        {repr(test): test for test in (*spec.examples, *written) if test.expected}.values(), key=repr
    )
    seen = await asyncio.to_thread(observe, spec, list(programs.values()), tests)
    passed = {key: sorted(each.passed) if each else [] for key, each in zip(programs, seen, strict=True)}
    groups = sorted(passed.values())
    by_agent = {agent: passed.get(key, []) for agent, key in round.votes.items() if key in passed}
    round = round.with_signal(PASSED, {agent: len(each) for agent, each in by_agent.items()})
    return round.with_signal(TEST_GROUP, {agent: groups.index(each) for agent, each in by_agent.items()})


async def _ask(round: Round, caller: Asker, agent: str, name: str) -> list["Example"]:
    """One agent's tests. They are read as data and never run, so they cannot favour their author's code."""
    from weighin.formats.code.examples import called_examples
    from weighin.formats.reply import spoken

    prompt = _PROMPT.format(question=round.task.prompt, count=_TESTS_EACH, name=name)
    try:
        reply = await caller.call(caller.members[agent], (Message.user(prompt),), "test")
    except CallError:
        return []
    tests = [test for called, test in called_examples(spoken(reply.text)) if called == name and test.expected]
    return tests[:_TESTS_EACH]  # or one agent could outvote the others by writing more
