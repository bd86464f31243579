"""Where the formulas are in Markdown, by the marks that models put around them. A price is not one."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

_LONGEST = 5000  # characters
_BLOCK = re.compile(
    r"\$\$(?P<dollars>(?:\\.|[^$\\])+)\$\$|\\\[(?P<brackets>.+?)\\\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})",
    re.S,
)
_PARENTHESES = re.compile(r"\\\((.+?)\\\)", re.S)
_DOLLARS = re.compile(r"(?<![\w$])\$((?:\\.|[^$\\`\n])+)\$(?![\w$])", re.A)
_WORDS = re.compile(r"[A-Za-z]{2,},? [A-Za-z]{2,}| (?:and|or|to) ")
_NOTATION = re.compile(r"[\\^_=<>]|^ [A-Za-z] $")
_BRACE = re.compile(r"\\.|[{}]")


class _Formula(NamedTuple):
    latex: str
    end: int
    is_block: bool = False


def find_formulas(parser: MarkdownIt) -> None:
    """Adds `formula` tokens. Their `markup` is the source, marks included."""
    parser.inline.ruler.before("escape", "formula", _in_line)
    parser.block.ruler.before("table", "formula", _on_own_lines, {"alt": ["paragraph"]})


def _in_line(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    found = _formula_at(state.src, state.pos, min(state.posMax, state.pos + _LONGEST))
    if found is None:
        return False
    if not silent:
        _push(state, found, state.src[state.pos : found.end])
    state.pos = found.end
    return True


def _on_own_lines(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Found before the blocks are, or a line of it that starts with a minus would become a list."""
    start = state.bMarks[first] + state.tShift[first]
    if state.is_code_block(first) or not state.src.startswith(("$$", "\\[", "\\begin{"), start):
        return False
    end = first + 1
    while end < last and not state.isEmpty(end) and state.eMarks[end] - start < _LONGEST:
        end += 1
    text = state.getLines(first, end, state.blkIndent, False).lstrip()
    found = _formula_at(text, 0, _LONGEST)
    if found is None or text[found.end :].partition("\n")[0].strip():
        return False
    if not silent:
        _push(state, found, text[: found.end])
        state.line = first + text.count("\n", 0, found.end) + 1
    return True


def _push(state: StateBlock | StateInline, found: _Formula, source: str) -> None:
    token = state.push("formula", "math", 0)
    token.content, token.markup, token.meta = found.latex, source, {"is_block": found.is_block}


def _formula_at(text: str, start: int, end: int) -> _Formula | None:
    if found := _BLOCK.match(text, start, end):
        latex = found["dollars"] or found["brackets"] or found["environment"]
        return None if found["dollars"] and _is_prose(latex) else _Formula(latex, found.end(), is_block=True)
    if found := _PARENTHESES.match(text, start, end):
        return _Formula(found[1], found.end())
    if found := _DOLLARS.match(text, start, end):
        return None if _lies_between_prices(found[1]) else _Formula(found[1], found.end())
    if text.startswith("\\boxed{", start):
        depth = 0
        for brace in _BRACE.finditer(text, start + len("\\boxed"), end):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                return _Formula(text[start : brace.end()], brace.end())
    return None


def _is_prose(text: str) -> bool:
    return "\\" not in text and _WORDS.search(text) is not None


def _lies_between_prices(text: str) -> bool:
    if _is_prose(text) or (text[0].isdigit() and text.endswith(("=", "("))):
        return True
    if text[0].isspace() and text[-1].isspace():
        return _NOTATION.search(text) is None
    return text != text.strip()
