"""What a prompt says about the function that it asks for."""

import ast
import builtins
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from weighin.formats.code.examples import Example, called_examples, worded_examples
from weighin.formats.code.syntax import (
    MOST_CHARACTERS,
    Definition,
    Function,
    Statement,
    blocks,
    is_stub,
    statements,
)

_TO_COME = "    pass  # the prompt ends here"


@dataclass(frozen=True)
class Spec:
    entry: str  # the name to call; empty if the prompt leaves that to the answer
    stub: Statement | None  # its signature and docstring
    given: tuple[Statement, ...]  # finished code in the prompt: imports, constants and helpers
    examples: tuple[Example, ...]


@lru_cache(maxsize=256)
def read_spec(prompt: str) -> Spec:
    """The prompt's last unfinished definition is the one wanted; failing that, the one its examples call."""
    prompt = prompt[-MOST_CHARACTERS:].replace("\r\n", "\n")
    code = [each for block in blocks(prompt) for each in statements(_finished(block))]
    stub = next((each for each in reversed(code) if _is_unfinished(each)), None)
    given = tuple(each for each in code if each.binds and not _is_unfinished(each))
    if stub is None or not isinstance(stub.node, Definition):
        calls = called_examples(prompt)
        named = Counter(name for name, example in calls if example.expected and not hasattr(builtins, name))
        entry = max(named, key=named.__getitem__, default="")
        return Spec(entry, None, given, _distinct([example for name, example in calls if name == entry]))

    entry = stub.node.name
    if not isinstance(stub.node, Function):
        return Spec(entry, stub, given, ())
    names = [arg.arg for arg in parameters(stub.node)]
    examples = [example for name, example in called_examples(prompt, names) if name == entry]
    if not examples:
        # Its own docstring may give them in words, or under a name that the function once had.
        taken = {*dir(builtins), *(name for each in code for name in each.binds)}
        renamed = [e for name, e in called_examples(stub.text) if e.expected and name not in taken]
        examples = worded_examples(stub.text) or renamed
    least = len(names) - len(stub.node.args.defaults)
    fitting = [
        e for e in examples if least <= len(e.args) and (len(e.args) <= len(names) or stub.node.args.vararg)
    ]
    return Spec(entry, stub, given, _distinct(fitting))


def parameters(function: Function) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args]


def _is_unfinished(statement: Statement) -> bool:
    return is_stub(statement.node) or statement.text.endswith(_TO_COME)


def _finished(block: str) -> str:
    """The block, with a body for a signature or loop that ends it."""
    lines = block.rstrip().split("\n")
    last = next((line for line in reversed(lines) if line.strip() and line.strip()[0] != "#"), "")
    if not last.partition("#")[0].rstrip().endswith(":"):
        return block
    return "\n".join([*lines, last[: len(last) - len(last.lstrip())] + _TO_COME])


def _distinct(examples: list[Example]) -> tuple[Example, ...]:
    return tuple({repr(example): example for example in examples}.values())[:40]
