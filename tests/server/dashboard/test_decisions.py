"""The list of decisions, in a real browser."""

import time
from datetime import datetime

from tests.support.pages import decide, expect, open_tab
from weighin import Team

AGREED, SPLIT = {"x": "Yes", "y": "Yes"}, {"x": "Yes", "y": "No"}
IMAGE = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def shows(page, *prompts):
    expect(page.locator("td.lead a")).to_contain_text(list(prompts))
    expect(page.locator("tbody tr")).to_have_count(len(prompts))


def test_words_are_found_late_in_a_text_in_earlier_turns_and_as_phrases(serve, page, store):
    server = serve("Oslo", store=store)
    decide(server, prompt=f"Long. {'Some padding. ' * 50}The parcel wasn\u2019t delivered", answers=AGREED)
    decide(server, prompt="Short. It was delivered, the parcel", answers=AGREED)
    call = {"name": "look_up", "arguments": '{"city": "Z\\u00fcrich"}'}
    picture = {"type": "image_url", "image_url": {"url": IMAGE}}
    turns = [
        {"role": "user", "content": [{"type": "text", "text": "My zebra is lost"}, picture]},
        {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": call}]},
        {"role": "tool", "tool_call_id": "1", "content": "Seen near the tram"},
        {"role": "assistant", "content": "Shall I go on?"},
        {"role": "user", "content": "Chat. Yes, please"},
    ]
    server.chat(messages=turns).raise_for_status()

    page.goto(f"{server.url}/#/decisions")
    for typed, prompts in {
        "parcel deliv": ["Short", "Long"],
        '"was delivered"': ["Short"],
        "wasn't": ["Long"],
        "zebra zurich tram oslo": ["Chat"],
        "\u201cparcel wasn\u2019t\u201d": ["Long"],
        "iVBOR": [],
    }.items():
        page.get_by_label("Search").fill(typed)
        shows(page, *prompts)
    expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_filters_stay_in_the_address_and_days_are_the_viewers(serve, browser, store, monkeypatch):
    server = serve("Oslo", store=store)
    for prompt, when in (("Late", "2026-03-08T23:30-04:00"), ("Next", "2026-03-09T00:30-04:00")):
        with monkeypatch.context() as then:  # the first of those days has 23 hours in New York
            then.setattr(time, "time", datetime.fromisoformat(when).timestamp)
            decide(server, prompt=prompt, answers=AGREED, user="ann" if prompt == "Next" else "bob")
    decide(server, prompt="Held", answers=SPLIT, min_confidence=0.99, truth="Yes")
    decide(server, prompt="Failed", answers={"x": ""})
    decide(server, prompt="Degraded", answers={"x": "Yes", "y": ""}, truth="Yes")
    decide(server, prompt="Wrong", answers=AGREED, truth="No", user="ann")
    with Team([lambda _: "Oslo"], store=store, method="majority") as team:
        team.run(["Batched"], batch="march")

    with browser.new_context(timezone_id="America/New_York") as context:
        page = context.new_page()
        page.goto(f"{server.url}/#/decisions")
        for status, prompt in {
            "Held back": "Held",
            "Failed, no answer": "Failed",
            "Degraded": "Degraded",
            "Marked wrong": "Wrong",
            "Marked right": "Degraded",
        }.items():
            page.get_by_label("Status").select_option(label=status)
            shows(page, prompt)
        page.get_by_role("button", name="Clear").click()
        page.get_by_label("Batch").select_option("march")
        shows(page, "Batched")
        page.get_by_role("button", name="Clear").click()
        page.get_by_label("From").fill("2026-03-08")
        page.get_by_label("To", exact=True).fill("2026-03-08")
        shows(page, "Late")
        page.get_by_label("To", exact=True).fill("2026-03-09")
        page.get_by_label("User").fill("ann")
        shows(page, "Next")
        assert page.url.endswith("#/decisions?user=ann&from=2026-03-08&to=2026-03-09")
        page.reload()
        shows(page, "Next")
        expect(page.get_by_label("User")).to_have_value("ann")

    assert server.http.get("/v1/decisions?status=no_answer").json()["total"] == 2
    for name, value in (("since", "yesterday"), ("before", "0001-01-01"), ("status", "bad")):
        reply = server.http.get("/v1/decisions", params={name: value})
        assert (reply.status_code, reply.json()["error"]["param"]) == (400, name)


def test_an_offset_past_the_end_gives_the_last_page_and_back_keeps_the_place(serve, page, store):
    server = serve("Oslo", store=store)
    for n in range(34):
        decide(server, prompt=f"Question {n}.", answers=AGREED)
    page.set_viewport_size({"width": 1000, "height": 300})

    def scrolled_to(top):
        expect(page.locator("html")).to_have_js_property("scrollTop", top)

    page.goto(f"{server.url}/#/decisions?offset=nonsense&from=nonsense")
    expect(page.get_by_text("1 to 20 of 34")).to_be_visible()
    page.goto(f"{server.url}/#/decisions?offset=99999")
    expect(page.get_by_text("21 to 34 of 34")).to_be_visible()
    assert page.url.endswith("?offset=20")

    page.evaluate("scrollTo(0, 500)")
    page.get_by_role("link", name="Question 3.").dispatch_event("click")
    expect(page.get_by_role("heading", name="Votes")).to_be_visible()
    scrolled_to(0)
    page.evaluate("scrollTo(0, 200)")
    for move, top in ((page.go_back, 500), (page.reload, 500), (page.go_forward, 200)):
        move()
        scrolled_to(top)
    open_tab(page, "Review")  # whose card comes after the rest
    expect(page.get_by_role("article")).to_be_visible()
    page.evaluate("scrollTo(0, 250)")
    page.goto(f"{server.url}/docs")
    expect(page.get_by_role("heading", name="Shapes")).to_be_visible()
    page.evaluate("scrollTo(0, 900)")
    for move, top in ((page.go_back, 250), (page.go_forward, 900)):
        move()
        scrolled_to(top)
