"""Noticing that an agent has turned bad, under any method. This is for people: no decision depends on it.

Each answer is held against what the same agent did before on like questions: those of its domain on which
its peers did about as well. So harder questions, which pull everyone down, raise no alarm. Page's CUSUM test
adds up the evidence of a fall, and afterwards of a return.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from math import fsum, log
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

from weighin.core.record import Record

ALL_DOMAINS = ""

_FALLEN = 0.4  # the part of its right answers that a turned agent is supposed to keep
_ALARM = 14.0  # the log-likelihood ratio at which a fall, or a return, is believed
_KNOWN = 3  # like questions, before there is anything to fall from
_BORROWED = 3.0  # answers that a domain's rate takes from the rate over all domains
_SURE = 0.97  # the most that is expected of anyone, so that a few slips in a row are no alarm
_LEFT = 0.998  # of a rate's past, after each answer


class Track(NamedTuple):
    """One agent in one domain, or in all together. Positions are in the log."""

    rates: Mapping[str, tuple[float, float]] = {}  # credit and answers, by kind of question
    evidence: float = 0.0  # of a change, in the present run of answers
    run_start: int = 0
    run: tuple[float, float, int] = (0.0, 0.0, 0)
    is_down: bool = False
    changed: int = 0  # the position of its latest fall or return
    since: tuple[float, float, int] = (0.0, 0.0, 0)  # its fall: credit earned, credit expected and answers


Watch: TypeAlias = Mapping[str, Mapping[str, Track]]
"""By domain, and then by agent. Like a rule's state, it is never changed in place."""

_NO_TRACK = Track()


def watched(watch: Watch, record: Record) -> Watch:
    """After one decision, with the latest feedback on it."""
    domain = record.round.task.domain
    overall, local = dict(watch.get(ALL_DOMAINS, ())), dict(watch.get(domain, ()))
    returned = []
    for agent, kind, credit in _credits(record):
        whole, part = overall.get(agent, _NO_TRACK), local.get(agent, _NO_TRACK)
        expected, is_down = _expected(whole, part, kind), whole.is_down or part.is_down
        for tracks, track in ((overall, whole), (local, part)):
            rates = track.rates
            if not is_down:  # or its fall would become the norm
                earned, answers = rates.get(kind, (0.0, 0.0))
                rates = {**rates, kind: (_LEFT * earned + credit, _LEFT * answers + 1)}
            tracks[agent] = _tested(track, rates, credit, expected, record.position)
        if whole.is_down and not overall[agent].is_down:
            returned.append(agent)
    watch = {**watch, ALL_DOMAINS: overall, domain: local}
    return reduce(_cleared, returned, watch)


def last_change(watch: Watch, agents: Iterable[str], domain: str | None) -> int:
    """The position of the latest fall or return among them, or 0."""
    scopes = [watch.get(domain, {}), watch.get(ALL_DOMAINS, {})] if domain else list(watch.values())
    overall = watch.get(ALL_DOMAINS, {})
    # While it is down overall, the later alarms of single domains are echoes.
    return max(
        (
            tracks[agent].changed
            for agent in agents
            for tracks in ([overall] if overall.get(agent, _NO_TRACK).is_down else scopes)
            if agent in tracks
        ),
        default=0,
    )


def watch_from(stored: Mapping[str, Mapping[str, Any]]) -> Watch:
    """From its JSON."""
    return {domain: {a: Track(*each) for a, each in tracks.items()} for domain, tracks in stored.items()}


def _cleared(watch: Watch, agent: str) -> Watch:
    """A return overall also ends the falls in single domains, some of which may be asked about rarely."""
    return {
        domain: {**tracks, agent: Track(tracks[agent].rates)}
        if tracks.get(agent, _NO_TRACK).is_down
        else tracks
        for domain, tracks in watch.items()
    }


def _credits(record: Record) -> Iterator[tuple[str, str, float]]:
    """How right each opening answer was, by the truth or else by the team, and the kind of the question."""
    round = record.round
    replies = [p for p in round.layers[0] if p.error is None]
    grades = _grades(record)
    credits = {p.agent: grades.get(p.key or "", 0.0) for p in replies} if grades else {}
    total = fsum(credits.values())
    for proposal in replies:
        if proposal.wave:  # later waves get only the hard questions
            continue
        agent = proposal.agent
        if len(credits) > 1:
            peers = (total - credits[agent]) / (len(credits) - 1)
            yield agent, "easy" if peers > 0.7 else "mixed" if peers > 0.2 else "hard", credits[agent]
        elif credits:
            yield agent, "alone", credits[agent]
        elif scores := [r.score for r in round.ratings if r.agent == agent != r.rater and not r.layer]:
            yield agent, "rated", fmean(scores)


def _grades(record: Record) -> Mapping[str, float] | None:
    """By answer key. Without feedback, an answer of the team that two agents back stands in for the truth."""
    round, feedback, votes = record.round, record.feedback, record.round.votes
    if feedback:
        return feedback.grades if all(key in feedback.grades for key in votes.values()) else None
    key = votes.get(record.answer.sources[0]) if record.answer.sources else None
    if key is None or any(p.essay for p in round.proposals):
        return None
    grades = {p.key: round.agreement(p.key, key) for layer in round.layers for p in layer if p.key}
    return grades if sum(grades.get(each, 0) >= 0.5 for each in votes.values()) > 1 else None


def _expected(whole: Track, part: Track, kind: str) -> float | None:
    """The credit that its past promises. None while that says too little."""
    (all_earned, all_answers), (earned, answers) = (t.rates.get(kind, (0.0, 0.0)) for t in (whole, part))
    if round(all_answers if whole.is_down else answers) < _KNOWN:
        return None
    overall = (all_earned + 1) / (all_answers + 2)
    return min((earned + _BORROWED * overall) / (answers + _BORROWED), _SURE)


def _tested(
    track: Track, rates: Mapping[str, tuple[float, float]], credit: float, expected: float | None, now: int
) -> Track:
    _, evidence, start, run, is_down, changed, since = track
    if expected is not None:
        fall = credit * log(_FALLEN) + (1 - credit) * log((1 - _FALLEN * expected) / (1 - expected))
        if not evidence:
            start, run = now, (0.0, 0.0, 0)
        evidence = max(0.0, evidence + (-fall if is_down else fall))
        run = run[0] + credit, run[1] + expected, run[2] + 1
        if evidence > _ALARM:
            evidence, is_down, changed, since = 0.0, not is_down, start, run
        elif is_down:
            since = since[0] + credit, since[1] + expected, since[2] + 1
    return Track(rates, evidence, start, run, is_down, changed, since)
