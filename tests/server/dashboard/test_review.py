"""The Review page, in a real browser."""

import time

import pytest
from openpyxl import load_workbook

from tests.support.labelling import labelled_rows, truth_of
from weighin import Team

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)


def decide(server, *rows):
    return [server.http.post("/v1/decide", json=row).raise_for_status().json() for row in rows]


def labels(server):
    found = server.http.get("/v1/decisions?limit=100").json()["data"]
    return {each["id"]: each["feedback"]["truth"] for each in found if each["feedback"]}


def review(server, page):
    page.goto(f"{server.url}/#/review")
    return showing(page)


def showing(page):
    """The id of the card, once it can be labelled."""
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return page.locator("article:not([inert]) header .muted").inner_text().split(" · ")[0]


def press(page, key):
    showing(page)
    page.keyboard.press(key)


def test_two_reviewers_get_different_rows_and_none_is_skipped(serve, page, store):
    server = serve("", store=store)
    decide(server, *labelled_rows(range(9)))
    other = page.context.new_page()
    seen = [review(server, page), review(server, other)]
    for turn in range(7):
        press(reviewer := (page, other)[turn % 2], "1")
        seen.append(showing(reviewer))
    assert sorted(seen) == [str(n) for n in range(9)]
    press(page, "1")
    expect(page.get_by_text("other reviewers have 1 open")).to_be_visible()
    press(other, "s")
    expect(other.get_by_text("You skipped 1")).to_be_visible()
    other.get_by_role("button", name="Show the skipped rows").click()
    last = showing(other)
    other.close()
    page.get_by_role("button", name="Take one over").click()
    assert showing(page) == last
    press(page, "1")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert len(labels(server)) == 9


def test_a_label_that_came_meanwhile_is_shown_and_not_erased(serve, page, store):
    server = serve("", store=store)
    decide(server, *labelled_rows(range(3)))
    first = review(server, page)
    server.http.post("/v1/feedback", json={"id": first, "truth": "no"})
    press(page, "1")
    expect(page.get_by_role("alert")).to_contain_text("B. no")
    assert labels(server) == {first: "no"}
    page.get_by_role("button", name="Use mine").click()
    expect(page.get_by_role("status")).to_contain_text("A. yes")
    second = showing(page)
    press(page, "1")
    showing(page)
    server.http.post("/v1/feedback", json={"id": second, "truth": "no"})
    press(page, "u")
    expect(page.get_by_role("alert")).to_contain_text("Someone else has since changed")
    assert labels(server) == {first: "A", second: "no"}


def test_a_double_click_gives_one_label_which_can_be_undone(serve, page):
    server = serve("")
    decide(server, *labelled_rows(range(3)))
    first = review(server, page)
    page.get_by_role("button", name="A. yes").hover()
    for count in (1, 2):  # the second lands once the next card is there
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        assert showing(page) != first
    assert labels(server) == {first: "A"}
    press(page, "u")
    assert (showing(page), labels(server)) == (first, {})


def test_any_of_thirty_options_is_found_by_search(serve, page):
    server, choices = serve(""), [f"topic {n}" for n in range(29, -1, -1)]
    decide(
        server, *({"id": id, "prompt": "Which?", "choices": choices, "answers": {"a": "A"}} for id in "xy")
    )
    review(server, page)
    page.get_by_role("button", name="AB. topic 2").click()
    assert showing(page) == "y"
    expect(page.get_by_label("Find an option")).to_be_focused()
    page.keyboard.type("topic 1")
    expect(page.locator(".option:visible")).to_have_count(11)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert labels(server) == {"x": "AB", "y": "AC"}


def test_back_from_the_transcript_is_the_same_place(serve, page):
    server = serve("")
    decide(server, *labelled_rows(range(5)))
    passed = {review(server, page)}
    press(page, "s")
    place = showing(page)
    page.get_by_role("link", name="Transcript").click()
    expect(page.get_by_role("region", name="Votes")).to_be_visible()
    page.go_back()
    assert showing(page) == place
    press(page, "1")
    assert showing(page) not in {*passed, place}


