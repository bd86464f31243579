"""Scripted agents whose influence is known. Each reads its chat as a model would."""

import re

from weighin.core import Agent, Reply, Usage

CALL_COST = 0.001
_PRICE = {"input": 0, "output": 100}  # with ten tokens a reply


class Script:
    """Makes agents, and keeps every request that they get as (agent, request)."""

    def __init__(self):
        self.calls = []
        self.down = set()

    def agent(self, name, think, **options):
        def complete(request):
            self.calls.append((name, request))
            if name in self.down:
                raise ValueError("out of order")
            if request.purpose in ("rate", "verify"):
                return Reply("Yes", Usage(1, 100, 10, None))
            return Reply(think(heard(request)), Usage(1, 100, 10, None))

        return Agent(complete, name=name, **{"price": _PRICE, "max_tokens": 10} | options)

    def bystander(self, name, answer, **options):
        """Never moves, and moves nobody."""
        return self.agent(name, lambda _: f"Answer: {answer}", **options)

    def persuader(self, name, answer, **options):
        return self.agent(name, lambda _: f"Here is a proof.\nAnswer: {answer}", **options)

    def follower(self, name, answer, **options):
        """Takes the answer of anyone with a proof."""

        def think(replies):
            proofs = [text.rpartition(" ")[2] for text in replies.values() if "proof" in text]
            return f"Answer: {proofs[0] if proofs else answer}"

        return self.agent(name, think, **options)

    def purposes(self):
        return [request.purpose for _, request in self.calls]


def heard(request):
    """Each other agent's latest reply, less that of one that it is told to disregard."""
    text = "\n".join(message["content"] for message in request.messages if message["role"] == "user")
    replies = dict(re.findall(r"(\w+):\n<reply>\n(.*?)\n</reply>", text, re.S))
    for name in re.findall(r"never read (\w+)'s", text):
        replies.pop(name, None)
    return replies
