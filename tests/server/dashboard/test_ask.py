"""The Ask page, in a real browser."""

import asyncio
import threading

from tests.support.advisers import WARNING
from tests.support.pages import MARKUP, decide, expect, open_tab, section
from tests.support.provider import DONE, HANG, Stream, chunk
from tests.support.rules import COUNTING
from tests.support.server import server_thread, wait_until
from weighin import Agent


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
