"""The Agents page, in a real browser."""

import re

import pytest

from tests.support.pages import MARKUP, decide, expect, section
from tests.support.paid import ask, paid
from tests.support.provider import completion, failure
from tests.support.server import server_thread
from weighin import Team
from weighin.core.money import dollars


def tile(page, name):
    return page.get_by_role("group", name=name, exact=True)


def cell(page, agent, column):
    rows = section(page, "Standings").locator("tbody tr")
    return rows.filter(has=page.get_by_title(agent, exact=True)).locator(f"[data-label={column}]")


@pytest.mark.parametrize("method", ["auto", "beta"])
def test_agents_show_their_trend_contribution_and_lockstep(serve, page, method):
    server = serve("", "", "", "", options={"method": method})
    for n in range(40):
        answers = {"a": n, "b": n if n % 5 else -1, "c": n + 100, "d": n + 100}
        decide(server, prompt=f"Sum {n}?", format="literal", answers=answers, truth=n)
    page.goto(server.url)

    expect(section(page, "Reputation over time").locator("polyline")).to_have_count(4)
    assert int(section(page, "Lockstep").get_by_title("c and d").inner_text()) > 60
    expect(section(page, "Lockstep").get_by_title("a and b")).to_have_text("–")
    best = section(page, "Standings").locator("tbody tr").first
    expect(best.locator(".agent")).to_have_text("a")
    expect(best.locator("[data-label=Contribution]")).to_contain_text("right")
    if method == "auto":
        expect(page.get_by_text("moves in lockstep with d")).to_be_visible()


def test_all_spending_is_shown_apart_from_the_budget_and_outlasts_forgetting(page, store):
    agents = [paid("a", 0.1), paid("b", 0.1), paid("c", 0.1, lambda number: -1)]
    with Team(agents, store=store, verifier=paid("judge", 0.05)) as team:
        decisions = [*ask(team, [1, 2], method="majority"), *ask(team, [3], method="minirep")]
        [debated] = ask(team, [4], method="debate", rounds=1)
        explained = team.explain(debated.id, by="introspec").usage.cost
        team.forget(id=debated.id)
        team.forget(id=decisions[0].id)
    judged = decisions[-1].usage.cost - sum(vote.usage.cost for vote in decisions[-1].agents)
    assert explained > 0
    assert judged > 0
    total = sum(each.usage.cost for each in (*decisions, debated)) + explained

    with server_thread(agents[:1], store=store, budget=50, options={"method": "majority"}) as server:
        server.chat("Number 5?", max_tokens=5).raise_for_status()
        page.goto(server.url)
        expect(tile(page, "Spent").locator("strong")).to_have_text(f"${total + 0.1:.2f}")
        spending = section(page, "Spending")
        expect(spending).to_contain_text(f"Explanations${explained:.2f}")
        expect(spending).to_contain_text(f"Verifiers, readers and chairs${judged:.2g}")
        expect(spending).to_contain_text("majority$0.70")
        expect(spending).to_contain_text("$0.10 of $50.00")
        assert server.http.get("/v1/agents").json()["spending"]["total"] == pytest.approx(total + 0.1)


def test_the_saving_is_an_estimate_and_a_loss_is_a_loss(page, store):
    agents = [paid("a", 0.01), paid("b", 0.01), paid("dear", 1, lambda number: -1)]
    with Team(agents, store=store) as team:
        thrifty = sum(each.usage.cost for each in ask(team, range(10), method="auto", care=0))
        ask(team, range(2), method="debate", rounds=1)
    with server_thread(agents, store=store, options={"method": "auto"}) as server:
        page.goto(server.url)
        expect(tile(page, "Estimated saving").locator("strong")).to_have_text(f"${10.2 - thrifty:.2f}")
        ways = section(page, "Cost beside other ways")
        expect(ways.get_by_role("listitem").nth(1)).to_contain_text("$10.20")
        expect(ways.get_by_role("listitem").nth(2)).to_contain_text(
            f"The team cost ${thrifty - 0.1:.2f} more"
        )
        ways.get_by_role("button", name="Asking everyone, estimated").hover()
        expect(page.get_by_role("tooltip")).to_contain_text("today's price")

        amounts = [0, 0.125, 0.405 - 1e-15, 0.405 + 1e-15, 2.025, 0.00125, 0.0045, 1234.5]
        in_words = "async (all) => all.map((await import('./static/words.js')).dollars)"
        assert page.evaluate(in_words, amounts) == list(map(dollars, amounts))

        page.get_by_label("Method").select_option("debate")
        expect(tile(page, "Estimated loss").locator("strong")).to_have_text("$2.04")


