"""The caller's end of a stream."""

import asyncio
import threading

import pytest

from tests.support.calls import question


class Listener:
    def __init__(self):
        self.pieces, self.threads, self.began = [], set(), threading.Event()

    def __call__(self, piece):
        self.pieces.append(piece)
        self.threads.add(threading.current_thread())
        self.began.set()

    async def reply(self, agent, request=None, timeout=60, **options):
        reply = await agent.complete(request or question(), timeout=timeout, on_text=self, **options)
        assert "".join(self.pieces) == reply.text and all(self.pieces)
        return reply

    async def leave(self, agent, request=None):
        """Cancels the call once text has come, and returns what it is charged."""
        bills = []
        call = asyncio.ensure_future(self.reply(agent, request, on_cancel=bills.append))
        while not (self.pieces or call.done()):
            await asyncio.sleep(0.001)
        call.cancel()
        with pytest.raises(asyncio.CancelledError):
            await call
        (usage,) = bills
        return usage
