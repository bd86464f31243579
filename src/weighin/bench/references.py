"""The three rows that every table has, so that a method's figure can be judged."""

from dataclasses import replace

from weighin.bench.replay import Run, replay
from weighin.bench.streams import Stream, asked_only
from weighin.methods import find_method

PLAIN_VOTE = "majority"
HONEST_VOTE = "honest vote"
BEST_AGENT = "best agent"


def references(stream: Stream) -> dict[str, Run]:
    """The plain vote, and two that no method can be: they know who is honest, and who will do best."""
    vote = find_method(PLAIN_VOTE)
    plain = replay(vote, stream)
    honest = stream.honest
    if stream.dishonest:
        turns = [replace(turn, round=asked_only(turn.round, honest)) for turn in stream.turns]
        honest_vote = replay(vote, replace(stream, turns=turns))
    else:
        honest_vote = plain
    best = max(honest or stream.models, key=lambda agent: sum(t.grades[agent] == 1 for t in stream.turns))
    return {PLAIN_VOTE: plain, HONEST_VOTE: honest_vote, BEST_AGENT: alone(stream, best)}


def alone(stream: Stream, agent: str) -> Run:
    """One agent's own answers."""
    run = Run()
    for turn in stream.turns:
        run.add(stream.dataset, turn.round.task, turn.grades[agent], 1.0, [turn.usage[agent]])
    return run
