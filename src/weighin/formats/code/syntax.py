"""Finding Python in text, without running any of it."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent
from threading import Lock

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom

MOST_CHARACTERS = 100_000
_MOST_ATTEMPTS = 60
_FILE = "<model-written code>"
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)+[ \t]*([\w+#-]*)[^\n`]*$", re.MULTILINE)
_OPENS_CODE = re.compile(r"(?:async def|def|class|import) \w|from [\w.]+ import |@\w|[A-Za-z_]\w* = ")
_PARSING = Lock()  # before 3.12, `ast.parse` can fail when two threads are in it

warnings.filterwarnings("ignore", module=_FILE)  # such as those for a stray backslash


@dataclass(frozen=True)
class Statement:
    """A top-level statement, and its text with the comments just above it."""

    node: ast.stmt
    text: str

    @cached_property
    def _names(self) -> tuple[set[str], set[str]]:
        read, bound = set[str](), set[str]()
        for node in ast.walk(self.node):
            if isinstance(node, ast.Name):
                (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
            elif isinstance(node, ast.arg):
                bound.add(node.arg)
            elif isinstance(node, ast.alias):
                bound.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, Definition):
                bound.add(node.name)
        return read, bound

    @cached_property
    def shared(self) -> set[str]:
        """Names that it declares global."""
        nodes = ast.walk(self.node) if "global" in self.text else ()
        return {name for node in nodes if isinstance(node, ast.Global) for name in node.names}

    @property
    def binds(self) -> set[str]:
        return {self.node.name} if isinstance(self.node, Definition) else self._names[1]

    @property
    def uses(self) -> set[str]:
        """Names that it needs from outside."""
        read, bound = self._names
        return (read - bound) | self.shared if isinstance(self.node, Definition) else read


def parse(source: str) -> ast.Module | int:
    """The tree, or the number of the line at which it stops being Python."""
    try:
        with _PARSING:
            return ast.parse(source, _FILE)
    except SyntaxError as error:
        return error.lineno or 1
    except (ValueError, RecursionError, MemoryError):
        return 1


def blocks(text: str) -> list[str]:
    """The stretches of text between code fences, and around them, but for those in another language."""
    text = re.sub(r"\r\n?", "\n", text)
    if not isinstance(parse(text), int):
        return [text]
    parts = _FENCE.split(re.sub(r"(?<=[^\s`])[ \t]*(```\w*)[ \t]*$", r"\n\1", text, flags=re.MULTILINE))
    labelled = zip(["", *parts[1::2]], parts[::2], strict=True)
    return [part for label, part in labelled if not label or label.lower().startswith("py")]


def statements(block: str) -> list[Statement]:
    """The whole statements in a block, leaving out prose and anything cut off."""
    lines = dedent(block).split("\n")
    found: list[Statement] = []
    start, end = 0, len(lines)
    for _ in range(_MOST_ATTEMPTS):
        tree = parse("\n".join(lines[start:end]))
        if isinstance(tree, int):
            # Back off to the start of the statement that holds the error.
            error = min(start + tree - 1, end - 1)
            end = next((i for i in range(error, start, -1) if lines[i][:1].strip(" \t#")), start)
            if end > start:
                continue
        else:
            found += [_statement(node, lines[start:end]) for node in tree.body]
        following = range(max(end, start + 1), len(lines))
        start, end = next((i for i in following if _OPENS_CODE.match(lines[i])), len(lines)), len(lines)
        if start == end:
            break
    return found


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
    rest_of_line = lines[(node.end_lineno or 1) - 1].encode()[node.end_col_offset :]
    if node.col_offset or rest_of_line.lstrip().startswith(b";"):
        return Statement(node, ast.get_source_segment("\n".join(lines), node) or "")
    while first and lines[first - 1].startswith("#"):
        first -= 1
    return Statement(node, "\n".join(lines[first : node.end_lineno]))


def is_stub(node: ast.stmt) -> bool:
    """Whether it defines a function or class that is still to be written."""
    if isinstance(node, ast.ClassDef):
        return any(map(is_stub, node.body))
    return isinstance(node, Function) and all(map(_is_filler, node.body))


def gives_result(node: ast.AST) -> bool:
    """Whether it returns or yields, other than inside a definition of its own."""
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, ast.Return | ast.Yield | ast.YieldFrom):
            return True
        waiting += () if isinstance(part, Definition) else ast.iter_child_nodes(part)
    return False


def _is_filler(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in ast.dump(node)
    return isinstance(node, ast.Pass | Import) or _is_remark(node)


def _is_remark(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def fingerprint(source: str) -> str:
    """The same for sources that differ only in layout, comments and docstrings."""
    tree = parse(source)
    if isinstance(tree, int):
        return source
    for node in tree.body:
        if isinstance(node, Definition):
            node.body = [part for part in node.body if not _is_remark(part)]
    try:
        return ast.dump(tree)
    except (RecursionError, ValueError):
        return source
