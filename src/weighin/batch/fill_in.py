"""Asking a row again, of only the agents that failed it."""

from weighin.core import Reply, Request, Usage
from weighin.core.record import Record
from weighin.engine.caller import Receipts

_KEPT = ("its reply is kept from an earlier run",)


class WithEarlierReplies:
    """A row's receipts, and the first answers that its earlier try got. Those cost nothing now."""

    def __init__(self, receipts: Receipts, earlier: Record) -> None:
        self._receipts = receipts
        self._earlier = {p.agent: p for p in earlier.round.layers[0] if p.error is None}

    @property
    def agents(self) -> set[str]:
        return {*self._receipts.agents, *self._earlier}

    def find(self, agent: str, request: Request) -> Reply | None:
        if said := self._earlier.get(agent):
            if request.purpose == "answer" and said.text:
                return Reply(said.text, Usage(), truncated=said.truncated, notes=_KEPT)
            if request.purpose == "swapped" and said.swapped:
                return Reply(said.swapped, Usage(), notes=_KEPT)
        return self._receipts.find(agent, request)

    def keep(self, agent: str, request: Request, reply: Reply) -> None:
        self._receipts.keep(agent, request, reply)
