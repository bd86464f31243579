"""Signing in, in a real browser."""

import re

from tests.support.pages import expect, open_tab
from tests.support.server import wait_until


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


def sign_in(page, key):
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_a_copied_cookie_is_dead_on_every_server_after_signing_out(serve, store, page):
    servers = [serve("Oslo", key="secret", store=store) for _ in range(2)]
    stored = servers[0].add_key("app")
    for server in servers:
        del server.http.headers["authorization"]
    page.goto(servers[0].url)
    for key in ("secret", stored):
        sign_in(page, key)
        [cookie] = page.context.cookies()
        copy = {"cookie": f"{cookie['name']}={cookie['value']}"}
        assert [server.http.get("/v1/models", headers=copy).status_code for server in servers] == [200, 200]
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("API key")).to_be_visible()
        assert [server.http.get("/v1/models", headers=copy).status_code for server in servers] == [401, 401]
    page.context.add_cookies([cookie])
    assert page.goto(servers[1].url).status == 401


def test_the_dashboard_names_the_key_and_shows_only_what_its_role_can_use(serve, page):
    server = serve("Oslo", "Oslo", key="owner", price={"input": 0, "output": 1000})
    asker, reviewer = server.add_key("help-desk", "ask", "sales"), server.add_key("rita", "review", "sales")
    tabs = page.get_by_role("navigation").get_by_role("link")
    page.goto(server.url)
    sign_in(page, reviewer)
    expect(tabs).to_have_text(["Agents", "Decisions", "Review"])
    expect(page.get_by_text("No decisions yet")).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text(re.compile("Ask (a|the) |OpenAI"))
    ref = server.use(asker).chat("Write a note.", model="council").json()["weighin"]["ref"]
    page.goto(f"{server.url}/#/decision?id={ref}")
    expect(page.get_by_label("How").get_by_role("option")).to_have_count(2)

    server.keys.revoke("rita")
    wait_until(lambda: page.request.get(f"{server.url}/v1/models").status == 401)
    open_tab(page, "Review")
    sign_in(page, asker)
    expect(tabs).to_have_text(["Ask"])
    expect(page.get_by_role("banner")).to_contain_text(re.compile("sales.*help-desk.*ask", re.S))
    page.get_by_label("Question").fill("What is the capital of Norway?")
    page.get_by_role("button", name="Ask", exact=True).click()
    page.get_by_role("link", name="Give feedback").click()
    expect(page.get_by_role("button", name="The team is wrong")).to_be_visible()

    server.keys.set_budget("help-desk", 0)
    wait_until(lambda: server.chat().status_code == 429)
    open_tab(page, "Ask")
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.get_by_text("This key's budget is spent")).to_be_visible()
    expect(page.get_by_text("weighin keys budget help-desk").first).to_be_attached()
