"""Python functions, which are the same when they behave the same."""

from collections.abc import Sequence
from typing import Any

from weighin.core import Task
from weighin.formats.base import Comparison, Format
from weighin.formats.code.behaviour import observe, probes
from weighin.formats.code.extract import extract
from weighin.formats.code.grading import grade
from weighin.formats.code.spec import read_spec
from weighin.formats.reply import spoken
from weighin.runtime.sandbox.launch import require_sandbox


class CodeFormat(Format):
    """An answer is a program that stands alone. Its key is a digest of its results on public inputs."""

    blocking = True

    def check(self, task: Task) -> None:
        require_sandbox()

    def instruction(self, task: Task) -> str:
        entry = read_spec(task.prompt).entry
        wanted = f"the complete definition of `{entry}`" if entry else "the complete function"
        return f"Give {wanted}, with its imports and helpers, in one Python block. Standard library only."

    def read(self, task: Task, text: str) -> str | None:
        return extract(read_spec(task.prompt), spoken(text))

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        """A program has no vote if it cannot be loaded, or if another passes its examples and more.

        So an example that is itself wrong, and that nobody passes, costs nobody anything.
        """
        spec = read_spec(task.prompt)
        seen = observe(spec, answers, probes(spec, answers))
        passes = {each.passed for each in seen if each}
        reasons = {}
        for i, each in enumerate(seen):
            if each is None:
                reasons[i] = "its code could not be run"
            elif missed := [min(other - each.passed) for other in passes if each.passed < other]:
                reasons[i] = f"fails the prompt's example {spec.examples[min(missed)]}"
        keys = [each.key if each and i not in reasons else None for i, each in enumerate(seen)]
        return Comparison(keys, reasons=reasons)

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        return grade(read_spec(task.prompt), answers, truth)
