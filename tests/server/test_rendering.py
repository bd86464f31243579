"""Markdown and maths, as the nodes that the dashboard builds."""

import pytest

from weighin.server import rendering
from weighin.server.rendering import LONGEST_TEXT, render
from weighin.server.rendering.markdown import nodes_of


def elements(nodes):
    for node in nodes:
        if not isinstance(node, str):
            yield node
            yield from elements(node[2:])


def words(nodes):
    return "".join(node if isinstance(node, str) else words(node[2:]) for node in nodes)


def formulas(text):
    return [words([node]) for node in elements(nodes_of(text)) if node[0] == "math"]


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $10.",
        "From $5-$10, or $1,000/$2,000.",
        "She makes 9 * 2 = $<<9*2=18>>18, and then $5*2=$<<5*2=10>>10.",
        "Pay 5 $ now, 10 $ later.",
        "Set $HOME/$USER first.",
        "A cheap place ($$) or a dear one ($$).",
        "So 2*3*4 = 24, (a+b)*(c+d)*e and 2**3 + x**2.",
        '<script>alert(1)</script> <img src=x onerror="alert(1)"> <!-- aside -->',
        "[a](javascript:alert(1)) [b](data:text/html,x) [c](/v1/forget) [d](//example.org) <vbscript:x>",
        "[1]: https://example.org",
    ],
)
def test_prices_products_markup_and_other_addresses_stay_as_written(text):
    assert nodes_of(text) == [["p", {}, text]]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"So $x_1$ and $2y$, for $5 or $10.", ["x1", "2y"]),
        (r"Let $ x = 2 $ and \( a*b*c \).", ["x=2", "a*b*c"]),
        (r"It is **\boxed{\frac{1}{2}}**, or \[ 3 \]", ["12", "3"]),
        ("Hence\n\\[\na\n=\nb\n- c\n\\]\nfollows.", ["a=b−c"]),
        ("- One:\n  $$\n  a\n  + b\n  $$\n- Two", ["a+b"]),
        ("> $$\n> a\n> $$", ["a"]),
        (r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$", ["a=1b=2"]),
        (r"\(50% + \$5 < \text{a b}\)", ["50%+$5<a\xa0b"]),
        ("`$x$` and\n```\n\\(y\\)\n```", []),
    ],
)
def test_formulas_are_found_by_their_marks(text, found):
    assert formulas(text) == found


@pytest.mark.parametrize("latex", [r"\frac{1}", r"\unheard{x}", r"1\phantom{0}", "x^", "{" * 400 + "}" * 400])
def test_a_formula_that_cannot_be_shown_faithfully_shows_its_source(latex):
    assert nodes_of(rf"See \({latex}\)") == [["p", {}, "See ", ["code", {}, rf"\({latex}\)"]]]


def test_nothing_loads_and_only_a_plain_link_has_an_address():
    text = r"![cat](https://example.org/c.png) [me](mailto:a@example.org) [none]() "
    text += (
        r"\(\href{javascript:x}{a} \color{white} \style{position:fixed}{b} \class{bar}{c} \hspace{-99em}\)"
    )
    found = list(elements(nodes_of(text)))
    links = [node for node in found if node[0] == "a"]
    assert [(link[1]["href"], link[1]["rel"], link[2]) for link in links] == [
        ("https://example.org/c.png", "noopener noreferrer", "[image: cat]"),
        ("mailto:a@example.org", "noopener noreferrer", "me"),
    ]
    assert {name for node in found if node not in links for name in node[1]} == {"display"}


def test_what_is_too_long_deep_or_slow_is_left_as_text(monkeypatch):
    for text in ("*" * (LONGEST_TEXT + 1), "> " * 40 + "deep", "- " * 40 + "deep"):
        assert render(text) is None
    with monkeypatch.context() as patch:
        patch.setattr(rendering, "_SECONDS", 0)
        assert render("$x$ " * 10_000) is None
    assert render("*Next*") == [["p", {}, ["em", {}, "Next"]]]
