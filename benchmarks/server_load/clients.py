"""The clients, and all that they were told."""

import asyncio
import random
from collections import Counter
from dataclasses import dataclass, field

import aiohttp

from benchmarks.server_load.protocols import PATHS, RESPONSES, read_reply, request_body
from tests.support.sums import sum_question

FEEDBACK = "Feedback"
LEFT, CUT_OFF, REFUSED = "left", "cut_off", "insufficient_quota"

_STREAMED, _ROUTED, _LEAVING = 0.25, 0.2, 0.02  # shares of the chats
_CONTINUED = 0.3  # of the responses
_REVIEWED = 0.05  # of the decisions
_REPEATED, _LATE = 0.2, 0.02  # of the feedback
_LATE_BY = 1000  # decisions, at most
_LONGEST_STAY = 0.5  # seconds, of a client that leaves
_PATIENCE = aiohttp.ClientTimeout(total=120)


@dataclass
class Told:
    outcomes: Counter = field(default_factory=Counter)  # by the kind of request and its outcome
    kinds: Counter = field(default_factory=Counter)  # chats that were streamed, routed or continued
    decisions: dict = field(default_factory=dict)  # by ref: its question and its answer
    truths: dict = field(default_factory=dict)  # by ref
    unanswered: set = field(default_factory=set)  # questions whose client left or was cut off


class Clients:
    """`servers` has the `urls` that are up and those that were `killed`."""

    def __init__(self, http, servers):
        self.told = Told()
        self._http, self._servers = http, servers
        self._chance = random.Random(1)
        self._unreviewed = []
        self._last_response = None

    async def chat(self, number, max_tokens):
        """One question, and perhaps feedback after it."""
        chance, (question, truth) = self._chance.random, sum_question(number)
        protocol, fields = self._chance.choice(list(PATHS)), {"model": "auto"}
        if chance() < _STREAMED:
            fields["stream"] = True
        if chance() < _ROUTED:
            fields["model"] = "route"
        if protocol == RESPONSES and self._last_response and chance() < _CONTINUED:
            fields["previous_response_id"] = self._last_response
        self.told.kinds.update(name if name != "model" else value for name, value in fields.items())
        body = request_body(protocol, question, max_tokens, **fields)
        stay = chance() * _LONGEST_STAY if chance() < _LEAVING else None
        outcome, decision = await self._ask(PATHS[protocol], body, stay)
        self.told.outcomes[protocol, outcome] += 1
        if outcome in (LEFT, CUT_OFF):
            self.told.unanswered.add(question)
        if not decision:
            return
        self.told.decisions[decision["ref"]] = question, decision["answer"]
        self._unreviewed.append((decision["ref"], truth))
        if protocol == RESPONSES:
            self._last_response = decision["id"]
        if chance() < _REVIEWED:
            reach = min(_LATE_BY, len(self._unreviewed)) if chance() < _LATE else 1
            await self._review(*self._unreviewed.pop(-1 - self._chance.randrange(reach)))

    async def review_oldest(self):
        """Every process must then learn nearly the whole log again."""
        if self._unreviewed:
            await self._review(*self._unreviewed.pop(0))

    async def _ask(self, path, body, stay):
        try:
            async with asyncio.timeout(stay):
                outcome, text = await self._post(self._chance.choice(self._servers.urls), path, body)
        except TimeoutError:
            return LEFT, None
        decision, code = read_reply(text)
        return code or (decision["status"] if decision else outcome), decision

    async def _review(self, ref, truth):
        """Some feedback goes to every process at once, and any that is cut off is sent again."""

        async def send(url):
            outcome, _ = await self._post(url, "/v1/feedback", {"id": ref, "truth": truth})
            self.told.outcomes[FEEDBACK, "ok" if outcome == "http_200" else outcome] += 1
            if outcome == "http_200":
                self.told.truths[ref] = truth
            elif outcome == CUT_OFF:
                await send(self._servers.urls[0])

        urls = self._servers.urls
        await asyncio.gather(
            *map(send, urls if self._chance.random() < _REPEATED else [self._chance.choice(urls)])
        )

    async def _post(self, url, path, body):
        try:
            async with self._http.post(url + path, json=body, timeout=_PATIENCE) as response:
                return f"http_{response.status}", await response.text("utf-8")
        except aiohttp.ClientError:
            return CUT_OFF if url in self._servers.killed else "broken_connection", ""
        except TimeoutError:
            return "never_answered", ""