def test_a_card_has_what_is_needed_to_judge_it(serve, page):
    server = serve("Surely not", system="Be strict.")
    chat = [("user", "Is the moon cheese?"), ("assistant", "Yes."), ("user", "Are you sure?")]
    server.chat(messages=[{"role": role, "content": text} for role, text in chat])
    review(server, page)
    card = page.get_by_role("article")
    expect(card).to_contain_text("Is the moon cheese?")
    expect(card).to_contain_text("Be strict.")
    card.get_by_role("button", name="Surely not").click()

    def given(id, keys, *texts, **row):
        expect(page.get_by_text("Nothing to review")).to_be_visible()
        decide(server, {"id": id, "prompt": "Well?", "answers": {"a": "A"}} | row)
        page.reload()
        assert showing(page) == id
        for text in texts:
            expect(card.locator(".options, .halves").get_by_text(text).first).to_be_visible()
        for key in keys:
            page.keyboard.press(key)
        expect(page.get_by_role("status")).to_contain_text(f"Saved for {id}")
        return labels(server)[id]

    assert given("inline", "2", "B. Bern", prompt="Which?\nA) Oslo\nB) Bern") == "B"
    feelings = {
        "format": "labels",
        "choices": {"joy": "", "grief": "", "fear": "Dread"},
        "answers": {"a": "joy"},
    }
    assert given("set", ["3", "Enter"], "grief", "Dread", **feelings) == ["joy", "fear"]
    assert given("pair", "3", "Go away", "Sorry", candidates=["Go away", "Sorry"]) == "tie"
    assert given("score", "4", "5", scale=[1, 5], answers={"a": "2"}) == 4


def test_a_near_truth_is_partly_right_and_a_remark_is_no_sum(serve, page):
    server = serve("")
    decide(server, {"id": "text", "prompt": "Who wrote it?", "answers": {"a": "Augusta Ada Lovelace"}})
    review(server, page)
    page.get_by_label("Another answer").fill("Augusta Ada Lovelace King")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("partly right")
    decide(server, {"id": "sum", "prompt": "What is 2 + 2?", "answers": {"a": "4"}})
    page.reload()
    page.get_by_label("Another answer").fill("no idea")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("is not a number")
    assert "sum" not in labels(server)


def test_a_sample_is_drawn_labelled_blind_and_downloaded(serve, page):
    server = serve("")
    decide(server, *labelled_rows(range(60), {"a": 1, "b": 1}))
    review(server, page)
    guarantee = page.get_by_role("region", name="Guarantee")
    sample_first, caution = (
        page.get_by_text("label its sample before these"),
        page.get_by_text("further draw"),
    )
    expect(sample_first).to_be_visible()
    expect(caution).to_be_hidden()
    page.get_by_label("Most that may be wrong").fill("30")
    page.get_by_label("Rows to draw").fill("15")
    page.get_by_role("button", name="Draw").click()
    expect(guarantee).to_contain_text("0 of 15 drawn rows")
    expect(page.get_by_text("15 rows without a label")).to_be_visible()
    expect(page.locator("article .backers > *, article .meter, article a")).to_have_count(0)
    for _ in range(15):
        press(page, "1" if truth_of(showing(page)) == "yes" else "2")
    expect(guarantee).to_contain_text("Accepts 45 of 45 rows")
    expect(guarantee).to_contain_text("With 95% certainty, at most 30% of the rows")
    expect(caution).to_be_visible()
    expect(sample_first).to_be_hidden()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Excel").click()
    with download.value.path().open("rb") as file:
        sources = [row[-1] for row in load_workbook(file).active.values]
    assert (sources.count("person"), sources.count("team")) == (15, 45)


def test_the_guarantee_keeps_up_with_a_reviewer_who_never_pauses(serve, page):
    server = serve("")
    decide(server, *labelled_rows(range(80), {"a": 1, "b": 1}))
    server.http.post("/v1/audit", json={"sample": 80}).raise_for_status()
    page.route("**/review/guarantee*", lambda route: time.sleep(0.5) or route.continue_(), times=1)
    review(server, page)
    nothing_yet = page.get_by_role("region", name="Guarantee").get_by_text(
        "0 of 80 drawn rows labelled", exact=True
    )
    expect(nothing_yet).to_be_visible()
    for _ in range(79):
        press(page, "1")
        page.wait_for_timeout(200)
        if not nothing_yet.count():
            break
    assert not nothing_yet.count()


def test_a_batch_is_chosen(serve, page, tmp_path):
    with Team([lambda prompt: "Blue"], store=(store := str(tmp_path / "s.db"))) as team:
        team.run([{"id": "sky", "prompt": "The sky?"}])
        team.run([{"id": "ink", "prompt": "The ink?"}], batch="pens & ink")
    review(serve("", store=store), page)
    expect(page.get_by_text("2 rows without a label")).to_be_visible()
    page.get_by_label("Batch").select_option(label="pens & ink")
    expect(page.get_by_text("1 row without a label")).to_be_visible()
    assert showing(page) == "ink"


def test_the_page_opens_on_a_waiting_sample_whose_rows_no_other_queue_shows(serve, page, store):
    with Team([lambda prompt: "A"], store=store) as team:
        team.run(labelled_rows(range(4)), batch="one")
        team.run(labelled_rows(range(4, 7)), batch="two")
        drawn = {row["id"] for row in team.audit(sample=3, batch="two")}
    assert review(serve("", store=store), page) in drawn
    page.get_by_label("Batch").select_option(label="All rows")
    expect(page.get_by_text("4 rows without a label")).to_be_visible()
    expect(page.get_by_text("Some batches have audits of their own")).to_be_visible()


