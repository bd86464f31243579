"""Agents with a round price, and questions whose answer is their number."""

import re

from weighin import Agent
from weighin.core import Reply, Usage


def paid(name, cost, answer=lambda number: number):
    """An agent that is paid `cost` a call."""

    def reply(messages):
        number = int(re.search(r"Number (\d+)", str(messages))[1])
        return Reply(f"Answer: {answer(number)}", Usage(1, 10, 5))

    return Agent(reply, name=name, price={"input": cost * 100_000, "output": 0})


def ask(team, numbers, **options):
    return [team.ask(f"Number {n}?", format="math", truth=n, **options) for n in numbers]
