"""The Agents page, in a real browser."""

import pytest

from tests.support.pages import decide, expect, section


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
