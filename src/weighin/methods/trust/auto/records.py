"""Each agent's share of right answers, and whether it has fallen. These are for people and for planning.

An answer's credit is its grade, or without feedback its chance of being right. Only answers of a question's
first wave count, since later waves get the hard questions. Times are counts of the team's questions.
"""

from collections.abc import Mapping
from math import log
from typing import Any, NamedTuple

from weighin.core import Round, State
from weighin.core.limits import MAX_AGENTS

MOST_DOMAINS = 100
MOST_AGENTS = MAX_AGENTS * 5 // 4
_LEFT = 0.995  # after a round
_BORROWED = 2.0  # answers that a domain takes from the overall share, and that one from a coin
_ANSWERING_RATE = 0.15
# Page's CUSUM test, of the share so far against this part of it, and afterwards for a return.
_FALLEN, _ALARM = 0.3, 8.0
_SHARED_ALARM = 1.0  # in one domain, when all domains together have passed the alarm
_PROVED = 5  # answers before there is a share to fall from
_RECOVERED = 0.85


class Profile(NamedTuple):
    """One agent in all domains, stored as a list."""

    seen: int = 0  # when it was last asked
    checked: int = 0  # and when in a first wave
    asked: int = 0
    answering: float = 1.0  # the share of recent calls that gave a vote
    rounds: int = 0  # that it was judged on
    credit: float = 0.0
    answers: float = 0.0  # that the credit is for
    suspicion: float = 0.0  # the log-likelihood ratio of a fall that is not yet reported


class Track(NamedTuple):
    """One agent in one domain, stored as a list."""

    credit: float = 0.0
    answers: float = 0.0
    # The test's present run: its log-likelihood ratio, when it began, and the credit and answers since.
    suspicion: float = 0.0
    run_start: int = 0
    run_credit: float = 0.0
    run_answers: int = 0
    fell_at: int = 0
    fell_from: float = 0.0  # its share before then; 0 unless it is down


_NEWCOMER, _NO_TRACK = Profile(), Track()


def profile_of(state: State, agent: str) -> Profile:
    stored = state.get("profiles", {}).get(agent)
    return _NEWCOMER if stored is None else tuple.__new__(Profile, stored)  # twice as fast as `_make`


def track_of(state: State, agent: str, domain: str) -> Track:
    stored = state.get("domains", {}).get(domain, {}).get(agent)
    return _NO_TRACK if stored is None else tuple.__new__(Track, stored)


def share_of(profile: Profile, track: Track) -> float:
    """The share of right answers to expect in the track's domain."""
    overall = (profile.credit + _BORROWED / 2) / (profile.answers + _BORROWED)
    overall *= _FALLEN if track.fell_from else 1
    return (track.credit + _BORROWED * overall) / (track.answers + _BORROWED)


def learn_records(state: State, round: Round, domain: str, credits: Mapping[str, float]) -> State:
    """The tables that change. An agent without credit was asked, but nothing was learned of its skill."""
    now, domains = state.get("clock", 0) + 1, state.get("domains", {})
    profiles, tracks = dict(state.get("profiles", {})), dict(domains.get(domain, ()))
    for proposal in round.layers[0]:
        agent = proposal.agent
        _, checked, asked, answering, *overall = old = profile_of(state, agent)
        if not proposal.late:  # the deadline is no fault of the agent
            answering += _ANSWERING_RATE * ((proposal.key is not None) - answering)
        if not proposal.wave and agent in credits:
            overall, tracks[agent] = _judged(old, track_of(state, agent, domain), credits[agent], now)
        profiles[agent] = [now, checked if proposal.wave else now, asked + 1, answering, *overall]
    return {"clock": now, "profiles": profiles, "domains": with_latest(domains, domain, tracks, MOST_DOMAINS)}


def with_latest(entries: Mapping[str, Any], name: str, entry: Any, most: int) -> dict[str, Any]:
    """The entries in order of last use, without the oldest if there are too many."""
    kept = dict(entries)
    kept.pop(name, None)
    kept[name] = entry
    if len(kept) > most:
        del kept[next(iter(kept))]
    return kept


def without_strangers(state: State) -> State:
    """Of too many agents, those that were asked longest ago go. A tenth go at once, so that this is rare."""
    if len(state["profiles"]) <= MOST_AGENTS:
        return state
    latest = sorted(state["profiles"], key=lambda agent: (-profile_of(state, agent).seen, agent))
    kept = set(latest[: MOST_AGENTS * 9 // 10])

    def only(by_agent: State) -> dict[str, Any]:
        return {agent: value for agent, value in by_agent.items() if agent in kept}

    flat = {name: only(state.get(name, {})) for name in ("profiles", "own", "pairs")}
    nested = {
        name: {scope: only(table) for scope, table in state.get(name, {}).items()}
        for name in ("domains", "topics", "labels", "scores", "true scores", "orders", "true orders")
    }
    return {**state, **flat, **nested}


def _judged(profile: Profile, track: Track, earned: float, now: int) -> tuple[list[Any], list[Any]]:
    """The profile from `rounds` on, and the track."""
    credit, answers, suspicion, start, run_credit, run_answers, fell_at, fell_from = track
    share, pooled = share_of(profile, track), profile.suspicion
    if fell_from or answers >= _PROVED:
        other = fell_from or _FALLEN * share
        evidence = log(earned * other / share + (1 - earned) * (1 - other) / (1 - share))
        if not suspicion:
            start, run_credit, run_answers = now, 0.0, 0
        suspicion, run_credit, run_answers = (
            max(0.0, suspicion + evidence),
            run_credit + earned,
            run_answers + 1,
        )
        pooled = pooled / 2 if fell_from else max(0.0, pooled + evidence)
    overall = _LEFT * profile.credit + earned, _LEFT * profile.answers + 1
    credit, answers = _LEFT * credit + earned, _LEFT * answers + 1

    if suspicion > (_SHARED_ALARM if pooled > _ALARM and not fell_from else _ALARM):
        before = (credit - run_credit + 1) / (answers - run_answers + 2) if answers > 2 * run_answers else 0.0
        fell_at, fell_from = start, 0.0 if fell_from else min(max(before, share), 0.999)
        pooled, suspicion = max(0.0, pooled - suspicion), 0.0
        credit, answers = run_credit, float(run_answers)
    elif fell_from and answers >= 3 * _PROVED and share > _RECOVERED * fell_from:
        fell_from = suspicion = 0.0
    return (
        [profile.rounds + 1, *overall, pooled],
        [credit, answers, suspicion, start, run_credit, run_answers, fell_at, fell_from],
    )
