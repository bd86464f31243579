"""From the agents that a user describes to members that can be called: which name means which backend."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from pathlib import Path

from weighin.core import Agent, InputError
from weighin.providers.admission import Limit
from weighin.providers.base import Backend
from weighin.providers.embedded import Embedded
from weighin.providers.endpoint import Endpoint
from weighin.providers.function import Function
from weighin.providers.member import Member
from weighin.providers.quirks import PROVIDERS, Provider, maker_of
from weighin.providers.recording import Playback
from weighin.providers.remote import RemoteAgent
from weighin.providers.sdk import APIS, NATIVE, RESPONSES_ONLY, SdkModel

EMBEDDED_TEAM = tuple(
    Agent(f"HuggingFaceTB/SmolLM2-{size}-Instruct", name=f"smol-{size.lower()}")
    for size in ("135M", "360M", "1.7B")
)
"""The team for a user who has none."""

_CPU = Limit(1)  # embedded models take turns, whichever team they are on


def enlist(agents: Iterable[Agent]) -> list[Member]:
    """A member for each agent, each with a name of its own. Cheap: nothing is loaded or called."""
    agents = list(agents)
    for agent in agents:
        if not isinstance(agent, Agent):
            raise InputError(f"a team is made of agents; wrap the {type(agent).__name__} in Agent(...)")
    backends = [_backend(agent) for agent in agents]
    limits = _limits(agents, backends)
    groups: dict[Hashable, str] = {}
    members = []
    for agent, backend, name in zip(agents, backends, _names(agents, backends), strict=True):
        clones = groups.setdefault(
            backend.identity, backend.identity if isinstance(backend.identity, str) else name
        )
        members.append(Member(agent, backend, name, agent.group or clones, limits[backend.endpoint]))
    return members


def _backend(agent: Agent) -> Backend:
    model = agent.model
    if not isinstance(model, str):
        return Function(model)
    kind, _, rest = model.partition(":")
    if kind == "a2a":
        return RemoteAgent(rest, agent)
    if kind in PROVIDERS and rest:
        return _hosted(rest, PROVIDERS[kind], agent)
    if kind in APIS and rest and not APIS[kind].is_behind_gateway(agent.base_url):
        return SdkModel(rest, APIS[kind], agent)
    if kind in NATIVE and rest:
        return SdkModel(rest, NATIVE[kind], agent)
    if agent.base_url:
        return Endpoint(model, None, agent)
    if kind.lower() in ("http", "https") and rest.startswith("//"):
        raise InputError(
            "a model is a name and not an address; for a remote agent write a2a:URL, and for an "
            "OpenAI-compatible server give the address as base_url and the model's name as model"
        )
    if kind == "python":
        return Function(rest)
    if kind == "recording":
        return Playback(rest)
    if kind == "embedded" and rest:
        return Embedded(rest, agent.context_tokens)
    if model.endswith(".gguf") or model.startswith((".", "~")) or Path(model).is_absolute():
        return Embedded(model, agent.context_tokens)
    owner, _, rest = model.partition("/")
    if owner in PROVIDERS and rest:
        return _hosted(rest, PROVIDERS[owner], agent)
    if rest and ":" not in owner:
        return Embedded(model, agent.context_tokens)
    if maker := maker_of(model):
        return _hosted(model, maker, agent)
    raise InputError(
        f"cannot tell where model {model!r} runs; give a base_url, write PROVIDER:MODEL with one of "
        f"{', '.join([*PROVIDERS, *APIS])}, or name a hub model (OWNER/NAME) or a path (./FOLDER, FILE.gguf)"
    )


def _hosted(model: str, provider: Provider, agent: Agent) -> Backend:
    if provider.name == "openai" and not agent.base_url and RESPONSES_ONLY.match(model):
        return SdkModel(model, APIS["openai-responses"], agent)
    return Endpoint(model, provider, agent)


def _names(agents: Sequence[Agent], backends: Sequence[Backend]) -> list[str]:
    taken = Counter(agent.name for agent in agents if agent.name)
    for name, times in taken.items():
        if times > 1:
            raise InputError(f"{times} agents are named {name!r}; give each a name of its own")
    names = []
    for agent, backend in zip(agents, backends, strict=True):
        numbered = (backend.name if n == 1 else f"{backend.name}-{n}" for n in count(1))
        names.append(agent.name or next(name for name in numbered if name not in taken))
        taken[names[-1]] = 1
    return names


def _limits(agents: Sequence[Agent], backends: Sequence[Backend]) -> dict[Hashable, Limit]:
    """One limit for each endpoint: the lowest that its agents declare."""
    declared: dict[Hashable, list[int]] = {}
    for agent, backend in zip(agents, backends, strict=True):
        if agent.concurrency:
            declared.setdefault(backend.endpoint, []).append(agent.concurrency)
    limits = {b.endpoint: Limit(min(declared.get(b.endpoint, [b.concurrency]))) for b in backends}
    return limits | {"cpu": _CPU}
