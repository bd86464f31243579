"""Short ways to write evidence."""

from weighin.core import Proposal, Rating, Round, Task, Truth


def make_round(answers, *, ratings=(), groups=None, prompt="q", domain="general", seed=0, **evidence):
    """A round from {agent: answer or None} and (rater, agent, score) triples."""
    proposals = tuple(
        Proposal(agent, text=answer or "", group=(groups or {}).get(agent, ""), answer=answer, key=answer)
        for agent, answer in answers.items()
    )
    task = Task(prompt, "text", domain=domain)
    return Round(task, proposals, seed, ratings=tuple(Rating(*each) for each in ratings), **evidence)


def truth_of(round, right):
    return Truth({key: float(key == right) for key in round.votes.values()})
