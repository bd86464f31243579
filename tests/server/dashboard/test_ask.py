"""The Ask page, in a real browser."""

import asyncio
import threading

import pytest

from tests.support.advisers import WARNING
from tests.support.pages import MARKUP, decide, expect, open_tab, section
from tests.support.provider import DONE, HANG, Stream, chunk, failure
from tests.support.rules import COUNTING
from tests.support.server import server_thread, wait_until
from weighin import Agent
from weighin.core import Proposal
from weighin.server.dashboard.failures import Attempt, Budgets, diagnose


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
    reply = section(page, "Replies").locator(".prose", has_text="Line 59").first
    assert reply.evaluate("box => box.scrollHeight <= box.clientHeight")
    assert page.locator("#injected").count() == 0

    page.get_by_role("link", name="Give feedback").click()
    page.get_by_role("button", name="Explain").click()
    expect(section(page, "Who contributed")).to_contain_text("3 calls")
    page.get_by_role("button", name="Good answer").click()  # which pays for no explanation unasked
    expect(section(page, "Who contributed")).to_contain_text("The feedback has changed")


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.get_by_role("button", name="Ask").click()


def test_it_says_whom_it_waits_for_and_each_cause_once_with_the_next_step(serve, page, store):
    refused = failure(401, "Incorrect key")
    server = serve(refused, refused, failure(404, "No such model"), HANG, store=store)
    page.clock.install()
    page.goto(f"{server.url}/#/ask")
    ask(page, "Why?")
    causes = section(page, "What went wrong").get_by_role("listitem")
    expect(causes).to_have_count(2)
    expect(section(page, "Progress").get_by_role("listitem")).to_contain_text(["Waiting for d to answer"])
    expect(section(page, "Progress").get_by_role("listitem")).to_have_count(1)
    key = causes.filter(has_text="did not accept the key")
    assert sorted(key.locator(".agent").all_inner_texts()) == ["a", "b"]
    expect(key).to_contain_text("api_key_env")
    assert page.locator("main").inner_text().count("Incorrect key") == 1
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 40"))
    assert int(page.get_by_role("timer").inner_text().split()[0]) >= 40
    expect(page.get_by_text("the team goes on without it")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(section(page, "Progress")).to_have_count(0)


def test_a_spent_budget_and_a_time_out_are_each_said_once(serve, page, store):
    dear = {"input": 1000, "output": 1000}
    page.goto(f"{serve(*['Oslo'] * 5, price=dear, budget=0.0001, store=store).url}/#/ask")
    ask(page, "Why?")
    causes = section(page, "What went wrong").get_by_role("listitem")
    expect(causes.locator(".agent")).to_have_count(5)
    expect(section(page, "Progress")).to_have_count(0)
    expect(page.get_by_role("alert")).to_contain_text(["budget is spent"])
    expect(causes).to_contain_text("Raise budget in the config")
    assert page.locator("main").inner_text().count("a call may cost") == 1

    page.goto(f"{serve(HANG, HANG, timeout=3, store=store, name='slow').url}/#/ask")
    ask(page, "Why?")
    expect(section(page, "The team's answer")).to_contain_text("Every agent failed")
    expect(causes).to_contain_text("No reply within 3 s")
    assert page.locator("main").inner_text().lower().count("timed out") == 1


def test_it_names_a_reviewer_that_hangs(serve, page):
    def slow_to_review(body):
        return HANG if "Objection:" in body["messages"][-1]["content"] else "Wait a week."

    page.goto(f"{serve('Sign it.', slow_to_review, options={'method': 'council'}).url}/#/ask")
    ask(page, "Advise me on this lease.")
    expect(section(page, "Progress")).to_contain_text("Waiting for b to review")
    page.get_by_role("button", name="Stop").click()


@pytest.mark.parametrize(
    ("failed", "state", "cause"),
    [
        ({"refusal": "No.", "excused": True}, None, "declined"),
        ({"late": True, "excused": True}, None, "deadline"),
        ({"excused": True}, "resting", "for one question"),
        ({"status": 402}, None, "out of credit"),
        ({"status": 429}, None, "rate limit"),
        ({"status": 503}, None, "is failing"),
        ({"status": 400}, None, "rejected"),
        ({}, "resting", "failures in a row"),
        ({"seconds": 50}, "timed out", "No reply within 60 s"),
        ({"seconds": 70}, None, "No usable reply"),
    ],
)
def test_a_cause_comes_from_the_state_of_the_call_and_not_from_its_message(failed, state, cause):
    proposal = Proposal("a", error="HTTP 401: the budget timed out", **failed)
    call = Attempt(60, is_resting=state == "resting", timed_out=state == "timed out")
    assert cause in diagnose(proposal, call, Budgets(None, 0.01)).cause


def test_hidden_options_are_not_sent_and_a_question_outlives_only_an_expired_sign_in(serve, page, store):
    server = serve("Answer: B", key="secret", store=store)
    options, question = page.get_by_text("Add options"), page.get_by_label("Question")

    def sign_in():
        page.get_by_label("API key").fill("secret")
        page.keyboard.press("Enter")

    def choices_asked(count):
        wait_until(lambda: server.http.get("/v1/decisions").json()["total"] == count)
        expect(page.get_by_role("button", name="Ask")).to_be_enabled()
        return server.http.get("/v1/decisions").json()["data"][0]["choices"]

    page.goto(f"{server.url}/#/ask")
    sign_in()
    options.click()
    page.get_by_label("Options").fill("Bern\nOslo")
    page.context.clear_cookies()
    ask(page, "Norway's capital?")
    sign_in()
    expect(question).to_have_value("Norway's capital?")
    page.get_by_role("button", name="Ask").click()
    assert choices_asked(1) == ["Bern", "Oslo"]

    options.click()
    ask(page, "And what is a fjord?")
    assert choices_asked(2) == []

    for has_expired in (False, True):
        question.fill("Something private")
        if has_expired:
            page.context.clear_cookies()
        page.get_by_role("button", name="Sign out").click()
        sign_in()
        expect(question).to_have_value("")
