"""The named methods. A paper or a baseline is a preset of shared parts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cache
from typing import Any

from weighin.core import InputError, Round, Selector, Standing, State, TrustRule, Truth, Weighing
from weighin.core.errors import unknown
from weighin.methods.selection.everyone import Everyone
from weighin.methods.selection.lot import ByLot
from weighin.methods.selection.router import Router
from weighin.methods.selection.ucb import UpperBound
from weighin.methods.selection.waves import Waves
from weighin.methods.steps.base import Composer, Step
from weighin.methods.steps.chair import chair
from weighin.methods.steps.dylan import dylan
from weighin.methods.steps.rate import rate
from weighin.methods.steps.reflect import reflect
from weighin.methods.steps.review import review
from weighin.methods.steps.risk import assess_risk
from weighin.methods.steps.screen import screen
from weighin.methods.steps.verify import verify
from weighin.methods.steps.write_tests import write_tests
from weighin.methods.trust.auto import Auto
from weighin.methods.trust.babylon import Babylon
from weighin.methods.trust.beta import Beta
from weighin.methods.trust.codet import CodeT
from weighin.methods.trust.drf import DRF
from weighin.methods.trust.dylan import DyLAN
from weighin.methods.trust.eigentrust import EigenTrust
from weighin.methods.trust.majority import Majority
from weighin.methods.trust.minirep import MiniRep
from weighin.methods.trust.random_k import RandomK
from weighin.methods.trust.reviews import Reviews
from weighin.methods.trust.single_metric import SingleMetric
from weighin.methods.trust.trueskill import TrueSkill

_PLUGIN_GROUP = "weighin.methods"
_ALL_DOMAINS = "*"


@dataclass(frozen=True)
class Method:
    """Whom to ask, what evidence to gather, and how to weigh it.

    A method's state holds one state of its rule for each domain.
    """

    trust: TrustRule
    selector: Selector = field(default_factory=Everyone)
    steps: tuple[Step, ...] = ()  # run in order once the answers are final
    rounds: int = 0  # rounds of revision after the opening one, unless the caller says otherwise
    revise: Step | None = None  # runs those rounds; by default, a debate
    spans_domains: bool = False  # the rule keeps one state, and tells domains apart itself
    name: str = ""  # reputation is kept under it; a preset or plug-in takes the name it is listed by
    compose: Composer | None = None  # writes the team's answer, once the replies are weighed
    reads_whole: bool = False  # a reply in free text is the answer as it stands, and is not asked to be brief
    learns_failures: bool = False  # its rule also learns from a round in which every call failed

    def scope(self, domain: str) -> str:
        return _ALL_DOMAINS if self.spans_domains else domain

    def rule_state(self, state: State, domain: str) -> State:
        found: State = state.get(self.scope(domain), {})
        return found

    def weigh(self, state: State, round: Round) -> Weighing:
        return self.trust.weigh(self.rule_state(state, round.task.domain), round)

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        if not (round.votes or (self.learns_failures and any(p.error for p in round.proposals))):
            return state
        domain = round.task.domain
        return {**state, self.scope(domain): self.trust.learn(self.rule_state(state, domain), round, truth)}

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        return self.trust.standing(self.rule_state(state, domain), agent, domain)


PRESETS: dict[str, Method] = {
    "auto": Method(Auto(), Waves(), (verify,), spans_domains=True),
    "council": Method(Reviews(), steps=(screen, review), compose=chair, reads_whole=True),
    "route": Method(Reviews(), Router(), reads_whole=True, learns_failures=True),
    "majority": Method(Majority()),
    "drf": Method(DRF(), UpperBound(), (rate,)),
    "drf-as-printed": Method(DRF(as_printed=True), UpperBound(as_printed=True), (rate,)),
    "debate": Method(Majority(), rounds=2),
    "dylan": Method(DyLAN(), rounds=2, revise=dylan),
    "reflexion": Method(Majority(), ByLot(), rounds=2, revise=reflect),
    "minirep": Method(MiniRep(), steps=(assess_risk, verify)),
    "random-k": Method(RandomK()),
    "single-metric": Method(SingleMetric()),
    "beta": Method(Beta()),
    "eigentrust": Method(EigenTrust()),
    "trueskill": Method(TrueSkill()),
    "babylon": Method(Babylon()),
    "codet": Method(CodeT(), steps=(write_tests,)),
}


def method_names() -> list[str]:
    """The presets, then the methods of installed plug-ins."""
    from importlib.metadata import entry_points

    return list(dict.fromkeys([*PRESETS, *sorted(entry_points(group=_PLUGIN_GROUP).names)]))


@cache
def find_method(name: str) -> Method:
    if name in PRESETS:
        return replace(PRESETS[name], name=name)
    from importlib.metadata import entry_points

    for entry in entry_points(group=_PLUGIN_GROUP, name=name):
        method: Method = entry.load()
        return replace(method, name=name)
    raise unknown("method", name, method_names())


def variant(method: str, name: str, **settings: Any) -> Method:
    """A named method with other settings, under a `name` and so a reputation of its own.

    >>> variant("drf", "bold", exploration=0.1).selector.exploration
    0.1
    """
    base = find_method(method)
    known = settings_of(base.trust) | settings_of(base.selector)
    for setting in sorted(settings.keys() - known):
        raise unknown(f"setting of {method}", setting, known)
    if name in PRESETS:
        raise InputError(f"{name!r} is a preset, with a reputation of its own; choose another name")
    trust, selector = (with_settings(part, settings) for part in (base.trust, base.selector))
    return replace(base, trust=trust, selector=selector, name=name)


def settings_of(part: object) -> set[str]:
    return {each.name for each in fields(part)} if is_dataclass(part) else set()


def with_settings(part: Any, settings: Mapping[str, Any]) -> Any:
    """A rule or a selector, with those of the settings that it has."""
    own = {name: settings[name] for name in settings_of(part) & settings.keys()}
    return replace(part, **own) if own else part
