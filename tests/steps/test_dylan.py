import pytest

from weighin import Agent, Team
from weighin.core import Proposal, Rating, Round, Task
from weighin.methods.trust.dylan import importance


def network(answers, context_tokens=None):
    """Agents that stand by their answers, and think well only of 7."""
    purposes = []

    def agent(name, answer):
        def reply(request):
            purposes.append((name, request.purpose))
            prompt = request.messages[-1]["content"]
            if request.purpose == "rank":
                sevens = [n for n in "12345" if f"<Reply_{n}>\nAnswer: 7" in prompt]
                return f"Ranking: {', '.join([*sevens, *(n for n in '12345' if n not in sevens)])}"
            if request.purpose == "rate":
                return "Yes" if "Answer: 7" in prompt else "No"
            return f"Answer: {answer}"

        return Agent(reply, name=name, context_tokens=context_tokens)

    team = Team([agent(name, answer) for name, answer in zip("abcde", answers, strict=False)], method="dylan")
    return team.ask("What is 3 + 4?", format="math"), purposes


def test_it_stops_when_two_thirds_agree():
    decision, purposes = network([7, 7, 5])
    assert (decision.answer, len(purposes)) == ("7", 3)


@pytest.mark.parametrize("context_tokens", [None, 2048], ids=["by a ranker", "by peer ratings"])
def test_the_low_ranked_are_dropped_and_lose_their_vote(context_tokens):
    decision, purposes = network([5, 7, 5, 7, 5], context_tokens)
    assert decision.answer == "7"
    assert [purposes.count((name, "debate")) for name in "abcde"] == [1, 2, 1, 2, 1]
    assert [vote.weight for vote in decision.agents] == [0, 0.5, 0, 0.5, 0]
    assert sum(vote.reputation for vote in decision.agents) == pytest.approx(1)


def test_importance_flows_back_along_the_ratings():
    layer = tuple(Proposal(name, key=name) for name in "abc")
    ratings = (Rating("a", "b", 0.8), Rating("a", "c", 0.4), Rating("c", "b", 1.0))
    scores = importance(Round(Task("?"), layer, earlier=(layer,), ratings=ratings), {"a": 1, "b": 0, "c": 0})
    # a holds the last layer's whole credit, and passes it back as 0.8 : 0.8 : 0.4.
    assert scores == pytest.approx({"a": (1 + 0.4) / 2, "b": 0.4 / 2, "c": 0.2 / 2})
