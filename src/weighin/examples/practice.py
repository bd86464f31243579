"""Five simulated models for the tutorials. They need no key, and can only sort the example tickets.

Each looks the right label up, and then errs at its own rate. They show how weighin works, and prove nothing
about real models.
"""

import csv
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from weighin.plugins import CallError

LABELS = ("billing", "bug", "account")

with Path(__file__).with_name("tickets-labelled.csv").open(encoding="utf-8") as file:
    TRUTHS = {row["prompt"]: row["truth"] for row in csv.DictReader(file)}


def ticket_in(text: str) -> str | None:
    return max((ticket for ticket in TRUTHS if ticket in text), key=len, default=None)


def simulated(name: str, error_rate: float) -> Callable[[Sequence[Mapping[str, Any]]], str]:
    def model(messages: Sequence[Mapping[str, Any]]) -> str:
        asked = "\n".join(str(message["content"]) for message in messages)
        if (ticket := ticket_in(asked)) is None:
            if "What is 2 + 2?" in asked:  # `weighin doctor` asks this
                return "4"
            raise CallError("it is simulated, and knows only the tickets in examples/tickets.csv")
        hardness = 2 * Random(ticket).random()  # the same tickets are hard for every model
        is_broken = Path(f"{name}.broken").exists()
        chance = Random(name + ticket)
        if chance.random() < (0.9 if is_broken else error_rate * hardness):
            return chance.choice([label for label in LABELS if label != TRUTHS[ticket]])
        return TRUTHS[ticket]

    return model


tiny = simulated("tiny", 0.3)
small = simulated("small", 0.15)
quick = simulated("quick", 0.15)
medium = simulated("medium", 0.1)
large = simulated("large", 0.05)
