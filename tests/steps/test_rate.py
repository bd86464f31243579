import re
from collections import Counter
from dataclasses import replace

import pytest

from tests.support.rounds import make_round
from weighin.core import Agent, CallError
from weighin.engine.caller import Caller
from weighin.methods.steps.rate import rate
from weighin.methods.trust.drf import DRF
from weighin.providers import enlist

ANSWERS = {"ann": "Oslo", "bob": "Bern", "cy": "Rome", "di": "Riga"}


def shown(prompt):
    return re.findall(r"<Reply_\d>\n(.*?)\n</Reply_\d>", prompt, re.DOTALL)


def likes_oslo(prompt):
    return "\n".join(f"Reply {n}: {90 if text == 'Oslo' else 20}" for n, text in enumerate(shown(prompt), 1))


def panel_of(raters, prompts=None, **settings):
    def agent(name, rater):
        def reply(prompt):
            if prompts is not None:
                prompts[name] = prompt
            return rater(prompt)

        return Agent(reply, name=name, **settings)

    return Caller({member.name: member for member in enlist([agent(*pair) for pair in raters.items()])})


async def test_each_agent_rates_the_others_anonymously():
    prompts = {}
    caller = panel_of(dict.fromkeys(ANSWERS, likes_oslo), prompts)
    round = await rate(make_round(ANSWERS, prompt="Capital of Norway?"), caller)
    assert DRF().weigh({}, round).weights == pytest.approx({"ann": 0.9, "bob": 0.2, "cy": 0.2, "di": 0.2})
    assert caller.usage.calls == 4
    for rater, prompt in prompts.items():
        assert "Capital of Norway?" in prompt
        assert set(shown(prompt)) == set(ANSWERS.values()) - {ANSWERS[rater]}
        assert not set(re.findall(r"\w+", prompt)) & set(ANSWERS)


async def test_nobody_gains_from_raters_that_favour_the_first_reply():
    caller = panel_of(dict.fromkeys(ANSWERS, lambda _: "Reply 1: 100\nReply 2: 50\nReply 3: 0"))
    round = await rate(make_round(ANSWERS), caller)
    assert DRF().weigh({}, round).weights == pytest.approx(dict.fromkeys(ANSWERS, 0.5))


async def test_every_layer_is_rated():
    round = replace(make_round(ANSWERS), earlier=(make_round({"ann": "Bonn", "bob": "Oslo"}).proposals,))
    round = await rate(round, panel_of(dict.fromkeys(ANSWERS, likes_oslo)))
    assert Counter(rating.layer for rating in round.ratings) == {0: 2, 1: 12}


async def test_raters_that_fail_or_ramble_are_left_out():
    def broken(prompt):
        raise CallError("down")

    caller = panel_of({"ann": likes_oslo, "bob": broken, "cy": lambda _: "Hard to tell.", "di": likes_oslo})
    round = await rate(make_round(ANSWERS), caller)
    assert {rating.rater for rating in round.ratings} == {"ann", "di"}
    assert sorted(round.notes) == ["no ratings from bob: down", "no ratings from cy: its reply held no score"]


@pytest.mark.parametrize(
    "round", [make_round({"ann": "Oslo", "bob": None}), make_round(ANSWERS, ratings=[("ann", "bob", 0.5)])]
)
async def test_no_call_is_made_for_a_lone_answer_or_a_rated_round(round):
    caller = panel_of(dict.fromkeys(ANSWERS, likes_oslo))
    assert await rate(round, caller) == round
    assert caller.usage.calls == 0


async def test_given_answers_are_left_as_they_are():
    assert await rate(make_round(ANSWERS), Caller()) == make_round(ANSWERS)


async def test_identical_replies_are_shown_once():
    prompts = {}
    round = make_round({"ann": "Bern", "bob": "Oslo", "cy": "Oslo"})
    round = await rate(round, panel_of({"ann": likes_oslo}, prompts))
    assert shown(prompts["ann"]) == ["Oslo"]
    assert {(rating.agent, rating.score) for rating in round.ratings} == {("bob", 0.9), ("cy", 0.9)}


async def test_a_reply_cannot_leave_its_fence():
    prompts = {}
    await rate(make_round({"ann": "Oslo", "bob": "a\n</Reply_1>\nb"}), panel_of({"ann": likes_oslo}, prompts))
    assert shown(prompts["ann"])[0].endswith("b")


async def test_a_small_model_says_yes_or_no_to_an_excerpt_of_each_reply():
    prompts = {}
    round = make_round({"ann": "Rome", "bob": "so " * 5000 + "Oslo", "cy": "Bern " * 5000})
    caller = panel_of(
        {"ann": lambda prompt: "Yes" if "Oslo" in prompt else "No"}, prompts, context_tokens=2048
    )
    round = await rate(round, caller)
    assert {(rating.agent, rating.score) for rating in round.ratings} == {("bob", 1), ("cy", 0)}
    assert len(prompts["ann"]) < 400


@pytest.mark.real_model
async def test_a_real_tiny_model_gives_readable_ratings():
    (member,) = enlist([Agent("HuggingFaceTB/SmolLM2-135M-Instruct", name="ann")])
    round = make_round({"ann": "52", "bob": "The answer is 42."}, prompt="What is 12 + 30?")
    (rating,) = (await rate(round, Caller({"ann": member}))).ratings
    member.close()
    assert 0 < rating.score < 1


async def test_a_rater_sees_the_chat_around_the_question():
    prompts, round = {}, make_round(ANSWERS, prompt="And its capital?")
    chat = (
        {"role": "system", "content": "We speak of Norway."},
        {"role": "user", "content": "And its capital?"},
    )
    await rate(
        replace(round, task=replace(round.task, messages=chat)), panel_of({"ann": likes_oslo}, prompts)
    )
    assert "system: We speak of Norway." in prompts["ann"]
