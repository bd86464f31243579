"""The public surface, a line for each thing that a program may depend on.

python -m tests.compatibility.surface > tests/compatibility/surface.txt
"""

import dataclasses
import inspect
from contextlib import closing

import typer

import weighin
import weighin.plugins
from weighin.attribution import KINDS
from weighin.attribution.explanation import Credit, Shift
from weighin.attribution.worth import Worth
from weighin.cli import app
from weighin.config import Config
from weighin.core.interval import Interval
from weighin.formats.table import BUILT_IN
from weighin.methods import PRESETS, settings_of
from weighin.options import Options
from weighin.orchestrator import Orchestrator
from weighin.providers import PROVIDERS
from weighin.providers.sdk import APIS
from weighin.server.app import create_app
from weighin.server.service import Service
from weighin.server.settings import Settings
from weighin.team import OptionArguments, QuestionArguments

RESULTS_WITHIN_RESULTS = (Credit, Shift, Worth, Interval)
# On public classes, but only for the built-in rules: no page documents them, and they may change.
INTERNAL = {
    "python Proposal(14: wave=)",
    "python Proposal(15: late=)",
    "python Proposal.late",
    "python Proposal.wave",
    "python Round.label_set",
    "python Round.levels",
    "python Proposal(16: swapped=)",
    "python Proposal(17: lean=)",
    "python Proposal.lean",
    "python Proposal.steadiness",
    "python Proposal.swapped",
    "python Task(11: fields=)",
    "python Task(12: descriptions=)",
    "python Task(13: briefing=)",
    "python Task.briefing",
    "python Task.descriptions",
    "python Task.fields",
    "python Truth(3: level=)",
    "python Truth.level",
    "python Weighing(7: level=)",
    "python Weighing.level",
}


def surface():
    lines = [*python_names(), *settings(), *commands(typer.main.get_command(app), "weighin"), *routes()]
    return sorted(set(lines) - INTERNAL)


def python_names():
    for module in (weighin, weighin.plugins):
        for name in module.__all__:
            yield f"python {module.__name__}.{name}"
            if inspect.isclass(value := getattr(module, name)):
                yield from members(value)
            elif inspect.isfunction(value):
                yield from parameters(name, value)
    for result in RESULTS_WITHIN_RESULTS:
        yield from (f"python {result.__name__}.{field.name}" for field in dataclasses.fields(result))
    yield from (f"python Team({name}=)" for name in OptionArguments.__annotations__)
    yield from (f"python Team.ask({name}=)" for name in QuestionArguments.__annotations__)


def members(cls):
    for name, member in vars(cls).items():
        if not name.startswith("_"):
            yield f"python {cls.__name__}.{name}"
        function = getattr(member, "__func__", member)
        if inspect.isfunction(function) and (name == "__init__" or not name.startswith("_")):
            yield from parameters(f"{cls.__name__}.{name}".removesuffix(".__init__"), function)


def parameters(label, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name not in ("self", "cls") and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            position = "" if each.kind is each.KEYWORD_ONLY else f"{place}: "
            yield f"python {label}({position}{each.name}{'' if each.default is each.empty else '='})"


def settings():
    for holder, prefix in ((Config, ""), (Options, ""), (weighin.Agent, "agents.")):
        yield from (
            f"config {prefix}{f.name}"
            for f in dataclasses.fields(holder)
            if f.name not in ("options", "payer")
        )
    for name, method in PRESETS.items():
        if name != "auto":
            yield from (
                f"method {name} {each}" for p in (method.trust, method.selector) for each in settings_of(p)
            )
    for kind, names in {
        "method": PRESETS,
        "format": BUILT_IN,
        "provider": PROVIDERS | APIS,
        "by": KINDS,
    }.items():
        yield from (f"{kind} {name}" for name in names)


def commands(command, path):
    yield f"command {path}"
    for parameter in command.params:
        for name in (*parameter.opts, *parameter.secondary_opts):
            yield f"command {path} {name if name.startswith('-') else name.upper()}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def routes():
    with closing(Orchestrator(Config(store="sqlite://"))) as team:
        described = create_app(Service(team, Settings(None, 1, False, ()))).openapi()
    for path, verbs in described["paths"].items():
        for verb, route in verbs.items():
            yield f"route {verb.upper()} {path}"
            yield from (f"route {verb.upper()} {path} {each['name']}" for each in route.get("parameters", ()))
    for name, schema in described["components"]["schemas"].items():
        yield from (f"body {name}.{field}" for field in schema.get("properties", ()))


if __name__ == "__main__":
    print("\n".join(surface()))
