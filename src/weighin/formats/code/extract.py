"""From a reply to a program that stands alone: the function and what it needs, without the demonstration."""

import ast
import re
from collections.abc import Sequence
from textwrap import dedent, indent

from weighin.formats.code.spec import Spec
from weighin.formats.code.syntax import (
    MOST_CHARACTERS,
    Definition,
    Function,
    Import,
    Statement,
    blocks,
    gives_result,
    is_stub,
    parse,
    statements,
)

_SCAFFOLD = re.compile(r"main$|check$|[Tt]est")
_DEMONSTRATES = {"print", "input", "exit", "quit", "__name__"}


def extract(spec: Spec, reply: str) -> str | None:
    """The last full definition of the wanted function. Helpers may be in other blocks, or in the prompt."""
    parts = blocks(reply[-MOST_CHARACTERS:])
    found = [statements(part) for part in parts]
    everything = [each for block in found for each in block]
    entry = spec.entry or main_name(everything)
    main = next((block for block in reversed(found) if any(_defines(each, entry) for each in block)), None)
    if main is None and spec.stub is not None:
        completions = (_completed(spec.stub, part) for part in reversed(parts))
        main = next((block for block in completions if any(_defines(each, entry) for each in block)), None)
    if main is None:
        return None
    kept = _without_demonstration(main, entry)
    library = [each for each in (*spec.given, *everything) if _is_reusable(each, entry)]
    return join([*_borrowed(kept, library), *kept])


def main_name(code: Sequence[Statement]) -> str:
    """The last definition that no other one uses, tests and `main` aside."""
    defined = [(each.node.name, each) for each in code if isinstance(each.node, Definition)]
    defined = [(name, each) for name, each in defined if not _SCAFFOLD.match(name)] or defined
    used = {name for _, each in defined for name in each.uses}
    names = [name for name, _ in defined]
    return ([name for name in names if name not in used] or names or [""])[-1]


def join(code: Sequence[Statement]) -> str:
    ordered = sorted(code, key=lambda each: getattr(each.node, "module", "") != "__future__")
    text, spaced = "", False
    for each in ordered:
        gap = isinstance(each.node, Definition)
        text += ("\n\n" if text and (gap or spaced) else "") + each.text + "\n"
        spaced = gap
    return text


def _defines(statement: Statement, entry: str) -> bool:
    node = statement.node
    if isinstance(node, ast.Assign):
        return entry in statement.binds and isinstance(node.value, ast.Lambda | ast.Name | ast.Call)
    return (
        isinstance(node, Definition)
        and node.name == entry
        and not (isinstance(node, Function) and is_stub(node))
    )


def _completed(stub: Statement, body: str) -> list[Statement]:
    """The prompt's signature, followed by a reply that is only a body."""
    if not isinstance(stub.node, Function) or not re.search(r"\b(?:return|yield)\b", body):
        return []
    header = stub.text
    if not isinstance(last := stub.node.body[-1], Import | ast.Expr):
        header = (
            header.rpartition("\n")[0] if last.lineno > stub.node.lineno else header.rpartition(":")[0] + ":"
        )
    margin = " " * (last.col_offset if last.lineno > stub.node.lineno else 4)
    body = body.strip("\n")
    # Moved to the margin, or with the first line's indentation back, which trimming takes away.
    shapes = (indent(dedent(body), margin), margin + body.lstrip())
    body = next((each for each in shapes if not isinstance(parse(f"{header}\n{each}"), int)), body)
    code = statements(f"{header}\n{body}")
    return code if code and any(map(gives_result, ast.iter_child_nodes(code[0].node))) else []


def _without_demonstration(code: Sequence[Statement], entry: str) -> list[Statement]:
    """Imports and definitions, and the statements that prepare what those use."""
    keep = {
        each
        for each in code
        if _defines(each, entry)
        or (isinstance(each.node, Import) and entry not in each.binds)
        or (isinstance(each.node, Definition) and entry not in each.binds and not _tries_out(each, entry))
        or each.text.startswith("sys.setrecursionlimit(")
    }
    setters = {name: each.shared for each in keep for name in each.binds}
    others = [each for each in code if each not in keep and not each.uses & {entry, *_DEMONSTRATES}]
    while True:
        needed = {name for each in keep for name in each.uses}
        more = {each for each in others if each not in keep and _prepares(each, setters) & needed}
        if not more:
            return [each for each in code if each in keep]
        keep |= more


def _tries_out(definition: Statement, entry: str) -> bool:
    return entry in definition.uses and any(map(_SCAFFOLD.match, definition.binds))


def _prepares(statement: Statement, setters: dict[str, set[str]]) -> set[str]:
    """The names whose values a statement may set or change."""
    if isinstance(statement.node, ast.Assert):
        return set()
    holders = (
        node.value for node in ast.walk(statement.node) if isinstance(node, ast.Attribute | ast.Subscript)
    )
    changed = {holder.id for holder in holders if isinstance(holder, ast.Name)}
    if isinstance(statement.node, ast.Assign) and isinstance(statement.node.targets[0], ast.Name):
        changed = set()
    return statement.binds.union(changed, *(setters.get(name, ()) for name in statement.uses))


def _is_reusable(statement: Statement, entry: str) -> bool:
    if entry in statement.binds or is_stub(statement.node):
        return False
    if isinstance(statement.node, ast.Assign | ast.AnnAssign):
        return not statement.uses & {entry, *_DEMONSTRATES}
    return isinstance(statement.node, Import | Definition)


def _borrowed(code: Sequence[Statement], library: Sequence[Statement]) -> list[Statement]:
    """The statements of `library` that define what `code` uses and lacks. A later one wins."""
    source_of = {name: each for each in library for name in each.binds}
    taken: set[Statement] = set()
    while True:
        have = {name for each in (*code, *taken) for name in each.binds}
        missing = {"*", *(name for each in (*code, *taken) for name in each.uses)} - have
        if not (more := {source_of[name] for name in missing if name in source_of}):
            return [each for each in library if each in taken]
        taken |= more
