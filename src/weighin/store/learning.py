"""Reputation as a fold over decisions and their feedback."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from weighin.core import Round, State, Truth

HORIZON = 500
"""Feedback on at least this many of the latest rounds replaces what was guessed from them."""

_CHECKPOINT_EVERY = 10
_SETTLE_EVERY = 250

Learn: TypeAlias = Callable[[State, Round, Truth | None], State]
Fetch: TypeAlias = Callable[[Sequence[int]], Mapping[int, Round]]


class Learning:
    """The state that a sequence of lessons leads to. A lesson is a round, by position, and its truth.

    Feedback on a recent lesson rewinds to it and learns forward again, so the result is as if the truth
    had come with the round, for any rule. Older lessons are settled, which bounds that work. Feedback on
    one of them becomes a new lesson.

    Learning waits until the state is read, so much feedback at once costs one rewind.
    """

    def __init__(self, learn: Learn) -> None:
        self._learn = learn
        self.settled_through = 0  # the latest position that can no longer be rewound to
        self._lessons: list[tuple[int, Truth | None]] = []
        self._index: dict[int, int] = {}  # position -> place in `_lessons`
        self._checkpoints: dict[int, State] = {0: {}}  # number of lessons learned -> state
        self._at_hand: dict[int, Round] = {}  # saves fetching a round that was only just added

    def add(self, position: int, round: Round | None, truth: Truth | None = None) -> None:
        self._index[position] = len(self._lessons)
        self._lessons.append((position, truth))
        if round is not None:
            self._at_hand[position] = round

    def amend(self, position: int, truth: Truth) -> None:
        place = self._index.get(position)
        if place is None:
            self.add(position, None, truth)
            return
        self._lessons[place] = (position, truth)
        self._checkpoints = {count: state for count, state in self._checkpoints.items() if count <= place}

    def settle(self, fetch: Fetch) -> None:
        """Give up rewinding to the oldest lessons. Call it after each event, so that every replay agrees."""
        if len(self._lessons) < HORIZON + _SETTLE_EVERY:
            return
        self._state_after(_SETTLE_EVERY, fetch)
        self._checkpoints = {n - _SETTLE_EVERY: s for n, s in self._checkpoints.items() if n >= _SETTLE_EVERY}
        self.settled_through = max(self.settled_through, *(at for at, _ in self._lessons[:_SETTLE_EVERY]))
        del self._lessons[:_SETTLE_EVERY]
        self._index = {position: place for place, (position, _) in enumerate(self._lessons)}

    def state(self, fetch: Fetch) -> State:
        return self._state_after(len(self._lessons), fetch)

    def _state_after(self, count: int, fetch: Fetch) -> State:
        if count in self._checkpoints:
            return self._checkpoints[count]
        start = max(n for n in self._checkpoints if n < count)
        lessons = self._lessons[start:count]
        missing = [position for position, _ in lessons if position not in self._at_hand]
        fetched = fetch(missing) if missing else {}
        state = self._checkpoints.pop(start) if start % _CHECKPOINT_EVERY else self._checkpoints[start]
        for learned, (position, truth) in enumerate(lessons, start + 1):
            round = self._at_hand.pop(position) if position in self._at_hand else fetched[position]
            state = self._learn(state, round, truth)
            if learned % _CHECKPOINT_EVERY == 0 or learned == count:
                self._checkpoints[learned] = state
        return state

    def dump(self, fetch: Fetch) -> dict[str, Any]:
        return {
            "settled": self._checkpoints[0],
            "settled_through": self.settled_through,
            "state": self.state(fetch),
            "lessons": [[position, truth.grades if truth else None] for position, truth in self._lessons],
        }

    def load(self, data: Mapping[str, Any]) -> None:
        for position, grades in data["lessons"]:
            self.add(position, None, None if grades is None else Truth(grades))
        self.settled_through = data["settled_through"]
        self._checkpoints = {0: data["settled"], len(self._lessons): data["state"]}
