"""Markdown as nodes. Markup in it stays text, and an image becomes a link."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from weighin.server.rendering import Node
from weighin.server.rendering.formulas import find_formulas
from weighin.server.rendering.mathml import mathml

_DEEPEST = 30  # the parser drops what lies deeper
_ADDRESS = re.compile("https?://|mailto:", re.I)
_PRODUCT = re.compile(r"(?<=[\w)])\*(?=[\w(])|(?<=[\w)])\*\*(?=\d)", re.A)
_HEADINGS = {"h1": "h4", "h2": "h4", "h3": "h5"}  # they rank below the page's own


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return _ADDRESS.match(url) is not None


def _keep_product(state: StateInline, silent: bool) -> bool:
    """Or 2*3*4 would read as 234, with the 3 in italics."""
    if not (found := _PRODUCT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


_parser = _Parser("js-default", {"html": False, "maxNesting": _DEEPEST}).use(find_formulas)
_parser.disable("reference")  # a definition that nothing refers to would vanish
_parser.inline.ruler.before("emphasis", "product", _keep_product)


def nodes_of(text: str) -> list[Node]:
    """Raises `RecursionError` for a text that nests too deeply."""
    return _children(SyntaxTreeNode(_parser.parse(text)), 0)


def _children(parent: SyntaxTreeNode, depth: int) -> list[Node]:
    if depth >= _DEEPEST:
        raise RecursionError
    return [node for child in parent.children for node in _nodes(child, depth + 1)]


def _nodes(node: SyntaxTreeNode, depth: int) -> list[Node]:
    inside = _children(node, depth)
    match node.type:
        case "inline":
            return inside
        case "paragraph":
            return inside if node.hidden else [["p", {}, *inside]]
        case "heading":
            return [[_HEADINGS.get(node.tag, "h6"), {}, *inside]]
        case "softbreak" | "hardbreak" | "hr":
            return [[node.tag, {}]]
        case "fence" | "code_block":
            return [["pre", {}, node.content.rstrip("\n")]]
        case "code_inline":
            return [["code", {}, node.content]]
        case "formula":
            return [mathml(node.content, is_block=node.meta["is_block"]) or ["code", {}, node.markup]]
        case "link":
            return [_link(str(node.attrs["href"]), inside)]
        case "image":
            return [
                _link(str(node.attrs["src"]), [f"[image: {node.content}]" if node.content else "[image]"])
            ]
        case "ordered_list":
            return [["ol", {"start": str(node.attrs.get("start", 1))}, *inside]]
        case "th" | "td":
            side = str(node.attrs.get("style", "")).removeprefix("text-align:")
            return [[node.tag, {"data-align": side} if side else {}, *inside]]
        case "bullet_list" | "list_item" | "blockquote" | "em" | "strong" | "s":
            return [[node.tag, {}, *inside]]
        case "table" | "thead" | "tbody" | "tr":
            return [[node.tag, {}, *inside]]
    return [node.content] if node.content else []


def _link(address: str, words: list[Node]) -> Node:
    if not _ADDRESS.match(address):  # the parser does not ask about an empty one
        return ["span", {}, *words]
    return [
        "a",
        {"href": address, "title": address, "target": "_blank", "rel": "noopener noreferrer"},
        *words,
    ]
