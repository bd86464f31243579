"""Grading programs against tests, or against a reference solution."""

import ast
import sys
from collections.abc import Sequence
from textwrap import dedent
from typing import Any

from weighin.core import InputError
from weighin.formats.code.behaviour import observe, probes, run_each
from weighin.formats.code.extract import extract, join, main_name
from weighin.formats.code.spec import Spec
from weighin.formats.code.syntax import Function, Import, Statement, blocks, gives_result, parse, statements

_WANTED = "give assertions, a `def check(candidate)`, or a reference solution"


def grade(spec: Spec, sources: Sequence[str], truth: Any) -> list[float]:
    if isinstance(truth, list | tuple) and all(isinstance(line, str) for line in truth):
        truth = "\n".join(truth)
    if not isinstance(truth, str):
        raise InputError(f"the truth for a code task is Python source, not {type(truth).__name__}; {_WANTED}")
    entries = {spec.entry or main_name(statements(source)) for source in sources}
    tests = _as_tests(truth, entries)
    if tests is not None:
        # With nothing to complete, the prompt's code may be what was to be mended.
        setup = join([each for each in spec.given if spec.stub and _is_trusted_helper(each)])
        return [float(report is True) for report in run_each(spec, sources, {"setup": setup, "tests": tests})]
    reference = extract(spec, truth)
    if reference is None:
        raise InputError(f"the truth is neither valid tests nor a solution in Python; {_WANTED}")
    return _against_reference(spec, sources, reference)


def _as_tests(truth: str, entries: set[str]) -> str | None:
    """The truth as code that raises on a wrong answer, unless it is a solution."""
    for block in map(dedent, blocks(truth)):
        if isinstance(parse(block), int):
            continue
        code = statements(block)
        if any(isinstance(each.node, Function) and each.binds & entries for each in code):
            return None
        if any(_checks(each) for each in code) and not any(gives_result(each.node) for each in code):
            _check_imports(code)
            return _unguarded(code)
    return None


def _checks(statement: Statement) -> bool:
    """Whether it asserts something and will be run: an assertion in some other function is not a test."""
    node = statement.node
    if isinstance(node, Function) and node.name != "check" and not node.name.startswith("test"):
        return False
    return any(
        isinstance(part, ast.Assert | ast.Raise) or getattr(part, "attr", "").startswith("assert")
        for part in ast.walk(node)
    )


def _unguarded(code: Sequence[Statement]) -> str:
    """The tests, with assertions under `if __name__ == "__main__"` made to run too."""
    main = {
        each for each in code if isinstance(each.node, ast.If) and "__name__" in each.uses and _checks(each)
    }
    return "\n".join(
        each.text.replace("__main__", "tests", 1) if each in main else each.text for each in code
    )


def _check_imports(code: Sequence[Statement]) -> None:
    for module in sorted(name for each in code for name in _modules(each)):
        if module not in sys.stdlib_module_names:
            raise InputError(f"the tests import {module}, but the sandbox has only the standard library")


def _modules(statement: Statement) -> set[str]:
    node = statement.node
    if isinstance(node, ast.Import):
        return {alias.name.partition(".")[0] for alias in node.names}
    return {(node.module or ".").partition(".")[0]} if isinstance(node, ast.ImportFrom) else set()


def _is_trusted_helper(statement: Statement) -> bool:
    """Tests use the prompt's own imports and functions. Its classes must be those that the answer uses."""
    return isinstance(statement.node, Import | Function) and _modules(statement) <= sys.stdlib_module_names


def _against_reference(spec: Spec, sources: Sequence[str], reference: str) -> list[float]:
    """Right means giving the reference's result on every input for which it has one."""
    wanted, *seen = observe(spec, [reference, *sources], probes(spec, [reference]))
    if wanted is None:
        raise InputError("the reference solution cannot be loaded; it must need only the standard library")
    if not wanted.shown:
        same = [float(each is not None and each.key == wanted.key) for each in seen]
        if not all(same):
            raise InputError(
                "no inputs were found on which to compare with the reference; give tests instead"
            )
        return same
    return [float(each is not None and wanted.shown.items() <= each.shown.items()) for each in seen]
