"""The dashboard, in a real browser."""

import asyncio
import threading

import pytest

from tests.support.advisers import WARNING
from tests.support.provider import DONE, HANG, Stream, chunk
from tests.support.rules import COUNTING
from tests.support.server import server_thread, wait_until
from weighin import Agent

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

MARKUP = '<img src=x onerror="document.title=1"><b id="injected">bold</b>'


def decide(server, **row):
    return server.http.post("/v1/decide", json=row).raise_for_status().json()


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def section(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_signing_in_leads_to_empty_states_and_the_api_page(serve, page):
    page.goto(serve("Oslo", key="secret").url)
    page.get_by_label("API key").fill("guess")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not this server's key")
    page.get_by_label("API key").fill("secret")
    page.keyboard.press("Enter")

    expect(page.get_by_text("point an OpenAI client at this server")).to_be_visible()
    open_tab(page, "Decisions")
    expect(page.get_by_text("Each one will be kept here")).to_be_visible()
    open_tab(page, "Review")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    page.get_by_role("link", name="API").click()
    page.get_by_role("link", name="ChatRequest").click()
    expect(page.locator("#ChatRequest").get_by_text("response_format")).to_be_visible()

    page.get_by_role("link", name="Dashboard").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("API key")).to_be_visible()


@pytest.mark.parametrize("method", ["auto", "beta"])
def test_agents_show_their_trend_contribution_and_lockstep(serve, page, method):
    server = serve("", "", "", "", options={"method": method})
    for n in range(40):
        answers = {"a": n, "b": n if n % 5 else -1, "c": n + 100, "d": n + 100}
        decide(server, prompt=f"Sum {n}?", format="literal", answers=answers, truth=n)
    page.goto(server.url)

    expect(section(page, "Reputation over time").locator("polyline")).to_have_count(4)
    assert int(section(page, "Lockstep").get_by_title("c and d").inner_text()) > 60
    expect(section(page, "Lockstep").get_by_title("a and b")).to_be_empty()
    best = section(page, "Standings").locator("tbody tr").first
    expect(best.locator(".agent")).to_have_text("a")
    expect(best.locator("[data-label=Contribution]")).to_contain_text("right")
    if method == "auto":
        expect(page.get_by_text("moves in lockstep with d")).to_be_visible()


def test_a_decision_is_found_read_explained_and_reviewed(serve, page):
    server = serve("Oslo")
    ratings = [{"rater": "x", "agent": "z", "score": 0.25}]
    answers = {"x": "Answer: A", "y": "Answer: A", "z": "It lies on a fjord. Answer: B"}
    choices = ["Bern", "Oslo"]
    decide(server, id="a/b?c", prompt="Norway's capital?", choices=choices, answers=answers, ratings=ratings)
    for n in range(21):
        decide(server, prompt=f"Filler {n}", answers={"x": "Yes", "y": "Yes"})

    page.goto(f"{server.url}/#/decisions")
    page.get_by_role("link", name="Older").click()
    expect(page.get_by_text("21 to 22 of 22")).to_be_visible()
    page.get_by_label("Search").fill("norway")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name="Norway's capital?").click()
    expect(section(page, "The team's answer")).to_contain_text("A. Bern")
    expect(section(page, "Votes").locator("[data-label=Weight]")).to_have_text(["33%"] * 3)
    expect(section(page, "Ratings").get_by_title("x on z")).to_have_text("25")
    expect(section(page, "Transcript")).to_contain_text("It lies on a fjord.")
    page.get_by_role("button", name="Explain").click()
    expect(section(page, "Who contributed").locator("tbody tr")).to_have_count(3)

    open_tab(page, "Review")
    page.get_by_role("article").get_by_role("button", name="B. Oslo").click()
    expect(page.get_by_role("status")).to_contain_text("Saved for a/b?c: B. Oslo")
    expect(page.get_by_text("21 rows without a label")).to_be_visible()
    assert server.http.get("/v1/decisions/a%2Fb%3Fc").json()["feedback"] == {"truth": "B", "correct": False}


def test_answers_show_as_they_arrive(page):
    may_answer = threading.Event()

    async def slow(prompt):
        while not may_answer.is_set():
            await asyncio.sleep(0.01)
        return "Answer: 391"

    with server_thread([Agent(lambda prompt: "I make it 391.", name="quick"), Agent(slow)]) as server:
        page.goto(f"{server.url}/#/ask")
        page.get_by_label("Question").fill("What is 17 * 23?")
        page.get_by_role("button", name="Ask").click()
        expect(section(page, "Replies")).to_contain_text("I make it 391.")
        expect(section(page, "The team's answer")).to_have_count(0)
        may_answer.set()
        expect(section(page, "The team's answer").locator(".answer")).to_have_text("391")


def test_a_confidence_says_what_it_rests_on(serve, page):
    server = serve("Oslo", "Oslo", options={"method": COUNTING})
    page.goto(f"{server.url}/#/ask")
    page.get_by_label("Question").fill("What is the capital of Norway?")
    page.get_by_label("Method").select_option("majority")
    page.get_by_role("button", name="Ask").click()
    expect(section(page, "The team's answer")).to_contain_text("an estimate from agreement alone")

    for _ in range(2):
        decide(server, prompt="Which?", answers={"a": "red", "b": "red"}, truth="red")
    decision = server.chat().json()["weighin"]
    assert decision["basis"] == server.http.get(f"/v1/decisions/{decision['ref']}").json()["basis"] == 2
    page.goto(f"{server.url}/#/decision?id={decision['ref']}")
    expect(section(page, "The team's answer")).to_contain_text("2 pieces of feedback")


