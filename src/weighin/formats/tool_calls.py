"""Tool calls as answers, in any format."""

from collections.abc import Iterable, Mapping
from itertools import permutations
from typing import Any

from weighin.core import InputError, Proposal, Task
from weighin.formats.base import TooSlow
from weighin.formats.schema import is_valid
from weighin.formats.values import canonical_json, load_json

# Enough that three replies in different words outvote two equal calls, and four outvote three.
_SAME_COURSE = 0.75

_Closeness = Mapping[str, Mapping[str, float]]


def calls_as_answer(calls: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """The calls without their ids and their order, which differ from one model to the next."""
    return {"tool_calls": sorted(map(_call, calls), key=canonical_json)}


def key_of_calls(truth: Any) -> str | None:
    """The answer key of a truth that has the shape of `calls_as_answer`."""
    calls = truth.get("tool_calls") if isinstance(truth, Mapping) else None
    if not isinstance(calls, list) or not all(isinstance(call, Mapping) for call in calls):
        return None
    return canonical_json(calls_as_answer(calls))


def misuse_of_tools(task: Task, proposal: Proposal) -> str | None:
    """Why the caller could not act on a reply, given the tools that it offered."""
    offered = {
        tool["function"]["name"]: tool["function"].get("parameters")
        for tool in task.settings.get("tools", ())
    }
    if not offered:
        return None
    choice = task.settings.get("tool_choice", "auto")
    if not proposal.tool_calls:
        return None if choice in ("auto", "none") else "made no tool call, and one was required"
    if len(proposal.tool_calls) > 1 and task.settings.get("parallel_tool_calls") is False:
        return "made several tool calls, and only one was allowed"
    allowed = [choice["function"]["name"]] if isinstance(choice, Mapping) else offered
    for call in map(_call, proposal.tool_calls):
        name, arguments = call.get("name"), call.get("arguments")
        if choice == "none" or name not in allowed:
            return f"called {name!r:.60}, which was not on offer"
        if not _fits(offered[name], arguments):
            return f"called {name} with arguments that do not fit its schema"
    return None


def with_courses(closeness: _Closeness, voters: Iterable[Proposal]) -> _Closeness:
    """Where agents differ on whether to call a tool, or which, those that take one course stand together."""
    courses = {
        p.key: [call.get("name") for call in p.answer["tool_calls"]] if p.tool_calls else []
        for p in voters
        if p.key is not None
    }
    if len({frozenset(names) for names in courses.values()}) < 2:
        return closeness
    table = {key: dict(near) for key, near in closeness.items()}
    for key, other in permutations(sorted(courses), 2):
        if set(courses[key]) == set(courses[other]):
            near = table.setdefault(key, {})
            near[other] = max(near.get(other, 0.0), _SAME_COURSE)
    return table


def _call(call: Mapping[str, Any]) -> dict[str, Any]:
    function = call.get("function")
    if not isinstance(function, Mapping):
        return {name: value for name, value in call.items() if name != "id"}
    arguments = function.get("arguments")
    parsed = load_json(arguments or "{}") if isinstance(arguments, str) else None
    return {"name": function.get("name"), "arguments": arguments if parsed is None else parsed}


def _fits(schema: Mapping[str, Any] | None, arguments: Any) -> bool:
    try:
        return isinstance(arguments, dict) and is_valid(schema, arguments)
    except TooSlow:
        raise
    except InputError:  # providers take looser schemas than the standard does
        return True
