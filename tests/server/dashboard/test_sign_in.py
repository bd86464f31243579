"""Signing in, in a real browser."""

from tests.support.pages import expect, open_tab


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