def test_stop_cancels_the_calls_and_a_mistake_is_explained(serve, page):
    server = serve(HANG)
    page.goto(f"{server.url}/#/ask")
    page.get_by_label("Question").fill("Why?")
    page.get_by_role("button", name="Ask").click()
    wait_until(lambda: server.provider.in_flight)
    page.get_by_role("button", name="Stop").click()
    wait_until(lambda: not server.provider.in_flight)

    page.get_by_label("Format").select_option("labels")
    page.get_by_role("button", name="Ask").click()
    expect(page.get_by_role("alert")).to_contain_text("choices")


def test_markup_stays_text_and_long_words_fit_a_phone(serve, page):
    server, text = serve(MARKUP), MARKUP + "w" * 100
    for _ in range(2):
        answers = {text: text, "constructor": text, "__proto__": "no"}
        id = decide(server, id=text, prompt=text, domain=text, answers=answers)["id"]
    page.set_viewport_size({"width": 360, "height": 700})

    def check():
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("#injected, main img").count() == 0
        assert page.locator("html").evaluate("page => page.scrollWidth") == 360

    page.goto(server.url)
    check()
    for tab in ("Review", "Decisions"):
        open_tab(page, tab)
        expect(page.get_by_role("heading", name=tab)).to_be_visible()
        check()
    page.get_by_role("link", name=id).first.click()
    expect(section(page, "Transcript")).to_be_visible()
    check()
    open_tab(page, "Ask")
    page.get_by_label("Question").fill("Say something")
    page.get_by_role("button", name="Ask").click()
    check()


def test_feedback_lands_on_its_own_row_among_equal_ids_and_can_be_taken_back(serve, page):
    server = serve("Oslo")
    first, second = (decide(server, id="1", prompt=each, answers={"a": "red"}) for each in ("Rose?", "Sky?"))

    def feedback(decision):
        return server.http.get(f"/v1/decisions/{decision['ref']}").json()["feedback"]

    page.goto(server.url)
    open_tab(page, "Decisions")
    page.get_by_role("link", name="Rose?").click()
    page.get_by_role("button", name="The team is wrong").click()
    expect(page.get_by_text("was marked wrong")).to_be_visible()
    assert (feedback(first), feedback(second)) == ({"truth": None, "correct": False}, None)
    page.get_by_role("button", name="Take back").click()
    expect(page.get_by_role("button", name="The team is wrong")).to_be_visible()
    assert feedback(first) is None


def test_a_councils_answer_streams_and_is_shown_whole_with_its_dissent(serve, page):
    go_on, essay = threading.Event(), "\n".join(f"Line {number} is in order." for number in range(60))

    def saying(reply):
        def step(body):
            if "advisers" in body["messages"][-1]["content"]:
                written = Stream("It is", go_on, " in order.", chunk(finish="stop"), DONE)
                return written if body.get("stream") else "It is in order."
            return reply

        return step

    page.goto(serve(saying(essay), saying(essay + " "), saying(f"{WARNING} {MARKUP}")).url)
    open_tab(page, "Ask")
    page.get_by_label("Question").fill("Review this.")
    page.get_by_label("Method").select_option("council")
    page.get_by_role("button", name="Ask").click()
    answer = section(page, "The team's answer")
    expect(answer.locator("pre")).to_have_text("It is")
    go_on.set()
    expect(answer.get_by_label("Dissent")).to_contain_text(WARNING)
    expect(answer).to_contain_text("a first guess")
    reply = section(page, "Replies").locator("pre", has_text="Line 59").first
    assert reply.evaluate("box => box.scrollHeight <= box.clientHeight")
    assert page.locator("#injected").count() == 0

    page.get_by_role("link", name="Give feedback").click()
    page.get_by_role("button", name="Explain").click()
    expect(section(page, "Who contributed")).to_contain_text("3 calls")


ESSAY = "Keep the lease short, and put the notice period in writing before you sign anything.\n\n" * 12


def test_an_essay_is_judged_good_or_bad(serve, page):
    server = serve(ESSAY, f"Well. {ESSAY}", options={"method": "route"})
    refs = [server.chat(f"Advise me on lease {n}.").json()["weighin"]["ref"] for n in range(3)]

    def verdict(ref):
        return server.http.get(f"/v1/decisions/{ref}").json()["feedback"]

    page.goto(f"{server.url}/#/decision?id={refs[0]}")
    buttons = section(page, "Feedback").get_by_role("button")
    expect(buttons).to_have_text(["Good answer", "Bad answer"])
    buttons.first.click()
    expect(page.get_by_text("marked good")).to_be_visible()
    assert verdict(refs[0]) == {"truth": None, "correct": True}

    open_tab(page, "Review")
    for name in ("Good answer", "Bad answer"):
        expect(page.locator(".desk[aria-busy=false] article pre")).to_contain_text("Keep the lease short")
        page.get_by_role("button", name=name).click()
        expect(page.get_by_text("Saved for")).to_be_visible()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert {verdict(ref)["correct"] for ref in refs[1:]} == {True, False}

    open_tab(page, "Agents")
    expect(section(page, "Standings")).to_be_visible()
    expect(section(page, "Standings")).not_to_contain_text("Contribution")
