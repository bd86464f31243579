"""What is counted of each agent and each pair: running sums, at slow and fast rates of forgetting.

The weigher's inputs count only what was seen, never what it believed, so a wrong belief cannot feed itself.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from weighin.core import State, Task
from weighin.methods.trust.auto.panel import LARGEST_PANEL, SPLITS, Panel, Votes
from weighin.methods.trust.auto.records import with_latest
from weighin.methods.trust.auto.tables import Array, pack, unpack, updated

_OWN_GRADED = ("right", "wrong", "right unbacked", "wrong backed", "others right", "others wrong")
_PAIR_GRADED = ("both right", "same mistake", "it is right", "other is right")
_BY_OUTSIDERS = (
    *("agree backed", "agree alone", "agree opposed", "agree contested", "agree as outsiders do"),
    *("it is backed", "other is backed", "neither is backed"),
)
OWN = (
    *("voted", "backed", "unbacked", "leading", "outvoted", "alone"),
    *("others agree", "others differ", "others split"),
    *_OWN_GRADED,
)
PAIR = ("agree", "differ", *_BY_OUTSIDERS, *_PAIR_GRADED)
_GRADED = {*_OWN_GRADED, *_PAIR_GRADED}
_SLOW, _MIDDLING, _FAST, _FAST_GRADED = 0.996, 0.97, 0.85, 0.95  # what is left after a round
# The sums that are kept: a kind, and its rate.
_OWN_SUMS = [(kind, rate) for rate in (_SLOW, _FAST) for kind in OWN]
_PAIR_SUMS = [
    *((kind, rate) for rate in (_SLOW, _FAST) for kind in PAIR),
    *((kind, _MIDDLING) for kind in ("agree", "differ", "agree alone", "agree contested")),
    ("agree contested", 0.99),  # a streak, which a split cuts short
    ("share a mistake", 0.985),  # these two give `lockstep`, and are no inputs
    ("split", 0.985),
]
OWN_INPUTS, PAIR_INPUTS, _PAIR_WIDTH = 2 * len(_OWN_SUMS), len(_PAIR_SUMS) - 2, len(_PAIR_SUMS)
_STREAK, _STREAK_LEFT = PAIR_INPUTS - 1, 0.2
_RIGHT = OWN.index("right")
_SELDOM = 0.1  # splits for each agreement
_UNSURE = 2.0  # mistakes that a pair is taken to have made apart, before any are seen
_PARTNERS = 2 * LARGEST_PANEL
_NO_PARTNERS: tuple[Any, ...] = ([], "")
(_STRANGER,) = pack(np.zeros((1, _PAIR_WIDTH)))
MOST_TOPICS = 100


class Sums(NamedTuple):
    own: Array  # by agent: the slow sums, then the fast ones
    topic: Array  # by agent: the same in this domain and format
    pairs: Array  # by agent and other: see _PAIR_SUMS

    def never_split(self, seats: list[int]) -> bool:
        """Whether these agents have met and nearly always agreed, with no feedback on any of them."""
        agree, differ = self.pairs[seats][:, seats, :2].T
        return bool((differ < _SELDOM * agree).all() and not self.own[seats, _RIGHT : _RIGHT + 2].any())

    def lockstep(self) -> Array:
        """Of the questions that either of two agents got wrong, the share where they gave one answer."""
        level = _lockstep(self.pairs)
        level.flat[:: len(level) + 1] = 0
        return level


def topic_of(task: Task, domains: bool = True) -> str:
    return f"{task.format} {task.domain}" if domains else ""


def sums_of(state: State, agents: Sequence[str], topic: str) -> Sums:
    own, pairs, count = state.get("own", {}), state.get("pairs", {}), len(agents)
    rows = [_with(pairs.get(agent, _NO_PARTNERS), agents) for agent in agents]
    return Sums(
        unpack(map(own.get, agents), len(_OWN_SUMS)),
        unpack(map(state.get("topics", {}).get(topic, {}).get, agents), len(_OWN_SUMS)),
        unpack(rows, count, _PAIR_WIDTH),
    )


def lockstep_of(state: State, agent: str) -> dict[str, float]:
    partners, row = state.get("pairs", {}).get(agent, _NO_PARTNERS)
    levels = _lockstep(unpack([row], len(partners), _PAIR_WIDTH)[0]).tolist() if partners else []
    return {other: level for other, level in zip(partners, levels, strict=True) if other != agent}


def learn_sums(
    state: State,
    panel: Panel,
    sums: Sums,
    topic: str,
    grades: Mapping[str, float],
    credit: Array,
    off: frozenset[str],
) -> State:
    """The tables that change. `credit` is each answer's chance. Parts that are `off` are not counted."""
    agents, topics, pairs = panel.agents, state.get("topics", {}), dict(state.get("pairs", {}))
    own, pair = _seen(panel.opening, off)  # a debate's agents are judged on what they said unprompted
    if grades:
        own, pair = map(np.add, (own, pair), _told(panel, grades, off))
    own_rates, pair_rates = _rates(bool(grades), bool(sums.own[:, _RIGHT].any()))
    both, agree = sums.pairs * pair_rates + pair, panel.opening.agreement
    both[..., _STREAK] *= _STREAK_LEFT + (1 - _STREAK_LEFT) * agree
    both[..., -2] += (1 - pair[..., -1]) * np.maximum(1 - 2 * credit, 0)  # only what is likelier wrong
    for agent, row in zip(agents, pack(both), strict=True):
        pairs[agent] = _merged(pairs.get(agent, _NO_PARTNERS), agents, row)
    in_topic = updated(topics.get(topic, {}), agents, sums.topic * own_rates + own)
    return {
        "own": updated(state.get("own", {}), agents, sums.own * own_rates + own),
        "topics": with_latest(topics, topic, in_topic, MOST_TOPICS),
        "pairs": pairs,
    }