def test_an_agent_that_turns_bad_is_judged_as_it_is_now(page, store):
    def wrong_unless(is_right, answer):
        return lambda number: number if is_right(number) else answer

    agents = [
        paid("turncoat", 0.01, wrong_unless(lambda n: n < 60, -1)),
        paid("steady", 0.001),
        paid("patchy", 0.001, wrong_unless(lambda n: n % 2, -1)),
    ]
    with server_thread(agents, store=store) as server:
        with Team(agents, store=store, method="majority") as team:
            first_bad = ask(team, range(100))[60]
        turned_at = server.team.log.reader.find(first_bad.ref).at
        reports = {each["name"]: each for each in server.http.get("/v1/agents").json()["data"]}
        assert [name for name, each in reports.items() if each["downturn"]] == ["turncoat"]
        assert reports["turncoat"]["downturn"]["at"] == pytest.approx(turned_at, abs=0.5)
        assert reports["turncoat"]["worth"]["decisions"] == 40

        page.goto(server.url)
        attention = section(page, "Needs attention")
        expect(attention).to_contain_text(re.compile(r"Turned bad around .*\d:\d\d.*: 0% of \d+ answers"))
        expect(attention).to_contain_text("Drop turncoat to save $10.00 on every 1,000 questions")
        expect(cell(page, "turncoat", "Contribution")).to_contain_text("−")
        cell(page, "patchy", "Advice").get_by_role("button").focus()
        expect(page.get_by_role("tooltip")).to_contain_text("$1.00 on every 1,000")

        chart, legend = page.get_by_role("slider"), page.locator(".legend")
        expect(chart).to_contain_text("turned bad")
        expect(legend).to_contain_text(re.compile("^Now.*turncoat0.60"))
        chart.press("Home")
        expect(legend).to_contain_text(re.compile(r"\d:\d\d:\d\d.*turncoat0.67"))
        chart.hover()
        expect(legend).to_contain_text(re.compile(r"\d:\d\d:\d\d.*turncoat0.98"))


def test_a_domain_applies_to_every_figure(page, store):
    agents = [paid("a", 0.1), paid("b", 0.1), paid("c", 0.2, lambda number: min(number, 9))]
    with Team(agents, store=store, method="majority") as team:
        ask(team, range(5), domain="sums")
        for number in range(10, 13):  # the chart's stored points have not heard this feedback
            team.feedback(team.ask(f"Number {number}?", format="math", domain="law").id, truth=9)
    with server_thread(agents, store=store, budget=5) as server:
        page.goto(server.url)
        expect(cell(page, "c", "Asked")).to_have_text("8")
        page.get_by_role("combobox", name="Domain").select_option("law")

        expect(tile(page, "Decisions").locator("strong")).to_have_text("3")
        expect(tile(page, "Spent").locator("strong")).to_have_text("$1.20")
        expect(tile(page, "Estimated saving")).to_contain_text("on 3 questions")
        expect(cell(page, "c", "Asked")).to_have_text("3")
        expect(cell(page, "c", "Cost")).to_have_text("$0.60")
        expect(cell(page, "c", "Reputation")).to_have_text("0.80")
        expect(page.locator(".legend")).to_contain_text("c0.80")
        expect(section(page, "Spending")).to_contain_text("Budget, over all domains")
        expect(section(page, "Lockstep")).to_contain_text("Too little to tell")

        expect(cell(page, "c", "Advice")).to_be_visible()
        page.set_viewport_size({"width": 360, "height": 700})
        page.get_by_role("button", name="Asked", exact=True).click()
        expect(page.get_by_role("tooltip")).to_contain_text("Questions put to it")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.keyboard.press("Escape")
        expect(page.get_by_role("tooltip")).to_have_count(0)


def test_an_outage_shows_with_its_cause_until_the_agent_recovers(serve, page, store):
    replies = [completion("Oslo")]
    server = serve("Oslo", "Oslo", lambda body: replies[-1], store=store)
    for number in range(34):
        if number == 4:
            replies.append(failure(401, f"Incorrect API key {MARKUP}"))
        server.chat().raise_for_status()
    assert sum(each.body["model"] == "c" for each in server.provider.requests) < 34

    page.goto(server.url)
    attention = section(page, "Needs attention")
    expect(attention).to_contain_text(
        re.compile(r"Down since .*: its key is refused \(HTTP 401\).* 30 questions")
    )
    expect(attention).to_contain_text(f"Incorrect API key {MARKUP}")
    expect(attention).to_contain_text("Repair or remove c")
    expect(cell(page, "c", "Available")).to_have_text("12%")
    assert 'weighin_agent_warnings{agent="c"} 1.0' in server.http.get("/metrics").text

    replies.pop()
    server.team.members["c"]._breaker.succeeded()  # its rest is over
    server.chat().raise_for_status()
    page.reload()
    expect(tile(page, "Flagged agents")).to_contain_text("No warnings")
    expect(attention).to_have_count(0)
    assert 'weighin_agent_warnings{agent="c"} 0.0' in server.http.get("/metrics").text


def test_the_lockstep_map_tells_long_names_apart(serve, page):
    names = [f"together/meta-llama/Meta-Llama-3.1-{size}-Instruct-Turbo" for size in ("8B", "70B", "405B")]
    server = serve("")
    for n in range(12):
        answers = dict(zip(names, [n, -1, -1], strict=True))
        decide(server, prompt=f"Sum {n}?", format="literal", answers=answers, truth=n)
    page.goto(server.url)
    for role in ("columnheader", "rowheader"):
        for name, size in zip(names, ("-8B", "-70B", "-405B"), strict=True):
            expect(section(page, "Lockstep").get_by_role(role, name=name)).to_contain_text(size)
