"""Costs that providers report, and room for reasoning under a budget."""

import pytest

from tests.support.batches import counted_as_spent
from tests.support.calls import error_of, member, question, reply_of
from tests.support.provider import completion, failure
from weighin import Agent, BudgetError, Team

PRICE = {"input": 0, "output": 10}
TOKENS = {"prompt_tokens": 1000, "completion_tokens": 10}


@pytest.mark.parametrize(
    "reported, price, cost",
    [
        ({"cost": 0.5}, None, 0.5),
        ({"cost": 0.5}, PRICE, 0.5),
        ({"cost": 0.1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}, None, 2.1),
        ({"cost": 2, "cost_details": {"upstream_inference_cost": 2}}, None, 2),
        ({"cost": 0}, None, 0),
        ({"cost": 0}, PRICE, 1e-4),
        ({"cost": -1}, PRICE, 1e-4),
    ],
)
async def test_a_reported_cost_wins(provider, reported, price, cost):
    provider.script = [completion("4", usage=TOKENS | reported), completion("", usage=TOKENS | reported)]
    agent = member("gpt-4o", base_url=provider.url, price=price)
    assert (await reply_of(agent)).usage.cost == pytest.approx(cost)
    assert (await error_of(agent)).usage.cost == pytest.approx(cost)


@pytest.mark.parametrize(
    "stored", [{"prompt_tokens_details": {"cache_write_tokens": 1000}}, {"cache_creation_input_tokens": 1000}]
)
async def test_writing_to_the_cache_costs_more_and_is_reserved_for(provider, stored):
    provider.script = [completion("4", usage=TOKENS | stored)]
    agent = member("claude-haiku-4-5", base_url=provider.url)
    request, most = agent.bounded(question("a" * 1000, max_tokens=10))
    assert most >= (await reply_of(agent, request)).usage.cost == pytest.approx((1250 + 50) / 1e6)


def thinking_for(tokens):
    def reply(body):
        if (cap := body.get("max_tokens", tokens)) < tokens:
            return completion(None, usage=(10, cap), finish="length")
        return completion("Answer: 4", usage=(10, tokens))

    return reply


def team_of(provider, model="fake", **options):
    return Team([Agent(model, base_url=provider.url, price=PRICE)], **options)


def test_a_known_reasoning_model_has_room_at_once(provider):
    provider.script = [thinking_for(5000)]
    assert team_of(provider, "o3", budget=1).ask("2 + 2?", format="math").answer == "4"


@pytest.mark.parametrize("budget", [{"budget": 1}, {"budget_per_question": 0.06}])
def test_a_reply_that_the_budget_cut_off_names_the_fix_and_the_next_has_room(provider, budget):
    provider.script = [thinking_for(5000)]
    team = team_of(provider, **budget)
    first, second = (team.ask("2 + 2?", format="math") for _ in range(2))
    assert "budget capped it at 2048 tokens; set a higher max_tokens" in first.agents[0].error
    assert second.answer == "4" and provider.requests[1].body["max_tokens"] * 1e-5 <= min(budget.values())


def test_a_budget_pays_for_no_cap_that_is_known_to_be_too_small(provider, tmp_path):
    provider.script = [thinking_for(5000)]
    store = str(tmp_path / "store.db")
    with team_of(provider, store=store) as team:
        team.ask("2 + 2?", format="math")
    with team_of(provider, store=store, budget_per_question=0.03) as team, pytest.raises(BudgetError):
        team.ask("2 + 2?", format="math")
    with team_of(provider, store=store, budget_per_question=0.1) as team:
        assert team.ask("2 + 2?", format="math").answer == "4"
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    "words, caps",
    [
        ("max_tokens is too large: 8192. This model supports at most 4096.", [8192, 4096, 4096]),
        ("This model's maximum context length is 8192 tokens. You requested 8230.", [8192, 4096, 4096]),
        ("Bad request", [8192, 2048] * 2),
    ],
)
def test_a_cap_above_the_models_limit_is_lowered_at_once(provider, words, caps):
    provider.script = [lambda body: failure(400, words) if body["max_tokens"] > 4096 else "Answer: 4"]
    team = team_of(provider, "o3", budget=1)
    assert [team.ask("2 + 2?", format="math").answer for _ in range(2)] == ["4", "4"]
    assert [each.body["max_tokens"] for each in provider.requests] == caps


def test_a_cap_that_the_user_set_is_not_lowered(provider):
    provider.script = [failure(400, "max_tokens is too large")]
    team = Team([Agent("o3", base_url=provider.url, price=PRICE, max_tokens=9000)], budget=1)
    assert (team.ask("2 + 2?").answer, len(provider.requests)) == (None, 1)


@pytest.mark.parametrize("budget", ["budget", "budget_per_question"])
def test_the_caps_of_one_wave_fit_the_budget_together(provider, budget):
    agents = [Agent("o3", base_url=provider.url, price=PRICE) for _ in range(3)]
    Team(agents, method="majority", **{budget: 0.1}).ask("2 + 2?", format="math")
    caps = [each.body["max_tokens"] for each in provider.requests]
    assert len(caps) == 3 and min(caps) > 2048 and sum(caps) * 1e-5 <= 0.1


def test_a_cost_that_a_free_agent_reports_counts_against_the_budget(provider, tmp_path):
    provider.script = [completion("Answer: 4", usage=TOKENS | {"cost": 0.5})]
    store = str(tmp_path / "store.db")
    with Team([Agent("fake", base_url=provider.url, price=0)], store=store, budget=1.2) as team:
        team.ask("2 + 2?")
        team.ask("2 + 2?")
        with pytest.raises(BudgetError):
            team.ask("2 + 2?")
    assert counted_as_spent(store) == 1
