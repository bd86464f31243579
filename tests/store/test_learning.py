from hypothesis import given
from hypothesis import strategies as st

from tests.support.rounds import make_round
from weighin.core import Truth
from weighin.store.learning import HORIZON, Learning


def remember(state, round, truth):
    """A rule whose state shows exactly what it was taught, and in what order."""
    return {"taught": [*state.get("taught", []), [round.task.prompt, truth and truth.grades["a"]]]}


class Log:
    def __init__(self):
        self.rounds, self.fetched = {}, 0
        self.learning = Learning(remember)

    def fetch(self, positions):
        self.fetched += len(positions)
        return {position: self.rounds[position] for position in positions}

    def decide(self):
        position = len(self.rounds) + 1
        self.rounds[position] = make_round({"a": "a"}, prompt=str(position))
        self.learning.add(position, self.rounds[position])
        self.learning.settle(self.fetch)

    def feed_back(self, position, grade):
        self.learning.amend(position, Truth({"a": grade}))
        self.learning.settle(self.fetch)

    def restart(self):
        dumped, self.learning = self.learning.dump(self.fetch), Learning(remember)
        self.learning.load(dumped)

    def taught(self):
        return self.learning.state(self.fetch).get("taught", [])


@given(st.lists(st.sampled_from(["decide"] * 4 + ["taught", "restart"]) | st.floats(0, 0.999), max_size=90))
def test_late_feedback_is_as_if_it_had_come_with_the_round(events):
    log, grades = Log(), {}
    for event in events:
        if isinstance(event, str):
            getattr(log, event)()
        elif log.rounds:
            position = 1 + int(event * len(log.rounds))
            grades[position] = event
            log.feed_back(position, event)
    assert log.taught() == [[str(position), grades.get(position)] for position in log.rounds]


def test_feedback_on_a_settled_round_is_one_new_lesson_and_rereads_only_that_round():
    log = Log()
    for _ in range(3 * HORIZON):
        log.decide()
    log.taught()
    log.fetched = 0
    log.feed_back(3, 0.0)
    log.feed_back(3, 1.0)
    assert log.taught()[3 * HORIZON :] == [["3", 1.0]]
    assert log.fetched == 1


def test_feedback_within_the_horizon_always_replaces_the_guess():
    log = Log()
    for count in range(1, 2 * HORIZON + 2):
        log.decide()
        if count >= HORIZON and count % 125 < 2:
            log.feed_back(count - HORIZON + 1, 1.0)
            assert len(log.taught()) == count
