"""A team's settings, from Python or from `weighin.toml`."""

import codecs
import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from weighin.core import Agent, InputError
from weighin.core.agent import is_url, is_variable
from weighin.core.errors import unknown
from weighin.core.limits import MAX_AGENTS, is_name
from weighin.options import Options, Settings, Spec, setting
from weighin.providers import EMBEDDED_TEAM, enlist

CONFIG_FILE = Path("weighin.toml")
DEFAULT_STORE = "sqlite:///weighin.db"

AGENT_ROLES = ("verifier", "reader", "chair")


@dataclass(frozen=True)
class Config(Settings):
    """Everything that makes a team."""

    agents: tuple[Agent, ...] = tuple(EMBEDDED_TEAM)
    options: Options = field(default_factory=Options)
    name: str = setting(
        "default", "Teams that share a store keep their own reputation.", str, "one short line of text"
    )
    store: str | None = setting(None, "None keeps nothing.", str, "a file's path or a URL")
    timeout: float | None = setting(
        None,
        "By default a minute, or ten for an embedded model.",
        float,
        "a number of seconds above 0",
        low=1e-3,
    )
    budget: float | None = setting(None, "For all questions.", float, "US dollars, from 0 up", low=0)
    verifier: Agent | str | None = setting(
        None, "An agent's name, or a model of its own.", str, "an agent's or a model's name"
    )
    unconfined_code: bool = setting(False, "Run code where there is no sandbox.", bool, "true or false")
    retain_days: float | None = setting(
        None, "Erase the text of older decisions.", float, "a number of days above 0", low=1e-9
    )
    system: str | None = setting(None, "A guideline for every agent.", str, "text")
    examples: Sequence[Mapping[str, Any]] = ()  # rows with a truth, which are shown before each question
    ask_again: bool = setting(True, "Ask once more when a reply cannot be read.", bool, "true or false")
    reader: Agent | str | None = setting(
        None, "Reads the given answers that rules cannot.", str, "an agent's or a model's name"
    )
    chair: Agent | str | None = setting(
        None,
        "Writes a council's answer; by default its most trusted member.",
        str,
        "an agent's or a model's name",
    )
    tracing: bool = setting(False, "Make OpenTelemetry spans.", bool, "true or false")
    trace_text: bool = setting(False, "Put prompts, replies and users in them.", bool, "true or false")
    # Checked apart, since an error must not repeat a secret.
    webhook: str | None = field(default=None, repr=False)  # the address that alerts are posted to
    webhook_env: str | None = None  # or the variable that holds it
    webhook_secret_env: str | None = None  # the variable that holds the secret which signs them

    payer: str | None = None  # the team whose `budget` this one draws on; not a key of the file

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= len(self.agents) <= MAX_AGENTS:
            raise InputError(f"a team has 1 to {MAX_AGENTS} agents, not {len(self.agents)}")
        if not isinstance(self.examples, list | tuple) or not all(
            isinstance(e, Mapping) for e in self.examples
        ):
            raise InputError("examples must be a list of rows, each with a prompt and its truth")
        self._check_webhook()

    def _check_webhook(self) -> None:
        if self.webhook is not None and not is_url(self.webhook):
            raise InputError("webhook must be a URL that starts with https:// or http://")
        for key, value in self.webhook_settings.items():
            if key != "webhook" and not is_variable(value):
                raise InputError(f"{key} must be the name of an environment variable, and not its value")
        if self.webhook_settings and (self.webhook is None) == (self.webhook_env is None):
            raise InputError("give a webhook's address in exactly one of webhook and webhook_env")

    def _allows(self, name: str, spec: Spec, value: Any) -> bool:
        if name == "name":
            return is_name(value)
        return spec.allows(value) or (name in AGENT_ROLES and isinstance(value, Agent))

    def for_team(self, name: str) -> "Config":
        """These agents and settings, and this very budget, for another team's decisions."""
        return self.but(name=name, payer=self.payer or self.name)

    @property
    def webhook_settings(self) -> dict[str, str]:
        """Empty when there is no webhook."""
        keys = ("webhook", "webhook_env", "webhook_secret_env")
        return {key: value for key in keys if (value := getattr(self, key)) is not None}

    @property
    def names_agents(self) -> bool:
        """False when the team is the default one."""
        return self.agents != tuple(EMBEDDED_TEAM)


_OPTION_KEYS = {each.name for each in fields(Options)}
_TEAM_KEYS = {each.name for each in fields(Config)} - {"options", "payer"}
_AGENT_KEYS = {each.name for each in fields(Agent)}


def load_config(path: Path | None = None) -> Config:
    """The config at `path`. With no path: `./weighin.toml` if there is one, or else the defaults."""
    if path is None and not CONFIG_FILE.exists():
        return Config()
    path = path or CONFIG_FILE
    try:
        raw = path.read_bytes()
        utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return _config(tomllib.loads(raw.decode("utf-16" if utf16 else "utf-8-sig")), path.parent)
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}; check the path, or write one with `weighin init`"
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}; fix the TOML there (text needs quotes)") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _config(table: dict[str, Any], folder: Path) -> Config:
    _check_keys(table, _OPTION_KEYS | _TEAM_KEYS)
    team = {key: value for key, value in table.items() if key in _TEAM_KEYS}
    if "agents" in team:
        if not isinstance(team["agents"], list):
            raise InputError("agents must be a list; start each agent with [[agents]]")
        numbered = enumerate(team["agents"], 1)
        team["agents"] = tuple(_agent(each, f"[[agents]] number {n}", folder) for n, each in numbered)
        enlist(team["agents"])  # finds duplicate names and unknown models while the file can still be named
    for role in AGENT_ROLES:
        if isinstance(team.get(role), dict):
            team[role] = _agent(team[role], f"[{role}]", folder)
    if isinstance(team.get("store"), str):
        team["store"] = _store_beside(team["store"], folder)
    return Config(options=Options(**{key: table[key] for key in _OPTION_KEYS & set(table)}), **team)


def _agent(table: Any, where: str, folder: Path) -> Agent:
    try:
        if not isinstance(table, dict):
            table = {"model": table}
        _check_keys(table, _AGENT_KEYS)
        if "model" not in table:
            raise InputError('model is missing; add a line such as model = "gpt-6-luna"')
        return Agent(**table | {"model": _model_beside(table["model"], folder)})
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _check_keys(table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key in ("api_key", "key", "token"):
            raise InputError(
                f"{key} does not belong in a file; put it in a variable, and name that in api_key_env"
            )
        if key not in known and key in _OPTION_KEYS | _TEAM_KEYS:
            raise InputError(f"{key} is a setting of the team; move it above the first [[agents]]")
        if key not in known:
            raise unknown("key", key, known)


def _store_beside(address: str, folder: Path) -> str:
    """A relative path in a config starts at the config's folder, wherever the command is run."""
    path = address.removeprefix("sqlite:///")
    if "://" in path or path in ("", ":memory:"):
        return address
    return str(folder / Path(path).expanduser())


def _model_beside(model: Any, folder: Path) -> Any:
    found = re.fullmatch(r"(recording:|)([^#]+)(#.*|)", model) if isinstance(model, str) else None
    if found and folder != Path() and (found[1] or found[2].startswith(".") or found[2].endswith(".gguf")):
        return f"{found[1]}{(folder / Path(found[2]).expanduser()).absolute()}{found[3]}"
    return model
