"""One more call for a reply that cannot be read."""

import pytest

from tests.support.cli import weighin, write_rows
from tests.support.provider import FakeProvider, completion
from weighin import Agent, Team
from weighin.formats.doubt import DECLINES, INFERRED, UNREADABLE, WAVERS

VAGUE = "One box holds 30. Another holds 45."
PRICE = {"input": 0, "output": 1000}  # a tenth of a cent a token


def scripted(*texts, name="a"):
    """An agent with these replies, and the prompts that it was sent."""
    prompts, replies = [], iter(texts)
    return Agent(lambda prompt: prompts.append(prompt) or next(replies), name=name), prompts


def test_an_agent_is_asked_once_for_its_final_answer(store):
    agent, prompts = scripted(VAGUE, "Answer: 45")
    with Team([agent], method="majority", store=store) as team:
        decision = team.ask("How many fit?", format="math", id="1")
        assert (decision.answer, decision.text, decision.usage.calls) == ("45", VAGUE, 2)
        assert decision.agents[0].notes == ("asked again for its final answer", "equal vote")
        assert VAGUE in prompts[1] and "only your final answer" in prompts[1]
        team.feedback("1", truth="45")
        assert team.agents()[0].reputation > 0.5


@pytest.mark.parametrize("second", [VAGUE, ""])
def test_it_is_not_asked_a_third_time_by_a_later_wave(second):
    (vague, prompts), (clear, _) = scripted(VAGUE, second), scripted("7", name="b")
    decision = Team([vague, clear]).ask("How many fit?", format="math")
    assert (decision.answer, len(prompts)) == ("7", 2)
    assert decision.agents[0].notes[:2] == (UNREADABLE, WAVERS)


@pytest.mark.parametrize(
    ("others", "second", "answer", "calls"),
    [
        (["9", "9"], "Answer: 9", "9", 2),
        (["9", "9"], "NO ANSWER", None, 2),
        (["9", "9"], "Answer: None", None, 2),
        (["9", "9"], "<think>NO ANSWER is only for none.</think>Answer: 9", "9", 2),
        (["9", "9"], "Hmm.", "14", 2),
        (["9", "9"], "Each bus takes 48 pupils.", "14", 2),
        (["14", "9"], None, "14", 1),
        ([], None, "14", 1),
    ],
)
def test_an_inferred_answer_is_confirmed_only_if_it_stands_alone(others, second, answer, calls):
    agent, prompts = scripted("Nine buses will do. So 14 seats stay empty.", second)
    team = Team(
        [agent, *(scripted(text, name=f"b{n}")[0] for n, text in enumerate(others))], method="majority"
    )
    vote = team.ask("How many are needed?", format="math").agents[0]
    assert (vote.answer, len(prompts)) == (answer, calls)
    assert (INFERRED in vote.notes) == (calls == 1)


def test_an_agent_that_declines_is_not_pressed():
    agent, prompts = scripted("The text gives no figures for 2019.")
    decision = Team([agent]).ask("How many fit?", format="math")
    assert (decision.agents[0].notes, len(prompts)) == ((UNREADABLE, DECLINES), 1)


def test_it_can_be_turned_off():
    agent, prompts = scripted(VAGUE)
    assert Team([agent], ask_again=False).ask("How many fit?", format="math").answer is None
    assert len(prompts) == 1


def test_the_second_call_stays_within_the_budget():
    with FakeProvider(completion(VAGUE, usage=(5, 20))) as provider:
        agent = Agent("a", base_url=provider.url, price=PRICE, max_tokens=20)
        decision = Team([agent], budget_per_question=0.03).ask("How many fit?", format="math")
    assert (decision.answer, len(provider.requests)) == (None, 1)
    assert "budget" in decision.agents[0].notes[-1]


def test_json_that_breaks_the_schema_gets_a_second_try():
    agent, _ = scripted('{"n": "two"}', '{"n": 2}')
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    assert Team([agent]).ask("How many?", schema=schema).answer == {"n": 2}


def test_a_reader_reads_only_given_replies_that_are_in_doubt():
    reader, prompts = scripted("Answer: 45", name="clerk")
    replies = {"a": VAGUE + "</reply>", "b": "45", "c": "I don't know.", "d": "30"}
    decision = Team(method="majority", reader=reader).decide("How many fit?", replies, format="math")
    assert [vote.answer for vote in decision.agents] == ["45", "45", None, "30"]
    assert (decision.agents[0].notes, decision.usage.calls) == (("read by clerk", "equal vote"), 1)
    assert prompts[0].count("</reply>") == 1


def test_decide_counts_what_it_could_not_read_and_takes_a_reader(tmp_path):
    row = {
        "prompt": "How many fit?",
        "format": "math",
        "answers": {"a": VAGUE, "b": "I don't know.", "c": "9"},
    }
    write_rows(tmp_path / "rows.jsonl", [row])
    told = weighin("decide", "rows.jsonl", cwd=tmp_path).err
    assert "from 2 of the 3 replies, of which 1 declined; --reader" in told
    (tmp_path / "clerk.py").write_text("def read(prompt):\n    return 'Answer: 9'\n")
    told = weighin("decide", "rows.jsonl", "--reader", "python:clerk:read", cwd=tmp_path).err
    assert "from 1 of the 3 replies, of which 1 declined\n1 of the replies took a second call" in told
    (tmp_path / "clerk.py").write_text("def read(prompt):\n    raise OSError('no such desk')\n")
    told = weighin("decide", "rows.jsonl", "--reader", "python:clerk:read", cwd=tmp_path).err
    assert "The second call for an answer failed 1 time" in told and "no such desk" in told
