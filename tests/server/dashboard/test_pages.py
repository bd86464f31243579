"""The dashboard, in a real browser."""

from tests.support.pages import MARKUP, decide, expect, open_tab, section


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
        expect(page.locator(".desk[aria-busy=false] article .prose")).to_contain_text("Keep the lease short")
        page.get_by_role("button", name=name).click()
        expect(page.get_by_text("Saved for")).to_be_visible()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert {verdict(ref)["correct"] for ref in refs[1:]} == {True, False}

    open_tab(page, "Agents")
    expect(section(page, "Standings")).to_be_visible()
    expect(section(page, "Standings")).not_to_contain_text("Contribution")
