"""Short ways to read replies."""

from weighin.core import Proposal, Round, Task
from weighin.formats import find_format, grade_round, read_round


def read(format, text, prompt="q", **task):
    return find_format(format).read(Task(prompt, format, **task), text)


def round_of(format, replies, prompt="q", **task):
    """A read round, with agents named by position."""
    proposals = tuple(Proposal(str(place), text) for place, text in enumerate(replies))
    return read_round(Round(Task(prompt, format, **task), proposals))


def same(format, one, other, **task):
    first, second = round_of(format, [one, other], **task).proposals
    assert first.key is not None and second.key is not None
    return first.key == second.key


def grades(format, replies, truth, **task):
    round = round_of(format, replies, **task)
    graded = grade_round(round, truth).grades
    return [graded.get(proposal.key) for proposal in round.proposals]
