"""Writing a round into the state. It stays bounded: the longest unseen agents and domains are forgotten."""

from collections.abc import Mapping
from typing import Any

from weighin.core import Round, State
from weighin.methods.trust.auto.calibration import Calibration
from weighin.methods.trust.auto.jury import Jury
from weighin.methods.trust.auto.skill import Difficulty
from weighin.methods.trust.auto.voters import NEWCOMER, edges_in, record_of

MOST_AGENTS = 500
MOST_DOMAINS = 100
_ANSWERING_RATE = 0.15


def remember(
    state: State,
    round: Round,
    parts: State,
    histories: Mapping[str, list[Any]] | None = None,
    edges: tuple[str, State] | None = None,
) -> State:
    """The state with new `parts`, the voters' `histories`, their `edges` in a domain, and who failed to vote.

    A history is a record without its last two fields, which every agent that was asked gets here.
    """
    after: dict[str, Any] = {**(state or _blank()), **parts}
    now = after["clock"] = after["clock"] + 1
    agents = after["agents"] = dict(after["agents"])
    for proposal in round.proposals:
        name = proposal.agent
        before = agents.get(name, NEWCOMER)
        history, answering = histories[name] if histories and name in histories else before[:-2], before[-2]
        agents[name] = [*history, answering + _ANSWERING_RATE * ((proposal.key is not None) - answering), now]
    if edges:
        domain, learned = edges
        domains = {**after["domains"], domain: {"seen": now, "edges": {**edges_in(state, domain), **learned}}}
        if len(domains) > MOST_DOMAINS:
            del domains[min(domains, key=lambda each: domains[each]["seen"])]
        after["domains"] = domains
    return _without_strangers(after) if len(agents) > MOST_AGENTS else after


def _blank() -> State:
    parts = {"jury": Jury(), "difficulty": Difficulty(), "calibration": Calibration()}
    return {"clock": 0, "agents": {}, "domains": {}} | {name: list(part) for name, part in parts.items()}


def _without_strangers(state: State) -> State:
    # A tenth go at once, so that this is rare.
    latest = sorted(state["agents"], key=lambda agent: (-record_of(state, agent).seen, agent))
    kept = set(latest[: MOST_AGENTS * 9 // 10])

    def only(by_agent: State) -> dict[str, Any]:
        return {agent: value for agent, value in by_agent.items() if agent in kept}

    return {
        **state,
        "agents": only(state["agents"]),
        "pairs": {agent: only(row) for agent, row in only(state.get("pairs", {})).items()},
        "domains": {name: {**each, "edges": only(each["edges"])} for name, each in state["domains"].items()},
    }
