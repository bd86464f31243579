"""A rule that does what the built-in baselines do not."""

from dataclasses import dataclass

from weighin.plugins import Method, Standing, Weighing


@dataclass(frozen=True)
class Counting:
    """A plain vote, whose confidence rests on all the feedback so far."""

    def weigh(self, state, round):
        return Weighing(dict.fromkeys(round.votes, 1.0), confidence=0.75, basis=state.get("graded", 0))

    def learn(self, state, round, truth):
        return {"graded": state.get("graded", 0) + (truth is not None)}

    def standing(self, state, agent, domain):
        return Standing(0.5)


COUNTING = Method(Counting(), name="counting")
