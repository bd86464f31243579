"""`weighin init`"""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from weighin.cli import options as o
from weighin.core import InputError

if TYPE_CHECKING:
    from weighin.providers import Provider

_SMALLEST_TEAM = 3

_SETTINGS = """\
# weighin's team. Every key is described in docs/configuration.md.

method = "{method}"
store = "{store}"   # or postgresql://USER@HOST/DATABASE
timeout = {timeout}   # seconds for one agent's answer, retries included
# deadline = 20   # seconds for a whole question; the team then answers from what it has
# care = 1   # from 0, the cheapest, to 1, which asks every agent
# min_confidence = 0.8   # abstain below this
# budget = 5.00   # US dollars in all
# budget_per_question = 0.05
# retain_days = 30   # erase the text of older decisions
"""

_MORE_AGENTS = """
# Any OpenAI-compatible endpoint can join:
# [[agents]]
# name = "local"
# model = "llama3.2"
# base_url = "http://localhost:11434/v1"
# api_key_env = "LOCAL_API_KEY"   # the variable that holds the key, if it needs one
# price = { input = 0.15, output = 0.60 }   # USD per million tokens; looked up when left out
# system = "Think step by step."
# temperature = 0.2
"""


def init(
    config: o.ConfigFile = None,
    force: Annotated[bool, Option("--force", help="Replace a config that exists.")] = False,
) -> None:
    """Write a commented weighin.toml, with a team for the provider keys in your environment."""
    from weighin.config import CONFIG_FILE, DEFAULT_STORE
    from weighin.options import Options
    from weighin.providers import EMBEDDED_TEAM, PROVIDERS

    path = config or CONFIG_FILE
    if path.exists() and not force:
        raise InputError(f"{path} exists; edit it, or replace it with --force")
    keyed = [provider for provider in PROVIDERS.values() if provider.api_key_env]
    found = [provider for provider in keyed if os.environ.get(provider.api_key_env or "", "").strip()]
    agents = _team(found) or [{"name": agent.name, "model": agent.model} for agent in EMBEDDED_TEAM]
    text = _SETTINGS.format(method=Options.method, store=DEFAULT_STORE, timeout=60 if found else 600)
    if not found:
        text += "\n# Three small models that run on this machine. They are only for trying things out."
    for agent in agents:
        text += "\n[[agents]]\n" + "".join(f'{key} = "{value}"\n' for key, value in agent.items())
    path.write_text(text + _MORE_AGENTS, encoding="utf-8")

    if not found:
        names = ", ".join(provider.api_key_env or "" for provider in keyed)
        print(f"Wrote {path} with three small local models, since none of these is set: {names}.")
        return
    print(f"Wrote {path} with a team of {', '.join(str(agent['model']) for agent in agents)}.")
    if len(agents) < _SMALLEST_TEAM:
        print("A team works best with three or more different models; add some to the file.")
    elif len(found) == 1 and "/" not in found[0].models[0]:
        print("One maker's models share mistakes; add another maker's when you can.")
    print("`weighin doctor` checks each of them, and shows its price.")


def _team(providers: "Sequence[Provider]") -> list[dict[str, Any]]:
    """A cheap model of each provider, and then their others in turn, until a vote has a majority."""
    turns = zip_longest(*([(each, model) for model in each.models] for each in providers))
    seats = [seat for turn in turns for seat in turn if seat][: max(len(providers), _SMALLEST_TEAM)]
    taken = Counter(provider.name for provider, _ in seats)
    return [
        {
            "name": provider.name if taken[provider.name] == 1 else model.rpartition("/")[2],
            "model": f"{provider.name}:{model}",
            "api_key_env": provider.api_key_env,
        }
        for provider, model in seats
    ]
