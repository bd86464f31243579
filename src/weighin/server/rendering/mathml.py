"""A LaTeX formula as MathML nodes, with nothing that links, colours or hides."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from weighin.server.rendering import Node

_DEEPEST = 60
_ANY_CHILDREN = "mi mn mo mtext mspace mrow mstyle msqrt menclose mtable mtr mtd"
_CHILDREN = {
    **dict.fromkeys(_ANY_CHILDREN.split()),
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
_WORD, _SHORT_LENGTH = re.compile("[a-z-]{1,24}"), re.compile(r"[0-3](\.\d{1,4})?(em)?")
_ATTRIBUTES = {
    **dict.fromkeys(("accent", "columnalign", "displaystyle", "fence", "form", "mathvariant"), _WORD),
    **dict.fromkeys(("movablelimits", "notation", "stretchy"), _WORD),
    **dict.fromkeys(("linethickness", "lspace", "maxsize", "minsize", "rspace", "width"), _SHORT_LENGTH),
}
# What models write, and what the converter knows it as.
_RESPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"(?<!\\)%", r"\\%"),  # a model means per cent, not a comment
        (r"\\(begin|end)\{(?:aligned|eqnarray\*?)\}", r"\\\1{align*}"),
        (r"\\(begin|end)\{gather(?:ed|\*)?\}", r"\\\1{matrix}"),
        (r"\\not\s*=", r"\\neq "),
        (r"\\(?:begin|end)\{equation\*?\}", ""),
    )
]
_FUNCTION = re.compile("[a-z]{2,}")


def mathml(latex: str, *, is_block: bool) -> Node | None:
    """None if it cannot be shown faithfully."""
    for pattern, spelling in _RESPELLINGS:
        latex = pattern.sub(spelling, latex)
    if "\\\\" in latex and "\\begin" not in latex and "\\substack" not in latex:
        latex = f"\\begin{{matrix}}{latex}\\end{{matrix}}"  # browsers break no line outside a table
    display = "block" if is_block else "inline"
    try:
        inside = [_node(each, 1) for each in convert_to_element(latex, display=display)]
    except Exception:  # the converter's errors share no base, and it lets built-in ones through
        return None
    return ["math", {"display": display}, *inside]


def _node(element: Element, depth: int) -> Node:
    tag, text = element.tag, html.unescape(element.text or "")
    is_unknown_command = tag == "mi" and text.startswith("\\") and len(text) > 1
    if tag not in _CHILDREN or _CHILDREN[tag] not in (None, len(element)) or is_unknown_command:
        raise ValueError(tag)
    if depth > _DEEPEST:
        raise RecursionError
    attributes = {
        name: value
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _ATTRIBUTES[name].fullmatch(value)
    }
    if tag == "mi" and _FUNCTION.fullmatch(text):
        attributes["class"] = "function"  # or sin x would read as sinx
    return [tag, attributes, *([text] if text else []), *(_node(each, depth + 1) for each in element)]
