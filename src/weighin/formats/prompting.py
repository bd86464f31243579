"""The pieces that every prompt is made of."""

import re

from weighin.core import Task
from weighin.formats.table import find_format
from weighin.formats.values import printable

# What could pass for a closing tag or for a chat template's control token.
_MARKUP = re.compile(r"<(?=\s{0,20}[/|｜]|s>|<SYS>>|(?:start|end)_of_turn>)|\[(?=/?INST\])")
_ENTITIES = {"<": "&lt;", "[": "&#91;"}


def answer_prompt(task: Task) -> str:
    """The question, and how to give the answer."""
    format = find_format(task.format)
    return f"{format.question(task)}\n\n{format.instruction(task)}".rstrip()


def fenced(label: str, text: str) -> str:
    """Another agent's text between tags that it cannot close. Code and inequalities stay legible."""
    tag = re.sub(r"\W+", "_", label).strip("_") or "text"
    body = _MARKUP.sub(lambda found: _ENTITIES[found[0]], printable(text))
    body = re.sub(rf"<(?=\s{{0,20}}{tag}\s{{0,20}}>)", "&lt;", body, flags=re.IGNORECASE)
    return f"<{tag}>\n{body}\n</{tag}>"