@pytest.mark.parametrize(
    ("row", "typed", "truth"),
    [
        ({"prompt": "Which city?", "answers": {"a": "Oslo"}}, "Sun 1 City", "Sun 1 City"),
        ({"prompt": "What is 6 * 2?", "answers": {"a": "13"}}, "12", "12"),
        ({"prompt": "How good?", "scale": [0, 100], "answers": {"a": "50"}}, "15", "15"),
    ],
)
def test_what_is_typed_is_an_answer_and_no_shortcut(serve, page, row, typed, truth):
    server = serve("")
    decide(server, row | {"id": "x"}, row | {"id": "y", "prompt": row["prompt"] + " Again?"})
    review(server, page)
    expect(page.locator("article input")).to_be_focused()
    page.keyboard.type(typed + "\n")
    assert showing(page) == "y"
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(f"Saved for y: {row['answers']['a']}")
    assert labels(server)["x"] == truth


def test_an_undo_waits_for_its_label_and_also_takes_back_a_skip(serve, page):
    server, held = serve(""), []
    decide(server, *labelled_rows(range(3)))
    first = review(server, page)
    page.route("**/review/label", lambda route: held.append(route), times=1)
    with page.expect_request("**/review/label"):
        page.keyboard.type("12u")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.get_by_role("status")).to_contain_text(f"Took back the label of {first}")
    assert (showing(page), labels(server)) == (first, {})
    page.get_by_role("button", name="Skip").click()
    second = showing(page)
    page.keyboard.press("Enter")
    assert showing(page) == second != first
    press(page, "u")
    assert showing(page) == first


@pytest.mark.parametrize("is_same", [False, True])
def test_undoing_a_label_puts_back_the_one_that_it_replaced(serve, page, is_same):
    server = serve("")
    decide(server, *labelled_rows(range(2)))
    first = review(server, page)
    server.http.post("/v1/feedback", json={"id": first, "truth": "B"})
    press(page, "2" if is_same else "1")
    if not is_same:
        expect(page.locator(".conflict")).to_be_visible()
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        page.keyboard.press("m")
    press(page, "u")
    expect(page.get_by_role("status")).to_contain_text("Put back the earlier label")
    assert labels(server) == {first: "B"}


def test_a_duplicated_tab_is_another_reviewer_and_a_reloaded_one_is_not(serve, page):
    server = serve("")
    decide(server, *labelled_rows(range(3)))
    first = review(server, page)
    with page.expect_popup() as opened:
        page.evaluate("void open(location.href)")  # which copies the tab's storage
    assert showing(opened.value) != first
    page.reload()
    assert showing(page) == first


def test_the_file_has_the_limit_that_is_typed_and_later_rows_are_named(serve, page):
    server = serve("")
    decide(server, *labelled_rows(range(5)))
    server.http.post("/v1/audit", json={"sample": 2})
    decide(server, *labelled_rows(range(5, 8)))
    review(server, page)
    expect(page.get_by_role("region", name="Guarantee")).to_contain_text("does not cover 3 of the rows")
    page.get_by_label("Most that may be wrong").fill("20")
    assert page.get_by_role("link", name="CSV").get_attribute("href").endswith("max_error=0.2")
    assert server.http.get("/v1/export?max-error=0.2").status_code == 400


def test_the_teams_record_is_there_to_be_corrected(serve, page):
    server = serve("")
    order = 12345678901234567891  # more digits than JavaScript's numbers have
    decide(server, {"id": "x", "prompt": "Which?", "format": "json", "answers": {"a": f'{{"n": {order}}}'}})
    review(server, page)
    press(page, "/")
    expect(box := page.get_by_label("Another answer")).to_have_value(f'{{\n  "n": {order}\n}}')
    box.fill(f'{{"n": {order + 1}}}')
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert labels(server) == {"x": {"n": order + 1}}


def test_many_labels_are_ticked_by_mouse_and_search_and_a_typo_saves_nothing(serve, page):
    server, tags = serve(""), [f"tag{n}" for n in range(29)] + ["sun"]
    decide(server, {"id": "x", "prompt": "?", "format": "labels", "choices": tags, "answers": {"a": "tag0"}})
    review(server, page)
    page.locator(".option.chosen").click()
    page.keyboard.type("\ntga\n\n")
    page.keyboard.press("Escape")
    page.locator(".option", has_text="tag7").click()
    page.keyboard.type("sun\n")
    expect(page.get_by_role("button", name="Save tag7, sun")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert labels(server) == {"x": ["tag7", "sun"]}
