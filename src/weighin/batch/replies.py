"""What became of a batch's replies: which failed, which could not be read, and which took a second call."""

from collections import Counter
from dataclasses import dataclass, field

from weighin.core.record import Record
from weighin.engine.asking_again import ASKED_AGAIN, READ_BY, SECOND_CALL_FAILED
from weighin.formats.doubt import DECLINES


@dataclass
class ReplyTally:
    replies: int = 0
    unread: int = 0  # those that decline included
    declined: int = 0
    wants_reader: bool = False  # a given reply is in doubt, and no model has tried to read it
    second_calls: int = 0
    failures: Counter[str] = field(default_factory=Counter)  # by agent, or under `SECOND_CALL_FAILED`
    causes: dict[str, str] = field(default_factory=dict)  # the latest of each of those

    def add(self, record: Record) -> None:
        for proposal in record.round.layers[0]:
            if proposal.error:
                self._failed(proposal.agent, proposal.error)
                continue
            self.replies += 1
            self.unread += proposal.unreadable
            self.declined += DECLINES in proposal.notes
            self.wants_reader |= not record.usage and proposal.unreadable and DECLINES not in proposal.notes
            for note in proposal.notes:
                self.second_calls += note.startswith((ASKED_AGAIN, READ_BY))
                if note.startswith(SECOND_CALL_FAILED):
                    self._failed(SECOND_CALL_FAILED, note.partition(": ")[2])

    def _failed(self, who: str, cause: str) -> None:
        self.failures[who] += 1
        self.causes[who] = cause
