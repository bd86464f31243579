"""The simulated provider, which keeps its own bill."""

import random
from collections import Counter

from tests.support.provider import HANG, completion, failure, words
from tests.support.sums import noisy_sum

PRICE = {"input": 1, "output": 1}
TOKEN_COST = 1e-6
_RATING = "Question:"


class Upstream:
    """A step for `FakeProvider`. A tenth of the calls get a 500, and a tenth hang.

    It bills a whole reply as running to its cap even if the call hangs or its caller leaves, which is as much
    as weighin allows for. So a call that weighin does not count shows in the totals.
    """

    def __init__(self):
        self.calls = Counter()
        self._tokens = 0
        self._chance = random.Random(0)

    @property
    def bill(self):
        return self._tokens * TOKEN_COST

    def __call__(self, body):
        outcome = self._chance.choices(["failed", "hung", "answered"], [1, 1, 8])[0]
        self.calls[outcome] += 1
        if outcome == "failed":
            return failure(500)
        text = self._reply(body) if outcome == "answered" else ""
        read = sum(len(message["content"]) // 4 + 4 for message in body["messages"])
        written = len(words(text)) if body.get("stream") else body["max_tokens"]
        self._tokens += read + written
        return completion(text, usage=(read, written)) if text else HANG

    def _reply(self, body):
        if body["messages"][-1]["content"].startswith(_RATING):  # `route` audits some replies
            return f"Reply 1: {self._chance.randrange(101)}\nReply 2: {self._chance.randrange(101)}"
        return noisy_sum(body)