def _lockstep(pairs: Array) -> Array:
    shared = pairs[..., -2]
    level: Array = shared / (shared + pairs[..., -1] + _UNSURE)
    return level


def _with(stored: Sequence[Any], agents: Sequence[str]) -> str:
    """One agent's sums with each of these. It is stored as its partners, and one row for them all."""
    partners, row = stored
    if partners == agents:
        return str(row)
    places, width = dict(zip(partners, range(0, len(row), len(_STRANGER)), strict=True)), len(_STRANGER)
    return "".join(
        [row[places[each] : places[each] + width] if each in places else _STRANGER for each in agents]
    )


def _merged(stored: Sequence[Any], agents: Sequence[str], row: str) -> list[Any]:
    """An agent remembers only those that it met last."""
    if stored[0] == agents:
        return [agents, row]
    earlier = [each for each in stored[0] if each not in agents][len(agents) - _PARTNERS :]
    return [[*earlier, *agents], _with(stored, earlier) + row]


@lru_cache(SPLITS)
def _seen(votes: Votes, off: frozenset[str]) -> tuple[Array, Array]:
    """What some answers add to the sums without feedback."""
    agree, support, backed, count = votes.agreement, votes.support, votes.backed, len(votes.support)
    own = {"voted": np.ones(count)}
    pair = {"agree": agree, "differ": 1 - agree, "split": agree < 1}
    if count > 1:
        own |= {"backed": backed, "unbacked": 1 - backed}
    if count > 2:
        lead = support - votes.rival
        others_agree = (support.sum() - count + 2 - 2 * support) / ((count - 1) * (count - 2))
        own |= {
            "leading": lead > 0.25,
            "outvoted": lead < -0.25,
            "alone": own["unbacked"] ** 4 * votes.rival / votes.others,
            "others agree": others_agree,
            "others differ": 1 - others_agree,
            "others split": others_agree * (1 - others_agree),  # low if questions are either easy or hard
        }
        outside = np.maximum((support - 1)[:, None] - agree, 0) / (
            count - 2
        )  # backing, apart from the pair's
        apart, one_backed = (1 - outside) ** 2, pair["differ"] * outside
        pair |= {
            "agree backed": agree * outside,
            "agree alone": agree * apart * apart,
            "agree opposed": agree * ((votes.rival / (count - 2)) ** 2)[:, None],
            "agree contested": agree * (np.minimum(votes.rival / support, 1) ** 2)[:, None],
            "it is backed": one_backed,
            "other is backed": one_backed.T,
            "neither is backed": pair["differ"] * apart * apart.T,
        }
    if count > 3:
        matches = support.sum() - count + 4 - 2 * (support[:, None] + support - agree)
        pair["agree as outsiders do"] = agree * np.maximum(matches, 0) / ((count - 2) * (count - 3))
    return _as_sums(own, pair, off)


def _told(panel: Panel, grades: Mapping[str, float], off: frozenset[str]) -> tuple[Array, Array]:
    """What feedback adds."""
    votes, (right, wrong) = panel.opening, panel.graded(grades)
    own = {
        "right": right,
        "wrong": wrong,
        "right unbacked": right * (1 - votes.backed) * (len(right) > 1),
        "wrong backed": wrong * votes.backed,
        "others right": (right.sum() - right) / votes.others,
        "others wrong": (wrong.sum() - wrong) / votes.others,
    }
    better = np.maximum(right[:, None] - right, 0) * (right + wrong)
    pair = {
        "both right": right[:, None] * right,
        "same mistake": wrong[:, None] * wrong * votes.agreement,
        "it is right": better,
        "other is right": better.T,
    }
    return _as_sums(own, pair, off)


def _as_sums(own: Mapping[str, Any], pair: Mapping[str, Any], off: frozenset[str]) -> tuple[Array, Array]:
    by_agent, by_pair = np.array(list(own.values())), np.array(list(pair.values()))
    flat = by_pair.reshape(len(pair), -1).T @ _spread(tuple(pair), "lockstep", off)
    return by_agent.T @ _spread(tuple(own), "skill", off), flat.reshape(*by_pair.shape[1:], -1)


@cache
def _rates(graded: bool, confirmed: bool) -> tuple[Array, ...]:
    """Slow sums of feedback fade only as more comes, so what it taught outlasts it.

    Until some answer is `confirmed`, they fade fast: a user may be reporting only the mistakes.
    """
    lasting = _SLOW if graded else 1.0
    of_feedback = {_SLOW: lasting if confirmed else _FAST, _FAST: _FAST_GRADED if confirmed else _FAST}
    return tuple(
        np.array([of_feedback[rate] if kind in _GRADED else rate for kind, rate in sums])
        for sums in (_OWN_SUMS, _PAIR_SUMS)
    )


@cache
def _spread(kinds: tuple[str, ...], part: str, off: frozenset[str]) -> Array:
    """A matrix that adds each kind to its sums. `part` is the switch of own sums, or that of pairs'."""

    def is_kept(kind: str, rate: float) -> bool:
        needs = {part, "turning" if rate < 0.98 else part, "jury" if kind in _BY_OUTSIDERS else part}
        return kind == "split" or not needs & off

    sums = _OWN_SUMS if part == "skill" else _PAIR_SUMS
    return np.array([[float(kind == each and is_kept(kind, rate)) for kind, rate in sums] for each in kinds])
