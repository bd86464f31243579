"""The rule's beliefs, in words."""

from collections.abc import Sequence

from weighin.core.warning import AgentWarning
from weighin.methods.trust.auto.records import Profile, Track, share_of

LOCKED = 0.7  # the share of their mistakes that two agents make together, from which it is worth saying
BY_PARTS = "the answer is voted on part by part, by reputation"
BY_WORDING = "an essay, weighed by its likeness to the others"
ON_ESSAYS = (
    "essays cannot be voted on, so this is only the most typical reply, and its confidence comes from"
    " feedback alone; the method council has them reviewed"
)
_NAMED = 4  # partners; a longer list ends in a count


def reasons_for(
    profile: Profile, track: Track, chance: float, partners: Sequence[str], scored: float, now: int
) -> tuple[str, ...]:
    """Why a voter has its weight. `scored` is how far a verifier and raters put it over the others."""
    record = f"estimated {round(100 * share_of(profile, track))}% right, from {profile.rounds} judged so far"
    reasons: tuple[str, ...] = (
        f"its answer has a {min(round(100 * chance), 99)}% chance",
        record if profile.rounds else "no record yet",
    )
    if partners:
        reasons += (_lockstep(partners),)
    if track.fell_from:
        reasons += (_fall(profile, track, now),)
    if abs(scored) > 0.1:
        reasons += (f"its answer was scored {'above' if scored > 0 else 'below'} the others",)
    return reasons


def warnings_for(profile: Profile, partners: Sequence[str]) -> tuple[str, ...]:
    """A fall is none, since harder questions cause one too."""
    warnings = (
        [AgentWarning(_lockstep(partners), f"lockstep:{','.join(sorted(partners))}")] if partners else []
    )
    if profile.answering < 0.5:
        warnings.append(AgentWarning("most recent calls gave no vote", "silent"))
    return tuple(warnings)


def _fall(profile: Profile, track: Track, now: int) -> str:
    after, ago = share_of(profile, track), now - track.fell_at + 1
    return f"its estimate fell from {track.fell_from:.0%} to {after:.0%} right, since {ago:,} questions ago"


def _lockstep(partners: Sequence[str]) -> str:
    *most, last = sorted(partners)
    if len(most) > _NAMED:
        most, last = most[:_NAMED], f"{len(partners) - _NAMED} more"
    return f"moves in lockstep with {', '.join(most)}{' and ' if most else ''}{last}"
