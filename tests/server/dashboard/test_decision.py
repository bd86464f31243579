"""A decision's page, in a real browser."""

import json

from tests.support.advisers import WARNING
from tests.support.pages import MARKUP, decide, expect, open_tab, section
from tests.support.provider import completion

TOOLS = [
    {"type": "function", "function": {"name": name, "parameters": {"type": "object"}}}
    for name in ("find_order", "refund", "notify")
]
REASON = "The parcel arrived late and its box was crushed, so the customer wants all of the money back"
ESSAY = (
    f"## The cost\n\nIt is **cheap**: $5 and $10, so \\(x^2\\) grows. {MARKUP}\n\n"
    "\\[\n\\boxed{\\frac{1}{2}}\n\\]\n\n"
    "![chart](https://example.org/chart.png) [run](javascript:alert(1))\n\n"
    "| Plan | Price |\n|---|--:|\n| Small | $5 |\n\n" + "".join(f"- Point {n} holds.\n" for n in range(60))
)


def call(name, **arguments):
    return {"id": name, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def calling(*calls):
    return completion(None, finish="tool_calls", tool_calls=list(calls))


def open_decision(page, server, decision):
    page.goto(f"{server.url}/#/decision?id={decision['ref']}")


def marked(place):
    return place.locator(".field:has([role=img])")


def test_calls_and_json_are_shown_in_full_with_their_differences_marked(serve, page, store):
    right = calling(call("refund", reason=REASON, amount=49.9), call("notify", to="ann"))
    wrong = calling(call("notify", to="ann"), call("refund", reason=REASON, amount=499, rush="\u202eon"))
    server = serve(right, right, wrong, calling(call("erase", all=True)), "Which order?", store=store)
    chat = [
        {"role": "user", "content": "Refund my order."},
        {"role": "assistant", "content": None, "tool_calls": [call("find_order", customer="ann")]},
        {
            "role": "tool",
            "tool_call_id": "find_order",
            "content": '{"total": 49.9, "id": 12345678901234567890}',
        },
    ]
    open_decision(page, server, server.chat(messages=chat, tools=TOOLS).json()["weighin"])

    versions = section(page, "The calls compared").locator(".version")
    expect(versions).to_contain_text(["amount: 49.9", "amount: 499", "no vote", "No call. Which order?"])
    expect(marked(versions.nth(0))).to_have_count(0)
    expect(marked(versions.nth(1))).to_have_text(["≠amount: 499", r'+rush: "\u202eon"'])
    expect(marked(versions.nth(2))).to_contain_text(["+erase", "+all: true", "−refund", "−notify"])
    expect(section(page, "Votes")).to_contain_text("≠ refund.amount: 499")
    expect(marked(section(page, "Feedback")).first).to_have_text("≠amount: 499")
    expect(section(page, "Transcript").get_by_text(REASON).filter(visible=True)).to_have_count(3)
    for words in ('customer: "ann"', "Result of find_order", "id: 12345678901234567890"):
        expect(section(page, "Question").get_by_text(words)).to_be_visible()
    open_tab(page, "Review")
    expect(page.get_by_role("article")).to_contain_text("Result of find_order")
    expect(marked(page.get_by_role("article")).first).to_have_text("≠amount: 499")

    answers = {
        "a": {"city": "Oslo", "size": {"km": 454}, "port": False},
        "b": {"city": "Oslo", "size": {"km": 45}, "port": True},
        "c": {"city": "Bergen", "size": {"km": 454}, "port": True},
    }
    answers = {agent: json.dumps(each) for agent, each in answers.items()}
    open_decision(page, server, decide(server, prompt="Describe it.", format="json", answers=answers))
    expect(section(page, "The team's answer")).to_contain_text("Voted in parts")
    expect(marked(section(page, "The answers compared"))).to_have_text(
        ["≠port: false", "≠km: 45", '≠city: "Bergen"']
    )
    expect(section(page, "Transcript").get_by_text("sent")).to_have_count(0)


def test_an_essay_is_rendered_whole_and_safely_and_its_speaker_is_named(serve, page, store):
    server = serve(ESSAY, store=store, options={"method": "route"})
    page.set_viewport_size({"width": 360, "height": 700})

    def check(place):
        expect(place.get_by_role("heading", name="The cost")).to_be_visible()
        expect(place.locator("strong")).to_have_text("cheap")
        expect(place.locator("math")).to_have_text(["x2", "12"])
        expect(place.locator(".prose")).to_contain_text(f"$5 and $10, so x2 grows. {MARKUP}")
        expect(place.locator(".prose a")).to_have_text(["[image: chart]"])
        assert place.locator("mfrac").evaluate("node => node instanceof MathMLElement")
        assert place.locator(".prose").evaluate("box => box.scrollHeight <= box.clientHeight")
        assert page.locator("#injected, main img").count() == 0
        assert page.locator("html").evaluate("page => page.scrollWidth") == 360
        place.get_by_role("button", name="Source").click()
        expect(place.get_by_text("It is **cheap**")).to_be_visible()

    page.goto(f"{server.url}/#/ask")
    page.get_by_label("Question").fill("Advise me on the plans.")
    page.get_by_role("button", name="Ask").click()
    check(section(page, "The team's answer"))
    page.get_by_role("link", name="Give feedback").click()
    expect(section(page, "Transcript").locator("summary")).to_contain_text("sent")
    expect(section(page, "The team's answer")).to_contain_text("From the reply of a.")
    check(section(page, "The team's answer"))
    open_tab(page, "Review")
    check(page.get_by_role("article"))

    deep = "> " * 50 + "**Still** here"
    open_decision(page, server, decide(server, prompt="Well?", answers={"a": deep}))
    expect(section(page, "Transcript").get_by_text(deep)).to_be_visible()


def test_a_councils_chair_and_reviews_are_shown(serve, page):
    def adviser(reply, objection):
        def step(body):
            asked = body["messages"][-1]["content"]
            if "advisers" in asked:
                return "Sign it, with care."
            return f"Reply 1: 70\nObjection: {objection}" if "Objection:" in asked else reply

        return step

    server = serve(adviser("Sign it.", "none"), adviser("Wait.", WARNING), options={"method": "council"})
    decision = server.chat("Advise me on this lease.").json()["weighin"]
    open_decision(page, server, decision)
    expect(section(page, "The team's answer")).to_contain_text(f"by {decision['agent']}, as chair")
    expect(section(page, "Reviews").locator(".reply")).to_contain_text(["No objection", WARNING])

    server.http.post("/v1/forget", json={"id": decision["ref"]}).raise_for_status()
    page.reload()
    expect(section(page, "The team's answer").locator("header, .answer")).to_have_text(
        ["The team's answer", "[erased]"]
    )


def test_an_explanation_follows_the_feedback(serve, page, store):
    server = serve("Oslo", store=store)
    open_decision(
        page, server, decide(server, prompt="Which?", answers={"x": "red", "y": "red", "z": "blue"})
    )
    measure = section(page, "Who contributed").get_by_role("columnheader").last
    page.get_by_role("button", name="Explain").click()
    expect(measure).to_have_text("Influence")
    section(page, "Feedback").get_by_role("button", name="blue").click()
    expect(measure).to_have_text("Contribution")
    page.get_by_role("button", name="Take back").click()
    expect(measure).to_have_text("Influence")
