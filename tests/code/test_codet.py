from tests.support.rounds import make_round
from tests.support.sandbox import DOUBLE, needs_sandbox
from weighin.core import Agent, Proposal, Round, Task
from weighin.engine.answer import team_answer
from weighin.engine.caller import Caller
from weighin.methods import find_method
from weighin.methods.steps.write_tests import write_tests
from weighin.methods.trust.codet import PASSED, TEST_GROUP, CodeT
from weighin.providers import enlist

REPLIES = {"a": "return 2 * n", "b": "return n * n", "c": "return n ** 2"}


def panel_writing(**tests):
    agents = [Agent(lambda prompt, text=text: text, name=name) for name, text in tests.items()]
    return Caller({member.name: member for member in enlist(agents)})


async def decide(caller):
    round = Round(Task(DOUBLE, "code"), tuple(Proposal(*each) for each in REPLIES.items()))
    round = await write_tests(await caller.read(round), caller)
    return round, team_answer(find_method("codet"), {}, round).sources[0]


def test_the_score_is_group_size_times_tests_passed():
    signals = {
        PASSED: {"a": 5, "b": 2, "c": 2, "d": 2, "e": 1},
        TEST_GROUP: {"a": 0, "b": 1, "c": 1, "d": 1, "e": 2},
    }
    round = make_round({"a": "x", "b": "y", "c": "y", "d": "z", "e": "w"}, signals=signals)
    assert CodeT().weigh({}, round).winner == "y"
    assert CodeT().weigh({}, round.among("abce")).winner == "x"


@needs_sandbox
async def test_written_tests_overturn_a_wrong_majority():
    caller = panel_writing(
        a="```python\nassert double(3) == 6\nassert double(5) == 10\n```",
        b="assert double(1) == 2\nassert double(4) == 16\nassert double(7) == 14\nassert double(8) == 16",
        c="I would rather not.",
    )
    round, winner = await decide(caller)
    assert (winner, round.signals[PASSED], caller.usage.calls) == ("a", {"a": 7, "b": 3, "c": 3}, 3)


@needs_sandbox
async def test_of_programs_that_behaved_alike_the_one_that_passes_most_tests_is_the_answer():
    slip = "return 2 * n % 98764"  # no generated input is large enough to show it
    replies = {"a": slip, "b": slip, "c": "return n + n", "d": "return n * n"}
    caller = panel_writing(d="assert double(50000) == 100000")
    round = await caller.read(Round(Task(DOUBLE, "code"), tuple(Proposal(*each) for each in replies.items())))
    assert round.votes["a"] == round.votes["c"]
    answer = team_answer(find_method("codet"), {}, await write_tests(round, caller))
    assert "n + n" in answer.value
    assert (answer.text, answer.sources[0]) == (replies["c"], "c")


@needs_sandbox
async def test_a_test_may_name_its_arguments():
    round, _ = await decide(panel_writing(a="assert double(n=3) == 6"))
    assert round.signals[PASSED] == {"a": 3, "b": 2, "c": 2}


@needs_sandbox
async def test_one_agent_cannot_flood_the_tests():
    round, _ = await decide(
        panel_writing(b="\n".join(f"assert double({n}) == {n * n}" for n in range(3, 99)))
    )
    assert round.signals[PASSED]["b"] == 2 + 5


@needs_sandbox
async def test_with_no_live_agents_the_examples_serve():
    round, winner = await decide(Caller())
    assert winner in "bc"
    assert round.notes == ("no agent wrote tests, so the prompt's examples serve",)


async def test_other_formats_get_a_plain_vote_and_a_note():
    round = await write_tests(make_round({"a": "x", "b": "y", "c": "y"}), Caller())
    assert team_answer(find_method("codet"), {}, round).key == "y"
    assert "plain vote" in round.notes[0]
